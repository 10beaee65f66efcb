// The game rotates, then scales, then translates (T·S·R). glTF scales first (T·R·S).
// A material's 3 × 3 matrix: u′ = m0·u + m3·v + m6, and v′ = m1·u + m4·v + m7.

import { decompose, decomposeSheared, hasShear } from '../../../core/math/decompose.js';
import {
  axesOf,
  compose,
  identityMatrix,
  type Mat4,
  matrixFromAxes,
  multiply,
  type Transform,
} from '../../../core/math/matrix.js';
import { axesOfQuat, conjugate, normalizedQuat, type Quat } from '../../../core/math/quaternion.js';
import { type Vec3, type Vec4, vec3At } from '../../../core/math/vector.js';
import { createFrameNodes, type FrameNodes } from '../../../scene/animation/shear.js';
import type { UvTransform } from '../../../scene/types.js';
import type { RotationKey } from '../document/records/animation.js';
import { ROTATION_SHIFT } from '../document/records/animation.js';

/** A transform as a NODE or a bone stores it, with w first in its rotation. */
export interface StoredTransform {
  translation: Vec3;
  rotation: Vec4;
  scale: Vec3;
}

/** What animations do to a bone. */
export interface KeyEffects {
  turn: boolean;
  /** Whether they scale one axis more than another. */
  stretch: boolean;
}

const NO_TURN: Quat = [0, 0, 0, 1];
// Within the rounding of a scale key.
const UNIFORM_TOLERANCE = 1.5e-3;

export function fromStored({ translation, rotation: [w, x, y, z], scale }: StoredTransform): Transform {
  return { translation: [...translation], rotation: normalizedQuat([x, y, z, w]), scale: [...scale] };
}

export function toStored({ translation, rotation: [x, y, z, w], scale }: Transform): StoredTransform {
  return { translation, rotation: [w, x, y, z], scale };
}

/** A uniform scale is the same before a rotation and after it. */
export function isUniform([x, y, z]: Vec3): boolean {
  return Math.max(x, y, z) - Math.min(x, y, z) <= UNIFORM_TOLERANCE * Math.abs(x);
}

/** Whether the game's order and glTF's give different matrices, at rest or under some keys. */
export function orderMatters({ rotation: [x, y, z], scale }: Transform, keys?: KeyEffects): boolean {
  return (keys?.turn || Math.hypot(x, y, z) > 1e-6) && (keys?.stretch || !isUniform(scale));
}

export function composeGame({ translation, rotation, scale }: Transform): Mat4 {
  const turn = compose({ translation: [0, 0, 0], rotation, scale: [1, 1, 1] });
  return multiply(compose({ translation, rotation: NO_TURN, scale }), turn);
}

/** Undefined for a matrix that is not of the game's form. */
export function decomposeGame(matrix: Mat4): Transform | undefined {
  const [i, j, k] = axesOf(matrix);
  const transposed = matrixFromAxes([i[0], j[0], k[0]], [i[1], j[1], k[1]], [i[2], j[2], k[2]]);
  if (hasShear(transposed)) return undefined;
  const { rotation, scale } = decompose(transposed);
  return { translation: vec3At(matrix, 12), rotation: conjugate(rotation), scale };
}

/** One node; or where the order matters, at rest or by `keys`, one that moves and scales around one that rotates. */
export function createGameFrame(name: string, transform: Transform, keys?: KeyEffects): FrameNodes {
  const { translation, rotation, scale } = transform;
  const frame = createFrameNodes(name, identityMatrix(), orderMatters(transform, keys));
  Object.assign(frame.outer, { translation, scale });
  frame.inner.rotation = rotation;
  return frame;
}

/** A transform of glTF in the game's order: as it is where the order does not matter, else as an outer and an inner one. */
export function splitForGame({ translation, rotation, scale }: Transform, isSplit: boolean): Transform[] {
  if (!isSplit) return [{ translation, rotation, scale }];
  return [
    { translation, rotation, scale: [1, 1, 1] },
    { translation: [0, 0, 0], rotation: NO_TURN, scale },
  ];
}

/** Any matrix as two transforms in the game's order, the outer first. */
export function splitMatrixForGame(matrix: Mat4): Transform[] {
  const parts = decomposeSheared(matrix);
  const [outer, inner] = splitForGame(parts.outer, true);
  return [outer, { ...inner, rotation: parts.inner }];
}

/** The rotation that a node or a bone has gathered from the root down, and its inverse, as 3 × 3 matrices. */
export function rotationMatrices(rotation: Quat): [number[], number[]] {
  return [axesOfQuat(rotation).flat(), axesOfQuat(conjugate(rotation)).flat()];
}

export function hasUvShear([ux, uy, , vx, vy]: number[]): boolean {
  return Math.abs(ux * vx + uy * vy) > 1e-5 * Math.hypot(ux, uy) * Math.hypot(vx, vy);
}

/** Undefined for a matrix that changes nothing, or that shears. */
export function toUvTransform(matrix: number[]): UvTransform | undefined {
  const [ux, uy, , vx, vy, , offsetU, offsetV] = matrix;
  const isIdentity = ux === 1 && vy === 1 && [uy, vx, offsetU, offsetV].every((value) => value === 0);
  if (isIdentity || hasUvShear(matrix)) return undefined;
  const scaleU = Math.hypot(ux, uy);
  const rotation = scaleU > 0 ? Math.atan2(0 - uy, ux) : Math.atan2(vx, vy);
  return { offset: [offsetU, offsetV], rotation, scale: [scaleU, vx * Math.sin(rotation) + vy * Math.cos(rotation)] };
}

export function toUvMatrix({ offset, rotation, scale }: UvTransform): number[] {
  const cosine = Math.cos(rotation);
  const sine = Math.sin(rotation);
  return [cosine * scale[0], 0 - sine * scale[0], 0, sine * scale[1], cosine * scale[1], 0, ...offset, 1];
}

export function applyUvMatrix(m: number[], uvs: Float32Array): Float32Array {
  const moved = new Float32Array(uvs.length);
  for (let at = 0; at < uvs.length; at += 2) {
    moved[at] = m[0] * uvs[at] + m[3] * uvs[at + 1] + m[6];
    moved[at + 1] = m[1] * uvs[at] + m[4] * uvs[at + 1] + m[7];
  }
  return moved;
}

/** Undefined for a matrix that flattens the UVs. */
export function invertUvMatrix([ux, uy, , vx, vy, , u, v]: number[]): number[] | undefined {
  const factor = 1 / (ux * vy - uy * vx);
  if (!Number.isFinite(factor)) return undefined;
  const a = vy * factor;
  const b = -uy * factor;
  const c = -vx * factor;
  const d = ux * factor;
  return [a, b, 0, c, d, 0, -(a * u + c * v), -(b * u + d * v), 1];
}

export function rotationOfKey({ value }: Pick<RotationKey, 'value'>): Quat {
  return normalizedQuat(value.map((component) => component >> ROTATION_SHIFT) as Quat);
}
