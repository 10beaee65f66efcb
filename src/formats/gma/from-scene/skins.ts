// From a glTF skin to a model's bones: their order, their parents and their bind matrices.
// A stitching shape has eight matrix slots, and each of its vertices lives in the space of one of them.

import { groupBy } from '../../../core/collections.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { identityMatrix, inverseOf, invert, isIdentity, type Mat4, multiply } from '../../../core/math/matrix.js';
import { areAlike, bindSkin, weightedJoints } from '../../../scene/animation/rig.js';
import { jointMatrices, moveVertices, skinPrimitive } from '../../../scene/geometry/bake.js';
import { rigidInfluences, withJoints } from '../../../scene/geometry/influences.js';
import { sequence, triangleCount, vertexCount, withTriangles } from '../../../scene/geometry/vertices.js';
import type { Influences, Primitive, SceneNode, Skin } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { matrixFromRows, SELECTOR_STEP, SLOT_COUNT, UNSET_SLOT } from '../document/layout.js';
import { isNameKept, type KeptBone, type ModelExtras } from '../extras.js';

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
  if (areAlike(matrix, multiply(before, turn))) return before;
  const moved = [...before.slice(0, 12), ...matrix.slice(12)];
  return areAlike(matrix, multiply(moved, turn)) ? moved : matrix;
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

/** A pose that the model is stored in: where its joints are, and its primitives there. */
interface StoredPose {
  matrices: Mat4[];
  primitives: Primitive[];
}

function bindPose(source: SkinnedSource, joints: number[], { worlds }: SceneTree, report: Reporter): StoredPose {
  const { name, skin, primitives, kept } = source;
  const bound = bindSkin(skin, joints, (joint) => worlds.get(joint) ?? identityMatrix(), primitives);
  if (!bound.isAtRest) report.add(GMA.BIND_POSE_USED, `The joints of ${quote(name)} are not in their bind pose.`);
  // A model that came from a GMA and was posed keeps its matrices, which the game's animations rely on.
  const isKept = (!bound.isAtRest && kept.bones.length > 0) || isIdentity(bound.placement, 1e-5);
  const placement = isKept ? identityMatrix() : bound.placement;
  const matrices = joints.map((joint) => {
    const bind = invert(skin.inverseBindMatrices[joint]);
    if (!bind) report.add(GMA.BAD_BONE, `The bind matrix of ${quote(skin.joints[joint].name)} cannot be inverted.`);
    return multiply(placement, bind ?? identityMatrix());
  });
  return { matrices, primitives: primitives.map((primitive) => moveVertices(primitive, placement)) };
}

/** A GMA has no clips that would need the bind pose, so a new model is bound as it is shown. A flattened joint forbids that. */
function restPose(
  { skin, primitives }: SkinnedSource,
  joints: number[],
  { worlds }: SceneTree,
): StoredPose | undefined {
  const matrices = joints.map((joint) => worlds.get(skin.joints[joint]) ?? identityMatrix());
  if (!matrices.every(invert)) return undefined;
  const moves = jointMatrices(skin, worlds);
  return { matrices, primitives: primitives.map((primitive) => skinPrimitive(primitive, moves)) };
}

/** `hasModelSpace` says whether the kind of model lets a vertex belong to no bone. */
export function rigOf(source: SkinnedSource, hasModelSpace: boolean, tree: SceneTree, report: Reporter): BoneRig {
  const { name, skin, kept } = source;
  const joints = chooseJoints(source, hasModelSpace);
  const boneOfNode = new Map(joints.map((joint, bone) => [skin.joints[joint], bone]));
  const { matrices, primitives } =
    (kept.bones.length === 0 && restPose(source, joints, tree)) || bindPose(source, joints, tree, report);
  const keptBones = new Map(kept.bones.map((bone) => [bone.name, bone]));
  const bones = joints.map((joint, bone): ModelBone => {
    const node = skin.joints[joint];
    const matrix = withoutQuarterTurns(matrices[bone], keptBones.get(node.name));
    let above = tree.parents.get(node);
    while (above && !boneOfNode.has(above)) above = tree.parents.get(above);
    const parent = above && boneOfNode.get(above);
    return { matrix, inverse: inverseOf(matrix), parent: parent ?? -1 };
  });
  if (kept.bones.length === 0)
    report.add(GMA.BONES_BY_NUMBER, `${quote(name)} has ${plural(bones.length, 'bone')}, in the order of its joints.`);
  const boneOf = (joint: number): number => boneOfNode.get(skin.joints[joint]) ?? bones.length;
  return {
    bones,
    primitives: primitives.map((primitive) => withBones(primitive, boneOf)),
  };
}

/** For a mesh with no skin: one bone, at the origin, that moves it all. */
export function oneBoneRig(primitives: Primitive[]): BoneRig {
  return {
    bones: [{ matrix: identityMatrix(), inverse: identityMatrix(), parent: -1 }],
    primitives: primitives.map((primitive) => withBones({ ...primitive, influences: undefined }, () => 0)),
  };
}

/** A part of a primitive that one shape can draw. */
export interface Piece {
  primitive: Primitive;
  slots: number[];
  selectors?: Uint8Array;
}

interface Batch {
  bones: Set<number>;
  triangles: number[][];
}

/** Looking back further would find few more fits, and take quadratic time. */
const MOST_BATCHES_TRIED = 64;

export function unsetSlots(): number[] {
  return new Array(SLOT_COUNT).fill(UNSET_SLOT);
}

/** Influences are sorted, so the first is the heaviest. */
function heaviestBone({ influences }: Primitive, vertex: number): number {
  const { joints, width } = influences as Influences;
  return joints[vertex * width];
}

export function countBlendedVertices({ influences }: Primitive): number {
  return influences?.weights.filter((weight, at) => at % influences.width === 1 && weight > 0).length ?? 0;
}

function batchTriangles(primitive: Primitive, boneCount: number): Batch[] {
  const bonesOf = (triangle: number): number[] => {
    const bones = [0, 1, 2].map((corner) => heaviestBone(primitive, primitive.indices[triangle * 3 + corner]));
    return [...new Set(bones)].filter((bone) => bone < boneCount).sort((a, b) => a - b);
  };
  const groups = [...groupBy(sequence(triangleCount(primitive)), (triangle) => bonesOf(triangle).join()).values()]
    .map((triangles) => ({ triangles, bones: bonesOf(triangles[0]) }))
    // Bones with near numbers tend to be near in the body.
    .sort((a, b) => (a.bones[0] ?? -1) - (b.bones[0] ?? -1));
  const batches: Batch[] = [];
  for (const { triangles, bones } of groups) {
    const newTo = (batch: Batch): number => bones.filter((bone) => !batch.bones.has(bone)).length;
    const fitting = batches.slice(-MOST_BATCHES_TRIED).filter((batch) => batch.bones.size + newTo(batch) <= SLOT_COUNT);
    if (fitting.length === 0) batches.push({ bones: new Set(), triangles: [] });
    const batch = fitting.sort((a, b) => newTo(a) - newTo(b))[0] ?? batches[batches.length - 1];
    for (const bone of bones) batch.bones.add(bone);
    batch.triangles.push(triangles);
  }
  return batches;
}

/** Cuts a primitive so that no piece has more than eight bones, and takes each vertex into its bone's space. */
export function stitchingPieces(whole: Primitive, bones: ModelBone[]): Piece[] {
  const inverses: Mat4[] = [...bones.map(({ inverse }) => inverse), identityMatrix()];
  return batchTriangles(whole, bones.length).map((batch) => {
    const triangles = batch.triangles.flat().sort((a, b) => a - b);
    const part = withTriangles(
      whole,
      triangles.flatMap((triangle) => [...whole.indices.subarray(triangle * 3, triangle * 3 + 3)]),
    );
    const own = sequence(vertexCount(part)).map((vertex) => heaviestBone(part, vertex));
    const influences = rigidInfluences(own.length, (vertex) => own[vertex]);
    const used = [...batch.bones];
    return {
      primitive: skinPrimitive({ ...part, influences }, inverses),
      slots: Object.assign(unsetSlots(), used),
      selectors: Uint8Array.from(own, (bone) => (used.indexOf(bone) + 1) * SELECTOR_STEP),
    };
  });
}
