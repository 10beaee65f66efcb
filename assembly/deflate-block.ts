// Collects the tokens of one deflate block (RFC 1951), and writes them with codes of their own.
//
// A token has 64 bits. The high half has its kind, and the low half its value:
// - a pixel: its bytes;
// - a match: the distance less one, while the high half is the length;
// - a byte: itself.

import { get, increment, makeCodes, set } from './huffman';

const PIXEL: u32 = 0;
const BYTE: u32 = 1;

const END_OF_BLOCK: u32 = 256;
const LITERAL_SYMBOLS: u32 = 286;
const DISTANCE_SYMBOLS: u32 = 30;
const ALL_SYMBOLS: u32 = 316;
const LENGTH_SYMBOLS: u32 = 19;
const MANY_ZEROS: u32 = 18;
/** One less than deflate allows, so that a pixel's four codes fit in a 64-bit word beside the bits that wait. */
const LONGEST_CODE: u32 = 14;
export const LONGEST_MATCH: u32 = 258;

/** Both have the literals and lengths, and then the distances. */
const counts = memory.data(316 * 4, 4);
const codes = memory.data(316 * 4, 4);
const matchCounts = memory.data(259 * 4, 4);
/** For each length of a match, its code with the extra bits. */
const matchCodes = memory.data(259 * 4, 4);
const lengthCounts = memory.data(19 * 4, 4);
const lengthCodes = memory.data(19 * 4, 4);
const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

let output: usize = 0;
let waiting: u64 = 0;
let waitingBits: u32 = 0;

function distanceBitsOf(lessOne: u32): u32 {
  return 30 - clz(lessOne | 2);
}

function distanceSymbolOf(lessOne: u32, bits: u32): u32 {
  return LITERAL_SYMBOLS + bits * 2 + (lessOne >> bits);
}

export function startBlock(): void {
  memory.fill(counts, 0, ALL_SYMBOLS * 4);
  memory.fill(matchCounts, 0, (LONGEST_MATCH + 1) * 4);
}

export function byteToken(byte: u32): u64 {
  increment(counts, byte);
  return (u64(BYTE) << 32) | byte;
}

export function pixelToken(pixel: u32, step: u32): u64 {
  increment(counts, pixel & 255);
  increment(counts, (pixel >> 8) & 255);
  increment(counts, (pixel >> 16) & 255);
  if (step === 4) increment(counts, pixel >> 24);
  return pixel;
}

export function matchToken(length: u32, distance: u32): u64 {
  increment(matchCounts, length);
  increment(counts, distanceSymbolOf(distance - 1, distanceBitsOf(distance - 1)));
  return (u64(length) << 32) | (distance - 1);
}

function lengthBitsOf(length: u32): u32 {
  return length === LONGEST_MATCH ? 0 : 29 - clz((length - 3) | 4);
}

function lengthSymbolOf(length: u32): u32 {
  const bits = lengthBitsOf(length);
  return length === LONGEST_MATCH ? 285 : 257 + bits * 4 + ((length - 3) >> bits);
}

function writeBits(value: u64, count: u32): void {
  waiting |= value << waitingBits;
  waitingBits += count;
  store<u64>(output, waiting);
  output += waitingBits >> 3;
  waiting >>= waitingBits & 56;
  waitingBits &= 7;
}

function writeCode(code: u32): void {
  writeBits(code >> 8, code & 255);
}

/** Goes through the lengths of all codes, either to count their symbols or to write them. */
function visitLengths(writes: bool): void {
  for (let symbol: u32 = 0; symbol < ALL_SYMBOLS; ) {
    let zeros: u32 = 0;
    while (zeros < 138 && symbol + zeros < ALL_SYMBOLS && get(codes, symbol + zeros) === 0) zeros++;
    const isRun = zeros >= 11;
    const item = isRun ? MANY_ZEROS : get(codes, symbol) & 255;
    symbol += isRun ? zeros : 1;
    if (writes) writeCode(get(lengthCodes, item));
    else increment(lengthCounts, item);
    if (writes && isRun) writeBits(zeros - 11, 7);
  }
}

function chooseCodes(): void {
  increment(counts, END_OF_BLOCK);
  for (let length: u32 = 3; length <= LONGEST_MATCH; length++) {
    const symbol = lengthSymbolOf(length);
    set(counts, symbol, get(counts, symbol) + get(matchCounts, length));
  }
  makeCodes(counts, LITERAL_SYMBOLS, LONGEST_CODE, codes);
  makeCodes(counts + LITERAL_SYMBOLS * 4, DISTANCE_SYMBOLS, LONGEST_CODE, codes + LITERAL_SYMBOLS * 4);
  for (let length: u32 = 3; length <= LONGEST_MATCH; length++) {
    const code = get(codes, lengthSymbolOf(length));
    const bits = lengthBitsOf(length);
    set(matchCodes, length, code + bits + (((length - 3) & ((1 << bits) - 1)) << (8 + (code & 255))));
  }
  memory.fill(lengthCounts, 0, LENGTH_SYMBOLS * 4);
  visitLengths(false);
  makeCodes(lengthCounts, LENGTH_SYMBOLS, 7, lengthCodes);
}

function writeHeader(isLast: bool): void {
  writeBits(u32(isLast) | (2 << 1), 3);
  writeBits(LITERAL_SYMBOLS - 257, 5);
  writeBits(DISTANCE_SYMBOLS - 1, 5);
  writeBits(LENGTH_SYMBOLS - 4, 4);
  for (let i: u32 = 0; i < LENGTH_SYMBOLS; i++) writeBits(get(lengthCodes, load<u8>(LENGTH_ORDER + i)) & 255, 3);
  visitLengths(true);
}

/** Does what `writeBits` does, on local copies of the state. A shift by a code takes only that code's length. */
function writeTokens(start: usize, end: usize, step: u32): void {
  let to = output;
  let bits = waiting;
  let count = waitingBits;
  for (let at = start; at < end; at += 8) {
    const value = load<u32>(at);
    const kind = load<u32>(at, 4);
    if (kind === PIXEL) {
      const red = get(codes, value & 255);
      const green = get(codes, (value >> 8) & 255);
      const blue = get(codes, (value >> 16) & 255);
      const alpha = step === 4 ? get(codes, value >> 24) : 0;
      const low = (red >> 8) | ((green >> 8) << red);
      const high = (blue >> 8) | ((alpha >> 8) << blue);
      bits |= (u64(low) | (u64(high) << u64(red + green))) << count;
      count += (red + green + blue + alpha) & 255;
    } else if (kind === BYTE) {
      bits |= u64(get(codes, value) >> 8) << count;
      count += get(codes, value) & 255;
    } else {
      const extraBits = distanceBitsOf(value);
      const length = get(matchCodes, kind);
      const code = get(codes, distanceSymbolOf(value, extraBits));
      const distance = (code >> 8) | ((value & ((1 << extraBits) - 1)) << code);
      bits |= (u64(length >> 8) | (u64(distance) << u64(length))) << count;
      count += ((length + code) & 255) + extraBits;
    }
    store<u64>(to, bits);
    to += count >> 3;
    bits >>= count & 56;
    count &= 7;
  }
  output = to;
  waiting = bits;
  waitingBits = count;
}

/** Writes the tokens from `start` to `end` as whole bytes at `to`, and returns where those end. */
export function writeBlock(start: usize, end: usize, step: u32, isLast: bool, to: usize): usize {
  output = to;
  chooseCodes();
  writeHeader(isLast);
  writeTokens(start, end, step);
  writeCode(get(codes, END_OF_BLOCK));
  // An empty stored block lets the next block start at a whole byte.
  if (!isLast) writeBits(0, 3);
  writeBits(0, (8 - waitingBits) & 7);
  if (!isLast) writeBits(0xffff0000, 32);
  return output;
}
