// How Super Monkey Ball turns and eases things.
import { axesOfQuat, type Quat } from '../../../core/math/quaternion.js';
import { add, lengthOf, scaled, subtract, type Vec3 } from '../../../core/math/vector.js';

export const FRAME_RATE = 60;

/** Nearer than this to a quarter turn about Y, a turn about X cannot be told from one about Z. */
const GIMBAL_LOCK = 5e-4;

/** About X, then Y, then Z, in radians. */
export function quatFromAngles(angles: Vec3): Quat {
  const sx = Math.sin(angles[0] / 2);
  const cx = Math.cos(angles[0] / 2);
  const sy = Math.sin(angles[1] / 2);
  const cy = Math.cos(angles[1] / 2);
  const sz = Math.sin(angles[2] / 2);
  const cz = Math.cos(angles[2] / 2);
  return [
    sx * cy * cz - cx * sy * sz,
    cx * sy * cz + sx * cy * sz,
    cx * cy * sz - sx * sy * cz,
    cx * cy * cz + sx * sy * sz,
  ];
}

/** Of all the angles that `quatFromAngles` makes this rotation of, those nearest `near`. */
export function anglesOfQuat(rotation: Quat, near: Vec3 = [0, 0, 0]): Vec3 {
  const [i, j, k] = axesOfQuat(rotation);
  const withX = (x: number): Vec3 => {
    const up = add(scaled(j, Math.cos(x)), scaled(k, -Math.sin(x)));
    const angles = [x, Math.atan2(-i[2], j[2] * Math.sin(x) + k[2] * Math.cos(x)), Math.atan2(-up[0], up[1])];
    return angles.map((angle, axis) => angle + 2 * Math.PI * Math.round((near[axis] - angle) / (2 * Math.PI))) as Vec3;
  };
  const x = Math.hypot(j[2], k[2]) < GIMBAL_LOCK ? near[0] : Math.atan2(j[2], k[2]);
  const first = withX(x);
  const second = withX(x + Math.PI);
  return lengthOf(subtract(second, near)) < lengthOf(subtract(first, near)) ? second : first;
}

/** A cubic Hermite curve, `share` of the way along. The slopes are per whole segment. */
export function hermite(from: number, leaving: number, to: number, arriving: number, share: number): number {
  const rest = 1 - share;
  return from + (to - from) * share * share * (3 - 2 * share) + share * rest * (rest * leaving - share * arriving);
}
