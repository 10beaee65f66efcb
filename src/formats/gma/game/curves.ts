// How Super Monkey Ball turns and eases things.
import type { Quat } from '../../../core/quaternion.js';
import type { Vec3 } from '../../../core/vector.js';

/** About X, then Y, then Z, in radians. */
export function quatFromAngles([x, y, z]: Vec3): Quat {
  const [sx, sy, sz] = [x, y, z].map((angle) => Math.sin(angle / 2));
  const [cx, cy, cz] = [x, y, z].map((angle) => Math.cos(angle / 2));
  return [
    sx * cy * cz - cx * sy * sz,
    cx * sy * cz + sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  ];
}

/** A cubic Hermite curve, `share` of the way along. The slopes are per whole segment. */
export function hermite(from: number, leaving: number, to: number, arriving: number, share: number): number {
  const rest = 1 - share;
  return from + (to - from) * share * share * (3 - 2 * share) + share * rest * (rest * leaving - share * arriving);
}
