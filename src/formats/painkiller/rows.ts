// Interleaved floats: rows of `stride`, in which a column of `width` begins at `start`.

/** Floats are moved as integers, which keeps every bit of a NaN. */
export function bitsOf(floats: Float32Array): Int32Array {
  return new Int32Array(floats.buffer, floats.byteOffset, floats.length);
}

export function readColumn(rows: Float32Array, stride: number, start: number, width: number): Float32Array {
  const column = new Float32Array((rows.length / stride) * width);
  const [source, target] = [bitsOf(rows), bitsOf(column)];
  for (let row = start, out = 0; row < source.length; row += stride) {
    for (let at = row; at < row + width; at++) target[out++] = source[at];
  }
  return column;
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
