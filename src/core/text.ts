import { codePages } from '#code-pages';
import { CORE } from './codes.js';
import { quote, type Reporter } from './diagnostics.js';

export const TEXT_ENCODINGS = ['utf-8', 'shift-jis', 'windows-1252'] as const;
export type TextEncoding = (typeof TEXT_ENCODINGS)[number];

/** Each byte as the character of the same number, so that any bytes survive a round trip. */
export function decodeLatin1(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = '';
  for (let at = start; at < end; at += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, Math.min(end, at + 4096)) as unknown as number[]);
  }
  return text;
}

const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

/** A character that `encode` refuses becomes "_", with a warning. */
function encodeLossily(
  text: string,
  name: string,
  encode: (text: string) => Uint8Array,
  report?: Reporter,
): Uint8Array {
  const fitted = text.replace(/[^\0-\x7f]/gu, (character) => (succeeds(() => encode(character)) ? character : '_'));
  if (fitted !== text) report?.add(CORE.TEXT_NOT_ENCODABLE, `${quote(text)} cannot be written in ${name}.`);
  return encode(fitted);
}

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

export function encodeLatin1(text: string, report?: Reporter): Uint8Array {
  return isAscii(text) ? encodeText(text) : encodeLossily(text, 'Latin-1', codePages().latin1fromString, report);
}

export function decodeText(bytes: Uint8Array, encoding: TextEncoding): string {
  return bytes.every((byte) => byte < 0x80)
    ? decodeLatin1(bytes)
    : new (codePages().TextDecoder)(encoding).decode(bytes);
}

export function encodeText(text: string, encoding: TextEncoding = 'utf-8', report?: Reporter): Uint8Array {
  if (encoding === 'utf-8' || isAscii(text)) return new TextEncoder().encode(text);
  const { createMultibyteEncoder, createSinglebyteEncoder } = codePages();
  const encode = encoding === 'shift-jis' ? createMultibyteEncoder('shift_jis') : createSinglebyteEncoder(encoding);
  return encodeLossily(text, encoding, encode, report);
}

function isValid(bytes: Uint8Array, encoding: TextEncoding): boolean {
  return succeeds(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
}

export function isShiftJisLead(byte: number): boolean {
  return (byte >= 0x81 && byte <= 0x9f) || (byte >= 0xe0 && byte <= 0xfc);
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
