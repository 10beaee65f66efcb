// The fields that MPK and DAT meshes both derive from their geometry and extras.
// Zones and portals are stored as boxes and outlines; a scene needs triangles.
import { identityMatrix } from '../../../core/math/matrix.js';
import { createPrimitive } from '../../../scene/create.js';
import { boundsOf, gather, reversedWinding, sequence, weld } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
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

/** Clockwise, as all of a DAT. Bit 0 of a corner's number says whether it has the greatest x, bit 1 y, and bit 2 z. */
export const BOX_TRIANGLES = [
  0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5,
];
/** For each axis, the corners of the face that has the least of it, in order around it. */
const BOX_FACES = [
  [0, 2, 6, 4],
  [0, 4, 5, 1],
  [0, 1, 3, 2],
];
const AXES = [0, 1, 2];
// As a share of the box's size. Turning a model through Blender's axes and back leaves errors far below it.
const BOX_TOLERANCE = 1e-4;

export function cornersOfBox(box: Float32Array): Float32Array {
  return new Float32Array(
    [...sequence(8)].flatMap((corner) => AXES.map((axis) => box[axis + 3 * ((corner >> axis) & 1)])),
  );
}

const sidesOf = (box: Float32Array): number[] => AXES.map((axis) => box[axis + 3] - box[axis]);

/** Whether every vertex is at a corner of the box around them all. */
export function isBox(positions: Float32Array): boolean {
  const box = boxOf(positions);
  const tolerance = BOX_TOLERANCE * Math.max(...sidesOf(box));
  return positions.every((value, at) => Math.min(value - box[at % 3], box[3 + (at % 3)] - value) <= tolerance);
}

/** Whole triangles where the corners come in threes; else an outline, drawn as a fan. */
export function portalTriangles(cornerCount: number): Uint32Array {
  if (cornerCount % 3 === 0) return sequence(cornerCount);
  return new Uint32Array([...sequence(Math.max(0, cornerCount - 2))].flatMap((fan) => [0, fan + 1, fan + 2]));
}

/** Positions alone, each once. */
export function bareShape(positions: Float32Array, indices: Uint32Array): Primitive {
  return weld(createPrimitive(positions, indices));
}

/** Four corners where two triangles share an edge, else their six; undefined for any other number of triangles. */
export function portalCorners({ positions, indices }: Primitive): Float32Array | undefined {
  if (indices.length !== 6) return undefined;
  const first = indices.subarray(0, 3);
  const second = indices.subarray(3);
  const apex = first.findIndex((index) => !second.includes(index));
  const opposite = second.find((index) => !first.includes(index));
  if (new Set(indices).size !== 4 || apex < 0 || opposite === undefined) return gather(positions, 3, indices);
  return gather(positions, 3, [first[(apex + 2) % 3], first[apex], first[(apex + 1) % 3], opposite]);
}

/** The rectangle through the middle of a box, across its thinnest side. */
export function rectangleIn(box: Float32Array): Float32Array {
  const sides = sidesOf(box);
  const axis = sides.indexOf(Math.min(...sides));
  return gather(cornersOfBox(box), 3, BOX_FACES[axis]).map((value, at) =>
    at % 3 === axis ? value + sides[axis] / 2 : value,
  );
}
