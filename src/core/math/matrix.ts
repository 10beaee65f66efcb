import { axesOfQuat, type Quat } from './quaternion.js';
import { cross, dot, scaled, type Vec3, vec3At } from './vector.js';

/** An affine transform as 16 numbers in glTF's order: the three axes, then the translation in 12 to 14. */
export type Mat4 = number[];

/** Scale, then rotation, then translation. */
export interface Transform {
  translation: Vec3;
  rotation: Quat;
  scale: Vec3;
}

export function identityMatrix(): Mat4 {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}

export function isIdentity(m: Mat4, tolerance = 0): boolean {
  return m.every((value, i) => Math.abs(value - (i % 5 === 0 ? 1 : 0)) <= tolerance);
}

export function matrixFromAxes(i: Vec3, j: Vec3, k: Vec3, origin: Vec3 = [0, 0, 0]): Mat4 {
  return [i[0], i[1], i[2], 0, j[0], j[1], j[2], 0, k[0], k[1], k[2], 0, origin[0], origin[1], origin[2], 1];
}

/** The affine part of the 16 numbers from `offset` on. */
export function matrixAt(values: ArrayLike<number>, offset = 0): Mat4 {
  const matrix = identityMatrix();
  for (let at = 0; at < 15; at++) if (at % 4 !== 3) matrix[at] = values[offset + at];
  return matrix;
}

export function axesOf(m: Mat4): [Vec3, Vec3, Vec3] {
  return [vec3At(m, 0), vec3At(m, 4), vec3At(m, 8)];
}

export function compose({ translation, rotation, scale }: Transform): Mat4 {
  const [i, j, k] = axesOfQuat(rotation);
  return matrixFromAxes(scaled(i, scale[0]), scaled(j, scale[1]), scaled(k, scale[2]), translation);
}

export function transformVector(m: Mat4, [x, y, z]: Vec3): Vec3 {
  return [m[0] * x + m[4] * y + m[8] * z, m[1] * x + m[5] * y + m[9] * z, m[2] * x + m[6] * y + m[10] * z];
}

export function transformPoint(m: Mat4, point: Vec3): Vec3 {
  const [x, y, z] = transformVector(m, point);
  return [x + m[12], y + m[13], z + m[14]];
}

/** The transform `b` followed by `a`. */
export function multiply(a: Mat4, b: Mat4): Mat4 {
  const axis = (offset: number): Vec3 => transformVector(a, vec3At(b, offset));
  return matrixFromAxes(axis(0), axis(4), axis(8), transformPoint(a, vec3At(b, 12)));
}

export function determinant(m: Mat4): number {
  const [i, j, k] = axesOf(m);
  return dot(i, cross(j, k));
}

/** The inverse transpose times the determinant: it turns normals, and exists for a flat matrix too. */
export function cofactor(m: Mat4): Mat4 {
  const [i, j, k] = axesOf(m);
  return matrixFromAxes(cross(j, k), cross(k, i), cross(i, j));
}

/** Undefined for a matrix that flattens space. */
export function invert(m: Mat4): Mat4 | undefined {
  const factor = 1 / determinant(m);
  if (!Number.isFinite(factor)) return undefined;
  const c = cofactor(m);
  const axis = (index: number): Vec3 => scaled([c[index], c[4 + index], c[8 + index]], factor);
  const linear = matrixFromAxes(axis(0), axis(1), axis(2));
  return matrixFromAxes(...axesOf(linear), scaled(transformVector(linear, vec3At(m, 12)), -1));
}

/** As `invert`, with the identity for a matrix that flattens space. */
export function inverseOf(m: Mat4): Mat4 {
  return invert(m) ?? identityMatrix();
}

/** Transforms packed x, y, z triples into a new array. */
export function transformPoints(m: Mat4, points: ArrayLike<number>): Float32Array {
  const moved = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    moved[at] = m[0] * x + m[4] * y + m[8] * z + m[12];
    moved[at + 1] = m[1] * x + m[5] * y + m[9] * z + m[13];
    moved[at + 2] = m[2] * x + m[6] * y + m[10] * z + m[14];
  }
  return moved;
}
