import { invert, type Mat4, transformVector } from '../core/math/matrix.js';
import { type Quat, quatFromAxes } from '../core/math/quaternion.js';
import { cross, normalized, perpendicularTo, type Vec3 } from '../core/math/vector.js';

/** For a child of the node at `world`: upright, with its +Z along `backwards`. Lights and cameras face the other way. */
export function aimedRotation(world: Mat4, backwards: Vec3): Quat {
  const inverse = invert(world);
  const toLocal = (direction: Vec3): Vec3 => (inverse ? transformVector(inverse, direction) : direction);
  const z = normalized(toLocal(backwards), [0, 0, 1]);
  const x = normalized(cross(toLocal([0, 1, 0]), z), perpendicularTo(z));
  return quatFromAxes(x, cross(z, x), z);
}
