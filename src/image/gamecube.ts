// GameCube textures whose texels are colours. Those that index a palette are in gamecube-palette.ts.
import { decodeCmpr, encodeCmpr } from './gamecube-cmpr.js';
import { COLOR_PACKINGS, type ColorFormat, packPixel } from './gamecube-colors.js';
import { type TexelBits, tile, tiledSize, untile } from './gamecube-tiles.js';
import type { RgbaImage } from './rgba.js';

export type TexelFormat = ColorFormat | 'cmpr';
export type IndexFormat = 'c4' | 'c8' | 'c14x2';

export const TEXEL_BITS: Readonly<Record<TexelFormat | IndexFormat, TexelBits>> = {
  i4: 4,
  i8: 8,
  ia4: 8,
  ia8: 16,
  rgb565: 16,
  rgb5a3: 16,
  rgba8: 32,
  cmpr: 4,
  c4: 4,
  c8: 8,
  c14x2: 16,
};

/** The bytes of one mip level, in whole tiles. Level 0 is the image itself. */
export function levelSize(width: number, height: number, format: TexelFormat | IndexFormat, level = 0): number {
  const halved = (side: number): number => Math.max(1, Math.floor(side / 2 ** level));
  return tiledSize({ width: halved(width), height: halved(height) }, TEXEL_BITS[format]);
}

/** Bytes that `data` lacks count as zeros, so check the size with `checkImageSize` first. */
export function decodeTexels(data: Uint8Array, width: number, height: number, format: TexelFormat): RgbaImage {
  if (format === 'cmpr') return decodeCmpr(data, width, height);
  return { width, height, data: untile(data, { width, height }, TEXEL_BITS[format], COLOR_PACKINGS[format].unpack) };
}

/** One level, of `levelSize` bytes. */
export function encodeTexels(image: RgbaImage, format: TexelFormat): Uint8Array {
  if (format === 'cmpr') return encodeCmpr(image);
  const packing = COLOR_PACKINGS[format];
  return tile(image, TEXEL_BITS[format], (pixel) => packPixel(packing, image.data, pixel * 4));
}

/** Whether every pixel would come back unchanged. The colour of a fully clear one does not count. */
export function holdsExactly({ data }: RgbaImage, format: ColorFormat): boolean {
  const packing = COLOR_PACKINGS[format];
  for (let at = 0; at < data.length; at += 4) {
    const color = packing.unpack(packPixel(packing, data, at));
    if (color >>> 24 !== data[at + 3]) return false;
    if (data[at + 3] > 0 && (color & 0xffffff) !== (data[at] | (data[at + 1] << 8) | (data[at + 2] << 16)))
      return false;
  }
  return true;
}

function hasPartialAlpha({ data }: RgbaImage): boolean {
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 0 && data[at] !== 255) return true;
  return false;
}

const SMALLEST_FIRST: readonly ColorFormat[] = ['i4', 'i8', 'ia4', 'ia8', 'rgb565', 'rgb5a3'];

/** The smallest of `candidates`, which are in that order, that loses nothing; else RGBA8. */
export function chooseExactFormat(image: RgbaImage, candidates = SMALLEST_FIRST): ColorFormat {
  return candidates.find((format) => holdsExactly(image, format)) ?? 'rgba8';
}

/** CMPR, which the games use for most things, unless its one bit of alpha would not do; then a format that loses nothing. */
export function chooseTexelFormat(image: RgbaImage): TexelFormat {
  return hasPartialAlpha(image) ? chooseExactFormat(image) : 'cmpr';
}
