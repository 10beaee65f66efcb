// A scene's nodes as the bones of a skeleton that stays as it is.
//
// An editor may turn the axes of a bone, as Blender does. So a bone is not given its node's transform: it is made to
// move its vertices as the node moves them.

import { quote, type Reporter } from '../../../core/diagnostics.js';
import { decompose } from '../../../core/math/decompose.js';
import {
  axesOf,
  compose,
  identityMatrix,
  inverseOf,
  type Mat4,
  matrixFromAxes,
  multiply,
  type Transform,
  transformPoint,
  transformVector,
} from '../../../core/math/matrix.js';
import { lengthOf, normalized, subtract, vec3At } from '../../../core/math/vector.js';
import { findBindPose, worldsOf } from '../../../scene/animation/rig.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { forEachWeight } from '../../../scene/geometry/influences.js';
import { vertexCount } from '../../../scene/geometry/vertices.js';
import { allNodes, allSkins, parentsOf } from '../../../scene/traverse.js';
import type { Influences, Primitive, Scene, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { idOfName } from '../document/names.js';
import type { Skeleton } from '../document/records/node.js';
import { walkForest } from '../rules/forest.js';
import type { Library } from '../rules/library.js';
import { composeGame, fromStored } from '../rules/transform.js';
import type { StoredModel } from './model.js';

const TOLERANCE = 1e-3;

export interface FittedBone {
  id: number;
  parent?: FittedBone;
  bind: Transform;
  /** In the bind pose; and the same without any scale. */
  model: Mat4;
  unscaled: Mat4;
  /** The node that its weights belong to. */
  node?: SceneNode;
  /** The node of its name, which holds its scale. It is around `node` where the bone is exported as two. */
  outer?: SceneNode;
  /** Its scale at rest, along the axes of `outer`, if Blender has dropped that. */
  lostScale?: Mat4;
  /** The bone's matrix within `node`. */
  offset: Mat4;
}

export interface SkeletonFit {
  /** Parents first. */
  bones: FittedBone[];
  /** False if no archive has the skeleton, so that only the names of the bones are known. */
  isKnown: boolean;
  byNode: Map<SceneNode, FittedBone>;
  parents: Map<SceneNode, SceneNode>;
  /** Where each node stands in the bind pose. */
  worlds: Map<SceneNode, Mat4>;
}

/** Where the scene should have the bone at rest. */
export const restOf = ({ lostScale, unscaled, model }: FittedBone): Mat4 => (lostScale ? unscaled : model);

const isScaled = (matrix: Mat4): boolean => decompose(matrix).scale.some((factor) => Math.abs(factor - 1) > TOLERANCE);

function bonesOf({ skins }: StoredModel, skeletons: Skeleton[], library: Library): FittedBone[] {
  const bones = new Map<number, FittedBone>();
  const add = (id: number, bind: Transform, parent?: FittedBone): FittedBone => {
    const model = multiply(parent?.model ?? identityMatrix(), composeGame(bind));
    const unscaled = multiply(parent?.unscaled ?? identityMatrix(), compose({ ...bind, scale: [1, 1, 1] }));
    const bone = bones.get(id) ?? { id, parent, bind, model, unscaled, offset: identityMatrix() };
    bones.set(id, bone);
    return bone;
  };
  const linked = skeletons.flatMap((skeleton) => skeleton.bones.map((bone) => ({ ...bone, id: bone.name })));
  walkForest(linked, library, (bone, parent?: FittedBone) => add(bone.id, fromStored(bone), parent));
  for (const { bone } of skins.flatMap(({ data }) => data.groups)) add(bone, decompose(identityMatrix()));
  return [...bones.values()];
}

/** Joints go first, since a mesh or the whole model may have the name of a bone. */
function findNodes(bones: FittedBone[], scene: Scene, { names }: Library): void {
  const nodes = [...new Set([...allSkins(scene).flatMap(({ joints }) => joints), ...allNodes(scene)])];
  const byId = new Map(nodes.toReversed().map((node) => [idOfName(node.name), node]));
  const ids = new Set(bones.map(({ id }) => id));
  for (const bone of bones) {
    const name = names.nameOf(bone.id);
    const node =
      byId.get(bone.id) ?? nodes.find((each) => !ids.has(idOfName(each.name)) && isSameAfterBlender(each.name, name));
    bone.outer = node;
    bone.node = node?.children.find((child) => isSameAfterBlender(child.name, `${name}_shear`)) ?? node;
  }
}

/** Blender's bones rest without scale, and it reshapes the mesh to suit. */
function findLostScales(bones: FittedBone[], worlds: Map<SceneNode, Mat4>): void {
  const worldOf = ({ node }: FittedBone): Mat4 => (node && worlds.get(node)) ?? identityMatrix();
  if (!bones.some(({ model }) => isScaled(model)) || bones.some((bone) => isScaled(worldOf(bone)))) return;
  if (bones.some((bone) => bone.node && areApart(worldOf(bone), bone.unscaled))) return;
  for (const bone of bones) {
    const { node, outer, parent, bind } = bone;
    if (!node || !outer) continue;
    const frame = node === outer ? bone.unscaled : (parent?.unscaled ?? identityMatrix());
    const turn = matrixFromAxes(...axesOf(multiply(inverseOf(frame), worlds.get(outer) as Mat4)));
    const scale = compose({ translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: bind.scale });
    bone.lostScale = multiply(inverseOf(turn), multiply(scale, turn));
  }
}

function areApart(a: Mat4, b: Mat4): boolean {
  const place = vec3At(a, 12);
  return lengthOf(subtract(place, vec3At(b, 12))) > TOLERANCE * Math.max(1, lengthOf(place));
}

/** It may add nodes to the scene. */
export function fitSkeleton(scene: Scene, model: StoredModel, skeletons: Skeleton[], library: Library): SkeletonFit {
  const bones = bonesOf(model, skeletons, library);
  findNodes(bones, scene, library);
  const skinned = allNodes(scene).filter(({ mesh, skin }) => mesh && skin);
  const worlds = worldsOf(findBindPose(scene.roots, bones.length > 0 ? skinned : []));
  findLostScales(bones, worlds);
  const byNode = new Map<SceneNode, FittedBone>();
  for (const bone of bones) {
    if (!bone.node) continue;
    bone.offset = multiply(inverseOf(worlds.get(bone.node) as Mat4), restOf(bone));
    byNode.set(bone.node, bone);
  }
  return { bones, isKnown: skeletons.length > 0, byNode, parents: parentsOf(scene), worlds };
}

export function reportMovedBones({ bones, isKnown, worlds }: SkeletonFit, library: Library, report: Reporter): void {
  const moved = bones.filter((bone) => bone.node && areApart(worlds.get(bone.node) as Mat4, restOf(bone)));
  if (!isKnown || moved.length === 0) return;
  const message = `${quote(library.names.nameOf(moved[0].id))} rests elsewhere than in the archive.`;
  report.add(TOTEM.SKELETON_KEPT, message, { count: moved.length });
}

/** Undoes what Blender does to a mesh when it drops the scale of its bones. Its joints are the numbers of those bones. */
export function withLostScale(primitive: Primitive, { bones }: SkeletonFit): Primitive {
  if (!bones.some(({ lostScale }) => lostScale)) return primitive;
  const reshapings = bones.map((bone) => multiply(restOf(bone), inverseOf(bone.model)));
  const blends = Array.from({ length: vertexCount(primitive) }, (): Mat4 => new Array(16).fill(0));
  forEachWeight(primitive.influences as Influences, (vertex, joint, weight) => {
    for (const [at, value] of (reshapings[joint] ?? identityMatrix()).entries()) blends[vertex][at] += weight * value;
  });
  const [positions, normals] = [primitive.positions.slice(), primitive.normals?.slice()];
  for (const [vertex, inverse] of blends.map(inverseOf).entries()) {
    positions.set(transformPoint(inverse, vec3At(positions, vertex * 3)), vertex * 3);
    normals?.set(normalized(transformVector(inverse, vec3At(normals, vertex * 3))), vertex * 3);
  }
  return { ...primitive, positions, normals };
}

/** The bone of a node, or of the nearest node above it that has one. */
export function boneAbove(start: SceneNode, { byNode, parents }: SkeletonFit): FittedBone | undefined {
  let node: SceneNode | undefined = start;
  while (node && !byNode.has(node)) node = parents.get(node);
  return node && byNode.get(node);
}

/** A bone's matrix within its parent, when each node has the local matrix that `localOf` gives. */
export function localMatrixOf(bone: FittedBone, { parents }: SkeletonFit, localOf: (node: SceneNode) => Mat4): Mat4 {
  const climb = (from: FittedBone, end?: SceneNode): [matrix: Mat4, reached: boolean] => {
    let matrix = from.offset;
    let node = from.node;
    for (; node && node !== end; node = parents.get(node)) matrix = multiply(localOf(node), matrix);
    return [matrix, node === end];
  };
  // A bone that the scene lacks stays in its bind pose, within the nearest bone above it that the scene has.
  let above = bone.parent;
  while (above && !above.node) above = above.parent;
  const [matrix, reached] = climb(bone, above?.node);
  if (!bone.parent) return matrix;
  if (reached && above === bone.parent) return multiply(inverseOf(above.offset), matrix);
  const start = above && (reached ? above.offset : climb(above)[0]);
  const between = multiply(inverseOf(above?.model ?? identityMatrix()), bone.parent.model);
  return multiply(inverseOf(multiply(start ?? identityMatrix(), between)), matrix);
}
