import { sumOf } from '../core/collections.js';
import { mapAttributes } from './attributes.js';
import type { Primitive } from './types.js';
import { pickVertices, vertexCount } from './vertices.js';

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
    const [start, indices] = [count, new Uint32Array(list.length)];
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
