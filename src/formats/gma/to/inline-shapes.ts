// The shapes of basic and stitching models.

import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/matrix.js';
import { skinPrimitive } from '../../../scene/bake.js';
import { rigidInfluences } from '../../../scene/influences.js';
import { type Strip, stripsToTriangles } from '../../../scene/strips.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { mergePrimitives, vertexCount, weld } from '../../../scene/vertices.js';
import { GMA } from '../codes.js';
import { DRAW, SHORT_VALUES } from '../display-list.js';
import { SELECTOR_STEP, shapesOf, UNSET_SLOT } from '../layout.js';
import type { GmaDisplayList, GmaModel, GmaShape } from '../types.js';
import { primitiveOf } from './attributes.js';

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
    const count = selectors.filter((selector) => boneOf(selector) === undefined).length;
    const message = `${quote(this.name)} has ${plural(count, 'vertex', 'vertices')} on a matrix that it lacks.`;
    this.report.add(GMA.BAD_BONE, message, { count });
    return rigidInfluences(selectors.length, (vertex) => boneOf(selectors[vertex]) ?? boneCount);
  }
}

/** A primitive for each shape that has vertices, at rest. */
export function inlinePrimitives(
  model: GmaModel,
  name: string,
  matrices: Mat4[] | undefined,
  report: Reporter,
): (Primitive | undefined)[] {
  const reader = new InlineShapeReader(model, name, matrices, report);
  return shapesOf(model).map((shape) => reader.read(shape));
}
