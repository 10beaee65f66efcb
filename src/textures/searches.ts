// The order in which the sources of images are tried.

import type { DiagnosticKind } from '../core/diagnostics.js';
import { inputFolderOf, isAtOrBelow, isInInput, MOST_FOLDERS_ABOVE } from '../core/files/boundary.js';
import { foldName } from '../core/files/file-source.js';
import {
  extensionOf,
  folderOf,
  foldersAbove,
  isAbsolutePath,
  isBelow,
  joinPath,
  pathSegments,
  relativePath,
  stemOf,
} from '../core/files/paths.js';
import { imagesBeside } from './neighbours.js';
import { placesBelow, placesByLongestEnd, type TexturePlace, tidyName, underOtherExtensions } from './places.js';
import { mayBeSkin } from './skins.js';
import { atPlaces, atUri, type ImageSource, IN_ROOTS, IN_TEXTURE_PATHS, type SourceContext } from './sources.js';

export interface TextureSearch {
  /** Where the user said that the image is. These come before all else. */
  given?: ImageSource[];
  /** The first image that these give wins. They are tried in the model's archive, and then outside it. */
  sources: ImageSource[];
  /** The folders that a warning names. The first also tells this search from others for the same name. */
  folders: string[];
  whenMissing?: DiagnosticKind;
}

export interface ModelContext extends SourceContext {
  path: string;
  options: { root?: string; texturePaths?: string[] };
}

/** A shorter end of a name matches too many images by chance. */
const SHORTEST_END = 3;

export const foldersOf = (places: TexturePlace[]): string[] =>
  places.map(({ folder, relative }) => folderOf(joinPath(folder, relative)));

/** The folders at which a game may start a name's path, the nearest first: those above the model, up to its root. */
function startsAbove(context: ModelContext): string[] {
  const { root } = context.options;
  const above = foldersAbove(folderOf(context.path)).slice(1);
  if (root === undefined && !context.archive) return above.slice(0, MOST_FOLDERS_ABOVE);
  const input = inputFolderOf(context);
  return [...above.filter((folder) => isAtOrBelow(input, folder)), ...(root === undefined ? [] : [joinPath(root)])];
}

/** Where an absolute name leads, if that is in what the user gave. */
function placesOfAbsolute(context: ModelContext, name: string): TexturePlace[] {
  const { root, texturePaths = [] } = context.options;
  if (!isAbsolutePath(name)) return [];
  return [...new Set([inputFolderOf(context), root ?? [], texturePaths].flat())]
    .filter((folder) => isBelow(folder, name))
    .map((folder) => ({ folder, relative: relativePath(folder, name) as string }));
}

/** Some exporters drop the backslashes of a path, and write "C:WORKmapswall.tga". The longest end that is an image counts. */
const WITHOUT_SLASHES: ImageSource = async function* (name, context, roots) {
  if (!/^([a-z]:|\.\.)[^\\/]+$/i.test(name)) return;
  const whole = foldName(stemOf(name));
  const stems = [
    ...(await imagesBeside(context)).map((image) => foldName(stemOf(image))),
    ...(await roots.stems(context)),
  ];
  const [stem] = stems
    .filter((each) => whole.endsWith(each) && (each.length >= SHORTEST_END || each === whole.slice(2)))
    .sort((a, b) => b.length - a.length);
  if (stem === undefined) return;
  const end = stem + extensionOf(name);
  const beside = [{ folder: folderOf(context.path ?? 'model'), relative: end }];
  yield* atPlaces([...beside, ...underOtherExtensions(beside)], isInInput)(end, context, roots);
  yield* IN_ROOTS(end, context, roots);
};

/** For a game with an order of its own: its places, and then the roots. */
export function searchAt(places: TexturePlace[]): TextureSearch {
  return { sources: [atPlaces(places), IN_ROOTS, WITHOUT_SLASHES], folders: foldersOf(places) };
}

/** The usual search: the very path that a model names, then a namesake beside the model, then one anywhere in its game. */
export function searchFor(context: ModelContext, stored: string, isUri = false): TextureSearch {
  const { files, archive, options } = context;
  const { root, texturePaths = [] } = options;
  const name = tidyName(stored);
  const own = folderOf(context.path);
  const isRelative = !isAbsolutePath(name);
  const hasFolders = pathSegments(name).length > 1;
  const from = (folders: string[]): TexturePlace[] =>
    isRelative ? [...new Set(folders)].map((folder) => ({ folder, relative: joinPath(name) })) : [];
  const withOthers = (places: TexturePlace[]): TexturePlace[] => [...places, ...underOtherExtensions(places)];

  const written = from([own]);
  const above = hasFolders && isRelative ? from([...startsAbove(context), ...texturePaths]) : [];
  const near = placesBelow([own], name);
  // A bare name says too little to be trusted beyond the next folder, and a root has an index to find it in.
  const triesNext = !hasFolders && !archive && root === undefined && !mayBeSkin(name, context);
  const next = triesNext ? from(startsAbove(context).slice(0, 1)) : [];
  const inTexturePaths = placesBelow(texturePaths, name);
  if (!files.list) {
    // There is no index, and each try may be a request: the likeliest places come first.
    const inRoot = root === undefined ? [] : placesByLongestEnd([root], name);
    const fromRoot = hasFolders && root !== undefined ? from([root]) : [];
    const sources = [
      atPlaces([...written, ...fromRoot]),
      atPlaces([...near, ...inTexturePaths], isInInput),
      IN_TEXTURE_PATHS,
      atPlaces(underOtherExtensions([...written, ...near])),
      IN_ROOTS,
      atPlaces(withOthers([...inTexturePaths, ...inRoot, ...above, ...next])),
    ];
    return { sources, folders: foldersOf([...written, ...near, ...inTexturePaths]) };
  }
  const sources = [
    ...(isUri && isRelative ? [atUri(joinPath(own, stored))] : []),
    atPlaces(placesOfAbsolute(context, name), isInInput),
    atPlaces(hasFolders ? [...withOthers(written), ...withOthers(above)] : written),
    atPlaces(near, isInInput),
    IN_TEXTURE_PATHS,
    atPlaces(underOtherExtensions(near), isInInput),
    IN_ROOTS,
    atPlaces(withOthers([...(hasFolders ? [] : written), ...next])),
    WITHOUT_SLASHES,
  ];
  return { sources, folders: foldersOf([...written, ...near]) };
}
