// What travels in `extras.relicmesh.stage`; docs/reference/extras.md lists it.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { deflate, inflate } from '#deflate';
import { RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { extrasReader, wholeNumber } from '../../../core/json.js';
import { GMA } from '../../../formats/gma/codes.js';
import { PLAYBACKS, STATES } from '../../../formats/gma/stage/document/layout-second.js';
import { readStage } from '../../../formats/gma/stage/document/read.js';
import type { StageDocument } from '../../../formats/gma/stage/document/types.js';
import { writeStage } from '../../../formats/gma/stage/document/write.js';
import type { Extras, Primitive, Scene } from '../../../scene/types.js';
import type { StageJob } from '../options.js';
import { FOG_NAMES, type Fog, fogOf } from './rules/fog.js';
import { packMesh, unpackMesh } from './rules/former-meshes.js';
import { gameOf } from './rules/games.js';
import { NODE_NAMES, OBJECT_KINDS } from './rules/objects.js';

/** Five times what the game can load. */
const MOST_BYTES = 2 ** 24;

const ROLES = [
  ...(Object.keys(NODE_NAMES) as (keyof typeof NODE_NAMES)[]),
  'part',
  'instance',
  'party',
  'scenery',
  ...OBJECT_KINDS,
] as const;
export type Role = (typeof ROLES)[number];

const word = v.optional(wholeNumber());
export const real = v.custom<number>(
  (value) => typeof value === 'number' && Number.isFinite(Math.fround(value)),
  'a number',
);
const pair = v.optional(v.strictTuple([real, real], 'a list of 2 numbers'));
export const triple = v.strictTuple([real, real, real], 'a list of 3 numbers');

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
    /** A goal's colour, a switch's state, or "bunch". On the way back the node's name decides. */
    sort: v.optional(v.string()),
    shadow: v.optional(v.boolean()),
    /** A part that is stored as a mirror. */
    mirror: v.optional(v.boolean()),
    tilts: v.optional(v.boolean()),
    id: v.optional(wholeNumber(0, 0xffff)),
    playback: v.optional(v.picklist(PLAYBACKS)),
    state: v.optional(v.picklist(STATES)),
    loop: pair,
    seesaw: v.optional(v.object({ sensitivity: real, friction: real, spring: real })),
    conveyor: v.optional(triple),
    scroll: pair,
    /** The name that the node was given, by which links find it after it is renamed. */
    label: v.optional(v.string()),
    /** The nodes of a switch's groups, and that of a wormhole's other end. */
    targets: v.optional(v.array(v.string())),
    to: v.optional(v.string()),
  },
  GMA.EXTRAS_IGNORED,
);
export type NodeExtras = ReturnType<typeof nodeExtrasOf>;

export const sceneExtrasOf = extrasReader(
  'stage',
  {
    definition: v.optional(v.string()),
    meshes: v.optional(v.array(v.object({ name: v.string(), data: v.string() }))),
    number: v.optional(v.pipe(v.string(), v.regex(/^\d{1,9}$/, 'a string of digits'))),
    fog: v.optional(v.object({ type: v.picklist(FOG_NAMES), start: real, end: real, color: triple })),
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
  /** As the extras have it, where it may have been edited. */
  fog?: Fog;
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
    stage: {
      game: gameOf(definition),
      fog: definition.smb2 && fogOf(definition.smb2),
      number,
      definition: pack(writeStage(definition)),
      meshes: packed.length > 0 ? packed : undefined,
    },
  };
}

export function originOf(scene: Scene, { report, limits, budget }: StageJob): Origin {
  const { definition, number, fog, meshes = [] } = sceneExtrasOf(scene, report);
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
  const origin: Origin = { number, fog, meshes: new Map() };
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
