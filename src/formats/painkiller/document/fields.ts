// The small fields that all of Painkiller's files share.

import type { Layout } from '../../../core/binary/layout.js';
import { countedText, floats } from '../../../core/binary/layout-values.js';
import { RecordReader, RecordWriter } from '../../../core/binary/records.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import type { Place } from '../../../core/diagnostics.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { PAINKILLER } from '../codes.js';

/** Latin-1 text. An empty name is stored in two ways: `''` is a lone NUL, and `null` is no bytes at all. */
export type StoredName = string | null;

export const MATRIX_FLOATS = 16;
const BOX_FLOATS = 6;
export const MAX_U16 = 0xffff;

/** The name as the game reads it, which is up to the first NUL. */
export function textOf(name: StoredName): string {
  return name?.includes('\0') ? name.slice(0, name.indexOf('\0')) : (name ?? '');
}

export const NAME: Layout<StoredName> = {
  size: 4,
  read(reader): StoredName {
    const { offset } = reader;
    const text = countedText.read(reader);
    if (text === '' || text.endsWith('\0')) return text === '' ? null : text.slice(0, -1);
    const place = (): Place => ({ ...reader.place, offset });
    reader.context.report.add(PAINKILLER.NAME_UNTERMINATED, `${quote(text)} has no final NUL.`, { place });
    return text;
  },
  write(writer, name): void {
    if (name !== null && typeof name !== 'string') writer.refuse('a string or null');
    countedText.write(writer, name === null ? '' : `${name}\0`);
  },
  blank: () => '',
};

export const MATRIX = floats(MATRIX_FLOATS);
export const BOX = floats(BOX_FLOATS);

export function openReader(bytes: Uint8Array, options?: DocumentOptions): RecordReader {
  const context = createContext(options);
  checkSize(bytes.length, 'The file', context.limits);
  return new RecordReader(bytes, 'little', context);
}

export function openWriter({ report }: DocumentOptions = {}): RecordWriter {
  return new RecordWriter('little', PAINKILLER.BAD_DOCUMENT, { report });
}

/** The bytes up to `end`, which no record accounts for, as a field to spread into a record. */
export function readUnused(reader: RecordReader, end = reader.bytes.length): { unused?: Uint8Array } {
  const size = end - reader.offset;
  if (size === 0) return {};
  reader.context.report.add(PAINKILLER.BYTES_UNUSED, `Passed over ${plural(size, 'byte')}.`, { place: reader.place });
  return { unused: reader.field('unused', () => reader.copy(size)) };
}
