// Files are written whole or not at all: each goes to a temporary name, and all are renamed once all are there.

import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import type { UndoNote } from '../run/conversion.js';
import { displayPath, locateFrom, readPart, reasonOf } from './disk.js';
import { identityOf, statOf } from './stat.js';
import { removeIfEmpty } from './undo/folders.js';
import { UndoRecorder } from './undo/recorder.js';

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

export function writeFailure(path: string, error: unknown): RelicmeshError {
  return error instanceof RelicmeshError ? error : failure(path, reasonOf(error));
}

export function temporaryPathIn(folder: string): string {
  return join(folder, `.relicmesh-${process.pid}-${Math.floor(Math.random() * 2 ** 30)}.tmp`);
}

export const isTemporaryName = (name: string): boolean => /^\.relicmesh-\d+-\w*\.tmp$/.test(name);

/** `matches` reads the disk. What cannot be read counts as different. */
function isSame(matches: () => boolean): boolean {
  try {
    return matches();
  } catch {
    return false;
  }
}

async function hasContent({ path, bytes, stream }: OutputFile, { size }: Stats): Promise<boolean> {
  if (!stream) return size === bytes.length && isSame(() => readFileSync(path).equals(bytes));
  let offset = 0;
  for await (const piece of stream()) {
    if (!isSame(() => Buffer.compare(readPart(path, offset, piece.length), piece) === 0)) return false;
    offset += piece.length;
  }
  return offset === size;
}

async function writeTemporary(path: string, { bytes, stream, mode }: Pending, signal?: AbortSignal): Promise<void> {
  const handle = openSync(path, 'wx', mode);
  try {
    for await (const piece of stream?.() ?? [bytes]) {
      writeFileSync(handle, piece);
      // A turn of the event loop lets an interrupt be seen.
      if (signal) await setImmediate();
      signal?.throwIfAborted();
    }
  } finally {
    closeSync(handle);
  }
}

/** The files that would change. It raises the error for any that must not. */
async function plan(
  files: readonly OutputFile[],
  { force, replaceFirst }: WriteOptions,
  inputs: () => ReadonlySet<string>,
): Promise<Pending[]> {
  const planFile = async (file: OutputFile, number: number): Promise<Pending[]> => {
    const stats = statOf(file.path);
    if (!stats) return [{ ...file, path: locateFrom('.', file.path) }];
    const name = quote(displayPath(file.path));
    if (!stats.isFile()) throw failure(file.path, 'something that is not a file has that name');
    const isInput = inputs().has(identityOf(file.path));
    if (!(isInput && number === 0) && (await hasContent(file, stats))) return [];
    if (isInput) throw new RelicmeshError(OUTPUT.IS_INPUT, `${name} is an input.`);
    if (!force && !(replaceFirst && (number === 0 || file.attached)))
      throw new RelicmeshError(OUTPUT.EXISTS, `${name} would change.`);
    return [{ ...file, path: realpathSync(file.path), mode: stats.mode }];
  };
  const pending: Pending[] = [];
  for (const [number, file] of files.entries()) pending.push(...(await planFile(file, number)));
  return pending;
}

function makeFolder(folder: string, made: string[]): void {
  if (statOf(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}

function cleanUp(temporaries: string[], folders: string[]): void {
  for (const path of temporaries) if (statOf(path)) rmSync(path);
  for (const folder of folders.toReversed()) removeIfEmpty(folder);
}

/** The paths that a write changed. */
export interface Written {
  changed: string[];
  /** Those that had other bytes before. */
  replaced: string[];
}

/** Writes several sets of files against one list of inputs. */
export class FileWriter {
  readonly #inputs = new Set<string>();
  /** Inputs are looked up on the disk only once some output is there already. */
  readonly #newInputs: Set<string>;
  #recorder?: UndoRecorder;

  constructor(private readonly options: WriteOptions) {
    this.#newInputs = new Set(options.inputs);
  }

  /** Adds to the inputs. */
  protect(paths: Iterable<string>): void {
    for (const path of paths) this.#newInputs.add(path);
  }

  /** With an `undo` note, the write is recorded, and what it replaces is kept. */
  async write(
    files: readonly OutputFile[],
    { undo, ...changes }: Pick<WriteOptions, 'replaceFirst' | 'signal'> & { undo?: UndoNote } = {},
  ): Promise<Written> {
    const options = { ...this.options, ...changes };
    const { signal } = options;
    const pending = await plan(files, options, () => this.#identities());
    const temporaries: string[] = [];
    const folders: string[] = [];
    let current = '';
    try {
      for (const file of pending) {
        current = file.path;
        makeFolder(dirname(current), folders);
        temporaries.push(temporaryPathIn(dirname(current)));
        await writeTemporary(temporaries.at(-1) as string, file, signal);
      }
      const coming = pending.map(({ path, mode }, i) => ({
        path,
        temporary: temporaries[i],
        isNew: mode === undefined,
      }));
      if (undo && coming.length > 0) await this.#recorderFor(undo).record(undo, coming, folders);
      // The first file goes last, so that a model never stands there without its textures.
      for (let i = pending.length - 1; i >= 0; i--) {
        current = pending[i].path;
        renameSync(temporaries[i], current);
      }
    } catch (error) {
      cleanUp(temporaries, folders);
      throw signal?.aborted ? error : writeFailure(current, error);
    }
    const replaced = pending.flatMap(({ path, mode }) => (mode === undefined ? [] : path));
    return { changed: pending.map(({ path }) => path), replaced };
  }

  /** Removes a file, and the folders that this leaves empty. */
  async remove(path: string, undo?: UndoNote): Promise<void> {
    try {
      if (undo) await this.#recorderFor(undo).record(undo, [{ path }], []);
      rmSync(path);
    } catch (error) {
      throw new RelicmeshError(OUTPUT.FAILED, `${quote(displayPath(path))} cannot be removed: ${reasonOf(error)}.`);
    }
    for (let folder = dirname(resolve(path)); removeIfEmpty(folder); ) folder = dirname(folder);
  }

  /** Call it when a run that gave `undo` notes has written all. */
  finish(): void {
    this.#recorder?.finish();
  }

  #recorderFor({ run }: UndoNote): UndoRecorder {
    if (this.#recorder?.run !== run) this.#recorder = new UndoRecorder(run);
    return this.#recorder;
  }

  #identities(): Set<string> {
    for (const path of this.#newInputs) this.#inputs.add(identityOf(path));
    this.#newInputs.clear();
    return this.#inputs;
  }
}

/** Writes what `convert`, `save`, `extract` or `pack` made, and returns the paths that changed. */
export async function writeFiles(files: readonly OutputFile[], options: WriteOptions = {}): Promise<string[]> {
  const writer = new FileWriter(options);
  const removed = files.flatMap(({ removes = [] }) => removes).filter(statOf);
  if (removed.length > 0 && !options.force && !options.replaceFirst)
    throw new RelicmeshError(OUTPUT.EXISTS, `${quote(displayPath(removed[0]))} would be removed.`);
  const { changed } = await writer.write(files);
  for (const path of removed) await writer.remove(path);
  return [...changed, ...removed.map((path) => resolve(path))];
}
