// Files that are read in parts, since they may be larger than memory.

import { CORE } from '../codes.js';
import { plural, RelicmeshError } from '../diagnostics.js';

/** A file of which any part can be read. It needs no closing. */
export interface RangedFile {
  size: number;
  /** `length` bytes from `offset` on. Only ranges within the file are asked for. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** Streams are read and written in pieces of this size. */
export const PIECE_SIZE = 2 ** 20;

export function rangesOfBytes(bytes: Uint8Array): RangedFile {
  return { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
}

/** Raises unless the file has that range. `what` starts a sentence. */
export function checkRange({ size }: Pick<RangedFile, 'size'>, offset: number, length: number, what: string): void {
  if (offset >= 0 && length >= 0 && offset + length <= size) return;
  const message = `${what} takes ${plural(length, 'byte')} at offset ${offset}, but the data ends after ${plural(size, 'byte')}.`;
  throw new RelicmeshError(CORE.FILE_CUT_SHORT, message, { offset });
}

/** Exactly the bytes of a range, which may come from a damaged file. `what` starts a sentence. */
export async function readRange(file: RangedFile, offset: number, length: number, what: string): Promise<Uint8Array> {
  checkRange(file, offset, length, what);
  const bytes = length > 0 ? await file.read(offset, length) : new Uint8Array();
  checkRange({ size: offset + bytes.length }, offset, length, what);
  return bytes;
}

/** The first `length` bytes, or all of a shorter file. */
export function readStart(file: RangedFile, length: number): Promise<Uint8Array> {
  return readRange(file, 0, Math.min(length, file.size), "The file's start");
}

/** A part of a file as a file of its own. */
export function partOf(file: RangedFile, start: number, size: number, what: string): RangedFile {
  if (size > 0) checkRange(file, start, size, what);
  return { size, read: async (offset, length) => readRange(file, length > 0 ? start + offset : 0, length, what) };
}

/** All of a file, in pieces of `PIECE_SIZE`. */
export async function* piecesOf(file: RangedFile, what: string): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < file.size; offset += PIECE_SIZE) {
    yield await readRange(file, offset, Math.min(PIECE_SIZE, file.size - offset), what);
  }
}
