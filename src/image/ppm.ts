// Netpbm's PPM and its grey and one-bit siblings, PGM and PBM, each as text or binary.
import { ByteReader } from '../core/binary/byte-reader.js';
import type { Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { paletteRowDecoder } from './masked-pixels.js';
import { checkImageSize, createImage, type RgbaImage } from './rgba.js';

const ZERO = 0x30;
const COMMENT = 0x23;
const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 0x20;
const WHITE_AND_BLACK = Uint8Array.of(255, 255, 255, 255, 0, 0, 0, 255);

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

function readDigit(reader: ByteReader): number {
  for (let isComment = false; ; ) {
    const byte = reader.u8();
    isComment = byte === COMMENT || (isComment && byte !== LINE_FEED && byte !== RETURN);
    if (isComment || byte <= SPACE) continue;
    return isDigit(byte)
      ? byte - ZERO
      : reader.fail(IMAGE.DAMAGED, 'The PPM has something else where a number belongs.');
  }
}

function readNumber(reader: ByteReader): number {
  let value = readDigit(reader);
  while (isDigit(reader.bytes[reader.offset])) value = value * 10 + reader.u8() - ZERO;
  return value;
}

/** One blank ends the header. A program that wrote it in text mode on Windows left two. */
function skipToPixels(reader: ByteReader, size: number): void {
  if (reader.u8() === RETURN && reader.bytes[reader.offset] === LINE_FEED && reader.remaining > size) reader.skip(1);
}

function decodePackedBits(reader: ByteReader, width: number, height: number): RgbaImage {
  const rowSize = Math.ceil(width / 8);
  skipToPixels(reader, rowSize * height);
  const rows = reader.view(rowSize * height);
  const image = createImage(width, height);
  const decodeRow = paletteRowDecoder(1, WHITE_AND_BLACK);
  for (let y = 0; y < height; y++) decodeRow(rows, y * rowSize, width, image.data, y * width * 4);
  return image;
}

export function decodePpm(bytes: Uint8Array, limits: Limits): RgbaImage {
  const reader = new ByteReader(bytes, 'big').seek(1);
  const kind = readDigit(reader);
  const width = readNumber(reader);
  const height = readNumber(reader);
  checkImageSize(width, height, limits);
  if (kind === 4) return decodePackedBits(reader, width, height);
  const top = kind === 1 ? 1 : readNumber(reader);
  if (top < 1 || top > 65_535) reader.fail(IMAGE.DAMAGED, `The PPM gives ${top} as its brightest value.`);
  const hasColor = kind % 3 === 0;
  const sampleCount = width * height * (hasColor ? 3 : 1);
  const sampleSize = kind > 4 && top > 255 ? 2 : 1;
  let readSample = (): number => (kind === 1 ? 1 - readDigit(reader) : readNumber(reader));
  if (kind > 4) {
    skipToPixels(reader, sampleCount * sampleSize);
    readSample = () => (sampleSize === 2 ? reader.u16() : reader.u8());
  }
  reader.checkCount(sampleCount, sampleSize, 'samples');
  const readLevel = (): number => Math.min(255, Math.round((readSample() * 255) / top));
  const image = createImage(width, height);
  const { data } = image;
  for (let at = 0; at < data.length; at += 4) {
    data[at] = readLevel();
    data[at + 1] = hasColor ? readLevel() : data[at];
    data[at + 2] = hasColor ? readLevel() : data[at];
    data[at + 3] = 255;
  }
  return image;
}
