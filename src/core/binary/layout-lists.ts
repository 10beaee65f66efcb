// The layouts of bulk data whose count may stand elsewhere, or follow from the size of a chunk.
import { bitsOf } from './bytes.js';
import type { Layout } from './layout.js';
import { columns } from './layout-values.js';
import type { RecordReader } from './records.js';

/** Triples of 32-bit indices: after their count, or with `countOf` as many as that says. */
export function triangleList(countOf?: (reader: RecordReader, rowSize: number) => number): Layout<Uint32Array> {
  return {
    size: countOf ? 0 : 4,
    read: (reader) => reader.u32s(3 * (countOf ? countOf(reader, 12) : reader.count(12, 'triangles'))),
    write(writer, value): void {
      if (!(value instanceof Uint32Array) || value.length % 3 !== 0) writer.refuse('a Uint32Array of triples');
      (countOf ? writer : writer.u32(value.length / 3)).array(value);
    },
    blank: () => new Uint32Array(),
  };
}

/** For `columns` and `triangleList`: as many rows as the reader has room for, as within a chunk. */
export const rowsToEnd = (reader: RecordReader, rowSize: number): number => Math.floor(reader.remaining / rowSize);

/** As `columns`, where each row starts with a signed 32-bit integer. */
export function numberedColumns<First extends string, Key extends string>(
  first: First,
  widths: Record<Key, number>,
  countOf?: (reader: RecordReader, rowSize: number) => number,
): Layout<Record<First, Int32Array> & Record<Key, Float32Array>> {
  const rows = columns<string>({ [first]: 1, ...widths }, countOf);
  type Value = Record<First, Int32Array> & Record<Key, Float32Array>;
  const numbered = (stored: Record<string, Float32Array>): Value =>
    ({ ...stored, [first]: bitsOf(stored[first]) }) as Value;
  return {
    size: rows.size,
    read: (reader) => numbered(rows.read(reader)),
    write(writer, value): void {
      const numbers: unknown = value?.[first];
      if (!(numbers instanceof Int32Array)) writer.refuse('an Int32Array', first);
      const { buffer, byteOffset, length } = numbers as Int32Array;
      rows.write(writer, { ...value, [first]: new Float32Array(buffer, byteOffset, length) });
    },
    blank: () => numbered(rows.blank()),
  };
}

const BULK_TYPES = { u16s: Uint16Array, i16s: Int16Array, u32s: Uint32Array, f32s: Float32Array };

/** Items of `width` numbers, in one array. Their `count` is fixed, or stands before them in that layout. */
export function numberList<Kind extends keyof typeof BULK_TYPES>(
  kind: Kind,
  width: number,
  count: number | Layout<number> | 'to the end',
): Layout<ReturnType<RecordReader[Kind]>> {
  type Numbers = ReturnType<RecordReader[Kind]>;
  const Type = BULK_TYPES[kind];
  const itemSize = width * Type.BYTES_PER_ELEMENT;
  const fixed = typeof count === 'number' ? count : undefined;
  const stored = typeof count === 'object' ? count : undefined;
  return {
    size: stored?.size ?? (fixed ?? 0) * itemSize,
    read(reader): Numbers {
      const items = fixed ?? stored?.read(reader) ?? rowsToEnd(reader, itemSize);
      return reader[kind](reader.checkCount(items, itemSize, 'items') * width) as Numbers;
    },
    write(writer, value): void {
      const items = value instanceof Type ? value.length / width : Number.NaN;
      if (items !== (fixed ?? Math.floor(items))) writer.refuse(`a ${Type.name} with ${width} numbers for each item`);
      stored?.write(writer, items);
      writer.array(value);
    },
    blank: () => new Type((fixed ?? 0) * width) as Numbers,
  };
}
