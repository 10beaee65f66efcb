// The triangles that the ball rolls on, and the grid through which the game finds them.

import type { Vec2, Vec3 } from '../../../../core/math/vector.js';
import { clamp, cross, dot, lengthOf, normalized, subtract } from '../../../../core/math/vector.js';
import type { StageCollision, StageTriangle } from '../../../../formats/gma/stage/document/types.js';
import { createPrimitive } from '../../../../scene/create.js';
import { boundsOf, sequence } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { RADIANS_PER_STEP, toSteps } from './places.js';
import type { Corners } from './shapes.js';

const CELLS_A_SIDE = 16;
/** The ball's radius and a frame's travel: the game tests only the cell that the ball's centre is in. */
const REACH = 1.05;
const LEAST_DOUBLE_AREA = 1e-8;

/** The turns apply about Z, then X, then Y. */
export function cornersOf({ position, angles, second, third }: StageTriangle): Corners {
  const sx = Math.sin(angles[0] * RADIANS_PER_STEP);
  const cx = Math.cos(angles[0] * RADIANS_PER_STEP);
  const sy = Math.sin(angles[1] * RADIANS_PER_STEP);
  const cy = Math.cos(angles[1] * RADIANS_PER_STEP);
  const sz = Math.sin(angles[2] * RADIANS_PER_STEP);
  const cz = Math.cos(angles[2] * RADIANS_PER_STEP);
  const corner = (flat: Vec2): Vec3 => {
    const x = flat[0] * cz - flat[1] * sz;
    const y = flat[0] * sz + flat[1] * cz;
    return [position[0] + x * cy + y * sx * sy, position[1] + y * cx, position[2] - x * sy + y * sx * cy];
  };
  return [position, corner(second), corner(third)];
}

/** Each triangle has vertices of its own, since the stored angles are too coarse for corners to meet exactly. */
export function collisionPrimitive(triangles: StageTriangle[]): Primitive {
  const positions = new Float32Array(triangles.length * 9);
  triangles.forEach((triangle, number) => {
    const corners = cornersOf(triangle);
    for (let corner = 0; corner < 3; corner++) positions.set(corners[corner], number * 9 + corner * 3);
  });
  return createPrimitive(positions, sequence(triangles.length * 3));
}

function unit(x: number, y: number): Vec2 {
  const length = Math.hypot(x, y);
  return [x / length, y / length];
}

/** Of counter-clockwise corners. Undefined when they enclose nothing. */
export function triangleOf([a, b, c]: Corners, flags = 0): StageTriangle | undefined {
  const side = subtract(b, a);
  const other = subtract(c, a);
  const face = cross(side, other);
  if (!(lengthOf(face) > LEAST_DOUBLE_AREA)) return undefined;
  const normal = normalized(face);
  const along = normalized(side);
  const across = cross(normal, along);
  const slope = Math.hypot(normal[0], normal[2]);
  const pitch = Math.atan2(-normal[1], slope);
  const angles: Vec3 =
    slope < 1e-6
      ? [pitch, Math.atan2(-along[2], along[0]), 0]
      : [pitch, Math.atan2(normal[0], normal[2]), Math.atan2(along[1], across[1])];
  const length = lengthOf(side);
  const u = dot(other, along);
  const v = dot(other, across);
  const edgeNormals = [unit(-v, u - length), unit(v, -u)];
  return { position: a, normal, angles: toSteps(angles), flags, second: [length, 0], third: [u, v], edgeNormals };
}

/** Seen from above, whether no edge's line parts a triangle from the rectangle around a centre. */
function touches(corners: Corners, centre: Vec2, half: Vec2): boolean {
  return corners.every((from, i) => {
    const to = corners[(i + 1) % 3];
    const x = to[2] - from[2];
    const z = from[0] - to[0];
    const spans = corners.map((corner) => (corner[0] - centre[0]) * x + (corner[2] - centre[1]) * z);
    const reach = Math.abs(x) * half[0] + Math.abs(z) * half[1];
    return Math.min(...spans) <= reach && Math.max(...spans) >= -reach;
  });
}

export function withGrid(triangles: StageTriangle[]): StageCollision {
  if (triangles.length === 0) return { triangles, gridOrigin: [0, 0], cellSize: [0, 0], cellCounts: [0, 0], cells: [] };
  const outlines = triangles.map(cornersOf);
  const { min, max } = boundsOf(outlines.flat(2));
  const gridOrigin = [0, 2].map((axis) => Math.fround(min[axis] - REACH)) as Vec2;
  const cellSize = [0, 2].map((axis) => Math.fround((max[axis] - min[axis] + 2 * REACH) / CELLS_A_SIDE)) as Vec2;
  const half = cellSize.map((size) => size / 2 + REACH) as Vec2;
  const cellAt = (value: number, side: number): number =>
    clamp(Math.floor((value - gridOrigin[side]) / cellSize[side]), 0, CELLS_A_SIDE - 1);
  const cells = Array.from({ length: CELLS_A_SIDE ** 2 }, (): number[] => []);
  outlines.forEach((corners, number) => {
    const box = boundsOf(corners.flat());
    for (let z = cellAt(box.min[2] - REACH, 1); z <= cellAt(box.max[2] + REACH, 1); z++) {
      for (let x = cellAt(box.min[0] - REACH, 0); x <= cellAt(box.max[0] + REACH, 0); x++) {
        const centre: Vec2 = [gridOrigin[0] + (x + 0.5) * cellSize[0], gridOrigin[1] + (z + 0.5) * cellSize[1]];
        if (touches(corners, centre, half)) cells[z * CELLS_A_SIDE + x].push(number);
      }
    }
  });
  const cellCounts: Vec2 = [CELLS_A_SIDE, CELLS_A_SIDE];
  return { triangles, gridOrigin, cellSize, cellCounts, cells: cells.map((cell) => (cell.length > 0 ? cell : null)) };
}
