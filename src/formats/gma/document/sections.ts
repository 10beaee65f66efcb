// What lies between the parts of a file, and in which order they come. Both are kept only where they are unusual.

import { alignUp } from '../../../core/binary/bytes.js';
import type { RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import { plural } from '../../../core/diagnostics.js';
import { decodeLatin1 } from '../../../core/text/text.js';

/** The GameCube reads from the disc, and feeds its GPU, in blocks of this size. */
export const ALIGNMENT = 32;
export const LONGEST_NAME = 1024;

export function paddingAfter(size: number): number {
  return alignUp(size, ALIGNMENT) - size;
}

/** Reads on to `end`. Undefined when that passes just the usual number of zeros. */
export function readGap(reader: RecordReader, end: number, usualSize = 0): Uint8Array | undefined {
  if (end < reader.offset)
    reader.fail(CORE.OFFSET_OUT_OF_RANGE, `Offset ${end} points back into what comes before it.`);
  const gap = reader.copy(end - reader.offset);
  return gap.length === usualSize && gap.every((byte) => byte === 0) ? undefined : gap;
}

export function writeGap(writer: RecordWriter, gap: Uint8Array | undefined, usualSize = 0): void {
  if (gap) writer.bytes(gap);
  else writer.reserve(usualSize);
}

/** For each distinct start, in file order, a reader that stands there and ends where the next part begins. */
export function splitAt(file: RecordReader, starts: number[]): Map<number, RecordReader> {
  const sorted = [...new Set(starts)].sort((a, b) => a - b);
  const outside = sorted.find((start) => start < file.offset || start > file.bytes.length);
  if (outside !== undefined) {
    const data = `the data, which runs from ${file.offset} to ${file.bytes.length}`;
    file.fail(CORE.OFFSET_OUT_OF_RANGE, `Offset ${outside} lies outside ${data}.`);
  }
  return new Map(sorted.map((start, i) => [start, file.part(start, sorted[i + 1])]));
}

/** The numbers of the entries that have a start, in file order. Undefined when that is their own order. */
export function unusualOrder(starts: (number | undefined)[]): number[] | undefined {
  const filled = starts.flatMap((start, entry) => (start === undefined ? [] : [{ start, entry }]));
  const sorted = filled.toSorted((a, b) => a.start - b.start);
  return sorted.every((item, i) => item === filled[i]) ? undefined : sorted.map(({ entry }) => entry);
}

/** The entries' parts, each once: first in `order`, then whichever that leaves out. */
export function inFileOrder<Part>(parts: (Part | null)[], order: number[] = []): Part[] {
  return [...new Set([...order.map((entry) => parts[entry] ?? null), ...parts])].filter((part) => part !== null);
}

/** The NUL-terminated name at an offset, one character a byte. Undefined when it has no end. */
export function nameAt(bytes: Uint8Array, offset: number): string | undefined {
  const length = bytes.subarray(offset, offset + LONGEST_NAME + 1).indexOf(0);
  return length < 0 ? undefined : decodeLatin1(bytes, offset, offset + length);
}

export function readName(reader: RecordReader, offset: number): string {
  const name = nameAt(reader.bytes, offset);
  const message = (): string =>
    `The name at ${offset} does not end within the file and ${plural(LONGEST_NAME, 'byte')}.`;
  return name ?? reader.fail(CORE.OFFSET_OUT_OF_RANGE, message());
}
