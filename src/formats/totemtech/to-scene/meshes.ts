// MESHes, and the bicubic Bézier patches of SURFACEs, as triangles.
import { groupBy, sumOf } from '../../../core/collections.js';
import { plural } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { add, normalized, subtract, type Vec3, vec3At } from '../../../core/math/vector.js';
import { createPrimitive } from '../../../scene/create.js';
import { stripsToTriangles } from '../../../scene/geometry/strips.js';
import { findEqualItems, gather } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import type { Mesh, Patch, Surface } from '../document/records/mesh.js';
import { isSkinned } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import type { Library } from '../rules/library.js';
import type { MaterialConverter } from './materials.js';

/** A primitive, and for each of its vertices the stored position whose skin weights it takes. */
export interface SourcedPrimitive {
  primitive: Primitive;
  sources: Uint16Array;
}

/** Indices into the mesh's three arrays, for each corner of some strips or triangles. */
interface Corners {
  positions: Uint16Array;
  uvs: Uint16Array;
  normals: Uint16Array;
}

/** The numbers of the strips, by the id of their material. */
function stripsByMaterial(mesh: Mesh): Map<number, number[]> {
  const { strips, materials } = mesh;
  const base = isSkinned(mesh) ? strips.reduce((least, { material }) => Math.min(least, material), Infinity) : 0;
  return groupBy(strips.keys(), (strip) => materials[(strips[strip].material - base) % materials.length] ?? 0);
}

function hasCornerLists({ strips, corners }: Mesh): boolean {
  return strips.every(({ indices }, strip) => corners[strip]?.length === indices.length);
}

function pickCorners({ positions, uvs, normals }: Corners, picks: ArrayLike<number>): Corners {
  return { positions: gather(positions, 1, picks), uvs: gather(uvs, 1, picks), normals: gather(normals, 1, picks) };
}

/** The corners of these strips' triangles, and how many more triangles use positions that are not there. */
function triangulate(mesh: Mesh, strips: number[], hasCorners: boolean): { corners: Corners; faulty: number } {
  const count = sumOf(strips, (strip) => mesh.strips[strip].indices.length);
  const positions = new Uint16Array(count);
  const uvs = new Uint16Array(count);
  const normals = new Uint16Array(count);
  let next = 0;
  const numbered = strips.map((strip) => ({
    clockwise: mesh.strips[strip].order % 2 === 1,
    vertices: mesh.strips[strip].indices.map((position, place) => {
      positions[next] = position;
      if (hasCorners) ({ uv: uvs[next], normal: normals[next] } = mesh.corners[strip][place]);
      return next++;
    }),
  }));
  const triangles = stripsToTriangles(numbered);
  const kept: number[] = [];
  let faulty = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const a = positions[triangles[at]];
    const b = positions[triangles[at + 1]];
    const c = positions[triangles[at + 2]];
    if (Math.max(a, b, c) * 3 >= mesh.positions.length) faulty++;
    else if (a !== b && b !== c && a !== c) kept.push(triangles[at], triangles[at + 1], triangles[at + 2]);
  }
  return { corners: pickCorners({ positions, uvs, normals }, kept), faulty };
}

/** A UV or a normal that is not there comes out as NaN, which the repair of the scene mends and reports. */
function weldCorners(mesh: Mesh, corners: Corners, hasCorners: boolean): SourcedPrimitive {
  const { groups, firsts } = findEqualItems(Object.values(corners), corners.positions.length);
  const { positions, uvs, normals } = pickCorners(corners, firsts);
  const primitive = createPrimitive(gather(mesh.positions, 3, positions), groups);
  if (hasCorners && mesh.uvs.length > 0) primitive.uvs = [gather(mesh.uvs, 2, uvs)];
  if (hasCorners && mesh.normals.length > 0) primitive.normals = gather(mesh.normals, 3, normals);
  return { primitive, sources: positions };
}

/** One primitive for each material. */
export function meshToPrimitives(
  id: number,
  mesh: Mesh,
  library: Library,
  materials: MaterialConverter,
): SourcedPrimitive[] {
  const { report } = library.context;
  const label = library.label(id);
  const hasCorners = hasCornerLists(mesh);
  if (!hasCorners) report.add(TOTEM.CORNERS_MISSING, `${label} does not give a UV and a normal for each corner.`);
  const shapes = sumOf(Object.values(mesh.collision), ({ length }) => length);
  if (shapes > 0) report.add(TOTEM.NOT_CONVERTED, `${label} has ${plural(shapes, 'collision shape')}.`);
  return [...stripsByMaterial(mesh)].map(([material, strips]) => {
    const { corners, faulty: count } = triangulate(mesh, strips, hasCorners);
    report.add(TOTEM.DATA_IGNORED, `${label} lacks the positions of ${plural(count, 'triangle')}.`, { count });
    const { primitive, sources } = weldCorners(mesh, corners, hasCorners);
    return { primitive: materials.dress(primitive, materials.material(material, id)), sources };
  });
}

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
    const u = (vertex % (steps + 1)) / steps;
    const v = Math.floor(vertex / (steps + 1)) / steps;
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
