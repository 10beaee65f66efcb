import { linearToSrgb } from '../../../core/math/color.js';
import { createMaterial } from '../../../scene/create.js';
import { mirrorZ } from '../../../scene/geometry/handedness.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { splitPrimitive } from '../../../scene/geometry/split.js';
import { mergePrimitives, reversedWinding, vertexCount } from '../../../scene/geometry/vertices.js';
import type { Influences, Material, Primitive } from '../../../scene/types.js';
import { type B3dMesh, type B3dMeshChunk, type B3dVertices, VERTEX_FLAGS } from '../document.js';
import { type BrushTable, MOST_VERTICES, uvSetsOf } from './brushes.js';

const PLAIN = createMaterial('plain');

/** With the file's two UV sets, and display colours that include the material's, since they will replace it. */
function asStored(part: Primitive & { material: Material }): Primitive {
  const { baseColor } = part.material;
  const sets = uvSetsOf(part.material).map((set) => part.uvs[set]);
  const uvs = sets
    .slice(0, sets.findLastIndex(Boolean) + 1)
    .map((set) => set ?? new Float32Array(vertexCount(part) * 2));
  const display = (value: number, at: number): number =>
    at % 4 === 3 ? value : linearToSrgb(value * baseColor[at % 4]);
  return withNormals({
    ...part,
    tangents: undefined,
    uvs,
    colors: part.colors.slice(0, 1).map((set) => set.map(display)),
  });
}

function verticesOf({
  positions,
  normals = new Float32Array(),
  uvs: sets,
  colors: [colors = new Float32Array()],
}: Primitive): B3dVertices {
  const uvs = new Float32Array((positions.length / 3) * 2 * sets.length);
  for (const [set, pairs] of sets.entries()) {
    for (let at = 0; at < pairs.length; at++) uvs[((at >> 1) * sets.length + set) * 2 + (at & 1)] = pairs[at];
  }
  return {
    flags: VERTEX_FLAGS.normals | (colors.length > 0 ? VERTEX_FLAGS.colors : 0),
    uvSets: sets.length,
    uvSize: 2,
    vertices: { positions: mirrorZ(positions), normals: mirrorZ(normals), colors, uvs },
  };
}

/** One MESH, and the weights of its vertices. No two TRIS share a vertex, which Irrlicht would skin in only one of them. */
export async function meshOf(
  surfaces: (Primitive | undefined)[],
  brushes: BrushTable,
): Promise<{ mesh: B3dMesh; influences?: Influences }> {
  const limits = { maxVertices: MOST_VERTICES, maxTriangles: MOST_VERTICES };
  const pieces = surfaces.flatMap((part) =>
    part ? splitPrimitive(asStored({ ...part, material: part.material ?? PLAIN }), limits) : [undefined],
  );
  const whole = mergePrimitives(pieces.filter((piece) => piece !== undefined));
  const indices = reversedWinding(whole.indices);
  const chunks: B3dMeshChunk[] = [{ tag: 'VRTS', data: verticesOf(whole) }];
  let corner = 0;
  for (const piece of pieces) {
    if (!piece) {
      chunks.push({ tag: 'TRIS', data: { brush: -1, indices: new Uint32Array() } });
      continue;
    }
    const brush = await brushes.numberOf(piece.material as Material, vertexCount(piece), piece.colors.length > 0);
    chunks.push({ tag: 'TRIS', data: { brush, indices: indices.subarray(corner, corner + piece.indices.length) } });
    corner += piece.indices.length;
  }
  return { mesh: { brush: -1, chunks }, influences: whole.influences };
}
