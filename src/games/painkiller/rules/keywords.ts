// The game finds a mesh's behaviour in plain substrings of its name: "transport" is translucent.
import type { Material } from '../../../scene/types.js';

export interface Look extends Pick<Material, 'alphaMode' | 'doubleSided'> {
  /** A `volume` is never drawn; `debris` is drawn once the thing that it belongs to breaks. */
  hidden?: 'volume' | 'debris';
}

const VOLUME = /zone|portal|antyp|barrier|monster|vollight|volfog/i;
const DEBRIS = /physdest/i;
const TRANSLUCENT = /trans|decal|glass/i;
const CUT_OUT = /atest/i;
const TWO_SIDED = /2sided/i;

/** For items and models, where "monster" or "portal" is only a name. */
export function surfaceLookOf(name: string): Look {
  const alphaMode = TRANSLUCENT.test(name) ? 'blend' : CUT_OUT.test(name) ? 'mask' : 'opaque';
  return { alphaMode, doubleSided: TWO_SIDED.test(name) };
}

export function levelLookOf(name: string): Look {
  return { ...surfaceLookOf(name), hidden: VOLUME.test(name) ? 'volume' : DEBRIS.test(name) ? 'debris' : undefined };
}

/** What has to be added to a name for the game to draw the material as glTF does. The name's own keywords stand. */
export function missingKeywords(name: string, material: Material | undefined): string {
  if (!material) return '';
  const look = surfaceLookOf(name);
  const alpha = look.alphaMode === 'opaque' ? { opaque: '', blend: '_trans', mask: '_atest' }[material.alphaMode] : '';
  return alpha + (material.doubleSided && !look.doubleSided ? '_2sided' : '');
}

/** The keywords that a DAT has a class or a flag for. Of two in one name, the earlier here counts. */
const ROLES = ['antyp', 'portal', 'zone', 'barrier'] as const;
export type Role = (typeof ROLES)[number];

/** The role that a name, or the `role` of some extras, calls for. */
export function roleIn(text: unknown): Role | undefined {
  return ROLES.find((role) => typeof text === 'string' && text.toLowerCase().includes(role));
}
