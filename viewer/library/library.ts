import { encodeUriPath, folderOf, joinPath } from '../../src/core/paths.js';
import type { LoadOptions } from '../../src/formats/table.js';
import type { Listing } from '../../src/node/server/types.js';

/** The files that the viewer is showing, served or picked. It is plain data, so that workers can be given it. */
export interface Library extends Pick<Listing, 'name' | 'root' | 'urlPrefix' | 'needsUrl' | 'only'> {
  /** By path: the URL of a served file, or a file from the user's disk. */
  files: Map<string, string | File>;
  options: LoadOptions;
}

/** A file, or one of the models in it. */
export interface ModelRef {
  path: string;
  select?: string;
}

/** Files from the user's disk, by their paths from what was picked. */
export type PickedFiles = Map<string, File>;

export function servedFiles(paths: string[], urlPrefix: string): [path: string, url: string][] {
  return paths.map((path) => [path, urlPrefix + encodeUriPath(path)]);
}

/** The folder of `relicmesh view`; on a static host, the examples. */
export async function fetchLibrary(): Promise<Library> {
  const response = await fetch('listing.json');
  if (!response.ok) throw new Error(`The list of files could not be fetched (${response.status}).`);
  const { paths, options = {}, ...listing }: Listing = await response.json();
  return { ...listing, options, files: new Map(servedFiles(paths, listing.urlPrefix)) };
}

export function pickedLibrary(files: PickedFiles): Library {
  const tops = new Set([...files.keys()].map((path) => (path.includes('/') ? path.split('/')[0] : '')));
  const root = tops.size === 1 ? [...tops][0] : '';
  return { name: root || 'Your files', root, files, options: {}, urlPrefix: '' };
}

/** Puts files beside a model, where every format looks for textures and companions. */
export function withFilesBeside(library: Library, { path }: ModelRef, added: PickedFiles): Library {
  const folder = folderOf(path);
  const files = new Map(library.files);
  for (const file of added.values()) files.set(joinPath(folder, file.name), file);
  // A model inside an archive stands in a folder of its own.
  const texturePaths = [...new Set([...(library.options.texturePaths ?? []), folder])];
  return { ...library, files, options: { ...library.options, texturePaths } };
}

/** A path as the user knows it: from the folder that they opened. */
export function shownPath({ name, root }: Library, path: string): string {
  if (path === root) return name;
  return path.startsWith(`${root}/`) && root !== '' ? path.slice(root.length + 1) : path;
}
