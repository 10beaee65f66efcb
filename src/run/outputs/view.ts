import { getOrCreate } from '../../core/collections.js';
import type { RunCache } from '../../core/files/cache.js';
import { CachedFiles } from '../../core/files/cached-files.js';
import {
  baseNameOf,
  describePath,
  type FileSource,
  filterNames,
  listFolder,
  type NameFilter,
} from '../../core/files/file-source.js';
import { fileNameOf, folderOf, foldersAbove, foldPath, joinPath } from '../../core/files/paths.js';
import type { PlannedFile } from './plan.js';

/**
 * The place of a run's outputs as a fresh run would find it: without the run's own earlier outputs, and with what it
 * has written so far. Writers and naming see only this, so their results do not depend on earlier runs.
 */
export class OutputView {
  readonly #target: CachedFiles;
  readonly #hidden: Set<string>;
  /** The folders that hold hidden files. */
  readonly #folders: Set<string>;
  readonly #emptied = new Map<string, Promise<boolean>>();
  /** The names that the run has added, by folder and base name. */
  readonly #added = new Map<string, Map<string, Set<string>>>();
  readonly #written = new Set<string>();
  readonly #hashes = new Map<string, string>();

  constructor(
    target: FileSource,
    hidden: string[],
    private readonly cache: RunCache,
  ) {
    this.#target = new CachedFiles(target);
    this.#hidden = new Set(hidden.map(foldPath));
    this.#folders = new Set([...new Set([...this.#hidden].map(folderOf))].flatMap(foldersAbove));
  }

  /** The files as they are now. Ask again after `add`. */
  now(): CachedFiles {
    const target = this.#target;
    const isGone = (path: string): boolean => this.#hidden.has(foldPath(path)) && !this.#written.has(foldPath(path));
    const search = (folder: string, filter?: NameFilter): Promise<string[]> => this.#search(folder, filter);
    const source: FileSource = {
      read: async (path) => (isGone(path) ? undefined : target.read(path)),
      describe: (path) => describePath(target, path),
      isHomeOrAbove: target.isHomeOrAbove,
      ...(target.list && { list: search, search }),
    };
    return new CachedFiles(source, this.cache, 'output', this.#hashes);
  }

  /** A placeholder is listed, though it cannot be read. */
  add(files: PlannedFile[]): void {
    for (const { path, hash } of files) {
      if (hash) this.#written.add(foldPath(path));
      if (hash) this.#hashes.set(path, hash);
      this.#addName(path);
    }
  }

  /** With the folders above it. */
  #addName(path: string): void {
    const name = fileNameOf(path);
    if (name === '') return;
    const folder = folderOf(path);
    const inFolder = getOrCreate(this.#added, folder, () => {
      if (foldersAbove(path).length > 1) this.#addName(folder);
      return new Map<string, Set<string>>();
    });
    getOrCreate(inFolder, baseNameOf(name), () => new Set()).add(name);
  }

  async #search(folder: string, filter?: NameFilter): Promise<string[]> {
    const inFolder = this.#added.get(joinPath(folder)) ?? new Map<string, Set<string>>();
    const added = (typeof filter === 'string' ? [inFolder.get(filter) ?? []] : [...inFolder.values()]).flatMap(
      (set) => [...set],
    );
    const names = new Set(filter === undefined ? added : filterNames(added, filter));
    for (const name of await listFolder(this.#target, folder, filter)) {
      if (!(await this.#isHidden(joinPath(folder, name)))) names.add(name);
    }
    return [...names];
  }

  /** A folder that has only hidden files would not be there either. */
  async #isHidden(path: string): Promise<boolean> {
    const key = foldPath(path);
    if (!this.#folders.has(key)) return this.#hidden.has(key);
    return getOrCreate(this.#emptied, key, async () => {
      for (const name of await listFolder(this.#target, path))
        if (!(await this.#isHidden(joinPath(path, name)))) return false;
      return true;
    });
  }
}
