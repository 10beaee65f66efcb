// What the loaders of all formats are given, and the brushes that they share.

import { getOrCreate } from '../../core/collections.js';
import { fileNameOf, folderOf, isAbsolutePath, joinPath } from '../../core/files/paths.js';
import type { TextEncoding } from '../../core/text/text.js';
import { missingImage } from '../../scene/create.js';
import { isMissing } from '../../scene/materials/images.js';
import type { SceneImage } from '../../scene/types.js';
import type { TextureContext } from '../../textures/finder.js';
import { searchAt } from '../../textures/finder.js';
import type { LoaderMatrix } from './loader-matrix.js';
import type { Brush } from './types.js';

/** What LoadMesh, LoadAnimMesh and LoadAnimSeq each need of a file. */
export type Purpose = 'mesh' | 'anim' | 'keys';

export interface Loading extends TextureContext {
  /** Of the model. */
  path: string;
  /** Where textures are looked for after the model's own folder. The first is the program's. */
  textureFolders: string[];
  matrix: LoaderMatrix;
  strictCounts: boolean;
  textEncoding?: TextEncoding;
}

/** By its file name beside the model; then along its own path, and by its file name, in the program's folder. Last, in the roots. */
export async function findBrushTexture(stored: string, loading: Loading): Promise<SceneImage | undefined> {
  const given = stored.trim();
  const name = fileNameOf(given.replace(/^[a-z]:/i, ''));
  if (name === '') return undefined;
  const path = isAbsolutePath(given) || /^[a-z]:/i.test(given) ? name : joinPath(given);
  const further = loading.textureFolders.flatMap((folder) =>
    [...new Set([path, name])].map((relative) => ({ folder, relative })),
  );
  const places = [{ folder: folderOf(loading.path), relative: name }, ...further];
  const image = await loading.textures.find(loading, path, searchAt(places));
  return isMissing(image) && path !== name ? missingImage(name) : image;
}

/** Blitz3D compares what it would draw with: a brush's name does not count, nor that of a missing image. */
function renderState({ color, alpha, texture, shininess, blend, fx, layers = [] }: Brush): string {
  const placeOf = (image: SceneImage | undefined): string | undefined =>
    image && !isMissing(image) ? image.path : undefined;
  const drawn = layers.flatMap((layer) =>
    layer && placeOf(layer.image) ? { ...layer, name: undefined, image: placeOf(layer.image) } : [],
  );
  return JSON.stringify([color, alpha, placeOf(texture), shininess, blend, fx, drawn]);
}

/** Gives the first brush that was equal, so that equal ones share a surface. */
export function brushMerger(): (brush: Brush) => Brush {
  const known = new Map<string, Brush>();
  return (brush) => getOrCreate(known, renderState(brush), () => brush);
}

export const plainBrush = (): Brush => ({ color: [255, 255, 255], alpha: 1 });
