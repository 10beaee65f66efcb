import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { joinPath } from '../core/files/paths.js';
import { toSourcePath } from './disk.js';
import { statOf } from './stat.js';

/** The absolute path with every link resolved, and "/" between its parts. The path need not exist. */
export function realPathOf(given: string): string {
  const path = resolve(given);
  if (statOf(path)) return toSourcePath(realpathSync(path));
  return dirname(path) === path ? toSourcePath(path) : joinPath(realPathOf(dirname(path)), basename(path));
}
