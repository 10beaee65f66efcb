import { groupBy, nodesUnder, sumOf } from '../core/collections.js';
import { cofactor, identityMatrix, type Mat4, multiply, transformPoints } from '../core/matrix.js';
import { createEntity, localMatrix } from './entity.js';
import { makeNormals } from './normals.js';
import type { Entity, Surface } from './types.js';

/** What one Mesh gives an entity. */
export interface MeshSurfaces {
  surfaces: Surface[];
  hasNormals: boolean;
}

function joinSurfaces(parts: Surface[]): Surface {
  if (parts.length === 1) return parts[0];
  const size = (key: Exclude<keyof Surface, 'brush'>): number => sumOf(parts, (part) => part[key].length);
  const joined: Surface = {
    brush: parts[0].brush,
    positions: new Float32Array(size('positions')),
    normals: new Float32Array(size('normals')),
    uvs: new Float32Array(size('uvs')),
    colors: new Uint8Array(size('colors')),
    triangles: new Uint32Array(size('triangles')),
  };
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    for (const key of ['positions', 'normals', 'colors'] as const) joined[key].set(part[key], vertex * 3);
    joined.uvs.set(part.uvs, vertex * 2);
    for (const index of part.triangles) joined.triangles[corner++] = vertex + index;
    vertex += part.positions.length / 3;
  }
  return joined;
}

function joinByBrush(surfaces: Surface[]): Surface[] {
  return [...groupBy(surfaces, (surface) => surface.brush).values()].map(joinSurfaces);
}

/** A mesh without normals has them made for the whole entity so far, which replaces those of the meshes before it. */
export function surfacesOfEntity(meshes: MeshSurfaces[]): Surface[] {
  const remade = meshes.findLastIndex((mesh) => !mesh.hasNormals) + 1;
  const earlier = joinByBrush(meshes.slice(0, remade).flatMap((mesh) => mesh.surfaces));
  const later = meshes.slice(remade).flatMap((mesh) => mesh.surfaces);
  return joinByBrush([...earlier.map((surface) => ({ ...surface, normals: makeNormals(surface) })), ...later]);
}

/** As LoadMesh: one entity with every surface where its frame puts it. Children come before their parent. */
export function collapse(root: Entity): Entity {
  const worlds = new Map<Entity | undefined, Mat4>();
  for (const entity of nodesUnder([root]))
    worlds.set(entity, multiply(worlds.get(entity.parent) ?? identityMatrix(), localMatrix(entity)));
  const reversed: Entity[] = [];
  for (let pending = [root], entity = pending.pop(); entity; entity = pending.pop()) {
    reversed.push(entity);
    for (const child of entity.children) pending.push(child);
  }
  const placed = reversed.reverse().flatMap((entity) => {
    const world = worlds.get(entity) as Mat4;
    return entity.surfaces.map((surface) => ({
      ...surface,
      positions: transformPoints(world, surface.positions),
      normals: transformPoints(cofactor(world), surface.normals),
    }));
  });
  return { ...createEntity(''), surfaces: joinByBrush(placed) };
}
