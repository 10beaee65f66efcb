import { getOrCreate } from '../../../core/collections.js';
import {
  determinant,
  invert,
  type Mat4,
  matrixFromAxes,
  multiply,
  transformPoints,
} from '../../../core/math/matrix.js';
import { add, normalized, scaled, type Vec3, vec3At } from '../../../core/math/vector.js';
import { createPrimitive } from '../../../scene/create.js';
import { Z_UP_TO_Y_UP } from '../../../scene/geometry/handedness.js';
import { faceNormals } from '../../../scene/geometry/normals.js';
import { partitionPrimitive } from '../../../scene/geometry/split.js';
import { findEqualItems, gather, sequence, weld } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import type { Geometry } from '../rules/outline.js';

// Comparing every pair of masks around a hub would take quadratic time.
const MOST_MASKS_COMPARED = 64;

/**
 * A corner's normal is the mean of the faces at its vertex that share a smoothing group with its own. Exporters split
 * vertices at the seams of UVs, so in a mesh that has UVs, all vertices at one position count as one.
 */
function cornerNormals(
  positions: Float32Array,
  corners: Uint32Array,
  smoothing: Uint32Array,
  hasUvs: boolean,
): Float32Array {
  const faces = faceNormals({ positions, indices: corners });
  const normalOf = (corner: number): Vec3 => normalized(vec3At(faces, corner - (corner % 3)));
  // Adding 0 makes one number of 0 and -0.
  const groups = hasUvs
    ? findEqualItems([positions.map((value) => value + 0)], positions.length / 3).groups
    : sequence(positions.length / 3);
  const sumsByPlace = new Map<number, Map<number, Vec3>>();
  corners.forEach((vertex, corner) => {
    const mask = smoothing[Math.floor(corner / 3)];
    const sums = getOrCreate(sumsByPlace, groups[vertex], () => new Map());
    if (mask && (sums.has(mask) || sums.size < MOST_MASKS_COMPARED))
      sums.set(mask, add(sums.get(mask) ?? [0, 0, 0], normalOf(corner)));
  });
  const normals = new Float32Array(corners.length * 3);
  corners.forEach((vertex, corner) => {
    let sum: Vec3 = [0, 0, 0];
    for (const [mask, part] of sumsByPlace.get(groups[vertex]) ?? [])
      if (mask & smoothing[Math.floor(corner / 3)]) sum = add(sum, part);
    normals.set(normalized(sum, normalized(normalOf(corner), [0, 1, 0])), corner * 3);
  });
  return normals;
}

/** What takes stored vertices into the space of their node. The node of a mirrored mesh mirrors it again. */
export function toNodeSpace({ matrix }: Geometry, pivot: Vec3): Mat4 {
  const inverse = invert(matrix) ?? matrixFromAxes([1, 0, 0], [0, 1, 0], [0, 0, 1], scaled(vec3At(matrix, 12), -1));
  return multiply(
    matrixFromAxes([determinant(matrix) < 0 ? -1 : 1, 0, 0], [0, 1, 0], [0, 0, 1], scaled(pivot, -1)),
    inverse,
  );
}

/** One for each entry of `faces`. `placement` is in the file's axes. */
export function primitivesOf(
  { positions: stored, uvs, corners: all, smoothing, faces }: Geometry,
  placement: Mat4,
): Primitive[] {
  const order = [...faces.values()].flat();
  if (order.length === 0) return [];
  const positions = transformPoints(multiply(Z_UP_TO_Y_UP, placement), stored);
  const corners = new Uint32Array(order.length * 3).map((_, at) => all[order[Math.floor(at / 3)] * 3 + (at % 3)]);
  const whole = weld(
    createPrimitive(gather(positions, 3, corners), sequence(corners.length), {
      normals: cornerNormals(
        positions,
        corners,
        Uint32Array.from(order, (face) => smoothing[face]),
        Boolean(uvs),
      ),
      uvs: uvs ? [gather(uvs, 2, corners)] : [],
    }),
  );
  let end = 0;
  const lists = [...faces.values()].map(({ length }) => {
    end += length * 3;
    return whole.indices.subarray(end - length * 3, end);
  });
  return partitionPrimitive(whole, lists);
}
