import { getOrCreate } from '../../../core/collections.js';
import { plural, type Reporter } from '../../../core/diagnostics.js';
import { clamp } from '../../../core/math/vector.js';
import { type Floats, forEachFace, isObject, type ObjectIndex } from '../../../formats/directx/document/objects.js';
import { describeObject } from '../../../formats/directx/document/read-values.js';
import type { XObject } from '../../../formats/directx/document/types.js';
import { createPrimitive } from '../../../scene/create.js';
import { BLITZ3D } from '../codes.js';
import type { LoaderMatrix } from '../loader-matrix.js';
import { type MeshSurfaces, surfacesOf } from '../surfaces.js';
import type { Brush } from '../types.js';
import type { Brushes } from './brushes.js';

export interface MeshReading {
  index: ObjectIndex;
  brushes: Brushes;
  matrix: LoaderMatrix;
  strictCounts: boolean;
  report: Reporter;
}

const childrenOf = (mesh: XObject, type: string): XObject[] => mesh.children.filter((child) => isObject(child, type));

/** The normals' own faces are never read: normal n belongs to vertex n. */
function readNormalsAndUvs(
  mesh: XObject,
  { matrix, strictCounts, report }: MeshReading,
): { normals?: Float32Array; uvs?: Float32Array } {
  const normalLists = childrenOf(mesh, 'MeshNormals');
  const uvLists = childrenOf(mesh, 'MeshTextureCoords');
  const { nVertices } = mesh.members;
  let normals = normalLists.findLast(({ members }) => members.nNormals === nVertices)?.members.normals as
    | Floats
    | undefined;
  let uvs = uvLists.findLast(({ members }) => members.nTextureCoords === nVertices)?.members.textureCoords as
    | Floats
    | undefined;
  const isEitherWrong = (normalLists.length > 0 && !normals) || (uvLists.length > 0 && !uvs);
  if (strictCounts && isEitherWrong) [normals, uvs] = [undefined, undefined];

  const counts = `${normalLists[0]?.members.nNormals ?? 0} normals and ${uvLists[0]?.members.nTextureCoords ?? 0} UVs`;
  const message = `${describeObject(mesh)} has ${counts} for ${plural(nVertices as number, 'vertex', 'vertices')}.`;
  if (normalLists.length > 0 && !normals) report.add(BLITZ3D.NORMALS_IGNORED, message);
  if (uvLists.length > 0 && !uvs) report.add(BLITZ3D.UVS_IGNORED, message);
  if (normals && matrix.flips) report.add(BLITZ3D.NORMALS_MIRRORED, `${describeObject(mesh)} has normals of its own.`);
  return { normals: normals && matrix.normals(normals), uvs: uvs && new Float32Array(uvs) };
}

/** Four numbers a vertex, from 0 to 255. */
function readColors(mesh: XObject): Float32Array {
  const colors = new Float32Array((mesh.members.nVertices as number) * 4).fill(255);
  for (const list of childrenOf(mesh, 'MeshVertexColors')) {
    const given = list.members.vertexColors as Float64Array;
    for (let at = 0; at < given.length; at += 5) {
      for (let i = 0; i < 3; i++)
        colors[given[at] * 4 + i] = Math.trunc(Math.fround(clamp(given[at + 1 + i], 0, 1) * 255));
    }
  }
  return colors;
}

function trianglesByBrush(mesh: XObject, { index, brushes, matrix }: MeshReading): Map<Brush, number[]> {
  const list = childrenOf(mesh, 'MeshMaterialList').at(-1);
  const entries = list?.children.filter((child) => child.kind === 'reference' || isObject(child, 'Material')) ?? [];
  const listed = entries.map((entry) => brushes.byMaterial.get(index.resolve(entry, 'Material') as XObject));
  const faceMaterials = (list?.members.faceIndexes ?? []) as ArrayLike<number>;
  const faces = mesh.members.faces as Uint32Array;
  const turn = matrix.flips ? 1 : 0;
  const groups = new Map<Brush, number[]>();
  forEachFace(faces, (face, start, size) => {
    if (size < 3) return;
    const triangles = getOrCreate(groups, listed[faceMaterials[face] ?? 0] ?? brushes.plain, () => []);
    for (let second = start + 1; second < start + size - 1; second++)
      triangles.push(faces[start], faces[second + turn], faces[second + 1 - turn]);
  });
  return groups;
}

function reportUnread(mesh: XObject, report: Reporter): void {
  const { length: count } = childrenOf(mesh, 'SkinWeights');
  report.add(BLITZ3D.BONES_IGNORED, `${describeObject(mesh)} has ${plural(count, 'bone')}.`, { count });
  for (const { type } of [...childrenOf(mesh, 'DeclData'), ...childrenOf(mesh, 'FVFData')]) {
    report.add(BLITZ3D.DATA_IGNORED, `${describeObject(mesh)} has ${type}.`);
  }
}

export function readMesh(mesh: XObject, reading: MeshReading): MeshSurfaces {
  reportUnread(mesh, reading.report);
  const positions = reading.matrix.points(mesh.members.vertices as Floats);
  const { normals, uvs } = readNormalsAndUvs(mesh, reading);
  const whole = createPrimitive(positions, new Uint32Array(), {
    normals,
    uvs: uvs ? [uvs] : [],
    colors: [readColors(mesh)],
  });
  return { surfaces: surfacesOf(whole, trianglesByBrush(mesh, reading)), hasNormals: normals !== undefined };
}
