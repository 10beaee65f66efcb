// What travels in `extras.relicmesh.stage`; docs/stage-editing.md lists it.

import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { deflate, inflate } from '#deflate';
import type { Context } from '../../../core/context.js';
import { RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { extrasReader, wholeNumber } from '../../../core/json.js';
import { GMA } from '../../../formats/gma/codes.js';
import { readStage } from '../../../formats/gma/stage/document/read.js';
import type { StageDocument } from '../../../formats/gma/stage/document/types.js';
import { writeStage } from '../../../formats/gma/stage/document/write.js';
import type { Extras, Scene } from '../../../scene/types.js';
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
}

/** Collision records, curves and the race's data cannot be worked out again from glTF, so the definition goes along. */
export function storeOrigin(definition: StageDocument, number: string | undefined): Extras {
  const bytes = writeStage(definition);
  return { stage: { number, definition: bytes.length > MOST_BYTES ? undefined : toBase64(deflate(bytes)) } };
}

export function originOf(scene: Scene, context: Context): Origin {
  const { definition, number } = sceneExtrasOf(scene, context.report);
  if (definition === undefined) return { number };
  try {
    const bytes = inflate(fromBase64(definition), { maxSize: MOST_BYTES });
    return {
      number,
      size: bytes.length,
      definition: readStage(bytes, { limits: context.limits, report: new Reporter() }),
    };
  } catch (error) {
    if (!(error instanceof RelicmeshError || error instanceof SyntaxError)) throw error;
    context.report.add(GMA.EXTRAS_IGNORED, 'The "definition" of the scene cannot be used: it is damaged.');
    return { number };
  }
}
