import { ByteReader } from '../core/binary/byte-reader.js';
import { ByteWriter } from '../core/binary/byte-writer.js';
import { alignUp } from '../core/binary/bytes.js';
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

const FILE_HEADER_SIZE = 14;
const HEADER_SIZE = { os2: 12, plain: 40, withAlphaMask: 56, laterOs2: 64, v4: 108 };
const COMPRESSION = { none: 0, rle8: 1, rle4: 2, masks: 3, masksWithAlpha: 6 };

const UNDECODED_COMPRESSIONS = new Map([
  [4, 'JPEG'],
  [5, 'PNG'],
]);
// OS/2's later header uses the same numbers for other things.
const UNDECODED_OS2_COMPRESSIONS = new Map([
  [3, 'Huffman'],
  [4, '24-bit run-length'],
]);

interface Header {
  dataOffset: number;
  size: number;
  width: number;
  /** Negative when the top row comes first. */
  height: number;
  bits: number;
  compression: number;
}

function readHeader(reader: ByteReader): Header {
  const dataOffset = reader.seek(10).u32();
  const size = reader.u32();
  const isOs2 = size === HEADER_SIZE.os2;
  const [width, height] = isOs2 ? [reader.u16(), reader.u16()] : [reader.i32(), reader.i32()];
  reader.skip(2);
  return { dataOffset, size, width, height, bits: reader.u16(), compression: size < 20 ? 0 : reader.u32() };
}

function readPalette(reader: ByteReader, { size, dataOffset, bits }: Header): Uint8Array {
  const entrySize = size === HEADER_SIZE.os2 ? 3 : 4;
  reader.seek(FILE_HEADER_SIZE + size);
  const count = Math.min(1 << bits, Math.floor((dataOffset - reader.offset) / entrySize));
  const palette = createPalette();
  maskedRowDecoder(entrySize, MASKS_BGR)(reader.view(count * entrySize), 0, count, palette, 0);
  return palette;
}

function readMasks(reader: ByteReader, { size, bits, compression }: Header): ChannelMasks {
  if (compression === COMPRESSION.none) return bits === 16 ? MASKS_555 : bits === 24 ? MASKS_BGR : MASKS_BGRA;
  reader.seek(FILE_HEADER_SIZE + HEADER_SIZE.plain);
  const hasAlpha = size >= HEADER_SIZE.withAlphaMask || compression === COMPRESSION.masksWithAlpha;
  return [reader.u32(), reader.u32(), reader.u32(), hasAlpha ? reader.u32() : 0];
}

/** One palette index a byte. */
function unpackRuns(reader: ByteReader, width: number, height: number, isNibbles: boolean): Uint8Array {
  reader.checkCount(Math.floor((width * height) / 65_536), 1, 'blocks of pixels');
  const indices = new Uint8Array(width * height);
  let x = 0;
  let y = 0;
  const put = (byte: number, position: number): void => {
    if (x < width) indices[y * width + x] = isNibbles ? (position & 1 ? byte & 15 : byte >> 4) : byte;
    x++;
  };
  // Some writers leave out the marks that end the last row and the image.
  while (y < height && (reader.remaining > 0 || y < height - 1 || x < width)) {
    const count = reader.u8();
    const value = reader.u8();
    if (count > 0) for (let i = 0; i < count; i++) put(value, i);
    else if (value === 0) [x, y] = [0, y + 1];
    else if (value === 1) break;
    else if (value === 2) [x, y] = [x + reader.u8(), y + reader.u8()];
    else {
      const literal = reader.view(alignUp(isNibbles ? Math.ceil(value / 2) : value, 2));
      for (let i = 0; i < value; i++) put(literal[isNibbles ? i >> 1 : i], i);
    }
  }
  return indices;
}

function checkKind(reader: ByteReader, { size, bits, compression }: Header): void {
  const isOs2 = size === HEADER_SIZE.laterOs2 || size < HEADER_SIZE.plain || bits === 1;
  const named = (isOs2 ? UNDECODED_OS2_COMPRESSIONS : UNDECODED_COMPRESSIONS).get(compression);
  if (named) reader.fail(IMAGE.UNSUPPORTED, `It is a ${named} BMP, which relicmesh does not decode.`);
  const hasMasks = compression === COMPRESSION.masks || compression === COMPRESSION.masksWithAlpha;
  const hasRuns = compression === COMPRESSION.rle8 || compression === COMPRESSION.rle4;
  const fits = compression === COMPRESSION.none || (bits <= 8 ? hasRuns : hasMasks);
  if (![1, 2, 4, 8, 16, 24, 32].includes(bits) || !fits) {
    reader.fail(IMAGE.UNSUPPORTED, `The BMP has ${bits} bits a pixel and compression ${compression}.`);
  }
}

export function decodeBmp(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new ByteReader(bytes);
  const header = readHeader(reader);
  const { width, bits, compression } = header;
  const height = Math.abs(header.height);
  checkImageSize(width, height, limits);
  checkKind(reader, header);
  const hasRuns = bits <= 8 && compression !== COMPRESSION.none;
  const decodeRow: RowDecoder =
    bits <= 8
      ? paletteRowDecoder(hasRuns ? 8 : bits, readPalette(reader, header))
      : maskedRowDecoder(bits / 8, readMasks(reader, header));
  const packedRowSize = Math.ceil((width * bits) / 8);
  const rowSize = hasRuns ? width : alignUp(packedRowSize, 4);
  reader.seek(header.dataOffset);
  const rows = hasRuns
    ? unpackRuns(reader, width, height, compression === COMPRESSION.rle4)
    : reader.view(rowSize * (height - 1) + packedRowSize);
  const image = createImage(width, height);
  for (let y = 0; y < height; y++) {
    decodeRow(rows, y * rowSize, width, image.data, (header.height < 0 ? y : height - 1 - y) * width * 4);
  }
  return fillUnusedAlpha(image);
}

/** 24 bits a pixel, which every old reader takes; 32 with channel masks when there is alpha. */
export function encodeBmp(image: RgbaImage): Uint8Array {
  const hasAlpha = !isOpaque(image);
  const bytesPerPixel = hasAlpha ? 4 : 3;
  const rows = toBottomUpBgr(image.data, image.width, bytesPerPixel, alignUp(image.width * bytesPerPixel, 4));
  const headerSize = hasAlpha ? HEADER_SIZE.v4 : HEADER_SIZE.plain;
  const dataOffset = FILE_HEADER_SIZE + headerSize;
  const writer = new ByteWriter().ascii('BM');
  writer.array(Uint32Array.of(dataOffset + rows.length, 0, dataOffset, headerSize, image.width, image.height));
  writer.u16(1).u16(bytesPerPixel * 8);
  writer.array(Uint32Array.of(hasAlpha ? COMPRESSION.masks : COMPRESSION.none, rows.length, 0, 0, 0, 0));
  if (hasAlpha) writer.array(Uint32Array.from(MASKS_BGRA)).ascii('BGRs');
  writer.reserve(dataOffset - writer.length);
  return writer.bytes(rows).finish();
}
