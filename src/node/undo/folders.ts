// Where journals lie. Their paths are real ones, with every link resolved, and have "/" between their parts.

import { rmdirSync } from 'node:fs';
import { MOST_FOLDERS_ABOVE } from '../../core/files/boundary.js';
import { folderOf, foldersAbove, isBelow, joinPath, RECORDS_FOLDER } from '../../core/files/paths.js';
import { statOf } from '../stat.js';

export const journalPathOf = (folder: string): string => joinPath(folder, RECORDS_FOLDER, 'undo.jsonl');

export const hasJournal = (folder: string): boolean => statOf(journalPathOf(folder)) !== undefined;

/** The folders whose journals may record a run's writes, the nearest first. */
export function journalFoldersOf(output: string): string[] {
  return foldersAbove(statOf(output)?.isDirectory() ? output : folderOf(output)).slice(0, MOST_FOLDERS_ABOVE + 1);
}

/** The nearest folder that holds both the output and the file; for a file that lies far away, its own. */
export function journalFolderFor(output: string, path: string): string {
  return journalFoldersOf(output).find((folder) => isBelow(folder, path)) ?? folderOf(path);
}

/** Returns whether the folder was removed. */
export function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
