// Calls are synchronous: a model's files are read one after another, and that is several times faster than the pool.

import { closeSync, type Dirent, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { CORE } from '../core/codes.js';
import { createContext } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { FileSource, FolderEntry } from '../core/files/file-source.js';
import { isDrive, isLitter, isTidy } from '../core/files/paths.js';
import type { RangedFile } from '../core/files/ranges.js';
import { checkSize, type Limits } from '../core/limits.js';
import type { FileStamp } from '../run/conversion.js';
import { createHomeTest } from './home.js';
import { type DiskEntry, readFolder, type SystemPath, systemPathsOf } from './legacy-names.js';
import { identityOf, statOf } from './stat.js';

/** Node takes no length beyond 31 bits. */
const LONGEST_READ = 2 ** 30;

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

/** As `resolve`, which is slow to find that a path is whole already. */
export function locateFrom(root: string, path: string): string {
  return sep === '/' && path[0] === '/' && isTidy(path) ? path : resolve(root, path);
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

function toEntry({ name, path, type }: DiskEntry, folder: string): FolderEntry {
  if (!type.isSymbolicLink()) return { name, kind: kindOf(type) };
  const kind = kindOf(statOf(path));
  if (kind !== 'folder') return { name, kind };
  return { name, kind, link: isOnTheWayTo(folder, identityOf(path)) ? 'loop' : 'elsewhere' };
}

/** The entries of a folder, each name once. A folder that is not there has none. */
function entriesIn(folder: string): DiskEntry[] {
  const entries = systemPathsOf(folder).flatMap((path) => {
    try {
      return readFolder(path);
    } catch (error) {
      if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
      throw error;
    }
  });
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

function fileAt(path: string): { found: SystemPath; stats: Stats } | undefined {
  const stats = statOf(path);
  if (stats) return stats.isFile() ? { found: path, stats } : undefined;
  for (const found of systemPathsOf(path)) {
    const other = found === path ? undefined : statOf(found);
    if (other?.isFile()) return { found, stats: other };
  }
  return undefined;
}

/** @internal Undefined when there is no such file. A program can set the modification time back, but not `ctime`. */
export function stampOf(path: string): FileStamp | undefined {
  const stats = fileAt(locateFrom('.', path))?.stats;
  if (!stats) return undefined;
  const { size, mtimeMs, ctimeMs, ino } = stats;
  return { id: `${size} ${mtimeMs} ${ctimeMs} ${ino}`, changedAt: Math.max(mtimeMs, ctimeMs) };
}

/** Fewer bytes than `length` if the file ends before. It is opened for each read, so that nothing has to be closed. */
export function readPart(path: string | Uint8Array, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const handle = openSync(path as SystemPath, 'r');
  try {
    for (let done = 0; done < length; ) {
      const count = readSync(handle, bytes, done, Math.min(length - done, LONGEST_READ), offset + done);
      if (count === 0) return bytes.subarray(0, done);
      done += count;
    }
    return bytes;
  } finally {
    closeSync(handle);
  }
}

/** The disk as a FileSource. Relative paths start at `root`. It does not confine them to it. */
export function diskFiles(root = '.', options: { limits?: Partial<Limits> } = {}): FileSource {
  const { limits } = createContext(options);
  // To Windows, "C:" is the current folder of that drive.
  const locate = (path: string): string => locateFrom(root, isDrive(path) ? `${path}/` : path);
  const describe = (path: string): string => displayPath(locate(path));
  const unreadable = (path: string, error: unknown): RelicmeshError =>
    new RelicmeshError(CORE.FILE_UNREADABLE, `${quote(describe(path))} cannot be read: ${reasonOf(error)}.`);
  return {
    describe,
    isHomeOrAbove: createHomeTest(locate),
    async read(path): Promise<Uint8Array | undefined> {
      const file = fileAt(locate(path));
      if (!file) return undefined;
      if (file.stats.size > limits.maxBytes) checkSize(file.stats.size, quote(describe(path)), limits);
      try {
        const { buffer, byteOffset, length } = readFileSync(file.found);
        return new Uint8Array(buffer, byteOffset, length);
      } catch (error) {
        throw unreadable(path, error);
      }
    },
    async open(path): Promise<RangedFile | undefined> {
      const file = fileAt(locate(path));
      if (!file) return undefined;
      const read = async (offset: number, length: number): Promise<Uint8Array> => {
        if (length > limits.maxBytes) checkSize(length, `A part of ${quote(describe(path))}`, limits);
        try {
          return readPart(file.found, offset, length);
        } catch (error) {
          throw unreadable(path, error);
        }
      };
      return { size: file.stats.size, read };
    },
    async list(folder): Promise<string[]> {
      try {
        return entriesIn(locate(folder))
          .map(({ name }) => name)
          .filter((name) => !isLitter(name));
      } catch {
        return [];
      }
    },
    async entries(folder): Promise<FolderEntry[]> {
      try {
        const located = locate(folder);
        return entriesIn(located).map((found) => toEntry(found, located));
      } catch (error) {
        throw unreadable(folder, error);
      }
    },
  };
}
