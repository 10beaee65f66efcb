// Irrlicht and Luanti give out textures by the number of a surface, counted through the whole file. Blender sorts nodes
// by name, joins the primitives of one material, and glTF has no empty primitive; so readers record what those would lose.
import * as v from 'valibot';
import { getOrCreate, nodesUnder } from '../../core/collections.js';
import { extrasReader, wholeNumber } from '../../core/json.js';
import type { Material, Scene, SceneNode } from '../types.js';

const surfaceExtras = extrasReader('surfaces', {
  order: v.optional(wholeNumber()),
  empty: v.optional(v.array(wholeNumber()), []),
});

/** A mesh of the file: the node that shows it, and the places among its surfaces of those with no triangles. */
export interface StoredMesh {
  node: SceneNode;
  empty: number[];
}

export function copyOfMaterial(material: Material): Material {
  const textures = Object.entries(material.textures).map(([slot, texture]) => [slot, texture && { ...texture }]);
  return {
    ...material,
    textures: Object.fromEntries(textures),
    layers: material.layers.map((layer) => ({ ...layer })),
  };
}

/** Takes the meshes in the file's order. Surfaces of one mesh that share a material each get a copy of it. */
export function recordSurfaces(meshes: StoredMesh[]): void {
  const copies = new Map<Material, Material[]>();
  for (const [order, { node, empty }] of meshes.entries()) {
    const uses = new Map<Material, number>();
    for (const primitive of node.mesh?.primitives ?? []) {
      const { material } = primitive;
      if (!material) continue;
      const earlier = uses.get(material) ?? 0;
      uses.set(material, earlier + 1);
      const known = getOrCreate(copies, material, () => [material]);
      known[earlier] ??= copyOfMaterial(material);
      primitive.material = known[earlier];
    }
    const surfaces = { ...(meshes.length > 1 && { order }), ...(empty.length > 0 && { empty }) };
    if (Object.keys(surfaces).length > 0) node.extras = { ...node.extras, surfaces };
  }
}

/** The place of a node's mesh among those of the file that it came from. */
export function meshOrderOf(node: SceneNode): number | undefined {
  return node.mesh && node.extras?.surfaces ? surfaceExtras(node).order : undefined;
}

/** Items with an order change places among themselves. The others stay where they are. */
export function sortedByOrder<Item>(items: Item[], orderOf: (item: Item) => number | undefined): Item[] {
  const orders = items.map(orderOf);
  const places = [...items.keys()].filter((place) => orders[place] !== undefined);
  const sources = places.toSorted((a, b) => (orders[a] as number) - (orders[b] as number));
  const sorted = [...items];
  for (const [i, place] of places.entries()) sorted[place] = items[sources[i]];
  return sorted;
}

/** Sorts the roots, and the children of every node. Returns the order of the first mesh at or below each node. */
export function restoreMeshOrder(scene: Scene): Map<SceneNode, number> {
  const firsts = new Map<SceneNode, number>();
  const sorted = (nodes: SceneNode[]): SceneNode[] => sortedByOrder(nodes, (node) => firsts.get(node));
  for (const node of nodesUnder(scene.roots).reverse()) {
    node.children = sorted(node.children);
    const below = node.children.map((child) => firsts.get(child)).find((order) => order !== undefined);
    const first = Math.min(meshOrderOf(node) ?? Infinity, below ?? Infinity);
    if (first < Infinity) firsts.set(node, first);
  }
  scene.roots = sorted(scene.roots);
  return firsts;
}

/** The node's surfaces, made from its primitives, with `undefined` wherever the file had an empty one. */
export function withEmptySurfaces<Surface>(node: SceneNode, surfaces: Surface[]): (Surface | undefined)[] {
  if (!node.extras?.surfaces) return surfaces;
  const empty = new Set(surfaceExtras(node).empty);
  const all: (Surface | undefined)[] = [];
  for (let next = 0; next < surfaces.length || empty.has(all.length); )
    all.push(empty.has(all.length) ? undefined : surfaces[next++]);
  return all;
}
