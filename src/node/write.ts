// Files are written whole or not at all: each goes to a temporary name, and all are renamed once all are there.

import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import { displayPath, reasonOf } from './disk.js';
import { identityOf, statOf } from './stat.js';

export interface WriteOptions {
  /** Replace any file that would change. Without it, such a file is an error and nothing is written. */
  force?: boolean;
  /** Replace the first file, and those attached to it, even without `force`. */
  replaceFirst?: boolean;
  /** Files that are never replaced. */
  inputs?: Iterable<string>;
  /** Aborting leaves the disk as it was. */
  signal?: AbortSignal;
}

interface Pending extends OutputFile {
  mode?: number;
}

function failure(path: string, reason: string): RelicmeshError {
  return new RelicmeshError(OUTPUT.FAILED, `${quote(displayPath(path))} cannot be written: ${reason}.`);
}

function hasContent(path: string, stats: Stats, bytes: Uint8Array): boolean {
  try {
    return stats.size === bytes.length && readFileSync(path).equals(bytes);
  } catch {
    return false;
  }
}

/** The files that would change. It raises the error for any that must not. */
function plan(
  files: readonly OutputFile[],
  { force, replaceFirst }: WriteOptions,
  inputs: () => ReadonlySet<string>,
): Pending[] {
  return files.flatMap((file, number): Pending[] => {
    const stats = statOf(file.path);
    if (!stats) return [{ ...file, path: resolve(file.path) }];
    const name = quote(displayPath(file.path));
    if (!stats.isFile()) throw failure(file.path, 'something that is not a file has that name');
    const isInput = inputs().has(identityOf(file.path));
    if (!(isInput && number === 0) && hasContent(file.path, stats, file.bytes)) return [];
    if (isInput) throw new RelicmeshError(OUTPUT.IS_INPUT, `${name} is an input.`);
    if (!force && !(replaceFirst && (number === 0 || file.attached)))
      throw new RelicmeshError(OUTPUT.EXISTS, `${name} would change.`);
    return [{ ...file, path: realpathSync(file.path), mode: stats.mode }];
  });
}

function makeFolder(folder: string, made: string[]): void {
  if (statOf(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}

function undo(temporaries: string[], folders: string[]): void {
  const steps = [
    ...temporaries.map((path) => () => rmSync(path)),
    ...folders.toReversed().map((path) => () => rmdirSync(path)),
  ];
  for (const step of steps) {
    try {
      step();
    } catch {
      // It was never made, or something else is in it by now.
    }
  }
}

/** Writes several sets of files against one list of inputs. */
export class FileWriter {
  readonly #inputs = new Set<string>();
  /** Inputs are looked up on the disk only once some output is there already. */
  readonly #newInputs: Set<string>;

  constructor(private readonly options: WriteOptions) {
    this.#newInputs = new Set(options.inputs);
  }

  /** Adds to the inputs. */
  protect(paths: Iterable<string>): void {
    for (const path of paths) this.#newInputs.add(path);
  }

  /** Returns the paths that changed. */
  async write(
    files: readonly OutputFile[],
    changes: Pick<WriteOptions, 'replaceFirst' | 'signal'> = {},
  ): Promise<string[]> {
    const options = { ...this.options, ...changes };
    const { signal } = options;
    const pending = plan(files, options, () => this.#identities());
    const temporaries: string[] = [];
    const folders: string[] = [];
    const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    let current = '';
    try {
      for (const { path, bytes, mode } of pending) {
        current = path;
        makeFolder(dirname(path), folders);
        temporaries.push(join(dirname(path), `.relicmesh-${unique}-${temporaries.length}.tmp`));
        writeFileSync(temporaries.at(-1) as string, bytes, { flag: 'wx', mode });
        // A turn of the event loop lets an interrupt be seen.
        if (signal) await setImmediate();
        signal?.throwIfAborted();
      }
      // The first file goes last, so that a model never stands there without its textures.
      for (let i = pending.length - 1; i >= 0; i--) {
        current = pending[i].path;
        renameSync(temporaries[i], current);
      }
    } catch (error) {
      undo(temporaries, folders);
      throw signal?.aborted ? error : failure(current, reasonOf(error));
    }
    return pending.map(({ path }) => path);
  }

  #identities(): Set<string> {
    for (const path of this.#newInputs) this.#inputs.add(identityOf(path));
    this.#newInputs.clear();
    return this.#inputs;
  }
}

/** Writes what `convert`, `save`, `extract` or `pack` made, and returns the paths that changed. */
export function writeFiles(files: readonly OutputFile[], options: WriteOptions = {}): Promise<string[]> {
  return new FileWriter(options).write(files);
}

/** Removes a file, and the folders that this leaves empty. */
export function removeFile(path: string): void {
  try {
    rmSync(path);
  } catch (error) {
    throw new RelicmeshError(OUTPUT.FAILED, `${quote(displayPath(path))} cannot be removed: ${reasonOf(error)}.`);
  }
  for (let folder = dirname(resolve(path)); readdirSync(folder).length === 0; folder = dirname(folder))
    rmdirSync(folder);
}
