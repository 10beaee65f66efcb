// Filters and deflates a band of a PNG's rows. It matches whole pixels, with one look-up for each, where zlib tries
// at every byte. `npm run build-wasm` compiles it into src/image/png/wasm.ts.

import { byteToken, LONGEST_MATCH, matchToken, pixelToken, startBlock, writeBlock } from './deflate-block';

const WINDOW: u32 = 32768;
const HASH_BITS: u64 = 13;
// biome-ignore lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.
const HASH_FACTOR: u64 = 0x9e3779b97f4a7c15;
const FILTER_SUB: u32 = 1;
/** Words and vectors are read and written past the end of their data, by less than this. */
const SLACK: u32 = 64;
const MOST_HEADER_BYTES: u32 = 1024;

/** For each hash, the address of the last pixel that had it. Its own size puts address 0 out of every window. */
const lastSeen = memory.data(4 << 13, 4);

let rows: usize = 0;
let tokens: usize = 0;
let checksum: u32 = 0;

/**
 * Starts an image whose bands have at most so many pixels and rows. Returns the address at which each band's RGBA
 * pixels are to be put, and at which its deflated bytes will be.
 */
export function startImage(pixelCount: u32, rowCount: u32): usize {
  const band = (__heap_base + 15) & ~15;
  const size = pixelCount * 4 + rowCount;
  // No code has more than two bytes for each byte that it stands for.
  rows = band + size * 2 + MOST_HEADER_BYTES;
  tokens = (rows + size + SLACK) & ~7;
  const pages = i32((tokens + (pixelCount + rowCount) * 8) >> 16) + 1;
  if (pages > memory.size()) memory.grow(pages - memory.size());
  checksum = 1;
  return band;
}

/** The Adler-32 of all the image's filtered rows so far. */
export function adler32(): u32 {
  return checksum;
}

function sumOfLanes(lanes: v128): u32 {
  const pairs = i32x4.add(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

function addToChecksum(start: usize, end: usize): void {
  let low = checksum & 0xffff;
  let high = checksum >> 16;
  let at = start;
  while (at + 16 <= end) {
    // The sums of this many bytes still fit in 32 bits.
    const size = u32(min(end - at, 4096)) & ~15;
    let sums = i32x4.splat(0);
    let earlier = sums;
    let weighted = sums;
    for (const stop = at + size; at < stop; at += 16) {
      const first = v128.load8x8_u(at);
      const second = v128.load8x8_u(at, 8);
      earlier = i32x4.add(earlier, sums);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(first, second), i16x8.splat(1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(first, i16x8(16, 15, 14, 13, 12, 11, 10, 9)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(second, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
    }
    high = (high + low * size + sumOfLanes(earlier) * 16 + sumOfLanes(weighted)) % 65521;
    low = (low + sumOfLanes(sums)) % 65521;
  }
  for (; at < end; at++) {
    low += load<u8>(at);
    high += low;
  }
  checksum = ((high % 65521) << 16) | (low % 65521);
}

/** Takes four pixels at a time. What it writes past a row's end, the next row overwrites. */
function filterRow(from: usize, to: usize, width: u32, step: u32, filter: u32): void {
  const mask = i32x4.splat(filter === FILTER_SUB ? -1 : 0);
  let before = i32x4.splat(0);
  store<u8>(to, filter);
  for (let x: u32 = 0; x < width; x += 4) {
    const pixels = v128.load(from + x * 4);
    const rgba = i8x16.sub(pixels, v128.and(i32x4.shuffle(before, pixels, 3, 4, 5, 6), mask));
    const rgb = i8x16.swizzle(rgba, i8x16(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    v128.store(to + 1 + x * step, step === 4 ? rgba : rgb);
    before = pixels;
  }
}

/** How many bytes of whole pixels are equal at the two addresses, up to `most`. */
function matchLength(at: usize, earlier: usize, most: u32, step: u32): u32 {
  let length: u32 = 0;
  let equal: u32 = 16;
  for (; equal === 16 && length < most; length += equal)
    equal = ctz(~i8x16.bitmask(i8x16.eq(v128.load(at + length), v128.load(earlier + length))));
  length = min(length, most);
  return step === 4 ? length & ~3 : (length / 3) * 3;
}

/** Returns where the tokens end. A match starts with `least` bytes that are equal, and stays within its row. */
function findTokens(end: usize, rowSize: u32, step: u32, least: u32): usize {
  const unused = u64(64 - least * 8);
  let token = tokens;
  memory.fill(lastSeen, 0, 4 << u32(HASH_BITS));
  for (let at = rows; at < end; ) {
    const rowEnd = at + rowSize;
    const hasAbove = at > rows && rowSize <= WINDOW;
    store<u64>(token, byteToken(load<u8>(at++)));
    for (token += 8; at < rowEnd; token += 8) {
      const bytes = load<u64>(at);
      const slot = lastSeen + usize(((bytes << unused) * HASH_FACTOR) >> (64 - HASH_BITS)) * 4;
      const seen = load<usize>(slot);
      store<usize>(slot, at);
      const earlier = hasAbove && load<u64>(at - rowSize) === bytes ? at - rowSize : seen;
      if ((load<u64>(earlier) ^ bytes) << unused === 0 && at - earlier <= WINDOW) {
        const length = inline.always(matchLength(at, earlier, min(u32(rowEnd - at), LONGEST_MATCH), step));
        store<u64>(token, inline.always(matchToken(length, u32(at - earlier))));
        at += length;
      } else {
        store<u64>(token, inline.always(pixelToken(u32(bytes), step)));
        at += step;
      }
    }
  }
  return token;
}

/** Replaces the pixels at `band` with a deflate block, and returns where that ends. `step` is 3 or 4 bytes a pixel. */
export function deflateBand(band: usize, width: u32, height: u32, step: u32, filter: u32, isLast: bool): usize {
  const rowSize = width * step + 1;
  const end = rows + height * rowSize;
  for (let y: u32 = 0; y < height; y++) filterRow(band + y * width * 4, rows + y * rowSize, width, step, filter);
  // Matching reads past the end, where an earlier band's bytes must not sway it.
  store<u64>(end, 0);
  addToChecksum(rows, end);
  startBlock();
  // The differences that a filter leaves have short codes, so there a match of one pixel gains nothing.
  return writeBlock(
    tokens,
    findTokens(end, rowSize, step, filter === FILTER_SUB ? step * 2 : step),
    step,
    isLast,
    band,
  );
}
