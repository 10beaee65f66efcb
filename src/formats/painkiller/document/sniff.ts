// Telling the formats by their content. Every command loads this, so it parses no more than it must.
import { hasMagic, viewOf } from '../../../core/binary/bytes.js';
import type { RangedFile } from '../../../core/files/ranges.js';

const MPK_MAGICS = ['\xbe\xba\xaf\xde', '\xbe\xba\xad\xde'];
/** It has room for about a million entries. */
const LONGEST_DIRECTORY = 2 ** 26;
const MPK_END = '\xef\xbe\xad\xde';

/** Infinity past the end, which fails every test of size below. */
function u32At(bytes: Uint8Array, offset: number): number {
  return offset + 4 <= bytes.length ? viewOf(bytes).getUint32(offset, true) : Infinity;
}

/** Other formats start with the same number, so the end has to fit too. */
export function looksLikeMpk(bytes: Uint8Array): boolean {
  const isEmptyLevel = bytes.length === 8 && u32At(bytes, 0) === 0;
  const startsRight = isEmptyLevel || MPK_MAGICS.some((magic) => hasMagic(bytes, magic));
  return startsRight && hasMagic(bytes, MPK_END, bytes.length - 4);
}

/** Whether the bytes start with the string table of a DAT or PKMDL, and it names one of these classes. */
export function namesClass(bytes: Uint8Array, classes: string[]): boolean {
  const count = u32At(bytes, 0);
  let offset = 4;
  for (let index = 0; index < count && count * 4 < bytes.length; index++) {
    const length = u32At(bytes, offset);
    const start = offset + 4;
    offset = start + length;
    if (offset > bytes.length || bytes[offset - 1] !== 0) return false;
    if (classes.some((name) => length === name.length + 1 && hasMagic(bytes, name, start))) return true;
  }
  return false;
}

/** In text that starts with "skel", the count of tracks would be far too large. */
export function looksLikeAni(bytes: Uint8Array): boolean {
  return hasMagic(bytes, 'skel') && u32At(bytes, 8) < bytes.length;
}

/** Infinity where the bytes do not start as an archive does. */
const directoryOffsetOf = (start: Uint8Array): number =>
  start[0] > 1 || u32At(start, 1) < 5 ? Infinity : u32At(start, 1);

/** An archive has no signature, but its directory ends exactly where the file does. */
export function looksLikePak(bytes: Uint8Array): boolean {
  return isDirectory(bytes.subarray(directoryOffsetOf(bytes)));
}

export async function looksLikeLargePak(start: Uint8Array, file: RangedFile): Promise<boolean> {
  const length = file.size - directoryOffsetOf(start);
  return length > 0 && length <= LONGEST_DIRECTORY && isDirectory(await file.read(file.size - length, length));
}

function isDirectory(bytes: Uint8Array): boolean {
  let left = u32At(bytes, 0);
  let offset = 4;
  for (; left > 0 && offset < bytes.length; left--) offset += 16 + u32At(bytes, offset);
  return left === 0 && offset === bytes.length;
}
