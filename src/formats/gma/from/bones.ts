// From a glTF skin to a model's bones: their order, their parents and their bind matrices.

import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { identityMatrix, invert, isIdentity, type Mat4, multiply } from '../../../core/matrix.js';
import { lengthOf, vec3At } from '../../../core/vector.js';
import { jointMatrices, transformPrimitive } from '../../../scene/bake.js';
import { forEachWeight, withJoints } from '../../../scene/influences.js';
import type { Primitive, SceneNode, Skin } from '../../../scene/types.js';
import { vertexCount } from '../../../scene/vertices.js';
import { GMA } from '../codes.js';
import { isNameKept, type KeptBone, type ModelExtras } from '../extras.js';
import { matrixFromRows } from '../matrices.js';

export interface Bone {
  /** From bone to model. */
  matrix: Mat4;
  inverse: Mat4;
  /** -1 for a root. */
  parent: number;
}

/** Primitives in model space whose influences name `bones`. The number after the last bone means model space. */
export interface Rig {
  bones: Bone[];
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
const TOLERANCE = 1e-3;

/** Whether two matrices agree, their origins within a share of `size`. */
function areClose(a: Mat4, b: Mat4, size: number): boolean {
  const scale = lengthOf(vec3At(a, 0));
  return a.every((value, i) => Math.abs(value - b[i]) <= TOLERANCE * (i < 12 ? scale : size));
}

function sizeOf(matrices: Mat4[]): number {
  return matrices.reduce((size, matrix) => Math.max(size, lengthOf(vec3At(matrix, 12))), TOLERANCE);
}

/** Blender turns bones in quarters to make them point along its Y. The games' animations need them as they were. */
function withoutQuarterTurns(matrix: Mat4, kept: KeptBone | undefined, size: number): Mat4 {
  const before = kept && matrixFromRows(kept.matrix);
  const inverse = before && invert(before);
  if (!before || !inverse) return matrix;
  const turn = multiply(inverse, matrix).map((value, i) => (i < 12 ? Math.sign(Math.round(value)) : 0));
  return areClose(matrix, multiply(before, turn), size) ? before : matrix;
}

/** The joints that become bones: those that the extras name first and in their order, since games go by number. */
function chooseJoints({ name, skin, primitives, kept }: SkinnedSource, hasModelSpace: boolean): number[] {
  const weighted = new Set<number>();
  for (const { influences } of primitives) if (influences) forEachWeight(influences, (_, joint) => weighted.add(joint));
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

/** What takes the bind pose to where the scene shows it, if all these joints agree on that. */
function placementOf({ name, skin }: SkinnedSource, joints: number[], tree: SceneTree, report: Reporter): Mat4 {
  const all = jointMatrices(skin, tree.worlds);
  const size = sizeOf(joints.map((joint) => tree.worlds.get(skin.joints[joint]) ?? identityMatrix()));
  const first = all[joints[0] ?? 0];
  if (invert(first) && joints.every((joint) => areClose(first, all[joint], size))) {
    return isIdentity(first, 1e-5) ? identityMatrix() : first;
  }
  report.add(GMA.BIND_POSE_USED, `The joints of ${quote(name)} are not in their bind pose.`);
  return identityMatrix();
}

function withBones(primitive: Primitive, boneOf: (joint: number) => number): Primitive {
  return { ...primitive, influences: withJoints(primitive.influences, vertexCount(primitive), boneOf) };
}

/** `hasModelSpace` says whether the kind of model lets a vertex belong to no bone. */
export function rigOf(source: SkinnedSource, hasModelSpace: boolean, tree: SceneTree, report: Reporter): Rig {
  const { name, skin, primitives, kept } = source;
  const joints = chooseJoints(source, hasModelSpace);
  const boneOfNode = new Map(joints.map((joint, bone) => [skin.joints[joint], bone]));
  const placement = placementOf(source, joints, tree, report);
  const matrices = joints.map((joint) => {
    const bind = invert(skin.inverseBindMatrices[joint]);
    if (!bind) report.add(GMA.BAD_BONE, `The bind matrix of ${quote(skin.joints[joint].name)} cannot be inverted.`);
    return multiply(placement, bind ?? identityMatrix());
  });
  const [keptBones, size] = [new Map(kept.bones.map((bone) => [bone.name, bone])), sizeOf(matrices)];
  const bones = joints.map((joint, bone): Bone => {
    const node = skin.joints[joint];
    const matrix = withoutQuarterTurns(matrices[bone], keptBones.get(node.name), size);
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
export function oneBoneRig(primitives: Primitive[]): Rig {
  return {
    bones: [{ matrix: identityMatrix(), inverse: identityMatrix(), parent: -1 }],
    primitives: primitives.map((primitive) => withBones({ ...primitive, influences: undefined }, () => 0)),
  };
}
