import { groupBy, sumOf } from '../../core/collections.js';
import { plural } from '../../core/diagnostics.js';
import { createPrimitive } from '../../scene/create.js';
import { stripsToTriangles } from '../../scene/strips.js';
import type { Primitive } from '../../scene/types.js';
import { findEqualItems, gather } from '../../scene/vertices.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import type { Mesh } from './records/mesh.js';
import { isSkinned } from './records/shapes.js';
import type { MaterialConverter } from './to-material.js';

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
  const [positions, uvs, normals] = [new Uint16Array(count), new Uint16Array(count), new Uint16Array(count)];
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
    const [a, b, c] = [positions[triangles[at]], positions[triangles[at + 1]], positions[triangles[at + 2]]];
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
