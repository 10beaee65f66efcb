import { decodeLatin1, decodeTextFile, withoutEditorEncoding } from '../../../core/text/text.js';
import type { XDocument, XEncoding } from './types.js';

const HEADER = /^\s*xof\s+(\d{4})\s*(txt|bin|tzip|bzip)\s*00(32|64)/i;
const LONGEST_HEADER = 256;

export const ENCODING_TAGS: Record<XEncoding, string> = { text: 'txt ', binary: 'bin ', tzip: 'tzip', bzip: 'bzip' };

export type XHeader = Pick<XDocument, 'version' | 'encoding' | 'floatBits'>;

export function isBinary(encoding: XEncoding): boolean {
  return encoding === 'binary' || encoding === 'bzip';
}

export function isCompressed(encoding: XEncoding): boolean {
  return encoding === 'tzip' || encoding === 'bzip';
}

export function looksLikeX(file: Uint8Array): boolean {
  return /^\s*xof\s/i.test(decodeLatin1(withoutEditorEncoding(file.subarray(0, LONGEST_HEADER))));
}

/** The header is 16 bytes, unless an editor has added white space. */
export function parseHeader(bytes: Uint8Array): { header: XHeader; size: number } | undefined {
  const match = HEADER.exec(decodeLatin1(bytes.subarray(0, LONGEST_HEADER)));
  if (!match) return undefined;
  const tag = match[2].toLowerCase();
  const encoding = tag === 'txt' ? 'text' : tag === 'bin' ? 'binary' : (tag as XEncoding);
  return { header: { version: match[1], encoding, floatBits: match[3] === '64' ? 64 : 32 }, size: match[0].length };
}

const LONGEST_REDIRECT = 1024;

/** OpenBVE lets a .x file be one line that holds the path of the real one. */
export function redirectOf(bytes: Uint8Array): string | undefined {
  if (bytes.length > LONGEST_REDIRECT || looksLikeX(bytes)) return undefined;
  return /^[^\p{Cc}{}<>|*?"]+\.x$/iu.exec(decodeTextFile(bytes).trim())?.[0];
}
