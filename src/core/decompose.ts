import { axesOf, determinant, type Mat4, type Transform, transformVector } from './matrix.js';
import { axesOfQuat, conjugate, type Quat, quatFromAxes } from './quaternion.js';
import { add, cross, dot, lengthOf, normalized, perpendicularTo, scaled, type Vec3, vec3At } from './vector.js';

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

export function hasShear(m: Mat4): boolean {
  const axes = axesOf(m);
  return AXIS_PAIRS.some(([a, b]) => cosineBetween(axes[a], axes[b]) > SHEAR_TOLERANCE);
}

/** Splits a matrix, losing any shear. A mirror always becomes a negative X scale, so that keys interpolate. */
export function decompose(m: Mat4): Transform {
  return transformOfAxes(axesOf(m), determinant(m) < 0, vec3At(m, 12));
}

function transformOfAxes(axes: Vec3[], isMirrored: boolean, translation: Vec3): Transform {
  const scale = axes.map(lengthOf) as Vec3;
  if (isMirrored) scale[0] = -scale[0];
  // The longest axes are the most exact, and a flat matrix has only them.
  const [first, second, third] = [0, 1, 2].sort((a, b) => Math.abs(scale[b]) - Math.abs(scale[a]));
  const units = axes.map((axis, index) => (scale[index] < 0 ? scaled(axis, -1) : axis));
  const fallback: Vec3 = [0, 0, 0];
  fallback[first] = 1;
  units[first] = normalized(units[first], fallback);
  const upright = add(units[second], scaled(units[first], -dot(units[first], units[second])));
  const isUsable = lengthOf(upright) > 1e-9 * Math.abs(scale[second]);
  units[second] = isUsable ? normalized(upright) : perpendicularTo(units[first]);
  units[third] = cross(units[(third + 1) % 3], units[(third + 2) % 3]);
  return { translation, rotation: quatFromAxes(units[0], units[1], units[2]), scale };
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
      const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
      for (const axes of [basis, images]) {
        [axes[a], axes[b]] = [
          add(scaled(axes[a], cosine), scaled(axes[b], sine)),
          add(scaled(axes[a], -sine), scaled(axes[b], cosine)),
        ];
      }
    }
  }
  return {
    outer: transformOfAxes(images, determinant(m) < 0, vec3At(m, 12)),
    inner: conjugate(quatFromAxes(...basis)),
  };
}
