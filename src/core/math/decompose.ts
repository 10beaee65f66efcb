import { determinant, type Mat4, matrixFromAxes, type Transform, transformVector } from './matrix.js';
import { axesOfQuat, conjugate, type Quat, quatFromAxes, setQuatFromAxes } from './quaternion.js';
import { add, dot, normalized, perpendicularTo, scaled, type Vec3, vec3At, vec4At } from './vector.js';

// The cosine between two axes. Matrices printed to six places stay below it even at small scales.
const SHEAR_TOLERANCE = 1e-3;
const AXIS_PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

/** A sheared matrix as two nested transforms: `outer` applied after the rotation `inner`. */
export interface ShearedTransform {
  outer: Transform;
  inner: Quat;
}

function cosineBetween(a: Vec3, b: Vec3): number {
  return Math.abs(dot(normalized(a), normalized(b)));
}

// A clip may have a million matrices, so what follows works on plain numbers. Made of the small vector functions, it
// took the optimiser longer to compile than it then ran.

/** Whether a matrix has shear; or any of several, with 16 numbers each. */
export function hasShear(m: ArrayLike<number>): boolean {
  for (let at = 0; at < m.length; at += 16) {
    let ii = 0;
    let jj = 0;
    let kk = 0;
    let ij = 0;
    let ik = 0;
    let jk = 0;
    for (let row = at; row < at + 3; row++) {
      const i = m[row];
      const j = m[row + 4];
      const k = m[row + 8];
      ii += i * i;
      jj += j * j;
      kk += k * k;
      ij += i * j;
      ik += i * k;
      jk += j * k;
    }
    const limit = SHEAR_TOLERANCE ** 2;
    if (ij * ij > limit * ii * jj || ik * ik > limit * ii * kk || jk * jk > limit * jj * kk) return true;
  }
  return false;
}

/** Where `splitAxes` leaves its results, after the nine numbers of the axes. */
const SCALE_AT = 9;
const ROTATION_AT = 12;
const work = new Float64Array(16);

/** Makes two of the axes in `work` unit vectors at a right angle, and the third their cross product. */
function straighten(first: number, second: number, firstLength: number, secondLength: number): void {
  const hasLength = firstLength > 0 && firstLength < Infinity;
  let lean = 0;
  for (let row = 0; row < 3; row++) {
    const unit = hasLength ? work[first + row] * (1 / firstLength) : Number(row * 3 === first);
    work[first + row] = unit;
    lean = row === 0 ? unit * work[second] : lean + unit * work[second + row];
  }
  let square = 0;
  for (let row = 0; row < 3; row++) {
    const upright = work[second + row] + work[first + row] * -lean;
    work[second + row] = upright;
    square += upright * upright;
  }
  const length = Math.sqrt(square);
  if (length > 1e-9 * secondLength) for (let row = 0; row < 3; row++) work[second + row] *= 1 / length;
  else work.set(perpendicularTo(vec3At(work, first)), second);
  const third = 9 - first - second;
  const a = (third + 3) % 9;
  const b = (third + 6) % 9;
  for (let row = 0; row < 3; row++) {
    const u = (row + 1) % 3;
    const v = (row + 2) % 3;
    work[third + row] = work[a + u] * work[b + v] - work[a + v] * work[b + u];
  }
}

/** From the axes in `work`, their scale and rotation. A mirror becomes a negative X scale, so that keys interpolate. */
function splitAxes(isMirrored: boolean | undefined): void {
  let volume = 0;
  for (let axis = 0; axis < 3; axis++) {
    const x = work[axis * 3];
    const y = work[axis * 3 + 1];
    const z = work[axis * 3 + 2];
    work[SCALE_AT + axis] = Math.sqrt(x * x + y * y + z * z);
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    volume += work[axis] * (work[3 + u] * work[6 + v] - work[3 + v] * work[6 + u]);
  }
  // The longest axes are the most exact, and a flat matrix has only them.
  const longer = work[SCALE_AT + 1] > work[SCALE_AT] ? 1 : 0;
  const first = work[SCALE_AT + 2] > work[SCALE_AT + longer] ? 2 : longer;
  const second = first === 2 ? longer : work[SCALE_AT + 2] > work[SCALE_AT + 1 - first] ? 2 : 1 - first;
  const sign = (isMirrored ?? volume < 0) ? -1 : 1;
  if (work[SCALE_AT] > 0) for (let row = 0; row < 3; row++) work[row] *= sign;
  straighten(first * 3, second * 3, work[SCALE_AT + first], work[SCALE_AT + second]);
  work[SCALE_AT] *= sign;
  setQuatFromAxes(work, ROTATION_AT);
}

/** Splits a matrix, losing any shear. */
export function decompose(m: Mat4, isMirrored?: boolean): Transform {
  for (let at = 0; at < 9; at++) work[at] = m[at + Math.floor(at / 3)];
  splitAxes(isMirrored);
  return { translation: vec3At(m, 12), rotation: vec4At(work, ROTATION_AT), scale: vec3At(work, SCALE_AT) };
}

/** As `decompose`, for matrices of 16 numbers each. It fills `translations`, `rotations` and `scales`. */
export function decomposeAll(
  matrices: Float32Array,
  translations: Float32Array,
  rotations: Float32Array,
  scales: Float32Array,
): void {
  for (let key = 0; key * 16 < matrices.length; key++) {
    for (let axis = 0; axis < 3; axis++) {
      for (let row = 0; row < 3; row++) work[axis * 3 + row] = matrices[key * 16 + axis * 4 + row];
      translations[key * 3 + axis] = matrices[key * 16 + 12 + axis];
    }
    splitAxes(undefined);
    for (let axis = 0; axis < 3; axis++) scales[key * 3 + axis] = work[SCALE_AT + axis];
    for (let part = 0; part < 4; part++) rotations[key * 4 + part] = work[ROTATION_AT + part];
  }
}

/**
 * Splits any matrix exactly, by its singular value decomposition (one-sided Jacobi).
 * Of the many answers it gives the one nearest `previousInner`, so that successive keys interpolate.
 */
export function decomposeSheared(m: Mat4, previousInner: Quat = [0, 0, 0, 1]): ShearedTransform {
  const basis = axesOfQuat(conjugate(previousInner));
  const images = basis.map((axis) => transformVector(m, axis));
  for (let sweep = 0; sweep < 16; sweep++) {
    for (const [a, b] of AXIS_PAIRS) {
      if (cosineBetween(images[a], images[b]) < 1e-6) continue;
      const ratio = (2 * dot(images[a], images[b])) / (dot(images[a], images[a]) - dot(images[b], images[b]));
      const angle = Math.atan(ratio) / 2;
      const cosine = Math.cos(angle);
      const sine = Math.sin(angle);
      for (const axes of [basis, images]) {
        [axes[a], axes[b]] = [
          add(scaled(axes[a], cosine), scaled(axes[b], sine)),
          add(scaled(axes[a], -sine), scaled(axes[b], cosine)),
        ];
      }
    }
  }
  return {
    outer: decompose(matrixFromAxes(images[0], images[1], images[2], vec3At(m, 12)), determinant(m) < 0),
    inner: conjugate(quatFromAxes(...basis)),
  };
}
