import { codePages } from '#code-pages';
import { CORE } from '../codes.js';
import { quote, RelicmeshError, type Reporter } from '../diagnostics.js';

/** UTF-8, and the code pages in which most games were made. Only the first three are ever guessed. */
export const TEXT_ENCODINGS = [
  'utf-8',
  'shift-jis',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'gbk',
  'big5',
  'euc-kr',
] as const;

/** Any label that `TextDecoder` knows. */
export type TextEncoding = (typeof TEXT_ENCODINGS)[number] | (string & {});

/** Spellings that other tools use, without their dashes. Knowing the usual ones here spares loading the code pages. */
const SPELLINGS: [TextEncoding, string[]][] = [
  ['utf-8', ['utf8', 'cp65001']],
  ['shift-jis', ['shiftjis', 'sjis', 'cp932']],
  ['windows-1252', ['windows1252', 'cp1252', 'latin1']],
  ['gbk', ['cp936']],
  ['euc-kr', ['cp949']],
  ['big5', ['cp950']],
  ['windows-874', ['cp874']],
];
const MULTI_BYTE = ['shift-jis', 'gbk', 'gb18030', 'big5', 'euc-jp', 'euc-kr', 'iso-2022-jp'];
// ISO-2022-JP has only 7 bits, and leaves ASCII with this byte.
const ESCAPE = 0x1b;

/**
 * The one name of the encoding that a label means, or undefined. UTF-16 gives UTF-8, as in a web form: a file in UTF-16
 * is told by its first bytes and read as UTF-8, and no game reads names in it.
 */
export function encodingOf(label: string): TextEncoding | undefined {
  const bare = label.toLowerCase().replace(/[-_]/g, '');
  const name = SPELLINGS.find(([, spellings]) => spellings.includes(bare))?.[0] ?? codePages().normalizeEncoding(label);
  if (!name || name === 'replacement') return undefined;
  return name.startsWith('utf-16') ? 'utf-8' : name.replace('_', '-');
}

/** As `encodingOf`, for a label that must be known. */
export function checkedEncoding(label: TextEncoding): TextEncoding {
  const encoding = encodingOf(label);
  if (!encoding) throw new RelicmeshError(CORE.BAD_OPTION, `There is no text encoding ${quote(label)}.`);
  return encoding;
}

/** Whether a character's later bytes can look like ASCII, such as a brace or a backslash. */
export function isMultiByte(encoding: TextEncoding): boolean {
  return MULTI_BYTE.includes(encoding);
}

/** Whether a byte is the same character in every encoding. */
export const isPlainByte = (byte: number): boolean => byte < 0x80 && byte !== ESCAPE;

/** Each byte as the character of the same number, so that any bytes survive a round trip. */
export function decodeLatin1(bytes: Uint8Array, start = 0, end = bytes.length): string {
  let text = '';
  for (let at = start; at < end; at += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, Math.min(end, at + 4096)) as unknown as number[]);
  }
  return text;
}

export const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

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
  if (/[^\0-\xff]/.test(text)) return encodeLossily(text, 'Latin-1', codePages().latin1fromString, report);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export function decodeText(bytes: Uint8Array, label: TextEncoding): string {
  if (label === 'utf-8') return new TextDecoder().decode(bytes);
  if (bytes.every(isPlainByte)) return decodeLatin1(bytes);
  return new (codePages().TextDecoder)(checkedEncoding(label)).decode(bytes);
}

export function encodeText(text: string, label: TextEncoding = 'utf-8', report?: Reporter): Uint8Array {
  const encoding = isAscii(text) ? 'utf-8' : checkedEncoding(label);
  if (encoding === 'utf-8') return new TextEncoder().encode(text);
  const { createMultibyteEncoder, createSinglebyteEncoder, normalizeEncoding } = codePages();
  const createEncoder = isMultiByte(encoding) ? createMultibyteEncoder : createSinglebyteEncoder;
  return encodeLossily(text, encoding, createEncoder(normalizeEncoding(encoding) as string), report);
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

export const isUtf8 = (bytes: Uint8Array): boolean => isValid(bytes, 'utf-8');

/**
 * The encoding of a file that declares none, from the pieces of its text that are not plain ASCII. Any choice but
 * UTF-8 is a guess, and is reported.
 */
export function chooseEncoding(samples: readonly Uint8Array[], report?: Reporter): TextEncoding {
  if (samples.every(isUtf8)) return 'utf-8';
  const isJapanese = samples.every((sample) => isValid(sample, 'shift-jis')) && samples.some(looksJapanese);
  const encoding = isJapanese ? 'shift-jis' : 'windows-1252';
  const example = decodeText((samples.find((sample) => !isUtf8(sample)) as Uint8Array).subarray(0, 60), encoding);
  report?.add(CORE.TEXT_ENCODING_GUESSED, `Text is read as ${encoding}, as in ${quote(example)}.`, {
    subjects: [encoding],
  });
  return encoding;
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
export function decodeTextFile(file: Uint8Array, report?: Reporter): string {
  const bytes = withoutEditorEncoding(file);
  return decodeText(bytes, chooseEncoding([bytes], report));
}
