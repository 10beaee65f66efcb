import { CORE } from '../core/codes.js';
import { RelicmeshError } from '../core/diagnostics.js';
import { checkSize, type Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';

/** Rows of 8-bit red, green, blue and alpha, top row first. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8Array;
  /** In its file every alpha was 0, which was taken for unused. */
  wasClear?: boolean;
}

/** What an image's alpha channel is used for. */
export type AlphaUse = 'opaque' | 'cutout' | 'blended';

export function checkImageSize(width: number, height: number, limits: Limits): void {
  const image = `An image of ${width} × ${height} pixels`;
  if (!(width > 0 && height > 0)) throw new RelicmeshError(IMAGE.DAMAGED, `${image} is empty.`);
  if (Math.max(width, height) > limits.maxImageSize) {
    throw new RelicmeshError(CORE.LIMIT_EXCEEDED, `${image} passes the limit of ${limits.maxImageSize} a side.`);
  }
  checkSize(width * height * 4, image, limits);
}

export function createImage(width: number, height: number): RgbaImage {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

/** The pixels as words, 0xAABBGGRR: a view where their memory is aligned, else a copy. */
export function wordsOf({ data }: RgbaImage): Int32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Int32Array(aligned.buffer, aligned.byteOffset, data.length >> 2);
}

export function isOpaque(image: RgbaImage): boolean {
  const pixels = wordsOf(image);
  for (let at = 0; at < pixels.length; at++) if (pixels[at] >>> 24 !== 255) return false;
  return true;
}

/** Many tools save 32-bit images with the fourth byte left at zero. Such an image is opaque, not invisible. */
export function fillUnusedAlpha(image: RgbaImage): RgbaImage {
  const { data } = image;
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 0) return image;
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return { ...image, wasClear: true };
}

/** The soft edge of a cut-out does not make it blended: blending needs sorting, which viewers do badly. */
export function classifyAlpha(image: RgbaImage): AlphaUse {
  if (isOpaque(image)) return 'opaque';
  const { width, data } = image;
  const isPartial = (at: number): boolean => data[at] >= 8 && data[at] < 248;
  const row = width * 4;
  let clear = 0;
  let partial = 0;
  let inPartialArea = 0;
  for (let at = 3; at < data.length; at += 4) {
    if (data[at] >= 248) continue;
    if (data[at] < 8) clear++;
    else {
      partial++;
      if (isPartial(at - 4) && isPartial(at + 4) && isPartial(at - row) && isPartial(at + row)) inPartialArea++;
    }
  }
  if (clear === 0) return partial === 0 ? 'opaque' : 'blended';
  const visible = data.length / 4 - clear;
  return inPartialArea > visible / 100 || partial > visible / 4 ? 'blended' : 'cutout';
}
