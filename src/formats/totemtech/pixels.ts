// The pixels of a BITMAP.

import { decodeTexels, type TexelFormat } from '../../image/gamecube.js';
import { decodeIndexed, decodePalette } from '../../image/gamecube-palette.js';
import { checkImageSize, createImage, type RgbaImage } from '../../image/rgba.js';
import { TOTEM } from './codes.js';
import type { Library } from './library.js';
import { BILINEAR_FILTER, BITMAP_FORMATS, type Bitmap, PALETTE_FORMATS } from './records/media.js';
import type { TypedResource } from './types.js';

export const TEXEL_FORMATS_BY_CODE: Record<number, TexelFormat | undefined> = {
  [BITMAP_FORMATS.oldRgb5a3]: 'rgb5a3',
  [BITMAP_FORMATS.rgb565]: 'rgb565',
  [BITMAP_FORMATS.rgb5a3]: 'rgb5a3',
  [BITMAP_FORMATS.rgba8]: 'rgba8',
  [BITMAP_FORMATS.cmpr]: 'cmpr',
};

/** With these filter flags, a 24-bit bitmap really holds the first three quarters of its RGBA8 tiles. */
const CUT_TILES = BILINEAR_FILTER | 1;

/** Readers disagree on the order of the channels. This is that of a TGA file, which the bitmaps were made from. */
function decodeBgrRows({ width, height, pixels }: Bitmap): RgbaImage {
  const image = createImage(width, height);
  for (let from = 0, to = 0; to < image.data.length; from += 3, to += 4) {
    for (let channel = 0; channel < 3; channel++) image.data[to + channel] = pixels[from + 2 - channel];
    image.data[to + 3] = 255;
  }
  return image;
}

function colorsOf({ palette, paletteFormat }: Bitmap): Uint8Array {
  if (paletteFormat === PALETTE_FORMATS.rgba8) return palette;
  const entries = palette.subarray(0, palette.length / 2);
  return decodePalette(entries, paletteFormat === PALETTE_FORMATS.rgb565 ? 'rgb565' : 'rgb5a3');
}

// No format packs a pixel in fewer than 4 bits; this leaves room for a packed size that is somewhat short.
const MOST_PIXELS_PER_BYTE = 8;

function hasPixels({ width, height, pixels }: Bitmap): boolean {
  return width * height > 0 && width * height <= pixels.length * MOST_PIXELS_PER_BYTE;
}

/** Undefined for a bitmap that is empty, or of an unknown format. */
export function decodePixels(bitmap: Bitmap): RgbaImage | undefined {
  const { width, height, format, pixels } = bitmap;
  if (!hasPixels(bitmap)) return undefined;
  if (format === BITMAP_FORMATS.c4) return decodeIndexed(pixels, width, height, 'c4', colorsOf(bitmap));
  if (format === BITMAP_FORMATS.c8) return decodeIndexed(pixels, width, height, 'c8', colorsOf(bitmap));
  if (format === BITMAP_FORMATS.rgb24) {
    return bitmap.filterFlags === CUT_TILES ? decodeTexels(pixels, width, height, 'rgba8') : decodeBgrRows(bitmap);
  }
  const texelFormat = TEXEL_FORMATS_BY_CODE[format];
  return texelFormat && decodeTexels(pixels, width, height, texelFormat);
}

/** Undefined, with a warning, for a bitmap that cannot be decoded. */
export function decodeBitmap({ id, data }: TypedResource<'BITMAP'>, library: Library): RgbaImage | undefined {
  const { report, limits } = library.context;
  const { width, height, format } = data;
  if (hasPixels(data)) checkImageSize(width, height, limits);
  const image = decodePixels(data);
  const label = library.label(id);
  if (!image) report.add(TOTEM.DATA_IGNORED, `${label}, ${width} × ${height} in format ${format}, cannot be decoded.`);
  else if (library.archiveOf(id).byteOrder === 'little') {
    report.add(TOTEM.LAYOUT_GUESSED, `${label} is decoded as on GameCube; other platforms' pixel order is unknown.`);
  } else if (format === BITMAP_FORMATS.rgb24 && data.filterFlags !== CUT_TILES) {
    report.add(TOTEM.CHANNELS_GUESSED, `${label} is read as blue, green, red.`);
  }
  return image;
}
