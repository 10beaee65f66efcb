// glTF gives each joint of each skin a bind matrix of its own. Game formats have one pose: that of their skeleton.

import { groupBy, nodesUnder } from '../core/collections.js';
import type { Mat4 } from '../core/matrix.js';
import { compose, identityMatrix, invert, multiply } from '../core/matrix.js';
import { createNode, createScene } from './create.js';
import { forEachWeight } from './influences.js';
import { allNodes, allSkins, parentsOf, worldMatrices } from './traverse.js';
import type { Primitive, Scene, SceneNode, Skin } from './types.js';

const MATRIX_TOLERANCE = 1e-3;

/** A part of a scene that moves, or that a skin needs. */
export interface Rig {
  /** Its root bone. All nodes below it are bones too. */
  top: SceneNode;
  /** The nodes, anywhere in the scene, whose meshes it deforms. */
  skinned: SceneNode[];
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
  const [nodes, parents] = [allNodes(scene), parentsOf(scene)];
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
  return new Map(
    nodes.filter((node) => tops.get(node) === node).map((top) => [top, { top, skinned: skinnedByTop.get(top) ?? [] }]),
  );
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
  /** For each skinned node, what takes its vertices to that pose. */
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

/**
 * What takes a skin's vertices to its bind pose, placed so that the first of `joints` stays where `worlds` has it,
 * and where that pose needs each of those joints.
 */
export function bindSkin(
  skin: Skin,
  joints: number[],
  worlds: (joint: SceneNode) => Mat4,
): { placement: Mat4; binds: Mat4[]; isAtRest: boolean } {
  const [fixed = 0] = joints;
  const placement = invertible(multiply(worlds(skin.joints[fixed]), skin.inverseBindMatrices[fixed]), identityMatrix());
  const binds = joints.map((joint) => multiply(placement, invert(skin.inverseBindMatrices[joint]) ?? identityMatrix()));
  return { placement, binds, isAtRest: joints.every((joint, i) => areAlike(binds[i], worlds(skin.joints[joint]))) };
}

/** Claims in `binds` the joints of a node's skin. Where another skin needs one elsewhere, this one gets a new child of it. */
function claimJoints(node: SceneNode, binds: Map<SceneNode, Mat4>, rests: Map<SceneNode, Mat4>): Mat4 {
  const { mesh, skin } = node as Required<SceneNode>;
  const joints = [...skin.joints];
  const used = weightedJoints(mesh.primitives).sort(
    (a, b) => Number(binds.has(joints[b])) - Number(binds.has(joints[a])),
  );
  const bound = bindSkin(skin, used, (joint) => binds.get(joint) ?? (rests.get(joint) as Mat4));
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
      ? multiply(invert(above) ?? identityMatrix(), claimed)
      : invertible(compose(node), compose({ ...node, scale: [1, 1, 1] }));
    nodes.set(node, { parent, local, world: claimed ?? multiply(above, local) });
  }
  return { nodes, placements, isAtRest };
}
