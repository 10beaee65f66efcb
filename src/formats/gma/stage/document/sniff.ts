// Neither a stage definition nor a course has a signature, but each has offsets that never vary.
import { viewOf } from '../../../../core/bytes.js';

export const STAGE_HEADER_SIZE = 0xa0;
const SECOND_GAME_HEADER_SIZE = 0x89c;
const COURSE_HEADER_SIZE = 0xf8;
const LATEST_SECOND = 2 ** 20;

export function looksLikeStage(bytes: Uint8Array): boolean {
  if (bytes.length < STAGE_HEADER_SIZE) return false;
  const view = viewOf(bytes);
  const hasLoop = [0, 4].every((at) => Math.abs(view.getInt32(at)) <= LATEST_SECOND);
  return hasLoop && view.getUint32(0x10) === STAGE_HEADER_SIZE && view.getUint32(0x14) > STAGE_HEADER_SIZE;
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
  return at && view.getUint32(at) >= COURSE_HEADER_SIZE && view.getUint32(0x48) <= 0xffff ? at : undefined;
}
