// Triangles as the games store them: in display lists, or as strips over a pool.
import { sumOf } from '../../../core/collections.js';
import { transformPoint, transformVector } from '../../../core/matrix.js';
import { scaled, vec3At } from '../../../core/vector.js';
import { forEachWeight } from '../../../scene/influences.js';
import { trianglesToStrips } from '../../../scene/strips.js';
import type { Primitive } from '../../../scene/types.js';
import { vertexCount } from '../../../scene/vertices.js';
import { DRAW, SHORT_VALUES } from '../display-list.js';
import type { GmaDisplayList, GmaPool, GmaVertices, GmaWeight } from '../types.js';
import { createVertices, gatherVertices, POOL_LAYOUTS } from '../vertices.js';
import type { ModelBone } from './bones.js';
import { type ShapeSource, verticesOf } from './surface.js';

/** List 0 takes the counter-clockwise strips, and list 1 the others. A list with none is left out. */
export function stripLists(indices: Uint32Array, firstVertex = 0): (Uint32Array[] | null)[] {
  const lists: Uint32Array[][] = [[], []];
  for (const { vertices, clockwise } of trianglesToStrips(indices)) {
    lists[Number(clockwise)].push(new Uint32Array(vertices).map((vertex) => firstVertex + vertex));
  }
  return lists.map((strips) => (strips.length > 0 ? strips : null));
}

export function displayListOf(strips: Uint32Array[], vertices: GmaVertices, isShort: boolean): GmaDisplayList {
  const opcode = DRAW.STRIP | (isShort ? SHORT_VALUES : 0);
  const picks = new Uint32Array(sumOf(strips, ({ length }) => length));
  let at = 0;
  const commands = strips.map((strip, number) => {
    picks.set(strip, at);
    at += strip.length;
    return { zerosBefore: number === 0 ? 1 : 0, opcode, count: strip.length };
  });
  return { commands, vertices: gatherVertices(vertices, picks) };
}

/** The games add up a vertex's normals without weighing them, so each carries its weight already. */
function weightRecords(
  { positions, normals = positions, influences }: Primitive,
  bones: ModelBone[],
  counts: Uint8Array,
): GmaWeight[] {
  const records: GmaWeight[] = [];
  if (!influences) return records;
  forEachWeight(influences, (vertex, matrix, weight) => {
    const { inverse } = bones[matrix];
    const position = Float32Array.from(transformPoint(inverse, vec3At(positions, vertex * 3)));
    const normal = Float32Array.from(scaled(transformVector(inverse, vec3At(normals, vertex * 3)), weight));
    records.push({ position, normal, matrix, secondMatrix: 0, weight });
    counts[vertex]++;
  });
  return records;
}

/** The surfaces' vertices, one surface after another. With bones, it has their weights and parents too. */
export function poolOf(surfaces: ShapeSource[], bones: ModelBone[] | undefined): GmaPool {
  const total = sumOf(surfaces, ({ primitive }) => vertexCount(primitive));
  const vertices = createVertices(POOL_LAYOUTS.float, total) as Required<GmaVertices>;
  vertices.color0.fill(0xff);
  let first = 0;
  const weights = surfaces.flatMap(({ primitive, style }) => {
    const own = verticesOf(primitive, style.attributes);
    for (const { name, width } of POOL_LAYOUTS.float.columns) vertices[name].set(own[name] ?? [], first * width);
    const counts = vertices.weightCount.subarray(first);
    first += vertexCount(primitive);
    return bones ? weightRecords(primitive, bones, counts) : [];
  });
  // The word that starts with the count ends with it too.
  vertices.weightCount.forEach((count, vertex) => {
    vertices.unknown35[vertex * 3 + 2] = count;
  });
  const parents = bones ? Int16Array.from(bones, ({ parent }) => parent) : null;
  return { layout: 'float', vertices, weights: bones ? weights : null, parents, unknown14: [0, 0, 0] };
}
