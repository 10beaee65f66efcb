// Many games give each model a folder, and call the image in each the same. One of those never stands in for another.

import type { BoundaryContext } from '../core/files/boundary.js';
import { foldName, listFolder } from '../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isAbsolutePath,
  pathSegments,
  relativePath,
  stemOf,
} from '../core/files/paths.js';
import type { RootMatch } from './roots.js';

export interface SkinContext extends BoundaryContext {
  /** Whether each image that the model names is a skin, which no other model's may stand in for. */
  namesSkins?: boolean;
}

const foldersIn = (name: string): string[] =>
  pathSegments(foldName(name))
    .slice(0, -1)
    .filter((each) => each !== '..');

/** Whether a name means an image of this model alone: its format says so, or the name does, or it leads to the model's folder. */
export function mayBeSkin(name: string, { path = 'model', namesSkins }: SkinContext): boolean {
  if (namesSkins || /^skin\d*$/i.test(stemOf(name))) return true;
  return !isAbsolutePath(name) && foldersIn(name).at(-1) === foldName(fileNameOf(folderOf(path)));
}

/** Whether an image that a root has for a skin's name lies with another model, in a folder that the name does not lead to. */
export async function isSkinOfAnother(
  image: string,
  name: string,
  { group, sharedFolders }: RootMatch,
  context: SkinContext,
): Promise<boolean> {
  const { files, path = 'model', archive } = context;
  const folder = folderOf(image);
  if (group.kind === 'texture paths' || folder === folderOf(path) || !mayBeSkin(name, context)) return false;
  const top = group.kind === 'archive' && archive ? archive.folder : group.paths[0];
  const depth = pathSegments(relativePath(top, folder) ?? folder).length;
  if (sharedFolders > 0 && sharedFolders >= Math.min(foldersIn(name).length, depth)) return false;
  const extension = extensionOf(path);
  return extension !== '' && (await listFolder(files, folder, [extension])).length > 0;
}
