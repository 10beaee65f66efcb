// Which meshes a scene has, where they stand, and what the game will call them.

import { isRecord } from '../../../core/collections.js';
import type { Mat4 } from '../../../core/math/matrix.js';
import { innerNodeOf } from '../../../scene/animation/shear.js';
import { cloneScene } from '../../../scene/clone.js';
import { flattenScene } from '../../../scene/geometry/bake.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { NodeExtras } from '../extras.js';
import { nodeExtras } from '../extras.js';
import { fullNameOf, SHOWN_MESH } from '../rules/names.js';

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

/** Whether a node's mesh only shows an entity or the sky of a level, and so is no part of its map. */
export function showsEntity({ mesh, extras }: SceneNode): boolean {
  const own = extras?.painkiller;
  return mesh !== undefined && (mesh.name.startsWith(SHOWN_MESH) || (isRecord(own) && Boolean(own.entity ?? own.part)));
}

/** A copy that shares the meshes, so that what a writer says it has stored is the scene's own. */
export function withoutEntities(scene: Scene): Scene {
  const map = cloneScene(scene);
  const originals = allNodes(scene);
  for (const [at, node] of allNodes(map).entries()) node.mesh = showsEntity(node) ? undefined : originals[at].mesh;
  return map;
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
