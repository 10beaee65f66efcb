import { sumOf } from '../core/collections.js';
import type { Vec3 } from '../core/math/vector.js';
import { clipDuration } from './animation/pose.js';
import { flattenScene } from './geometry/bake.js';
import { helperNodes } from './geometry/helper-geometry.js';
import { boundsOf, extremesOf, triangleCount, vertexCount } from './geometry/vertices.js';
import { isMissing } from './materials/images.js';
import { allImages, allMaterials, allMeshes, allNodes, allSkins, texturesOf } from './traverse.js';
import type { Scene, SceneNode } from './types.js';

/** The tree in a flat list: each node before its children, with its depth. */
export interface NodeSummary {
  name: string;
  depth: number;
  triangles: number;
  /** Of its skin. */
  joints: number;
  helper: boolean;
}

export interface SceneSummary {
  /** Vertices and triangles count once for each use of a mesh. */
  counts: Record<'nodes' | 'meshes' | 'vertices' | 'triangles' | 'materials' | 'skins' | 'joints' | 'clips', number>;
  /** Of what is drawn, at rest. */
  bounds: { min: Vec3; max: Vec3 };
  nodes: NodeSummary[];
  materials: { name: string; alphaMode: string; textures: string[] }[];
  textures: { name: string; found: boolean; path?: string }[];
  /** `frames` is the number of the last frame or tick, where the file counts in them, at `frameRate` a second. */
  clips: { name: string; seconds: number; channels: number; frames?: number; frameRate?: number }[];
}

const trianglesOf = (node: SceneNode): number => sumOf(node.mesh?.primitives ?? [], triangleCount);

function listNodes(scene: Scene): NodeSummary[] {
  const depths = new Map<SceneNode, number>();
  return allNodes(scene).map((node) => {
    const depth = depths.get(node) ?? 0;
    for (const child of node.children) depths.set(child, depth + 1);
    return {
      name: node.name,
      depth,
      triangles: trianglesOf(node),
      joints: node.skin?.joints.length ?? 0,
      helper: node.helper === true,
    };
  });
}

function drawnBounds(scene: Scene): SceneSummary['bounds'] {
  const helpers = helperNodes(scene);
  const drawn = flattenScene(scene).flatMap(({ node, primitives }) => (helpers.has(node) ? [] : primitives));
  return boundsOf(extremesOf(drawn.map(({ positions }) => positions)));
}

export function summarizeScene(scene: Scene): SceneSummary {
  const nodes = allNodes(scene);
  const materials = allMaterials(scene);
  const skins = allSkins(scene);
  return {
    counts: {
      nodes: nodes.length,
      meshes: allMeshes(scene).length,
      vertices: sumOf(nodes, (node) => sumOf(node.mesh?.primitives ?? [], vertexCount)),
      triangles: sumOf(nodes, trianglesOf),
      materials: materials.length,
      skins: skins.length,
      joints: new Set(skins.flatMap((skin) => skin.joints)).size,
      clips: scene.clips.length,
    },
    bounds: drawnBounds(scene),
    nodes: listNodes(scene),
    materials: materials.map((material) => ({
      name: material.name,
      alphaMode: material.alphaMode,
      textures: [...new Set(texturesOf(material).map(({ image }) => image.name))],
    })),
    textures: allImages(scene).map((image) => ({ name: image.name, found: !isMissing(image), path: image.path })),
    clips: scene.clips.map((clip) => ({
      name: clip.name,
      seconds: clipDuration(clip),
      channels: clip.channels.length + (clip.morphs?.length ?? 0),
      ...(clip.frameRate && { frames: Math.round(clipDuration(clip) * clip.frameRate), frameRate: clip.frameRate }),
    })),
  };
}
