import { nodesUnder } from '../../core/collections.js';
import { invert } from '../../core/math/matrix.js';
import { createNode } from '../create.js';
import { flattenScene, transformPrimitive } from '../geometry/bake.js';
import { bakeMorphs } from '../geometry/morphs.js';
import { allNodes, allSkins, worldMatrices } from '../traverse.js';
import type { Scene, SceneNode } from '../types.js';

/** Leaves the scene as it looks at rest, with no skins, morph targets or clips. Bones that carry nothing go too. */
export function makeStill(scene: Scene): void {
  scene.clips = [];
  bakeMorphs(scene);
  const bones = new Set(nodesUnder(topJoints(scene)));
  const worlds = worldMatrices(scene);
  for (const { node, primitives } of flattenScene(scene, worlds)) {
    if (!node.skin || !node.mesh) continue;
    const toLocal = invert(worlds.get(node) as number[]);
    const parts = primitives.map((part) => (toLocal ? transformPrimitive(part, toLocal) : part));
    const mesh = { name: node.mesh.name, primitives: parts.map((part) => ({ ...part, influences: undefined })) };
    Object.assign(node, { skin: undefined, mesh: toLocal && mesh });
    // A skinned mesh shows even where its own node is scaled to nothing.
    if (!toLocal) scene.roots.push(createNode(node.name, { mesh }));
  }
  const isKept = (node: SceneNode): boolean =>
    !bones.has(node) || node.children.length > 0 || Boolean(node.mesh ?? node.light ?? node.camera);
  for (const node of allNodes(scene).reverse()) node.children = node.children.filter(isKept);
  scene.roots = scene.roots.filter(isKept);
}

function topJoints(scene: Scene): SceneNode[] {
  const joints = new Set(allSkins(scene).flatMap((skin) => skin.joints));
  for (const joint of [...joints]) for (const child of joint.children) joints.delete(child);
  return [...joints];
}
