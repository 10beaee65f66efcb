import { clamp } from '../core/math/vector.js';
import { createImage, type RgbaImage } from './rgba.js';

/** Averages the pixels under each new one. Colour is weighted by alpha, so that clear pixels tint nothing. */
export function resizeImage(source: RgbaImage, width: number, height: number): RgbaImage {
  const { data } = source;
  const target = createImage(width, height);
  const stepX = source.width / width;
  const stepY = source.height / height;
  for (let y = 0, out = 0; y < height; y++) {
    const bottom = Math.min(source.height, Math.ceil((y + 1) * stepY));
    for (let x = 0; x < width; x++, out += 4) {
      const right = Math.min(source.width, Math.ceil((x + 1) * stepX));
      let red = 0;
      let green = 0;
      let blue = 0;
      let total = 0;
      let count = 0;
      for (let row = Math.floor(y * stepY); row < bottom; row++) {
        for (let column = Math.floor(x * stepX); column < right; column++, count++) {
          const at = (row * source.width + column) * 4;
          const weight = data[at + 3] + 1;
          red += data[at] * weight;
          green += data[at + 1] * weight;
          blue += data[at + 2] * weight;
          total += weight;
        }
      }
      target.data[out] = red / total + 0.5;
      target.data[out + 1] = green / total + 0.5;
      target.data[out + 2] = blue / total + 0.5;
      target.data[out + 3] = total / count - 0.5;
    }
  }
  return target;
}

/** The image and its halvings, down to one pixel or to `mostLevels` in all. */
export function mipmapsOf(image: RgbaImage, mostLevels = Number.POSITIVE_INFINITY): RgbaImage[] {
  const levels = [image];
  for (let last = image; levels.length < mostLevels && last.width * last.height > 1; levels.push(last)) {
    last = resizeImage(last, Math.max(1, last.width >> 1), Math.max(1, last.height >> 1));
  }
  return levels;
}

/** The image itself if its sides are within bounds, and powers of two where they have to be; else resized. */
export function fitImage(
  image: RgbaImage,
  { least = 1, most = Number.POSITIVE_INFINITY, powerOfTwo = true } = {},
): RgbaImage {
  const fit = (side: number): number => clamp(powerOfTwo ? nearestPowerOfTwo(side) : side, least, most);
  const width = fit(image.width);
  const height = fit(image.height);
  return width === image.width && height === image.height ? image : resizeImage(image, width, height);
}

export function nearestPowerOfTwo(side: number): number {
  return 2 ** Math.round(Math.log2(side));
}
