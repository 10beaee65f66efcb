import type { Vec3, Vec4 } from './vector.js';

/** A rotation as x, y, z, w. */
export type Quat = Vec4;

export function quatDot(a: Quat, b: Quat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/** A quaternion with no length gives the identity. */
export function normalizedQuat(q: Quat): Quat {
  const length = Math.sqrt(quatDot(q, q));
  if (!(length > 0 && Number.isFinite(length))) return [0, 0, 0, 1];
  return [q[0] / length, q[1] / length, q[2] / length, q[3] / length];
}

export function conjugate([x, y, z, w]: Quat): Quat {
  return [-x, -y, -z, w];
}

/** The rotation `b` followed by `a`. */
export function multiplyQuats([ax, ay, az, aw]: Quat, [bx, by, bz, bw]: Quat): Quat {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

/** Interpolates along the shorter arc. */
export function slerp(a: Quat, b: Quat, share: number): Quat {
  const cosine = quatDot(a, b);
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const weigh = (part: number): number => (angle < 1e-4 ? part : Math.sin(part * angle) / Math.sin(angle));
  const first = weigh(1 - share);
  const second = cosine < 0 ? -weigh(share) : weigh(share);
  return normalizedQuat(a.map((value, i) => value * first + b[i] * second) as Quat);
}

/** The rotation that takes the X, Y and Z axes to three perpendicular, right-handed unit vectors. */
export function quatFromAxes(i: Vec3, j: Vec3, k: Vec3): Quat {
  const trace = i[0] + j[1] + k[2];
  if (trace > 0) return normalizedQuat([j[2] - k[1], k[0] - i[2], i[1] - j[0], 1 + trace]);
  if (i[0] > j[1] && i[0] > k[2]) return normalizedQuat([1 + 2 * i[0] - trace, j[0] + i[1], k[0] + i[2], j[2] - k[1]]);
  if (j[1] > k[2]) return normalizedQuat([j[0] + i[1], 1 + 2 * j[1] - trace, k[1] + j[2], k[0] - i[2]]);
  return normalizedQuat([k[0] + i[2], k[1] + j[2], 1 + 2 * k[2] - trace, i[1] - j[0]]);
}

/** Where a rotation takes the X, Y and Z axes. */
export function axesOfQuat([x, y, z, w]: Quat): [Vec3, Vec3, Vec3] {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ];
}
