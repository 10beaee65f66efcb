// Neither a stage definition nor a course has a signature, but each has offsets that never vary.
import { viewOf } from '../../../../core/binary/bytes.js';

const STAGE_HEADER_SIZE = 0xa0;
export const SECOND_GAME_HEADER_SIZE = 0x89c;
const COURSE_HEADER_SIZE = 0xf8;
const LATEST_SECOND = 2 ** 20;

export function looksLikeStage(bytes: Uint8Array): boolean {
  return isFirstGame(bytes) || isSecondGame(bytes);
}

function isFirstGame(bytes: Uint8Array): boolean {
  if (bytes.length < STAGE_HEADER_SIZE) return false;
  const view = viewOf(bytes);
  const hasLoop = [0, 4].every((at) => Math.abs(view.getInt32(at)) <= LATEST_SECOND);
  // In a plain table of rising offsets, the word that stands for the groups would be less than the next.
  const [groups, starts, fallOut] = [0x0c, 0x10, 0x14].map((at) => view.getUint32(at));
  return hasLoop && starts === STAGE_HEADER_SIZE && fallOut > starts && (groups === 0 || groups > starts);
}

/** Super Monkey Ball 2 stores the loop as floats, and Deluxe does so in the other byte order. */
export function isSecondGame(bytes: Uint8Array, isLittle = false): boolean {
  if (bytes.length < SECOND_GAME_HEADER_SIZE) return false;
  const view = viewOf(bytes);
  const [first, last] = [0, 4].map((at) => view.getFloat32(at, isLittle));
  const [count, groups, starts, fallOut] = [8, 0x0c, 0x10, 0x14].map((at) => view.getUint32(at, isLittle));
  // A small whole number is next to nothing as a float.
  const isTime = (value: number): boolean =>
    value === 0 || (Math.abs(value) > 1e-3 && Math.abs(value) <= LATEST_SECOND);
  if (!isTime(first) || !isTime(last) || fallOut < SECOND_GAME_HEADER_SIZE) return false;
  const isInside = (at: number): boolean => at >= SECOND_GAME_HEADER_SIZE && at < bytes.length && at % 4 === 0;
  return (
    starts === SECOND_GAME_HEADER_SIZE ||
    (last > first && count > 0 && count < bytes.length / 0x49c && [groups, starts, fallOut].every(isInside))
  );
}

/** Where a course's header has the offset of its objects: F-Zero AX's is a word shorter. Undefined for other files. */
export function courseObjectsAt(bytes: Uint8Array): number | undefined {
  if (bytes.length < COURSE_HEADER_SIZE) return undefined;
  const view = viewOf(bytes);
  const at = { 252: 0x54, 248: 0x50 }[view.getUint32(0x24)];
  const isRisingTable = [0x14, 0x18, 0x1c, 0x20].every((word) => view.getUint32(word) < view.getUint32(word + 4));
  const hasObjects = at !== undefined && view.getUint32(at) >= COURSE_HEADER_SIZE && view.getUint32(0x48) <= 0xffff;
  return hasObjects && !isRisingTable ? at : undefined;
}
