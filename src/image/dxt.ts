import { viewOf } from '../core/bytes.js';
import { ColorBlockFitter, DXT_BLEND, greenOf, OPAQUE, paintBlock, readBlockPixels, redBlueOf } from './color-block.js';
import { createImage, type RgbaImage, wordsOf } from './rgba.js';

export type DxtFormat = 'DXT1' | 'DXT3' | 'DXT5';

function blockSize(format: DxtFormat): number {
  return format === 'DXT1' ? 8 : 16;
}

export function dxtSize(width: number, height: number, format: DxtFormat): number {
  return Math.ceil(width / 4) * Math.ceil(height / 4) * blockSize(format);
}

/** An opaque colour from three times its red and blue, and three times its green. */
function thirdOf(redBlue: number, green: number): number {
  return ((redBlue & 0xffff) / 3) | ((green / 3) << 8) | (((redBlue >> 16) / 3) << 16) | OPAQUE;
}

function fillColors(color0: number, color1: number, allowsClear: boolean, colors: Int32Array): void {
  const redBlue0 = redBlueOf(color0);
  const redBlue1 = redBlueOf(color1);
  const green0 = greenOf(color0);
  const green1 = greenOf(color1);
  colors[0] = redBlue0 | (green0 << 8) | OPAQUE;
  colors[1] = redBlue1 | (green1 << 8) | OPAQUE;
  if (allowsClear && color0 <= color1) {
    colors[2] = (((redBlue0 + redBlue1) >> 1) & 0xff00ff) | (((green0 + green1) >> 1) << 8) | OPAQUE;
    colors[3] = 0;
  } else {
    colors[2] = thirdOf(2 * redBlue0 + redBlue1, 2 * green0 + green1);
    colors[3] = thirdOf(redBlue0 + 2 * redBlue1, green0 + 2 * green1);
  }
}

function interpolatedAlpha(data: Uint8Array, block: number, pixel: number): number {
  const at = block + 2 + ((pixel * 3) >> 3);
  const index = ((data[at] | (data[at + 1] << 8)) >> ((pixel * 3) & 7)) & 7;
  const a = data[block];
  const b = data[block + 1];
  if (index < 2) return index === 0 ? a : b;
  if (a > b) return (((8 - index) * a + (index - 1) * b) / 7) | 0;
  return index < 6 ? (((6 - index) * a + (index - 1) * b) / 5) | 0 : (index - 6) * 255;
}

function paintAlpha(
  { width, height, data: rgba }: RgbaImage,
  left: number,
  top: number,
  data: Uint8Array,
  block: number,
  isExplicit: boolean,
): void {
  for (let pixel = 0; pixel < 16; pixel++) {
    const x = left + (pixel & 3);
    const y = top + (pixel >> 2);
    if (x >= width || y >= height) continue;
    rgba[(y * width + x) * 4 + 3] = isExplicit
      ? ((data[block + (pixel >> 1)] >> ((pixel & 1) * 4)) & 15) * 17
      : interpolatedAlpha(data, block, pixel);
  }
}

/** Whether a block's alpha is written in one of the usual ways of saying "opaque". */
function isSolid(view: DataView, block: number, isExplicit: boolean): boolean {
  const low = view.getInt32(block, true);
  const high = view.getInt32(block + 4, true);
  return isExplicit ? (low & high) === -1 : (low & 0xffff00ff) === 0xff && high === 0;
}

/** `data` must hold `dxtSize` bytes. */
export function decodeDxt(data: Uint8Array, width: number, height: number, format: DxtFormat): RgbaImage {
  const image = createImage(width, height);
  const pixels = wordsOf(image);
  const colors = new Int32Array(4);
  const view = viewOf(data);
  const size = blockSize(format);
  const isExplicit = format === 'DXT3';
  for (let top = 0, block = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, block += size) {
      const at = block + size - 8;
      fillColors(view.getUint16(at, true), view.getUint16(at + 2, true), size === 8, colors);
      paintBlock(pixels, width, left, top, colors, view.getInt32(at + 4, true));
      if (size > 8 && !isSolid(view, block, isExplicit)) paintAlpha(image, left, top, data, block, isExplicit);
    }
  }
  return image;
}

function writeAlphaBlock(pixels: Uint8Array, data: Uint8Array, block: number): void {
  let high = 0;
  let low = 255;
  for (let at = 3; at < 64; at += 4) {
    high = Math.max(high, pixels[at]);
    low = Math.min(low, pixels[at]);
  }
  data[block] = high;
  data[block + 1] = low;
  for (let pixel = 0; high > low && pixel < 16; pixel++) {
    const step = Math.round(((high - pixels[pixel * 4 + 3]) * 7) / (high - low));
    const bits = (step === 0 ? 0 : step === 7 ? 1 : step + 1) << ((pixel * 3) & 7);
    const at = block + 2 + ((pixel * 3) >> 3);
    data[at] |= bits;
    data[at + 1] |= bits >> 8;
  }
}

export function encodeDxt(image: RgbaImage, format: 'DXT1' | 'DXT5'): Uint8Array {
  const data = new Uint8Array(dxtSize(image.width, image.height, format));
  const view = viewOf(data);
  const fitter = new ColorBlockFitter(DXT_BLEND);
  const size = blockSize(format);
  for (let top = 0, block = 0; top < image.height; top += 4) {
    for (let left = 0; left < image.width; left += 4, block += size) {
      readBlockPixels(image, left, top, fitter.pixels);
      if (format === 'DXT5') writeAlphaBlock(fitter.pixels, data, block);
      const { color0, color1, indices } = fitter.fit(format === 'DXT1');
      view.setUint16(block + size - 8, color0, true);
      view.setUint16(block + size - 6, color1, true);
      view.setUint32(block + size - 4, indices, true);
    }
  }
  return data;
}
