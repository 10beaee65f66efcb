// CISO: a map of the blocks that are not all zeros, then those blocks.

import { struct } from '../../../core/binary/layout.js';
import { bytes, u32 } from '../../../core/binary/layout-values.js';
import type { Context } from '../../../core/context.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { checkRange, type RangedFile } from '../../../core/files/ranges.js';
import { DISC } from '../codes.js';
import { checkBlockSize, FULL_DISC_SIZE, imageOfBlocks, LARGEST_IMAGE, readHeader } from './blocks.js';

const START = struct({ magic: u32, blockSize: u32 });
const HEADER = struct({ ...START.fields, map: bytes(0x8000 - START.size) });
/** What the unrelated CSO has in place of the block size. */
const CSO_HEADER_SIZES = [0, 24];

export async function openCiso(file: RangedFile, context: Context): Promise<RangedFile> {
  if (CSO_HEADER_SIZES.includes((await readHeader(file, START, 'little', context)).blockSize)) {
    throw new RelicmeshError(DISC.NOT_GAMECUBE, 'It is a PSP or PlayStation 2 (PS2) disc, compressed as CSO.');
  }
  const { blockSize, map } = await readHeader(file, HEADER, 'little', context);
  checkBlockSize(blockSize, context);
  let end = HEADER.size;
  const offsets = Array.from(map, (isStored) => {
    if (isStored) end += blockSize;
    return isStored ? end - blockSize : 0;
  });
  // Some tools leave out the padding of the last block.
  if (end - blockSize >= file.size) checkRange(file, HEADER.size, end - HEADER.size, 'The data of the blocks');
  // No length is recorded, and a file may end in blocks that are left out.
  const size = Math.min(LARGEST_IMAGE, Math.max(FULL_DISC_SIZE, (offsets.findLastIndex(Boolean) + 1) * blockSize));
  return imageOfBlocks(file, size, (position) => {
    const index = Math.floor(position / blockSize);
    const offset = offsets[index] ?? 0;
    return { start: index * blockSize, size: blockSize, offset, length: offset && blockSize };
  });
}
