// A Mesh as primitives: polygons become fans, each material gets its own, and a vertex splits where its normals differ.
import { plural, type Reporter } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/math/matrix.js';
import { SCENE } from '../../../scene/codes.js';
import { createPrimitive } from '../../../scene/create.js';
import { outwardsUnder, withNormals } from '../../../scene/geometry/normals.js';
import type { PairNumbering } from '../../../scene/geometry/pair-numbering.js';
import { gather, lookUp, pickVertices, vertexCount } from '../../../scene/geometry/vertices.js';
import type { Influences, Material, Primitive } from '../../../scene/types.js';
import { X } from '../codes.js';
import type { ObjectIndex } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import type { XObject } from '../document/types.js';
import { orientTangents, readVertices } from './attributes.js';
import { type CornerNormals, listedNormals } from './normals.js';

export interface MeshParts {
  /** The entries of its MeshMaterialList. */
  materials: (Material | undefined)[];
  influences?: Influences;
  /** Of a skin: what its joints do to it at rest. */
  joints?: () => Mat4[];
  /** False under a mirroring frame, where glTF turns the faces itself and Direct3D does not. */
  reversesFaces: boolean;
}

/** The triangles, sorted by material. Each corner is a place in the flat list of faces. */
interface Fans {
  corners: Uint32Array;
  /** Where each material's corners end. The last group is of the faces that have none. */
  ends: Uint32Array;
  /** The number of faces with fewer than three corners. */
  tooSmall: number;
}

/** A short list of materials is meant to go on with its last entry. */
const groupOf = (faceMaterials: Uint32Array, face: number, none: number): number =>
  Math.min(none, faceMaterials[Math.min(face, faceMaterials.length - 1)]);

/** Adds each face's corners to the count after its group's, and returns the number of faces that have none. */
function countCorners(faces: Uint32Array, faceMaterials: Uint32Array, counts: Uint32Array): number {
  const none = counts.length - 2;
  let tooSmall = 0;
  for (let at = 0, face = 0; at < faces.length; at += faces[at] + 1, face++) {
    if (faces[at] < 3) tooSmall++;
    else counts[groupOf(faceMaterials, face, none) + 1] += (faces[at] - 2) * 3;
  }
  return tooSmall;
}

function triangulate(faces: Uint32Array, faceMaterials: Uint32Array, parts: MeshParts): Fans {
  const none = parts.materials.length;
  const ends = new Uint32Array(none + 2);
  const tooSmall = countCorners(faces, faceMaterials, ends);
  for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
  const fans = { corners: new Uint32Array(ends[none + 1]), ends: ends.subarray(0, none + 1), tooSmall };
  const { corners } = fans;
  const turn = parts.reversesFaces ? 1 : 0;
  for (let at = 0, face = 0; at < faces.length; at += faces[at] + 1, face++) {
    const group = groupOf(faceMaterials, face, none);
    let out = ends[group];
    for (let second = at + 2; second < at + faces[at]; second++) {
      corners[out++] = at + 1;
      corners[out++] = second + turn;
      corners[out++] = second + 1 - turn;
    }
    ends[group] = out;
  }
  return fans;
}

/** The normals, and for each corner the number of its normal. */
function findNormals(
  mesh: XObject,
  list: XObject | undefined,
  whole: Primitive,
  corners: Uint32Array,
  joints: MeshParts['joints'],
  report: Reporter,
): CornerNormals {
  const withoutList = (): CornerNormals => {
    if (whole.normals) return [whole.normals, whole.indices];
    const smooth = withNormals(createPrimitive(whole.positions, whole.indices, { influences: whole.influences }));
    return [outwardsUnder(smooth, joints?.() ?? []).normals as Float32Array, smooth.indices];
  };
  if (list && list.members.nNormals !== 0) return listedNormals(mesh, list, whole, corners, withoutList, report);
  if (!whole.normals) report.add(SCENE.NORMALS_GENERATED, `${describeObject(mesh)} has no normals.`);
  return withoutList();
}

/** `empty` has the places of the listed materials that no face uses. */
export function meshToPrimitives(
  mesh: XObject,
  parts: MeshParts,
  { index, pairs, report }: { index: ObjectIndex; pairs: PairNumbering; report: Reporter },
): { primitives: Primitive[]; empty: number[] } {
  const faces = mesh.members.faces as Uint32Array;
  const listed = index.children(mesh, 'MeshMaterialList')[0]?.members.faceIndexes as Uint32Array | undefined;
  const { corners, ends, tooSmall: count } = triangulate(faces, listed?.length ? listed : Uint32Array.of(0), parts);
  report.add(X.DATA_IGNORED, `${describeObject(mesh)} has ${plural(count, 'face')} of fewer than 3 corners.`, {
    count,
  });
  if (corners.length === 0) return { primitives: [], empty: [] };

  const { vertices, bitangents } = readVertices(mesh, index, report);
  const whole: Primitive = { ...vertices, indices: lookUp(faces, corners), influences: parts.influences };
  const [normals, normalIndices] = findNormals(
    mesh,
    index.children(mesh, 'MeshNormals')[0],
    whole,
    corners,
    parts.joints,
    report,
  );
  const primitives: Primitive[] = [];
  ends.forEach((end, group) => {
    const start = ends[group - 1] ?? 0;
    if (start === end) return;
    if (group === parts.materials.length && (group > 0 || listed?.some((material) => material > 0))) {
      report.add(X.MATERIAL_MISSING, `${describeObject(mesh)} uses more materials than the ${group} that it lists.`);
    }
    const { indices, positionPicks, normalPicks } = pairs.number(
      whole.indices.subarray(start, end),
      normalIndices.subarray(start, end),
      vertexCount(whole),
    );
    const primitive = pickVertices(
      { ...whole, normals: undefined, material: parts.materials[group] },
      positionPicks,
      indices,
    );
    primitive.normals = gather(normals, 3, normalPicks);
    if (bitangents) primitive.tangents = orientTangents(primitive, gather(bitangents, 3, positionPicks));
    primitives.push(primitive);
  });
  return { primitives, empty: [...parts.materials.keys()].filter((group) => ends[group] === (ends[group - 1] ?? 0)) };
}
