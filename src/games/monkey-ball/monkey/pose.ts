// A motion keys where the chest, the head and the limbs should reach, and the game turns the joints to get there.
import { compose, identityMatrix, type Mat4, multiply, transformPoint } from '../../../core/math/matrix.js';
import { multiplyQuats, type Quat } from '../../../core/math/quaternion.js';
import { clamp, dot, lengthOf, subtract, type Vec3, vec3At } from '../../../core/math/vector.js';
import type { Key, Motion } from '../../../formats/gma/monkey/document/motions.js';
import type { Skeleton } from '../../../formats/gma/monkey/document/skeletons.js';
import { hermite, quatFromAngles } from '../../../formats/gma/rules/curves.js';

/** Slopes are per this many frames. */
const SLOPE_FRAMES = 30;
const POSITION = 0;
const ROTATION = 3;

/** How a joint is turned. One without a rule only marks a place; the middle of a limb is turned by its top. */
type Rule = 'keyed' | 'hips' | 'aim' | 'arm' | 'leg';

const RULES: Partial<Record<number, Rule>> = {
  ...Object.fromEntries([0, 6, 10, 11, 15, 21, 22, 26, 27].map((joint) => [joint, 'keyed'])),
  1: 'aim',
  3: 'aim',
  7: 'arm',
  12: 'arm',
  16: 'hips',
  18: 'leg',
  23: 'leg',
};

function valueAt(keys: Key[], frame: number): number {
  const next = keys.findIndex((key) => key.frame > frame);
  if (next <= 0) return keys.at(next)?.value ?? 0;
  const from = keys[next - 1];
  const to = keys[next];
  const span = to.frame - from.frame;
  const stretch = span / SLOPE_FRAMES;
  return hermite(from.value, from.slopeOut * stretch, to.value, to.slopeIn * stretch, (frame - from.frame) / span);
}

/** The angle that faces the side `opposite`. Where the sides make no triangle, it lies flat. */
function angleBetween(a: number, b: number, opposite: number): number {
  return Math.acos(clamp((a * a + b * b - opposite * opposite) / (2 * a * b), -1, 1));
}

export interface Pose {
  /** Of the root. */
  position: Vec3;
  /** Of each joint within its parent. */
  rotations: Quat[];
}

export function poseOf({ parents, offsets, hipAngles }: Skeleton, { joints }: Motion, frame: number): Pose {
  const keyed = (joint: number, first: number): Vec3 =>
    [0, 1, 2].map((axis) => valueAt(joints.get(joint)?.[first + axis] ?? [], frame)) as Vec3;
  const position = keyed(0, POSITION);
  const rotations = parents.map((): Quat => [0, 0, 0, 1]);
  const worlds: Mat4[] = [];

  parents.forEach((parent, joint) => {
    const rule = RULES[joint];
    const translation = joint === 0 ? position : offsets[joint];
    const world = (): Mat4 =>
      multiply(
        worlds[parent] ?? identityMatrix(),
        compose({ translation, rotation: rotations[joint], scale: [1, 1, 1] }),
      );
    const turn = (angles: Vec3): void => {
      rotations[joint] = multiplyQuats(rotations[joint], quatFromAngles(angles));
    };
    /** Points the joint's X at another's keyed position, and gives the distance. */
    const aimAt = (target: number): number => {
      const own = world();
      const way = subtract(keyed(target, POSITION), transformPoint(own, [0, 0, 0]));
      const [x, y, z] = [0, 4, 8].map((axis) => dot(vec3At(own, axis), way));
      turn([0, Math.atan2(-z, Math.hypot(x, y)), Math.atan2(y, x)]);
      return lengthOf(way);
    };

    if (rule) turn(keyed(joint, ROTATION));
    if (rule === 'hips') turn(hipAngles);
    else if (rule === 'aim') aimAt(joint + 1);
    else if (rule === 'arm' || rule === 'leg') {
      const reach = aimAt(joint + 2);
      const [upper, lower] = [1, 2].map((step) => offsets[joint + step][0]);
      const side = rule === 'arm' ? 1 : -1;
      turn([0, 0, -side * angleBetween(upper, reach, lower)]);
      rotations[joint + 1] = quatFromAngles([0, 0, side * (Math.PI - angleBetween(upper, lower, reach))]);
    }
    worlds.push(world());
  });
  return { position, rotations };
}
