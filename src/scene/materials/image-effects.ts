// What the effects in a list of images do to pixels.

import { clamp } from '../../core/math/vector.js';
import { createImage, type RgbaImage } from '../../image/rgba.js';
import type { ImageEffect } from '../options/images.js';

/** An image whose pixel at x and y is that of `source` at the place which `placeOf` gives. */
function rearranged(
  source: RgbaImage,
  [width, height]: number[],
  placeOf: (x: number, y: number) => [x: number, y: number],
): RgbaImage {
  const made = createImage(width, height);
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [column, row] = placeOf(x, y);
      const at = (clamp(row, 0, source.height - 1) * source.width + clamp(column, 0, source.width - 1)) * 4;
      for (let i = 0; i < 4; i++) made.data[out++] = source.data[at + i];
    }
  }
  return made;
}

export function withEffect(image: RgbaImage, effect: Exclude<ImageEffect, { mask: unknown }>): RgbaImage {
  const { width, height, data } = image;
  if ('multiply' in effect) {
    const { multiply, add = [0, 0, 0, 0] } = effect;
    const change = (level: number, at: number): number => level * multiply[at % 4] + 255 * add[at % 4];
    return { width, height, data: data.map((level, at) => clamp(Math.round(change(level, at)), 0, 255)) };
  }
  if ('crop' in effect) {
    const [left, top, ...size] = effect.crop.map((share, i) => Math.round(share * (i % 2 ? height : width)));
    const sides = size.map((side) => Math.max(side, 1));
    return rearranged(image, sides, (x, y) => [left + x, top + y]);
  }
  if ('flip' in effect)
    return rearranged(image, [width, height], (x, y) =>
      effect.flip === 'x' ? [width - 1 - x, y] : [x, height - 1 - y],
    );
  if (effect.rotate === 180) return rearranged(image, [width, height], (x, y) => [width - 1 - x, height - 1 - y]);
  return rearranged(image, [height, width], (x, y) =>
    effect.rotate === 90 ? [width - 1 - y, x] : [y, height - 1 - x],
  );
}

/** The bits that both images have, at the size of the one with the larger area. */
export function withMask(image: RgbaImage, mask: RgbaImage): RgbaImage {
  const { width, height } = image.width * image.height < mask.width * mask.height ? mask : image;
  const [made, bits] = [image, mask].map((each) =>
    rearranged(each, [width, height], (x, y) => [
      Math.floor((x * each.width) / width),
      Math.floor((y * each.height) / height),
    ]),
  );
  return { width, height, data: made.data.map((level, at) => level & bits.data[at]) };
}
