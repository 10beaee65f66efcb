// What writing a scene takes in memory. A small file can use one mesh, or one curve, many times over.

import { getOrCreate, sumOf } from '../core/collections.js';
import type { Budget } from '../core/limits.js';
import { attributesOf } from './geometry/attributes.js';
import { allMeshes, allNodes } from './traverse.js';
import type { Mesh, Primitive, Scene } from './types.js';

// A writer holds a mesh placed, joined and laid out, and then in a file that doubles as it grows.
const WORKING_COPIES = 6;
const BYTES_PER_PRIMITIVE = 1024;

function sizeOf(primitive: Primitive): number {
  const normalsToMake = primitive.normals ? 0 : primitive.positions.byteLength;
  const attributes = sumOf(attributesOf(primitive), ([values]) => values.byteLength);
  return BYTES_PER_PRIMITIVE + attributes + normalsToMake + primitive.indices.byteLength;
}

/** Call it before writing `meshes`, in which a mesh stands once for each copy that will be made of it. */
export function spendOnMeshes(meshes: (Mesh | undefined)[], budget: Budget): void {
  const sizes = new Map<Mesh | undefined, number>();
  // A mesh's first use is bounded by the input, so a large plain file that was read can also be written.
  const costOf = (mesh: Mesh | undefined): number =>
    (sizes.has(mesh) ? WORKING_COPIES : 1) * getOrCreate(sizes, mesh, () => sumOf(mesh?.primitives ?? [], sizeOf));
  budget.spend(sumOf(meshes, costOf), 'Writing the meshes');
}

/** Call it before writing a scene. Without `sharesMeshes`, a mesh is written again at each use. */
export function spendOnScene(scene: Scene, sharesMeshes: boolean, budget: Budget): void {
  spendOnMeshes(sharesMeshes ? allMeshes(scene) : allNodes(scene).map(({ mesh }) => mesh), budget);
}
