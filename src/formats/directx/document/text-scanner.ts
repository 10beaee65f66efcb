import { CORE } from '../../../core/codes.js';
import { type DiagnosticKind, type Place, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { decodeLatin1, isShiftJisLead, type TextEncoding } from '../../../core/text/text.js';
import { X } from '../codes.js';
import { type NumberScanner, numberScannerOf } from './plain-numbers.js';
import type { Scanner, ValueRun } from './scanner.js';
import { isJunk, NameDecoder } from './scanner.js';
import {
  byteOf,
  ENDS_TEMPLATE_WORD,
  ENDS_WORD,
  endOfLine,
  hasDecimalCommas,
  IS_GAP,
  isLineBreak,
  lineAndColumn,
  nonAsciiSamples,
  startsComment,
} from './text-bytes.js';
import type { XToken } from './types.js';

const [QUOTE, OPEN, CLOSE, LESS, HASH, COMMA, SEMICOLON, SPACE] = [...'"{}<#,; '].map(byteOf);
const GUID = /^<\s*([\da-f]{8}(?:-[\da-f]{4}){2}-[\da-f]{4}-?[\da-f]{12})\s*>/i;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?(?=f?$|#)/i;
// How C and .NET runtimes print what is not a number.
const NOT_A_NUMBER = /^[-+]?(?:\d\.?#(?:[qs]nan|ind|inf|[ijqrs$])\w*|nan(?:\(\w*\))?|inf(?:inity)?)$/i;

export class TextScanner implements Scanner {
  readonly names: NameDecoder;
  readonly #scanNumbers: NumberScanner;
  #hasDecimalCommas: boolean | undefined;

  constructor(
    readonly bytes: Uint8Array,
    public offset: number,
    textEncoding: TextEncoding | undefined,
    private readonly report: Reporter,
  ) {
    this.names = new NameDecoder(textEncoding, () => nonAsciiSamples(bytes), report);
    this.#scanNumbers = numberScannerOf(bytes);
  }

  get hasDecimalCommas(): boolean {
    this.#hasDecimalCommas ??= hasDecimalCommas(this.bytes);
    return this.#hasDecimalCommas;
  }

  isAtEnd(): boolean {
    this.offset = this.#afterGap(this.offset);
    return this.offset >= this.bytes.length;
  }

  /** A word may be the start of an object that was cut off. */
  takeJunk(): Uint8Array | undefined {
    const tail = this.bytes.subarray(this.#afterGap(this.offset));
    if (!isJunk(tail) || /[{}]|^[a-z]{2}/i.test(decodeLatin1(tail))) return undefined;
    this.offset = this.bytes.length;
    return tail;
  }

  placeAt(offset: number): Place {
    return lineAndColumn(this.bytes, this.#afterGap(offset));
  }

  next(isInTemplate = false): XToken | undefined {
    if (this.isAtEnd()) return undefined;
    const token = this.#readToken(isInTemplate);
    let separators = '';
    for (let at = this.offset; IS_GAP[this.bytes[at]] === 1; at++) {
      if (this.bytes[at] > SPACE) separators += String.fromCharCode(this.bytes[at]);
    }
    if (separators !== '') token.separators = separators;
    return token;
  }

  /** A name runs to the next brace, GUID, comment or line break: real ones hold spaces and much else. */
  readName(): string | undefined {
    const { bytes } = this;
    const start = this.#afterGap(this.offset);
    let end = start;
    for (let at = start; at < bytes.length; at += this.#widthAt(at)) {
      const byte = bytes[at];
      if (byte === OPEN || byte === CLOSE || isLineBreak(byte) || (byte === LESS && this.#guidAt(at))) break;
      if (startsComment(bytes, at) && (byte !== HASH || at > end)) break;
      if (IS_GAP[byte] === 0) end = at + this.#widthAt(at);
    }
    this.offset = end;
    if (end === start) return undefined;
    const name = this.names.decode(bytes, start, end);
    return bytes[start] === QUOTE ? name.replace(/^"(.+)"$/, '$1') : name;
  }

  readGuid(): string | undefined {
    const match = this.isAtEnd() ? undefined : this.#guidAt(this.offset);
    if (!match) return undefined;
    this.offset += match[0].length;
    return match[1].toUpperCase().replace(/(?<=\w)(\w{12})$/, '-$1');
  }

  readValues(run: ValueRun, expectsStrings: boolean): void {
    run.clear();
    for (;;) {
      this.offset = this.#scanNumbers(this.offset, run);
      if (this.isAtEnd() || this.bytes[this.offset] === CLOSE || this.bytes[this.offset] === OPEN) return;
      const value = this.bytes[this.offset] === QUOTE ? this.#readString() : this.readNumber();
      const found = value ?? (expectsStrings ? this.#readUnquotedString() : undefined);
      if (found === undefined) return;
      run.push(found);
    }
  }

  /** Any spelling of a number. With `decimalComma`, a comma between two digits is its point. */
  readNumber(decimalComma = false): number | undefined {
    const { bytes, offset: start } = this;
    let end = this.#endOfWord(start, ENDS_WORD);
    const isDigit = bytes[end + 1] >= byteOf('0') && bytes[end + 1] <= byteOf('9');
    if (decimalComma && bytes[end] === COMMA && isDigit) end = this.#endOfWord(end + 1, ENDS_WORD);
    // Most words that come here are the names of templates.
    if (bytes[start] >= byteOf('A') && end - start > 10) return undefined;
    const word = decodeLatin1(bytes, start, end).replace(',', '.');
    if (NOT_A_NUMBER.test(word)) {
      this.#note(X.NOT_A_NUMBER, `${quote(word)} is read as 0.`);
      this.offset = end;
      return 0;
    }
    const digits = NUMBER.exec(word)?.[0];
    if (digits === undefined) return undefined;
    if (end === bytes.length)
      throw new RelicmeshError(CORE.FILE_CUT_SHORT, 'The file ends in a number.', this.placeAt(start));
    this.offset = word[digits.length] === '#' ? start + digits.length : end;
    return Number(digits);
  }

  #readToken(isInTemplate: boolean): XToken {
    const { bytes, offset: start } = this;
    if (bytes[start] === QUOTE) return { kind: 'string', value: this.#readString() };
    const guid = bytes[start] === LESS && this.readGuid();
    if (guid) return { kind: 'guid', value: guid };
    const end = this.#endOfWord(start, isInTemplate ? ENDS_TEMPLATE_WORD : ENDS_WORD);
    this.offset = Math.max(end, start + 1);
    const word = this.names.decode(bytes, start, this.offset);
    if (end === start) return { kind: 'symbol', value: word };
    const value = bytes[start] <= byteOf('9') && NUMBER.exec(word)?.[0] === word ? Number(word) : Number.NaN;
    if (!Number.isFinite(value)) return { kind: 'name', value: word };
    return { kind: /[.e]/i.test(word) ? 'float' : 'integer', value };
  }

  /** There are no escapes. Without a closing quote on its line, it ends with the line. */
  #readString(): string {
    const { bytes } = this;
    const start = this.offset + 1;
    let end = start;
    while (end < bytes.length && bytes[end] !== QUOTE && !isLineBreak(bytes[end])) end++;
    if (end === bytes.length)
      throw new RelicmeshError(CORE.FILE_CUT_SHORT, 'The file ends in a string.', this.placeAt(start - 1));
    const closing = bytes[end] === QUOTE ? end : bytes.indexOf(QUOTE, end);
    const isEmpty = bytes[start] === SEMICOLON || end === start;
    if (closing === end || (!isEmpty && closing > 0 && [SEMICOLON, COMMA].includes(bytes[closing + 1]))) {
      this.offset = closing + 1;
      return this.names.decode(bytes, start, closing);
    }
    this.#note(X.SYNTAX_REPAIRED, 'A string lacks a quote.');
    this.offset = end;
    while (end > start && IS_GAP[bytes[end - 1]] === 1) end--;
    return this.names.decode(bytes, start, end);
  }

  #readUnquotedString(): string | undefined {
    const { bytes, offset: start } = this;
    for (let at = start; at < bytes.length; at += this.#widthAt(at)) {
      const byte = bytes[at];
      if (byte === OPEN || byte === CLOSE || isLineBreak(byte) || (bytes[at - 1] <= SPACE && startsComment(bytes, at)))
        break;
      if (byte !== QUOTE && byte !== SEMICOLON) continue;
      this.#note(X.SYNTAX_REPAIRED, 'A string lacks a quote.');
      this.offset = at + 1;
      return this.names.decode(bytes, start, at);
    }
    return undefined;
  }

  #note(kind: DiagnosticKind, message: string): void {
    this.report.add(kind, message, { place: () => this.placeAt(this.offset) });
  }

  #afterGap(from: number): number {
    const { bytes } = this;
    let at = from;
    while (at < bytes.length) {
      if (IS_GAP[bytes[at]] === 1) at++;
      else if (startsComment(bytes, at)) at = endOfLine(bytes, at);
      else break;
    }
    return at;
  }

  /** The second byte of a Shift-JIS character can be a brace or a bracket. */
  #widthAt(at: number): number {
    const isPair = isShiftJisLead(this.bytes[at]) && this.bytes[at + 1] >= 0x40 && this.names.encoding === 'shift-jis';
    return isPair ? 2 : 1;
  }

  #endOfWord(from: number, enders: Uint8Array): number {
    const { bytes } = this;
    let at = from;
    while (at < bytes.length && enders[bytes[at]] === 0 && (bytes[at] === HASH || !startsComment(bytes, at))) {
      at += bytes[at] < 0x80 ? 1 : this.#widthAt(at);
    }
    return at;
  }

  #guidAt(at: number): RegExpExecArray | null {
    return this.bytes[at] === LESS ? GUID.exec(decodeLatin1(this.bytes.subarray(at, at + 48))) : null;
  }
}
