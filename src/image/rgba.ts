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
  let at = 0;
  while (at + 4 <= pixels.length && (pixels[at] & pixels[at + 1] & pixels[at + 2] & pixels[at + 3]) >> 24 === -1)
    at += 4;
  return pixels.subarray(at).every((pixel) => pixel >> 24 === -1);
}

/** Many tools save 32-bit images with the fourth byte left at zero. Such an image is opaque, not invisible. */
export function fillUnusedAlpha(image: RgbaImage): RgbaImage {
  const { data } = image;
  for (let at = 3; at < data.length; at += 4) if (data[at] !== 0) return image;
  for (let at = 3; at < data.length; at += 4) data[at] = 255;
  return { ...image, wasClear: true };
}

/** Whether a pixel's alpha is from 8 to 247. */
const isPartial = (pixel: number): boolean => (pixel - 0x0800_0000) >>> 24 < 240;

/** How many pixels of partial alpha have such neighbours on all four sides. */
function countInPartialAreas(pixels: Int32Array, width: number): number {
  let count = 0;
  for (let at = width; at < pixels.length - width; at++) {
    if (!isPartial(pixels[at]) || !isPartial(pixels[at - 1]) || !isPartial(pixels[at + 1])) continue;
    if (isPartial(pixels[at - width]) && isPartial(pixels[at + width])) count++;
  }
  return count;
}

function countAlphas(pixels: Int32Array, least: number, end: number): number {
  let count = 0;
  for (let at = 0; at < pixels.length; at++)
    count = (count + Number((pixels[at] - (least << 24)) >>> 24 < end - least)) | 0;
  return count;
}

/** The soft edge of a cut-out does not make it blended: blending needs sorting, which viewers do badly. */
export function classifyAlpha(image: RgbaImage): AlphaUse {
  if (isOpaque(image)) return 'opaque';
  const pixels = wordsOf(image);
  const partial = countAlphas(pixels, 8, 248);
  const visible = countAlphas(pixels, 8, 256);
  if (visible === pixels.length) return partial === 0 ? 'opaque' : 'blended';
  if (partial > visible / 4) return 'blended';
  return partial > visible / 100 && countInPartialAreas(pixels, image.width) > visible / 100 ? 'blended' : 'cutout';
}
