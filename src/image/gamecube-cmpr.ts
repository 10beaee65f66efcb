// CMPR is DXT1 in tiles of four blocks, big-endian, with the leftmost texel in the top bits and blends in eighths.
import { alignUp, viewOf } from '../core/bytes.js';
import { CMPR_BLEND, ColorBlockFitter, expand565, readBlockPixels } from './color-block.js';
import { tiledSize, zeroPadded } from './gamecube-tiles.js';
import { createImage, type RgbaImage } from './rgba.js';

const BLOCK_SIZE = 8;

/** Calls `visit` with each block's corner and offset, those that only fill a tile included. */
function forEachBlock({ width, height }: RgbaImage, visit: (left: number, top: number, at: number) => void): void {
  let at = 0;
  for (let top = 0; top < alignUp(height, 8); top += 8) {
    for (let left = 0; left < alignUp(width, 8); left += 8) {
      for (let block = 0; block < 4; block++, at += BLOCK_SIZE)
        visit(left + (block & 1) * 4, top + (block >> 1) * 4, at);
    }
  }
}

function fillColors(color0: number, color1: number, palette: Uint8Array): void {
  expand565(color0, palette, 0);
  expand565(color1, palette, 4);
  for (let channel = 0; channel < 4; channel++) {
    const a = palette[channel];
    const b = palette[4 + channel];
    palette[8 + channel] = color0 > color1 ? (5 * a + 3 * b) >> 3 : (a + b) >> 1;
    palette[12 + channel] = color0 > color1 ? (3 * a + 5 * b) >> 3 : (a + b) >> 1;
  }
  if (color0 <= color1) palette[15] = 0;
}

export function decodeCmpr(data: Uint8Array, width: number, height: number): RgbaImage {
  const image = createImage(width, height);
  const view = viewOf(zeroPadded(data, tiledSize(image, 4)));
  const pixels = new Int32Array(image.data.buffer);
  const palette = new Uint8Array(16);
  const colors = new Int32Array(palette.buffer);
  forEachBlock(image, (left, top, at) => {
    fillColors(view.getUint16(at), view.getUint16(at + 2), palette);
    const indices = view.getInt32(at + 4);
    for (let pixel = 0; pixel < 16; pixel++) {
      const x = left + (pixel & 3);
      const y = top + (pixel >> 2);
      if (x < width && y < height) pixels[y * width + x] = colors[(indices >> (30 - 2 * pixel)) & 3];
    }
  });
  return image;
}

export function encodeCmpr(image: RgbaImage): Uint8Array {
  const data = new Uint8Array(tiledSize(image, 4));
  const view = viewOf(data);
  const fitter = new ColorBlockFitter(CMPR_BLEND);
  forEachBlock(image, (left, top, at) => {
    readBlockPixels(image, left, top, fitter.pixels);
    const { color0, color1, indices } = fitter.fit(true);
    let reversed = 0;
    for (let pixel = 0; pixel < 16; pixel++) reversed = (reversed << 2) | ((indices >> (2 * pixel)) & 3);
    view.setUint16(at, color0);
    view.setUint16(at + 2, color1);
    view.setInt32(at + 4, reversed);
  });
  return data;
}
