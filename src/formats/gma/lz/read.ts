import { ByteReader } from '../../../core/byte-reader.js';
import { CORE } from '../../../core/codes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { LZ } from '../codes.js';
import { LZ_BEST_RATIO, LZ_HEADER_SIZE } from '../sniff.js';
import { type LzDocument, RING_SIZE, RING_START, SHORTEST_MATCH } from './types.js';

/** Fills `output`, and returns where the stream ends. */
function unpack(bytes: Uint8Array, output: Uint8Array): number {
  let at = LZ_HEADER_SIZE;
  let out = 0;
  // A 1 above the eight flags shows when they are used up.
  for (let flags = 1; out < output.length && at < bytes.length; flags >>= 1) {
    if (flags === 1) flags = bytes[at++] | 0x100;
    if (flags & 1) {
      output[out++] = bytes[at++];
      continue;
    }
    const place = bytes[at] | ((bytes[at + 1] & 0xf0) << 4);
    const distance = ((out + RING_START - place - 1) & (RING_SIZE - 1)) + 1;
    const end = Math.min(output.length, out + (bytes[at + 1] & 15) + SHORTEST_MATCH);
    for (; out < end; out++) if (out >= distance) output[out] = output[out - distance];
    at += 2;
  }
  if (out < output.length || at > bytes.length) {
    const message = `The stream ends before it has given its ${plural(output.length, 'byte')}.`;
    throw new RelicmeshError(CORE.BAD_COMPRESSED_DATA, message, { offset: bytes.length });
  }
  return at;
}

/** Which game's header an .lz file has. `streamEnd` tells where a file that was padded really ends. */
export function variantOf(bytes: Uint8Array, streamEnd = bytes.length): LzDocument['variant'] {
  const stated = new ByteReader(bytes).u32();
  if (stated === bytes.length) return 'smb';
  return [bytes.length, streamEnd].includes(stated + LZ_HEADER_SIZE) ? 'fzero' : 'smb';
}

/** Unpacks an .lz file of either game. */
export function readLz(bytes: Uint8Array, options: DocumentOptions = {}): LzDocument {
  const reader = new ByteReader(bytes);
  const [packed, unpacked] = [reader.u32(), reader.u32()];
  if (packed > bytes.length || unpacked > packed * LZ_BEST_RATIO) {
    const sizes = `${plural(packed, 'byte')} that unpack to ${plural(unpacked, 'byte')}`;
    reader.seek(0).fail(LZ.BAD_HEADER, `The header states ${sizes}; the file has ${plural(bytes.length, 'byte')}.`);
  }
  checkSize(unpacked, 'The unpacked file', createContext(options).limits, { offset: 4 });
  const content = new Uint8Array(unpacked);
  return { variant: variantOf(bytes, unpack(bytes, content)), content };
}
