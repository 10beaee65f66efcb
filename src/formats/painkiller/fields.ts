// The small fields that all of Painkiller's files share.
import type { ByteReader } from '../../core/byte-reader.js';
import type { ByteWriter } from '../../core/byte-writer.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../core/diagnostics.js';
import { decodeLatin1, encodeLatin1 } from '../../core/text.js';
import { PAINKILLER } from './codes.js';

/** Latin-1 text. An empty name is stored in two ways: `''` is a lone NUL, and `null` is no bytes at all. */
export type StoredName = string | null;

export const MATRIX_FLOATS = 16;
export const BOX_FLOATS = 6;
export const MAX_U16 = 0xffff;

/** The name as the game reads it, which is up to the first NUL. */
export function textOf(name: StoredName): string {
  return name?.includes('\0') ? name.slice(0, name.indexOf('\0')) : (name ?? '');
}

export function readName(reader: ByteReader, report: Reporter): StoredName {
  const { bytes, place } = reader;
  const start = reader.skip(reader.count(1, 'characters'));
  const end = reader.offset;
  if (start === end) return null;
  if (bytes[end - 1] === 0) return decodeLatin1(bytes, start, end - 1);
  const text = decodeLatin1(bytes, start, end);
  report.add(PAINKILLER.NAME_UNTERMINATED, `${quote(text)} has no final NUL.`, { place });
  return text;
}

export function writeName(writer: ByteWriter, name: StoredName, report: Reporter): void {
  const bytes = encodeLatin1(name === null ? '' : `${name}\0`, report);
  writer.u32(bytes.length).bytes(bytes);
}

/** Reads a count, and then that many items of at least `itemSize` bytes. `field` is the list's path, for errors. */
export function readList<Item>(
  reader: ByteReader,
  field: string,
  itemSize: number,
  readItem: (index: number) => Item,
): Item[] {
  reader.field = field;
  return Array.from({ length: reader.count(itemSize, 'items') }, (_, index) => {
    reader.field = `${field}[${index}]`;
    return readItem(index);
  });
}

export function readIndices(reader: ByteReader): Uint16Array {
  return reader.u16s(reader.count(2, 'indices'));
}

export function writeIndices(writer: ByteWriter, indices: Uint16Array): void {
  writer.u32(indices.length).array(indices);
}

/** Reads a count, and then that many items of `width` floats. */
export function readVectors(reader: ByteReader, width: number, items: string): Float32Array {
  return reader.f32s(reader.count(width * 4, items) * width);
}

export function writeVectors(writer: ByteWriter, values: Float32Array, width: number, field: string): void {
  const count = Math.ceil(values.length / width);
  writer.u32(count).array(sized(values, count * width, field));
}

/** The bytes up to `end`, which no record accounts for; undefined when there are none. */
export function readUnused(reader: ByteReader, end: number, report: Reporter): Uint8Array | undefined {
  const { place, offset } = reader;
  if (end === offset) return undefined;
  report.add(PAINKILLER.BYTES_UNUSED, `Passed over ${plural(end - offset, 'byte')}.`, { place });
  return reader.copy(end - offset);
}

export function badDocument(field: string, fault: string): RelicmeshError {
  return new RelicmeshError(PAINKILLER.BAD_DOCUMENT, `${field} ${fault}.`, { field });
}

/** The values, once it is sure that there are as many as the format has room for. */
export function sized<Values extends ArrayLike<number>>(values: Values, length: number, field: string): Values {
  if (values.length !== length) throw badDocument(field, `has ${plural(values.length, 'number')}, not ${length}`);
  return values;
}

/** The value, once it is sure to fit its field. */
export function atMost(value: number, most: number, field: string): number {
  if (!(value >= 0 && value <= most)) throw badDocument(field, `is ${value}, but must be from 0 to ${most}`);
  return value;
}
