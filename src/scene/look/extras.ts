// A look is what a game's code does to a model as it loads it. `extras.look` marks each such change, with what is needed
// to take it off again. docs/reference/extras.md describes the keys.

import * as v from 'valibot';
import { extrasReader, wholeNumber } from '../../core/json.js';
import type { Extras } from '../types.js';

const NUMBER = v.pipe(v.number(), v.finite());
const VEC2 = v.tuple([NUMBER, NUMBER]);
const VEC3 = v.tuple([NUMBER, NUMBER, NUMBER]);
const VEC4 = v.tuple([NUMBER, NUMBER, NUMBER, NUMBER]);
const WRAP = v.picklist(['repeat', 'clamp', 'mirror']);
const TEXT = v.optional(v.string());

const OWN_TEXTURE = v.object({
  /** Absent if the look shows the same image. */
  image: v.optional(v.object({ name: v.string(), alpha: v.picklist(['opaque', 'cutout', 'blended']) })),
  uvSet: v.optional(wholeNumber(0, 7)),
  wrapU: v.optional(WRAP),
  wrapV: v.optional(WRAP),
  nearest: v.optional(v.boolean()),
  transform: v.optional(v.object({ offset: VEC2, rotation: NUMBER, scale: VEC2 })),
  storedAs: v.optional(v.object({ format: v.string(), name: v.string(), file: TEXT, hash: TEXT })),
});
export type OwnTexture = v.InferOutput<typeof OWN_TEXTURE>;

/** The properties of a material that a look can change. Null stands for one that the file does not give. */
export const OWN_PROPERTIES = {
  baseColor: v.optional(VEC4),
  emissive: v.optional(VEC3),
  specular: v.nullish(VEC3),
  physicalSpecular: v.nullish(v.boolean()),
  roughness: v.optional(NUMBER),
  alphaMode: v.optional(v.picklist(['opaque', 'mask', 'blend'])),
  alphaCutoff: v.optional(NUMBER),
};

export const materialLook = extrasReader('look', {
  own: v.optional(v.object(OWN_PROPERTIES), {}),
  /** By slot, or by a layer's number. Null where the file has no texture. */
  textures: v.optional(v.record(v.string(), v.nullable(OWN_TEXTURE)), {}),
  /** The base colour that the look gave, by which an edit is told. */
  color: v.optional(VEC4),
  /** Materials with one number were one material in the file. */
  group: v.optional(wholeNumber()),
  addedUvs: v.optional(v.boolean()),
});

export const nodeLook = extrasReader('look', {
  matrix: v.optional(v.pipe(v.array(NUMBER), v.length(16))),
  /** The places of its children among the file's roots, where those were not next to each other. */
  places: v.optional(v.array(wholeNumber())),
});

export const sceneLook = extrasReader('look', {
  clips: v.optional(v.array(v.string()), []),
  /** The file's own clips that gave up their names to the look's. */
  renamed: v.optional(v.array(v.object({ from: v.string(), to: v.string() })), []),
});

export const isMarked = ({ extras }: { extras?: Extras }): boolean => extras?.look !== undefined;

/** `mark` must be JSON. */
export function setMark(owner: { extras?: Extras }, mark: object): void {
  owner.extras = { ...owner.extras, look: mark as Extras };
}

export function removeMark(owner: { extras?: Extras }): void {
  const { look: _look, ...others } = owner.extras ?? {};
  owner.extras = Object.keys(others).length > 0 ? others : undefined;
}
