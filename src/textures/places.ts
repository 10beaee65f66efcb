// Where a texture's name may lead, for the part of the search that needs no index.

import { baseNameOf, type FileSource, foldersAt, isListed, listFolder } from '../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath, pathSegments, withoutExtension } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';

// Of "C:\work\game\textures\wall.bmp", the ends "textures/wall.bmp" and "game/textures/wall.bmp" are tried.
const MOST_FOLDERS_KEPT = 2;
/** Bounds the folders of a name that are tried from a root. */
const MOST_FOLDERS_TRIED = 12;

/** A place to look: a folder of the caller's, and a path below it that may come from a file. */
export interface TexturePlace {
  folder: string;
  relative: string;
  /** It stands for that path under each extension of images, in place of its own and after it. */
  hasOtherExtensions?: boolean;
}

/** Windows passes over dots and spaces at the end of a name, so "granite." is "granite". */
export function tidyName(name: string): string {
  let end = name.length;
  while (end > 0 && '. '.includes(name[end - 1])) end--;
  return name.slice(0, end) || name;
}

/** The ends of a name's path, the shortest first. */
function endsOf(name: string, mostFolders: number): string[] {
  const segments = pathSegments(name).filter((segment) => segment !== '..' && !segment.includes(':'));
  return segments.slice(-1 - mostFolders).map((_, i) => segments.slice(-1 - i).join('/'));
}

function combine(folders: string[], paths: string[]): TexturePlace[] {
  return folders.flatMap((folder) => [...new Set(paths)].map((relative) => ({ folder, relative })));
}

/** By the name's last parts. */
export function placesBelow(folders: string[], name: string): TexturePlace[] {
  return combine(folders, endsOf(name, MOST_FOLDERS_KEPT));
}

/** The longest ends of the name first, each from every folder. */
export function placesByLongestEnd(folders: string[], name: string): TexturePlace[] {
  return endsOf(name, MOST_FOLDERS_TRIED)
    .reverse()
    .flatMap((end) => combine(folders, [end]));
}

const hasParent = (folder: string): boolean => !/^(|\.\.|[a-z]:)$/i.test(fileNameOf(folder));

export function underOtherExtensions(places: TexturePlace[]): TexturePlace[] {
  return places.map(({ folder, relative }) => ({ folder, relative, hasOtherExtensions: true }));
}

/** The paths from its folder that a place stands for. One search tells when no file has any of the many extensions. */
export async function pathsAt(
  files: FileSource,
  { folder, relative, hasOtherExtensions }: TexturePlace,
): Promise<string[]> {
  if (!hasOtherExtensions) return [relative];
  let mayExist = !files.list;
  for (const parent of mayExist ? [] : await foldersAt(files, folder, pathSegments(joinPath(relative)).slice(0, -1)))
    mayExist ||= (await listFolder(files, parent, baseNameOf(relative))).length > 0;
  const stems = mayExist ? [...new Set([withoutExtension(relative), relative])] : [];
  return stems.flatMap((stem) => [...IMAGE_EXTENSIONS.keys()].map((extension) => stem + extension));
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
