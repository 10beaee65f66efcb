// For a format whose names for textures are paths: where a stored name leads from the output, and what takes its place.

import { contentKey } from '../../core/binary/bytes.js';
import { isInReach } from '../../core/files/boundary.js';
import { findFile, foldName } from '../../core/files/file-source.js';
import {
  fileNameOf,
  folderOf,
  foldersAbove,
  foldPath,
  isAbsolutePath,
  isBelow,
  joinPath,
  pathSegments,
  relativePath,
} from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import { isImage } from '../../image/formats.js';
import type { SceneImage } from '../../scene/types.js';
import { isNamedAfter, type TextureWish } from '../../textures/output.js';
import type { ModelsAround } from './models-around.js';
import type { PlannedFile, Site } from './plan.js';

/** A name that a game's model has for a texture. */
export interface Reference {
  name: string;
  /** Whether the model that is being replaced has it. */
  isInUse: boolean;
  /** The image that it leads to from the output. */
  target?: PlannedFile & { bytes: Uint8Array };
  /** That image as the replaced model shows it, with the alpha that its engine adds. */
  shown?: SceneImage;
}

/** The folders from which a game may follow a name: the model's, and for a name with folders, those above it. */
function startsOf(name: string, { output: path, files }: Site): string[] {
  if (isAbsolutePath(name)) return [];
  const segments = pathSegments(joinPath(name));
  const starts = segments.length > 1 && segments[0] !== '..' ? foldersAbove(folderOf(path)) : [folderOf(path)];
  return starts.filter((start) => isInReach({ files, path }, folderOf(joinPath(start, name))));
}

async function targetOf(name: string, shown: SceneImage | undefined, site: Site): Promise<Reference['target']> {
  const { files } = site;
  if (shown?.path !== undefined && shown.path !== '') {
    const { path } = shown;
    // An image in one of the game's archives is no file.
    const bytes = (await attempt(() => files.read(path))) ?? shown.bytes;
    return bytes && { path, bytes, hash: contentKey(bytes) };
  }
  for (const start of isImage(name) ? startsOf(name, site) : []) {
    const file = await attempt(() => findFile(files, start, name));
    if (file) return { ...file, hash: contentKey(file.bytes) };
  }
  return undefined;
}

/** The texture's own stored name. Where an editor dropped that, the replaced model's names for images called like it. */
export async function referencesOf(wish: TextureWish, site: Site, models: ModelsAround): Promise<Reference[]> {
  const stored = wish.reference?.stored;
  const inUse = new Map<string, SceneImage>();
  for (const { storedAs, image } of await models.replaced()) {
    if (!storedAs || (inUse.has(storedAs.name) && image.alpha !== wish.image.alpha)) continue;
    if (stored === undefined ? isNamedAfter(wish.image.name, storedAs.name) : storedAs.name === stored)
      inUse.set(storedAs.name, image);
  }
  const references: Reference[] = [];
  for (const name of stored === undefined ? inUse.keys() : [stored]) {
    const shown = inUse.get(name);
    references.push({ name, isInUse: shown !== undefined, shown, target: await targetOf(name, shown, site) });
  }
  return references;
}

/** A new version goes where the old image is, if that is in the output's folder. Nothing is ever written outside that. */
export function placeFor({ path }: TextureWish, { target }: Reference, { output }: Site): string {
  if (!target) return path;
  return joinPath(folderOf(isBelow(folderOf(output), target.path) ? target.path : output), fileNameOf(path));
}

/** The name that leads to the file at `path` in the way in which the reference led to its image. */
export function nameFor(path: string, wish: TextureWish, { name, target }: Reference, site: Site): string {
  const file = fileNameOf(path);
  const own = folderOf(site.output);
  // Many .x files double their backslashes.
  const spelt = (way = file): string => way.replaceAll('/', /\\{1,2}/.exec(name)?.[0] ?? '/');
  if (!target) {
    const isSameFile =
      wish.reference?.stored === undefined ? foldName(file) === foldName(fileNameOf(name)) : wish.reference.isSameFile;
    return isSameFile && foldPath(path) === foldPath(wish.path) ? name : spelt(relativePath(own, path));
  }
  if (foldPath(path) === foldPath(target.path)) return name;
  const folders = name.replace(/[^\\/]*$/, '');
  if (foldPath(folderOf(path)) === foldPath(folderOf(target.path))) return folders + file;
  const leadsThere = (start: string): boolean => foldPath(joinPath(start, folders)) === foldPath(folderOf(target.path));
  const start = folders === '' ? undefined : foldersAbove(own).find(leadsThere);
  return spelt(relativePath(start ?? own, path));
}
