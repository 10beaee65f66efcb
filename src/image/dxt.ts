import { viewOf } from '../core/binary/bytes.js';
import { ColorBlockFitter, DXT_BLEND, greenOf, OPAQUE, paintBlock, readBlockPixels, redBlueOf } from './color-block.js';
import { createImage, type RgbaImage, wordsOf } from './rgba.js';

export type DxtFormat = 'DXT1' | 'DXT3' | 'DXT5';

function blockSize(format: DxtFormat): number {
  return format === 'DXT1' ? 8 : 16;
}

export function dxtSize(width: number, height: number, format: DxtFormat): number {
  return Math.ceil(width / 4) * Math.ceil(height / 4) * blockSize(format);
}

// A number up to 765 times this, shifted down by 16, is its third: dividing takes several times as long.
const THIRD = 21_846;

/** An opaque colour from three times its red and blue, and three times its green. */
function thirdOf(redBlue: number, green: number): number {
  return (
    (((redBlue & 0xffff) * THIRD) >> 16) |
    (((green * THIRD) >> 16) << 8) |
    (((redBlue >> 16) * THIRD) & 0xff0000) |
    OPAQUE
  );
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

/** The eight alphas that a DXT5 block's indices choose from. */
function fillAlphas(first: number, second: number, alphas: Uint8Array): void {
  const steps = first > second ? 7 : 5;
  alphas[0] = first;
  alphas[1] = second;
  alphas[6] = 0;
  alphas[7] = 255;
  for (let step = 1; step < steps; step++) alphas[step + 1] = ((steps - step) * first + step * second) / steps;
}

/** A DXT3 block has 4 bits a pixel, and a DXT5 block 3 after its two end values. `alphas` gives their meanings. */
function paintAlpha(
  { width, data }: RgbaImage,
  left: number,
  top: number,
  view: DataView,
  block: number,
  alphas: Uint8Array,
): void {
  const bits = alphas.length === 16 ? 4 : 3;
  const columns = Math.min(4, width - left);
  for (let row = 0, at = (top * width + left) * 4 + 3; row < 4 && at < data.length; row++, at += width * 4) {
    const bit = (bits === 4 ? 0 : 16) + row * 4 * bits;
    const indices = view.getUint16(block + (bit >> 3), true) >> (bit & 7);
    for (let x = 0; x < columns; x++) data[at + x * 4] = alphas[(indices >> (x * bits)) & (alphas.length - 1)];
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
  const alphas = new Uint8Array(isExplicit ? 16 : 8).map((_, level) => level * 17);
  for (let top = 0, block = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, block += size) {
      const at = block + size - 8;
      fillColors(view.getUint16(at, true), view.getUint16(at + 2, true), size === 8, colors);
      paintBlock(pixels, width, left, top, colors, view.getInt32(at + 4, true));
      if (size === 8 || isSolid(view, block, isExplicit)) continue;
      if (!isExplicit) fillAlphas(data[block], data[block + 1], alphas);
      paintAlpha(image, left, top, view, block, alphas);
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
