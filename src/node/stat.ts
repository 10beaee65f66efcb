// Apart from the exported modules, whose typings must not need Node's.
import { type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';

/** Undefined for any path that leads nowhere, however odd. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same for every path to one file. Some file systems have no inode numbers. */
export function identityOf(path: string, stats: Stats | undefined = statOf(path)): string {
  return stats?.ino ? `${stats.dev}:${stats.ino}` : resolve(path).toLowerCase();
}
