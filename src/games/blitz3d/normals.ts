import { meanNormals } from '../../scene/geometry/normals.js';
import { findEqualItems, gather } from '../../scene/geometry/vertices.js';
import { EPSILON } from './loader-matrix.js';
import type { Surface } from './types.js';

/** Each number replaced by the lowest of those within Blitz3D's tolerance of it. */
function snapped(values: Float32Array): Float32Array {
  const lowest = new Map<number, number>();
  let start = Number.NEGATIVE_INFINITY;
  for (const value of values.toSorted()) {
    if (value - start > EPSILON) start = value;
    if (start !== value) lowest.set(value, start);
  }
  // Adding 0 makes one number of 0 and -0.
  return values.map((value) => (lowest.get(value) ?? value) + 0);
}

/** As UpdateNormals: the unweighted mean of the faces that meet at a position, whichever vertices they use. */
export function makeNormals({ positions, triangles }: Pick<Surface, 'positions' | 'triangles'>): Float32Array {
  const { groups, firsts } = findEqualItems([snapped(positions)], positions.length / 3);
  const corners = triangles.map((vertex) => groups[vertex]);
  return gather(meanNormals(gather(positions, 3, firsts), corners, EPSILON, [0, 0, 0]), 3, groups);
}
