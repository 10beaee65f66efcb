// RVZ, as Dolphin's docs/WiaAndRvz.md describes it: ranges of the disc, each made of groups that are compressed apart.

import { viewOf } from '../../../core/binary/bytes.js';
import { readRecords, struct, type ValueOf } from '../../../core/binary/layout.js';
import { bytes, u32 } from '../../../core/binary/layout-values.js';
import { RecordReader } from '../../../core/binary/records.js';
import type { Context } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { checkRange, type RangedFile, readRange } from '../../../core/files/ranges.js';
import { DISC } from '../codes.js';
import {
  type Block,
  checkBlockSize,
  checkImageSize,
  damaged,
  imageOfBlocks,
  readHeader,
  SECTOR_SIZE,
} from './blocks.js';
import { u64Big } from './fields.js';
import { expandRuns } from './junk.js';

const SHA1 = bytes(20);
const TABLE = struct({ count: u32, offset: u64Big, length: u32 });
const HEADER = struct({
  magic: u32,
  version: u32,
  versionNeeded: u32,
  restSize: u32,
  restHash: SHA1,
  size: u64Big,
  fileSize: u64Big,
  hash: SHA1,
  console: u32,
  method: u32,
  level: u32,
  groupSize: u32,
  /** It stands in for the same bytes of the first group. */
  discStart: bytes(0x80),
  partitions: bytes(36),
  ranges: TABLE,
  groups: TABLE,
});
const RANGE = struct({ start: u64Big, size: u64Big, firstGroup: u32, groupCount: u32 });
/** Its offset in words, its length with a flag for compression, and the length of its runs if it has any. */
const GROUP_SIZE = 12;

const VERSION = 0x0100_0000;
const WII = 2;
const [STORED, ZSTD] = [0, 5];
const OTHER_METHODS = [undefined, 'purge', 'bzip2', 'LZMA', 'LZMA2'];
/** Dolphin writes one range for a GameCube disc. */
const MOST_RANGES = 256;

type Header = ValueOf<typeof HEADER>;
type Unpack = (stored: Uint8Array, size: number) => Uint8Array;

function checkHeader(header: Header, file: RangedFile, context: Context): void {
  const { method, size, groupSize, ranges, groups } = header;
  if (header.console === WII) throw new RelicmeshError(DISC.NOT_GAMECUBE, 'It is a Wii disc.');
  if (header.versionNeeded > VERSION) throw new RelicmeshError(DISC.UNSUPPORTED, 'It is of a later version of RVZ.');
  if (method !== STORED && method !== ZSTD) {
    throw new RelicmeshError(DISC.UNSUPPORTED, `It is compressed with ${OTHER_METHODS[method] ?? `method ${method}`}.`);
  }
  checkRange(file, 0, header.fileSize, 'The image');
  checkImageSize(size);
  checkBlockSize(groupSize, context);
  const fullGroups = size / Math.max(groupSize, SECTOR_SIZE);
  if (ranges.count > MOST_RANGES || groups.count > fullGroups + 2 * ranges.count || groups.count * groupSize < size) {
    const counts = `${plural(ranges.count, 'range')} and ${plural(groups.count, 'group')}`;
    throw damaged(`The header gives ${counts} for ${plural(size, 'byte')}.`);
  }
}

function blockOf(groups: DataView, index: number, start: number, size: number, unpack: Unpack): Block {
  const [words, stored, runsSize] = [0, 4, 8].map((at) => groups.getUint32(GROUP_SIZE * index + at));
  const [offset, length, isCompressed] = [4 * words, stored & 0x7fff_ffff, stored >>> 31 === 1];
  if (Math.max(length, runsSize) > 2 * size + SECTOR_SIZE) throw damaged(`Group ${index} has a false length.`);
  const decode = (data: Uint8Array): Uint8Array => {
    const plain = isCompressed ? unpack(data, runsSize || size) : new Uint8Array(data);
    return runsSize > 0 ? expandRuns(plain, size, start) : plain;
  };
  return { start, size, offset, length, decode };
}

export async function openRvz(file: RangedFile, context: Context): Promise<RangedFile> {
  const header = await readHeader(file, HEADER, 'big', context);
  checkHeader(header, file, context);
  const { size, groupSize, discStart } = header;
  const unpack: Unpack = header.method === ZSTD ? (await import('./zstd.js')).unpackZstd : (stored) => stored;
  const readTable = async ({ count, offset, length }: Header['ranges'], itemSize: number): Promise<Uint8Array> => {
    if (length > 2 * count * itemSize + SECTOR_SIZE) throw damaged('A table has a false length.', offset);
    const table = unpack(await readRange(file, offset, length, 'A table'), count * itemSize);
    if (table.length < count * itemSize) throw damaged('A table is too short.', offset);
    return table;
  };
  const reader = new RecordReader(await readTable(header.ranges, RANGE.size), 'big', context);
  const ranges = readRecords(reader, 'ranges', RANGE, header.ranges.count).map((range) => ({
    ...range,
    start: range.start - (range.start % SECTOR_SIZE),
    end: range.start + range.size,
  }));
  const groups = viewOf(await readTable(header.groups, GROUP_SIZE));
  const image = imageOfBlocks(file, size, (position) => {
    const range = ranges.find(({ start, end }) => start <= position && position < end);
    const step = range ? Math.floor((position - range.start) / groupSize) : 0;
    if (!range || step >= range.groupCount || range.firstGroup + step >= header.groups.count) {
      throw damaged(`No group holds byte ${position} of the disc.`);
    }
    const start = range.start + step * groupSize;
    return blockOf(groups, range.firstGroup + step, start, Math.min(groupSize, range.end - start), unpack);
  });
  return {
    size,
    async read(offset, length): Promise<Uint8Array> {
      const data = await image.read(offset, length);
      data.set(discStart.subarray(offset, offset + length));
      return data;
    },
  };
}
