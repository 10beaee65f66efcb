import type { LoadOptions } from 'relicmesh';
import type { Listing } from 'relicmesh/toolkit';
import { areEqual, encodeUriPath, fileNameOf, folderOf } from 'relicmesh/toolkit';
import { isRecipeName, type OpenedRecipe, openRecipe } from './opened-recipe.js';

/** The files that the viewer is showing, served or picked. It is plain data, so that workers can be given it. */
export interface Library
  extends Pick<Listing, 'name' | 'root' | 'urlPrefix' | 'needsUrl' | 'only' | 'looksFurther' | 'learnt'> {
  /** The same each time that these files are opened. */
  key: string;
  /** By path: the URL of a served file, or a file from the user's disk. */
  files: Map<string, string | File>;
  /** The paths of the files that were added later, and do not lie on the disk where the paths say. */
  added: Set<string>;
  options: LoadOptions;
  recipe?: OpenedRecipe;
}

/** Files from the user's disk, by their paths from what was picked. */
export type PickedFiles = Map<string, File>;

export function servedFiles(paths: string[], urlPrefix: string): [path: string, url: string][] {
  return paths.map((path) => [path, urlPrefix + encodeUriPath(path)]);
}

export async function bytesOf(source: string | File): Promise<Uint8Array> {
  const body = source instanceof File ? source : await fetch(source, { cache: 'no-cache' });
  return new Uint8Array(await body.arrayBuffer());
}

/** A copy in memory can still be read after the file on the disk has changed. */
export const copyOf = async (file: File): Promise<File> => new File([await file.arrayBuffer()], file.name);

/** A folder's "recipe.json" opens with it, and so does the one sound recipe that was picked along with models. */
export async function withOwnRecipe(library: Library): Promise<Library> {
  const { files, root } = library;
  const atTop = [...files.keys()].filter((path) => /\.json$/i.test(path) && folderOf(path) === root);
  const path = atTop.find(isRecipeName) ?? (root === '' && atTop.length === 1 ? atTop[0] : undefined);
  const source = path && files.get(path);
  if (!path || !source) return library;
  const recipe = openRecipe(path, await bytesOf(source));
  return recipe.fault && !isRecipeName(path) ? library : { ...library, recipe };
}

/** The folder of `relicmesh view`; on a static host, the examples. */
export async function fetchLibrary(): Promise<Library> {
  const response = await fetch('listing.json');
  if (!response.ok) throw new Error(`The list of files could not be fetched (${response.status}).`);
  const { paths, options = {}, recipe, ...listing }: Listing = await response.json();
  const key = `served ${location.pathname} ${listing.only ?? listing.root}`;
  const files = new Map(servedFiles(paths, listing.urlPrefix));
  const library: Library = { ...listing, key, options, added: new Set(), files };
  if (!recipe) return withOwnRecipe(library);
  return { ...library, recipe: openRecipe(recipe.path, new TextEncoder().encode(recipe.text)) };
}

export function pickedLibrary(files: PickedFiles): Library {
  const paths = [...files.keys()];
  const tops = [...new Set(paths.map((path) => path.split('/')[0]))].sort();
  const root = tops.length === 1 && paths[0].includes('/') ? tops[0] : '';
  const key = `picked ${tops.filter((name) => !/\.json$/i.test(name)).join('/')}`;
  return { key, name: root || 'Your files', root, files, added: new Set(), options: {}, urlPrefix: '' };
}

/** The library with these files at their paths. */
export function withFiles(library: Library, placed: PickedFiles): Library {
  const added = new Set([...library.added, ...placed.keys()]);
  return { ...library, added, files: new Map([...library.files, ...placed]) };
}

/** A browser does not tell where a file lies. It is taken for the one of the library's that has its name and its bytes. */
export async function pathOfTwin({ files }: Library, file: File): Promise<string | undefined> {
  const bytes = await bytesOf(file);
  for (const [path, source] of files) {
    // A picked file that has since been changed cannot be read.
    const other = fileNameOf(path) === file.name && (await bytesOf(source).catch(() => undefined));
    if (other && areEqual(bytes, other)) return path;
  }
  return undefined;
}

/** A path as the user knows it: from the folder that they opened. */
export function shownPath({ name, root }: Library, path: string): string {
  if (path === root) return name;
  return path.startsWith(`${root}/`) && root !== '' ? path.slice(root.length + 1) : path;
}
