// Monkey Ball and F-Zero keep each kind of file in a folder of its own, straight below the game's.
import { isInReach } from '../../../core/files/boundary.js';
import { type FoundFile, findFile } from '../../../core/files/file-source.js';
import { folderOf, joinPath } from '../../../core/files/paths.js';
import type { GmaJob } from '../options.js';

/** Where the game's folder may be in a root: the first Monkey Ball has all in "test", and an extracted disc in "files". */
const BELOW_ROOT = ['', 'test', 'files', 'files/test'];

/** The file's own folder, and those that may be the game's. */
export function gameFolders(job: GmaJob): string[] {
  const { root } = job.options;
  const own = folderOf(job.path);
  const above = isInReach(job, folderOf(own)) ? [folderOf(own)] : [];
  return [...new Set([own, ...above, ...(root === undefined ? [] : BELOW_ROOT.map((below) => joinPath(root, below)))])];
}

/** The first of these paths that leads from one of the folders to a file. */
export async function findAmong(job: GmaJob, folders: string[], paths: string[]): Promise<FoundFile | undefined> {
  for (const path of paths) {
    for (const folder of folders) {
      const file = await findFile(job.files, folder, path);
      if (file) return file;
    }
  }
  return undefined;
}
