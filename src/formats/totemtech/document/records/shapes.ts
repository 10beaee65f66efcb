// The volumes that many payloads share. Junk is stale memory, kept so that a rewrite is exact.

import type { ValueOf } from '../../../../core/binary/layout.js';
import { struct } from '../../../../core/binary/layout.js';
import { f32, mat4, u16, u32, vec3 } from '../../../../core/binary/layout-values.js';

/** The hash of a name; 0 for none. */
export const id = u32;

export const SPHERE = struct({ center: vec3, radius: f32 });

export const BOX = struct({
  /** The axes, scaled by the half extents, and the centre. */
  matrix: mat4,
  halfExtents: vec3,
  junk: u32,
});

export const CYLINDER = struct({ base: vec3, height: f32, axis: vec3, junk: u32, radius: f32 });

/** The "transformation header". Despite that name it holds bounds, and places nothing. */
export type Header = ValueOf<typeof HEADER>;
export const HEADER = struct({ sphere: SPHERE, box: BOX, kind: u16, subtype: u16 });

export const HEADER_KINDS = { SKIN: 3, LOD: 5, MESH: 6 } as const;

/** The subtype of a LOD or a SKIN that has animations. */
export const ANIMATED_SUBTYPE = 2;
/** A bit in the subtype of a MESH or a SURFACE, which changes its layout. */
export const SKINNED_SUBTYPE = 4;

export function isSkinned({ header }: { header: Header }): boolean {
  return (header.subtype & SKINNED_SUBTYPE) !== 0;
}
