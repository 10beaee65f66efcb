// One conversion's use of the ledgers: what it need not make again, what it may replace, and what it leaves behind.

import { contentKey } from '../../core/binary/bytes.js';
import { getOrCreate, memoized } from '../../core/collections.js';
import type { CachedFiles } from '../../core/files/cached-files.js';
import type { FileSource, OutputFile } from '../../core/files/file-source.js';
import { spellingsOf } from '../../core/files/file-source.js';
import { fileNameOf, folderOf, foldersAbove, foldPath, isBelow, joinPath } from '../../core/files/paths.js';
import { mapOptionPaths } from '../../pipeline/options.js';
import type { Inputs } from '../inputs.js';
import type { Destination } from '../outputs/destinations.js';
import { BUILD } from '../version.js';
import {
  type AssetRecord,
  ledgerWriter,
  type MadeRecord,
  type RecordedFile,
  type Role,
  type RunKey,
} from './format.js';
import { type Ledger, Ledgers, ledgerPathOf } from './ledgers.js';

const keyOfRun = ({ input, output, choice }: RunKey): string =>
  JSON.stringify([foldPath(input), foldPath(output), choice]);

const keyOfRecord = ({
  input,
  entry,
  variant,
  wanted,
}: Pick<AssetRecord, 'input' | 'entry' | 'variant' | 'wanted'>): string =>
  JSON.stringify([foldPath(input), entry, variant, foldPath(wanted)]);

const keyOf = ({ asset, output }: Destination): string => keyOfRecord({ ...asset, input: asset.path, wanted: output });

const filesOf = ({ outputs, reused }: AssetRecord): RecordedFile[] => [...outputs, ...reused];

const normalOptions = memoized((json): object => {
  const { signal: _signal, ...rest } = mapOptionPaths(JSON.parse(json), (path) => joinPath(path));
  return Object.fromEntries(Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1)));
});

/** Options as a ledger keeps them. The assets that have the same ones share the object. */
const optionsOf = ({ asset: { options, archiveEncoding } }: Destination): object =>
  normalOptions(JSON.stringify({ ...options, archiveEncoding }));

/** Whether two spellings of a path are two files, as they can be on Linux. */
async function areApart(files: FileSource, one: string, other: string): Promise<boolean> {
  const names = [...new Set([one, other].map(fileNameOf))];
  const listed = names.length > 1 ? await spellingsOf(files, folderOf(one), names[0]) : [];
  return names.every((name) => listed.includes(name));
}

async function hashAt(files: FileSource, path: string): Promise<string | undefined> {
  const bytes = await files.read(path);
  return bytes && contentKey(bytes);
}

export class RunLedger {
  /** Whether any asset is to be recorded. */
  readonly isKept: boolean;
  /** The earlier records of this run's assets, and of those that it no longer has. */
  readonly #earlier = new Map<string, AssetRecord>();
  /** The files that other runs' records name, and those that only this run's do, by their folded paths. */
  readonly #ofOthers = new Map<string, RecordedFile>();
  readonly #own = new Map<string, RecordedFile>();
  /** Each hash that a record has for a file, with its folded path. A failed asset keeps an older one. */
  readonly #written = new Set<string>();
  readonly #current = new Map<string, AssetRecord>();
  /** For each record, the folders of the ledgers that keep it. */
  readonly #homes = new Map<string, Set<string>>();
  readonly #roles = new Map<string, Role>();
  /** The keys of this run's earlier records, each followed by the folder of a ledger that has it. */
  readonly #foundIn = new Set<string>();
  #hasNews = false;
  readonly #writers = new Map<string, ReturnType<typeof ledgerWriter>>();
  readonly #hashes = new Map<string, Promise<string | undefined>>();

  private constructor(
    private readonly target: FileSource,
    private readonly ledgers: Ledger[],
    destinations: Destination[],
    runs: RunKey[],
  ) {
    const runKeys = new Set(runs.map(keyOfRun));
    for (const each of destinations) this.#homes.set(keyOf(each), new Set(each.ledgerFolders));
    for (const { folder, records } of ledgers) {
      for (const record of records) {
        const key = keyOfRecord(record);
        const isOwn = this.#homes.has(key) || runKeys.has(keyOfRun(record.run));
        if (isOwn) {
          getOrCreate(this.#earlier, key, () => record);
          getOrCreate(this.#homes, key, () => new Set()).add(folder);
          this.#foundIn.add(key + folder);
          for (const { path, hash } of filesOf(record)) this.#written.add(`${hash} ${foldPath(path)}`);
        }
        for (const file of filesOf(record))
          if (!isOwn || file.role !== 'used') (isOwn ? this.#own : this.#ofOthers).set(foldPath(file.path), file);
      }
    }
    for (const path of this.#ofOthers.keys()) this.#own.delete(path);
    this.isKept = this.#allHomes().length > 0;
  }

  /** `runs` are the keys of the command's arguments, also of those that now give no asset. */
  static async open(
    target: FileSource,
    inputs: Inputs,
    destinations: Destination[],
    runs: RunKey[],
  ): Promise<RunLedger> {
    const finder = new Ledgers(target, inputs);
    const folders = [
      ...runs.map(({ output }) => output),
      ...destinations.flatMap((each) => [folderOf(each.output), ...each.ledgerFolders]),
    ];
    const ledgers = await Promise.all([...new Set(folders)].map((folder) => finder.above(folder)));
    return new RunLedger(target, [...new Set(ledgers.flat())], destinations, runs);
  }

  /** The earlier outputs that this run may update or remove. */
  get ownOutputs(): string[] {
    return [...this.#own.values()].flatMap(({ path, role }) => (role === 'made' ? path : []));
  }

  /** An asset's record, if its options, its inputs and its outputs are as they were. */
  async unchanged(destination: Destination, inputs: CachedFiles): Promise<AssetRecord | undefined> {
    const record = this.#earlier.get(keyOf(destination));
    if (record?.build !== BUILD || JSON.stringify(record.options) !== JSON.stringify(optionsOf(destination)))
      return undefined;
    for (const lookup of record.lookups) {
      if (lookup.side === 'input' && (await inputs.answer(lookup)) !== lookup.answer) return undefined;
    }
    for (const { path, hash } of record.outputs) {
      if ((await getOrCreate(this.#hashes, path, () => hashAt(this.target, path))) !== hash) return undefined;
    }
    return record;
  }

  /** Whether a file with this hash is as this run left it, and so may be replaced without `force`. */
  isUnedited(path: string, hash: string | undefined): boolean {
    return this.#own.has(foldPath(path)) && this.#written.has(`${hash} ${foldPath(path)}`);
  }

  /** The role that a run has given a file, if any has. */
  roleOf(path: string): Role | undefined {
    const key = foldPath(path);
    return this.#roles.get(key) ?? (this.#own.get(key) ?? this.#ofOthers.get(key))?.role;
  }

  hasRecord(destination: Destination): boolean {
    return this.#earlier.has(keyOf(destination));
  }

  put(destination: Destination, made: MadeRecord): void {
    const { asset, output, run, ledgerFolders } = destination;
    const key = keyOf(destination);
    // One model that is converted again by itself stays a part of its batch.
    const batch = ledgerFolders.length > 0 ? run : (this.#earlier.get(key)?.run ?? run);
    const { outputs, reused, diagnostics, lookups, isUntextured } = made;
    const earlier = this.#earlier.get(key);
    const isKeptEverywhere = ledgerFolders.every((folder) => this.#foundIn.has(key + folder));
    this.#hasNews ||= made !== earlier || keyOfRun(earlier.run) !== keyOfRun(batch) || !isKeptEverywhere;
    this.#current.set(key, {
      run: batch,
      input: asset.path,
      entry: asset.entry,
      variant: asset.variant,
      wanted: output,
      build: BUILD,
      options: optionsOf(destination),
      outputs,
      reused,
      diagnostics,
      isUntextured,
      lookups,
    });
    for (const { path, role } of [...outputs, ...reused]) this.#roles.set(foldPath(path), role);
  }

  /**
   * Forgets the assets that the run no longer has, and returns the unedited outputs that nothing needs any more.
   * What came from a `failed` input, or from below it, stays.
   */
  async dropStale(failed: string[]): Promise<string[]> {
    const failures = new Set(failed.map(foldPath));
    for (const [key, { input }] of this.#earlier) {
      const hasFailed = foldersAbove(foldPath(input)).some((path) => failures.has(path));
      this.#hasNews ||= !this.#current.has(key) && !hasFailed;
      if (this.#current.has(key) || !hasFailed) this.#earlier.delete(key);
    }
    const files = [...this.#earlier.values(), ...this.#current.values()].flatMap(filesOf);
    const kept = new Map(files.flatMap(({ path, hash }) => (hash === '' ? [] : [[foldPath(path), path]])));
    const homes = this.#allHomes();
    const stale: string[] = [];
    for (const [key, { path, role }] of this.#own) {
      // A ledger may have come with a download, so it has no say outside its own folder.
      if (role !== 'made' || !homes.some((folder) => isBelow(folder, path))) continue;
      if (kept.has(key) && !(await areApart(this.target, path, kept.get(key) as string))) continue;
      if (this.isUnedited(path, await hashAt(this.target, path))) stale.push(path);
    }
    return stale;
  }

  #allHomes(): string[] {
    return [...new Set([...this.#homes.values()].flatMap((folders) => [...folders]))];
  }

  /** The ledgers' files, if anything has changed since they were read or last asked for. */
  changedFiles(): OutputFile[] {
    if (!this.#hasNews) return [];
    this.#hasNews = false;
    const replaced = new Set([...this.#current.values()].map(({ outputs }) => foldPath(outputs[0].path)));
    const own = [...this.#current, ...[...this.#earlier].filter(([key]) => !this.#current.has(key))];
    const homes = this.#allHomes();
    return this.ledgers.flatMap(({ folder, records: before }) => {
      // There is one for each folder above any output, and nearly all are empty.
      if (before.length === 0 && !homes.includes(folder)) return [];
      const others = before.filter(
        (record) => !this.#homes.has(keyOfRecord(record)) && !replaced.has(foldPath(record.outputs[0].path)),
      );
      const records = [
        ...others,
        ...own.flatMap(([key, record]) => (this.#homes.get(key)?.has(folder) ? [record] : [])),
      ];
      if (records.length === others.length && others.length === before.length) return [];
      return [
        { path: ledgerPathOf(folder), bytes: getOrCreate(this.#writers, folder, () => ledgerWriter(folder))(records) },
      ];
    });
  }
}
