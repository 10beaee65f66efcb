// A shape's header, and the display lists that follow it in a basic or stitching model.
import type { RecordReader, RecordWriter } from '../../core/records.js';
import { readDisplayList, writeDisplayList } from './display-list.js';
import { SECOND_HEADER, SHAPE_HEADER, SLOT_COUNT, UNSET_SLOT } from './layout.js';
import type { GmaShape } from './types.js';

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
