import { CORE } from '../../core/codes.js';
import { RelicmeshError } from '../../core/diagnostics.js';
import {
  cofactor,
  determinant,
  identityMatrix,
  invert,
  isIdentity,
  type Mat4,
  matrixFromAxes,
  multiply,
  transformPoints,
  transformVector,
} from '../../core/math/matrix.js';
import { normalizedQuat } from '../../core/math/quaternion.js';
import { normalized, scaled, type Vec3, vec3At } from '../../core/math/vector.js';
import type { Rotation } from './types.js';

/** Blitz3D's tolerance, in every comparison. */
export const EPSILON = 1e-6;

/** What LoaderMatrix does to each kind of data. */
export class LoaderMatrix {
  /** Whether it mirrors, so that faces are turned. */
  readonly flips: boolean;
  readonly #matrix: Mat4;
  readonly #inverse: Mat4;
  readonly #isIdentity: boolean;

  /** The numbers are where the file's X, Y and Z axes go. */
  constructor(numbers: readonly number[] = [1, 0, 0, 0, 1, 0, 0, 0, 1]) {
    const matrix = matrixFromAxes(vec3At(numbers, 0), vec3At(numbers, 3), vec3At(numbers, 6));
    this.#isIdentity = isIdentity(matrix, EPSILON);
    this.#matrix = this.#isIdentity ? identityMatrix() : matrix;
    const inverse = invert(this.#matrix);
    if (!inverse) throw new RelicmeshError(CORE.BAD_OPTION, `The loader matrix ${numbers.join(',')} has no inverse.`);
    this.#inverse = inverse;
    this.flips = determinant(matrix) < 0;
  }

  points(values: ArrayLike<number>): Float32Array {
    return transformPoints(this.#matrix, values);
  }

  /** Through the cofactor, whose sign a mirror changes. */
  normals(values: ArrayLike<number>): Float32Array {
    const normals = transformPoints(cofactor(this.#matrix), values);
    for (let at = 0; at < normals.length; at += 3) normals.set(normalized(vec3At(normals, at)), at);
    return normals;
  }

  frame(matrix: Mat4): Mat4 {
    return multiply(multiply(this.#matrix, matrix), this.#inverse);
  }

  position(key: Vec3): Vec3 {
    return transformVector(this.#matrix, key);
  }

  scale(key: Vec3): Vec3 {
    return transformVector(this.#matrix, key).map(Math.abs) as Vec3;
  }

  rotation(key: Rotation): Rotation {
    if (this.#isIdentity) return key;
    if (Math.abs(key[0]) >= 1 - EPSILON) return [1, 0, 0, 0];
    const [x, y, z, w] = normalizedQuat([key[1], key[2], key[3], key[0]]);
    const half = Math.acos(w) * (this.flips ? -1 : 1);
    return [Math.cos(half), ...scaled(normalized(transformVector(this.#matrix, [x, y, z])), Math.sin(half))];
  }
}
