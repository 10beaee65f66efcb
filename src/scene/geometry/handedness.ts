// Between left-handed files and the right-handed Scene, Z is mirrored. Each mirroring is its own inverse.
import { type Mat4, matrixAt } from '../../core/math/matrix.js';
import type { ChannelPath } from '../types.js';

/** Negates the third of every `width` numbers: for points, directions and tangents. */
export function mirrorZ(values: ArrayLike<number>, width = 3): Float32Array {
  return mirrorZInPlace(new Float32Array(values), width);
}

export function mirrorZInPlace(values: Float32Array, width = 3): Float32Array {
  for (let at = 2; at < values.length; at += width) values[at] = 0 - values[at];
  return values;
}

/** The numbers of a matrix that change sign. */
export const MIRRORED_ELEMENTS = [2, 6, 8, 9, 14];

/** Row vectors in row-major order and column vectors in column-major order are the same 16 numbers. */
export function mirrorMatrix(values: ArrayLike<number>, offset = 0): Mat4 {
  const matrix = matrixAt(values, offset);
  for (const at of MIRRORED_ELEMENTS) matrix[at] = 0 - matrix[at];
  return matrix;
}

/** A node's values as .x and B3D files store them, where a rotation is w, x, y, z and conjugated. */
export const LEFT_HANDED_VALUES: Record<ChannelPath, (value: number[]) => number[]> = {
  translation: (v) => [v[0], v[1], 0 - v[2]],
  scale: (v) => [v[0], v[1], v[2]],
  rotation: (q) => [q[3], q[0], q[1], 0 - q[2]],
};

/** For right-handed files with Z up: (x, y, z) becomes (x, z, -y). */
export const Z_UP_TO_Y_UP: Mat4 = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];
