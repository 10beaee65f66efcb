export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Whether the characters of `magic`, one byte each, stand at `offset`. */
export function hasMagic(bytes: Uint8Array, magic: string, offset = 0): boolean {
  for (let i = 0; i < magic.length; i++) if (bytes[offset + i] !== magic.charCodeAt(i)) return false;
  return true;
}

export function toBytes(data: Uint8Array | ArrayBuffer): Uint8Array {
  return ArrayBuffer.isView(data) ? data : new Uint8Array(data);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** The same memory as integers. Floats that are moved so keep every bit of a NaN. */
export function bitsOf(floats: Float32Array): Int32Array {
  return new Int32Array(floats.buffer, floats.byteOffset, floats.length);
}

export function alignUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

/** Reverses the bytes of each 2 or 4-byte element, in place. Hosts are taken to be little-endian. */
export function swapBytes(bytes: Uint8Array, elementSize: number): void {
  for (let start = 0; start < bytes.length; start += elementSize) {
    for (let low = start, high = start + elementSize - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

let crcTables: Int32Array | undefined;

/** Four tables: the n-th has the checksum of each byte followed by n zeros, so that a word takes one step. */
function makeCrcTables(): Int32Array {
  const tables = new Int32Array(1024);
  for (let at = 0; at < tables.length; at++) {
    let crc = at < 256 ? at : tables[at - 256];
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
    tables[at] = crc;
  }
  return tables;
}

export function crc32(bytes: Uint8Array): number {
  crcTables ??= makeCrcTables();
  const tables = crcTables;
  const view = viewOf(bytes);
  let crc = -1;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc ^= view.getInt32(at, true);
    crc =
      tables[768 + (crc & 255)] ^
      tables[512 + ((crc >> 8) & 255)] ^
      tables[256 + ((crc >> 16) & 255)] ^
      tables[crc >>> 24];
  }
  for (; at < bytes.length; at++) crc = tables[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Mixes whole blocks of 16 bytes into four hashes. */
function mixBlocks(hashes: Int32Array, view: DataView): void {
  let a = hashes[0];
  let b = hashes[1];
  let c = hashes[2];
  let d = hashes[3];
  for (let at = 0, end = view.byteLength; at < end; at += 16) {
    // Each also takes in its neighbour, so that a change in one column of an image reaches all 128 bits.
    a = (mixed(a, view.getInt32(at, true)) + b) | 0;
    b = (mixed(b, view.getInt32(at + 4, true)) + c) | 0;
    c = (mixed(c, view.getInt32(at + 8, true)) + d) | 0;
    d = (mixed(d, view.getInt32(at + 12, true)) + a) | 0;
  }
  hashes[0] = a;
  hashes[1] = b;
  hashes[2] = c;
  hashes[3] = d;
}

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/**
 * A key that tells contents apart: their length, and four hashes that take words in turn. It is no defence against a
 * forger. Ledgers store it, so it must not change.
 */
export function contentKey(bytes: Uint8Array): string {
  const whole = bytes.length - (bytes.length % 16);
  // The last bytes, and then zeros that spread them over all four hashes.
  const tail = new Uint8Array(48);
  for (let at = whole; at < bytes.length; at++) tail[at - whole] = bytes[at];
  const hashes = Int32Array.of(1, 2, 3, 4);
  mixBlocks(hashes, new DataView(bytes.buffer, bytes.byteOffset, whole));
  mixBlocks(hashes, viewOf(tail));
  let digits = '';
  for (const hash of hashes)
    digits += HEX[hash >>> 24] + HEX[(hash >> 16) & 255] + HEX[(hash >> 8) & 255] + HEX[hash & 255];
  return `${bytes.length}-${digits}`;
}

/** Hundreds of materials may show one file. */
const hashesOfFiles = new WeakMap<Uint8Array, string>();

/** The `contentKey` of bytes that nothing changes, worked out once. A caller that has it passes it as `known`. */
export function hashOfFile(bytes: Uint8Array, known?: string): string {
  const hash = known ?? hashesOfFiles.get(bytes) ?? contentKey(bytes);
  hashesOfFiles.set(bytes, hash);
  return hash;
}
