// Each format's code is loaded when an image needs it, which keeps the command's start short.
import { RelicmeshError } from '../core/diagnostics.js';
import { failedDownloadOf } from '../core/files/failed-downloads.js';
import { DEFAULT_LIMITS, type Limits } from '../core/limits.js';
import { IMAGE } from './codes.js';
import { detectImageFormat, undecodedKindOf, type WritableImageFormat } from './formats.js';
import { type AlphaUse, classifyAlpha, type RgbaImage } from './rgba.js';

export interface ImageFacts {
  width: number;
  height: number;
  alpha: AlphaUse;
}

function whyNotDecoded(bytes: Uint8Array): string {
  const kind = undecodedKindOf(bytes);
  if (kind) return `It is an image of the kind ${kind}, which relicmesh does not decode.`;
  return failedDownloadOf(bytes)?.message ?? 'It is not a PNG, JPEG, BMP, TGA, DDS, PCX, PPM or WebP image.';
}

/** Decodes PNG, JPEG, BMP, TGA, DDS, PCX, PPM or WebP, told by content. */
export async function decodeImage(bytes: Uint8Array, limits: Limits = DEFAULT_LIMITS): Promise<RgbaImage> {
  switch (detectImageFormat(bytes)) {
    case 'png':
      return (await import('./png/decode.js')).decodePng(bytes, limits);
    case 'jpeg':
      return (await import('./jpeg.js')).decodeJpeg(bytes, limits);
    case 'bmp':
      return (await import('./bmp.js')).decodeBmp(bytes, limits);
    case 'tga':
      return (await import('./tga.js')).decodeTga(bytes, limits);
    case 'dds':
      return (await import('./dds.js')).decodeDds(bytes, limits);
    case 'pcx':
      return (await import('./pcx.js')).decodePcx(bytes, limits);
    case 'ppm':
      return (await import('./ppm.js')).decodePpm(bytes, limits);
    case 'webp':
      return (await import('./webp.js')).decodeWebp(bytes, limits);
    default:
      throw new RelicmeshError(IMAGE.UNSUPPORTED, whyNotDecoded(bytes));
  }
}

export async function encodeImage(image: RgbaImage, format: WritableImageFormat): Promise<Uint8Array> {
  switch (format) {
    case 'png':
      return (await import('./png/encode.js')).encodePng(image);
    case 'bmp':
      return (await import('./bmp.js')).encodeBmp(image);
    case 'tga':
      return (await import('./tga.js')).encodeTga(image);
    case 'dds':
      return (await import('./dds.js')).encodeDds(image);
  }
}

export function factsOfPixels(image: RgbaImage): ImageFacts {
  return { width: image.width, height: image.height, alpha: classifyAlpha(image) };
}

/** Checks that the bytes are a sound image, and measures it. */
export async function examineImage(bytes: Uint8Array, limits: Limits): Promise<ImageFacts> {
  const format = detectImageFormat(bytes);
  if (format === 'png') return (await import('./png/decode.js')).examinePng(bytes, limits);
  if (format !== 'jpeg') return factsOfPixels(await decodeImage(bytes, limits));
  return { ...(await (await import('./jpeg.js')).examineJpeg(bytes, limits)), alpha: 'opaque' };
}
