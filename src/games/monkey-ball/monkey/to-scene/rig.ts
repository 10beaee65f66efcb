// The game's skeleton as named joints, at rest in the pose in which the body is stored.
import { decompose } from '../../../../core/math/decompose.js';
import { compose, identityMatrix, inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { add, type Vec3 } from '../../../../core/math/vector.js';
import { NO_PARENT, type Skeleton } from '../../../../formats/gma/monkey/document/skeletons.js';
import { quatFromAngles } from '../../../../formats/gma/rules/curves.js';
import { createNode } from '../../../../scene/create.js';
import type { SceneNode, Skin } from '../../../../scene/types.js';
import { BODY_JOINTS, type Monkey } from '../characters.js';

export const JOINT = { ROOT: 0, NECK: 3, HEAD: 5, LEFT_HAND: 10, RIGHT_HAND: 15 } as const;

/** The joints that are left out never turn. The endings are those by which Blender pairs the two sides. */
const JOINT_NAMES: Partial<Record<number, string>> = {
  0: 'root',
  1: 'chest',
  3: 'neck',
  5: 'head',
  6: 'shoulder_L',
  7: 'upper_arm_L',
  8: 'forearm_L',
  10: 'hand_L',
  11: 'shoulder_R',
  12: 'upper_arm_R',
  13: 'forearm_R',
  15: 'hand_R',
  16: 'hips',
  18: 'thigh_R',
  19: 'shin_R',
  21: 'foot_R',
  22: 'toe_R',
  23: 'thigh_L',
  24: 'shin_L',
  26: 'foot_L',
  27: 'toe_L',
};

const FEET = [21, 26];
const TOES = [22, 27];
const FOOT_DEGREES = 67;

export interface RigJoint {
  node: SceneNode;
  /** Where the game puts it within its parent node. A body may be stored with other lengths. */
  offset: Vec3;
}

export interface MonkeyRig {
  /** By the game's numbers, in the order of the skin's joints. */
  joints: Map<number, RigJoint>;
  skin: Skin;
}

export function shiftedBy(translation: Vec3): Mat4 {
  return compose({ translation, rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
}

/** The game turns the feet a little further than their joints; a joint's matrix is its bone's with that undone. */
function undoFootTurn(matrix: Mat4, joint: number, { toeDegrees }: Monkey): Mat4 {
  const degrees = FEET.includes(joint) ? FOOT_DEGREES : TOES.includes(joint) ? FOOT_DEGREES + toeDegrees : 0;
  const rotation = quatFromAngles([0, 0, (-degrees * Math.PI) / 180]);
  return multiply(matrix, compose({ translation: [0, 0, 0], rotation, scale: [1, 1, 1] }));
}

/** `bones` are the body's bind matrices, which can all be inverted. */
export function buildRig(monkey: Monkey, { parents, offsets }: Skeleton, bones: Mat4[]): MonkeyRig {
  const bindOf = (joint: number): Mat4 | undefined => {
    const bone = bones[BODY_JOINTS.indexOf(joint === JOINT.NECK ? JOINT.HEAD : joint)];
    return bone && undoFootTurn(bone, joint, monkey);
  };
  const joints = new Map<number, RigJoint>();
  const worlds = new Map<number, Mat4>([[NO_PARENT, identityMatrix()]]);
  const inverseBindMatrices: Mat4[] = [];
  for (const joint of parents.keys()) {
    const name = JOINT_NAMES[joint];
    if (name === undefined) continue;
    let offset = offsets[joint];
    let parent = parents[joint];
    for (; !worlds.has(parent); parent = parents[parent]) offset = add(offset, offsets[parent]);
    const above = worlds.get(parent) as Mat4;
    const bind = bindOf(joint) ?? multiply(above, shiftedBy(offset));
    // The game's joints have no scale, whatever a body's matrices have.
    const { translation, rotation } = decompose(multiply(inverseOf(above), bind));
    const node = createNode(name, { translation, rotation });
    worlds.set(joint, multiply(above, compose(node)));
    joints.get(parent)?.node.children.push(node);
    joints.set(joint, { node, offset });
    inverseBindMatrices.push(inverseOf(bind));
  }
  const nodes = [...joints.values()].map(({ node }) => node);
  return { joints, skin: { name: monkey.name, joints: nodes, inverseBindMatrices } };
}
