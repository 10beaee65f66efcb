// glTF gives each joint of each skin a bind matrix of its own. Game formats have one pose: that of their skeleton.

import { getOrCreate, groupBy, nodesUnder, sumOf } from '../../core/collections.js';
import type { Mat4 } from '../../core/math/matrix.js';
import {
  compose,
  determinant,
  identityMatrix,
  inverseOf,
  invert,
  multiply,
  transformPoint,
} from '../../core/math/matrix.js';
import { dot, subtract, vec3At } from '../../core/math/vector.js';
import { createNode, createScene } from '../create.js';
import { jointMatrices, skinPrimitive } from '../geometry/bake.js';
import { forEachWeight } from '../geometry/influences.js';
import { pickVertices, sequence, vertexCount } from '../geometry/vertices.js';
import { allNodes, allSkins, parentsOf, worldMatrices } from '../traverse.js';
import type { Mesh, Primitive, Scene, SceneNode, Skin } from '../types.js';

const MATRIX_TOLERANCE = 1e-3;
// Enough vertices to tell a body from a limb.
const SAMPLE_SIZE = 128;

/** A part of a scene that moves, or that a skin needs. */
export interface Rig {
  /** Its root bone. All nodes below it are bones too. */
  top: SceneNode;
  /** The nodes, anywhere in the scene, whose meshes it deforms. */
  skinned: SceneNode[];
  /** Whether the nodes above it mirror it. */
  isMirrored: boolean;
}

/** The lowest node that has all these on or below it. A repaired skin's joints have one. */
function commonAncestor([first, ...rest]: SceneNode[], parents: Map<SceneNode, SceneNode>): SceneNode {
  const line: SceneNode[] = [];
  for (let node: SceneNode | undefined = first; node; node = parents.get(node)) line.push(node);
  // For each node passed, how far up that line its own ancestors join it.
  const heights = new Map<SceneNode | undefined, number>(line.map((node, height) => [node, height]));
  heights.set(undefined, line.length - 1);
  let highest = 0;
  for (const start of rest) {
    const passed: SceneNode[] = [];
    let node: SceneNode | undefined = start;
    for (; node && !heights.has(node); node = parents.get(node)) passed.push(node);
    const height = heights.get(node) as number;
    for (const below of passed) heights.set(below, height);
    highest = Math.max(highest, height);
  }
  return line[highest];
}

/** By their top nodes. No rig lies within another. */
export function findRigs(scene: Scene): Map<SceneNode, Rig> {
  const nodes = allNodes(scene);
  const parents = parentsOf(scene);
  const moving = new Set([
    ...allSkins(scene).map((skin) => commonAncestor(skin.joints, parents)),
    ...scene.clips.flatMap((clip) => clip.channels.map((channel) => channel.node)),
  ]);
  const tops = new Map<SceneNode | undefined, SceneNode | undefined>();
  for (const node of nodes) tops.set(node, tops.get(parents.get(node)) ?? (moving.has(node) ? node : undefined));
  const skinnedByTop = groupBy(
    nodes.filter((node) => node.mesh && node.skin),
    (node) => tops.get((node.skin as Skin).joints[0]),
  );
  const worlds = worldMatrices(scene);
  const rigOf = (top: SceneNode): Rig => ({
    top,
    skinned: skinnedByTop.get(top) ?? [],
    isMirrored: determinant(worlds.get(parents.get(top) as SceneNode) ?? identityMatrix()) < 0,
  });
  return new Map(nodes.filter((node) => tops.get(node) === node).map((top) => [top, rigOf(top)]));
}

/** Equal but for rounding, with the axes and the translation each judged by their own size. */
export function areAlike(a: Mat4, b: Mat4): boolean {
  const agree = (start: number, end: number, least: number): boolean => {
    const part = a.slice(start, end);
    const size = Math.max(least, ...part.map(Math.abs));
    return part.every((value, at) => Math.abs(value - b[start + at]) <= MATRIX_TOLERANCE * size);
  };
  return agree(0, 12, 0) && agree(12, 15, 1);
}

export interface BindPose {
  /** For each node, parents first: its parent, and its matrix within that and in the whole. */
  nodes: Map<SceneNode, { parent?: SceneNode; local: Mat4; world: Mat4 }>;
  /** For each skinned node, what takes its vertices to that pose, through `moveVertices`. */
  placements: Map<SceneNode, Mat4>;
  /** Whether the nodes stand so at rest. */
  isAtRest: boolean;
}

const invertible = (matrix: Mat4, fallback: Mat4): Mat4 => (invert(matrix) ? matrix : fallback);

/** The numbers of the joints that move any vertex, in order. */
export function weightedJoints(primitives: Primitive[]): number[] {
  const used = new Set<number>();
  for (const { influences } of primitives) if (influences) forEachWeight(influences, (_, joint) => used.add(joint));
  return [...used].sort((a, b) => a - b);
}

/** Whether a vertex of a node's skin lies between joints. If none does, it can be bound again in any pose. */
export function blendsJoints({ mesh, skin }: SceneNode): boolean {
  const blends = ({ influences }: Primitive): boolean =>
    influences?.weights.some((weight) => weight > 0 && weight < 1 - 1e-6) ?? false;
  return skin !== undefined && (mesh?.primitives.some(blends) ?? false);
}

/** Of the joints in `candidates`, the one that alone would put the vertices nearest to where all the joints put them. */
function leadingJoint(candidates: number[], matrices: Mat4[], primitives: Primitive[]): number {
  const stride = Math.ceil(sumOf(primitives, vertexCount) / SAMPLE_SIZE);
  const pairs = primitives.flatMap((primitive) => {
    const picks = sequence(Math.ceil(vertexCount(primitive) / stride)).map((pick) => pick * stride);
    const sample = pickVertices(primitive, picks, new Uint32Array());
    const posed = skinPrimitive(sample, matrices);
    return Array.from(picks, (_, pick) => [vec3At(sample.positions, pick * 3), vec3At(posed.positions, pick * 3)]);
  });
  const errors = candidates.map((joint) => {
    if (!invert(matrices[joint])) return Infinity;
    return sumOf(pairs, ([bound, posed]) => {
      const miss = subtract(transformPoint(matrices[joint], bound), posed);
      return dot(miss, miss);
    });
  });
  const best = candidates[errors.indexOf(errors.reduce((a, b) => Math.min(a, b)))];
  // Joints that differ only by rounding give way to the first.
  return candidates.find((joint) => areAlike(matrices[joint], matrices[best])) ?? best;
}

/**
 * What takes a skin's vertices to its bind pose, through `moveVertices`, and where that pose needs each of `joints`.
 * One of them stays where `worlds` has it: the first, or with `primitives` the one that best keeps their size and bearing.
 */
export function bindSkin(
  skin: Skin,
  joints: number[],
  worlds: (joint: SceneNode) => Mat4,
  primitives: Primitive[] = [],
): { placement: Mat4; binds: Mat4[]; isAtRest: boolean } {
  const matrices = skin.joints.map((joint, i) => multiply(worlds(joint), skin.inverseBindMatrices[i]));
  const isFree = primitives.length > 0 && joints.length > 1;
  const fixed = isFree ? leadingJoint(joints, matrices, primitives) : (joints[0] ?? 0);
  const placement = invertible(matrices[fixed], identityMatrix());
  const binds = joints.map((joint) => multiply(placement, inverseOf(skin.inverseBindMatrices[joint])));
  return { placement, binds, isAtRest: joints.every((joint, i) => areAlike(binds[i], worlds(skin.joints[joint]))) };
}

/** Claims in `binds` the joints of a node's skin. Where another skin needs one elsewhere, this one gets a new child of it. */
function claimJoints(node: SceneNode, binds: Map<SceneNode, Mat4>, rests: Map<SceneNode, Mat4>): Mat4 {
  const { mesh, skin } = node as Required<SceneNode>;
  const joints = [...skin.joints];
  const used = weightedJoints(mesh.primitives).sort(
    (a, b) => Number(binds.has(joints[b])) - Number(binds.has(joints[a])),
  );
  const worldOf = (joint: SceneNode): Mat4 => binds.get(joint) ?? rests.get(joint) ?? identityMatrix();
  const bound = bindSkin(skin, used, worldOf, binds.has(joints[used[0]]) ? [] : mesh.primitives);
  for (const [i, joint] of used.entries()) {
    const claimed = binds.get(joints[joint]);
    if (claimed && areAlike(claimed, bound.binds[i])) continue;
    if (claimed) {
      joints[joint] = createNode(`${joints[joint].name}_${mesh.name}`);
      skin.joints[joint].children.push(joints[joint]);
      node.skin = { ...skin, joints };
    }
    binds.set(joints[joint], bound.binds[i]);
  }
  return bound.placement;
}

/**
 * The one pose of the nodes below `roots` in which the meshes of `skinned` are all undeformed. A vertex between two
 * joints cannot be bound again in another pose and still move as it did. It may add nodes, and change skins to use them.
 */
export function findBindPose(roots: SceneNode[], skinned: SceneNode[]): BindPose {
  const rests = worldMatrices(createScene('', { roots }));
  const binds = new Map<SceneNode, Mat4>();
  const placements = new Map(skinned.map((node) => [node, claimJoints(node, binds, rests)]));
  const isAtRest = [...binds].every(([node, bind]) => rests.has(node) && areAlike(bind, rests.get(node) as Mat4));
  const nodes: BindPose['nodes'] = new Map();
  const parents = parentsOf(createScene('', { roots }));
  for (const node of nodesUnder(roots)) {
    const parent = parents.get(node);
    const above = (parent && nodes.get(parent)?.world) ?? identityMatrix();
    const claimed = binds.get(node);
    // A bone that rests at a scale of 0 could not be undone by an inverse bind matrix.
    const local = claimed
      ? multiply(inverseOf(above), claimed)
      : invertible(compose(node), compose({ ...node, scale: [1, 1, 1] }));
    nodes.set(node, { parent, local, world: claimed ?? multiply(above, local) });
  }
  return { nodes, placements, isAtRest };
}

export function worldsOf({ nodes }: BindPose): Map<SceneNode, Mat4> {
  return new Map([...nodes].map(([node, { world }]) => [node, world]));
}

/** The primitives of a skinned node as they stand, and are wound, in the pose that `worldsOf` gives. */
export function posedSkin({ mesh, skin }: SceneNode, worlds: Map<SceneNode, Mat4>): Primitive[] {
  const joints = jointMatrices(skin as Skin, worlds);
  return (mesh as Mesh).primitives.map((primitive) => skinPrimitive(primitive, joints));
}

/**
 * Binds every skin again in one pose, in which its mesh stands as it is stored: that of `findBindPose` for `exact`.
 * Those, and the skins that blend no joints, move as they did.
 */
export function bindInOnePose(scene: Scene, exact: SceneNode[]): void {
  const worlds = worldsOf(findBindPose(scene.roots, exact));
  const skins = new Map<Skin, Skin>();
  const undo = (joint: SceneNode): Mat4 => inverseOf(worlds.get(joint) as Mat4);
  for (const node of worlds.keys()) {
    const { mesh, skin } = node;
    if (!mesh || !skin) continue;
    node.mesh = { ...mesh, primitives: posedSkin(node, worlds) };
    node.skin = getOrCreate(skins, skin, () => ({ ...skin, inverseBindMatrices: skin.joints.map(undo) }));
  }
}
