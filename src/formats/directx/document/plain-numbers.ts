// The loop that reads most of a text file's bytes: decimals such as "-0.25", between white space and separators.

import { alignUp } from '../../../core/binary/bytes.js';
import { embeddedWasm } from '../../../core/embedded-wasm.js';
import type { ValueRun } from './scanner.js';
import { IS_GAP } from './text-bytes.js';
import { NUMBERS_WASM_BASE64 } from './wasm.js';

/** The exports of assembly/x-numbers.ts. */
interface WasmScanner {
  memory: WebAssembly.Memory;
  allocate(size: number): number;
  scan(from: number, end: number, output: number, spare: number): number;
  numberCount(): number;
}

/** So much of the file is in the WebAssembly's memory at a time. With its numbers, it stays in the processor's cache. */
const WINDOW = 2 ** 13;
/** A scan reads whole blocks of this size, and a part of one more. */
const BLOCK = 64;
const TEXT_SIZE = WINDOW + 2 * BLOCK;
/** Each number takes at least two bytes. */
const MOST_NUMBERS = TEXT_SIZE / 2;
/** It stands after the file's end, so that a number which is cut off there is not taken. */
const NO_DIGIT_OR_GAP = 0xff;

/** Appends plain decimals to `run`, and returns the offset of the first thing that it did not take. */
export type NumberScanner = (from: number, run: ValueRun) => number;

/** Which scanner's text the memory holds. */
let holder: symbol | undefined;

function scannerWithWasm(bytes: Uint8Array, wasm: WasmScanner): NumberScanner {
  const input = wasm.allocate(TEXT_SIZE + MOST_NUMBERS * (8 + 16));
  const output = input + TEXT_SIZE;
  const spare = output + MOST_NUMBERS * 8;
  const text = new Uint8Array(wasm.memory.buffer, input, TEXT_SIZE);
  const numbers = new Float64Array(wasm.memory.buffer, output, MOST_NUMBERS);
  const self = Symbol();
  let windowStart = 0;
  return (from, run) => {
    for (let at = from; ; ) {
      if (holder !== self || at < windowStart || at >= windowStart + WINDOW) {
        const part = bytes.subarray(at, at + TEXT_SIZE);
        text.set(part);
        text.fill(NO_DIGIT_OR_GAP, part.length, part.length + 2 * BLOCK);
        holder = self;
        windowStart = at;
      }
      const start = input + at - windowStart;
      const end = start + alignUp(windowStart + WINDOW - at, BLOCK);
      const stop = wasm.scan(start, end, output, spare);
      const count = wasm.numberCount();
      run.reserve(count).set(numbers.subarray(0, count), run.count);
      run.count += count;
      at += stop - start;
      if (stop < end) return at;
    }
  };
}

const SPACE = 32;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const SEMICOLON = 59;
// Below this, one more digit still fits a 32-bit integer, whose sums are the fastest.
const HAS_ROOM = 100_000_000;
// Up to 15 digits, both a mantissa and its power of ten are exact, so their quotient is rounded rightly.
const MOST_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: MOST_EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** As IS_GAP, without the cost of reading a table. */
const isGap = (byte: number): boolean => byte <= SPACE || byte === COMMA || byte === SEMICOLON;
const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 < 10;

/**
 * Appends plain decimals to `run` while it has room, and returns the offset of the first thing that it did not take.
 * `last` is the file's last gap: stopping there keeps every read in bounds, with no test for each digit.
 * Each `| 0` spares a test for overflow, and the sign is a factor because it cannot be predicted.
 */
function scanWithoutWasm(bytes: Uint8Array, from: number, last: number, run: ValueRun): number {
  const { numbers } = run;
  const room = numbers.length | 0;
  const end = last | 0;
  let count = run.count | 0;
  let start = from | 0;
  while (start < end && count < room) {
    let byte = bytes[start];
    if (isGap(byte)) {
      start = (start + 1) | 0;
      continue;
    }
    const minus = +(byte === MINUS);
    let at = (start + minus) | 0;
    let value = 0;
    for (byte = bytes[at]; isDigit(byte); byte = bytes[at]) {
      value = value * 10 + (byte - ZERO);
      at = (at + 1) | 0;
    }
    let digits = (at - start - minus) | 0;
    if (byte === POINT) {
      const point = at;
      let fraction = 0;
      at = (at + 1) | 0;
      for (byte = bytes[at]; isDigit(byte) && fraction < HAS_ROOM; byte = bytes[at]) {
        fraction = (fraction * 10 + (byte - ZERO)) | 0;
        at = (at + 1) | 0;
      }
      const places = (at - point - 1) | 0;
      const factor = POWERS_OF_TEN[places & MOST_EXACT_DIGITS];
      digits = (digits + places) | 0;
      value = (value * factor + fraction) / factor;
    }
    if (!isGap(byte) || digits === 0 || digits > MOST_EXACT_DIGITS) break;
    numbers[count] = value * (1 - 2 * minus);
    count = (count + 1) | 0;
    start = (at + 1) | 0;
  }
  run.count = count;
  return start;
}

export function numberScannerOf(bytes: Uint8Array): NumberScanner {
  const wasm = embeddedWasm<WasmScanner>(NUMBERS_WASM_BASE64);
  if (wasm) return scannerWithWasm(bytes, wasm);
  const lastGap = bytes.findLastIndex((byte) => IS_GAP[byte] === 1);
  return (from, run) => scanWithoutWasm(bytes, from, lastGap, run);
}
