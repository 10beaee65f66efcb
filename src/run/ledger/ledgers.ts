import { getOrCreate } from '../../core/collections.js';
import type { FileSource } from '../../core/files/file-source.js';
import { foldersAbove, joinPath, RECORDS_FOLDER, rootOf } from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import type { Inputs } from '../inputs.js';
import type { AssetRecord } from './format.js';

export interface Ledger {
  /** The folder that holds its ".relicmesh". */
  folder: string;
  records: AssetRecord[];
}

export const ledgerPathOf = (folder: string): string => joinPath(folder, RECORDS_FOLDER, 'ledger.json');
export const lastRunPathOf = (folder: string): string => joinPath(folder, RECORDS_FOLDER, 'last-run');

/** Finds the ledgers among some files, and reads each once. One that is missing or damaged has no records. */
export class Ledgers {
  readonly #byFolder = new Map<string, Promise<Ledger>>();
  readonly #above = new Map<string, Promise<Ledger[]>>();

  constructor(
    private readonly files: FileSource,
    private readonly inputs: Inputs,
  ) {}

  at(folder: string): Promise<Ledger> {
    const read = async (): Promise<AssetRecord[] | undefined> => {
      const bytes = await this.files.read(ledgerPathOf(folder));
      if (!bytes) return undefined;
      const other = this.inputs.arguments.find(({ path }) => rootOf(path) !== rootOf(folder))?.path ?? '*';
      return (await import('./format.js')).readLedger(bytes, folder, other.slice(0, rootOf(other).length) || '*');
    };
    return getOrCreate(this.#byFolder, folder, async () => ({ folder, records: (await attempt(read)) ?? [] }));
  }

  /** Those that may list a file in this folder. */
  above(folder: string): Promise<Ledger[]> {
    return getOrCreate(this.#above, folder, async () => {
      const [own, parent] = foldersAbove(folder);
      return [await this.at(own), ...(parent === undefined ? [] : await this.above(parent))];
    });
  }
}
