// What the writer needs from either encoding.
import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { plainDecimal, shortestFloat32 } from '../../../core/text/decimal.js';
import { encodeText, isAscii } from '../../../core/text/text.js';
import { X } from '../codes.js';
import { KEYWORDS, SYMBOLS, TOKEN, writeGuid } from './binary-scanner.js';
import { byteOf } from './text-bytes.js';
import type { XDocument } from './types.js';

export interface Emitter {
  readonly output: ByteWriter;
  name(text: string): void;
  /** A word of the template grammar, such as "array" or a primitive type; any other word is written as a name. */
  keyword(text: string): void;
  guid(guid: string): void;
  symbol(text: string): void;
  /** The size of an array in a template. */
  size(value: number): void;
  integer(value: number): void;
  float(value: number): void;
  string(text: string): void;
  /** A separator among values. Binary has them only after strings. */
  separator(text: string): void;
  /** A separator in a template, which both encodings have. */
  terminator(text: ',' | ';'): void;
  /** Starts a line of text at this level of nesting. */
  line(depth: number): void;
  finish(): void;
}

// Direct3D's own writer gives six places; more are added only where a float needs them.
const FEWEST_PLACES = 6;
const MOST_PLACES = 15;
const LARGEST_EXACT = 1e15;
// Indenting further would make a deep tree grow with the square of its depth.
const DEEPEST_INDENT = 40;
const NOT_IN_NAME = /[\p{Cc}{}"]|\/(?=\/)|(?<=^|[ ,;])#|^[ ,;]|[ ,;]$|<(?=[\s\da-f-]{35})/giu;
const NOT_IN_STRING = /"|^;(?=.*[\r\n])|^[\r\n]/g;

const [SPACE, MINUS, POINT, RETURN, LINE_FEED] = [...' -.\r\n'].map(byteOf);

export class TextEmitter implements Emitter {
  readonly output = new ByteWriter();
  readonly #isSingle: boolean;
  /** Whether the last thing written must be parted from a word by a space. */
  #needsSpace = false;

  constructor(
    private readonly document: Pick<XDocument, 'floatBits' | 'textEncoding'>,
    private readonly report: Reporter,
  ) {
    this.#isSingle = document.floatBits === 32;
  }

  name(text: string): void {
    this.#word(this.#legal(text, NOT_IN_NAME));
  }

  keyword(text: string): void {
    this.name(text);
  }

  guid(guid: string): void {
    this.#word(`<${guid}>`);
  }

  symbol(text: string): void {
    if (text === '{' || text === '}') this.#word(text);
    else this.separator(text);
  }

  size(value: number): void {
    this.integer(value);
  }

  integer(value: number): void {
    const size = Math.abs(value);
    if (size >= LARGEST_EXACT) this.#word(plainDecimal(value));
    else if (Number.isInteger(size)) this.#startNumber(value < 0).digits(size);
    else this.#word(String(value));
  }

  float(given: number): void {
    let value = this.#round(given);
    if (!Number.isFinite(value)) {
      this.report.add(X.NOT_A_NUMBER, `${value} is written as 0.`);
      value = 0;
    }
    const size = Math.abs(value);
    let factor = 10 ** FEWEST_PLACES;
    for (let places = FEWEST_PLACES; places <= MOST_PLACES && size * factor < LARGEST_EXACT; places++, factor *= 10) {
      const scaled = Math.round(size * factor);
      if (this.#round(scaled / factor) !== size) continue;
      const whole = Math.floor(scaled / factor);
      const output = this.#startNumber(value < 0 || Object.is(value, -0));
      output.digits(whole).u8(POINT);
      output.digits(scaled - whole * factor, places);
      return;
    }
    this.#word(plainDecimal(this.#isSingle ? shortestFloat32(value) : value));
  }

  string(text: string): void {
    this.#word(`"${this.#legal(text, NOT_IN_STRING)}"`);
  }

  separator(text: string): void {
    if (text.length === 1) this.output.u8(byteOf(text));
    else this.output.ascii(text);
    this.#needsSpace = false;
  }

  terminator(text: string): void {
    this.separator(text);
    this.#needsSpace = true;
  }

  line(depth: number): void {
    this.output.u8(RETURN).u8(LINE_FEED).repeat(SPACE, Math.min(depth, DEEPEST_INDENT));
    this.#needsSpace = false;
  }

  finish(): void {
    this.line(0);
  }

  #round(value: number): number {
    return this.#isSingle ? Math.fround(value) : value;
  }

  #startWord(): ByteWriter {
    if (this.#needsSpace) this.output.u8(SPACE);
    this.#needsSpace = true;
    return this.output;
  }

  #startNumber(isNegative: boolean): ByteWriter {
    return isNegative ? this.#startWord().u8(MINUS) : this.#startWord();
  }

  #word(text: string): void {
    if (isAscii(text)) this.#startWord().ascii(text);
    else this.#startWord().bytes(encodeText(text, this.document.textEncoding, this.report));
  }

  #legal(text: string, illegal: RegExp): string {
    const legal = text.replace(illegal, '_');
    if (legal !== text) this.report.add(X.TEXT_CHANGED, `${quote(text)} is written as ${quote(legal)}.`);
    return legal;
  }
}

const TOKEN_OF_WORD = new Map([...SYMBOLS, ...KEYWORDS].map(([token, word]) => [word, token]));

export class BinaryEmitter implements Emitter {
  readonly output = new ByteWriter();
  /** The list that is being filled: successive numbers of one kind share it. */
  readonly #list = { token: 0, countAt: 0, count: 0 };
  #isAfterString = false;

  constructor(
    private readonly document: Pick<XDocument, 'floatBits' | 'textEncoding'>,
    private readonly report: Reporter,
  ) {}

  name(text: string): void {
    this.#text(TOKEN.name, text);
  }

  keyword(text: string): void {
    const token = TOKEN_OF_WORD.get(text);
    if (token === undefined) this.name(text);
    else this.#token(token);
  }

  guid(guid: string): void {
    writeGuid(this.#token(TOKEN.guid), guid);
  }

  symbol(text: string): void {
    for (const character of text) this.keyword(character);
  }

  size(value: number): void {
    this.#token(TOKEN.integer).u32(value);
  }

  integer(value: number): void {
    this.#extendList(TOKEN.integers).u32(value);
  }

  float(value: number): void {
    if (this.document.floatBits === 32) this.#extendList(TOKEN.floats).f32(value);
    else this.#extendList(TOKEN.floats).f64(value);
  }

  string(text: string): void {
    this.#text(TOKEN.string, text);
    this.#isAfterString = true;
  }

  separator(text: string): void {
    if (this.#isAfterString) this.terminator(text === ',' ? ',' : ';');
  }

  terminator(text: ',' | ';'): void {
    this.#token(text === ',' ? TOKEN.comma : TOKEN.semicolon);
  }

  line(): void {
    // Binary has no lines.
  }

  finish(): void {
    if (this.#list.token !== 0) this.output.patchU32(this.#list.countAt, this.#list.count);
    this.#list.token = 0;
  }

  #token(token: number): ByteWriter {
    this.finish();
    this.#isAfterString = false;
    return this.output.u16(token);
  }

  #text(token: number, text: string): void {
    const bytes = encodeText(text, this.document.textEncoding, this.report);
    this.#token(token).u32(bytes.length).bytes(bytes);
  }

  #extendList(token: number): ByteWriter {
    if (this.#list.token !== token)
      Object.assign(this.#list, { countAt: this.#token(token).reserve(4), token, count: 0 });
    this.#list.count++;
    return this.output;
  }
}
