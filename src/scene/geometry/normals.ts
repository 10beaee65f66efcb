import type { Mat4 } from '../../core/math/matrix.js';
import { normalized, perpendicularTo, scaled, type Vec3, vec3At } from '../../core/math/vector.js';
import type { Primitive } from '../types.js';
import { mirroredVertices } from './sides.js';
import { findEqualItems, gather, lookUp, pickVertices, vertexCount } from './vertices.js';

// Faces that meet at more than 65 degrees keep a hard edge.
const CREASE_COSINE = 0.42;
// Comparing every pair of faces around a hub would take quadratic time.
const MOST_FACES_COMPARED = 64;
// Well inside the glTF validator's tolerance, and wide enough for normals printed to four places.
const UNIT_TOLERANCE = 1e-3;

/** For each triangle, its normal times twice its area. */
export function faceNormals({ positions: p, indices }: Pick<Primitive, 'positions' | 'indices'>): Float64Array {
  const normals = new Float64Array(indices.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * 3;
    const b = indices[at + 1] * 3;
    const c = indices[at + 2] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      normals[at + axis] =
        (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
    }
  }
  return normals;
}

/** For each vertex, the unweighted mean direction of its faces that are larger than `leastSize`, or else `fallback`. */
export function meanNormals(
  positions: Float32Array,
  indices: Uint32Array,
  leastSize = 0,
  fallback: Vec3 = [0, 1, 0],
): Float32Array {
  const faces = faceNormals({ positions, indices });
  const sums = new Float64Array(positions.length);
  for (let at = 0; at < indices.length; at += 3) {
    const length = Math.hypot(faces[at], faces[at + 1], faces[at + 2]);
    if (!(length > leastSize)) continue;
    for (let corner = at; corner < at + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) sums[indices[corner] * 3 + axis] += faces[at + axis] / length;
    }
  }
  const normals = new Float32Array(positions.length);
  for (let at = 0; at < normals.length; at += 3) normals.set(normalized(vec3At(sums, at), fallback), at);
  return normals;
}

/** For each corner, the mean direction of the faces at its vertex that meet its own without a crease. */
function smoothCorners(primitive: Primitive): Float32Array {
  const { indices } = primitive;
  const faces = faceNormals(primitive);
  const areas = new Float64Array(indices.length / 3);
  for (let at = 0; at < faces.length; at += 3) areas[at / 3] = Math.hypot(faces[at], faces[at + 1], faces[at + 2]);
  const firstCorner = new Int32Array(vertexCount(primitive)).fill(-1);
  const nextCorner = new Int32Array(indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    nextCorner[corner] = firstCorner[indices[corner]];
    firstCorner[indices[corner]] = corner;
  }

  const normals = new Float32Array(indices.length * 3);
  for (let corner = 0; corner < indices.length; corner++) {
    const own = corner - (corner % 3);
    let x = 0;
    let y = 0;
    let z = 0;
    let near = firstCorner[indices[corner]];
    for (let compared = 0; near >= 0 && compared < MOST_FACES_COMPARED; compared++, near = nextCorner[near]) {
      const other = near - (near % 3);
      const alike = faces[own] * faces[other] + faces[own + 1] * faces[other + 1] + faces[own + 2] * faces[other + 2];
      if (alike < CREASE_COSINE * areas[own / 3] * areas[other / 3]) continue;
      x += faces[other];
      y += faces[other + 1];
      z += faces[other + 2];
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length > 0 && length < Infinity) {
      const factor = 1 / length;
      normals[corner * 3] = x * factor;
      normals[corner * 3 + 1] = y * factor;
      normals[corner * 3 + 2] = z * factor;
    } else normals.set(normalized(vec3At(faces, own), [0, 1, 0]), corner * 3);
  }
  return normals;
}

/** The primitive itself if it has normals; else with normals that are smooth but for sharp edges. */
export function withNormals(primitive: Primitive): Primitive {
  if (primitive.normals) return primitive;
  const { indices } = primitive;
  const cornerNormals = smoothCorners(primitive);
  const vertexBits = new Float32Array(indices.slice().buffer);
  const { groups, firsts } = findEqualItems([vertexBits, cornerNormals], indices.length);
  const picks = lookUp(indices, firsts);
  return { ...pickVertices(primitive, picks, groups), normals: gather(cornerNormals, 3, firsts) };
}

/** Normals that were made from the faces of a skin, reversed where `joints` will mirror them into the mesh. */
export function outwardsUnder(primitive: Primitive, joints: Mat4[]): Primitive {
  const isMirrored = mirroredVertices(primitive, joints);
  if (!isMirrored) return primitive;
  const normals = primitive.normals?.map((value, at) => (isMirrored(Math.floor(at / 3)) ? 0 - value : value));
  return { ...primitive, normals };
}

/** The items of `width` numbers whose first three are not a unit vector. */
function findNonUnit(vectors: Float32Array, width: number): number[] {
  const found: number[] = [];
  for (let at = 0; at < vectors.length; at += width) {
    const square = vectors[at] * vectors[at] + vectors[at + 1] * vectors[at + 1] + vectors[at + 2] * vectors[at + 2];
    if (!(Math.abs(square - 1) <= UNIT_TOLERANCE)) found.push(at / width);
  }
  return found;
}

/**
 * Makes the normals unit vectors; one with no direction takes that of its faces, as they stand under `joints`.
 * Returns how many it mended.
 */
export function repairNormals(primitive: Primitive, joints: () => Mat4[] = () => []): number {
  if (!primitive.normals) return 0;
  const faulty = findNonUnit(primitive.normals, 3);
  if (faulty.length === 0) return 0;
  const faces = faceNormals(primitive);
  const sums = new Float64Array(primitive.positions.length);
  primitive.indices.forEach((vertex, corner) => {
    for (let axis = 0; axis < 3; axis++) sums[vertex * 3 + axis] += faces[corner - (corner % 3) + axis];
  });
  const normals = primitive.normals.slice();
  const isMirrored = mirroredVertices(primitive, joints());
  for (const vertex of faulty) {
    const ofFaces = normalized(scaled(vec3At(sums, vertex * 3), isMirrored?.(vertex) ? -1 : 1), [0, 1, 0]);
    normals.set(normalized(vec3At(normals, vertex * 3), ofFaces), vertex * 3);
  }
  primitive.normals = normals;
  return faulty.length;
}

/** As `repairNormals`, which has to run first. */
export function repairTangents(primitive: Primitive): number {
  const { normals } = primitive;
  if (!primitive.tangents || !normals) return 0;
  const tangents = primitive.tangents.map((value, at) => (at % 4 < 3 ? value : value < 0 ? -1 : 1));
  const faulty = findNonUnit(tangents, 4);
  for (const vertex of faulty) {
    tangents.set(normalized(vec3At(tangents, vertex * 4), perpendicularTo(vec3At(normals, vertex * 3))), vertex * 4);
  }
  primitive.tangents = tangents;
  return faulty.length;
}
