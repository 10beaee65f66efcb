import { crc32, deflate } from '#deflate';
import { ByteWriter } from '../../core/binary/byte-writer.js';
import { sumOf } from '../../core/collections.js';
import { embeddedWasm } from '../../core/embedded-wasm.js';
import { isOpaque, type RgbaImage, wordsOf } from '../rgba.js';
import { FILTER } from './filters.js';
import { PNG_WASM_BASE64 } from './wasm.js';

const COLOR_TYPE = { rgb: 2, rgba: 6 };
const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);

/** The exports of assembly/png-rows.ts. */
interface RowCompressor {
  memory: WebAssembly.Memory;
  startImage(pixelCount: number, rowCount: number): number;
  deflateBand(band: number, width: number, height: number, step: number, filter: number, isLast: boolean): number;
  adler32(): number;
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

/** An image is compressed in bands of rows, so that the compressor's memory stays small. */
const PIXELS_IN_A_BAND = 2 ** 17;

/** The parts of a zlib stream. One cheap filter or none: searching for better ones takes several times as long. */
function compressRows(image: RgbaImage, step: number, wasm: RowCompressor): Uint8Array[] {
  const { width, height, data } = image;
  const filter = repeatsPixels(wordsOf(image), width) ? FILTER.none : FILTER.sub;
  const bandHeight = Math.ceil(PIXELS_IN_A_BAND / width);
  const band = wasm.startImage(bandHeight * width, bandHeight);
  const memory = new Uint8Array(wasm.memory.buffer);
  const parts: Uint8Array[] = [ZLIB_HEADER];
  for (let top = 0; top < height; top += bandHeight) {
    const bottom = Math.min(top + bandHeight, height);
    memory.set(data.subarray(top * width * 4, bottom * width * 4), band);
    parts.push(memory.slice(band, wasm.deflateBand(band, width, bottom - top, step, filter, bottom === height)));
  }
  return [...parts, new ByteWriter('big', 4).u32(wasm.adler32() >>> 0).finish()];
}

function compressWithoutWasm({ width, height, data }: RgbaImage, step: number): Uint8Array[] {
  const rows = new Uint8Array((width * step + 1) * height);
  for (let pixel = 0, out = 0; pixel < width * height; pixel++) {
    if (pixel % width === 0) rows[out++] = FILTER.none;
    for (let i = 0; i < step; i++) rows[out++] = data[pixel * 4 + i];
  }
  return [deflate(rows, { level: 1 })];
}

const sizeOf = (parts: Uint8Array[]): number => sumOf(parts, ({ length }) => length);

function writeChunk(writer: ByteWriter, type: string, parts: Uint8Array[]): void {
  const start = writer.u32(sizeOf(parts)).length;
  writer.ascii(type);
  for (const part of parts) writer.bytes(part);
  writer.u32(crc32(writer.finish().subarray(start)));
}

export function encodePng(image: RgbaImage): Uint8Array {
  const wasm = embeddedWasm<RowCompressor>(PNG_WASM_BASE64);
  const hasAlpha = !isOpaque(image);
  const step = hasAlpha ? 4 : 3;
  const header = new ByteWriter('big').u32(image.width).u32(image.height);
  header.bytes(Uint8Array.of(8, hasAlpha ? COLOR_TYPE.rgba : COLOR_TYPE.rgb, 0, 0, 0));
  const packed = wasm ? compressRows(image, step, wasm) : compressWithoutWasm(image, step);
  const writer = new ByteWriter('big', sizeOf(packed) + 64).ascii('\x89PNG\r\n\x1a\n');
  writeChunk(writer, 'IHDR', [header.finish()]);
  writeChunk(writer, 'IDAT', packed);
  writeChunk(writer, 'IEND', []);
  return writer.finish();
}
