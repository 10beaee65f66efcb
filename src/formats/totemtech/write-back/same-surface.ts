// Whether two lists of primitives draw the same, however an editor has ordered their vertices and triangles.

import { keyBefore, maxOf, sumOf } from '../../../core/collections.js';
import { dot, normalized, vec3At } from '../../../core/math/vector.js';
import { triangleCount } from '../../../scene/geometry/vertices.js';
import type { Material, Primitive } from '../../../scene/types.js';

// As a share of the mesh's size.
const POSITION_TOLERANCE = 2e-5;
const UV_TOLERANCE = 1e-5;
// About two degrees: Blender stores normals coarsely.
const LEAST_NORMAL_DOT = 0.9994;
const WEIGHT_TOLERANCE = 1e-3;
// By default Blender exports no more weights for a vertex.
const BLENDERS_WEIGHTS = 4;

type Corner = [primitive: Primitive, vertex: number];

interface Triangle {
  primitive: Primitive;
  first: number;
  /** How far its corners lie along a slanted line, which few triangles have in common. */
  order: number;
}

function trianglesOf(primitives: Primitive[]): Triangle[] {
  return primitives.flatMap((primitive) => {
    const along = (corner: number): number =>
      dot(vec3At(primitive.positions, primitive.indices[corner] * 3), [0.171, 0.097, 0.061]);
    return Array.from({ length: triangleCount(primitive) }, (_, triangle) => {
      const first = triangle * 3;
      return { primitive, first, order: along(first) + along(first + 1) + along(first + 2) };
    });
  });
}

/** The heaviest `most`, which are the first, by joint. They sum to 1. */
function weightsOf([{ influences }, vertex]: Corner, most = Infinity): Map<number, number> {
  if (!influences) return new Map();
  const start = vertex * influences.width;
  const weights = [...influences.weights.subarray(start, start + Math.min(most, influences.width))];
  const sum = sumOf(weights, (weight) => weight);
  return new Map(weights.flatMap((weight, at) => (weight > 0 ? [[influences.joints[start + at], weight / sum]] : [])));
}

function haveSameWeights(stored: Corner, given: Corner): boolean {
  const theirs = weightsOf(given);
  return [Infinity, BLENDERS_WEIGHTS].some((most) => {
    const ours = weightsOf(stored, most);
    const agree = (joint: number): boolean =>
      Math.abs((ours.get(joint) ?? 0) - (theirs.get(joint) ?? 0)) <= WEIGHT_TOLERANCE;
    return [...ours.keys(), ...theirs.keys()].every(agree);
  });
}

function isSameCorner(stored: Corner, given: Corner, tolerance: number): boolean {
  const [[a, i], [b, j]] = [stored, given];
  for (let axis = 0; axis < 3; axis++)
    if (Math.abs(a.positions[i * 3 + axis] - b.positions[j * 3 + axis]) > tolerance) return false;
  for (let axis = 0; axis < 2 && a.uvs[0]; axis++) {
    const uv = a.uvs[0][i * 2 + axis];
    if (Math.abs(uv - (b.uvs[0]?.[j * 2 + axis] ?? 0)) > UV_TOLERANCE * Math.max(1, Math.abs(uv))) return false;
  }
  const normal = a.normals && normalized(vec3At(a.normals, i * 3));
  if (normal?.some(Boolean) && b.normals && dot(normal, normalized(vec3At(b.normals, j * 3))) < LEAST_NORMAL_DOT)
    return false;
  return haveSameWeights(stored, given);
}

/** The joints of both must be numbered alike. `isSameMaterial` takes a stored material and a given one. */
export function isSameSurface(
  stored: Primitive[],
  given: Primitive[],
  isSameMaterial: (stored: Material | undefined, given: Material | undefined) => boolean,
): boolean {
  if (sumOf(stored, triangleCount) !== sumOf(given, triangleCount)) return false;
  const tolerance = POSITION_TOLERANCE * maxOf(stored, ({ positions }) => maxOf(positions, Math.abs));
  const isSame = (a: Triangle, b: Triangle): boolean => {
    const cornerOf = ({ primitive, first }: Triangle, corner: number): Corner => [
      primitive,
      primitive.indices[first + (corner % 3)],
    ];
    const fits = (turn: number): boolean =>
      [0, 1, 2].every((at) => isSameCorner(cornerOf(a, at), cornerOf(b, at + turn), tolerance));
    return isSameMaterial(a.primitive.material, b.primitive.material) && [0, 1, 2].some(fits);
  };
  const unmatched: (Triangle | undefined)[] = trianglesOf(stored).sort((a, b) => a.order - b.order);
  const orders = unmatched.map((triangle) => (triangle as Triangle).order);
  return trianglesOf(given).every((triangle) => {
    for (let at = keyBefore(orders, triangle.order + tolerance); orders[at] >= triangle.order - tolerance; at--) {
      const candidate = unmatched[at];
      if (!candidate || !isSame(candidate, triangle)) continue;
      unmatched[at] = undefined;
      return true;
    }
    return false;
  });
}
