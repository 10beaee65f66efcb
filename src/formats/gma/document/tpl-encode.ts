import { concatBytes } from '../../../core/binary/bytes.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { chooseTexelFormat, encodeTexels, holdsExactly, type TexelFormat } from '../../../image/gamecube.js';
import { fitImage, mipmapsOf, nearestPowerOfTwo } from '../../../image/resize.js';
import { isOpaque, type RgbaImage } from '../../../image/rgba.js';
import { TPL } from '../codes.js';
import { paddingAfter } from './sections.js';
import type { TplDocument, TplEntry } from './tpl.js';
import { encodeXbox, FORMAT_NUMBERS } from './tpl-decode.js';

type Platform = TplDocument['platform'];

export interface TextureRequest {
  /** For messages. */
  name: string;
  image: RgbaImage;
  format: TexelFormat;
  /** By default it has them if its sides are powers of two. */
  hasMipmaps?: boolean;
  /** Whether its sides have to be powers of two, as they do for a texture that repeats. */
  needsPowerOfTwo: boolean;
}

const LARGEST_SIDE = 1024;
const EMPTY_FORMAT = 0x100;
const MARKS: Record<Platform, number> = { gamecube: 0x1234, xbox: 0x3412 };

function emptyEntry(platform: Platform): TplEntry {
  return { format: EMPTY_FORMAT, width: 0, height: 0, levels: 0, mark: MARKS[platform], data: null };
}

/** The image with each alpha replaced. */
export function withAlpha(image: RgbaImage, alphaOf: (alpha: number) => number): RgbaImage {
  const data = image.data.slice();
  for (let at = 3; at < data.length; at += 4) data[at] = alphaOf(data[at]);
  return { ...image, data };
}

export function solid(image: RgbaImage): RgbaImage {
  return withAlpha(image, () => 255);
}

export function isPowerOfTwo({ width, height }: { width: number; height: number }): boolean {
  return width === nearestPowerOfTwo(width) && height === nearestPowerOfTwo(height);
}

/** The format that a slot had, for as long as it suits the pixels; else the one that they call for. */
export function formatFor(image: RgbaImage, previous: TexelFormat | undefined): TexelFormat {
  if (previous === 'rgba8' || previous === 'rgb5a3' || (previous === 'rgb565' && isOpaque(image))) return previous;
  return previous && previous !== 'cmpr' && holdsExactly(image, previous) ? previous : chooseTexelFormat(image);
}

function fitToConsole({ name, image }: TextureRequest, needsPowerOfTwo: boolean, report: Reporter): RgbaImage {
  const fitted = fitImage(image, { most: LARGEST_SIDE, powerOfTwo: needsPowerOfTwo });
  const message = `${quote(name)} went from ${image.width} × ${image.height} to ${fitted.width} × ${fitted.height}.`;
  if (fitted !== image) report.add(TPL.TEXTURE_RESIZED, message);
  return fitted;
}

/** The games work out the last level from the size, so a chain is whole: it ends when the shorter side is 1. */
function levelCount({ width, height }: RgbaImage): number {
  return Math.floor(Math.log2(Math.min(width, height))) + 1;
}

export function encodeTexture(request: TextureRequest, platform: Platform, report: Reporter): TplEntry {
  const { name, format, hasMipmaps, needsPowerOfTwo } = request;
  const image = fitToConsole(request, needsPowerOfTwo || platform === 'xbox', report);
  const levels = (hasMipmaps ?? isPowerOfTwo(image)) ? levelCount(image) : 1;
  const entry = {
    format: FORMAT_NUMBERS[format],
    width: image.width,
    height: image.height,
    levels,
    mark: MARKS[platform],
  };
  if (platform === 'xbox') {
    const isGrey = format.startsWith('i');
    if (!isGrey && format !== 'cmpr') report.add(TPL.FORMAT_REPLACED, `${quote(name)} is DXT1, not ${format}.`);
    return { ...entry, ...encodeXbox(mipmapsOf(image, levels), isGrey) };
  }
  // Halving weighs colour by alpha, which would brighten a format whose alpha is its intensity.
  const source = format === 'i4' || format === 'i8' ? solid(image) : image;
  return { ...entry, data: concatBytes(mipmapsOf(source, levels).map((level) => encodeTexels(level, format))) };
}

/** The document with other entries. A hole among them becomes an empty slot. */
export function withEntries(document: TplDocument, entries: (TplEntry | undefined)[]): TplDocument {
  const { platform, entries: before } = document;
  if (entries.length === before.length && before.every((entry, slot) => entry === entries[slot])) return document;
  // Each texture has to start on a boundary, and the last of a file need not have ended on one.
  const padded = (entry: TplEntry): TplEntry => {
    const missing = paddingAfter(entry.data?.length ?? 0);
    return entry.data && missing > 0 ? { ...entry, data: concatBytes([entry.data, new Uint8Array(missing)]) } : entry;
  };
  return { platform, entries: Array.from(entries, (entry) => padded(entry ?? emptyEntry(platform))) };
}
