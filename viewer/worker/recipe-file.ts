import type { RecipeRule } from 'relicmesh';
import { isContainedPath, recipeJson } from 'relicmesh/toolkit';
import { blobOf } from '../blob.js';
import type { PickedFiles } from '../library/library.js';

const NAME = 'recipe.json';

/** With files that came from elsewhere, a ZIP to unpack where the recipe belongs. */
export async function recipeFile(rules: RecipeRule[], attachments: PickedFiles): Promise<{ name: string; blob: Blob }> {
  const files: Record<string, Uint8Array> = { [NAME]: new TextEncoder().encode(recipeJson(rules)) };
  for (const [path, file] of attachments) {
    if (isContainedPath(path)) files[path] = new Uint8Array(await file.arrayBuffer());
  }
  if (Object.keys(files).length === 1) return { name: NAME, blob: blobOf(files[NAME], 'application/json') };
  const { zipSync } = await import('fflate');
  return { name: 'recipe.zip', blob: blobOf(zipSync(files)) };
}
