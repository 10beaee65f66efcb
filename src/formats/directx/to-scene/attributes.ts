// The attributes that a Mesh holds for each position, in the Scene's conventions.

import { plural, type Reporter } from '../../../core/diagnostics.js';
import { srgbToLinear } from '../../../core/math/color.js';
import { cross, dot, vec3At } from '../../../core/math/vector.js';
import { createPrimitive } from '../../../scene/create.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import type { Primitive } from '../../../scene/types.js';
import { X } from '../codes.js';
import type { Floats, ObjectIndex } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import type { XObject } from '../document/types.js';
import { narrowed, readVertexData, USAGE, type VertexAttribute } from '../document/vertex-data.js';

// Direct3D has eight, and every further one would cost memory for each vertex however short its list.
const MOST_SETS = 8;

/** A mesh's vertices without triangles, and the bitangents from which the tangents' sides follow. */
export interface MeshVertices {
  vertices: Primitive;
  bitangents?: Float32Array;
}

function readUvs(mesh: XObject, list: XObject, report: Reporter): Float32Array {
  const uvs = new Float32Array((mesh.members.nVertices as number) * 2);
  const given = list.members.textureCoords as Floats;
  uvs.set(given.subarray(0, uvs.length));
  if (given.length !== uvs.length) {
    const message = `${describeObject(mesh)} has ${plural(given.length / 2, 'UV')} for ${plural(uvs.length / 2, 'vertex', 'vertices')}.`;
    report.add(given.length < uvs.length ? X.UVS_SHORT : X.DATA_IGNORED, message);
  }
  return uvs;
}

function readColors(mesh: XObject, list: XObject, report: Reporter): Float32Array {
  const colors = new Float32Array((mesh.members.nVertices as number) * 4).fill(1);
  const given = list.members.vertexColors as Float64Array;
  let count = 0;
  for (let at = 0; at < given.length; at += 5) {
    if (given[at] * 4 < colors.length) colors.set(given.subarray(at + 1, at + 5), given[at] * 4);
    else count++;
  }
  report.add(X.DATA_IGNORED, `${describeObject(mesh)} has colours for vertices that it lacks.`, { count });
  return colors;
}

const toLinearColors = (colors: Float32Array): Float32Array =>
  colors.map((value, at) => (at % 4 === 3 ? value : srgbToLinear(value)));

function readFurtherAttributes(mesh: XObject, index: ObjectIndex, report: Reporter): VertexAttribute[] {
  const attributes = [...index.children(mesh, 'DeclData'), ...index.children(mesh, 'FVFData')]
    .slice(0, MOST_SETS)
    .flatMap((data) => {
      const read = readVertexData(data, mesh.members.nVertices as number);
      if (!read) report.add(X.DATA_IGNORED, `The ${data.type} of ${describeObject(mesh)} does not fit its vertices.`);
      return read ?? [];
    });
  const known = [USAGE.normal, USAGE.uv, USAGE.tangent, USAGE.binormal, USAGE.color];
  for (const { usage } of attributes.filter((attribute) => !known.includes(attribute.usage))) {
    report.add(X.OBJECTS_NOT_CONVERTED, `${describeObject(mesh)} has vertex data of usage ${usage}.`);
  }
  return attributes.sort((a, b) => a.usageIndex - b.usageIndex);
}

export function readVertices(mesh: XObject, index: ObjectIndex, report: Reporter): MeshVertices {
  const further = readFurtherAttributes(mesh, index, report);
  const ofUsage = (usage: number): Float32Array[] =>
    further.filter((item) => item.usage === usage).map((item) => item.values);
  const direction = (usage: number): Float32Array | undefined =>
    ofUsage(usage).map((values) => mirrorZ(narrowed(values, 3)))[0];
  const sets = (type: string, count: string): XObject[] => {
    const lists = index.children(mesh, type).filter((list) => list.members[count] !== 0);
    report.add(X.DATA_IGNORED, `${describeObject(mesh)} has over ${MOST_SETS} ${type}.`, {
      count: lists.slice(MOST_SETS).length,
    });
    return lists.slice(0, MOST_SETS);
  };
  const uvs = sets('MeshTextureCoords', 'nTextureCoords').map((list) => readUvs(mesh, list, report));
  const colors = sets('MeshVertexColors', 'nVertexColors').map((list) => readColors(mesh, list, report));
  const vertices = createPrimitive(mirrorZ(mesh.members.vertices as Floats), new Uint32Array(), {
    normals: direction(USAGE.normal),
    tangents: ofUsage(USAGE.tangent).map((values) => mirrorZ(values, 4))[0],
    uvs: [...uvs, ...ofUsage(USAGE.uv).map((values) => narrowed(values, 2))],
    colors: [...colors, ...ofUsage(USAGE.color)].map(toLinearColors),
  });
  return { vertices, bitangents: direction(USAGE.binormal) };
}

/** Direct3D's binormal runs along V, down the image; glTF's bitangent runs up it. */
export function orientTangents({ tangents, normals }: Primitive, bitangents: Float32Array): Float32Array | undefined {
  return tangents?.map((value, at) => {
    if (at % 4 < 3 || !normals) return value;
    const offset = ((at - 3) / 4) * 3;
    return dot(cross(vec3At(normals, offset), vec3At(tangents, at - 3)), vec3At(bitangents, offset)) > 0 ? -1 : 1;
  });
}
