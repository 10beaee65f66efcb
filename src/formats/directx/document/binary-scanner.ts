import { ByteReader } from '../../../core/binary/byte-reader.js';
import type { ByteWriter } from '../../../core/binary/byte-writer.js';
import { viewOf } from '../../../core/binary/bytes.js';
import type { Place, Reporter } from '../../../core/diagnostics.js';
import { recover } from '../../../core/recover.js';
import type { TextEncoding } from '../../../core/text/text.js';
import { X } from '../codes.js';
import { isJunk, NameDecoder, type Scanner, ValueRun } from './scanner.js';
import type { XToken } from './types.js';

export const TOKEN = { name: 1, string: 2, integer: 3, guid: 5, integers: 6, floats: 7, comma: 19, semicolon: 20 };

/** DirectX 7 keeps a ProgressiveMesh as raw bytes. One token marks their name, one gives their place, and one starts them. */
const RAW_TOKEN = { name: 54, place: 254, start: 55 };
const RAW_PLACE_SIZE = 16;

const LIST_HEAD_SIZE = 6;

const numberedFrom = (first: number, words: string): [number, string][] =>
  words.split(' ').map((word, i) => [first + i, word]);

export const SYMBOLS: ReadonlyMap<number, string> = new Map(numberedFrom(10, '{ } ( ) [ ] < > .'));

export const KEYWORDS: ReadonlyMap<number, string> = new Map([
  [31, 'template'],
  ...numberedFrom(40, 'WORD DWORD FLOAT DOUBLE CHAR UCHAR SWORD SDWORD VOID STRING UNICODE CSTRING array'),
]);

/** The first three groups of a GUID are little-endian numbers. The same order undoes itself. */
const GUID_ORDER = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15];

export function readGuid(reader: ByteReader): string {
  const bytes = reader.view(16);
  const digits = GUID_ORDER.map((at) => bytes[at].toString(16).padStart(2, '0')).join('');
  return digits.toUpperCase().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function writeGuid(writer: ByteWriter, guid: string): void {
  const digits = guid.replaceAll('-', '');
  for (const at of GUID_ORDER) writer.u8(Number.parseInt(digits.slice(at * 2, at * 2 + 2), 16));
}

/**
 * Adds the lists of 32-bit numbers from `start` on to a run, as far as they are whole, and returns where they end.
 * A key is two short lists, and a clip has too many of them to check each through the reader.
 */
function readWholeLists(view: DataView, start: number, run: ValueRun): number {
  const { integers, floats } = TOKEN;
  const end = view.byteLength;
  let { numbers, count } = run;
  let at = start;
  while (at + LIST_HEAD_SIZE <= end) {
    const token = view.getUint16(at, true);
    const length = view.getUint32(at + 2, true);
    if ((token !== integers && token !== floats) || length * 4 > end - at - LIST_HEAD_SIZE) break;
    if (count + length > numbers.length) numbers = run.reserve(length);
    at += LIST_HEAD_SIZE;
    for (const last = count + length; count < last; at += 4)
      numbers[count++] = token === floats ? view.getFloat32(at, true) : view.getUint32(at, true);
    run.count = count;
  }
  return at;
}

export class BinaryScanner implements Scanner {
  readonly names: NameDecoder;
  /** Whether raw bytes were passed over. */
  hasRawData = false;
  readonly #reader: ByteReader;
  readonly #view: DataView;
  /** A list that `next` is handing out one value at a time. */
  readonly #list = { run: new ValueRun(), taken: 0, kind: 'integer' as 'integer' | 'float' };

  constructor(
    bytes: Uint8Array,
    offset: number,
    textEncoding: TextEncoding | undefined,
    private readonly floatBits: 32 | 64,
    report: Reporter,
  ) {
    this.#reader = new ByteReader(bytes).seek(offset);
    this.#view = viewOf(bytes);
    this.names = new NameDecoder(
      textEncoding,
      () => new BinaryScanner(bytes, offset, 'utf-8', floatBits, report).#allTexts(),
      report,
    );
  }

  get offset(): number {
    return this.#reader.offset;
  }

  set offset(offset: number) {
    this.#reader.offset = offset;
    this.#list.taken = this.#list.run.count;
  }

  isAtEnd(): boolean {
    return this.#peek() === undefined;
  }

  takeJunk(): Uint8Array | undefined {
    const reader = this.#reader;
    const token = this.#peekWhole();
    const startsItem = token === TOKEN.name || KEYWORDS.has(token ?? 0) || SYMBOLS.get(token ?? 0) === '}';
    const tail = reader.bytes.subarray(reader.offset);
    return !startsItem && isJunk(tail) && tail.some((byte) => byte !== 0) ? reader.view(tail.length) : undefined;
  }

  placeAt(offset: number): Place {
    return { offset };
  }

  next(isInTemplate = false): XToken | undefined {
    const list = this.#list;
    while (list.taken === list.run.count) {
      if (this.isAtEnd()) return undefined;
      const token = this.#reader.u16();
      if (token !== TOKEN.integers && token !== TOKEN.floats) {
        const single = this.#readSingle(token);
        const endsMember = isInTemplate && this.#reader.bytes[this.offset] === TOKEN.semicolon;
        return endsMember ? { ...single, separators: ';' } : single;
      }
      list.run.clear();
      this.#readList(token, list.run);
      list.taken = 0;
      list.kind = token === TOKEN.floats ? 'float' : 'integer';
    }
    return { kind: list.kind, value: list.run.numbers[list.taken++] };
  }

  readName(): string | undefined {
    const token = this.#peek();
    if (token !== TOKEN.name && !KEYWORDS.has(token ?? 0)) return undefined;
    return String(this.#readSingle(this.#reader.u16()).value) || undefined;
  }

  readGuid(): string | undefined {
    return this.#peek() === TOKEN.guid ? String(this.#readSingle(this.#reader.u16()).value) : undefined;
  }

  /** Lists ignore the boundaries of members, so all of them join one run. */
  readValues(run: ValueRun): void {
    run.clear();
    for (;;) {
      if (this.floatBits === 32) this.#reader.offset = readWholeLists(this.#view, this.#reader.offset, run);
      const token = this.#peek();
      if (token === TOKEN.integers || token === TOKEN.floats) this.#readList(this.#reader.u16(), run);
      else if (token === TOKEN.string || token === TOKEN.integer) run.push(this.#readSingle(this.#reader.u16()).value);
      else return;
    }
  }

  /** Passes over separators, and zeros: some tools pad the file, and some give a string's terminator four bytes. */
  #peekWhole(): number | undefined {
    const reader = this.#reader;
    for (; reader.remaining >= 2; reader.offset += 2) {
      const token = this.#view.getUint16(reader.offset, true);
      if (token === TOKEN.comma || token === TOKEN.semicolon || token === 0) continue;
      if (token < RAW_TOKEN.name || !this.#passRawToken(token)) return token;
    }
    return undefined;
  }

  /** A stray token of these numbers must not end the file in silence, so they count only in their order. */
  #passRawToken(token: number): boolean {
    const reader = this.#reader;
    if (token === RAW_TOKEN.name) this.hasRawData ||= reader.bytes[reader.offset + 2] === TOKEN.name;
    else if (this.hasRawData && token === RAW_TOKEN.place) reader.skip(Math.min(RAW_PLACE_SIZE, reader.remaining - 2));
    else if (this.hasRawData && token === RAW_TOKEN.start) reader.skip(reader.remaining - 2);
    else return false;
    return true;
  }

  /** Half a token is a cut. */
  #peek(): number | undefined {
    const reader = this.#reader;
    return (
      this.#peekWhole() ?? (reader.remaining === 1 && reader.bytes[reader.offset] !== 0 ? reader.u16() : undefined)
    );
  }

  #readSingle(token: number): XToken {
    const reader = this.#reader;
    if (token === TOKEN.integer) return { kind: 'integer', value: reader.u32() };
    if (token === TOKEN.guid) return { kind: 'guid', value: readGuid(reader) };
    if (token === TOKEN.name || token === TOKEN.string) {
      const start = reader.skip(reader.count(1, 'characters'));
      let end = reader.offset;
      while (end > start && reader.bytes[end - 1] === 0) end--;
      return { kind: token === TOKEN.name ? 'name' : 'string', value: this.names.decode(reader.bytes, start, end) };
    }
    const symbol = SYMBOLS.get(token);
    const keyword = KEYWORDS.get(token);
    if (symbol) return { kind: 'symbol', value: symbol };
    if (keyword) return { kind: 'name', value: keyword };
    reader.offset -= 2;
    return reader.fail(X.SYNTAX, `${token} is not the number of a token.`);
  }

  #readList(token: number, run: ValueRun): void {
    const size = token === TOKEN.floats ? this.floatBits / 8 : 4;
    const count = this.#reader.count(size, 'values');
    const view = this.#view;
    const numbers = run.reserve(count);
    const end = run.count + count;
    let at = this.#reader.skip(count * size);
    if (token === TOKEN.integers) for (let i = run.count; i < end; i++, at += 4) numbers[i] = view.getUint32(at, true);
    else if (size === 4) for (let i = run.count; i < end; i++, at += 4) numbers[i] = view.getFloat32(at, true);
    else for (let i = run.count; i < end; i++, at += 8) numbers[i] = view.getFloat64(at, true);
    run.count = end;
  }

  /** The bytes of every name and string, as far as the file is sound. */
  #allTexts(): Uint8Array[] {
    const texts: Uint8Array[] = [];
    recover(() => {
      while (!this.isAtEnd()) {
        const start = this.offset;
        const kind = this.next()?.kind;
        if (kind === 'name' || kind === 'string') texts.push(this.#reader.bytes.subarray(start + 6, this.offset));
        this.#list.taken = this.#list.run.count;
      }
    });
    return texts.filter((text) => text.some((byte) => byte >= 0x80));
  }
}
