// The entries of a new file table.

import { getOrCreate } from '../../../core/collections.js';
import { quote, RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { fileNameOf, folderOf } from '../../../core/files/paths.js';
import { decodeLatin1, encodeText } from '../../../core/text/text.js';
import { DISC } from '../codes.js';
import type { TableEntry } from '../document/file-table.js';
import type { GameFolder } from './game-folder.js';

function encodeName(path: string): Uint8Array {
  const report = new Reporter();
  const name = encodeText(fileNameOf(path), 'shift-jis', report);
  if (report.diagnostics.length === 0 && !path.includes('\\')) return name;
  throw new RelicmeshError(DISC.NAME_UNUSABLE, `${quote(path)} has a backslash, or characters that Shift-JIS lacks.`);
}

const sortKeyOf = ({ name }: TableEntry): string => decodeLatin1(name).replace(/[a-z]+/g, (text) => text.toUpperCase());

/**
 * In the order of a file table, each file with its present size and its original offset, or else 0. A folder keeps its
 * original order unless it has gained entries. Folders that were empty stay, since no file shows them.
 */
export function entriesOf({ files, original }: GameFolder): TableEntry[] {
  const before = new Map(original.map((entry, index) => [entry.path, { ...entry, index }] as const).toReversed());
  const children = new Map<string, Map<string, TableEntry>>();
  const add = (path: string, size?: number): void => {
    const siblings = getOrCreate(children, folderOf(path), () => new Map<string, TableEntry>());
    if (siblings.has(path)) {
      if (size === undefined && !siblings.get(path)?.extent) return;
      throw new RelicmeshError(DISC.NAME_UNUSABLE, `${quote(path)} is the name of a file and of a folder.`);
    }
    const known = before.get(path);
    const extent = size === undefined ? undefined : { offset: known?.extent?.offset ?? 0, size };
    siblings.set(path, { path, name: known?.name ?? encodeName(path), extent });
    if (folderOf(path) !== '') add(folderOf(path));
  };
  const filled = new Set(original.map(({ path }) => folderOf(path)));
  for (const { path, extent } of original) if (!extent && !filled.has(path) && !files.has(path)) add(path);
  for (const [path, { size }] of files) add(path, size);

  const indexOf = ({ path }: TableEntry): number => before.get(path)?.index ?? -1;
  const below = (folder: string): TableEntry[] => {
    const siblings = [...(children.get(folder)?.values() ?? [])];
    if (siblings.every((entry) => indexOf(entry) >= 0)) siblings.sort((a, b) => indexOf(a) - indexOf(b));
    else siblings.sort((a, b) => (sortKeyOf(a) < sortKeyOf(b) ? -1 : 1));
    return siblings.flatMap((entry) => (entry.extent ? entry : [entry, ...below(entry.path)]));
  };
  return below('');
}
