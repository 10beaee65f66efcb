// A run's files, options and caches, and the work on one asset. Each thread of a run has one.

import { type Diagnostic, quote, Reporter } from '../core/diagnostics.js';
import type { Lookup, Recorded, RunCache } from '../core/files/cache.js';
import { CachedFiles } from '../core/files/cached-files.js';
import type { FileSource } from '../core/files/file-source.js';
import { attempt } from '../core/recover.js';
import type { Format, OpenFile } from '../formats/format.js';
import { type MountedArchive, mountOf, openEntry } from '../pipeline/archive.js';
import { createJob, openInput, type RunSettings } from '../pipeline/input.js';
import { identify } from '../pipeline/open.js';
import { checkOptions } from '../pipeline/options.js';
import type { Draft } from '../pipeline/save.js';
import type { Options } from '../pipeline/table.js';
import type { TextureName } from '../textures/output.js';
import type { Asset } from './assets.js';
import type { Inputs } from './inputs.js';
import { EarlierOutputs } from './ledger/earlier-outputs.js';

/** Without an output, the asset is only checked. */
export interface Task {
  asset: Asset;
  output?: string;
  /** Of its textures, once the run has given them. */
  names?: TextureName[];
}

/** A failure is a diagnostic of severity "error", with no files. */
export interface Outcome extends Draft {
  lookups: Lookup[];
  /** The entries of `RunCache.shownPaths` that its diagnostics show. */
  shownPaths: [quoted: string, path: string][];
}

/** What all threads of a run have in common. It is plain data. */
export interface WorkspaceSettings extends RunSettings, Pick<Options, 'limits' | 'force'> {
  inputs: Inputs;
  /** Whether what earlier runs wrote is listed like any other file. */
  showsOutputs?: boolean;
}

export const failureOf = ({ diagnostic }: { diagnostic: Diagnostic }): Draft => ({
  files: [],
  wishes: [],
  diagnostics: [diagnostic],
});

export function pathsShownIn(diagnostics: Diagnostic[], { shownPaths }: RunCache): Outcome['shownPaths'] {
  const quoted = diagnostics.flatMap(({ message, others, file = '' }) => [
    quote(file),
    ...([message, ...others].join('').match(/"[^"]*"/g) ?? []),
  ]);
  return quoted.flatMap((text) => (shownPaths.has(text) ? [[text, shownPaths.get(text) as string]] : []));
}

export class Workspace {
  readonly earlier: EarlierOutputs;
  /** Their listings leave out what earlier runs wrote. */
  readonly files: CachedFiles;
  readonly cache: RunCache;
  /** The models of one file come in a row, so it is parsed once for them all. */
  #last?: { key: string; file: Recorded<OpenFile> };

  constructor(
    source: FileSource,
    readonly settings: WorkspaceSettings,
    readonly signal?: AbortSignal,
  ) {
    this.earlier = new EarlierOutputs(source, settings.inputs);
    this.files = new CachedFiles(settings.showsOutputs ? source : this.earlier.files);
    this.cache = this.files.cache;
  }

  /** The format that a file will be taken for. For a wrapper, that of what it holds. */
  identify(path: string): Promise<Format | undefined> {
    return identify(createJob(path, this.#optionsWith({})));
  }

  /** A file as it is read, with an archive mounted. It is shared, so fork its job before use. */
  async openFile(path: string, textEncoding: Options['textEncoding']): Promise<OpenFile> {
    const key = JSON.stringify([path, textEncoding]);
    if (this.#last?.key !== key) {
      this.#last = undefined;
      const open = async (): Promise<OpenFile> => {
        const file = await openInput(path, this.#optionsWith({ textEncoding }));
        await mountOf(file);
        return file;
      };
      this.#last = { key, file: await this.cache.record(open) };
    }
    const { file } = this.#last;
    // A run lists an archive's models before it knows whether it keeps a ledger, which needs the archive's hash.
    for (const lookup of this.cache.hashesReads ? file.lookups : []) {
      if (lookup.kind === 'read' && lookup.answer === 'found') lookup.answer = await this.files.answer(lookup);
    }
    return this.cache.replay(file);
  }

  async open(asset: Asset): Promise<OpenFile> {
    const { path, entry, options, archiveEncoding } = asset;
    if (entry === undefined) return openInput(path, this.#optionsWith(options));
    const file = await this.openFile(path, archiveEncoding);
    checkOptions(options);
    const archive = (await mountOf(file)) as MountedArchive;
    return openEntry(archive, entry, { ...file.job, options }, new Reporter(), options.select);
  }

  /** `existing` is what the output will be written among. */
  async perform({ asset, output, names }: Task, existing: FileSource): Promise<Outcome> {
    const work = async (): Promise<Draft> => {
      if (output !== undefined) {
        // A workspace that converts gives out no scene.
        this.cache.sharesPixels = true;
        const { draftOutput } = await import('../pipeline/convert.js');
        const options = { ...asset.options, ...(this.settings.force && { force: true }) };
        return draftOutput(await this.open({ ...asset, options }), output, existing, names);
      }
      const { checkFile } = await import('../pipeline/check.js');
      return { files: [], wishes: [], diagnostics: await checkFile(() => this.open(asset)) };
    };
    const { value, lookups } = await this.cache.record(() => attempt(work, failureOf));
    return { ...value, lookups, shownPaths: pathsShownIn(value.diagnostics, this.cache) };
  }

  #optionsWith(options: Options): Options & RunSettings & { files: FileSource } {
    const { limits, outputFolder } = this.settings;
    return { limits, signal: this.signal, ...options, outputFolder, files: this.files };
  }
}

/** The paths of the input files that were found and read. */
export function filesReadIn(lookups: Lookup[]): string[] {
  const reads = lookups.filter(({ side, kind, answer }) => side === 'input' && kind === 'read' && answer);
  return [...new Set(reads.map(({ path }) => path))];
}
