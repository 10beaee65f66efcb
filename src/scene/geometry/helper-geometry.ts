// Helper geometry: zones, portals and volumes, which a game uses and does not draw.
import { nodesUnder } from '../../core/collections.js';
import { plural, type Reporter } from '../../core/diagnostics.js';
import { SCENE } from '../codes.js';
import { createMaterial, createNode } from '../create.js';
import { allNodes } from '../traverse.js';
import type { Material, Scene, SceneNode } from '../types.js';

export function createHelperGroup(children: SceneNode[]): SceneNode {
  return createNode('helpers', { children, helper: true });
}

/** Every pixel falls below the cut-off, so that no viewer draws it. */
export function createHelperMaterial(name = 'helper', parts: Partial<Material> = {}): Material {
  return createMaterial(name, { baseColor: [1, 1, 1, 0], alphaMode: 'mask', doubleSided: true, ...parts });
}

export function helperNodes(scene: Scene): Set<SceneNode> {
  const helpers = new Set<SceneNode>();
  for (const node of allNodes(scene)) {
    if (node.helper) helpers.add(node);
    if (helpers.has(node)) for (const child of node.children) helpers.add(child);
  }
  return helpers;
}

export function removeHelpers(scene: Scene, report: Reporter): void {
  const helpers = helperNodes(scene);
  const count = [...helpers].filter((node) => node.mesh).length;
  report.add(SCENE.HELPERS_DROPPED, `Left out ${plural(count, 'helper mesh', 'helper meshes')}.`, { count });
  for (const node of helpers) Object.assign(node, { mesh: undefined, skin: undefined });

  // A helper node stays, empty, when a skin hangs on it.
  const needed = new Set(allNodes(scene).flatMap((node) => node.skin?.joints ?? []));
  const isKept = (node: SceneNode): boolean => !node.helper || nodesUnder([node]).some((below) => needed.has(below));
  scene.roots = scene.roots.filter(isKept);
  for (const node of allNodes(scene)) node.children = node.children.filter(isKept);
  const kept = new Set(allNodes(scene));
  for (const clip of scene.clips) {
    clip.channels = clip.channels.filter((channel) => kept.has(channel.node));
    clip.morphs &&= clip.morphs.filter((channel) => channel.node.mesh);
  }
}
