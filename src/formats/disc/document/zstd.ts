// The one module that calls fzstd.

import { Decompress } from 'fzstd';
import { ByteReader } from '../../../core/binary/byte-reader.js';
import { concatBytes, hasMagic } from '../../../core/binary/bytes.js';
import { inflateError, TOO_LONG } from '../../../core/binary/deflate-types.js';
import { RelicmeshError } from '../../../core/diagnostics.js';

const MAGIC = '\x28\xb5\x2f\xfd';
const SMALLEST_WINDOW_BITS = 10;
const RUN_BLOCK = 1;
/** No compressor writes blocks that give fewer bytes than this on average. */
const SMALLEST_BLOCK = 256;

/**
 * The first frame, with a header whose window just holds `size` bytes. fzstd allocates the window that a frame asks
 * for, up to 2 GB, and moves all of it after each block.
 */
function frameFor(stored: Uint8Array, size: number): Uint8Array {
  if (!hasMagic(stored, MAGIC)) throw inflateError('it is no Zstandard frame');
  const reader = new ByteReader(stored).seek(MAGIC.length);
  const flags = reader.u8();
  const isOneSegment = (flags >> 5) & 1;
  reader.skip(1 - isOneSegment + [0, 1, 2, 4][flags & 3] + [isOneSegment, 2, 4, 8][flags >> 6]);
  const start = reader.offset;
  for (let head = 0, count = 0; (head & 1) === 0; count++) {
    if (count > size / SMALLEST_BLOCK + 4) throw inflateError(TOO_LONG);
    head = reader.u16() | (reader.u8() << 16);
    reader.skip(((head >> 1) & 3) === RUN_BLOCK ? 1 : head >> 3);
  }
  const window = Math.max(0, Math.ceil(Math.log2(size)) - SMALLEST_WINDOW_BITS) << 3;
  return concatBytes([
    stored.subarray(0, MAGIC.length),
    Uint8Array.of(0, window),
    stored.subarray(start, reader.offset),
  ]);
}

/** Raises unless the data unpacks to exactly `size` bytes. */
export function unpackZstd(stored: Uint8Array, size: number): Uint8Array {
  const frame = frameFor(stored, size);
  const bytes = new Uint8Array(size);
  let done = 0;
  try {
    new Decompress((piece) => {
      if (done + piece.length > size) throw inflateError(TOO_LONG);
      bytes.set(piece, done);
      done += piece.length;
    }).push(frame, true);
  } catch (error) {
    throw error instanceof RelicmeshError ? error : inflateError((error as Error).message);
  }
  if (done < size) throw inflateError('it is shorter than declared');
  return bytes;
}
