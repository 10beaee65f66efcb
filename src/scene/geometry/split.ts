import { sumOf } from '../../core/collections.js';
import type { Primitive } from '../types.js';
import { mapAttributes } from './attributes.js';
import { pickVertices, triangleCount, vertexCount, withTriangles } from './vertices.js';

/** Triangles, and the range of vertices that they draw from. */
interface Part {
  start: number;
  end: number;
  indices: Uint32Array;
}

function viewOfPart(primitive: Primitive, { start, end, indices }: Part): Primitive {
  return { ...mapAttributes(primitive, (values, { width }) => values.subarray(start * width, end * width)), indices };
}

/** From the least vertex that the triangles use to the greatest. */
function rangeOf(indices: Uint32Array): Part {
  let start = indices[0] ?? 0;
  let end = 0;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] < start) start = indices[at];
    if (indices[at] >= end) end = indices[at] + 1;
  }
  return { start, end, indices };
}

function countFromStart(part: Part): Part {
  const { start, end, indices } = part;
  if (start === 0) return part;
  const moved = new Uint32Array(indices.length);
  for (let at = 0; at < indices.length; at++) moved[at] = indices[at] - start;
  return { start, end, indices: moved };
}

/** The vertices in a new order in which each part has a range of its own. One that two parts use is there twice. */
function regroup(primitive: Primitive, lists: Uint32Array[]): [Primitive, Part[]] {
  const picks = new Uint32Array(sumOf(lists, ({ length }) => length));
  // One more than each vertex's latest place in `picks`. A place before a part's start is another part's.
  const places = new Uint32Array(vertexCount(primitive));
  let count = 0;
  const parts = lists.map((list): Part => {
    const start = count;
    const indices = new Uint32Array(list.length);
    for (let at = 0; at < list.length; at++) {
      const vertex = list[at];
      if (places[vertex] <= start) {
        picks[count] = vertex;
        places[vertex] = ++count;
      }
      indices[at] = places[vertex] - 1 - start;
    }
    return { start, end: count, indices };
  });
  return [pickVertices(primitive, picks.subarray(0, count), primitive.indices), parts];
}

/**
 * A primitive for each list of triangles, for a mesh whose material runs draw from one block of vertices.
 * Exporters mostly keep each run's vertices together, and then none is copied and their order stays.
 */
export function partitionPrimitive(primitive: Primitive, triangleLists: Uint32Array[]): Primitive[] {
  const ranges = triangleLists.map(rangeOf);
  const isGrouped = sumOf(ranges, ({ start, end }) => end - start) <= vertexCount(primitive);
  const [source, parts] = isGrouped ? [primitive, ranges.map(countFromStart)] : regroup(primitive, triangleLists);
  return parts.map((part) => viewOfPart(source, part));
}

export interface SplitLimits {
  maxVertices: number;
  maxTriangles?: number;
}

/** Cuts a primitive into pieces within a format's limits, keeping the order of its triangles. */
export function splitPrimitive(
  primitive: Primitive,
  { maxVertices, maxTriangles = Infinity }: SplitLimits,
): Primitive[] {
  if (vertexCount(primitive) <= maxVertices && triangleCount(primitive) <= maxTriangles) return [primitive];
  const { indices } = primitive;
  const pieces: Primitive[] = [];
  const lastPieceOf = new Int32Array(vertexCount(primitive)).fill(-1);
  let start = 0;
  let used = 0;
  for (let corner = 0; corner < indices.length; corner++) {
    if (corner % 3 === 0 && (used + 3 > maxVertices || corner - start >= maxTriangles * 3)) {
      pieces.push(withTriangles(primitive, indices.subarray(start, corner)));
      [start, used] = [corner, 0];
    }
    if (lastPieceOf[indices[corner]] !== pieces.length) used++;
    lastPieceOf[indices[corner]] = pieces.length;
  }
  return [...pieces, withTriangles(primitive, indices.subarray(start))];
}

/** The parts in their order, split where need be, in batches that each keep within the limits as a whole. */
export function batchWithinLimits<Part extends { primitive: Primitive }>(parts: Part[], limits: SplitLimits): Part[][] {
  const { maxVertices, maxTriangles = Infinity } = limits;
  const batches: Part[][] = [];
  let vertices = Infinity;
  let triangles = 0;
  for (const part of parts) {
    for (const primitive of splitPrimitive(part.primitive, limits)) {
      if (vertices + vertexCount(primitive) > maxVertices || triangles + triangleCount(primitive) > maxTriangles) {
        batches.push([]);
        [vertices, triangles] = [0, 0];
      }
      batches[batches.length - 1].push({ ...part, primitive });
      vertices += vertexCount(primitive);
      triangles += triangleCount(primitive);
    }
  }
  return batches;
}

/** As `batchWithinLimits`, for bare primitives. */
export function batchPrimitives(primitives: Primitive[], limits: SplitLimits): Primitive[][] {
  const parts = primitives.map((primitive) => ({ primitive }));
  return batchWithinLimits(parts, limits).map((batch) => batch.map(({ primitive }) => primitive));
}
