// Primitives as one Mesh, with one normal for each vertex, which every reader takes.
import { sumOf } from '../../../core/collections.js';
import { linearToSrgb } from '../../../core/math/color.js';
import { cross, scaled, vec3At } from '../../../core/math/vector.js';
import { sampledUvs } from '../../../scene/geometry/bake.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import { mergePrimitives, triangleCount, vertexCount } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import type { XChild } from '../document/objects.js';
import { createObject } from '../document/objects.js';
import type { XObject } from '../document/types.js';
import { TYPE, USAGE } from '../document/vertex-data.js';

const FVF_POSITION = 0x002;
const MOST_UV_SETS = 8;

/** The base texture can only read the first UV set, and has no transform. */
function withTextureUvsFirst(primitive: Primitive): Primitive {
  const texture = primitive.material?.textures.baseColor;
  if (!texture || primitive.uvs.length === 0) return primitive;
  return {
    ...primitive,
    uvs: [sampledUvs(primitive, texture), ...primitive.uvs.filter((_, set) => set !== texture.uvSet)],
  };
}

/** The parts have normals. */
export function joinForMesh(parts: Primitive[]): Primitive {
  return mergePrimitives(parts.map(withTextureUvsFirst));
}

function faceList(indices: Uint32Array, reverses: boolean): Uint32Array {
  const faces = new Uint32Array((indices.length / 3) * 4);
  const turn = reverses ? 1 : 0;
  for (let corner = 0, at = 0; corner < indices.length; corner += 3) {
    faces[at++] = 3;
    faces[at++] = indices[corner];
    faces[at++] = indices[corner + 1 + turn];
    faces[at++] = indices[corner + 2 - turn];
  }
  return faces;
}

function colorList(colors: Float32Array): Float64Array {
  return new Float64Array((colors.length / 4) * 5).map((_, at) => {
    const vertex = Math.floor(at / 5);
    const place = at % 5;
    if (place === 0) return vertex;
    return place === 4 ? colors[vertex * 4 + 3] : linearToSrgb(colors[vertex * 4 + place - 1]);
  });
}

/** The floats' bit patterns, one vertex after another. */
function interleave(attributes: Float32Array[], count: number): Uint32Array {
  const data = new Float32Array(sumOf(attributes, (values) => values.length));
  for (let vertex = 0, out = 0; vertex < count; vertex++) {
    for (const values of attributes) {
      const width = values.length / count;
      for (let at = vertex * width; at < (vertex + 1) * width; at++) data[out++] = values[at];
    }
  }
  return new Uint32Array(data.buffer);
}

/** Tangents and binormals; the second run along V, against glTF's bitangents. */
function tangentFrames(normals: Float32Array, tangents: Float32Array): Float32Array[] {
  const along = new Float32Array(normals.length);
  const down = new Float32Array(normals.length);
  for (let vertex = 0; vertex * 3 < normals.length; vertex++) {
    const tangent = vec3At(tangents, vertex * 4);
    along.set(tangent, vertex * 3);
    down.set(scaled(cross(vec3At(normals, vertex * 3), tangent), -tangents[vertex * 4 + 3]), vertex * 3);
  }
  return [mirrorZ(along), mirrorZ(down)];
}

/** FVFData is the older and better known; only DeclData holds tangents. */
function furtherVertexData(whole: Primitive): XObject[] {
  const uvs = whole.uvs.slice(1, MOST_UV_SETS);
  const count = vertexCount(whole);
  if (!whole.tangents || !whole.normals) {
    return uvs.length > 0
      ? [createObject('FVFData', { dwFVF: FVF_POSITION | (uvs.length << 8), data: interleave(uvs, count) })]
      : [];
  }
  const Elements = [
    [TYPE.float3, 0, USAGE.tangent, 0],
    [TYPE.float3, 0, USAGE.binormal, 0],
    ...uvs.map((_, set) => [TYPE.float2, 0, USAGE.uv, set + 1]),
  ].flat();
  return [
    createObject('DeclData', {
      Elements,
      data: interleave([...tangentFrames(whole.normals, whole.tangents), ...uvs], count),
    }),
  ];
}

/** `materials` has an entry for each of the parts, and `listed` has those among any that no face uses. */
export function materialList(parts: Primitive[], materials: XChild[], listed: XChild[]): XObject {
  const numbers = new Map(listed.map((material, number) => [material, number]));
  const faceIndexes = new Uint32Array(sumOf(parts, triangleCount));
  let start = 0;
  parts.forEach((part, i) => {
    faceIndexes.fill(numbers.get(materials[i]) ?? 0, start, start + triangleCount(part));
    start += triangleCount(part);
  });
  return createObject('MeshMaterialList', { nMaterials: numbers.size, faceIndexes }, [...numbers.keys()]);
}

/** The Mesh without its materials and its skin. */
export function meshObject(whole: Primitive, reversesFaces: boolean): XObject {
  const faces = faceList(whole.indices, reversesFaces);
  const children = [
    createObject('MeshNormals', { normals: mirrorZ(whole.normals ?? []), faceNormals: faces }),
    ...whole.uvs.slice(0, 1).map((textureCoords) => createObject('MeshTextureCoords', { textureCoords })),
    ...whole.colors.slice(0, 1).map((colors) => createObject('MeshVertexColors', { vertexColors: colorList(colors) })),
    ...furtherVertexData(whole),
  ];
  return createObject('Mesh', { vertices: mirrorZ(whole.positions), faces }, children);
}
