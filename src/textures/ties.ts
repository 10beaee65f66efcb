// Choosing between images that fit a name alike, by their pixels.

import { contentKey } from '../core/binary/bytes.js';
import type { Context } from '../core/context.js';
import type { RunCache } from '../core/files/cache.js';
import type { FileSource } from '../core/files/file-source.js';
import { extensionOf } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { sharedPixelsOf } from '../scene/materials/images.js';
import type { ImageFile, Namesakes, Shortlist } from './image-index.js';

type FileContext = Pick<Context, 'limits'> & { files: FileSource; cache: RunCache; archive?: { path: string } };

interface Picture {
  area: number;
  /** Equal for equal pixels. */
  key: string;
}

const MOST_OTHERS_NAMED = 3;
/** Editors and engines often keep a small preview in this format beside a texture. */
const PREVIEW = '.bmp';

export const readImage = (file: ImageFile, files: FileSource): Promise<Uint8Array | undefined> =>
  file.read ? file.read() : files.read(file.path);

/** Undefined for a file that is no sound image. */
function pictureOf(file: ImageFile, { files, limits, cache, archive }: FileContext): Promise<Picture | undefined> {
  return cache.once(['picture', archive?.path, file.path], () =>
    attempt(async () => {
      const bytes = await readImage(file, files);
      const pixels = bytes && (await sharedPixelsOf(bytes, { limits, cache }));
      return pixels && { area: pixels.width * pixels.height, key: `${pixels.width} ${contentKey(pixels.data)}` };
    }),
  );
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
  const areas = new Map<ImageFile, number>();
  for (const file of ranked) areas.set(file, (await pictureOf(file, context))?.area ?? 0);
  return ranked.sort((a, b) => (areas.get(b) as number) - (areas.get(a) as number));
}

/** The paths of the first few images that look different from each other, by the keys of their pictures. */
async function findDistinct(items: Namesakes[], name: string, context: FileContext): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const { files } of items) {
    const [file] = await rankNamesakes(files, name, context);
    const picture = await pictureOf(file, context);
    if (picture && !found.has(picture.key)) found.set(picture.key, file.path);
    if (found.size > MOST_OTHERS_NAMED) break;
  }
  return found;
}

/** The paths of a few of the tied images that look different from the chosen one, and from each other. */
export async function otherPictures(
  chosen: ImageFile,
  tied: Shortlist,
  name: string,
  context: FileContext,
): Promise<string[]> {
  if (tied.items.length < 2) return [];
  const { cache } = context;
  const distinct = cache.replay(
    await cache.store(tied, () => cache.record(() => findDistinct(tied.items, name, context))),
  );
  const own = await pictureOf(chosen, context);
  return [...distinct].flatMap(([key, path]) => (key === own?.key ? [] : path)).slice(0, MOST_OTHERS_NAMED);
}
