// One conversion of a run: each asset is skipped or made, its outputs are named and written, and the ledger is kept.

import { contentKey } from '../core/binary/bytes.js';
import { areEqual } from '../core/collections.js';
import { createContext } from '../core/context.js';
import { type Diagnostic, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { keyOfLookup, type Lookup } from '../core/files/cache.js';
import { describePath, type FileSource, type OutputFile } from '../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import { hasBuffer } from '../formats/gltf/document/buffer-names.js';
import { formatsWithExtension, isGltf, withoutExtensions } from '../pipeline/detect.js';
import { inputsInOptions } from '../pipeline/options.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import type { AssetResult } from './assets.js';
import {
  type AssetRecord,
  type MadeRecord,
  type RecordedFile,
  type Role,
  withPathsMarked,
  withPathsShown,
} from './ledger/format.js';
import type { RunLedger } from './ledger/run-ledger.js';
import type { Destination } from './outputs/destinations.js';
import { OutputPlan, type PlannedFile, plannedFiles } from './outputs/plan.js';
import { type NamedOutput, withTextures } from './outputs/textures.js';
import { OutputView } from './outputs/view.js';
import type { Threads } from './threads.js';
import { filesReadIn, type Outcome, pathsShownIn, type Task, type Workspace } from './workspace.js';

/** What a target needs to know to record a write, so that it can be taken back. */
export interface UndoNote {
  /** When the run began, in milliseconds since 1970. */
  run: number;
  /** The file or folder that the run was told to write. */
  output: string;
  /** Whether a file that it replaces may be the only copy of its bytes. */
  mustKeep: boolean;
  /** Whether the files are in a game's format. */
  isForGame: boolean;
}

/** @internal What tells that a file has changed, without reading it. */
export interface FileStamp {
  id: string;
  /** In milliseconds since 1970. */
  changedAt: number;
}

/** Where a conversion puts its files. It reads and lists what is there, by the same paths as it writes. */
export interface OutputTarget extends FileSource {
  /** Writes all of the files or none. The run has checked that each may be replaced. */
  write(files: OutputFile[], undo?: UndoNote): Promise<unknown>;
  /** Removes an earlier output that the run no longer makes, or a file that an output `removes`. */
  remove(path: string, undo: UndoNote): Promise<unknown>;
  /** @internal Is told that the run has ended. */
  finish?(): void;
  /** @internal Is told the run's inputs, for a target in which another path can lead to one of them. */
  protect?(paths: string[]): void;
  /** @internal Only for a target whose paths lead to the same files as those of the run's inputs. */
  stampOf?(path: string): FileStamp | undefined;
}

export interface ConversionSettings {
  target: OutputTarget;
  force?: boolean;
  threads?: Threads;
  /** Is told each asset's lookups, and of each fault that the lookups do not explain. */
  lastRun?: { note(lookups: Lookup[]): void; discard(): void };
  onResult(result: AssetResult): void;
}

/** An asset's named files, with all that was looked up to make and name them. */
type Made = NamedOutput & Pick<Outcome, 'lookups' | 'shownPaths'>;

/** A run that is cut off loses at most this much of its ledger. */
const SAVE_INTERVAL_MS = 3000;

export class Conversion {
  readonly #plan = new OutputPlan();
  readonly #view: OutputView;
  readonly #report = new Reporter();
  readonly #failed: string[] = [];
  readonly #startedAt = performance.timeOrigin + performance.now();
  #savedAt = Date.now();

  constructor(
    private readonly workspace: Workspace,
    private readonly ledger: RunLedger,
    private readonly destinations: Destination[],
    private readonly settings: ConversionSettings,
  ) {
    this.#view = new OutputView(settings.target, ledger.ownOutputs, workspace.cache);
    workspace.cache.hashesReads = ledger.isKept;
  }

  /** `failed` are the inputs that gave no assets because of an error. Returns what concerns the whole run. */
  async run(failed: string[]): Promise<Diagnostic[]> {
    const { destinations, ledger, workspace, settings } = this;
    this.#noteInputs(destinations.flatMap(({ asset }) => [asset.path, ...inputsInOptions(asset.options)]));
    const unchanged = new Map<Destination, AssetRecord | undefined>();
    for (const each of destinations) unchanged.set(each, await ledger.unchanged(each, workspace.files));
    const outcomes = settings.threads?.start(
      destinations.filter((each) => !unchanged.get(each)).map(({ asset, output }) => ({ asset, output })),
      {
        ...workspace.settings,
        hashesReads: ledger.isKept,
        ownOutputs: ledger.ownOutputs,
        newOutputs: destinations.map(({ output }) => output),
      },
      { cache: workspace.cache, perform: (task) => this.#draft(task) },
    );
    try {
      const postponed: Destination[] = [];
      for (const [destination, record] of unchanged) {
        workspace.signal?.throwIfAborted();
        if (record && (await this.#skip(destination, record))) continue;
        const given = record ? undefined : (await outcomes?.next())?.value;
        if (!(await this.#convert(destination, given, destination !== destinations.at(-1))))
          postponed.push(destination);
        if (Date.now() - this.#savedAt > SAVE_INTERVAL_MS) await this.#saveLedgers();
      }
      for (const destination of postponed) await this.#convert(destination, undefined, false);
      for (const path of await ledger.dropStale([...failed, ...this.#failed])) {
        const output = destinations[0]?.run.output ?? folderOf(path);
        if (!this.#plan.isInput(path))
          await attempt(
            () => settings.target.remove(path, { run: this.#startedAt, output, mustKeep: true, isForGame: false }),
            (error) => this.#report.addAll([error.diagnostic]),
          );
      }
    } finally {
      await outcomes?.return(undefined);
      await this.#saveLedgers();
      settings.target.finish?.();
    }
    return this.#report.diagnostics;
  }

  #noteInputs(paths: string[]): void {
    this.#plan.noteInputs(paths);
    this.settings.target.protect?.(paths);
  }

  /** Whether these lookups have the same answers here and now. */
  async #stillHold(lookups: Lookup[]): Promise<boolean> {
    const sides = { input: this.workspace.files, output: this.#view.now() };
    for (const lookup of lookups) if ((await sides[lookup.side].answer(lookup)) !== lookup.answer) return false;
    return true;
  }

  /** An unchanged asset is skipped unless the assets before it now leave it other names. Returns whether it was. */
  async #skip(destination: Destination, record: AssetRecord): Promise<boolean> {
    const { outputs, reused, lookups, diagnostics } = record;
    const { asset } = destination;
    const hasTwin = ({ path, hash, isExclusive }: PlannedFile): boolean =>
      !isExclusive && asset.options.texturesTo !== undefined && this.#plan.withHash(folderOf(path), hash) !== undefined;
    if (this.#plan.collisionAmong([...outputs, ...reused]) || outputs.some(hasTwin)) return false;
    if (!(await this.#stillHold(lookups.filter(({ side }) => side === 'output')))) return false;
    this.#noteInputs(filesReadIn(lookups));
    this.#accept(destination, record);
    this.settings.lastRun?.note(lookups);
    const shown = withPathsShown(diagnostics, this.workspace.files);
    this.settings.onResult({ ...resultOf(destination, outputs, shown, record), wasUpToDate: true });
    return true;
  }

  /** Returns false if the asset `mayWait` and must: a file that it would replace may yet be read for a later one. */
  async #convert(destination: Destination, given: Outcome | undefined, mayWait: boolean): Promise<boolean> {
    const work = async (): Promise<AssetResult | undefined> => {
      const made = await this.#make(destination, given);
      this.settings.lastRun?.note(made.lookups);
      if (made.files.length === 0) return resultOf(destination, [], made.diagnostics);
      return this.#write(destination, made, mayWait);
    };
    const result = await attempt(work, ({ diagnostic }) => {
      this.settings.lastRun?.discard();
      return resultOf(destination, [], [diagnostic]);
    });
    if (result?.outputs.length === 0) this.#failed.push(result.input);
    if (result) this.settings.onResult(result);
    return result !== undefined;
  }

  async #draft(task: Task): Promise<Outcome> {
    await this.settings.threads?.beforeWork();
    return this.workspace.perform(task, this.#view.now());
  }

  async #perform(task: Task): Promise<Outcome> {
    const outcome = await this.#draft(task);
    this.#noteInputs(filesReadIn(outcome.lookups));
    return outcome;
  }

  /** The asset's files, at the first of its possible paths where they harm no others. */
  async #make(destination: Destination, given: Outcome | undefined): Promise<Made> {
    const { asset, output, fallback, isNamed, tree } = destination;
    const { cache, settings } = this.workspace;
    const files = this.#view.now();
    const isAlone = this.destinations.length === 1;
    const base = { files, plan: this.#plan, cache, limits: createContext(settings).limits, isAlone };
    const shownPaths: Outcome['shownPaths'] = [];
    const makeAt = async (path: string, ready?: Outcome, isOwnFolder = false): Promise<NamedOutput> => {
      const draft = ready ?? (await this.#perform({ asset, output: path }));
      shownPaths.push(...draft.shownPaths);
      if (draft.files.length === 0) return { ...draft, reused: [] };
      const site = { ...base, output: path, tree: isOwnFolder ? undefined : tree };
      const mayMove = !isAlone && !isNamed && !isOwnFolder;
      const named = await withTextures(draft, site, (names) => this.#perform({ asset, output: path, names }), mayMove);
      if (!named) return makeAt(inOwnFolder(path), undefined, true);
      const taken = fallback && path === output && named.files.length > 0 && (await files.read(fallback.taken));
      return taken && !areEqual(taken, named.files[0].bytes) ? makeAt(fallback.output) : named;
    };
    // A worker knew the files only as they were when it listed them.
    const isSound =
      given && (await this.#stillHold(given.lookups.filter(({ side, kind }) => side === 'output' || kind !== 'read')));
    const ready = isSound ? given : undefined;
    this.#noteInputs(filesReadIn(ready?.lookups ?? []));
    const { value, lookups } = await cache.record(() => makeAt(output, ready));
    const all = new Map([...(ready?.lookups ?? []), ...lookups].map((lookup) => [keyOfLookup(lookup), lookup]));
    return {
      ...value,
      lookups: [...all.values()],
      shownPaths: [...shownPaths, ...pathsShownIn(value.diagnostics, cache)],
    };
  }

  /** Undefined if it `mayWait` and must. */
  async #write(destination: Destination, made: Made, mayWait: boolean): Promise<AssetResult | undefined> {
    const { ledger, settings } = this;
    const { target, force } = settings;
    const planned = plannedFiles(made.files, ledger.isKept);
    this.#plan.checkFree([...planned, ...made.reused], target);
    const changed: OutputFile[] = [];
    const outputs: RecordedFile[] = [];
    const replaced: string[] = [];
    const isForGame = !formatsWithExtension(made.files[0].path).some(isGltf);
    // What stood in an output's place before is the game's, unless it is a glTF or one of its textures.
    const inherited: Role = isForGame ? 'game' : 'made';
    const model = await target.read(made.files[0].path);
    for (const [i, file] of made.files.entries()) {
      const before = i === 0 ? model : await target.read(file.path);
      const changes = !before || !areEqual(before, file.bytes);
      const name = before && quote(describePath(target, file.path));
      if (before && this.#plan.isInput(file.path) && (changes || i === 0))
        throw new RelicmeshError(OUTPUT.IS_INPUT, `${name} is an input.`);
      if (before && changes) {
        const isPart = i === 0 || (file.attached && model && (isForGame || hasBuffer(model, fileNameOf(file.path))));
        const isAskedFor = destination.isNamed && isPart;
        const isOwn = !isAskedFor && ledger.isUnedited(file.path, contentKey(before));
        if (!isAskedFor && !isOwn) {
          if (!force) throw new RelicmeshError(OUTPUT.EXISTS, `${name} would change.`);
          if (mayWait && !planned[i].isExclusive) return undefined;
        }
        const isExpendable = isAskedFor ? !isForGame : !force && ledger.roleOf(file.path) === 'made';
        if (!isExpendable) replaced.push(file.path);
      }
      if (changes) changed.push(file);
      // A new texture is as much the game's as its model is.
      outputs.push({
        ...planned[i],
        role: before ? roleAfter(ledger.roleOf(file.path), inherited) : (outputs[0]?.role ?? 'made'),
      });
    }
    const removed = made.files.flatMap(({ removes = [] }) => removes);
    for (const path of removed) {
      const name = quote(describePath(target, path));
      if (this.#plan.isInput(path)) throw new RelicmeshError(OUTPUT.IS_INPUT, `${name} is an input.`);
      if (!destination.isNamed && !force) throw new RelicmeshError(OUTPUT.EXISTS, `${name} would be removed.`);
    }
    const mustKeep = replaced.length > 0;
    const undo = { run: this.#startedAt, output: destination.run.output, mustKeep, isForGame };
    await target.write(changed, undo);
    for (const path of removed) await target.remove(path, { ...undo, mustKeep: true });
    // A model that was there already, with no record, is from a run whose ledger is lost; and so are its textures.
    const wasLost = !changed.includes(made.files[0]) && !ledger.hasRecord(destination);
    const reused = made.reused.map((file): RecordedFile => {
      if (file.hash === '') return { ...file, role: 'used' };
      const isOurs = wasLost && !this.#plan.isInput(file.path);
      return { ...file, role: ledger.roleOf(file.path) ?? (isOurs ? inherited : 'used') };
    });
    const diagnostics = withPathsMarked(made.diagnostics, new Map(made.shownPaths));
    this.#accept(destination, { outputs, reused, lookups: made.lookups, diagnostics, isUntextured: made.isUntextured });
    return { ...resultOf(destination, outputs, made.diagnostics, made), ...(mustKeep && { replaced }) };
  }

  #accept(destination: Destination, record: MadeRecord): void {
    const files = [...record.outputs, ...record.reused];
    this.#plan.reserve(files);
    this.#view.add(files);
    this.workspace.earlier.add(files.flatMap(({ path, role }) => (role === 'made' ? path : [])));
    this.ledger.put(destination, record);
  }

  async #saveLedgers(): Promise<void> {
    for (const file of this.ledger.changedFiles()) {
      await attempt(
        () => this.settings.target.write([file]),
        ({ message }) => this.#report.add(OUTPUT.LEDGER_UNSAVED, message),
      );
    }
    this.#savedAt = Date.now();
  }
}

/** The folder has no dot in its name, so it cannot be another model's file. */
function inOwnFolder(path: string): string {
  return joinPath(folderOf(path), fileNameOf(withoutExtensions(path)).replaceAll('.', '_'), fileNameOf(path));
}

const roleAfter = (role: Role | undefined, inherited: Role): Role => (role && role !== 'used' ? role : inherited);

function resultOf(
  { asset }: Destination,
  files: { path: string }[],
  diagnostics: Diagnostic[],
  { isUntextured }: Pick<Made, 'isUntextured'> = {},
): AssetResult {
  return {
    input: asset.path,
    entry: asset.entry,
    outputs: files.map(({ path }) => path),
    diagnostics,
    ...(isUntextured && { isUntextured }),
  };
}
