// Where a texture's name may lead, for the part of the search that needs no index.

import { type FileSource, isListed } from '../core/files/file-source.js';
import { fileNameOf, folderOf, isAbsolutePath, joinPath, pathSegments, withoutExtension } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';

// Of "C:\work\game\textures\wall.bmp", the ends "textures/wall.bmp" and "game/textures/wall.bmp" are tried.
const MOST_FOLDERS_KEPT = 2;
/** Bounds the folders above a model, and those of a name, that are tried with each other. */
const MOST_FOLDERS_TRIED = 12;

/** A place to look: a folder of the caller's, and a path below it that may come from a file. */
export interface TexturePlace {
  folder: string;
  relative: string;
}

/** The ends of a name's path, the shortest first. */
function endsOf(name: string, mostFolders: number): string[] {
  const segments = pathSegments(name).filter((segment) => segment !== '..' && !segment.includes(':'));
  return segments.slice(-1 - mostFolders).map((_, i) => segments.slice(-1 - i).join('/'));
}

function combine(folders: string[], paths: string[]): TexturePlace[] {
  return folders.flatMap((folder) => [...new Set(paths)].map((relative) => ({ folder, relative })));
}

/** Along the name's own path, then by its last parts. */
export function placesBelow(folders: string[], name: string): TexturePlace[] {
  const ends = endsOf(name, MOST_FOLDERS_KEPT);
  return combine(folders, isAbsolutePath(name) ? ends : [joinPath(name), ...ends]);
}

/** The longest ends of the name first, each from every folder, down to those with `leastFolders`. */
export function placesByLongestEnd(folders: string[], name: string, leastFolders = 0): TexturePlace[] {
  const ends = endsOf(name, MOST_FOLDERS_TRIED).slice(leastFolders).reverse();
  return ends.flatMap((end) => combine(folders, [end]));
}

/** The name's path from the folders above a model's. A bare name says too little to be trusted beyond the next one. */
export function placesAbove(modelFolder: string, name: string): TexturePlace[] {
  const above: string[] = [];
  for (let folder = modelFolder; above.length < MOST_FOLDERS_TRIED && hasParent(folder); folder = folderOf(folder)) {
    above.push(folderOf(folder));
  }
  const isBare = endsOf(name, 1).length === 1;
  return isBare ? placesByLongestEnd(above.slice(0, 1), name) : placesByLongestEnd(above, name, 1);
}

const hasParent = (folder: string): boolean => !/^(|\.\.|[a-z]:)$/i.test(fileNameOf(folder));

export function underOtherExtensions(places: TexturePlace[]): TexturePlace[] {
  return places.flatMap(({ folder, relative }) =>
    [...new Set([withoutExtension(relative), relative])].flatMap((stem) =>
      [...IMAGE_EXTENSIONS.keys()].map((extension) => ({ folder, relative: stem + extension })),
    ),
  );
}

/** A path of the user's, split where it stops being spelt as it is on the disk, so that the rest may be in any case. */
export async function placeOfPath(files: FileSource, path: string): Promise<TexturePlace> {
  const place = { folder: folderOf(path), relative: fileNameOf(path) };
  while (files.list && hasParent(place.folder) && !(await isListed(files, place.folder))) {
    place.relative = `${fileNameOf(place.folder)}/${place.relative}`;
    place.folder = folderOf(place.folder);
  }
  return place;
}
