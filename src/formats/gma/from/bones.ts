// From a glTF skin to a model's bones: their order, their parents and their bind matrices.

import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { identityMatrix, invert, isIdentity, type Mat4, multiply } from '../../../core/matrix.js';
import { transformPrimitive } from '../../../scene/bake.js';
import { withJoints } from '../../../scene/influences.js';
import { areAlike, bindSkin, weightedJoints } from '../../../scene/rig.js';
import type { Primitive, SceneNode, Skin } from '../../../scene/types.js';
import { vertexCount } from '../../../scene/vertices.js';
import { GMA } from '../codes.js';
import { isNameKept, type KeptBone, type ModelExtras } from '../extras.js';
import { matrixFromRows } from '../matrices.js';

export interface ModelBone {
  /** From bone to model. */
  matrix: Mat4;
  inverse: Mat4;
  /** -1 for a root. */
  parent: number;
}

/** Primitives in model space whose influences name `bones`. The number after the last bone means model space. */
export interface BoneRig {
  bones: ModelBone[];
  primitives: Primitive[];
}

export interface SceneTree {
  worlds: Map<SceneNode, Mat4>;
  parents: Map<SceneNode, SceneNode>;
}

export interface SkinnedSource {
  name: string;
  skin: Skin;
  primitives: Primitive[];
  kept: ModelExtras;
}

const MOST_BONES = 255;

/** Blender turns bones in quarters to make them point along its Y. The games' animations need them as they were. */
function withoutQuarterTurns(matrix: Mat4, kept: KeptBone | undefined): Mat4 {
  const before = kept && matrixFromRows(kept.matrix);
  const inverse = before && invert(before);
  if (!before || !inverse) return matrix;
  const turn = multiply(inverse, matrix).map((value, i) => (i < 12 ? Math.sign(Math.round(value)) : 0));
  return areAlike(matrix, multiply(before, turn)) ? before : matrix;
}

/** The joints that become bones: those that the extras name first and in their order, since games go by number. */
function chooseJoints({ name, skin, primitives, kept }: SkinnedSource, hasModelSpace: boolean): number[] {
  const weighted = new Set(weightedJoints(primitives));
  const places = new Map(kept.bones.map((bone, place) => [bone.name, place]));
  const placeOf = (joint: number): number => places.get(skin.joints[joint].name) ?? kept.bones.length;
  const isFixed = (joint: number): boolean => isNameKept(skin.joints[joint].name, kept.fixed);
  const all = [...skin.joints.keys()].filter((joint) => !isFixed(joint) || (weighted.has(joint) && !hasModelSpace));
  const joints = all.length > MOST_BONES ? all.filter((joint) => weighted.has(joint)) : all;
  if (joints.length > MOST_BONES) {
    const message = `${quote(name)} is weighted to ${plural(joints.length, 'joint')}; a model holds ${MOST_BONES}.`;
    throw new RelicmeshError(GMA.DOES_NOT_FIT, message);
  }
  return joints.sort((a, b) => placeOf(a) - placeOf(b));
}

function withBones(primitive: Primitive, boneOf: (joint: number) => number): Primitive {
  return { ...primitive, influences: withJoints(primitive.influences, vertexCount(primitive), boneOf) };
}

/** `hasModelSpace` says whether the kind of model lets a vertex belong to no bone. */
export function rigOf(source: SkinnedSource, hasModelSpace: boolean, tree: SceneTree, report: Reporter): BoneRig {
  const { name, skin, primitives, kept } = source;
  const joints = chooseJoints(source, hasModelSpace);
  const boneOfNode = new Map(joints.map((joint, bone) => [skin.joints[joint], bone]));
  const bound = bindSkin(skin, joints, (joint) => tree.worlds.get(joint) ?? identityMatrix());
  if (!bound.isAtRest) report.add(GMA.BIND_POSE_USED, `The joints of ${quote(name)} are not in their bind pose.`);
  // A model that came from a GMA and was posed keeps its matrices, which the game's animations rely on.
  const isKept = (!bound.isAtRest && kept.bones.length > 0) || isIdentity(bound.placement, 1e-5);
  const placement = isKept ? identityMatrix() : bound.placement;
  const matrices = joints.map((joint) => {
    const bind = invert(skin.inverseBindMatrices[joint]);
    if (!bind) report.add(GMA.BAD_BONE, `The bind matrix of ${quote(skin.joints[joint].name)} cannot be inverted.`);
    return multiply(placement, bind ?? identityMatrix());
  });
  const keptBones = new Map(kept.bones.map((bone) => [bone.name, bone]));
  const bones = joints.map((joint, bone): ModelBone => {
    const node = skin.joints[joint];
    const matrix = withoutQuarterTurns(matrices[bone], keptBones.get(node.name));
    let above = tree.parents.get(node);
    while (above && !boneOfNode.has(above)) above = tree.parents.get(above);
    const parent = above && boneOfNode.get(above);
    return { matrix, inverse: invert(matrix) ?? identityMatrix(), parent: parent ?? -1 };
  });
  if (kept.bones.length === 0)
    report.add(GMA.BONES_BY_NUMBER, `${quote(name)} has ${plural(bones.length, 'bone')}, in the order of its joints.`);
  const boneOf = (joint: number): number => boneOfNode.get(skin.joints[joint]) ?? bones.length;
  return {
    bones,
    primitives: primitives.map((primitive) => withBones(transformPrimitive(primitive, placement), boneOf)),
  };
}

/** For a mesh with no skin: one bone, at the origin, that moves it all. */
export function oneBoneRig(primitives: Primitive[]): BoneRig {
  return {
    bones: [{ matrix: identityMatrix(), inverse: identityMatrix(), parent: -1 }],
    primitives: primitives.map((primitive) => withBones({ ...primitive, influences: undefined }, () => 0)),
  };
}
