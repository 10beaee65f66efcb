// Bicubic Bézier patches as triangles.

import { groupBy } from '../../core/collections.js';
import { plural } from '../../core/diagnostics.js';
import type { Budget } from '../../core/limits.js';
import { add, normalized, subtract, type Vec3, vec3At } from '../../core/vector.js';
import { createPrimitive } from '../../scene/create.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import type { Patch, Surface } from './records/surface.js';
import type { MaterialConverter } from './to-material.js';
import type { SourcedPrimitive } from './to-mesh.js';
import type { TypedResource } from './types.js';

export const DEFAULT_SURFACE_STEPS = 3;
// A position, a normal, a UV, and its share of the indices.
const VERTEX_COST = 56;

/** The indices of the four points along each edge, running round the patch. Undefined if one is not there. */
function bordersOf(patch: Patch, { edges, points }: Surface): number[][] | undefined {
  if (patch.edges.some((edge) => edge >= edges.length)) return undefined;
  const borders = patch.edges.map((edge, side) => {
    const { from, fromHandle, toHandle, to } = edges[edge];
    return patch.flags & (2 << side) ? [to, toHandle, fromHandle, from] : [from, fromHandle, toHandle, to];
  });
  return borders.flat().every((point) => point * 3 < points.length) ? borders : undefined;
}

/** The 16 control points, row by row. Each inner one completes a parallelogram with the corner beside it. */
function controlGrid(borders: number[][], points: Float32Array): Vec3[] {
  const grid: Vec3[] = new Array(16);
  for (let i = 0; i < 4; i++) {
    [i, 4 * i + 3, 15 - i, 12 - 4 * i].forEach((cell, side) => {
      grid[cell] = vec3At(points, borders[side][i] * 3);
    });
  }
  for (const [corner, across, down] of [
    [0, 1, 4],
    [3, -1, 4],
    [12, 1, -4],
    [15, -1, -4],
  ]) {
    grid[corner + across + down] = subtract(add(grid[corner + across], grid[corner + down]), grid[corner]);
  }
  return grid;
}

const bernstein = (t: number): number[] => [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];

function blend(vectors: number[][], weights: number[]): number[] {
  const sum = vectors[0].map(() => 0);
  for (let i = 0; i < vectors.length; i++) {
    for (let axis = 0; axis < sum.length; axis++) sum[axis] += vectors[i][axis] * weights[i];
  }
  return sum;
}

/** For each vertex of a patch, the weights of its control points and of its corners. The same for every patch. */
function sampleWeights(steps: number): { grid: number[]; corners: number[]; nearestCorner: number }[] {
  return Array.from({ length: (steps + 1) ** 2 }, (_, vertex) => {
    const [u, v] = [(vertex % (steps + 1)) / steps, Math.floor(vertex / (steps + 1)) / steps];
    const corners = [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v];
    const grid = bernstein(v).flatMap((row) => bernstein(u).map((column) => row * column));
    return { grid, corners, nearestCorner: corners.indexOf(Math.max(...corners)) };
  });
}

function gridTriangles(patchCount: number, steps: number): Uint32Array {
  const side = steps + 1;
  const indices = new Uint32Array(patchCount * steps * steps * 6);
  for (let cell = 0; cell * 6 < indices.length; cell++) {
    const first =
      Math.floor(cell / steps ** 2) * side ** 2 + (Math.floor(cell / steps) % steps) * side + (cell % steps);
    indices.set([first, first + side, first + side + 1, first, first + side + 1, first + 1], cell * 6);
  }
  return indices;
}

function tessellate(surface: Surface, patches: Patch[], steps: number): SourcedPrimitive {
  const samples = sampleWeights(steps);
  const count = patches.length * samples.length;
  const [positions, normals, uvs] = [3, 3, 2].map((width) => new Float32Array(count * width));
  const sources = new Uint16Array(count);
  let vertex = 0;
  for (const patch of patches) {
    const borders = bordersOf(patch, surface) as number[][];
    const controlPoints = controlGrid(borders, surface.points);
    const cornerNormals = patch.normals.map((normal) => vec3At(surface.normals, normal * 3));
    for (const { grid, corners, nearestCorner } of samples) {
      positions.set(blend(controlPoints, grid), vertex * 3);
      normals.set(normalized(blend(cornerNormals, corners) as Vec3), vertex * 3);
      uvs.set(blend(patch.uvs, corners), vertex * 2);
      sources[vertex++] = borders[nearestCorner][0];
    }
  }
  return {
    primitive: createPrimitive(positions, gridTriangles(patches.length, steps), { normals, uvs: [uvs] }),
    sources,
  };
}

/** One primitive for each material. */
export function surfaceToPrimitives(
  { id, data }: TypedResource<'SURFACE'>,
  steps: number,
  { library, materials, budget }: { library: Library; materials: MaterialConverter; budget: Budget },
): SourcedPrimitive[] {
  const sound = data.patches.filter((patch) => bordersOf(patch, data));
  const count = data.patches.length - sound.length;
  const message = `${library.label(id)} lacks the edges or points of ${plural(count, 'patch', 'patches')}.`;
  library.context.report.add(TOTEM.DATA_IGNORED, message, { count });
  budget.spend(sound.length * (steps + 1) ** 2 * VERTEX_COST, 'The scene');
  return [...groupBy(sound, (patch) => materials.ofAnimation(patch.materialAnimation, id))].map(
    ([material, patches]) => {
      const { primitive, sources } = tessellate(data, patches, steps);
      return { primitive: materials.dress(primitive, material), sources };
    },
  );
}
