// The last conversion into a folder, with a stamp of each file that it touched. While no stamp and no search has
// changed, the same conversion gives its results again without opening a file or the ledger. docs/internals/ledger.md has the rules.

import { concatBytes, contentKey, hasMagic } from '../../core/binary/bytes.js';
import type { Lookup } from '../../core/files/cache.js';
import type { CachedFiles } from '../../core/files/cached-files.js';
import { describePath, type FileSource, factsOf } from '../../core/files/file-source.js';
import { foldersAbove } from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import type { AssetResult } from '../assets.js';
import type { FileStamp, OutputTarget } from '../conversion.js';
import type { Inputs } from '../inputs.js';
import { BUILD } from '../version.js';
import { lastRunPathOf } from './ledgers.js';

export interface LastRunSettings {
  source: FileSource;
  destination: OutputTarget;
  /** For the paths of both. Undefined when there is no such file. */
  stampOf(path: string): FileStamp | undefined;
  inputs: Inputs;
  output: string;
  /** All else that the conversion depends on, as plain data. */
  choices: unknown;
}

/** The `id` of each file's stamp, by path. It is empty for a file that is not there. */
type Stamps = [path: string, id: string][];

type Listener = (result: AssetResult, progress: { done: number; total: number }) => void;

interface Stored<Result> {
  stamps: Stamps;
  searches: Lookup[];
  /** The folders that were walked, and a hash of all their entries. */
  walked: string[];
  entriesHash: string;
  result: Result;
  /** The results before those of the assets are the problems that listing them met. */
  assetCount: number;
}

/** File times come in steps: of two seconds on FAT, and elsewhere of less than this. */
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
const textOf = (value: unknown): string => JSON.stringify([value]);
const hashOf = (value: unknown): string => contentKey(encode(textOf(value)));

/** Stands around the number of a folder, where a path had that folder. JSON text never has this character. */
const MARK = '\u0001';

/** The conversion must use `files` and `target` of this object, which note what it touches. */
export class LastRun<Result extends { results: AssetResult[] }> {
  readonly files: FileSource;
  readonly target: OutputTarget;
  readonly #path: string;
  readonly #key: string;
  /** Those above the inputs and the output, as JSON text spells them. The record has their numbers instead. */
  readonly #folders: string[];
  readonly #startedAt = Date.now();
  readonly #inputs: Set<string>;
  readonly #outputs = new Map<string, string>();
  readonly #walks = new Map<string, string>();
  #isRepeatable = true;

  constructor(private readonly settings: LastRunSettings) {
    const { source, destination, inputs, output, choices } = settings;
    const named = [output, ...inputs.arguments.map(({ path }) => path)];
    const folders = [...new Set(named.flatMap(foldersAbove))].filter(({ length }) => length > 1);
    this.#folders = folders
      .flatMap((folder) => [folder, folder.replaceAll('/', '\\')])
      .map((folder) => JSON.stringify(folder).slice(1, -1))
      .sort((a, b) => b.length - a.length);
    this.#path = lastRunPathOf(output);
    // Messages show paths from the working folder.
    const shown = named.flatMap((path) => [describePath(source, path), describePath(destination, path)]);
    this.#key = hashOf([BUILD, inputs, output, choices, shown]);
    this.#inputs = new Set(inputs.files.map(({ path }) => path));
    this.files = this.#watchedSource();
    this.target = this.#watchedTarget();
  }

  /** Is told each asset's lookups, which may have been made on another thread. */
  note(lookups: Lookup[]): void {
    if (lookups.length === 0) this.#isRepeatable = false;
    for (const { side, kind, path, answer } of lookups) {
      if (side === 'output' || answer === 'unreadable') this.#isRepeatable = false;
      else if (kind === 'read') this.#inputs.add(path);
    }
  }

  /** For a fault that may be gone next time, such as a full disk. */
  discard(): void {
    this.#isRepeatable = false;
  }

  /** Tells the last results and returns them, if this conversion would give them again. `files` answer the searches. */
  async repeat(files: CachedFiles, onResult?: Listener): Promise<Result | undefined> {
    const stored = await this.#unchanged(files);
    if (!stored) return undefined;
    const { result, assetCount } = stored;
    for (const [i, each] of result.results.entries()) {
      const done = Math.max(0, i + 1 - (result.results.length - assetCount));
      onResult?.(each, { done, total: done === 0 ? 0 : assetCount });
    }
    return result;
  }

  async #unchanged(files: CachedFiles): Promise<Stored<Result> | undefined> {
    const { source, stampOf } = this.settings;
    const recordedAt = stampOf(this.#path)?.changedAt;
    const stored = recordedAt !== undefined && (await attempt(() => this.#read()));
    if (!stored) return undefined;
    for (const [path, id] of stored.stamps) {
      const stamp = stampOf(path);
      // A file that changed as late as the record could change again and keep its stamp.
      if ((stamp?.id ?? '') !== id || (stamp && stamp.changedAt >= recordedAt)) return undefined;
    }
    for (const lookup of stored.searches) if ((await files.answer(lookup)) !== lookup.answer) return undefined;
    const entries: unknown[] = [];
    for (const folder of stored.walked) entries.push(textOf(await attempt(() => source.entries?.(folder))));
    return hashOf(entries) === stored.entriesHash ? stored : undefined;
  }

  /** Records the conversion, if a second one would skip every model. `files` are those that it searched. */
  async save(result: Result, assetCount: number, files: CachedFiles): Promise<void> {
    if (!this.#isRepeatable || result.results.some(({ replaced }) => replaced)) return;
    const { destination, stampOf } = this.settings;
    const stamps: Stamps = [...this.#outputs];
    for (const path of this.#inputs) {
      const stamp = stampOf(path);
      const tick = stamp && stamp.changedAt % 10 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
      // It may have changed after it was read.
      if (stamp && stamp.changedAt + tick > this.#startedAt) return;
      stamps.push([path, stamp?.id ?? '']);
    }
    const results = result.results.map((each) => (each.outputs.length > 0 ? { ...each, wasUpToDate: true } : each));
    const stored: Stored<Result> = {
      stamps,
      searches: await files.searches(),
      walked: [...this.#walks.keys()],
      entriesHash: hashOf([...this.#walks.values()]),
      result: { ...result, results },
      assetCount,
    };
    const pattern = this.#folders.map((folder) => folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
    const body = encode(
      JSON.stringify(stored).replace(
        new RegExp(pattern || '(?!)', 'g'),
        (folder) => MARK + this.#folders.indexOf(folder) + MARK,
      ),
    );
    // Files are stamped in whole ticks, and the record must be later than all that it lists.
    await new Promise((resolve) => setTimeout(resolve, FINE_TICK_MS));
    // The time makes the bytes differ, so that the file is written and gets a new stamp.
    const head = encode(`${this.#checkOf(body)} ${Date.now()}\n`);
    await attempt(() => destination.write([{ path: this.#path, bytes: concatBytes([head, body]) }]));
  }

  #checkOf(body: Uint8Array): string {
    return hashOf([this.#key, contentKey(body)]);
  }

  /** Undefined for a record that is damaged, or of another conversion. */
  async #read(): Promise<Stored<Result> | undefined> {
    const bytes = (await this.settings.destination.read(this.#path)) ?? new Uint8Array();
    const body = bytes.subarray(bytes.indexOf(10) + 1);
    if (!hasMagic(bytes, `${this.#checkOf(body)} `)) return undefined;
    const parts = new TextDecoder().decode(body).split(MARK);
    return JSON.parse(parts.map((part, i) => (i % 2 ? this.#folders[Number(part)] : part)).join(''));
  }

  async #unlessFailed<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await work;
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  #watchedSource(): FileSource {
    const { source } = this.settings;
    const reading =
      <Value>(read: (path: string) => Promise<Value>) =>
      (path: string): Promise<Value> => {
        this.#inputs.add(path);
        return this.#unlessFailed(read.call(source, path));
      };
    const entries = source.entries?.bind(source);
    return {
      read: reading(source.read),
      open: source.open && reading(source.open),
      list: source.list?.bind(source),
      entries:
        entries &&
        (async (folder) => {
          const found = await this.#unlessFailed(entries(folder));
          if (!this.#walks.has(folder)) this.#walks.set(folder, textOf(found));
          return found;
        }),
      describe: (path) => describePath(source, path),
      ...factsOf(source),
    };
  }

  /** An output's stamp is taken before it is read and after it is written, so that any later edit shows. */
  #watchedTarget(): OutputTarget {
    const { destination, stampOf } = this.settings;
    const stamp = (path: string): string => {
      const id = stampOf(path)?.id ?? '';
      this.#outputs.set(path, id);
      return id;
    };
    return {
      ...destination,
      read: async (path) => {
        if (!this.#outputs.has(path) && stamp(path) === '') return undefined;
        return this.#unlessFailed(destination.read(path));
      },
      write: async (files, undo) => {
        await this.#unlessFailed(destination.write(files, undo));
        for (const { path } of files) stamp(path);
      },
      remove: async (path, undo) => {
        await this.#unlessFailed(destination.remove(path, undo));
        stamp(path);
      },
    };
  }
}
