// A display list is a run of GPU commands, each with its vertices inline. A zero byte is a command that does nothing.
// A shape's header, and the display lists that follow it in a basic or stitching model.
import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { u8, u16 } from '../../../core/binary/layout-values.js';
import { type RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { plural } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import { SECOND_HEADER, SHAPE_HEADER, SLOT_COUNT, UNSET_SLOT } from './layout.js';
import { paddingAfter } from './sections.js';
import type { GmaDisplayList, GmaShape } from './types.js';
import { inlineLayouts, readVertices, type VertexRun, writeVertices } from './vertices.js';

export const DRAW = { QUADS: 0x80, TRIANGLES: 0x90, STRIP: 0x98, FAN: 0xa0 } as const;
/** The opcode's lowest bit asks for 16-bit values. */
export const SHORT_VALUES = 1;

// Besides those of DRAW, this takes the commands for lines and points.
const isDrawOpcode = (opcode: number): boolean => (opcode & 0b1100_0110) === 0x80;

function readDisplayList(reader: RecordReader, size: number, attributes: number): GmaDisplayList {
  const layouts = inlineLayouts(attributes);
  const end = reader.offset + reader.checkCount(size, 1, 'display list bytes');
  const commands: GmaDisplayList['commands'] = [];
  const runs: VertexRun[] = [];
  let zeros = 0;
  while (reader.offset < end) {
    const opcode = reader.u8();
    if (opcode === 0) {
      zeros++;
      continue;
    }
    if (!isDrawOpcode(opcode))
      reader.seek(reader.offset - 1).fail(GMA.DAMAGED, `0x${opcode.toString(16)} is no draw command.`);
    const count = reader.u16();
    const layout = layouts[opcode & SHORT_VALUES];
    if (reader.offset + count * layout.stride > end) {
      reader.fail(GMA.DAMAGED, `A command of ${plural(count, 'vertex', 'vertices')} runs past the end of its list.`);
    }
    commands.push({ zerosBefore: zeros, opcode, count });
    runs.push({ at: reader.skip(count * layout.stride), count, layout });
    zeros = 0;
  }
  const vertices = readVertices(reader.bytes, reader.order, runs);
  return { commands, vertices, ...(zeros !== paddingAfter(size - zeros) && { zerosAfter: zeros }) };
}

export function writeDisplayList(list: GmaDisplayList, attributes: number, order: ByteOrder): Uint8Array {
  const layouts = inlineLayouts(attributes);
  const writer = new RecordWriter(order, GMA.DOES_NOT_FIT);
  const runs = list.commands.map(({ zerosBefore, opcode, count }): VertexRun => {
    const layout = layouts[opcode & SHORT_VALUES];
    writer.reserve(zerosBefore);
    writer.field('opcode', u8.write, opcode);
    writer.field('count', u16.write, count);
    return { at: writer.reserve(count * layout.stride), count, layout };
  });
  writer.reserve(list.zerosAfter ?? paddingAfter(writer.length));
  writeVertices(writer.finish(), order, runs, list.vertices);
  return writer.finish();
}

/** The size of each list; null for one that is absent. */
export type ListSizes = (number | null)[];

const SECOND_PAIR = 0b1100;

function presentSizes(shape: GmaShape, listBits: number, sizes: number[]): ListSizes {
  const isPresent = (list: number): boolean => (listBits & (1 << list)) !== 0;
  if (sizes.some((size, list) => size !== 0 && !isPresent(list))) shape.straySizes = sizes;
  return sizes.map((size, list) => (isPresent(list) ? size : null));
}

/** `mostLists` is how many bits of the header stand for lists in this kind of model. */
function readHeader(
  reader: RecordReader,
  mostLists: number,
): { shape: GmaShape; listBits: number; listSizes: number[] } {
  const { listBits, listSizes, ...header } = SHAPE_HEADER.read(reader);
  const unknown13 = (listBits >> mostLists) << mostLists;
  return { shape: { ...header, lists: [], strips: [], ...(unknown13 && { unknown13 }) }, listBits, listSizes };
}

/** A shape of a skin or effective model, still without its strips. */
export function readPooledShape(reader: RecordReader): { shape: GmaShape; sizes: ListSizes } {
  const { shape, listBits, listSizes } = readHeader(reader, 2);
  return { shape, sizes: presentSizes(shape, listBits, listSizes) };
}

export function readInlineShape(reader: RecordReader): GmaShape {
  const { shape, listBits, listSizes } = readHeader(reader, 4);
  const readLists = (sizes: number[]): void => {
    for (const size of presentSizes(shape, listBits, sizes).slice(shape.lists.length)) {
      shape.lists.push(
        size === null
          ? null
          : reader.fieldAt(['lists', shape.lists.length], () => readDisplayList(reader, size, shape.attributes)),
      );
    }
  };
  readLists(listSizes);
  if (listBits & SECOND_PAIR) {
    const { listSizes: moreSizes, ...secondHeader } = reader.field('secondHeader', SECOND_HEADER.read);
    shape.secondHeader = secondHeader;
    readLists([...listSizes, ...moreSizes]);
  }
  return shape;
}

function sizeFields(shape: GmaShape, sizes: ListSizes, first: number): number[] {
  return [first, first + 1].map((list) => sizes[list] ?? shape.straySizes?.[list] ?? 0);
}

export function writeShapeHeader(writer: RecordWriter, shape: GmaShape, sizes: ListSizes): void {
  const listBits = sizes.reduce<number>(
    (bits, size, list) => (size === null ? bits : bits | (1 << list)),
    shape.unknown13 ?? 0,
  );
  SHAPE_HEADER.write(writer, { ...shape, listBits, listSizes: sizeFields(shape, sizes, 0) });
}

export function writeInlineShape(writer: RecordWriter, shape: GmaShape): void {
  const lists = shape.lists.map((list) => list && writeDisplayList(list, shape.attributes, writer.order));
  const sizes = lists.map((list) => list?.length ?? null);
  writeShapeHeader(writer, shape, sizes);
  for (const list of lists.slice(0, 2)) if (list) writer.bytes(list);
  if (!lists[2] && !lists[3]) return;
  const header = shape.secondHeader ?? { slots: new Array(SLOT_COUNT).fill(UNSET_SLOT), unknown10: [0, 0, 0, 0] };
  SECOND_HEADER.write(writer, { ...header, listSizes: sizeFields(shape, sizes, 2) });
  for (const list of lists.slice(2)) if (list) writer.bytes(list);
}
