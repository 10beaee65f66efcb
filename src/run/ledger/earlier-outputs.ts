// Keeps what earlier runs wrote from being taken for a game's files.

import { getOrCreate } from '../../core/collections.js';
import { describePath, type FileSource, factsOf } from '../../core/files/file-source.js';
import { folderOf, foldPath, isBelow, joinPath, RECORDS_FOLDER } from '../../core/files/paths.js';
import { type Inputs, isNamed } from '../inputs.js';
import type { AssetRecord } from './format.js';
import { type Ledger, Ledgers } from './ledgers.js';

const madeBy = (records: AssetRecord[]): string[] =>
  records.flatMap(({ outputs, reused }) =>
    [...outputs, ...reused].flatMap(({ path, role }) => (role === 'made' ? foldPath(path) : [])),
  );

export class EarlierOutputs {
  /** The files, with no output in their listings. A file that is named by its whole path can still be read. */
  readonly files: FileSource;
  readonly #ledgers: Ledgers;
  readonly #listed = new Map<Ledger, Set<string>>();
  readonly #recorded = new Map<Ledger, Set<string>>();
  readonly #ofThisRun = new Set<string>();
  readonly #given: Set<string>;
  readonly #named: Set<string>;

  constructor(
    source: FileSource,
    private readonly inputs: Inputs,
  ) {
    this.#ledgers = new Ledgers(source, inputs);
    this.#given = new Set(inputs.files.map(({ path }) => foldPath(path)));
    this.#named = new Set(inputs.files.filter(isNamed).map(({ path }) => foldPath(path)));
    const visible = async <Item>(folder: string, items: Item[], nameOf: (item: Item) => string): Promise<Item[]> => {
      const sets = items.length > 0 ? await this.#listedFor(folder) : [];
      const isHidden = (name: string): boolean =>
        name === RECORDS_FOLDER || sets.some((set) => set.has(foldPath(joinPath(folder, name))));
      return items.filter((item) => !isHidden(nameOf(item)));
    };
    const list = source.list?.bind(source);
    const entries = source.entries?.bind(source);
    this.files = {
      read: (path) => source.read(path),
      open: source.open?.bind(source),
      list: list && (async (folder) => visible(folder, await list(folder), (name) => name)),
      entries: entries && (async (folder) => visible(folder, await entries(folder), ({ name }) => name)),
      describe: (path) => describePath(source, path),
      ...factsOf(source),
      isOutput: (path) => this.#isRecorded(path),
    };
  }

  async has(path: string): Promise<boolean> {
    return (await this.#listedFor(folderOf(path))).some((set) => set.has(foldPath(path)));
  }

  /** For the outputs of the run itself. */
  add(paths: string[]): void {
    for (const path of paths) this.#ofThisRun.add(foldPath(path));
  }

  /** Unlike `has`, it also holds for the outputs that are this run's inputs. */
  async #isRecorded(path: string): Promise<boolean> {
    const ledgers = await this.#ledgers.above(folderOf(path));
    return ledgers.some((ledger) =>
      getOrCreate(this.#recorded, ledger, () => new Set(madeBy(ledger.records))).has(foldPath(path)),
    );
  }

  async #listedFor(folder: string): Promise<Set<string>[]> {
    const ledgers = await this.#ledgers.above(folder);
    const sets = this.#ofThisRun.size > 0 ? [this.#ofThisRun] : [];
    for (const ledger of ledgers)
      if (ledger.records.length > 0) sets.push(getOrCreate(this.#listed, ledger, () => this.#listedIn(ledger)));
    return sets;
  }

  #listedIn({ folder, records }: Ledger): Set<string> {
    const listed = new Set(madeBy(records));
    for (const path of madeBy(records.filter((record) => this.#isAskedFor(record, folder)))) listed.delete(path);
    return listed;
  }

  /**
   * Whether the user means an output as this run's input, as on the way back to a game. It is named; or the run has it
   * without its source, from a glob or from the output folder itself.
   */
  #isAskedFor({ input, outputs: [model] }: AssetRecord, ledgerFolder: string): boolean {
    if (this.#named.has(foldPath(model.path))) return true;
    if (!this.#given.has(foldPath(model.path)) || this.#given.has(foldPath(input))) return false;
    return this.inputs.arguments.some(
      ({ path, isFolder, pattern }) =>
        isFolder &&
        isBelow(path, model.path) &&
        (pattern !== undefined || !(isBelow(path, ledgerFolder) || isBelow(path, input))),
    );
  }
}
