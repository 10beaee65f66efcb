import { Inflate, deflate as pakoDeflate } from 'pako';
import { concatBytes } from './bytes.js';
import { type DeflateOptions, type InflateOptions, inflateError, TOO_LONG } from './deflate-types.js';

export { crc32 } from './bytes.js';

/** Gives the same bytes as stock zlib, which Node's own build does not. */
export function deflate(bytes: Uint8Array, { raw = false, level = 6, dictionary }: DeflateOptions = {}): Uint8Array {
  return pakoDeflate(bytes, { raw, level, legacyHash: true, ...(dictionary && { dictionary }) });
}

export function inflate(bytes: Uint8Array, { raw = false, dictionary, maxSize, place }: InflateOptions): Uint8Array {
  const inflater = new Inflate({ raw, ...(dictionary && { dictionary }) });
  const chunks: Uint8Array[] = [];
  let size = 0;
  inflater.onData = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > maxSize) throw inflateError(TOO_LONG, place);
    chunks.push(chunk);
  };
  inflater.push(bytes, true);
  if (inflater.err || !inflater.ended) throw inflateError(inflater.msg || 'unexpected end of file', place);
  return concatBytes(chunks);
}
