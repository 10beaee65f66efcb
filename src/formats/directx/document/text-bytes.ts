// The lexical facts of text .x.
import type { Place } from '../../../core/diagnostics.js';
import { decodeLatin1 } from '../../../core/text/text.js';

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
