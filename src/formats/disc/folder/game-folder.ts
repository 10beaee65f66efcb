// An extracted folder as the parts of a disc.

import { createContext } from '../../../core/context.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { openRanges } from '../../../core/files/file-source.js';
import { foldPath, isLitter, joinPath } from '../../../core/files/paths.js';
import type { RangedFile } from '../../../core/files/ranges.js';
import { checkJson } from '../../../core/json.js';
import { checkSize } from '../../../core/limits.js';
import type { ExtractedFolder, Job } from '../../format.js';
import { MANIFEST_NAME } from '../../manifest.js';
import { DISC } from '../codes.js';
import { readFileTable, type TableEntry } from '../document/file-table.js';
import { FILES, HASHES_NAME, MANIFEST, type Manifest, SYSTEM } from './records.js';

export interface GameFolder {
  root: string;
  manifest: Manifest;
  /** By their paths on the disc. A file that was there has its spelling from there. */
  files: Map<string, RangedFile>;
  /** The entries of the disc that it came from, if it has that file table. */
  original: TableEntry[];
  /** A file that is not on the disc's file table, by its path from the folder. It raises if there is none. */
  part(path: string): RangedFile;
  /** All of such a file. */
  read(path: string): Promise<Uint8Array>;
}

export async function openGameFolder(folder: ExtractedFolder, job: Job): Promise<GameFolder> {
  const { root = '', renamedTo } = folder;
  const open = (name: string): Promise<RangedFile | undefined> =>
    openRanges(job.files, joinPath(root, renamedTo?.get(name) ?? name));
  const parts = new Map<string, RangedFile | undefined>();
  const found: string[] = [];
  const strays: string[] = [];
  for (const name of folder.files.keys()) {
    const folded = foldPath(name);
    if (folded.startsWith(FILES)) found.push(name);
    else if (folded.startsWith(SYSTEM) || folded === HASHES_NAME) parts.set(folded, await open(name));
    else strays.push(name);
  }
  const part = (path: string): RangedFile => {
    const file = parts.get(path);
    if (!file) throw new RelicmeshError(DISC.BAD_FOLDER, `The folder has no ${quote(path)}.`);
    return file;
  };
  const read = (path: string): Promise<Uint8Array> => {
    checkSize(part(path).size, quote(path), job.limits);
    return part(path).read(0, part(path).size);
  };
  // A folder that is not a disc's is refused before each of its files gets a warning.
  part(`${SYSTEM}boot.bin`);
  for (const name of strays)
    job.report.add(DISC.FILE_SKIPPED, `${quote(name)} is not in "files".`, { subjects: [name] });

  const tablePath = `${SYSTEM}fst.bin`;
  const table = parts.has(tablePath) ? await read(tablePath) : undefined;
  const original = table ? aboutFile(tablePath, () => readFileTable(table, createContext({ limits: job.limits }))) : [];
  const exact = new Set(original.map(({ path }) => path));
  const spellings = new Map(original.toReversed().map(({ path }) => [foldPath(path), path]));
  const spell = (path: string): string => {
    const known = exact.has(path) ? path : spellings.get(foldPath(path));
    const cut = path.lastIndexOf('/');
    const spelt = known ?? (cut < 0 ? '' : `${spell(path.slice(0, cut))}/`) + path.slice(cut + 1).normalize();
    if (!known) spellings.set(foldPath(path), spelt);
    return spelt;
  };
  // A walk passes over such files as "Thumbs.db", which some discs were shipped with.
  const shipped = [...exact].filter(isLitter).map((path) => FILES + path);
  const files: GameFolder['files'] = new Map();
  for (const name of [...found, ...shipped]) {
    const [path, file] = [spell(name.slice(FILES.length)), await open(name)];
    if (files.has(path)) {
      throw new RelicmeshError(DISC.NAME_UNUSABLE, `${quote(name)} differs from another name only in letter case.`);
    }
    if (file) files.set(path, file);
  }
  return { root, manifest: checkJson(MANIFEST, folder.manifest ?? {}, MANIFEST_NAME), files, original, part, read };
}
