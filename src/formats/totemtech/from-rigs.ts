// The game animates only the bones of a skin. So each part of a scene that moves, or that a skin needs, becomes a rig.
import { groupBy } from '../../core/collections.js';
import { allNodes, allSkins, parentsOf } from '../../scene/traverse.js';
import type { Scene, SceneNode, Skin } from '../../scene/types.js';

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
