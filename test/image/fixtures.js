// Images spelt out from their layouts. The fuzzer takes these too.
const u16 = (...values) => [...new Uint8Array(Uint16Array.from(values).buffer)];
const u32 = (...values) => [...new Uint8Array(Uint32Array.from(values).buffer)];
const padded = (bytes, size) => [...bytes, ...new Array(size - bytes.length).fill(0)];

/** Its window starts at (5, 7), which must not show. `colors` are the header's sixteen, and `tail` follows the rows. */
export function pcx({ width, height, bits, planes, planeSize, colors = [] }, runs, tail = []) {
  const start = [10, 5, 1, bits, ...u16(5, 7, 4 + width, 6 + height, 72, 72)];
  const header = padded([...start, ...padded(colors, 48), 0, planes, ...u16(planeSize)], 128);
  return Uint8Array.from([...header, ...runs, ...tail]);
}

export const pcxPalette = (...colors) => [12, ...padded(colors, 768)];

export const ppm = (header, ...samples) => Uint8Array.from([...Buffer.from(header), ...samples]);

/** One row of pixels. */
export function dds({ width, flags, fourCc = '\0\0\0\0', bits = 0, masks = [] }, data) {
  const start = padded([...Buffer.from('DDS '), ...u32(124, 0x100f, 1, width)], 76);
  const format = [...u32(32, flags), ...Buffer.from(fourCc), ...u32(bits, ...masks)];
  return Uint8Array.from([...padded([...start, ...format], 128), ...data]);
}

const segment = (marker, ...data) => [0xff, marker, 0, data.length + 2, ...data];

/**
 * A grey progressive JPEG of two flat blocks, 16 × 8, with the levels 136 and 120 and a restart between them.
 * Its one Huffman code, "0", stands for a difference of 7 bits in the first scan, and for a block's end in the second.
 */
export function twoBlockJpeg({ stray = [], data = [0b0100_0000, 0xff, 0xd0, 0b0011_1111], counts = [1] } = {}) {
  return Uint8Array.from([
    ...[0xff, 0xd8, ...segment(0xdb, 0, ...new Array(64).fill(1)), ...stray],
    ...segment(0xc2, 8, 0, 8, 0, 16, 1, 1, 0x11, 0),
    ...segment(0xc4, 0, ...padded(counts, 16), 7),
    ...segment(0xdd, 0, 1),
    ...segment(0xda, 1, 1, 0, 0, 0, 0),
    ...data,
    ...segment(0xc4, 0x10, ...padded([1], 16), 0),
    ...segment(0xda, 1, 1, 0, 1, 63, 0),
    ...[0x7f, 0xff, 0xd0, 0x7f],
    ...[0xff, 0xd9],
  ]);
}
