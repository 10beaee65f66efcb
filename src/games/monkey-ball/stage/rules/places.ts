// A stage's positions and angles as transforms, and back.
import { decompose } from '../../../../core/math/decompose.js';
import { axesOf, compose, identityMatrix, type Mat4, type Transform } from '../../../../core/math/matrix.js';
import { lengthOf, scaled, subtract, type Vec3, vec3At } from '../../../../core/math/vector.js';
import { anglesOfQuat, quatFromAngles } from '../../../../formats/gma/rules/curves.js';

export interface Placed {
  position: Vec3;
  angles?: Vec3;
  scale?: Vec3;
}

export const RADIANS_PER_STEP = (2 * Math.PI) / 0x10000;

/** Radians as the 16 bits of a stored angle. */
export function toSteps(radians: Vec3): Vec3 {
  return radians.map((angle) => (Math.round(angle / RADIANS_PER_STEP) << 16) >> 16) as Vec3;
}

export function transformOf({ position, angles = [0, 0, 0], scale = [1, 1, 1] }: Placed): Transform {
  return { translation: position, rotation: quatFromAngles(scaled(angles, RADIANS_PER_STEP)), scale };
}

export function matrixOf(placed: Placed): Mat4 {
  return compose(transformOf(placed));
}

export function placeOf(matrix: Mat4): Required<Placed> {
  const { translation, rotation, scale } = decompose(matrix);
  return { position: translation, angles: toSteps(anglesOfQuat(rotation)), scale };
}

export function withoutScale(matrix: Mat4): Mat4 {
  return compose({ ...decompose(matrix), scale: [1, 1, 1] });
}

/** Whether two matrices differ by no more than an editor's rounding, times `slack`. */
export function isAlike(a: Mat4, b: Mat4, slack = 1): boolean {
  const isNear = (u: Vec3, v: Vec3, least: number, share: number): boolean =>
    lengthOf(subtract(u, v)) <= slack * (least + share * lengthOf(u));
  const others = axesOf(b);
  return (
    isNear(vec3At(a, 12), vec3At(b, 12), 1e-3, 1e-6) &&
    axesOf(a).every((axis, i) => isNear(axis, others[i], 2e-5, 1e-4))
  );
}

export function isUnmoved(matrix: Mat4): boolean {
  return isAlike(identityMatrix(), matrix);
}
