import { nodesUnder } from '../core/collections.js';
import { compose, identityMatrix, type Mat4, multiply, type Transform } from '../core/math/matrix.js';
import type { Material, Mesh, Primitive, Scene, SceneImage, SceneNode, Skin, Texture, TextureSlot } from './types.js';

export const TEXTURE_SLOTS: readonly TextureSlot[] = [
  'baseColor',
  'emissive',
  'normal',
  'occlusion',
  'metallicRoughness',
  'specular',
];

function distinct<Item>(items: (Item | undefined)[]): Item[] {
  return [...new Set(items)].filter((item) => item !== undefined);
}

export function allNodes(scene: Scene): SceneNode[] {
  return nodesUnder(scene.roots);
}

export function allMeshes(scene: Scene): Mesh[] {
  return distinct(allNodes(scene).map((node) => node.mesh));
}

export function allSkins(scene: Scene): Skin[] {
  return distinct(allNodes(scene).map((node) => node.skin));
}

export function allPrimitives(scene: Scene): Primitive[] {
  return allMeshes(scene).flatMap((mesh) => mesh.primitives);
}

export function allMaterials(scene: Scene): Material[] {
  return distinct(allPrimitives(scene).map((primitive) => primitive.material));
}

export function texturesOf(material: Material): Texture[] {
  return distinct([...Object.values(material.textures), ...material.layers]);
}

export function allImages(scene: Scene): SceneImage[] {
  return distinct(allMaterials(scene).flatMap((material) => texturesOf(material).map((texture) => texture.image)));
}

/** Whether any part is marked as having come from the game's data. */
export function hasLook(scene: Scene): boolean {
  return [scene, ...allNodes(scene), ...allMaterials(scene)].some(({ extras }) => extras?.look !== undefined);
}

export function parentsOf(scene: Scene): Map<SceneNode, SceneNode> {
  const parents = new Map<SceneNode, SceneNode>();
  for (const node of allNodes(scene)) for (const child of node.children) parents.set(child, node);
  return parents;
}

/** The first node of each name. */
export function nodesByName(scene: Scene): Map<string, SceneNode> {
  return new Map(
    allNodes(scene)
      .reverse()
      .map((node) => [node.name, node]),
  );
}

/** Each node's matrix in the scene, at rest or in a pose from `poseAt`. */
export function worldMatrices(scene: Scene, pose?: Map<SceneNode, Transform>): Map<SceneNode, Mat4> {
  const parents = parentsOf(scene);
  const worlds = new Map<SceneNode, Mat4>();
  for (const node of allNodes(scene)) {
    const parent = parents.get(node);
    worlds.set(node, multiply((parent && worlds.get(parent)) ?? identityMatrix(), compose(pose?.get(node) ?? node)));
  }
  return worlds;
}
