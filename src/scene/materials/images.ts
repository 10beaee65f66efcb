import { contentKey, crc32, hashOfFile } from '../../core/binary/bytes.js';
import type { Context } from '../../core/context.js';
import { RunCache } from '../../core/files/cache.js';
import type { Limits } from '../../core/limits.js';
import { Memo } from '../../core/memo.js';
import { kindOfBytes, kindOfFacts } from '../../core/shared-memo.js';
import { decodeImage, encodeImage, examineImage, factsOfPixels, type ImageFacts } from '../../image/codec.js';
import { detectImageFormat } from '../../image/formats.js';
import type { AlphaUse, RgbaImage } from '../../image/rgba.js';
import { classifyAlpha } from '../../image/rgba.js';
import { imageFromPixels } from '../create.js';
import type { SceneImage } from '../types.js';

const MEGABYTE = 2 ** 20;

export function isMissing(image: SceneImage): boolean {
  return !image.bytes && !image.pixels;
}

/** Undefined for a missing image. */
export async function pixelsOf(image: SceneImage, limits?: Limits): Promise<RgbaImage | undefined> {
  return image.pixels ?? (image.bytes && decodeImage(image.bytes, limits));
}

// The work on images that the models of one run share, by the images' content.
const ALPHAS = kindOfFacts<AlphaUse>('alpha');
/** Of the images that `sharedImage` has made. They outlast the pixels. */
const FACTS = kindOfFacts<ImageFacts>('image');
const CHECKSUMS = kindOfFacts<number>('checksum');
const PNGS = kindOfBytes('png', 24 * MEGABYTE);

/** What one thread keeps of decoded images. */
class KeptPixels {
  /** What stands for the content of shared pixels, which need then be neither hashed nor decoded. */
  readonly keys = new WeakMap<RgbaImage, string>();
  /** Mostly from measuring an image until making its PNG, which then need not decode it again. */
  readonly pixels = new Memo<RgbaImage>(12 * MEGABYTE, ({ data }) => data.length);
}

export type ImageContext = Pick<Context, 'limits'> & { cache?: RunCache };

const cacheOf = ({ cache }: ImageContext): RunCache => cache ?? new RunCache();
const keptBy = (context: ImageContext): KeptPixels => cacheOf(context).store(KeptPixels, () => new KeptPixels());

const keyOfFile = (bytes: Uint8Array, { limits }: ImageContext): string =>
  `${hashOfFile(bytes)} ${limits.maxImageSize} ${limits.maxBytes}`;

function webFormatOf(bytes: Uint8Array | undefined): 'png' | 'jpeg' | undefined {
  const format = bytes && detectImageFormat(bytes);
  return format === 'png' || format === 'jpeg' ? format : undefined;
}

/** The pixels of an image file, which are kept for measuring it and making its PNG. They must not be changed. */
export function sharedPixelsOf(bytes: Uint8Array, context: ImageContext): Promise<RgbaImage> {
  return keptBy(context).pixels.get(keyOfFile(bytes, context), () => decodeImage(bytes, context.limits));
}

/** What the alpha of an image file is used for. It raises if the file is no sound image. */
export function alphaOfFile(bytes: Uint8Array, context: ImageContext): Promise<AlphaUse> {
  return cacheOf(context)
    .memo(ALPHAS)
    .get(keyOfFile(bytes, context), async () =>
      webFormatOf(bytes)
        ? (await examineImage(bytes, context.limits)).alpha
        : classifyAlpha(await sharedPixelsOf(bytes, context)),
    );
}

/** A key that differs between images whose pixels do. */
export function keyOfPixels(pixels: RgbaImage, context: ImageContext): string {
  return keptBy(context).keys.get(pixels) ?? `${contentKey(pixels.data)} ${pixels.width}`;
}

/** Pixels that are made when they are first read. */
function deferredPixels({ width, height }: ImageFacts, make: () => RgbaImage): RgbaImage {
  let made: Uint8Array | undefined;
  return {
    width,
    height,
    get data(): Uint8Array {
      made ??= make().data;
      return made;
    },
  };
}

/**
 * The image that `make` gives. `keyOf` lists all that its pixels depend on. While a run has its PNG, a later model
 * gets that without the pixels being made. So `make` may be called late or never, and must report nothing.
 */
export function sharedImage(
  name: string,
  keyOf: () => unknown[],
  make: () => RgbaImage,
  context: ImageContext,
): SceneImage {
  if (!context.cache?.sharesPixels) return imageFromPixels(name, make());
  const kept = keptBy(context);
  const facts = context.cache.memo(FACTS);
  const key = JSON.stringify(keyOf());
  const makeOnce = (): RgbaImage => kept.pixels.find(key) ?? kept.pixels.keep(key, make());
  const known = facts.find(key);
  const pixels = known ? (kept.pixels.find(key) ?? deferredPixels(known, makeOnce)) : makeOnce();
  kept.keys.set(pixels, key);
  return { name, pixels, alpha: (known ?? facts.keep(key, factsOfPixels(pixels))).alpha };
}

/** The CRC-32 of the pixels. */
export function checksumOf(pixels: RgbaImage, context: ImageContext): number {
  const key = keptBy(context).keys.get(pixels);
  if (key === undefined) return crc32(pixels.data);
  const checksums = cacheOf(context).memo(CHECKSUMS);
  return checksums.find(key) ?? checksums.keep(key, crc32(pixels.data));
}

/** The image as a file that glTF and browsers take: PNG and JPEG as they are, anything else as PNG. */
export async function toWebImage(
  image: SceneImage,
  context: ImageContext,
): Promise<{ bytes: Uint8Array; mimeType: string } | undefined> {
  const format = webFormatOf(image.bytes);
  if (image.bytes && format) return { bytes: image.bytes, mimeType: `image/${format}` };
  const key = image.pixels ? keyOfPixels(image.pixels, context) : image.bytes && keyOfFile(image.bytes, context);
  if (key === undefined) return undefined;
  const { pixels } = keptBy(context);
  const encode = async (): Promise<Uint8Array> =>
    encodeImage(image.pixels ?? pixels.take(key) ?? ((await pixelsOf(image, context.limits)) as RgbaImage), 'png');
  return { bytes: await cacheOf(context).memo(PNGS).get(key, encode), mimeType: 'image/png' };
}

/** The colour of a fully clear pixel does not count, since editors discard it. */
export function equalPixels(a: RgbaImage, b: RgbaImage): boolean {
  if (a.width !== b.width || a.height !== b.height) return false;
  const [one, other] = [a.data, b.data];
  for (let at = 0; at < one.length; at++) {
    if (one[at] !== other[at] && (one[at | 3] !== 0 || other[at | 3] !== 0)) return false;
  }
  return true;
}
