import type { Limits } from '../core/limits.js';
import { decodeImage, encodeImage } from '../image/codec.js';
import { detectImageFormat } from '../image/formats.js';
import type { RgbaImage } from '../image/rgba.js';
import type { SceneImage } from './types.js';

export function isMissing(image: SceneImage): boolean {
  return !image.bytes && !image.pixels;
}

/** Undefined for a missing image. */
export async function pixelsOf(image: SceneImage, limits?: Limits): Promise<RgbaImage | undefined> {
  return image.pixels ?? (image.bytes && decodeImage(image.bytes, limits));
}

/** The image as a file that glTF and browsers take: PNG and JPEG as they are, anything else as PNG. */
export async function toWebImage(
  image: SceneImage,
  limits?: Limits,
): Promise<{ bytes: Uint8Array; mimeType: string } | undefined> {
  const format = image.bytes && detectImageFormat(image.bytes);
  if (image.bytes && (format === 'png' || format === 'jpeg'))
    return { bytes: image.bytes, mimeType: `image/${format}` };
  const pixels = await pixelsOf(image, limits);
  return pixels && { bytes: await encodeImage(pixels, 'png'), mimeType: 'image/png' };
}

/** The colour of a fully clear pixel does not count, since editors discard it. */
export function equalPixels(a: RgbaImage, b: RgbaImage): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  for (let at = 0; at < a.data.length; at++) {
    if (a.data[at] !== b.data[at] && (a.data[at | 3] !== 0 || b.data[at | 3] !== 0)) return false;
  }
  return true;
}
