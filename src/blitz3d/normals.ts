import { normalized, vec3At } from '../core/vector.js';
import { faceNormals } from '../scene/normals.js';
import { findEqualItems } from '../scene/vertices.js';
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
  const faces = faceNormals({ positions, indices: triangles });
  const sums = new Float64Array(firsts.length * 3);
  for (let at = 0; at < triangles.length; at += 3) {
    const length = Math.hypot(faces[at], faces[at + 1], faces[at + 2]);
    if (!(length > EPSILON)) continue;
    for (let corner = at; corner < at + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) sums[groups[triangles[corner]] * 3 + axis] += faces[at + axis] / length;
    }
  }
  const normals = new Float32Array(positions.length);
  groups.forEach((group, vertex) => {
    normals.set(normalized(vec3At(sums, group * 3)), vertex * 3);
  });
  return normals;
}
