// What a level has besides models: billboards, the sky box, volumes, lights and cameras.
import { type Mat4, matrixAt } from '../../../core/math/matrix.js';
import { add, type Vec3 } from '../../../core/math/vector.js';
import { aimedRotation } from '../../../scene/aim.js';
import { createNode, createPrimitive } from '../../../scene/create.js';
import { transformPrimitive } from '../../../scene/geometry/bake.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { mergePrimitives } from '../../../scene/geometry/vertices.js';
import type { Material, Primitive, SceneNode } from '../../../scene/types.js';
import type { TypedResource } from '../document/types.js';
import type { MaterialConverter } from './materials.js';

/** The corners of each face of a box, in the order of a strip: +Y, −Y, −Z, −X, +X, +Z. */
const BOX_FACES = [
  [4, 7, 5, 6],
  [1, 2, 0, 3],
  [5, 6, 1, 2],
  [4, 5, 0, 1],
  [6, 7, 2, 3],
  [7, 4, 3, 0],
];

/** Numbered so that BOX_FACES look outwards. */
const CUBE_CORNERS = [-0.5, 0.5].flatMap((y): Vec3[] => [
  [-0.5, y, 0.5],
  [-0.5, y, -0.5],
  [0.5, y, -0.5],
  [0.5, y, 0.5],
]);

/** Of four corners in the order of a counter-clockwise strip. */
function quad(corners: number[][], uvs?: number[][]): Primitive {
  const parts = { uvs: uvs ? [new Float32Array(uvs.flat())] : [] };
  return withNormals(createPrimitive(new Float32Array(corners.flat()), Uint32Array.of(0, 1, 2, 2, 1, 3), parts));
}

/** A quad in XY for each centre. */
export function billboardPrimitives(
  { id, data }: TypedResource<'ROTSHAPE'>,
  materials: MaterialConverter,
): Primitive[] {
  const { centers, corners, uvs, materialAnimations } = data;
  return centers.slice(0, corners.length >> 1).map((center, index) => {
    const [[left, top, z], [right, bottom, otherZ]] = [0, 1].map((end) => add(center, corners[2 * index + end]));
    const positions = [
      [left, top, z],
      [left, bottom, otherZ],
      [right, top, z],
      [right, bottom, otherZ],
    ];
    const cornerUvs = [0, 3, 1, 2].map((corner) => uvs[4 * index + corner] ?? [0, 0]);
    const material = materials.ofAnimation(materialAnimations[index] ?? materialAnimations[0] ?? 0, id);
    return materials.dress(quad(positions, cornerUvs), material);
  });
}

export function skyPrimitives({ id, data }: TypedResource<'WARP'>, materials: MaterialConverter): Primitive[] {
  return BOX_FACES.map((face, index) => {
    const corners = face.map((corner) => data.corners[corner]);
    const primitive = materials.dress(quad(corners, data.uvs), materials.material(data.materials[index], id));
    // A lit sky would show its edges.
    return { ...primitive, material: primitive.material && { ...primitive.material, unlit: true } };
  });
}

export function volumePrimitives({ data }: TypedResource<'COLLISIONVOL'>, material: Material): Primitive[] {
  const cube = mergePrimitives(BOX_FACES.map((face) => quad(face.map((corner) => CUBE_CORNERS[corner]))));
  return data.boxes.map(({ matrix }) => ({ ...transformPrimitive(cube, matrixAt(matrix)), material }));
}

/** A child for the node at `world`, turned as `aimedRotation` says. */
export function createAimedNode(name: string, world: Mat4, backwards: Vec3, parts: Partial<SceneNode>): SceneNode {
  return createNode(name, { ...parts, rotation: aimedRotation(world, backwards) });
}
