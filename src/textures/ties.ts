// Choosing between images that fit a name alike, by their pixels.

import { contentKey } from '../core/binary/bytes.js';
import type { Context } from '../core/context.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { extensionOf } from '../core/files/paths.js';
import { decodeImage } from '../image/codec.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import type { ImageFile, Namesakes, Shortlist } from './image-index.js';

type FileContext = Pick<Context, 'limits'> & { files: FileSource };

interface Picture {
  area: number;
  /** Equal for equal pixels. */
  key: string;
}

const MOST_RIVALS_NAMED = 3;
/** The extension that editors give their previews. */
const PREVIEW = '.bmp';

// The keys belong to an index, so these last as long as it does.
const pictures = new WeakMap<ImageFile, Picture | undefined>();
const distinctPictures = new WeakMap<Shortlist, ImageFile[]>();

/** Undefined for a file that is no sound image. */
async function pictureOf(file: ImageFile, { files, limits }: FileContext): Promise<Picture | undefined> {
  if (pictures.has(file)) return pictures.get(file);
  try {
    const bytes = await (file.archive ?? files).read(file.path);
    const pixels = bytes && (await decodeImage(bytes, limits));
    pictures.set(
      file,
      pixels && { area: pixels.width * pixels.height, key: `${pixels.width} ${contentKey(pixels.data)}` },
    );
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    pictures.set(file, undefined);
  }
  return pictures.get(file);
}

export function mayBePreview(path: string): boolean {
  return extensionOf(path) === PREVIEW;
}

/** The best first: the one with the name's own extension, unless it may be a preview; otherwise the largest. */
export async function rankNamesakes(files: ImageFile[], name: string, context: FileContext): Promise<ImageFile[]> {
  const order = [extensionOf(name), ...IMAGE_EXTENSIONS.keys()];
  const rankOf = ({ path }: ImageFile): number => order.indexOf(extensionOf(path));
  const ranked = files.toSorted((a, b) => rankOf(a) - rankOf(b));
  if (ranked.length < 2 || (rankOf(ranked[0]) === 0 && !mayBePreview(name))) return ranked;
  for (const file of ranked) await pictureOf(file, context);
  return ranked.sort((a, b) => (pictures.get(b)?.area ?? 0) - (pictures.get(a)?.area ?? 0));
}

async function findDistinct(items: Namesakes[], name: string, context: FileContext): Promise<ImageFile[]> {
  const found = new Map<string, ImageFile>();
  for (const { files } of items) {
    const [file] = await rankNamesakes(files, name, context);
    const picture = await pictureOf(file, context);
    if (picture && !found.has(picture.key)) found.set(picture.key, file);
    if (found.size > MOST_RIVALS_NAMED) break;
  }
  return [...found.values()];
}

/** A few of the tied images that look different from the chosen one, and from each other. */
export async function rivalsOf(
  chosen: ImageFile,
  tied: Shortlist,
  name: string,
  context: FileContext,
): Promise<ImageFile[]> {
  if (tied.items.length < 2) return [];
  const distinct = distinctPictures.get(tied) ?? (await findDistinct(tied.items, name, context));
  distinctPictures.set(tied, distinct);
  const own = await pictureOf(chosen, context);
  return distinct.filter((file) => pictures.get(file)?.key !== own?.key).slice(0, MOST_RIVALS_NAMED);
}
