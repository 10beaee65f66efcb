// Neither a stage definition nor a course has a signature, but each has offsets that never vary.
import { viewOf } from '../../../../core/binary/bytes.js';

export const STAGE_HEADER_SIZE = 0xa0;
const SECOND_GAME_HEADER_SIZE = 0x89c;
const COURSE_HEADER_SIZE = 0xf8;
const LATEST_SECOND = 2 ** 20;

export function looksLikeStage(bytes: Uint8Array): boolean {
  if (bytes.length < STAGE_HEADER_SIZE) return false;
  const view = viewOf(bytes);
  const hasLoop = [0, 4].every((at) => Math.abs(view.getInt32(at)) <= LATEST_SECOND);
  // In a plain table of rising offsets, the word that stands for the groups would be less than the next.
  const [groups, starts, fallOut] = [0x0c, 0x10, 0x14].map((at) => view.getUint32(at));
  return hasLoop && starts === STAGE_HEADER_SIZE && fallOut > starts && (groups === 0 || groups > starts);
}

/** Super Monkey Ball 2 stores the loop as floats, and Deluxe does so in the other byte order. */
export function isSecondGame(bytes: Uint8Array): boolean {
  if (bytes.length < SECOND_GAME_HEADER_SIZE) return false;
  const view = viewOf(bytes);
  return (
    view.getUint32(0) === 0 && [false, true].some((isLittle) => [100, 1000].includes(view.getFloat32(4, isLittle)))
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
