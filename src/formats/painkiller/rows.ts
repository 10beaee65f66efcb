// Interleaved floats: rows of `stride`, in which a column of `width` begins at `start`.

import type { ByteReader } from '../../core/byte-reader.js';
import { bitsOf, viewOf } from '../../core/bytes.js';

/** Reads a count, and passes over that many rows. They are seldom aligned, and a view spares copying them. */
export function readRows(reader: ByteReader, stride: number, items: string): DataView {
  return viewOf(reader.view(reader.count(stride * 4, items) * stride * 4));
}

export function readColumn(rows: DataView, stride: number, start: number, width: number): Float32Array {
  const end = rows.byteLength;
  const bits = new Int32Array((end / 4 / stride) * width);
  for (let row = start * 4, out = 0; row < end; row += stride * 4) {
    for (let k = 0; k < width; k++) bits[out++] = rows.getInt32(row + k * 4, true);
  }
  return new Float32Array(bits.buffer);
}

export function writeColumn(
  rows: Float32Array,
  stride: number,
  start: number,
  width: number,
  column: Float32Array,
): void {
  const [source, target] = [bitsOf(column), bitsOf(rows)];
  for (let row = start, from = 0; row < target.length; row += stride) {
    for (let at = row; at < row + width; at++) target[at] = source[from++];
  }
}
