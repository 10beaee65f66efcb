// The lexical facts of text .x, and the loop that reads most of its bytes.
import type { Place } from '../../../core/diagnostics.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import type { ValueRun } from './scanner.js';

export const byteOf = (character: string): number => character.charCodeAt(0);

function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256).fill(1, 0, byteOf(' ') + 1);
  for (const character of characters) set[byteOf(character)] = 1;
  return set;
}

/** Exporters add and drop separators at will, so they count as white space and the counts drive. */
export const IS_GAP = byteSet(',;');
export const ENDS_WORD = byteSet(',;{}"');
export const ENDS_TEMPLATE_WORD = byteSet(',;{}"[]<');

export const isLineBreak = (byte: number): boolean => byte === 10 || byte === 13;

export function startsComment(bytes: Uint8Array, at: number): boolean {
  return bytes[at] === 35 || (bytes[at] === 47 && bytes[at + 1] === 47);
}

export function endOfLine(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && !isLineBreak(bytes[at])) at++;
  return at;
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
export function scanPlainNumbers(bytes: Uint8Array, from: number, last: number, run: ValueRun): number {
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

export function lineAndColumn(bytes: Uint8Array, offset: number): Place {
  let line = 1;
  let lineStart = 0;
  for (let at = 0; at < offset; at++) {
    if (bytes[at] !== 10 && (bytes[at] !== 13 || bytes[at + 1] === 10)) continue;
    line++;
    lineStart = at + 1;
  }
  return { line, column: offset - lineStart + 1 };
}

/** From each line, the part from the character before its first non-ASCII byte on, unless that is in a comment. */
export function nonAsciiSamples(bytes: Uint8Array): Uint8Array[] {
  const samples: Uint8Array[] = [];
  let isInString = false;
  for (let at = 0; at < bytes.length; at++) {
    if (bytes[at] === byteOf('"')) isInString = !isInString;
    const isComment = !isInString && startsComment(bytes, at) && ENDS_WORD[bytes[at - 1]] === 1;
    if (!(isComment || bytes[at] >= 0x80 || isLineBreak(bytes[at]))) continue;
    const end = endOfLine(bytes, at);
    if (bytes[at] >= 0x80) samples.push(bytes.subarray(at - 1, end));
    [at, isInString] = [end, false];
  }
  return samples;
}

/** Whether numbers such as "0,5;" and "1,000000" outnumber those with a point. */
export function hasDecimalCommas(bytes: Uint8Array): boolean {
  const text = decodeLatin1(bytes.subarray(0, 2 ** 20)).replace(/"[^"\r\n]*"|(\/\/|#).*/g, '');
  const countOf = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return countOf(/\d,0\d|;-?\d+,\d+(?=;)/g) > countOf(/\d\.\d/g);
}
