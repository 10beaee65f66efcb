// Loads a model as the page will, to learn which files it needs.

import { fileNameOf, foldPath } from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import { isImage } from '../../image/formats.js';
import { sceneOf } from '../../pipeline/load.js';
import { pathsInOptions } from '../../pipeline/options.js';
import { GAMES } from '../../pipeline/table.js';
import { type ModelBrowser, sceneWithOptions } from '../../run/browser.js';
import type { ModelRef } from '../../run/model-refs.js';
import type { Recipe } from '../../run/recipe.js';
import { isMissing } from '../../scene/materials/images.js';
import { allImages, allMaterials } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';

export interface Trace {
  read: string[];
  /** The files that the user's options for the model name, other than textures. */
  named: string[];
  /** The files that decoded as images and that a material uses, on the disk or in an archive. */
  textures: Map<string, Uint8Array>;
  /** The folders of the model's game. A model that fails has none. */
  gameFolders: string[];
  /** Those of `read` that are no images, and were not tried as one. */
  used: string[];
  /** The model was read, and has no image that was found. */
  isBare?: boolean;
  lightmapScale?: number;
}

/** The options that make other images of a model's, and then those that replace its own. */
const IMAGE_CHANGES = [
  ['colorKey', 'alphaMode'],
  ['texture', 'surfaces'],
] as const;

/** A model that fails gives what was read so far. The page will meet the same fault, and tell the user. */
export async function traceModel(browser: ModelBrowser, ref: ModelRef, recipe: Recipe): Promise<Trace> {
  const trace: Omit<Trace, 'read' | 'used'> = { named: [], textures: new Map(), gameFolders: [] };
  const missing = new Set<string>();
  const noteTextures = (scene: Scene): void => {
    for (const { name, path, bytes } of allImages(scene)) {
      if (path && bytes) trace.textures.set(path, bytes);
      else if (!bytes) missing.add(foldPath(fileNameOf(name)));
    }
  };
  const read = await browser.filesReadBy(async () => {
    await attempt(() => browser.modelsIn(ref.path, recipe, false));
    const { file, target } = await browser.open(ref, recipe);
    const options = { ...file.job.options };
    const fromGame = target.learnt.flatMap(({ name, isOverridden }) => (isOverridden ? [] : [[name, undefined]]));
    trace.named = pathsInOptions({ ...options, ...Object.fromEntries(fromGame), texture: undefined });
    const scene = await sceneOf(file);
    noteTextures(scene);
    // The page needs the images that a rule changes or replaces too, since a saved model records them.
    for (const names of IMAGE_CHANGES.filter((each) => each.some((name) => options[name]))) {
      for (const name of names) delete options[name];
      noteTextures(await sceneWithOptions(file, options));
    }
    const around = await Promise.all(GAMES.map((game) => game.folderAround?.(ref.path)));
    trace.gameFolders = [options.root, ...around].filter((folder) => folder !== undefined);
    trace.isBare = allImages(scene).every(isMissing);
    trace.lightmapScale = allMaterials(scene).find(({ lightmapScale }) => lightmapScale !== undefined)?.lightmapScale;
  });
  return { ...trace, read, used: read.filter((path) => !isImage(path) && !missing.has(foldPath(fileNameOf(path)))) };
}
