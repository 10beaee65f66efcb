import { getOrCreate, groupBy } from '../collections.js';
import { joinPath, pathSegments } from './paths.js';

/** Where a model and its neighbours come from: a folder, dropped files, URLs or an archive. Paths use "/". */
export interface FileSource {
  /** The file's bytes, or undefined when there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** The names of the files and folders in a folder. Look-up ignores letter case where this exists. */
  list?(folder: string): Promise<string[]>;
  /** As `list`, with what each is, so that a walk need not guess. It raises for a folder that cannot be listed. */
  entries?(folder: string): Promise<FolderEntry[]>;
  /** The path as a message should show it. */
  describe?(path: string): string;
}

export interface FolderEntry {
  name: string;
  /** For a link, that of its target. `other` is a device, a pipe, or a link that leads nowhere. */
  kind: 'file' | 'folder' | 'other';
  /** For a link to a folder: whether that folder holds the link, or was passed on the way to it. */
  link?: 'loop' | 'elsewhere';
}

export interface FoundFile {
  path: string;
  bytes: Uint8Array;
}

/** A file that a conversion made. Nothing is written until the caller does so. */
export interface OutputFile {
  path: string;
  bytes: Uint8Array;
  /** Part of the named output, like a glTF's .bin, and so replaced along with it. */
  attached?: boolean;
}

/** A file's bytes, or a function that gets them when they are asked for. */
export type FileContent = Uint8Array | (() => Uint8Array | Promise<Uint8Array>);

export async function bytesOfContent(content: FileContent): Promise<Uint8Array> {
  return typeof content === 'function' ? content() : content;
}

/** A FileSource of files held in memory or fetched on demand, keyed by path. */
export function memoryFiles(files: Iterable<[string, FileContent]> | Record<string, FileContent> = []): FileSource {
  const contents = new Map<string, FileContent>();
  const folders = new Map<string, Set<string>>();
  for (const [given, content] of Symbol.iterator in files ? files : Object.entries(files)) {
    const path = joinPath(given);
    contents.set(path, content);
    let folder = /^\/*/.exec(path)?.[0] ?? '';
    for (const segment of pathSegments(path)) {
      getOrCreate(folders, folder, () => new Set()).add(segment);
      folder += folder === '' || folder.endsWith('/') ? segment : `/${segment}`;
    }
  }
  return {
    async read(path): Promise<Uint8Array | undefined> {
      const content = contents.get(joinPath(path));
      return content && bytesOfContent(content);
    },
    list: async (folder) => [...(folders.get(joinPath(folder)) ?? [])],
  };
}

/** The files of `upper` laid over those of `lower`, as a game mounts an archive. */
export function overlayFiles(upper: FileSource, lower: FileSource): FileSource {
  return {
    read: async (path) => (await upper.read(path)) ?? lower.read(path),
    list: async (folder) => [...new Set([...(await listFolder(upper, folder)), ...(await listFolder(lower, folder))])],
    describe: (path) => describePath(lower, path),
  };
}

/** For each source with cached listings, what else has been worked out from its files. */
const workBySource = new WeakMap<FileSource, Map<string, Promise<unknown>>>();

/**
 * The same files, with each folder listed once. Jobs that are given one such source also share one index of its
 * images, so keep it only while the files stay as they are. A source that came from here is returned unchanged.
 */
export function withCachedListings(files: FileSource): FileSource {
  if (!files.list || workBySource.has(files)) return files;
  const listings = new Map<string, Promise<string[]>>();
  const cached: FileSource = {
    read: (path) => files.read(path),
    list: (folder) => getOrCreate(listings, folder, async () => [...(await listFolder(files, folder))]),
    entries: files.entries?.bind(files),
    describe: (path) => describePath(files, path),
  };
  workBySource.set(cached, new Map());
  return cached;
}

/** The result of `work`, kept under `key` for as long as a source from `withCachedListings`. A failure is not kept. */
export function oncePerSource<Value>(files: FileSource, key: string, work: () => Promise<Value>): Promise<Value> {
  const results = workBySource.get(files) ?? new Map();
  return getOrCreate(results, key, () =>
    work().catch((error) => {
      results.delete(key);
      throw error;
    }),
  );
}

/** The same files, which stop a job at its next read once it is aborted. */
export function withSignal(files: FileSource, signal: AbortSignal): FileSource {
  const watched: FileSource = {
    read: async (path) => {
      signal.throwIfAborted();
      return files.read(path);
    },
    list: files.list?.bind(files),
    entries: files.entries?.bind(files),
    describe: files.describe?.bind(files),
  };
  const results = workBySource.get(files);
  if (results) workBySource.set(watched, results);
  return watched;
}

export async function listFolder(files: FileSource, folder: string): Promise<string[]> {
  return (await files.list?.(folder)) ?? [];
}

export function describePath(files: FileSource, path: string): string {
  return files.describe?.(path) ?? (path || '.');
}

/** Reads the file at `relative` from `folder`, matching each part of `relative` in any letter case. */
export async function findFile(files: FileSource, folder: string, relative: string): Promise<FoundFile | undefined> {
  const [segment, ...rest] = pathSegments(joinPath(relative));
  if (segment === undefined) return undefined;
  for (const name of await spellingsOf(files, folder, segment)) {
    const path = joinPath(folder, name);
    if (rest.length > 0) {
      const found = await findFile(files, path, rest.join('/'));
      if (found) return found;
    } else {
      const bytes = await files.read(path);
      if (bytes) return { path, bytes };
    }
  }
  return undefined;
}

// macOS stores accents as separate characters.
export const foldName = (name: string): string => name.normalize().toLowerCase();

/** A game's texture folder has thousands of entries, and is searched for each of hundreds of names. */
const listingIndexes = new WeakMap<string[], Map<string, string[]>>();

/** The entries of a folder that equal `name` but for letter case, the exact one first. */
export async function spellingsOf(files: FileSource, folder: string, name: string): Promise<string[]> {
  if (name === '..' || !files.list) return [name];
  const listing = await files.list(folder);
  const index = listingIndexes.get(listing) ?? groupBy(listing, foldName);
  listingIndexes.set(listing, index);
  const matches = (index.get(foldName(name)) ?? []).toSorted();
  return matches.includes(name) ? [name, ...matches.filter((entry) => entry !== name)] : matches;
}
