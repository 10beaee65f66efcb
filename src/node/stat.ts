// Apart from the exported modules, whose typings must not need Node's.
import { type BigIntStats, type Stats, statSync } from 'node:fs';
import { resolve } from 'node:path';

/** Undefined for any path that leads nowhere, however odd. */
export function statOf(path: string | Buffer): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The same for every path to one file. NTFS's file numbers need all 64 bits, and some file systems have none. */
export function identityOf(path: string | Buffer): string {
  const stats: BigIntStats | undefined = statOf(path) && statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.ino ? `${stats.dev}:${stats.ino}` : resolve(String(path)).toLowerCase();
}
