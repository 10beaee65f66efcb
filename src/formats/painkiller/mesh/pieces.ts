// Dividing a mesh so that each piece is within the 16-bit limits.

import { sumOf } from '../../../core/collections.js';
import { batchWithinLimits } from '../../../scene/split.js';
import type { Primitive } from '../../../scene/types.js';
import { triangleCount, vertexCount } from '../../../scene/vertices.js';
import { MAX_U16 } from '../fields.js';

/** With no more than these, every run of an MPK mesh starts at an index that 16 bits can hold. */
const SAFE_TRIANGLES = MAX_U16 / 3;

interface Part {
  primitive: Primitive;
}

/** Only the start of a run is limited to 21,845 triangles, so the last run of a legal mesh may reach further. */
function fitsAsItIs(primitives: Primitive[], hasShortRuns: boolean): boolean {
  if (sumOf(primitives, vertexCount) > MAX_U16) return false;
  const last = sumOf(primitives.slice(-1), triangleCount);
  return !hasShortRuns || (last <= MAX_U16 && sumOf(primitives, triangleCount) - last <= SAFE_TRIANGLES);
}

/** The parts of each piece, in their order. `hasShortRuns` says that a run's start and length have 16 bits too. */
export function dividePieces<Of extends Part>(parts: Of[], hasShortRuns: boolean): Of[][] {
  if (
    fitsAsItIs(
      parts.map(({ primitive }) => primitive),
      hasShortRuns,
    )
  )
    return [parts];
  const limits = { maxVertices: MAX_U16, maxTriangles: hasShortRuns ? SAFE_TRIANGLES : Infinity };
  return batchWithinLimits(parts, limits);
}
