import { groupBy } from '../../core/collections.js';
import { cofactor, type Mat4, transformPoints } from '../../core/math/matrix.js';
import { createPrimitive } from '../../scene/create.js';
import { mergePrimitives, vertexCount, withTriangles } from '../../scene/geometry/vertices.js';
import type { Primitive } from '../../scene/types.js';
import { createEntity, worldMatricesUnder } from './entity.js';
import { makeNormals } from './normals.js';
import type { Brush, Entity, Surface } from './types.js';

/** What one mesh of a file gives an entity. */
export interface MeshSurfaces {
  surfaces: Surface[];
  hasNormals: boolean;
}

/** Its colours have four numbers a vertex, from 0 to 255. */
function surfaceOf(brush: Brush, part: Primitive): Surface {
  const count = vertexCount(part);
  const { positions, normals = new Float32Array(count * 3), indices, influences } = part;
  const [uvs = new Float32Array(count * 2), secondUvs] = part.uvs;
  const [rgba] = part.colors;
  const colors = new Uint8Array(count * 3).map((_, at) => rgba?.[at + Math.floor(at / 3)] ?? 255);
  const alphas = new Uint8Array(count).map((_, vertex) => rgba?.[vertex * 4 + 3] ?? 255);
  return {
    brush,
    positions,
    normals,
    uvs,
    colors,
    triangles: indices,
    ...(secondUvs && { secondUvs }),
    ...(alphas.some((alpha) => alpha < 255) && { alphas }),
    ...(influences && { bones: influences.joints, weights: influences.weights }),
  };
}

/** Still in Blitz3D's axes, and with colours from 0 to 255. */
export function asPrimitive({
  positions,
  normals,
  uvs,
  secondUvs,
  colors,
  alphas,
  bones,
  weights,
  triangles,
}: Surface): Primitive {
  const rgba = new Float32Array((colors.length / 3) * 4).map((_, at) =>
    at % 4 === 3 ? (alphas?.[at >> 2] ?? 255) : colors[at - (at >> 2)],
  );
  return createPrimitive(positions, triangles, {
    normals,
    uvs: secondUvs ? [uvs, secondUvs] : [uvs],
    colors: [rgba],
    influences: bones && weights && { width: 4, joints: bones, weights },
  });
}

/** A surface for each brush, from the vertices of `whole` and lists of triangles. */
export function surfacesOf(whole: Primitive, lists: Iterable<[Brush, ArrayLike<number>]>): Surface[] {
  return [...groupBy(lists, ([brush]) => brush)].map(([brush, own]) =>
    surfaceOf(
      brush,
      withTriangles(whole, own.length === 1 ? own[0][1] : own.flatMap(([, triangles]) => Array.from(triangles))),
    ),
  );
}

function joinByBrush(surfaces: Surface[]): Surface[] {
  return [...groupBy(surfaces, (surface) => surface.brush)].map(([brush, parts]) =>
    parts.length === 1 ? parts[0] : surfaceOf(brush, mergePrimitives(parts.map(asPrimitive))),
  );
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
  const worlds = worldMatricesUnder(root);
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
