import { viewOf } from '../core/bytes.js';
import { ColorBlockFitter, DXT_BLEND, expand565, readBlockPixels } from './color-block.js';
import { createImage, type RgbaImage } from './rgba.js';

export type DxtFormat = 'DXT1' | 'DXT3' | 'DXT5';

function blockSize(format: DxtFormat): number {
  return format === 'DXT1' ? 8 : 16;
}

export function dxtSize(width: number, height: number, format: DxtFormat): number {
  return Math.ceil(width / 4) * Math.ceil(height / 4) * blockSize(format);
}

function fillColors(color0: number, color1: number, allowsClear: boolean, palette: Uint8Array): void {
  expand565(color0, palette, 0);
  expand565(color1, palette, 4);
  const hasClear = allowsClear && color0 <= color1;
  for (let channel = 0; channel < 4; channel++) {
    const a = palette[channel];
    const b = palette[4 + channel];
    palette[8 + channel] = hasClear ? (a + b) / 2 : (2 * a + b) / 3;
    palette[12 + channel] = hasClear ? 0 : (a + 2 * b) / 3;
  }
}

function interpolatedAlpha(data: Uint8Array, block: number, pixel: number): number {
  const at = block + 2 + ((pixel * 3) >> 3);
  const index = ((data[at] | (data[at + 1] << 8)) >> ((pixel * 3) & 7)) & 7;
  const a = data[block];
  const b = data[block + 1];
  if (index < 2) return index === 0 ? a : b;
  if (a > b) return ((8 - index) * a + (index - 1) * b) / 7;
  return index < 6 ? ((6 - index) * a + (index - 1) * b) / 5 : (index - 6) * 255;
}

/** `data` must hold `dxtSize` bytes. */
export function decodeDxt(data: Uint8Array, width: number, height: number, format: DxtFormat): RgbaImage {
  const image = createImage(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  const palette = new Uint8Array(16);
  const colors = new Uint32Array(palette.buffer);
  const view = viewOf(data);
  const size = blockSize(format);
  for (let top = 0, block = 0; top < height; top += 4) {
    for (let left = 0; left < width; left += 4, block += size) {
      const at = block + size - 8;
      fillColors(view.getUint16(at, true), view.getUint16(at + 2, true), size === 8, palette);
      const indices = view.getInt32(at + 4, true);
      for (let pixel = 0; pixel < 16; pixel++) {
        const x = left + (pixel & 3);
        const y = top + (pixel >> 2);
        if (x >= width || y >= height) continue;
        pixels[y * width + x] = colors[(indices >> (2 * pixel)) & 3];
        if (size === 8) continue;
        image.data[(y * width + x) * 4 + 3] =
          format === 'DXT3'
            ? ((data[block + (pixel >> 1)] >> ((pixel & 1) * 4)) & 15) * 17
            : interpolatedAlpha(data, block, pixel);
      }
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
