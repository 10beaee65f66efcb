import { deflate } from '#deflate';
import { ByteWriter } from '../core/binary/byte-writer.js';
import { crc32 } from '../core/binary/bytes.js';
import { FILTER } from './png-filters.js';
import { isOpaque, type RgbaImage, wordsOf } from './rgba.js';

const LEVEL = 1;
const COLOR_TYPE = { rgb: 2, rgba: 6 };

function writeChunk(writer: ByteWriter, type: string, data: Uint8Array): void {
  const start = writer.u32(data.length).length;
  writer.ascii(type).bytes(data);
  writer.u32(crc32(writer.finish().subarray(start)));
}

// Every so many pixels are looked at: a prime, so that the samples do not line up with blocks.
const SAMPLE_STEP = 61;
const REPEATING_SHARE = 0.3;

/** Textures from blocks or a palette repeat whole pixels, which deflate finds best in rows that are not filtered. */
function repeatsPixels(pixels: Int32Array, width: number): boolean {
  let repeats = 0;
  for (let at = width; at < pixels.length; at += SAMPLE_STEP) {
    if (pixels[at] === pixels[at - 1] || pixels[at] === pixels[at - width]) repeats++;
  }
  return repeats * SAMPLE_STEP > pixels.length * REPEATING_SHARE;
}

/** Each pixel is written as a word; without alpha, the next one overwrites its last byte. */
function packRow(
  pixels: Int32Array,
  start: number,
  end: number,
  rows: DataView,
  from: number,
  step: number,
  isFiltered: boolean,
): void {
  let left = 0;
  for (let at = start, out = from; at < end; at++, out += step) {
    const pixel = pixels[at];
    // Four subtractions of a byte at once: the top bits are set aside, so that no borrow crosses into the next byte.
    rows.setInt32(out, ((pixel | 0x80808080) - (left & 0x7f7f7f7f)) ^ ((pixel ^ ~left) & 0x80808080), true);
    if (isFiltered) left = pixel;
  }
}

/** One cheap filter or none, and a low level: searching for better ones takes several times as long and saves little. */
export function encodePng(image: RgbaImage): Uint8Array {
  const { width, height } = image;
  const pixels = wordsOf(image);
  const hasAlpha = !isOpaque(image);
  const isFiltered = !repeatsPixels(pixels, width);
  const step = hasAlpha ? 4 : 3;
  const rowSize = width * step + 1;
  const view = new DataView(new ArrayBuffer(rowSize * height + 1));
  for (let y = 0; y < height; y++) {
    view.setUint8(y * rowSize, isFiltered ? FILTER.sub : FILTER.none);
    packRow(pixels, y * width, (y + 1) * width, view, y * rowSize + 1, step, isFiltered);
  }
  const rows = new Uint8Array(view.buffer, 0, rowSize * height);
  const header = new ByteWriter('big').u32(width).u32(height);
  header.bytes(Uint8Array.of(8, hasAlpha ? COLOR_TYPE.rgba : COLOR_TYPE.rgb, 0, 0, 0));
  const packed = deflate(rows, { level: LEVEL });
  const writer = new ByteWriter('big', packed.length + 64).ascii('\x89PNG\r\n\x1a\n');
  writeChunk(writer, 'IHDR', header.finish());
  writeChunk(writer, 'IDAT', packed);
  writeChunk(writer, 'IEND', new Uint8Array());
  return writer.finish();
}
