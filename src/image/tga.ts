import { ByteReader } from '../core/binary/byte-reader.js';
import { ByteWriter } from '../core/binary/byte-writer.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import {
  type ChannelMasks,
  createPalette,
  MASKS_555,
  MASKS_BGR,
  MASKS_BGRA,
  maskedRowDecoder,
  paletteRowDecoder,
  type RowDecoder,
  toBottomUpBgr,
} from './masked-pixels.js';
import { checkImageSize, createImage, fillUnusedAlpha, isOpaque, type RgbaImage } from './rgba.js';

const TYPE = { palette: 1, color: 2, grey: 3, runLengthFlag: 8 };
const DESCRIPTOR = { alphaBits: 0x0f, rightToLeft: 0x10, topDown: 0x20 };

function colorMasks(bits: number, descriptor: number): ChannelMasks {
  if (bits > 16) return bits === 24 ? MASKS_BGR : MASKS_BGRA;
  return bits === 16 && descriptor & DESCRIPTOR.alphaBits ? [0x7c00, 0x3e0, 0x1f, 0x8000] : MASKS_555;
}

function unpackRuns(reader: ByteReader, pixelCount: number, pixelSize: number): Uint8Array {
  reader.checkCount(Math.ceil(pixelCount / 128), 1 + pixelSize, 'runs');
  const pixels = new Uint8Array(pixelCount * pixelSize);
  for (let at = 0; at < pixels.length; ) {
    const head = reader.u8();
    const size = Math.min(((head & 0x7f) + 1) * pixelSize, pixels.length - at);
    const period = head & 0x80 ? pixelSize : size;
    const from = reader.skip(period);
    for (let i = 0; i < size; i++) pixels[at++] = reader.bytes[from + (i % period)];
  }
  return pixels;
}

export function decodeTga(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new ByteReader(bytes);
  const idLength = reader.u8();
  const hasPalette = reader.u8();
  const type = reader.u8();
  const firstEntry = reader.u16();
  const entryCount = reader.u16();
  const entryBits = reader.u8();
  const width = reader.seek(12).u16();
  const height = reader.u16();
  const bits = reader.u8();
  const descriptor = reader.u8();
  checkImageSize(width, height, limits);
  reader.skip(idLength);
  const pixelSize = Math.ceil(bits / 8);
  const entrySize = Math.ceil(entryBits / 8);
  const entries = reader.view(hasPalette ? entryCount * entrySize : 0);

  let decodeRow: RowDecoder;
  if ((type & 7) === TYPE.palette) {
    if (bits !== 8 || !hasPalette) reader.fail(IMAGE.UNSUPPORTED, `The TGA has ${bits}-bit indices, or no palette.`);
    const palette = createPalette();
    const decodeEntries = maskedRowDecoder(entrySize, colorMasks(entryBits, descriptor));
    decodeEntries(entries, 0, Math.min(entryCount, 256), palette, firstEntry * 4);
    decodeRow = paletteRowDecoder(8, palette);
  } else {
    const greyMasks: ChannelMasks = [0xff, 0xff, 0xff, bits === 16 ? 0xff00 : 0];
    decodeRow = maskedRowDecoder(pixelSize, (type & 7) === TYPE.grey ? greyMasks : colorMasks(bits, descriptor));
  }

  const count = width * height;
  const pixels = type & TYPE.runLengthFlag ? unpackRuns(reader, count, pixelSize) : reader.view(count * pixelSize);
  const image = createImage(width, height);
  for (let y = 0; y < height; y++) {
    const rowStart = (descriptor & DESCRIPTOR.topDown ? y : height - 1 - y) * width * 4;
    decodeRow(pixels, y * width * pixelSize, width, image.data, rowStart);
    if (descriptor & DESCRIPTOR.rightToLeft) new Uint32Array(image.data.buffer, rowStart, width).reverse();
  }
  return fillUnusedAlpha(image);
}

/** Uncompressed and bottom-up, the form that every old reader takes. */
export function encodeTga(image: RgbaImage): Uint8Array {
  const pixelSize = isOpaque(image) ? 3 : 4;
  const writer = new ByteWriter().u16(0).u8(TYPE.color);
  writer.reserve(9);
  writer.u16(image.width).u16(image.height);
  writer.u8(pixelSize * 8).u8(pixelSize === 4 ? 8 : 0);
  return writer.bytes(toBottomUpBgr(image.data, image.width, pixelSize, image.width * pixelSize)).finish();
}
