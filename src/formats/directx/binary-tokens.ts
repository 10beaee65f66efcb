import type { ByteReader } from '../../core/byte-reader.js';
import type { ByteWriter } from '../../core/byte-writer.js';

export const TOKEN = { name: 1, string: 2, integer: 3, guid: 5, integers: 6, floats: 7, comma: 19, semicolon: 20 };

const numberedFrom = (first: number, words: string): [number, string][] =>
  words.split(' ').map((word, i) => [first + i, word]);

export const SYMBOLS: ReadonlyMap<number, string> = new Map(numberedFrom(10, '{ } ( ) [ ] < > .'));

export const KEYWORDS: ReadonlyMap<number, string> = new Map([
  [31, 'template'],
  ...numberedFrom(40, 'WORD DWORD FLOAT DOUBLE CHAR UCHAR SWORD SDWORD VOID STRING UNICODE CSTRING array'),
]);

/** The first three groups of a GUID are little-endian numbers. The same order undoes itself. */
const GUID_ORDER = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15];

export function readGuid(reader: ByteReader): string {
  const bytes = reader.view(16);
  const digits = GUID_ORDER.map((at) => bytes[at].toString(16).padStart(2, '0')).join('');
  return digits.toUpperCase().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function writeGuid(writer: ByteWriter, guid: string): void {
  const digits = guid.replaceAll('-', '');
  for (const at of GUID_ORDER) writer.u8(Number.parseInt(digits.slice(at * 2, at * 2 + 2), 16));
}
