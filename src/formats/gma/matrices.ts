// A file's matrix is three rows of four; a Mat4 is columns.
import { type Mat4, matrixFromAxes } from '../../core/matrix.js';
import type { Vec3 } from '../../core/vector.js';

export function matrixFromRows(rows: ArrayLike<number>): Mat4 {
  const column = (at: number): Vec3 => [rows[at], rows[at + 4], rows[at + 8]];
  return matrixFromAxes(column(0), column(1), column(2), column(3));
}

export function rowsOf(matrix: Mat4): Float32Array {
  return new Float32Array(12).map((_, at) => matrix[(at % 4) * 4 + (at >> 2)]);
}
