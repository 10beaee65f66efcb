// The pixels of a BITMAP, and a SOUND as a WAV file.

import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { clamp } from '../../../core/math/vector.js';
import { decodeTexels, type TexelFormat } from '../../../image/gamecube.js';
import { decodeIndexed, decodePalette } from '../../../image/gamecube-palette.js';
import { checkImageSize, createImage, type RgbaImage } from '../../../image/rgba.js';
import { TOTEM } from '../codes.js';
import {
  BILINEAR_FILTER,
  BITMAP_FORMATS,
  type Bitmap,
  PALETTE_FORMATS,
  type Sound,
} from '../document/records/media.js';
import type { TypedResource } from '../document/types.js';
import type { Library } from './library.js';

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

export const FRAME_SIZE = 8;
export const SAMPLES_PER_FRAME = 14;
export const HEADER_NIBBLES = 2;

export function sampleCount({ frames, nibbles }: Sound): number {
  const frameCount = Math.floor(frames.length / FRAME_SIZE);
  return clamp(nibbles - HEADER_NIBBLES * frameCount, 0, SAMPLES_PER_FRAME * frameCount);
}

/** Each frame starts with a byte that picks a pair of coefficients and a scale; signed nibbles follow. */
export function decodeSamples(sound: Sound): Int16Array {
  const { frames, coefficients } = sound;
  const samples = new Int16Array(sampleCount(sound));
  let previous = 0;
  let older = 0;
  for (let index = 0; index < samples.length; index++) {
    const frame = Math.floor(index / SAMPLES_PER_FRAME) * FRAME_SIZE;
    const place = index % SAMPLES_PER_FRAME;
    const pair = ((frames[frame] >> 4) & 7) * 2;
    const nibble = (frames[frame + 1 + (place >> 1)] << (place & 1 ? 28 : 24)) >> 28;
    const predicted = Math.floor((coefficients[pair] * previous + coefficients[pair + 1] * older + 1024) / 2048);
    older = previous;
    previous = clamp(predicted + (nibble << (frames[frame] & 15)), -0x8000, 0x7fff);
    samples[index] = previous;
  }
  return samples;
}

/** Mono 16-bit PCM. */
function encodeWav(samples: Int16Array, sampleRate: number): Uint8Array {
  const pcm = 1;
  const channels = 1;
  const sampleSize = 2;
  const headerSize = 44;
  const size = headerSize + samples.byteLength;
  const writer = new ByteWriter('little', size);
  writer
    .ascii('RIFF')
    .u32(size - 8)
    .ascii('WAVE');
  writer.ascii('fmt ').u32(16).u16(pcm).u16(channels);
  writer
    .u32(sampleRate)
    .u32(sampleRate * sampleSize)
    .u16(sampleSize)
    .u16(sampleSize * 8);
  return writer.ascii('data').u32(samples.byteLength).array(samples).finish();
}

export function soundToWav({ id, data }: TypedResource<'SOUND'>, library: Library): Uint8Array {
  if (library.archiveOf(id).byteOrder === 'little') {
    const message = `${library.label(id)} is decoded as on GameCube; other platforms' sounds are unknown.`;
    library.context.report.add(TOTEM.LAYOUT_GUESSED, message);
  }
  return encodeWav(decodeSamples(data), data.sampleRate);
}
