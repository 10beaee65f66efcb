// Calls are synchronous: a model's files are read one after another, and that is several times faster than the pool.

import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { createContext } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { FileSource, FolderEntry } from '../core/files/file-source.js';
import { isDrive, isLitter } from '../core/files/paths.js';
import { checkSize, type Limits } from '../core/limits.js';
import { identityOf, statOf } from './stat.js';

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than the system allows',
  ENOENT: 'it is not there',
  EBUSY: 'another program has it open',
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

function kindOf(found?: Pick<Dirent, 'isFile' | 'isDirectory'>): FolderEntry['kind'] {
  return found?.isFile() ? 'file' : found?.isDirectory() ? 'folder' : 'other';
}

function isOnTheWayTo(folder: string, identity: string): boolean {
  return identityOf(folder) === identity || (dirname(folder) !== folder && isOnTheWayTo(dirname(folder), identity));
}

function toEntry(found: Dirent, folder: string): FolderEntry {
  const { name } = found;
  if (!found.isSymbolicLink()) return { name, kind: kindOf(found) };
  const kind = kindOf(statOf(join(folder, name)));
  if (kind !== 'folder') return { name, kind };
  return { name, kind, link: isOnTheWayTo(folder, identityOf(join(folder, name))) ? 'loop' : 'elsewhere' };
}

/** The disk as a FileSource. Relative paths start at `root`. It does not confine them to it. */
export function diskFiles(root = '.', options: { limits?: Partial<Limits> } = {}): FileSource {
  const { limits } = createContext(options);
  // To Windows, "C:" is the current folder of that drive.
  const locate = (path: string): string => resolve(root, isDrive(path) ? `${path}/` : path);
  const describe = (path: string): string => displayPath(locate(path));
  const unreadable = (path: string, error: unknown): RelicmeshError =>
    new RelicmeshError(CORE.FILE_UNREADABLE, `${quote(describe(path))} cannot be read: ${reasonOf(error)}.`);
  return {
    describe,
    async read(path): Promise<Uint8Array | undefined> {
      const stats = statOf(locate(path));
      if (!stats?.isFile()) return undefined;
      checkSize(stats.size, quote(describe(path)), limits);
      try {
        const { buffer, byteOffset, length } = readFileSync(locate(path));
        return new Uint8Array(buffer, byteOffset, length);
      } catch (error) {
        throw unreadable(path, error);
      }
    },
    async list(folder): Promise<string[]> {
      try {
        return readdirSync(locate(folder)).filter((name) => !isLitter(name));
      } catch {
        return [];
      }
    },
    async entries(folder): Promise<FolderEntry[]> {
      try {
        return readdirSync(locate(folder), { withFileTypes: true }).map((found) => toEntry(found, locate(folder)));
      } catch (error) {
        if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
        throw unreadable(folder, error);
      }
    },
  };
}
