// Where each part goes on a new disc.

import { alignUp } from '../../../core/binary/bytes.js';
import { maxOf } from '../../../core/collections.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { DISC } from '../codes.js';
import { FULL_DISC_SIZE, SECTOR_SIZE } from '../document/blocks.js';

/** The drive reads from multiples of 4, and into memory in steps of 32. */
const LEAST_ALIGNMENT = 4;
const NEW_ALIGNMENT = 32;

export interface Part {
  /** Where it was; 0 for a new one. */
  offset: number;
  size: number;
  /** The program and the file table stay where they are when they grow, and the files in their way move. */
  isSystem?: boolean;
  /** Streamed audio must start on a sector. */
  isAudio?: boolean;
}

type Offsets = Map<Part, number>;

function alignmentOf({ offset, isAudio }: Part): number {
  if (isAudio) return SECTOR_SIZE;
  return offset === 0 ? NEW_ALIGNMENT : Math.max(LEAST_ALIGNMENT, (offset | SECTOR_SIZE) & -(offset | SECTOR_SIZE));
}

/** What still fits stays. The others start on a sector, in the first gap that holds them or at the end. */
function placeInGaps(parts: Part[], start: number): Offsets {
  const offsets: Offsets = new Map();
  const gaps: { start: number; end: number }[] = [];
  let end = start;
  parts.forEach((part, i) => {
    const { offset, size, isSystem } = part;
    const next = parts[i + 1]?.offset || Infinity;
    // Of files that shared their bytes, the last keeps the place.
    if (offset < end || offset % alignmentOf(part) !== 0 || (offset + size > next && !isSystem)) return;
    if (offset - end >= SECTOR_SIZE && !isSystem) gaps.push({ start: end, end: offset });
    offsets.set(part, offset);
    end = offset + size;
  });
  gaps.push({ start: end, end: Infinity });
  for (const part of parts.filter((each) => !offsets.has(each))) {
    const gap = gaps.find((each) => alignUp(each.start, SECTOR_SIZE) + part.size <= each.end) ?? gaps[gaps.length - 1];
    offsets.set(part, alignUp(gap.start, SECTOR_SIZE));
    gap.start = alignUp(gap.start, SECTOR_SIZE) + part.size;
  }
  return offsets;
}

/** One after another, each aligned as it was. */
function placeClosely(parts: Part[], start: number): Offsets {
  let end = start;
  return new Map(
    parts.map((part) => {
      const offset = alignUp(end, alignmentOf(part));
      end = offset + part.size;
      return [part, offset];
    }),
  );
}

/** The offset of each part that is not empty, from `start` on, and the size of the image. */
export function place(all: Part[], start: number): { offsets: Offsets; size: number } {
  const orderOf = ({ offset }: Part): number => offset || Number.MAX_SAFE_INTEGER;
  const parts = all.filter(({ size }) => size > 0).sort((a, b) => orderOf(a) - orderOf(b));
  let size = 0;
  for (const placeAll of [placeInGaps, placeClosely]) {
    const offsets = placeAll(parts, start);
    size = maxOf(offsets, ([part, offset]) => alignUp(offset + part.size, SECTOR_SIZE));
    if (size <= FULL_DISC_SIZE) return { offsets, size };
  }
  throw new RelicmeshError(DISC.FULL, `The files take ${plural(size - FULL_DISC_SIZE, 'byte')} more than a disc has.`);
}
