// The fields that MPK and DAT meshes both derive from their geometry and extras.
import { identityMatrix } from '../../../core/matrix.js';
import { boundsOf, reversedWinding } from '../../../scene/vertices.js';
import type { NodeExtras } from '../extras.js';

export function boxOf(positions: Float32Array): Float32Array {
  const { min, max } = boundsOf(positions);
  return Float32Array.of(...min, ...max);
}

export function clockwise(triangles: Uint32Array): Uint16Array {
  return new Uint16Array(reversedWinding(triangles));
}

export function keptMatrix({ matrix }: NodeExtras): Float32Array {
  return matrix ?? new Float32Array(identityMatrix());
}
