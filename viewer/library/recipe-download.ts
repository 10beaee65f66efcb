import { fileNameOf, foldersAbove, isBelow, joinPath, portablePath, relativePath, stemOf } from 'relicmesh/toolkit';
import { blobOf } from '../blob.js';
import { bytesOf } from './library.js';
import { RECIPE_NAME } from './opened-recipe.js';
import type { RecipeDraft } from './recipe-draft.js';

export interface RecipeDownload {
  name: string;
  blob: Blob;
  /** Where it is to be kept, or unpacked. */
  folder: string;
}

/** A recipe that cannot be read is not in the download, and so must not be replaced by it. */
export function recipeNameOf({ library: { recipe } }: RecipeDraft): string {
  if (!recipe) return RECIPE_NAME;
  return recipe.fault ? `new-${fileNameOf(recipe.path)}` : fileNameOf(recipe.path);
}

/** With files that came from elsewhere, a ZIP to unpack in the nearest folder that is above them all. */
export async function recipeDownload(draft: RecipeDraft): Promise<RecipeDownload> {
  const { folder, attachments } = draft;
  const name = recipeNameOf(draft);
  const bytes = new TextEncoder().encode(draft.text);
  if (attachments.size === 0) return { name, blob: blobOf(bytes, 'application/json'), folder };
  const paths = [...attachments.keys()];
  const top = foldersAbove(folder).find((above) => paths.every((path) => isBelow(above, path))) ?? folder;
  // A file on another drive is in a folder with that drive's letter.
  const nameOf = (path: string): string => relativePath(top, path) ?? portablePath(path);
  const files = new Map<string, Uint8Array>([[joinPath(nameOf(folder), name), bytes]]);
  for (const [path, file] of attachments) files.set(nameOf(path), await bytesOf(file));
  const { zipOf } = await import('../zip.js');
  return { name: `${stemOf(name)}.zip`, blob: await zipOf(files), folder: top };
}
