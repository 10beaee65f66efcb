// Which meshes a scene has, where they stand, and what the game will call them.

import type { Mat4 } from '../../../core/math/matrix.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { flattenScene } from '../../../scene/geometry/bake.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { NodeExtras } from '../extras.js';
import { nodeExtras } from '../extras.js';
import { fullNameOf } from '../rules/names.js';

/** One use of a mesh, with its transform baked in. */
export interface SceneMesh {
  node: SceneNode;
  name: string;
  extras: NodeExtras;
  primitives: Primitive[];
  /** The game does not draw it, so its materials say nothing about its keywords. */
  isHidden?: boolean;
}

/** For each node that only holds the shear of a frame, the node that has the frame's name and extras. */
export function outerNodesOf(scene: Scene): Map<SceneNode, SceneNode> {
  const outers = new Map<SceneNode, SceneNode>();
  for (const node of allNodes(scene)) {
    const inner = innerNodeOf(node);
    if (inner) outers.set(inner, node);
  }
  return outers;
}

/** Those that came from the game's file are first, in the order that they had there. */
export function placeMeshes(scene: Scene, worlds?: Map<SceneNode, Mat4>): SceneMesh[] {
  const outers = outerNodesOf(scene);
  const meshes = flattenScene(scene, worlds).map(({ node, primitives }) => {
    const named = outers.get(node) ?? node;
    return { node, name: fullNameOf(named) || node.mesh?.name || 'mesh', extras: nodeExtras(named), primitives };
  });
  const rankOf = ({ extras }: SceneMesh): number => extras.order ?? Number.MAX_SAFE_INTEGER;
  return meshes.sort((a, b) => rankOf(a) - rankOf(b));
}
