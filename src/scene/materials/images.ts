import { contentKey } from '../../core/binary/bytes.js';
import type { Context } from '../../core/context.js';
import type { RunCache } from '../../core/files/cache.js';
import type { Limits } from '../../core/limits.js';
import { Memo } from '../../core/memo.js';
import { decodeImage, encodeImage, examineImage } from '../../image/codec.js';
import { detectImageFormat } from '../../image/formats.js';
import type { AlphaUse, RgbaImage } from '../../image/rgba.js';
import { classifyAlpha } from '../../image/rgba.js';
import type { SceneImage } from '../types.js';

const MEGABYTE = 2 ** 20;

export function isMissing(image: SceneImage): boolean {
  return !image.bytes && !image.pixels;
}

/** Undefined for a missing image. */
export async function pixelsOf(image: SceneImage, limits?: Limits): Promise<RgbaImage | undefined> {
  return image.pixels ?? (image.bytes && decodeImage(image.bytes, limits));
}

/** The work on images that the models of one run share, by the images' content. */
class ImageWork {
  readonly alphas = new Memo<AlphaUse>(20_000, () => 1);
  /** From measuring a file until making its PNG, which then need not decode it again. */
  readonly pixels = new Memo<RgbaImage>(12 * MEGABYTE, ({ data }) => data.length);
  readonly pngs = new Memo<Uint8Array>(24 * MEGABYTE, ({ length }) => length);
}

type ImageContext = Pick<Context, 'limits'> & { cache?: RunCache };

function workOf({ cache }: ImageContext): ImageWork {
  return cache?.store(ImageWork, () => new ImageWork()) ?? new ImageWork();
}

function webFormatOf(bytes: Uint8Array | undefined): 'png' | 'jpeg' | undefined {
  const format = bytes && detectImageFormat(bytes);
  return format === 'png' || format === 'jpeg' ? format : undefined;
}

/** What the alpha of an image file is used for. It raises if the file is no sound image. */
export function alphaOfFile(bytes: Uint8Array, context: ImageContext): Promise<AlphaUse> {
  const { limits } = context;
  const { alphas, pixels } = workOf(context);
  const key = contentKey(bytes);
  return alphas.get(`${key} ${limits.maxImageSize} ${limits.maxBytes}`, async () =>
    webFormatOf(bytes)
      ? (await examineImage(bytes, limits)).alpha
      : classifyAlpha(await pixels.get(key, () => decodeImage(bytes, limits))),
  );
}

/** The image as a file that glTF and browsers take: PNG and JPEG as they are, anything else as PNG. */
export async function toWebImage(
  image: SceneImage,
  context: ImageContext,
): Promise<{ bytes: Uint8Array; mimeType: string } | undefined> {
  const format = webFormatOf(image.bytes);
  if (image.bytes && format) return { bytes: image.bytes, mimeType: `image/${format}` };
  const key = image.pixels
    ? `${contentKey(image.pixels.data)} ${image.pixels.width}`
    : image.bytes && contentKey(image.bytes);
  if (key === undefined) return undefined;
  const { pixels, pngs } = workOf(context);
  const encode = async (): Promise<Uint8Array> =>
    encodeImage(pixels.take(key) ?? ((await pixelsOf(image, context.limits)) as RgbaImage), 'png');
  return { bytes: await pngs.get(key, encode), mimeType: 'image/png' };
}

/** The colour of a fully clear pixel does not count, since editors discard it. */
export function equalPixels(a: RgbaImage, b: RgbaImage): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  for (let at = 0; at < a.data.length; at++) {
    if (a.data[at] !== b.data[at] && (a.data[at | 3] !== 0 || b.data[at | 3] !== 0)) return false;
  }
  return true;
}
