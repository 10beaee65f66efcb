// Images made from others, as an engine makes them when it loads or draws a model.

import { createImage, type RgbaImage } from './rgba.js';

type Size = Pick<RgbaImage, 'width' | 'height'>;

/** Above this correlation, a normal map's green points down the image. */
const LEAST_CORRELATION = 0.2;

/** The pixels of an image at another size, without smoothing. */
function sampledAt(source: RgbaImage, { width, height }: Size): RgbaImage['data'] {
  if (source.width === width && source.height === height) return source.data;
  const { data } = createImage(width, height);
  for (let y = 0, out = 0; y < height; y++) {
    const row = Math.floor((y * source.height) / height) * source.width;
    for (let x = 0; x < width; x++) {
      const at = (row + Math.floor((x * source.width) / width)) * 4;
      for (let i = 0; i < 4; i++) data[out++] = source.data[at + i];
    }
  }
  return data;
}

/** `over` drawn on `under`, at the size of the one with the larger area. Where `under` is clear, `over` replaces it. */
export function drawOver(under: RgbaImage, over: RgbaImage): RgbaImage {
  const size = under.width * under.height < over.width * over.height ? over : under;
  const [below, above] = [sampledAt(under, size), sampledAt(over, size)];
  const made = createImage(size.width, size.height);
  for (let at = 0; at < made.data.length; at += 4) {
    const share = below[at + 3] === 0 ? 1 : above[at + 3] / 255;
    for (let i = at; i < at + 3; i++) made.data[i] = Math.round(below[i] + (above[i] - below[i]) * share);
    made.data[at + 3] = Math.round(below[at + 3] + ((255 - below[at + 3]) * above[at + 3]) / 255);
  }
  return made;
}

/** An opaque image of the glow in a map's colour or alpha, times `color` if that is given. */
export function glowOf(map: RgbaImage, channel: 'rgb' | 'alpha', color?: RgbaImage): RgbaImage {
  const made = createImage(map.width, map.height);
  const factors = color && sampledAt(color, map);
  for (let at = 0; at < made.data.length; at += 4) {
    for (let i = at; i < at + 3; i++) {
      const glow = map.data[channel === 'alpha' ? at + 3 : i];
      made.data[i] = factors ? Math.round((glow * factors[i]) / 255) : glow;
    }
    made.data[at + 3] = 255;
  }
  return made;
}

export function withInvertedGreen({ width, height, data }: RgbaImage): RgbaImage {
  const inverted = new Uint8Array(data);
  for (let at = 1; at < inverted.length; at += 4) inverted[at] = 255 - inverted[at];
  return { width, height, data: inverted };
}

/**
 * Whether a normal map's green points down the image. The slopes of a height field have equal mixed derivatives, so the
 * change of x/z down the rows follows that of y/z along the columns if y points down, and opposes it if y points up.
 */
export function hasGreenDown({ width, height, data }: RgbaImage): boolean {
  // A normal that lies almost flat has a slope that would outweigh all others.
  const slope = (at: number, axis: number): number => (data[at + axis] - 127.5) / Math.max(data[at + 2] - 127.5, 25);
  const row = width * 4;
  let [product, downSquares, alongSquares] = [0, 0, 0];
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * row + 4; at < (y + 1) * row - 4; at += 4) {
      const down = slope(at + row, 0) - slope(at - row, 0);
      const along = slope(at + 4, 1) - slope(at - 4, 1);
      product += down * along;
      downSquares += down * down;
      alongSquares += along * along;
    }
  }
  return product > LEAST_CORRELATION * Math.sqrt(downSquares * alongSquares);
}
