import { CORE } from '../codes.js';
import { type Place, RelicmeshError } from '../diagnostics.js';

export interface DeflateOptions {
  /** A bare RFC 1951 stream, with no zlib header or checksum. */
  raw?: boolean;
  level?: number;
  dictionary?: Uint8Array;
}

export interface InflateOptions extends Omit<DeflateOptions, 'level'> {
  /** A stream that gives more than this is damaged. */
  maxSize: number;
  place?: Place;
}

export function inflateError(cause: string, place?: Place): RelicmeshError {
  return new RelicmeshError(CORE.BAD_COMPRESSED_DATA, `The compressed data does not unpack: ${cause}.`, place);
}

export const TOO_LONG = 'it is longer than declared';
