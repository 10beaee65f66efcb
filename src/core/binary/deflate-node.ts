import { deflateRawSync, deflateSync, inflateRawSync, inflateSync } from 'node:zlib';
import { bytesOf } from './bytes.js';
import { type DeflateOptions, type InflateOptions, inflateError, TOO_LONG } from './deflate-types.js';

// Several times as fast as the portable one.
export { crc32 } from 'node:zlib';

export function deflate(bytes: Uint8Array, { raw, level, dictionary }: DeflateOptions = {}): Uint8Array {
  return bytesOf((raw ? deflateRawSync : deflateSync)(bytes, { level, dictionary }));
}

export function inflate(bytes: Uint8Array, { raw, dictionary, maxSize, place }: InflateOptions): Uint8Array {
  let output: Uint8Array;
  try {
    // One chunk of the right size saves joining many; the cap keeps a false size from costing memory.
    const chunkSize = Math.min(maxSize, bytes.length * 16) + 64;
    output = (raw ? inflateRawSync : inflateSync)(bytes, { dictionary, chunkSize, maxOutputLength: maxSize + 1 });
  } catch (error) {
    throw inflateError(error instanceof RangeError ? TOO_LONG : (error as Error).message, place);
  }
  if (output.length > maxSize) throw inflateError(TOO_LONG, place);
  return bytesOf(output);
}
