// Written directly, not through glTF-Transform, which is many times slower on large scenes and drops small transforms.

import type { GLTF } from '@gltf-transform/core';
import type { Context } from '../../core/context.js';
import { allImages, allNodes } from '../../scene/traverse.js';
import type { Camera, Light, Mesh, Scene, SceneNode, Skin } from '../../scene/types.js';
import { BufferBuilder } from './buffer-builder.js';
import { packExtras } from './extras.js';
import { IndexedList, unlessDefault, unlessNone } from './indexed-list.js';
import type { PendingGltf } from './write.js';
import { describeClips } from './write-clips.js';
import { describePrimitive } from './write-geometry.js';
import { MaterialWriter, type UseExtensions } from './write-materials.js';

function describeLight({ cone, ...light }: Light): object {
  return { ...light, spot: cone && { innerConeAngle: cone[0], outerConeAngle: cone[1] } };
}

function describeCamera({ type, ...lens }: Camera): GLTF.ICamera {
  return { type, [type]: lens };
}

/** The scene must have been through `repairScene`. */
export async function sceneToGltf(scene: Scene, { limits }: Context): Promise<PendingGltf> {
  const extensionsUsed = new Set<string>();
  const useExtensions: UseExtensions = (extensions) => {
    const used = Object.entries(extensions).filter(([, value]) => value);
    for (const [name] of used) extensionsUsed.add(name);
    return unlessNone(used) && Object.fromEntries(used);
  };
  const buffer = new BufferBuilder();
  const materials = new MaterialWriter(useExtensions);
  await materials.embedImages(allImages(scene), buffer, limits);

  const nodeIndices = new Map(allNodes(scene).map((node, index) => [node, index]));
  const indicesOf = (nodes: SceneNode[]): number[] => nodes.map((node) => nodeIndices.get(node) as number);
  const meshes = new IndexedList(({ name, primitives, weights, targetNames }: Mesh) => ({
    name: name || undefined,
    weights,
    extras: targetNames && { targetNames },
    primitives: primitives.map((part) =>
      describePrimitive(part, part.material && materials.materials.indexOf(part.material), buffer),
    ),
  }));
  const skins = new IndexedList(({ name, joints, inverseBindMatrices }: Skin) => ({
    name: name || undefined,
    joints: indicesOf(joints),
    inverseBindMatrices: buffer.addAccessor(new Float32Array(inverseBindMatrices.flat()), 'MAT4', 'matrices'),
  }));
  const [lights, cameras] = [new IndexedList(describeLight), new IndexedList(describeCamera)];

  const nodes = [...nodeIndices.keys()].map((node) => ({
    name: node.name || undefined,
    children: unlessNone(indicesOf(node.children)),
    translation: unlessDefault(node.translation, 0, 0, 0),
    rotation: unlessDefault(node.rotation, 0, 0, 0, 1),
    scale: unlessDefault(node.scale, 1, 1, 1),
    mesh: node.mesh && meshes.indexOf(node.mesh),
    weights: node.weights,
    skin: node.skin && skins.indexOf(node.skin),
    camera: node.camera && cameras.indexOf(node.camera),
    extensions: node.light && useExtensions({ KHR_lights_punctual: { light: lights.indexOf(node.light) } }),
    extras: packExtras({ helper: node.helper || undefined, ...node.extras }),
  }));
  const sceneJson = {
    name: scene.name || undefined,
    nodes: unlessNone(indicesOf(scene.roots)),
    extras: packExtras(scene.extras),
  };
  const json: GLTF.IGLTF = {
    asset: { version: '2.0', generator: 'relicmesh' },
    extensionsUsed: unlessNone([...extensionsUsed].sort()),
    extensions: lights.items && { KHR_lights_punctual: { lights: lights.items } },
    scene: 0,
    scenes: [sceneJson as GLTF.IScene],
    nodes: unlessNone(nodes),
    meshes: meshes.items,
    skins: skins.items,
    cameras: cameras.items,
    animations: unlessNone(describeClips(scene.clips, nodeIndices, buffer)),
    ...materials.json,
    accessors: unlessNone(buffer.accessors),
    bufferViews: unlessNone(buffer.bufferViews),
  };
  return { json, buffer };
}
