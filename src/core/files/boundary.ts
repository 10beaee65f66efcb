// How far a name in a file may lead. A downloaded model must not get the user's own files into its output.

import { type FileSource, type FoundFile, findFile } from './file-source.js';
import { fileNameOf, folderOf, isAbsolutePath, joinPath, pathSegments, relativePath } from './paths.js';

export const MOST_FOLDERS_ABOVE = 3;

export interface BoundaryContext {
  files: FileSource;
  /** Of the file that holds the name. */
  path?: string;
  options?: { root?: string; texturePaths?: string[] };
  /** The archive that the file is in, whose entries stand below `folder` in `inside`. */
  archive?: { folder: string; inside: FileSource };
  /** Folders in which the game itself looks. */
  textureFolders?: string[];
}

/** How many folders the way from one folder to another climbs. */
function stepsUp(from: string, to: string): number {
  const way = relativePath(from, to);
  return way === undefined ? Infinity : pathSegments(way).filter((segment) => segment === '..').length;
}

export const isAtOrBelow = (top: string, folder: string): boolean =>
  !/^\.\.(\/|$)/.test(relativePath(top, folder) ?? '..');

const isPrivate = ({ files }: BoundaryContext, folder: string): boolean => files.isHomeOrAbove?.(folder) ?? false;

/** The root, if the file is in it; otherwise the folder of the file, or of its archive. */
export function inputFolderOf({ path = 'model', options: { root } = {}, archive }: BoundaryContext): string {
  const own = archive && isAtOrBelow(archive.folder, folderOf(path)) ? archive.folder : folderOf(path);
  return root !== undefined && isAtOrBelow(root, own) ? joinPath(root) : own;
}

/** Whether a folder is part of what the user gave. Only there may a file be taken for a part of its name. */
export function isInInput(context: BoundaryContext, folder: string): boolean {
  const { path = 'model', options: { root, texturePaths = [] } = {}, archive, textureFolders = [] } = context;
  const own = folderOf(path);
  if (!archive && folder === own) return true;
  if ([root ?? [], texturePaths].flat().some((given) => isAtOrBelow(given, folder))) return true;
  const implied = archive ? textureFolders : [own, ...textureFolders];
  return implied.some((top) => isAtOrBelow(top, folder) && !isPrivate(context, top));
}

/** Whether a name may lead to a folder as it is written: through a few folders above the input, but not the home folder. */
export function isInReach(context: BoundaryContext, folder: string): boolean {
  if (isInInput(context, folder)) return true;
  const input = inputFolderOf(context);
  const steps = stepsUp(input, folder);
  if (steps === 0 && !context.archive) return true;
  return steps <= MOST_FOLDERS_ABOVE && !isPrivate(context, joinPath(input, '../'.repeat(steps)));
}

/** The first file that one of these names means, from the folder of `context.path`. Its own archive comes first. */
export async function findNamedFile(context: BoundaryContext, ...names: string[]): Promise<FoundFile | undefined> {
  const { files, archive, path = 'model' } = context;
  const folder = folderOf(path);
  const paths = names.map((name) => (isAbsolutePath(name) ? fileNameOf(name) : name));
  for (const relative of archive ? paths : []) {
    const file = archive && (await findFile(archive.inside, folder, relative));
    if (file) return file;
  }
  for (const [i, relative] of paths.entries()) {
    const isAllowed = isAbsolutePath(names[i]) ? isInInput : isInReach;
    const file = isAllowed(context, folderOf(joinPath(folder, relative))) && (await findFile(files, folder, relative));
    if (file) return file;
  }
  return undefined;
}
