// CMPR is DXT1 in tiles of four blocks, big-endian, with the leftmost texel in the top bits and blends in eighths.

import { alignUp, viewOf } from '../core/binary/bytes.js';
import {
  CMPR_BLEND,
  ColorBlockFitter,
  greenOf,
  OPAQUE,
  paintBlock,
  readBlockPixels,
  redBlueOf,
} from './color-block.js';
import { tiledSize, zeroPadded } from './gamecube-tiles.js';
import { createImage, type RgbaImage, wordsOf } from './rgba.js';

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

/** Turns the four indices of each row round, which leads from either order to the other. */
function reversedIndices(indices: number): number {
  const nibbles = ((indices >> 4) & 0x0f0f0f0f) | ((indices & 0x0f0f0f0f) << 4);
  return ((nibbles >> 2) & 0x33333333) | ((nibbles & 0x33333333) << 2);
}

function fillColors(color0: number, color1: number, colors: Int32Array): void {
  const redBlue0 = redBlueOf(color0);
  const redBlue1 = redBlueOf(color1);
  const green0 = greenOf(color0);
  const green1 = greenOf(color1);
  const eighths = color0 > color1 ? 3 : 4;
  const rest = 8 - eighths;
  colors[0] = redBlue0 | (green0 << 8) | OPAQUE;
  colors[1] = redBlue1 | (green1 << 8) | OPAQUE;
  colors[2] = eighthOf(rest * redBlue0 + eighths * redBlue1, rest * green0 + eighths * green1) | OPAQUE;
  colors[3] =
    eighthOf(eighths * redBlue0 + rest * redBlue1, eighths * green0 + rest * green1) | (color0 > color1 ? OPAQUE : 0);
}

/** A clear colour from eight times its red and blue, and eight times its green. */
function eighthOf(redBlue: number, green: number): number {
  return ((redBlue >> 3) & 0xff00ff) | ((green >> 3) << 8);
}

export function decodeCmpr(data: Uint8Array, width: number, height: number): RgbaImage {
  const image = createImage(width, height);
  const view = viewOf(zeroPadded(data, tiledSize(image, 4)));
  const pixels = wordsOf(image);
  const colors = new Int32Array(4);
  forEachBlock(image, (left, top, at) => {
    fillColors(view.getUint16(at), view.getUint16(at + 2), colors);
    paintBlock(pixels, width, left, top, colors, reversedIndices(view.getInt32(at + 4, true)));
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

    view.setUint16(at, color0);
    view.setUint16(at + 2, color1);
    view.setInt32(at + 4, reversedIndices(indices), true);
  });
  return data;
}
