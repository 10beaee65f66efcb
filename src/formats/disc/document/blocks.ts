// What the containers share: each stores the plain image in blocks, which are decoded as they are asked for.

import type { Layout } from '../../../core/binary/layout.js';
import { RecordReader } from '../../../core/binary/records.js';
import type { Context } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { type RangedFile, readRange } from '../../../core/files/ranges.js';
import { checkSize } from '../../../core/limits.js';
import { Memo } from '../../../core/memo.js';
import { DISC } from '../codes.js';

export const FULL_DISC_SIZE = 1_459_978_240;
export const SECTOR_SIZE = 2 ** 15;
/** Offsets on a disc have 32 bits. */
export const LARGEST_IMAGE = 2 ** 32;
/** Dolphin offers up to 32 MiB. */
const LARGEST_BLOCK = 2 ** 26;
const SMALLEST_BLOCK = 2 ** 9;
const KEPT_BYTES = 2 ** 24;
const LONGEST_READ = 2 ** 23;
/** RVZ pads its blocks to multiples of 4. */
const LARGEST_GAP = 3;

export interface Block {
  /** Its range in the image. */
  start: number;
  size: number;
  /** Its range in the container. A length of 0 means zeros. */
  offset: number;
  length: number;
  /** Gives at least `size` bytes. Without it, the block is stored as it is. */
  decode?(stored: Uint8Array): Uint8Array;
}

export const damaged = (message: string, offset?: number): RelicmeshError =>
  new RelicmeshError(DISC.DAMAGED, message, offset === undefined ? undefined : { offset });

export function checkImageSize(size: number): void {
  if (size > LARGEST_IMAGE) throw damaged(`The header gives ${plural(size, 'byte')}, more than a GameCube disc has.`);
}

export function checkBlockSize(size: number, { limits }: Context): void {
  if (size < SMALLEST_BLOCK || size > LARGEST_BLOCK)
    throw damaged(`The header gives blocks of ${plural(size, 'byte')}.`);
  checkSize(size, 'A block of the image', limits);
}

export async function readHeader<Value>(
  file: RangedFile,
  layout: Layout<Value>,
  order: 'little' | 'big',
  context: Context,
): Promise<Value> {
  return layout.read(new RecordReader(await readRange(file, 0, layout.size, 'The header'), order, context));
}

/** The part of a block that is stored as it is, from `start` to at most `end`. */
function narrowed(block: Block, start: number, end: number): Block {
  const size = Math.min(end, block.start + block.size) - start;
  return { start, size, offset: block.offset + start - block.start, length: block.length && size };
}

/** Blocks that follow one another in the container are read together, which saves requests and lookups. */
function runsOf(blocks: Block[]): Block[][] {
  const runs: Block[][] = [];
  let [start, end] = [0, -Infinity];
  for (const block of blocks) {
    if (block.offset < end || block.offset > end + LARGEST_GAP || end - start > LONGEST_READ) {
      runs.push([]);
      start = block.offset;
    }
    runs[runs.length - 1].push(block);
    end = block.offset + block.length;
  }
  return runs;
}

/** The plain image. `blockAt` gives the block that holds a position in it. */
export function imageOfBlocks(file: RangedFile, size: number, blockAt: (position: number) => Block): RangedFile {
  const decoded = new Memo<Uint8Array>(KEPT_BYTES, ({ length }) => length);
  // The stored bytes are read even for a block that is kept, so that each job's lookups name all that it depends on.
  async function read(start: number, length: number): Promise<Uint8Array> {
    const end = start + length;
    const blocks: Block[] = [];
    for (let at = start; at < end; ) {
      const block = blockAt(at);
      if (block.length > 0) blocks.push(block.decode ? block : narrowed(block, at, end));
      at = block.start + block.size;
    }
    const bytes = new Uint8Array(length);
    for (const run of runsOf(blocks)) {
      const [{ offset }, last] = [run[0], run[run.length - 1]];
      const span = await readRange(file, offset, last.offset + last.length - offset, 'A block of the image');
      for (const { decode, ...block } of run) {
        const stored = span.subarray(block.offset - offset, block.offset - offset + block.length);
        const data = decode ? await decoded.get(String(block.start), async () => decode(stored)) : stored;
        if (data.length < block.size) throw damaged('A block of the image is too short.', block.offset);
        const from = Math.max(start, block.start);
        bytes.set(data.subarray(from - block.start, Math.min(block.size, end - block.start)), from - start);
      }
    }
    return bytes;
  }
  return { size, read };
}
