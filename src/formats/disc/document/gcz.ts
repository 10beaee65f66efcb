// GCZ: a table of offsets and one of checksums, then blocks that are zlib streams or stored as they are.

import { inflate } from '#deflate';
import { viewOf } from '../../../core/binary/bytes.js';
import { struct } from '../../../core/binary/layout.js';
import { u32 } from '../../../core/binary/layout-values.js';
import type { Context } from '../../../core/context.js';
import { plural } from '../../../core/diagnostics.js';
import { checkRange, type RangedFile, readRange } from '../../../core/files/ranges.js';
import { checkBlockSize, damaged, imageOfBlocks, readHeader } from './blocks.js';
import { u64Little } from './fields.js';

// `console` is unreliable: wit marks GameCube discs as Wii discs.
const HEADER = struct({ magic: u32, console: u32, dataSize: u64Little, size: u64Little, blockSize: u32, count: u32 });
const ADLER_MODULUS = 65_521;
/** So many bytes can be summed within 31 bits. */
const ADLER_STEP = 2048;

function adler32(bytes: Uint8Array): number {
  let [a, b] = [1, 0];
  for (let at = 0; at < bytes.length; ) {
    for (const end = Math.min(bytes.length, at + ADLER_STEP); at < end; at++) {
      a += bytes[at];
      b += a;
    }
    a %= ADLER_MODULUS;
    b %= ADLER_MODULUS;
  }
  return b * 2 ** 16 + a;
}

export async function openGcz(file: RangedFile, context: Context): Promise<RangedFile> {
  const { dataSize, size, blockSize, count } = await readHeader(file, HEADER, 'little', context);
  checkBlockSize(blockSize, context);
  if (size > count * blockSize) throw damaged(`${plural(count, 'block')} cannot hold ${plural(size, 'byte')}.`);
  const dataStart = HEADER.size + 12 * count;
  checkRange(file, dataStart, dataSize, 'The data of the blocks');
  context.budget.spend(12 * count, 'The table of blocks');
  const table = viewOf(await readRange(file, HEADER.size, 12 * count, 'The table of blocks'));
  const highWordOf = (index: number): number => table.getInt32(8 * index + 4, true);
  const offsetOf = (index: number): number =>
    index < count ? table.getUint32(8 * index, true) + (highWordOf(index) & 0x7fff_ffff) * 2 ** 32 : dataSize;
  return imageOfBlocks(file, size, (position) => {
    const index = Math.floor(position / blockSize);
    const [start, offset] = [index * blockSize, dataStart + offsetOf(index)];
    const length = offsetOf(index + 1) - offsetOf(index);
    if (length <= 0 || length > 2 * blockSize) throw damaged(`Block ${index} has a false length.`);
    const decode = (stored: Uint8Array): Uint8Array => {
      // A zlib stream has a checksum of its own.
      if (highWordOf(index) >= 0) return inflate(stored, { maxSize: blockSize, place: { offset } });
      if (adler32(stored) === table.getUint32(8 * count + 4 * index, true)) return new Uint8Array(stored);
      throw damaged(`Block ${index} does not match its checksum.`, offset);
    };
    return { start, size: Math.min(blockSize, size - start), offset, length, decode };
  });
}
