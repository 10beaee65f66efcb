// Finding again, in another reading of a model, what the user had chosen in the last one.
import type { Scene, SceneNode } from 'relicmesh';
import { allNodes } from 'relicmesh/scene';
import { groupBy } from 'relicmesh/toolkit';
import type { Picked } from './picking.js';

/**
 * By its name, and its place among the nodes of that name. A reading may put a mesh on a node of another name, and then
 * it is found by its place among the meshes.
 */
export function nodeFinder(before: Scene, now: Scene): (node: SceneNode) => SceneNode | undefined {
  const [olds, news] = [before, now].map((scene) => groupBy(allNodes(scene), ({ name }) => name));
  const [oldMeshes, newMeshes] = [before, now].map((scene) => allNodes(scene).filter(({ mesh }) => mesh));
  return (node) => {
    const namesake = news.get(node.name)?.[olds.get(node.name)?.indexOf(node) ?? 0];
    const hasMoved = node.mesh && !namesake?.mesh && oldMeshes.length === newMeshes.length;
    return hasMoved ? newMeshes[oldMeshes.indexOf(node)] : namesake;
  };
}

/** What stands for `old` in `node`. A material that has another name there is found by its place. */
export function pickedIn(node: SceneNode, old: Picked): Picked {
  if (!old.material) return { node };
  const materials = node.mesh?.primitives.map(({ material }) => material) ?? [];
  const place = old.node.mesh?.primitives.findIndex(({ material }) => material === old.material) ?? 0;
  return {
    node,
    material: [materials[place], ...materials].find((each) => each?.name === old.material?.name) ?? materials[place],
  };
}
