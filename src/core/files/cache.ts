// What the jobs of one run share, and the record of what each job asked of the files.

import { getOrCreate } from '../collections.js';
import { Memo } from '../memo.js';
import type { SharedCache } from '../shared-cache.js';
import { type SharedKind, SharedMemo } from '../shared-memo.js';
import type { NameFilter } from './file-source.js';

/** A question that a job asked of its inputs, or of what lies where its output goes, with the answer. */
export interface Lookup {
  side: 'input' | 'output';
  /** `read` a file, `list` a folder, or find files anywhere `below` one. */
  kind: 'read' | 'list' | 'below';
  path: string;
  /** For a read of less than the whole file: "size", or a range as "offset+length". */
  filter?: NameFilter;
  /** A file's hash, or the names that were found. It is empty where there was nothing. */
  answer: string;
}

export interface Recorded<Value> {
  value: Value;
  lookups: Lookup[];
}

export const keyOfLookup = ({ side, kind, path, filter }: Omit<Lookup, 'answer'>): string =>
  `${side} ${kind} ${path}\0${filter}`;

/** A job that takes a cached result also takes over the lookups that made it, so its record is complete. */
export class RunCache {
  /** Whether the answer to a read is the file's hash. Only a run that keeps a ledger needs that. */
  hashesReads = false;
  /** Whether scenes may share their pixels. None that a program gets may, since it can paint on them. */
  sharesPixels = false;
  /** Set while the run has several threads. */
  shared?: SharedCache;
  /** For each path that a message may show, as `quote` gives it, the path in the files. */
  readonly shownPaths = new Map<string, string>();
  readonly #recordings = new Set<Map<string, Lookup>>();
  readonly #results = new Map<string, Promise<Recorded<unknown>>>();
  readonly #stores = new Map<unknown, unknown>();
  #pauses = 0;

  get isRecording(): boolean {
    return this.#recordings.size > 0 && this.#pauses === 0;
  }

  note(lookup: Lookup, key = keyOfLookup(lookup)): void {
    if (this.#pauses > 0) return;
    for (const recording of this.#recordings) recording.set(key, lookup);
  }

  /** For work that every run does afresh, and that no output depends on. It must not use `once` or `bounded`. */
  async unrecorded<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#pauses++;
    try {
      return await work();
    } finally {
      this.#pauses--;
    }
  }

  /** Work that runs at the same time is recorded too. */
  async record<Value>(work: () => Promise<Value>): Promise<Recorded<Value>> {
    const recording = new Map<string, Lookup>();
    this.#recordings.add(recording);
    try {
      return { value: await work(), lookups: [...recording.values()] };
    } finally {
      this.#recordings.delete(recording);
    }
  }

  replay<Value>({ value, lookups }: Recorded<Value>): Value {
    for (const lookup of lookups) this.note(lookup);
    return value;
  }

  /** The result of `work`, kept for the whole run. A failure is not kept. */
  async once<Value>(key: unknown[], work: () => Promise<Value>): Promise<Value> {
    const text = JSON.stringify(key);
    const result = getOrCreate(this.#results, text, () => this.record(work));
    result.catch(() => this.#results.delete(text));
    return this.replay((await result) as Recorded<Value>);
  }

  /** As `once`, for large results. Those of one `kind` share its bound. */
  async bounded<Value>(kind: BoundedKind<Value>, key: unknown[], work: () => Promise<Value>): Promise<Value> {
    const memo = this.store(kind, () => new Memo<Recorded<Value>>(kind.mostBytes, ({ value }) => kind.sizeOf(value)));
    return this.replay(await memo.get(JSON.stringify(key), () => this.record(work)));
  }

  /** The run's results of one kind, by keys that list all that they depend on. All its threads share them. */
  memo<Value>(kind: SharedKind<Value>): SharedMemo<Value> {
    return this.store(kind, () => new SharedMemo(kind, () => this.shared));
  }

  /** The run's one object under `key`, for results that depend on no file's path. */
  store<Store>(key: object, create: () => Store): Store {
    return getOrCreate(this.#stores, key, create) as Store;
  }
}

export interface BoundedKind<Value> {
  mostBytes: number;
  sizeOf(value: Value): number;
}
