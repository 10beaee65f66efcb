// What travels in `extras.relicmesh.stage`; docs/stage-editing.md lists it.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { deflate, inflate } from '#deflate';
import { RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { extrasReader, wholeNumber } from '../../../core/json.js';
import { GMA } from '../../../formats/gma/codes.js';
import { readStage } from '../../../formats/gma/stage/document/read.js';
import type { StageDocument } from '../../../formats/gma/stage/document/types.js';
import { writeStage } from '../../../formats/gma/stage/document/write.js';
import type { Extras, Primitive, Scene } from '../../../scene/types.js';
import type { StageJob } from '../options.js';
import { packMesh, unpackMesh } from './rules/former-meshes.js';
import { NODE_NAMES, OBJECT_KINDS } from './rules/objects.js';

/** Five times what the game can load. */
const MOST_BYTES = 2 ** 24;

const ROLES = [
  ...(Object.keys(NODE_NAMES) as (keyof typeof NODE_NAMES)[]),
  'part',
  'scenery',
  ...OBJECT_KINDS,
] as const;
export type Role = (typeof ROLES)[number];

const word = v.optional(wholeNumber());

export const nodeExtrasOf = extrasReader(
  'stage',
  {
    role: v.optional(v.picklist(ROLES)),
    /** Its place in the definition's list. */
    number: word,
    /** The name in its record. */
    name: v.optional(v.string()),
    flags: v.optional(wholeNumber(0, 0xffff)),
    /** It never had a mesh. */
    bare: v.optional(v.boolean()),
    /** The checksum of a mesh from a file that other stages use too. */
    shared: word,
    /** The checksums of a group's drawn parts. */
    drawn: v.optional(v.array(wholeNumber())),
  },
  GMA.EXTRAS_IGNORED,
);
export type NodeExtras = ReturnType<typeof nodeExtrasOf>;

const sceneExtrasOf = extrasReader(
  'stage',
  {
    definition: v.optional(v.string()),
    meshes: v.optional(v.array(v.object({ name: v.string(), data: v.string() }))),
    number: v.optional(v.pipe(v.string(), v.regex(/^\d{1,9}$/, 'a string of digits'))),
  },
  GMA.EXTRAS_IGNORED,
);

/** The stage that a scene was made from. */
export interface Origin {
  definition?: StageDocument;
  /** Of that, unpacked. */
  size?: number;
  /** The digits in its file's name. */
  number?: string;
  /** Its parts and its own coloured models, by their stored names. */
  meshes: Map<string, Primitive>;
}

/** Collision records, curves and the race's data cannot be worked out again from glTF, so the definition goes along. */
export function storeOrigin(definition: StageDocument, number: string | undefined, meshes: Origin['meshes']): Extras {
  const pack = (bytes: Uint8Array): string | undefined =>
    bytes.length > MOST_BYTES ? undefined : toBase64(deflate(bytes));
  const packed = [...meshes].flatMap(([name, mesh]) => {
    const data = pack(packMesh(mesh));
    return data === undefined ? [] : { name, data };
  });
  return {
    stage: { number, definition: pack(writeStage(definition)), meshes: packed.length > 0 ? packed : undefined },
  };
}

export function originOf(scene: Scene, { report, limits, budget }: StageJob): Origin {
  const { definition, number, meshes = [] } = sceneExtrasOf(scene, report);
  const unpack = <Value>(field: string, text: string, read: (bytes: Uint8Array) => Value): Value | undefined => {
    let value: Value | undefined;
    let size = 0;
    try {
      const bytes = inflate(fromBase64(text), { maxSize: MOST_BYTES });
      size = bytes.length;
      value = read(bytes);
    } catch (error) {
      if (!(error instanceof RelicmeshError || error instanceof SyntaxError)) throw error;
    }
    budget.spend(size, 'The stage in the extras');
    if (!value) report.add(GMA.EXTRAS_IGNORED, `The "${field}" of the scene cannot be used: it is damaged.`);
    return value;
  };
  const origin: Origin = { number, meshes: new Map() };
  for (const { name, data } of meshes) {
    const mesh = unpack('meshes', data, unpackMesh);
    if (mesh) origin.meshes.set(name, mesh);
  }
  if (definition === undefined) return origin;
  const read = (bytes: Uint8Array): Partial<Origin> => ({
    size: bytes.length,
    definition: readStage(bytes, { limits, report: new Reporter() }),
  });
  return { ...origin, ...unpack('definition', definition, read) };
}
