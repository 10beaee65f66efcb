import { CORE } from '../codes.js';
import { type DiagnosticKind, type Place, plural, RelicmeshError } from '../diagnostics.js';
import { swapBytes, viewOf } from './bytes.js';

export type ByteOrder = 'little' | 'big';

/** A cursor over bytes that raises a RelicmeshError, with its place, rather than read past the end. */
export class ByteReader {
  offset = 0;

  readonly #view: DataView;
  readonly #little: boolean;

  constructor(
    readonly bytes: Uint8Array,
    readonly order: ByteOrder = 'little',
  ) {
    this.#view = viewOf(bytes);
    this.#little = order === 'little';
  }

  get remaining(): number {
    return this.bytes.length - this.offset;
  }

  get place(): Place {
    return { offset: this.offset };
  }

  fail(kind: DiagnosticKind, message: string): never {
    throw new RelicmeshError(kind, message, this.place);
  }

  seek(offset: number): this {
    if (!(offset >= 0 && offset <= this.bytes.length)) {
      this.fail(CORE.OFFSET_OUT_OF_RANGE, `Offset ${offset} lies outside ${plural(this.bytes.length, 'byte')}.`);
    }
    this.offset = offset;
    return this;
  }

  /** Moves past `size` bytes and returns where they start. */
  skip(size: number): number {
    if (!(size >= 0 && size <= this.remaining)) {
      this.fail(CORE.FILE_CUT_SHORT, `Expected ${plural(size, 'more byte')}, but found ${this.remaining}.`);
    }
    this.offset += size;
    return this.offset - size;
  }

  u8(): number {
    return this.bytes[this.skip(1)];
  }

  i8(): number {
    return this.#view.getInt8(this.skip(1));
  }

  u16(): number {
    return this.#view.getUint16(this.skip(2), this.#little);
  }

  i16(): number {
    return this.#view.getInt16(this.skip(2), this.#little);
  }

  u32(): number {
    return this.#view.getUint32(this.skip(4), this.#little);
  }

  i32(): number {
    return this.#view.getInt32(this.skip(4), this.#little);
  }

  /** A NaN may change its bits on the way: read junk with `copy` or `f32s`. */
  f32(): number {
    return this.#view.getFloat32(this.skip(4), this.#little);
  }

  f64(): number {
    return this.#view.getFloat64(this.skip(8), this.#little);
  }

  /** Returns `count` once it is sure that so many items of at least `itemSize` bytes can follow. */
  checkCount(count: number, itemSize: number, items: string): number {
    if (count * itemSize > this.remaining) {
      const need = `${plural(count, items, items)} need ${plural(count * itemSize, 'byte')}`;
      this.fail(CORE.COUNT_TOO_LARGE, `${need}, but only ${this.remaining} remain.`);
    }
    return count;
  }

  /** Reads a u32 count and checks it. `items` is a plural noun, for the message. */
  count(itemSize: number, items: string): number {
    return this.checkCount(this.u32(), itemSize, items);
  }

  /** The next bytes, sharing the input's memory. */
  view(size: number): Uint8Array {
    return this.bytes.subarray(this.skip(size), this.offset);
  }

  /** The next bytes, in memory of their own. */
  copy(size: number): Uint8Array {
    return new Uint8Array(this.view(size));
  }

  u16s(count: number): Uint16Array {
    return new Uint16Array(this.#elements(count, 2));
  }

  i16s(count: number): Int16Array {
    return new Int16Array(this.#elements(count, 2));
  }

  u32s(count: number): Uint32Array {
    return new Uint32Array(this.#elements(count, 4));
  }

  /** Keeps every bit, also of a NaN. */
  f32s(count: number): Float32Array {
    return new Float32Array(this.#elements(count, 4));
  }

  #elements(count: number, size: number): ArrayBufferLike {
    const bytes = this.copy(count * size);
    if (!this.#little) swapBytes(bytes, size);
    return bytes.buffer;
  }
}
