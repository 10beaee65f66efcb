import type { LoadOptions } from 'relicmesh';
import type { Listing, ModelRef } from 'relicmesh/toolkit';
import { areEqual, encodeUriPath, fileNameOf, folderOf, isImage, joinPath } from 'relicmesh/toolkit';

/** The files that the viewer is showing, served or picked. It is plain data, so that workers can be given it. */
export interface Library
  extends Pick<Listing, 'name' | 'root' | 'urlPrefix' | 'needsUrl' | 'only' | 'looksFurther' | 'recipe'> {
  /** By path: the URL of a served file, or a file from the user's disk. */
  files: Map<string, string | File>;
  /** The paths of the files that were added later, and do not lie on the disk where the paths say. */
  added: Set<string>;
  options: LoadOptions;
}

/** Files from the user's disk, by their paths from what was picked. */
export type PickedFiles = Map<string, File>;

const ADDED_IMAGES = 'recipe-images';

export function servedFiles(paths: string[], urlPrefix: string): [path: string, url: string][] {
  return paths.map((path) => [path, urlPrefix + encodeUriPath(path)]);
}

/** The folder of `relicmesh view`; on a static host, the examples. */
export async function fetchLibrary(): Promise<Library> {
  const response = await fetch('listing.json');
  if (!response.ok) throw new Error(`The list of files could not be fetched (${response.status}).`);
  const { paths, options = {}, ...listing }: Listing = await response.json();
  return { ...listing, options, added: new Set(), files: new Map(servedFiles(paths, listing.urlPrefix)) };
}

export function pickedLibrary(files: PickedFiles): Library {
  const tops = new Set([...files.keys()].map((path) => (path.includes('/') ? path.split('/')[0] : '')));
  const root = tops.size === 1 ? [...tops][0] : '';
  return { name: root || 'Your files', root, files, added: new Set(), options: {}, urlPrefix: '' };
}

/** Where a file goes that is added to a model. An image keeps its folders, which tell it from others of its name. */
export function placeBeside(model: ModelRef, path: string): string {
  return joinPath(folderOf(model.path), isImage(path) ? path : fileNameOf(path));
}

function withFiles(library: Library, placed: [path: string, file: File][]): Library {
  const added = new Set([...library.added, ...placed.map(([path]) => path)]);
  return { ...library, added, files: new Map([...library.files, ...placed]) };
}

/** Puts files beside a model, where every format looks for textures and companions. */
export function withFilesBeside(library: Library, model: ModelRef, files: PickedFiles): Library {
  const folders = [...files.keys()].filter((path) => path.includes('/')).map((path) => path.split('/')[0]);
  // A folder of images goes before the rest of the game.
  const texturePaths = [
    ...new Set([
      ...folders.map((name) => joinPath(folderOf(model.path), name)),
      ...(library.options.texturePaths ?? []),
    ]),
  ];
  const options = {
    ...(library.only && { root: library.root }),
    ...library.options,
    ...(folders.length > 0 && { texturePaths }),
  };
  return withFiles(
    { ...library, options },
    [...files].map(([path, file]) => [placeBeside(model, path), file]),
  );
}

async function bytesOf(source: string | File): Promise<Uint8Array> {
  return new Uint8Array(await (source instanceof File ? source : await fetch(source)).arrayBuffer());
}

/** A browser does not tell where a file lies. It is one of the library's if that has the same bytes, and else joins it below `folder`. */
export async function withImageFile(
  library: Library,
  folder: string,
  image: File,
): Promise<{ library: Library; path: string }> {
  const bytes = await bytesOf(image);
  for (const [path, source] of library.files) {
    if (fileNameOf(path) === image.name && areEqual(bytes, await bytesOf(source))) return { library, path };
  }
  let path = joinPath(folder, ADDED_IMAGES, image.name);
  for (let count = 2; library.files.has(path); count++)
    path = joinPath(folder, ADDED_IMAGES, String(count), image.name);
  return { library: withFiles(library, [[path, image]]), path };
}

/** A path as the user knows it: from the folder that they opened. */
export function shownPath({ name, root }: Library, path: string): string {
  if (path === root) return name;
  return path.startsWith(`${root}/`) && root !== '' ? path.slice(root.length + 1) : path;
}
