import { CORE } from './codes.js';
import { quote, RelicmeshError, type Reporter } from './diagnostics.js';

export const TEXT_ENCODINGS = ['utf-8', 'shift-jis', 'windows-1252'] as const;
export type TextEncoding = (typeof TEXT_ENCODINGS)[number];

// Bytes 0x80 to 0x9F. Node 20's TextDecoder leaves them as control codes, unlike browsers.
const WINDOWS_1252_HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const UNDERSCORE = 0x5f;

/** Each byte as the character of the same number, so that any bytes survive a round trip. */
export function decodeLatin1(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = '';
  for (let at = start; at < end; at += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, Math.min(end, at + 4096)) as unknown as number[]);
  }
  return text;
}

export function encodeLatin1(text: string, report?: Reporter): Uint8Array {
  return encodeWith(text, 'Latin-1', (code) => (code < 0x100 ? code : undefined), report);
}

export function decodeText(bytes: Uint8Array, encoding: TextEncoding): string {
  if (bytes.every((byte) => byte < 0x80)) return decodeLatin1(bytes);
  if (encoding !== 'windows-1252') return new TextDecoder(encoding).decode(bytes);
  return decodeLatin1(bytes).replace(/[\x80-\x9f]/g, (high) => WINDOWS_1252_HIGH[high.charCodeAt(0) - 0x80]);
}

export function encodeText(text: string, encoding: TextEncoding = 'utf-8', report?: Reporter): Uint8Array {
  if (encoding === 'utf-8') return new TextEncoder().encode(text);
  return encodeWith(text, encoding, encoding === 'shift-jis' ? shiftJisCode : windows1252Code, report);
}

function encodeWith(
  text: string,
  encoding: string,
  lookUp: (codePoint: number) => number | undefined,
  report?: Reporter,
): Uint8Array {
  const bytes: number[] = [];
  let isWhole = true;
  for (const character of text) {
    const codePoint = character.codePointAt(0) ?? 0;
    const code = codePoint < 0x80 ? codePoint : lookUp(codePoint);
    isWhole &&= code !== undefined;
    if (code !== undefined && code > 0xff) bytes.push(code >> 8);
    bytes.push((code ?? UNDERSCORE) & 0xff);
  }
  if (!isWhole) report?.add(CORE.TEXT_NOT_ENCODABLE, `${quote(text)} cannot be written in ${encoding}.`);
  return Uint8Array.from(bytes);
}

function windows1252Code(codePoint: number): number | undefined {
  if (codePoint >= 0xa0 && codePoint <= 0xff) return codePoint;
  const index = WINDOWS_1252_HIGH.indexOf(String.fromCodePoint(codePoint));
  return index < 0 ? undefined : 0x80 + index;
}

let shiftJisCodes: Map<number, number> | undefined;

/** No platform encodes Shift-JIS, so the decoder is inverted on first use. */
function shiftJisCode(codePoint: number): number | undefined {
  if (!shiftJisCodes) {
    shiftJisCodes = new Map();
    const decoder = new TextDecoder('shift-jis');
    for (let code = 0xa1; code <= 0xfcfc; code++) {
      if (code > 0xff && !isShiftJisLead(code >> 8)) continue;
      const text = decoder.decode(code > 0xff ? Uint8Array.of(code >> 8, code & 0xff) : Uint8Array.of(code));
      const found = text.charCodeAt(0);
      if (text.length === 1 && found !== 0xfffd && !shiftJisCodes.has(found)) shiftJisCodes.set(found, code);
    }
  }
  return shiftJisCodes.get(codePoint);
}

export function isShiftJisLead(byte: number): boolean {
  return (byte >= 0x81 && byte <= 0x9f) || (byte >= 0xe0 && byte <= 0xfc);
}

function isValid(bytes: Uint8Array, encoding: TextEncoding): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/**
 * Western words are often valid Shift-JIS too ("Würfel"), but their accents stand alone among ASCII letters,
 * whereas kana and common kanji begin with a byte that Windows-1252 hardly uses.
 */
function looksJapanese(bytes: Uint8Array): boolean {
  const text = decodeLatin1(bytes);
  return /(?<![A-Za-z])[\x81-\x9f]|[\x81-\x9f](?![A-Za-z])|[\x80-\xff]{3}/.test(text);
}

/** Guesses the encoding of a file from the pieces of its text that are not plain ASCII. */
export function guessEncoding(samples: readonly Uint8Array[]): TextEncoding {
  if (samples.every((sample) => isValid(sample, 'utf-8'))) return 'utf-8';
  const isJapanese = samples.every((sample) => isValid(sample, 'shift-jis')) && samples.some(looksJapanese);
  return isJapanese ? 'shift-jis' : 'windows-1252';
}

/** Text that starts with an ASCII character shows its byte order even without a mark. */
function utf16Order([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return 'utf-16be';
  return undefined;
}

/** Undoes what an editor may do to a text file: drops a byte order mark, and turns UTF-16 into UTF-8. */
export function withoutEditorEncoding(bytes: Uint8Array): Uint8Array {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return bytes.subarray(3);
  const order = utf16Order(bytes);
  return order ? encodeText(new TextDecoder(order).decode(bytes)) : bytes;
}

/** The text of a file, however an editor encoded it. */
export function decodeTextFile(file: Uint8Array): string {
  const bytes = withoutEditorEncoding(file);
  return decodeText(bytes, guessEncoding([bytes]));
}

export function parseJsonFile(file: Uint8Array, what: string): unknown {
  try {
    return JSON.parse(decodeTextFile(file));
  } catch (error) {
    throw new RelicmeshError(CORE.BAD_JSON, `${what} is not valid JSON: ${(error as Error).message}.`);
  }
}
