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
  const numbers = work;
  const hasLength = firstLength > 0 && firstLength < Infinity;
  const ax = hasLength ? numbers[first] * (1 / firstLength) : Number(first === 0);
  const ay = hasLength ? numbers[first + 1] * (1 / firstLength) : Number(first === 3);
  const az = hasLength ? numbers[first + 2] * (1 / firstLength) : Number(first === 6);
  const lean = -(ax * numbers[second] + ay * numbers[second + 1] + az * numbers[second + 2]);
  const bx = numbers[second] + ax * lean;
  const by = numbers[second + 1] + ay * lean;
  const bz = numbers[second + 2] + az * lean;
  const length = Math.sqrt(bx * bx + by * by + bz * bz);
  numbers[first] = ax;
  numbers[first + 1] = ay;
  numbers[first + 2] = az;
  numbers[second] = bx * (1 / length);
  numbers[second + 1] = by * (1 / length);
  numbers[second + 2] = bz * (1 / length);
  if (!(length > 1e-9 * secondLength)) numbers.set(perpendicularTo([ax, ay, az]), second);
  const third = 9 - first - second;
  const a = third === 6 ? 0 : third + 3;
  const b = third === 0 ? 6 : third - 3;
  numbers[third] = numbers[a + 1] * numbers[b + 2] - numbers[a + 2] * numbers[b + 1];
  numbers[third + 1] = numbers[a + 2] * numbers[b] - numbers[a] * numbers[b + 2];
  numbers[third + 2] = numbers[a] * numbers[b + 1] - numbers[a + 1] * numbers[b];
}

/** Leaves the scale and rotation of the matrix at `at` in `work`. A mirror becomes a negative X scale, so that keys interpolate. */
function splitAxes(m: ArrayLike<number>, at: number, isMirrored: boolean | undefined): void {
  const numbers = work;
  for (let axis = 0; axis < 3; axis++) {
    const x = m[at + axis * 4];
    const y = m[at + axis * 4 + 1];
    const z = m[at + axis * 4 + 2];
    numbers[axis * 3] = x;
    numbers[axis * 3 + 1] = y;
    numbers[axis * 3 + 2] = z;
    numbers[SCALE_AT + axis] = Math.sqrt(x * x + y * y + z * z);
  }
  const volume =
    numbers[0] * (numbers[4] * numbers[8] - numbers[5] * numbers[7]) +
    numbers[1] * (numbers[5] * numbers[6] - numbers[3] * numbers[8]) +
    numbers[2] * (numbers[3] * numbers[7] - numbers[4] * numbers[6]);
  // The longest axes are the most exact, and a flat matrix has only them.
  const longer = numbers[SCALE_AT + 1] > numbers[SCALE_AT] ? 1 : 0;
  const first = numbers[SCALE_AT + 2] > numbers[SCALE_AT + longer] ? 2 : longer;
  const second = first === 2 ? longer : numbers[SCALE_AT + 2] > numbers[SCALE_AT + 1 - first] ? 2 : 1 - first;
  const sign = (isMirrored ?? volume < 0) ? -1 : 1;
  if (sign < 0 && numbers[SCALE_AT] > 0) for (let row = 0; row < 3; row++) numbers[row] *= sign;
  straighten(first * 3, second * 3, numbers[SCALE_AT + first], numbers[SCALE_AT + second]);
  numbers[SCALE_AT] *= sign;
  setQuatFromAxes(numbers, ROTATION_AT);
}

/** Splits a matrix, losing any shear. */
export function decompose(m: Mat4, isMirrored?: boolean): Transform {
  splitAxes(m, 0, isMirrored);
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
    splitAxes(matrices, key * 16, undefined);
    for (let axis = 0; axis < 3; axis++) {
      translations[key * 3 + axis] = matrices[key * 16 + 12 + axis];
      scales[key * 3 + axis] = work[SCALE_AT + axis];
    }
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
