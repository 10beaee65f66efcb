// The game animates only the bones of a skin, so every mesh of a rig becomes a skinned one.

import { jointMatrices, skinPrimitive, transformPrimitive } from '../../scene/bake.js';
import { createScene } from '../../scene/create.js';
import { rigidInfluences } from '../../scene/influences.js';
import type { BindPose, Rig } from '../../scene/rig.js';
import { findBindPose } from '../../scene/rig.js';
import { worldMatrices } from '../../scene/traverse.js';
import type { Channel, Mesh, Primitive, SceneNode, Skin } from '../../scene/types.js';
import { vertexCount } from '../../scene/vertices.js';

/** A mesh in the space of its rig, in the bind pose. Its influences index `joints`. */
export interface BoundMesh extends Mesh {
  joints: SceneNode[];
}

/** A rig's bind pose and its meshes. Without an animation to bring a skin to its resting pose, that is the bind pose. */
export function bindRig(
  { top, skinned }: Rig,
  channels: Map<SceneNode, Channel[]>,
): BindPose & { meshes: BoundMesh[] } {
  const rests = worldMatrices(createScene('', { roots: [top] }));
  const pose = findBindPose([top], [...rests.keys()].some((node) => channels.has(node)) ? skinned : []);
  const meshes = skinned.map((node): BoundMesh => {
    const { name, primitives } = node.mesh as Mesh;
    const skin = node.skin as Skin;
    const placement = pose.placements.get(node);
    const place = (part: Primitive): Primitive =>
      placement ? transformPrimitive(part, placement) : skinPrimitive(part, jointMatrices(skin, rests));
    return { name, joints: skin.joints, primitives: primitives.map(place) };
  });
  for (const [node, { world }] of pose.nodes) {
    if (!node.mesh || node.skin) continue;
    const weigh = (part: Primitive): Primitive => ({
      ...transformPrimitive(part, world),
      influences: rigidInfluences(vertexCount(part)),
    });
    meshes.push({ name: node.mesh.name || node.name, joints: [node], primitives: node.mesh.primitives.map(weigh) });
  }
  return { ...pose, meshes };
}
