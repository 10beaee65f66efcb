import { CORE } from '../../../core/codes.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { encodeTexels, holdsExactly, levelSize, TEXEL_BITS } from '../../../image/gamecube.js';
import { encodeIndexed, encodePalette } from '../../../image/gamecube-palette.js';
import { zeroPadded } from '../../../image/gamecube-tiles.js';
import { fitImage } from '../../../image/resize.js';
import { checkImageSize, classifyAlpha, isOpaque, type RgbaImage } from '../../../image/rgba.js';
import { equalPixels } from '../../../scene/materials/images.js';
import type { Job } from '../../format.js';
import { TOTEM } from '../codes.js';
import type { Names } from '../document/names.js';
import {
  ALPHA_LEVELS,
  BILINEAR_FILTER,
  BITMAP,
  BITMAP_FORMATS,
  type Bitmap,
  PALETTE_FORMATS,
} from '../document/records/media.js';
import type { DgcDocument, Resource } from '../document/types.js';
import { decodePixels, TEXEL_FORMATS_BY_CODE } from '../rules/media.js';

type Colors = keyof typeof PALETTE_FORMATS;
type Storage = { texels: 'c4' | 'c8'; palette: Colors } | { texels: Colors | 'cmpr'; palette?: undefined };
type StoredPixels = Pick<Bitmap, 'format' | 'paletteFormat' | 'packedSize' | 'pixels' | 'palette'>;

const SMALLEST_SIDE = 4;
// The most that the GameCube draws.
const LARGEST_SIDE = 1024;
const WRITABLE_FORMATS = ['rgb565', 'rgb5a3', 'rgba8', 'cmpr'] as const;

function fillsTiles({ width, height }: RgbaImage, texels: Storage['texels']): boolean {
  return levelSize(width, height, texels) * 8 === width * height * TEXEL_BITS[texels];
}

/** Undefined if the image does not fill whole tiles, or has too many colours for the palette. */
function store(image: RgbaImage, { texels, palette }: Storage): StoredPixels | undefined {
  if (!fillsTiles(image, texels)) return undefined;
  const codes = { format: BITMAP_FORMATS[texels], paletteFormat: PALETTE_FORMATS[palette ?? 'rgba8'] };
  if (palette === undefined) {
    const pixels = encodeTexels(image, texels);
    return { ...codes, packedSize: texels === 'cmpr' ? pixels.length : 0, pixels, palette: new Uint8Array() };
  }
  const indexed = encodeIndexed(image, texels, palette);
  if (!indexed) return undefined;
  const entries = palette === 'rgba8' ? indexed.palette : encodePalette(indexed.palette, palette);
  return { ...codes, packedSize: 0, pixels: indexed.texels, palette: zeroPadded(entries, indexed.palette.length) };
}

/** In the smallest way that loses nothing. SpongeBob cannot draw a palette of 32-bit colours. */
function storeExactly(image: RgbaImage): StoredPixels {
  const colors = (['rgb565', 'rgb5a3'] as const).find((format) => holdsExactly(image, format));
  const indexed =
    colors && (store(image, { texels: 'c4', palette: colors }) ?? store(image, { texels: 'c8', palette: colors }));
  return indexed ?? (store(image, { texels: colors ?? 'rgba8' }) as StoredPixels);
}

/** How a bitmap is stored, unless that would lose the alpha of the image that replaces it. */
function storageOf({ format, paletteFormat }: Bitmap, image: RgbaImage): Storage | undefined {
  const holdsAlpha = (colors: Colors | 'cmpr'): boolean =>
    colors === 'rgb565' ? isOpaque(image) : colors !== 'cmpr' || classifyAlpha(image) !== 'blended';
  const texels = WRITABLE_FORMATS.find((name) => name === TEXEL_FORMATS_BY_CODE[format]);
  if (texels) return holdsAlpha(texels) ? { texels } : undefined;
  const indices = (['c4', 'c8'] as const).find((name) => BITMAP_FORMATS[name] === format);
  const palette = (['rgb565', 'rgba8'] as const).find((name) => PALETTE_FORMATS[name] === paletteFormat) ?? 'rgb5a3';
  return indices && holdsAlpha(palette) ? { texels: indices, palette } : undefined;
}

function askedStorage({ options: { textureFormat } }: Job): Storage | undefined {
  const texels = WRITABLE_FORMATS.find((name) => name === textureFormat);
  if (texels || textureFormat === undefined) return texels && { texels };
  const message = `A TotemTech bitmap can be ${WRITABLE_FORMATS.join(', ')}, but not ${textureFormat}.`;
  throw new RelicmeshError(CORE.BAD_OPTION, message);
}

/** The GameCube repeats only textures whose sides are powers of two. A size that the game had already is kept. */
function fitToTiles(image: RgbaImage, texels: Storage['texels'], original?: Bitmap): RgbaImage {
  if (image.width === original?.width && image.height === original.height && fillsTiles(image, texels)) return image;
  const least = texels === 'cmpr' ? 2 * SMALLEST_SIDE : SMALLEST_SIDE;
  return fitImage(image, { least, most: LARGEST_SIDE });
}

/** With `original`, it takes that bitmap's place, and keeps its format and settings where it can. */
export function imageToBitmap(given: RgbaImage, name: string, job: Job, original?: Bitmap): Bitmap {
  const { report } = job;
  const asked = askedStorage(job);
  const image = fitToTiles(given, asked?.texels ?? 'rgba8', original);
  const { width, height } = image;
  if (image !== given) report.add(TOTEM.IMAGE_CHANGED, `${quote(name)} is resized to ${width} × ${height}.`);
  const wanted = asked ?? (original && storageOf(original, image));
  const asWanted = wanted && store(image, wanted);
  if (original && !asWanted) report.add(TOTEM.IMAGE_CHANGED, `${quote(name)} does not fit its former texel format.`);
  if (original?.mipCount)
    report.add(TOTEM.IMAGE_CHANGED, `${quote(name)} loses its mip levels, which are never drawn.`);
  const bitmap: Bitmap = {
    ...(original ?? { ...BITMAP.blank(), filterFlags: BILINEAR_FILTER }),
    ...(asWanted ?? storeExactly(image)),
    width,
    height,
    mipCount: 0,
    mipLevels: new Uint8Array(),
  };
  if (bitmap.format === BITMAP_FORMATS.cmpr && original?.format !== bitmap.format)
    report.add(TOTEM.CMPR_UNREAD, `${quote(name)} is stored as CMPR.`);
  const stored = decodePixels(bitmap) as RgbaImage;
  if (!equalPixels(stored, image)) report.add(TOTEM.COLORS_ROUNDED, `The colours of ${quote(name)} are rounded.`);
  const alpha = classifyAlpha(stored);
  const before = original && decodePixels(original);
  return before && classifyAlpha(before) === alpha ? bitmap : { ...bitmap, alphaLevel: ALPHA_LEVELS[alpha] };
}

/** The archive with every bitmap that can be decoded stored as the `textureFormat` option asks, and all else as it is. */
export function withTexelFormat(document: DgcDocument, names: Names, job: Job): DgcDocument {
  const restore = (resource: Resource): Resource => {
    if (resource.type !== 'BITMAP') return resource;
    checkImageSize(resource.data.width, resource.data.height, job.limits);
    const image = decodePixels(resource.data);
    return image
      ? { ...resource, data: imageToBitmap(image, names.nameOf(resource.id), job, resource.data) }
      : resource;
  };
  return {
    ...document,
    chunks: document.chunks.map((chunk) => ({ ...chunk, resources: chunk.resources.map(restore) })),
  };
}
