// Where the files that the user adds go among the library's.

import { fileNameOf, folderOf, isBelow, isContainedPath, isImage, joinPath, splitWrapper } from 'relicmesh/toolkit';
import type { Library, PickedFiles } from './library.js';

const ADDED_IMAGES = 'recipe-images';

export interface Placing {
  files: PickedFiles;
  /** The folders among them that the model is to search first. */
  texturePaths: string[];
}

const plainNameOf = (path: string): string => fileNameOf(splitWrapper(path).inner).toLowerCase();

/** The one of these paths that has the file's name, in any letter case, packed or not. */
export const namesakeOf = (path: string, paths: string[]): string | undefined =>
  paths.find((other) => plainNameOf(other) === plainNameOf(path));

/**
 * Beside the model, where every format looks, or at the path that it `wanted`. An image keeps its folders, which tell it
 * from others of its name. Images go with a recipe that lies apart from the model, so that they unpack with that.
 */
export function placeForModel(files: PickedFiles, model: string, wanted: string[], recipeFolder: string): Placing {
  const isApart = !isBelow(recipeFolder, model);
  const imageFolder = isApart ? joinPath(recipeFolder, ADDED_IMAGES) : folderOf(model);
  const placeOf = (path: string): string => {
    if (isImage(path)) return joinPath(imageFolder, path);
    const named = namesakeOf(path, wanted.filter(isContainedPath)) ?? '_';
    return joinPath(folderOf(model), folderOf(named), fileNameOf(path));
  };
  const tops = [...files.keys()].filter(isImage).map((path) => (path.includes('/') ? path.split('/')[0] : ''));
  return {
    files: new Map([...files].map(([path, file]) => [placeOf(path), file])),
    texturePaths: [...new Set(tops)].filter((top) => top || isApart).map((top) => joinPath(imageFolder, top)),
  };
}

/** A free path for an image that is chosen for a material. */
export function placeForChoice({ files }: Library, recipeFolder: string, name: string): string {
  let path = joinPath(recipeFolder, ADDED_IMAGES, name);
  for (let count = 2; files.has(path); count++) path = joinPath(recipeFolder, ADDED_IMAGES, String(count), name);
  return path;
}
