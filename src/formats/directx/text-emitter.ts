import { ByteWriter } from '../../core/byte-writer.js';
import { plainDecimal, shortestFloat32 } from '../../core/decimal.js';
import { quote, type Reporter } from '../../core/diagnostics.js';
import { encodeText } from '../../core/text.js';
import { X } from './codes.js';
import type { Emitter } from './emitter.js';
import type { XDocument } from './types.js';

// Direct3D's own writer gives six places; more are added only where a float needs them.
const FEWEST_PLACES = 6;
const LARGEST_EXACT = 1e15;
// Indenting further would make a deep tree grow with the square of its depth.
const DEEPEST_INDENT = 40;
const NOT_IN_NAME = /[\p{Cc}{}"]|\/(?=\/)|(?<=^|[ ,;])#|^[ ,;]|[ ,;]$|<(?=[\s\da-f-]{35})/giu;
const NOT_IN_STRING = /"|^;(?=.*[\r\n])|^[\r\n]/g;

function formatFloat(value: number, round: (value: number) => number): string {
  const size = Math.abs(value);
  for (
    let places = FEWEST_PLACES, factor = 10 ** places;
    size * factor < LARGEST_EXACT && places < 16;
    places++, factor *= 10
  ) {
    const whole = Math.round(size * factor);
    if (round(whole / factor) !== size) continue;
    const digits = String(whole).padStart(places + 1, '0');
    return `${value < 0 || Object.is(value, -0) ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`;
  }
  return plainDecimal(round === Math.fround ? shortestFloat32(value) : value);
}

export class TextEmitter implements Emitter {
  readonly output = new ByteWriter();
  readonly #round: (value: number) => number;
  /** Whether the last thing written must be parted from a word by a space. */
  #needsSpace = false;

  constructor(
    private readonly document: Pick<XDocument, 'floatBits' | 'textEncoding'>,
    private readonly report: Reporter,
  ) {
    this.#round = document.floatBits === 32 ? Math.fround : (value) => value;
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
    this.#number(Math.abs(value) < LARGEST_EXACT ? String(value) : plainDecimal(value));
  }

  float(value: number): void {
    const rounded = this.#round(value);
    if (!Number.isFinite(rounded)) this.report.add(X.NOT_A_NUMBER, `${rounded} is written as 0.`);
    this.#number(formatFloat(Number.isFinite(rounded) ? rounded : 0, this.#round));
  }

  string(text: string): void {
    this.#word(`"${this.#legal(text, NOT_IN_STRING)}"`);
  }

  separator(text: string): void {
    this.output.ascii(text);
    this.#needsSpace = false;
  }

  terminator(text: string): void {
    this.separator(text);
    this.#needsSpace = true;
  }

  line(depth: number): void {
    this.separator(`\r\n${' '.repeat(Math.min(depth, DEEPEST_INDENT))}`);
  }

  finish(): void {
    this.line(0);
  }

  #number(text: string): void {
    this.output.ascii(this.#needsSpace ? ` ${text}` : text);
    this.#needsSpace = true;
  }

  #word(text: string): void {
    this.output.bytes(encodeText(this.#needsSpace ? ` ${text}` : text, this.document.textEncoding, this.report));
    this.#needsSpace = true;
  }

  #legal(text: string, illegal: RegExp): string {
    const legal = text.replace(illegal, '_');
    if (legal !== text) this.report.add(X.TEXT_CHANGED, `${quote(text)} is written as ${quote(legal)}.`);
    return legal;
  }
}
