// A cache in memory that all threads of a run can read and write, so that none repeats another's work.

import { crc32 } from '#deflate';

/** Positions are counted in units of this many bytes, so that 32 bits reach far. */
const UNIT = 16;
const SLOT_BITS = 16;
/** The memory starts with the number of units written so far, and then a position for each hash of a key. */
const INDEX_BYTES = UNIT + 4 * 2 ** SLOT_BITS;
/** An entry starts with its size, and the checksum of what follows: its key, a zero, and its value. */
const HEAD_BYTES = 8;

/**
 * Bytes by key, in a ring buffer: new entries overwrite the oldest. It has no lock, since a thread may crash while it
 * holds one. An entry that is being overwritten fails its checksum, and counts as absent.
 */
export class SharedCache {
  readonly #written: Uint32Array;
  readonly #slots: Uint32Array;
  readonly #ring: Uint8Array;

  /** `capacity` must be a power of two. Pages that are never written take no memory. */
  static createMemory(capacity: number): SharedArrayBuffer {
    return new SharedArrayBuffer(INDEX_BYTES + capacity);
  }

  constructor(memory: SharedArrayBuffer) {
    this.#written = new Uint32Array(memory, 0, 1);
    this.#slots = new Uint32Array(memory, UNIT, 2 ** SLOT_BITS);
    this.#ring = new Uint8Array(memory, INDEX_BYTES);
  }

  /** A copy of the value. */
  find(key: string): Uint8Array | undefined {
    const name = nameOf(key);
    const start = Atomics.load(this.#slots, slotOf(name));
    const [size, checksum] = new Uint32Array(this.#read(start, HEAD_BYTES).buffer);
    if (size < name.length || size > this.#largest) return undefined;
    const stored = this.#read(start + HEAD_BYTES, name.length);
    if (name.some((byte, i) => byte !== stored[i])) return undefined;
    const value = this.#read(start + HEAD_BYTES + name.length, size - name.length);
    return checksumOf(name, value) === checksum ? value : undefined;
  }

  /** A value that would push out much of the rest is not kept. */
  keep(key: string, value: Uint8Array): void {
    const name = nameOf(key);
    const size = name.length + value.length;
    if (size > this.#largest) return;
    const start = (Atomics.add(this.#written, 0, Math.ceil((HEAD_BYTES + size) / UNIT)) * UNIT) % this.#ring.length;
    this.#write(start, new Uint8Array(Uint32Array.of(size, checksumOf(name, value)).buffer));
    this.#write(start + HEAD_BYTES, name);
    this.#write(start + HEAD_BYTES + name.length, value);
    Atomics.store(this.#slots, slotOf(name), start);
  }

  get #largest(): number {
    return this.#ring.length / 4;
  }

  #read(position: number, length: number): Uint8Array {
    const start = position % this.#ring.length;
    const first = this.#ring.subarray(start, start + length);
    const bytes = new Uint8Array(length);
    bytes.set(first);
    bytes.set(this.#ring.subarray(0, length - first.length), first.length);
    return bytes;
  }

  #write(position: number, bytes: Uint8Array): void {
    const start = position % this.#ring.length;
    const room = this.#ring.length - start;
    this.#ring.set(bytes.subarray(0, room), start);
    this.#ring.set(bytes.subarray(room));
  }
}

const nameOf = (key: string): Uint8Array => new TextEncoder().encode(`${key}\0`);
const slotOf = (name: Uint8Array): number => crc32(name) >>> (32 - SLOT_BITS);
const checksumOf = (name: Uint8Array, value: Uint8Array): number => (crc32(name) ^ crc32(value)) >>> 0;
