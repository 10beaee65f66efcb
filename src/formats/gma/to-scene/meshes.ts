// The shapes of a model as primitives: inline in basic and stitching models, pooled in skin and effective ones.

import type { Context } from '../../../core/context.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { srgbToLinear } from '../../../core/math/color.js';
import type { Mat4 } from '../../../core/math/matrix.js';
import { cross, dot, vec3At } from '../../../core/math/vector.js';
import { createPrimitive } from '../../../scene/create.js';
import { skinPrimitive } from '../../../scene/geometry/bake.js';
import { BYTES_PER_WEIGHT, rigidInfluences } from '../../../scene/geometry/influences.js';
import { type Strip, stripsToTriangles } from '../../../scene/geometry/strips.js';
import { mergePrimitives, sequence, vertexCount, weld, withTriangles } from '../../../scene/geometry/vertices.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { SELECTOR_STEP, shapesOf, UNSET_SLOT } from '../document/layout.js';
import { DRAW, SHORT_VALUES } from '../document/shape.js';
import type { GmaDisplayList, GmaModel, GmaPool, GmaShape, GmaVertices } from '../document/types.js';
import { attributeMask, UV_NAMES } from '../document/vertices.js';
import { skinnedVertices } from './weights.js';

const LINEAR = new Float32Array(256).map((_, byte) => srgbToLinear(byte / 255));

function linearColors(bytes: Uint8Array): Float32Array {
  const colors = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) colors[at] = at % 4 === 3 ? bytes[at] / 255 : LINEAR[bytes[at]];
  return colors;
}

/** A frame is a normal, a binormal and a tangent. */
function splitFrames(frames: Float32Array): Pick<Primitive, 'normals' | 'tangents'> {
  const count = frames.length / 9;
  const normals = new Float32Array(count * 3);
  const tangents = new Float32Array(count * 4);
  for (let vertex = 0; vertex < count; vertex++) {
    const [normal, binormal, tangent] = [0, 3, 6].map((at) => vec3At(frames, vertex * 9 + at));
    normals.set(normal, vertex * 3);
    tangents.set([...tangent, dot(cross(normal, tangent), binormal) < 0 ? -1 : 1], vertex * 4);
  }
  return { normals, tangents };
}

/** The vertices as a primitive whose indices just count them. A UV set that is skipped is filled with zeros. */
function primitiveOf(vertices: GmaVertices): Primitive {
  const { position = new Float32Array(), normal, normalFrame, color0, color1 } = vertices;
  const count = position.length / 3;
  const uvNames = UV_NAMES.slice(0, UV_NAMES.findLastIndex((name) => vertices[name]) + 1);
  const colors = color1 ? [color0 ?? new Uint8Array(count * 4).fill(255), color1] : color0 ? [color0] : [];
  return createPrimitive(position, sequence(count), {
    ...(normalFrame ? splitFrames(normalFrame) : { normals: normal }),
    uvs: uvNames.map((name) => vertices[name] ?? new Float32Array(count * 2)),
    colors: colors.map(linearColors),
  });
}

function piecesOf(count: number, piece: (index: number) => number[]): number[][] {
  return Array.from({ length: Math.floor(count) }, (_, index) => piece(index));
}

/** What a command draws with these vertices, as strips. Undefined for lines and points. */
function stripsOfCommand(opcode: number, v: Uint32Array): ArrayLike<number>[] | undefined {
  switch (opcode & ~SHORT_VALUES) {
    case DRAW.STRIP:
      return [v];
    case DRAW.TRIANGLES:
      return piecesOf(v.length / 3, (i) => [v[3 * i], v[3 * i + 1], v[3 * i + 2]]);
    case DRAW.QUADS:
      return piecesOf(v.length / 4, (i) => [v[4 * i + 1], v[4 * i + 2], v[4 * i], v[4 * i + 3]]);
    case DRAW.FAN:
      return piecesOf(v.length - 2, (i) => [v[0], v[i + 1], v[i + 2]]);
    default:
      return undefined;
  }
}

/** Reads a model's shapes in file order, since each inherits the matrix slots of those before it. */
class InlineShapeReader {
  #slots: number[];

  /** `matrices` is given for a stitching model. Its last is for vertices in model space. */
  constructor(
    model: GmaModel,
    private readonly name: string,
    private readonly matrices: Mat4[] | undefined,
    private readonly report: Reporter,
  ) {
    this.#slots = model.slots;
  }

  read(shape: GmaShape): Primitive | undefined {
    const parts: { list: GmaDisplayList; clockwise: boolean; vertices: Primitive }[] = [];
    shape.lists.forEach((list, number) => {
      const changes = number === 0 ? shape.slots : number === 2 ? shape.secondHeader?.slots : undefined;
      if (changes) this.#slots = this.#slots.map((bone, slot) => (changes[slot] === UNSET_SLOT ? bone : changes[slot]));
      if (list?.vertices.position?.length)
        parts.push({ list, clockwise: number % 2 === 1, vertices: this.#verticesOf(list) });
    });
    if (parts.length === 0) return undefined;

    // After welding, the indices tell what became of each stored vertex.
    const welded = weld(mergePrimitives(parts.map(({ vertices }) => vertices)));
    const strips: Strip[] = [];
    let at = 0;
    for (const { list, clockwise } of parts) {
      for (const { opcode, count } of list.commands) {
        const drawn = stripsOfCommand(opcode, welded.indices.subarray(at, at + count));
        if (!drawn) this.report.add(GMA.DATA_IGNORED, `${quote(this.name)} draws lines or points.`);
        for (const vertices of drawn ?? []) strips.push({ vertices, clockwise });
        at += count;
      }
    }
    const primitive = { ...welded, indices: stripsToTriangles(strips) };
    return this.matrices ? skinPrimitive(primitive, this.matrices) : primitive;
  }

  #verticesOf({ vertices }: GmaDisplayList): Primitive {
    if (Object.keys(vertices).some((attribute) => attribute.startsWith('textureSelector'))) {
      this.report.add(GMA.DATA_IGNORED, `${quote(this.name)} selects a texture matrix for each vertex.`);
    }
    const primitive = primitiveOf(vertices);
    const selectors = vertices.selector ?? new Uint8Array(vertexCount(primitive));
    return this.matrices
      ? { ...primitive, influences: this.#influences(selectors, this.matrices.length - 1) }
      : primitive;
  }

  #influences(selectors: Uint8Array, boneCount: number): Influences {
    const boneOf = (selector: number): number | undefined => {
      const bone = selector === 0 ? boneCount : this.#slots[selector / SELECTOR_STEP - 1];
      return selector === 0 || bone < boneCount ? bone : undefined;
    };
    let count = 0;
    for (const selector of selectors) if (boneOf(selector) === undefined) count++;
    if (count > 0) {
      const message = `${quote(this.name)} has ${plural(count, 'vertex', 'vertices')} on a matrix that it lacks.`;
      this.report.add(GMA.BAD_BONE, message, { count });
    }
    return rigidInfluences(selectors.length, (vertex) => boneOf(selectors[vertex]) ?? boneCount);
  }
}

/** A pool has room for every attribute; a shape says which of them mean anything. */
function withAttributes(pool: Primitive, attributes: number): Primitive {
  const lastUvSet = UV_NAMES.findLastIndex((name) => attributes & attributeMask(name));
  return {
    ...pool,
    uvs: pool.uvs.slice(0, lastUvSet + 1),
    colors: attributes & attributeMask('color0') ? pool.colors : [],
  };
}

function pooledPrimitives(
  model: GmaModel,
  pool: GmaPool,
  name: string,
  matrices: Mat4[] | undefined,
  context: Context,
): Primitive[] {
  const all = { ...primitiveOf(pool.vertices), ...(matrices && skinnedVertices(pool, name, matrices, context)) };

  return shapesOf(model).map((shape) => {
    const strips = shape.strips.flatMap((list, number) =>
      (list ?? []).map((vertices) => ({ vertices, clockwise: number === 1 })),
    );
    const triangles = stripsToTriangles(strips);
    // Every shape may use every vertex, so the file's size does not bound their weights.
    const weights = Math.min(triangles.length, vertexCount(all)) * (all.influences?.width ?? 0);
    context.budget.spend(weights * BYTES_PER_WEIGHT, `The skin of ${quote(name)}`);
    return withTriangles(withAttributes(all, shape.attributes), triangles);
  });
}

/** A primitive for each shape that has vertices, at rest. `matrices` is given for a model that has bones. */
export function primitivesOfShapes(
  model: GmaModel,
  name: string,
  matrices: Mat4[] | undefined,
  context: Context,
): (Primitive | undefined)[] {
  if (model.pool) return pooledPrimitives(model, model.pool, name, matrices, context);
  const reader = new InlineShapeReader(model, name, matrices, context.report);
  return shapesOf(model).map((shape) => reader.read(shape));
}
