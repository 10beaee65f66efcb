// Calls are synchronous: a model's files are read one after another, and that is several times faster than the pool.

import { readdirSync, readFileSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { createContext } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { FileSource } from '../core/file-source.js';
import { checkSize, type Limits } from '../core/limits.js';
import { statOf } from './stat.js';

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  EEXIST: 'a part of its path is not a folder',
  ENAMETOOLONG: 'its name is too long',
};

export function reasonOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

/** A path of this platform as an absolute one with "/", as the library takes it. */
export function toSourcePath(path: string): string {
  return resolve(path).replaceAll(sep, '/');
}

/** From the current folder, where it lies below that. */
export function displayPath(path: string): string {
  const short = relative('', path);
  return short.startsWith('..') || isAbsolute(short) ? resolve(path) : short || '.';
}

/** The disk as a FileSource. Relative paths start at `root`. It does not confine them to it. */
export function diskFiles(root = '.', options: { limits?: Partial<Limits> } = {}): FileSource {
  const { limits } = createContext(options);
  const describe = (path: string): string => displayPath(resolve(root, path));
  return {
    describe,
    async read(path): Promise<Uint8Array | undefined> {
      const stats = statOf(resolve(root, path));
      if (!stats?.isFile()) return undefined;
      checkSize(stats.size, quote(describe(path)), limits);
      try {
        const { buffer, byteOffset, length } = readFileSync(resolve(root, path));
        return new Uint8Array(buffer, byteOffset, length);
      } catch (error) {
        throw new RelicmeshError(CORE.FILE_UNREADABLE, `${quote(describe(path))} cannot be read: ${reasonOf(error)}.`);
      }
    },
    async list(folder): Promise<string[]> {
      try {
        return readdirSync(resolve(root, folder));
      } catch {
        return [];
      }
    },
  };
}
