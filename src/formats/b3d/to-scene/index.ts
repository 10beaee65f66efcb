import { stemOf } from '../../../core/files/paths.js';
import { normalizedQuat } from '../../../core/math/quaternion.js';
import { createNode, createScene } from '../../../scene/create.js';
import type { Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import type { B3dDocument } from '../document.js';
import { type Branch, outline } from '../rules/outline.js';
import { addClips } from './clips.js';
import { addMeshes } from './meshes.js';

function nodeOf({ name, stored: { position, scale, rotation } }: Branch): SceneNode {
  const [w, x, y, z] = rotation;
  return createNode(name, {
    translation: [position[0], position[1], 0 - position[2]],
    rotation: [x, y, 0 - z, w],
    scale: [...scale],
  });
}

export async function b3dToScene(document: B3dDocument, job: Job): Promise<Scene> {
  const file = outline(document, job.options.textEncoding, job.report);
  const nodes = new Map(file.branches.map((branch) => [branch, nodeOf(branch)]));
  const nodesOf = (branches: Branch[]): SceneNode[] => branches.map((branch) => nodes.get(branch) as SceneNode);
  for (const [branch, node] of nodes) {
    node.children = nodesOf(branch.children);
    // The bind matrices are worked out before the scene is repaired.
    node.rotation = normalizedQuat(node.rotation);
  }
  const scene = createScene(stemOf(job.path), { roots: nodesOf(file.roots) });
  await addMeshes(scene, file, nodes, job);
  const timing = addClips(scene, file, nodes, job);
  const textEncoding = file.encoding === 'utf-8' ? undefined : file.encoding;
  if (timing || textEncoding) scene.extras = { b3d: { ...timing, textEncoding } };
  return scene;
}
