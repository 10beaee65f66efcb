import { getOrCreate, memoized } from '../collections.js';
import { fileNameOf, folderOf, joinPath, pathSegments } from './paths.js';
import { type RangedFile, rangesOfBytes } from './ranges.js';

/** Where a model and its neighbours come from: a folder, dropped files, URLs or an archive. Paths use "/". */
export interface FileSource {
  /** The file's bytes, or undefined when there is no such file. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** The file, for reading in parts; undefined when there is none. Without this, a disc or an archive is read whole. */
  open?(path: string): Promise<RangedFile | undefined>;
  /** The names of the files and folders in a folder. Look-up ignores letter case where this exists. */
  list?(folder: string): Promise<string[]>;
  /** As `list`, with what each is, so that a walk need not guess. It raises for a folder that cannot be listed. */
  entries?(folder: string): Promise<FolderEntry[]>;
  /** The path as a message should show it. */
  describe?(path: string): string;
  /** Whether a folder is the user's home folder, or holds it. A name in a file never leads out through such a folder. */
  isHomeOrAbove?(folder: string): boolean;
  /** @internal Whether a ledger records that a run wrote the file. */
  isOutput?(path: string): Promise<boolean>;
  /** @internal The names in a folder that pass a filter. Unlike `list`, it does not depend on the folder's other files. */
  search?(folder: string, filter: NameFilter): Promise<string[]>;
}

/** A result of `baseNameOf`; or extensions in lower case, of which a name must have one, perhaps before another. */
export type NameFilter = string | readonly string[];

/** "wall" for "Wall.bmp.png". */
export function baseNameOf(path: string): string {
  const name = foldName(fileNameOf(path));
  return name.includes('.') ? name.slice(0, name.indexOf('.')) : name;
}

export function filterNames(names: string[], filter: NameFilter): string[] {
  if (typeof filter === 'string') return names.filter((name) => baseNameOf(name) === filter);
  return names.filter((name) => filter.some((end) => `${fileNameOf(name).toLowerCase()}.`.includes(`${end}.`)));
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
  /** The files that go when this one is written, as that of an entity does which was deleted from its level. */
  removes?: string[];
  /** Gives the content in pieces, and `bytes` is then empty. Only a call with the `streams` option makes such files. */
  stream?(): AsyncIterable<Uint8Array>;
}

export function streamedFile(path: string, stream: () => AsyncIterable<Uint8Array>): OutputFile {
  return { path, bytes: new Uint8Array(), stream };
}

/** A file of any source, for reading in parts. */
export async function openRanges(files: FileSource, path: string): Promise<RangedFile | undefined> {
  if (files.open) return files.open(path);
  const bytes = await files.read(path);
  return bytes && rangesOfBytes(bytes);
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

/** @internal What a source knows about its paths, for another that shows the same files. */
export function factsOf(files: FileSource): Pick<FileSource, 'isHomeOrAbove' | 'isOutput'> {
  return { isHomeOrAbove: files.isHomeOrAbove?.bind(files), isOutput: files.isOutput?.bind(files) };
}

/** The files of `upper` laid over those of `lower`, as a game mounts an archive. Messages show paths as `shown` does. */
export function overlayFiles(upper: FileSource, lower: FileSource, shown = lower): FileSource {
  const search = async (folder: string, filter?: NameFilter): Promise<string[]> => [
    ...new Set([...(await listFolder(upper, folder, filter)), ...(await listFolder(lower, folder, filter))]),
  ];
  return {
    read: async (path) => (await upper.read(path)) ?? lower.read(path),
    open: async (path) => (await openRanges(upper, path)) ?? openRanges(lower, path),
    list: search,
    search,
    describe: (path) => describePath(shown, path),
    ...factsOf(shown),
  };
}

/** The same files, which stop a job at its next read once it is aborted. */
export function withSignal(files: FileSource, signal: AbortSignal): FileSource {
  const unlessAborted = async <Result>(read: () => Promise<Result>): Promise<Result> => {
    signal.throwIfAborted();
    return read();
  };
  const open: FileSource['open'] = async (path) => {
    const file = await unlessAborted(() => openRanges(files, path));
    return file && { size: file.size, read: (offset, length) => unlessAborted(() => file.read(offset, length)) };
  };
  return { ...files, read: (path) => unlessAborted(() => files.read(path)), open: files.open && open };
}

/** Give a filter where one will do, so that a model is not converted again for a file that it has no use for. */
export async function listFolder(files: FileSource, folder: string, filter?: NameFilter): Promise<string[]> {
  if (filter !== undefined && files.search) return files.search(folder, filter);
  const names = (await files.list?.(folder)) ?? [];
  return filter === undefined ? names : filterNames(names, filter);
}

export function describePath(files: FileSource, path: string): string {
  return files.describe?.(path) ?? (path || '.');
}

/** The folders that these segments may mean from `folder`, in any letter case. */
export async function foldersAt(files: FileSource, folder: string, segments: string[]): Promise<string[]> {
  let found = [folder];
  for (const segment of segments) {
    const below: string[] = [];
    for (const parent of found)
      for (const name of await spellingsOf(files, parent, segment)) below.push(joinPath(parent, name));
    found = below;
  }
  return found;
}

/** Reads the file at `relative` from `folder`, matching each part of `relative` in any letter case. */
export async function findFile(files: FileSource, folder: string, relative: string): Promise<FoundFile | undefined> {
  const segments = pathSegments(joinPath(relative));
  const wanted = segments.pop();
  for (const parent of wanted === undefined ? [] : await foldersAt(files, folder, segments)) {
    for (const name of await spellingsOf(files, parent, wanted as string)) {
      const path = joinPath(parent, name);
      const bytes = await files.read(path);
      if (bytes) return { path, bytes };
    }
  }
  return undefined;
}

// macOS stores accents as separate characters.
export const foldName: (name: string) => string = memoized((name) => name.normalize().toLowerCase());

/** The entries of a folder that equal `name` but for letter case, the exact one first. */
export async function spellingsOf(files: FileSource, folder: string, name: string): Promise<string[]> {
  if (name === '..' || !files.list) return [name];
  const folded = foldName(name);
  const matches = (await listFolder(files, folder, baseNameOf(name)))
    .filter((each) => foldName(each) === folded)
    .sort();
  return matches.includes(name) ? [name, ...matches.filter((entry) => entry !== name)] : matches;
}

/** Whether a folder's parent lists it, as it is spelt. It does not depend on what the folder holds. */
export async function isListed(files: FileSource, path: string): Promise<boolean> {
  const name = fileNameOf(path);
  return (await spellingsOf(files, folderOf(path), name)).includes(name);
}
