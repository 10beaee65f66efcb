// From a primitive to what one shape needs: its style, and just the vertex attributes that it reads.
// Triangles as the games store them: in display lists, or as strips over a pool.

import { sumOf } from '../../../core/collections.js';
import { linearToSrgb } from '../../../core/math/color.js';
import { transformPoint, transformVector } from '../../../core/math/matrix.js';
import { cross, scaled, vec3At } from '../../../core/math/vector.js';
import { sampledUvs } from '../../../scene/geometry/bake.js';
import { forEachWeight } from '../../../scene/geometry/influences.js';
import { withNormals } from '../../../scene/geometry/normals.js';
import { trianglesToStrips } from '../../../scene/geometry/strips.js';
import { vertexCount, weld } from '../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../scene/types.js';
import { LAYERS_PER_SHAPE, SHAPE_FLAG } from '../document/layout.js';
import { DRAW, SHORT_VALUES } from '../document/shape.js';
import type { GmaDisplayList, GmaPool, GmaShapeStyle, GmaVertices, GmaWeight } from '../document/types.js';
import { attributeMask, createVertices, gatherVertices, POOL_LAYOUTS, UV_NAMES } from '../document/vertices.js';
import { readsUvs } from '../rules/material-rules.js';
import { type MaterialPlan, toByte, withColor } from './materials.js';
import type { ModelBone } from './skins.js';

export interface ShapeSource {
  plan: MaterialPlan;
  /** Its `attributes` are those that `verticesOf` gives. */
  style: GmaShapeStyle;
  /** Welded. UV set i is that of layer i, and the colours are as the game draws them. */
  primitive: Primitive;
}

/** Whether the shape that a material came from had any of these vertex attributes. */
export function had({ style }: MaterialPlan, ...attributes: string[]): boolean {
  return (style.attributes & attributeMask(...attributes)) !== 0;
}

/** Blender gives a mesh's UV sets to all its primitives, so a set counts only if the shape had it or a layer reads it. */
function uvSetsOf(primitive: Primitive, plan: MaterialPlan, mostSets: number): (Float32Array | undefined)[] {
  const sets = UV_NAMES.slice(0, mostSets).map((name, set) => {
    const layer = plan.layers.at(set);
    if (!layer || !readsUvs(layer.layer)) return had(plan, name) ? primitive.uvs[set] : undefined;
    // glTF has no place for the UV set of a texture that is missing.
    const isSetKnown = layer.texture?.image.bytes || layer.texture?.image.pixels || !layer.baseOf;
    const uvs = sampledUvs(primitive, isSetKnown ? layer.texture : undefined, set);
    return !layer.kept || had(plan, name) || uvs.some((value) => value !== 0) ? uvs : undefined;
  });
  return sets.slice(0, sets.findLastIndex((uvs) => uvs) + 1);
}

/** In the games vertex colours replace the shape's colour, so they take it in. White ones that were not there are left out. */
function colorsOf({ colors: [colors] }: Primitive, plan: MaterialPlan): Float32Array[] {
  if (!colors || (!had(plan, 'color0') && colors.every((value) => value > 0.999))) return [];
  const { baseColor } = plan.material;
  return [colors.map((value, at) => value * baseColor[at % 4])];
}

function needsNormals(plan: MaterialPlan): boolean {
  const isLit = !(plan.style.flags & SHAPE_FLAG.UNLIT) || !plan.layers.every(({ layer }) => readsUvs(layer));
  return isLit || !plan.isKept || had(plan, 'normal', 'normalFrame');
}

export function shapeSourceOf(given: Primitive, plan: MaterialPlan, isPooled: boolean): ShapeSource {
  const hasNormals = isPooled || needsNormals(plan);
  const source = hasNormals ? withNormals(given) : { ...given, normals: undefined };
  const tangents = !isPooled && had(plan, 'normalFrame') ? source.tangents : undefined;
  const sets = uvSetsOf(source, plan, isPooled ? LAYERS_PER_SHAPE : UV_NAMES.length);
  const colors = colorsOf(source, plan);
  const uvs = sets.map((set) => set ?? new Float32Array(vertexCount(source) * 2));
  const attributes = attributeMask(
    'position',
    tangents ? 'normalFrame' : hasNormals ? 'normal' : '',
    colors.length > 0 ? 'color0' : '',
    ...UV_NAMES.filter((_, set) => sets[set]),
  );
  const style = { ...plan.style, attributes };
  return {
    plan,
    style: colors.length > 0 ? style : withColor(style, plan.material, plan.layers.length),
    primitive: weld({ ...source, tangents, uvs, colors }),
  };
}

function normalFrames(normals: Float32Array, tangents: Float32Array): Float32Array {
  const frames = new Float32Array(normals.length * 3);
  for (let vertex = 0; vertex < normals.length / 3; vertex++) {
    const normal = vec3At(normals, vertex * 3);
    const tangent = vec3At(tangents, vertex * 4);
    frames.set([...normal, ...scaled(cross(normal, tangent), tangents[vertex * 4 + 3]), ...tangent], vertex * 9);
  }
  return frames;
}

function colorBytes(colors: Float32Array): Uint8Array {
  return new Uint8Array(colors.length).map((_, at) => toByte(at % 4 === 3 ? colors[at] : linearToSrgb(colors[at])));
}

export function verticesOf({ positions, normals, tangents, uvs, colors }: Primitive, attributes: number): GmaVertices {
  const vertices: GmaVertices = { position: positions };
  if (normals && tangents) vertices.normalFrame = normalFrames(normals, tangents);
  else if (normals) vertices.normal = normals;
  if (colors.length > 0) vertices.color0 = colorBytes(colors[0]);
  UV_NAMES.forEach((name, set) => {
    if (attributes & attributeMask(name)) vertices[name] = uvs[set];
  });
  return vertices;
}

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
