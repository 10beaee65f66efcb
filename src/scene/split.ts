import type { Primitive } from './types.js';
import { triangleCount, vertexCount, withTriangles } from './vertices.js';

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
  let [start, used] = [0, 0];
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
  let [vertices, triangles] = [Infinity, 0];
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
