// Telling an archive that is to be read by range, without reading all of it.

import { RelicmeshError } from '../../core/diagnostics.js';
import { PIECE_SIZE, type RangedFile, readStart } from '../../core/files/ranges.js';
import type { Job, OpenFile } from '../../formats/format.js';
import { detectFormat, formatsWithExtension } from '../detect.js';
import { causeByContent } from '../foreign.js';
import { FORMATS } from '../table.js';

export interface LargeArchive {
  file: RangedFile;
  start: Uint8Array;
  format: OpenFile['format'];
  /** Otherwise it has only the format's extension, and the reader will say what is wrong. */
  isSniffed: boolean;
}

const START_SIZE = 2 ** 12;

/** Undefined for a file that is to be read whole: a small one, or one that is no such archive. */
export async function findLargeArchive({ files, path, limits }: Job): Promise<LargeArchive | undefined> {
  const named = formatsWithExtension(path);
  const file = named.every(({ sniffLarge }) => sniffLarge) ? await files.open?.(path) : undefined;
  if (!file || file.size <= Math.min(PIECE_SIZE, limits.maxBytes)) return undefined;
  const start = await readStart(file, Math.min(START_SIZE, limits.maxBytes));
  for (const format of new Set([...named, ...FORMATS])) {
    if (format.kind === 'archive' && (await format.sniffLarge?.(start, file)))
      return { file, start, format, isSniffed: true };
  }
  const cause = causeByContent(start);
  if (cause && file.size > limits.maxBytes) throw new RelicmeshError(cause.kind, cause.message);
  const [format] = named;
  const isOther = cause ?? detectFormat(start, path);
  return format?.kind === 'archive' && !isOther ? { file, start, format, isSniffed: false } : undefined;
}
