import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import { type StoredName, textOf } from './fields.js';

export const SLOT_NAMES = ['color', 'lightmap', 'blend', 'mask'] as const;
export type SlotName = (typeof SLOT_NAMES)[number];

export interface Slot {
  /** Usually without an extension; empty when the slot is unused. */
  name: StoredName;
  /** Offset U and V, then tiling U and V. The game uses them only on meshes with a blend mask. */
  transform: Float32Array;
}

export type Slots = Record<SlotName, Slot>;

/** A slot as it was stored, with the name of the texture that the material showed for it. */
export interface KeptSlot extends Slot {
  shows: string;
}

export const SLOT_FLOATS = 4;
export const NO_TEXTURE = 'notex';
// A mesh's lightmap is repeated in each of its materials, so a name without bound would cost more than linear time.
const LONGEST_TEXTURE_NAME = 1024;
const NO_TRANSFORM = [0, 0, 1, 1];

export function createSlot(name: StoredName = ''): Slot {
  return { name, transform: new Float32Array(NO_TRANSFORM) };
}

export function createSlots(given: Partial<Slots>): Slots {
  return { color: createSlot(), lightmap: createSlot(), blend: createSlot(), mask: createSlot(), ...given };
}

export function isTransformed({ transform }: Slot): boolean {
  return NO_TRANSFORM.some((value, at) => transform[at] !== value);
}

/** Empty where the name means that there is no texture. */
export function textureNameOf(name: StoredName): string {
  const text = textOf(name);
  if (text.length > LONGEST_TEXTURE_NAME) {
    throw new RelicmeshError(PAINKILLER.BAD_FIELD, `The texture name ${quote(text)} is longer than any path.`);
  }
  return text.toLowerCase() === NO_TEXTURE ? '' : text;
}

/** A mesh with two UV sets has one lightmap, the first that is named, and one mask, that of its last run. */
export function meshWideTextures(runs: Slots[]): { lightmap: string; mask: string } {
  const lightmap = runs.map((slots) => textureNameOf(slots.lightmap.name)).find(Boolean) ?? '';
  return { lightmap, mask: textureNameOf(runs.at(-1)?.mask.name ?? null) };
}
