import { struct } from '../core/binary/layout.js';
import { bytes as rawBytes, u8, u16 } from '../core/binary/layout-values.js';
import { RecordReader } from '../core/binary/records.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { createPalette, MASKS_RGB, maskedRowDecoder, paletteRowDecoder, type RowDecoder } from './masked-pixels.js';
import { checkImageSize, createImage, fillUnusedAlpha, type RgbaImage } from './rgba.js';

const HEADER = struct({
  signature: u8,
  version: u8,
  isRunLength: u8,
  bits: u8,
  left: u16,
  top: u16,
  right: u16,
  bottom: u16,
  resolution: rawBytes(4),
  palette: rawBytes(48),
  reserved: u8,
  planes: u8,
  planeSize: u16,
  rest: rawBytes(60),
});

const RUN_MARK = 0xc0;
const LONGEST_RUN = 63;
const PALETTE_MARK = 12;
const PALETTE_SIZE = 768;
const BLACK_AND_WHITE = Uint8Array.of(0, 0, 0, 255, 255, 255);

/** Some writers let a run go on into the next row. */
function unpackRuns(reader: RecordReader, size: number): Uint8Array {
  reader.checkCount(Math.floor(size / LONGEST_RUN), 2, 'runs');
  const rows = new Uint8Array(size);
  for (let at = 0; at < size; ) {
    const head = reader.u8();
    if (head < RUN_MARK) rows[at++] = head;
    else {
      rows.fill(reader.u8(), at, at + head - RUN_MARK);
      at += head - RUN_MARK;
    }
  }
  return rows;
}

function toPalette(colors: Uint8Array): Uint8Array {
  const palette = createPalette();
  maskedRowDecoder(3, MASKS_RGB)(colors, 0, colors.length / 3, palette, 0);
  return palette;
}

/** The 256 colours end the file, or follow the rows of one that was padded. A grey image has nothing after its rows. */
function readLargePalette(reader: RecordReader): Uint8Array {
  const { bytes, offset, remaining } = reader;
  if (remaining === 0) return Uint8Array.from({ length: PALETTE_SIZE }, (_, at) => at / 3);
  const last = bytes.length - PALETTE_SIZE;
  const isPadded = bytes[offset] === PALETTE_MARK && bytes[last - 1] !== PALETTE_MARK;
  return reader.seek(isPadded ? offset + 1 : Math.max(offset, last)).view(PALETTE_SIZE);
}

/** A row of red, one of green, one of blue, and perhaps one of alpha. */
function channelPlanesDecoder(planes: number, planeSize: number): RowDecoder {
  return (source, from, count, target, to) => {
    target.fill(255, to, to + count * 4);
    for (let plane = 0; plane < planes; plane++) {
      for (let x = 0; x < count; x++) target[to + x * 4 + plane] = source[from + plane * planeSize + x];
    }
  };
}

/** Each plane has one bit of the palette index, the lowest first. */
function bitPlanesDecoder(planes: number, planeSize: number, palette: Uint8Array): RowDecoder {
  const lookUp = paletteRowDecoder(8, palette);
  return (source, from, count, target, to) => {
    const indices = new Uint8Array(count);
    for (let plane = 0; plane < planes; plane++) {
      const start = from + plane * planeSize;
      for (let x = 0; x < count; x++) indices[x] |= ((source[start + (x >> 3)] >> (7 - (x & 7))) & 1) << plane;
    }
    lookUp(indices, 0, count, target, to);
  };
}

export function decodePcx(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new RecordReader(bytes);
  const { isRunLength, bits, left, top, right, bottom, palette, planes, planeSize } = HEADER.read(reader);
  const width = right - left + 1;
  const height = bottom - top + 1;
  checkImageSize(width, height, limits);
  const isKnown = planes === 1 || (bits === 8 ? planes === 3 || planes === 4 : bits === 1 && planes > 1 && planes <= 4);
  if (!isKnown) reader.fail(IMAGE.UNSUPPORTED, `The PCX has ${planes} planes of ${bits} bits.`);
  if (planeSize * 8 < width * bits) reader.fail(IMAGE.DAMAGED, "The PCX's rows are too short for its width.");
  const rowSize = planes * planeSize;
  const rows = isRunLength ? unpackRuns(reader, rowSize * height) : reader.view(rowSize * height);

  let decodeRow: RowDecoder;
  if (planes > 1) {
    decodeRow =
      bits === 8 ? channelPlanesDecoder(planes, planeSize) : bitPlanesDecoder(planes, planeSize, toPalette(palette));
  } else {
    const colors = bits === 8 ? readLargePalette(reader) : bits === 1 ? BLACK_AND_WHITE : palette;
    decodeRow = paletteRowDecoder(bits, toPalette(colors));
  }
  const image = createImage(width, height);
  for (let y = 0; y < height; y++) decodeRow(rows, y * rowSize, width, image.data, y * width * 4);
  return fillUnusedAlpha(image);
}
