// The normals of a MeshNormals. Where its faces do not all fit its mesh, the corners that have a normal keep it.
import { areEqual } from '../../../core/collections.js';
import { plural, type Reporter } from '../../../core/diagnostics.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import type { Primitive } from '../../../scene/types.js';
import { X } from '../codes.js';
import { type Floats, forEachFace } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import type { XObject } from '../document/types.js';

/** The normals, and for each corner the number of its normal. */
export type CornerNormals = [normals: Float32Array, indices: Uint32Array];

const NONE = 0xffff_ffff;

/** The normal of each place in the mesh's list of faces. From the first face of another size on, nothing is sure. */
function normalsOfPlaces(mesh: XObject, list: XObject, report: Reporter): Uint32Array {
  const faces = mesh.members.faces as Uint32Array;
  const normalFaces = list.members.faceNormals as Uint32Array;
  const normalCount = list.members.nNormals as number;
  const numbers = new Uint32Array(faces.length).fill(NONE);
  const subject = describeObject(mesh);
  let matched = 0;
  forEachFace(faces, (face, start, size) => {
    if (matched < face || normalFaces[start - 1] !== size) return;
    matched++;
    for (let at = start; at < start + size; at++) {
      if (normalFaces[at] < normalCount) numbers[at] = normalFaces[at];
      else report.add(X.DATA_IGNORED, `${subject} uses normal ${normalFaces[at]}, but has only ${normalCount}.`);
    }
  });
  const { nFaces } = mesh.members;
  const { nFaceNormals } = list.members;
  if (matched !== nFaces || matched !== nFaceNormals) {
    const counts = `${plural(nFaces as number, 'face')} and normals for ${nFaceNormals}`;
    report.add(X.DATA_IGNORED, `${subject} has ${counts}, of which ${matched} match.`);
  }
  return numbers;
}

/** `corners` are places in the mesh's list of faces. `makeOthers` gives the normals for those that have none. */
export function listedNormals(
  mesh: XObject,
  list: XObject,
  whole: Primitive,
  corners: Uint32Array,
  makeOthers: () => CornerNormals,
  report: Reporter,
): CornerNormals {
  const normals = mirrorZ(list.members.normals as Floats);
  const isAsFaces = areEqual(list.members.faceNormals as Uint32Array, mesh.members.faces as Uint32Array);
  if (isAsFaces && normals.length >= whole.positions.length) return [normals, whole.indices];
  const numbers = normalsOfPlaces(mesh, list, report);
  // A list with a normal for each vertex still tells that of a corner which its faces leave out.
  const isPerVertex = normals.length === whole.positions.length;
  const indices = new Uint32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) {
    const number = numbers[corners[corner]];
    indices[corner] = number === NONE && isPerVertex ? whole.indices[corner] : number;
  }
  if (!indices.includes(NONE)) return [normals, indices];
  const [others, otherIndices] = makeOthers();
  const all = new Float32Array(normals.length + others.length);
  all.set(normals);
  all.set(others, normals.length);
  return [all, indices.map((index, corner) => (index === NONE ? normals.length / 3 + otherIndices[corner] : index))];
}
