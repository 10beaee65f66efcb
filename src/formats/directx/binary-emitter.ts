import { ByteWriter } from '../../core/byte-writer.js';
import type { Reporter } from '../../core/diagnostics.js';
import { encodeText } from '../../core/text.js';
import { KEYWORDS, SYMBOLS, TOKEN, writeGuid } from './binary-tokens.js';
import type { Emitter } from './emitter.js';
import type { XDocument } from './types.js';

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
