import type { ByteOrder } from './byte-reader.js';
import { alignUp, bytesOf, swapBytes, viewOf } from './bytes.js';

const ZERO = 0x30;

/** A growing buffer of bytes. */
export class ByteWriter {
  length = 0;
  #bytes: Uint8Array;
  #view: DataView;
  readonly #little: boolean;

  constructor(
    readonly order: ByteOrder = 'little',
    capacity = 1024,
  ) {
    this.#bytes = new Uint8Array(capacity);
    this.#view = viewOf(this.#bytes);
    this.#little = order === 'little';
  }

  /** Appends `size` zeros and returns where they start, to be filled in later by `patchU32`. */
  reserve(size: number): number {
    if (this.length + size > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(this.length + size, this.#bytes.length * 2));
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = viewOf(larger);
    }
    this.length += size;
    return this.length - size;
  }

  /** Signed values are written in two's complement, here and in the wider methods. */
  u8(value: number): this {
    const offset = this.reserve(1);
    this.#bytes[offset] = value;
    return this;
  }

  u16(value: number): this {
    const offset = this.reserve(2);
    this.#view.setUint16(offset, value, this.#little);
    return this;
  }

  u32(value: number): this {
    return this.patchU32(this.reserve(4), value);
  }

  f32(value: number): this {
    const offset = this.reserve(4);
    this.#view.setFloat32(offset, value, this.#little);
    return this;
  }

  f64(value: number): this {
    const offset = this.reserve(8);
    this.#view.setFloat64(offset, value, this.#little);
    return this;
  }

  patchU32(offset: number, value: number): this {
    this.#view.setUint32(offset, value, this.#little);
    return this;
  }

  bytes(bytes: Uint8Array): this {
    const offset = this.reserve(bytes.length);
    this.#bytes.set(bytes, offset);
    return this;
  }

  /** For short runs, where this loop is faster than `fill`. */
  repeat(byte: number, count: number): this {
    const start = this.reserve(count);
    const bytes = this.#bytes;
    for (let at = start; at < start + count; at++) bytes[at] = byte;
    return this;
  }

  /** Writes each character as one byte. */
  ascii(text: string): this {
    const offset = this.reserve(text.length);
    const bytes = this.#bytes;
    for (let i = 0; i < text.length; i++) bytes[offset + i] = text.charCodeAt(i);
    return this;
  }

  /** Writes a whole number from 0 to 2 ** 53 in decimal, with zeros in front up to `fewest` digits. */
  digits(value: number, fewest = 1): this {
    // Nine digits fit a 32-bit integer, whose division is the fastest.
    if (value >= 1e9) return this.digits((value - (value % 1e9)) / 1e9, fewest - 9).digits(value % 1e9, 9);
    let rest = value | 0;
    let count = 1;
    for (let power = 10; power <= rest; power *= 10) count++;
    const start = this.reserve(Math.max(count, fewest));
    const bytes = this.#bytes;
    for (let at = this.length - 1; at >= start; at--) {
      const tens = (rest / 10) | 0;
      bytes[at] = ZERO + rest - tens * 10;
      rest = tens;
    }
    return this;
  }

  /** Writes each element in this writer's byte order, keeping every bit of a float. */
  array(values: Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array): this {
    const start = this.length;
    this.bytes(bytesOf(values));
    if (!this.#little) swapBytes(this.#bytes.subarray(start, this.length), values.BYTES_PER_ELEMENT);
    return this;
  }

  /** Pads with zeros up to a multiple of `multiple`. */
  align(multiple: number): this {
    this.reserve(alignUp(this.length, multiple) - this.length);
    return this;
  }

  finish(): Uint8Array {
    return this.#bytes.subarray(0, this.length);
  }
}
