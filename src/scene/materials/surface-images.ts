// Textures by the number of a surface, as Irrlicht and Luanti give them out.

import { getOrCreate } from '../../core/collections.js';
import { helperNodes } from '../geometry/helper-geometry.js';
import { copyOfMaterial, meshOrderOf, sortedByOrder, withEmptySurfaces } from '../geometry/surfaces.js';
import { allNodes, allPrimitives } from '../traverse.js';
import type { Material, Primitive, Scene, SceneImage, SceneNode } from '../types.js';
import { mayReplace, setColorImage } from './edits.js';

/** False hides a surface, and null leaves it as it is. */
type Choice = SceneImage | false | null;

/** In the file's order, each with the node that shows it. One that has no triangles has no primitive. */
export function surfacesInOrder(scene: Scene): { node: SceneNode; surface?: Primitive }[] {
  const helpers = helperNodes(scene);
  const nodes = allNodes(scene).filter((node) => node.mesh && !helpers.has(node));
  return sortedByOrder(nodes, meshOrderOf).flatMap((node) =>
    withEmptySurfaces(node, node.mesh?.primitives ?? []).map((surface) => ({ node, surface })),
  );
}

/** The triangles stay, since the model's file has them. Every pixel falls below the cut-off. */
function hide(material: Material): void {
  Object.assign(material, { baseColor: [1, 1, 1, 0], alphaMode: 'mask', alphaCutoff: 0.5, textures: {} });
}

/** The last choice serves the surfaces after it. Surfaces that share a material and differ here each get a copy of it. */
export function assignSurfaceImages(scene: Scene, choices: Choice[]): void {
  const chosen = new Map<Primitive | undefined, Choice>();
  for (const [number, { surface }] of surfacesInOrder(scene).entries())
    if (!chosen.has(surface)) chosen.set(surface, choices[Math.min(number, choices.length - 1)]);
  const dress = (own: Material, choice: Choice): Material => {
    if (choice === null || (choice && !mayReplace(own.textures.baseColor?.image, choice))) return own;
    const material = copyOfMaterial(own);
    if (choice) setColorImage(material, choice);
    else hide(material);
    return material;
  };
  const dressed = new Map<Material, Map<Choice, Material>>();
  for (const primitive of allPrimitives(scene)) {
    const { material } = primitive;
    if (!material) continue;
    const choice = chosen.get(primitive) ?? null;
    const byChoice = getOrCreate(dressed, material, () => new Map<Choice, Material>());
    primitive.material = getOrCreate(byChoice, choice, () => dress(material, choice));
  }
}
