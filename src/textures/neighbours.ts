// For a model whose file does not say all of its textures' names.

import { foldName, listFolder } from '../core/files/file-source.js';
import { folderOf, stemOf } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS, isImage } from '../image/formats.js';
import type { TextureRoots } from './roots.js';
import type { SourceContext } from './sources.js';

/** The names of the images in the model's folder, in order. */
export async function imagesBeside({ files, path = '' }: SourceContext): Promise<string[]> {
  const names = await listFolder(files, folderOf(path), [...IMAGE_EXTENSIONS.keys()]);
  return names.filter(isImage).sort();
}

/**
 * The stems of the images that a name may mean if it was cut to `start`: those beside the model, or else those anywhere in
 * its game. None if an image has just that stem.
 */
export async function longerStems(
  context: SourceContext & { textures: { roots: TextureRoots } },
  start: string,
): Promise<string[]> {
  const folded = foldName(start);
  const beside = (await imagesBeside(context)).map((name) => foldName(stemOf(name)));
  if (beside.includes(folded)) return [];
  const { roots } = context.textures;
  if (await roots.match(start, context)) return [];
  const startsSo = (stem: string): boolean => stem.startsWith(folded);
  const near = beside.filter(startsSo);
  return [...new Set(near.length > 0 ? near : (await roots.stems(context)).filter(startsSo).sort())];
}
