import { type Vec3, type Vec4, vec4At } from './vector.js';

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

const slerpWeight = (share: number, angle: number): number =>
  angle < 1e-4 ? share : Math.sin(share * angle) / Math.sin(angle);

/** Interpolates along the shorter arc. */
export function slerp(a: Quat, b: Quat, share: number): Quat {
  const cosine = quatDot(a, b);
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const first = slerpWeight(1 - share, angle);
  const second = cosine < 0 ? -slerpWeight(share, angle) : slerpWeight(share, angle);
  return normalizedQuat([
    a[0] * first + b[0] * second,
    a[1] * first + b[1] * second,
    a[2] * first + b[2] * second,
    a[3] * first + b[3] * second,
  ]);
}

/** As `quatFromAxes`, for axes that are the first nine of `numbers`. The rotation is put there too, from `at` on. */
export function setQuatFromAxes(numbers: Float64Array, at: number): void {
  const xx = numbers[0];
  const yy = numbers[4];
  const zz = numbers[8];
  const trace = xx + yy + zz;
  // The largest of w, x, y and z is found from the diagonal, and the others from it.
  const largest = trace > 0 ? 3 : xx > yy && xx > zz ? 0 : yy > zz ? 1 : 2;
  let x = numbers[5] - numbers[7];
  let y = numbers[6] - numbers[2];
  let z = numbers[1] - numbers[3];
  let w = 1 + trace;
  if (largest < 3) {
    const xy = numbers[1] + numbers[3];
    const xz = numbers[2] + numbers[6];
    const yz = numbers[5] + numbers[7];
    const own = 1 + 2 * numbers[largest * 4] - trace;
    w = largest === 0 ? x : largest === 1 ? y : z;
    x = largest === 0 ? own : largest === 1 ? xy : xz;
    y = largest === 0 ? xy : largest === 1 ? own : yz;
    z = largest === 0 ? xz : largest === 1 ? yz : own;
  }
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  const hasLength = length > 0 && length < Infinity;
  numbers[at] = hasLength ? x / length : 0;
  numbers[at + 1] = hasLength ? y / length : 0;
  numbers[at + 2] = hasLength ? z / length : 0;
  numbers[at + 3] = hasLength ? w / length : 1;
}

/** The rotation that takes the X, Y and Z axes to three perpendicular, right-handed unit vectors. */
export function quatFromAxes(i: Vec3, j: Vec3, k: Vec3): Quat {
  const numbers = Float64Array.of(...i, ...j, ...k, 0, 0, 0, 0);
  setQuatFromAxes(numbers, 9);
  return vec4At(numbers, 9);
}

/** Where a rotation takes the X, Y and Z axes. */
export function axesOfQuat([x, y, z, w]: Quat): [Vec3, Vec3, Vec3] {
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
  ];
}

/** The turn by `radians` about an axis of any length, counter-clockwise as seen from its tip. No axis gives no turn. */
export function quatFromTurn([x, y, z]: Vec3, radians: number): Quat {
  const factor = Math.sin(radians / 2) / Math.hypot(x, y, z);
  return Number.isFinite(factor) ? [x * factor, y * factor, z * factor, Math.cos(radians / 2)] : [0, 0, 0, 1];
}
