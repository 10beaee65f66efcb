import { CORE } from '../core/codes.js';
import { createQueue } from '../core/collections.js';
import { type Diagnostic, quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FileSource, listFolder, memoryFiles, openRanges } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import type { Format } from '../formats/format.js';
import { openModel } from '../pipeline/archive.js';
import { isGltf, targetOf } from '../pipeline/detect.js';
import type { LoadResult } from '../pipeline/load.js';
import { checkOptions } from '../pipeline/options.js';
import type { Options } from '../pipeline/table.js';
import { type Asset, type AssetChoice, AssetFinder, type AssetResult } from './assets.js';
import type { OutputTarget } from './conversion.js';
import { GameFinder } from './game-data/finder.js';
import type { LearningSettings, LearntGame } from './game-data/types.js';
import { type InputFile, InputList, type Inputs } from './inputs.js';
import type { LastRun } from './ledger/last-run.js';
import { type Placement, ToFolder, toFile } from './outputs/destinations.js';
import type { Recipe } from './recipe.js';
import type { Threads } from './threads.js';
import { assetSource } from './variants.js';
import { filesReadIn, type Outcome, type Task, Workspace } from './workspace.js';

export interface RunOptions {
  /** It must be able to list its folders. */
  files: FileSource;
  /** The game's folder, or an archive of it. By default it is the top of `files`. */
  root?: string;
  recipe?: Recipe;
  /** For every model. They win over the recipe's. */
  options?: Options;
  /** @internal The command's files, in place of all below `root`. */
  inputs?: Inputs;
  /** @internal */
  workingFolder?: string;
  /** @internal */
  threads?: Threads;
}

export interface RunProgress {
  done: number;
  /** It is 0 while the assets are being listed. */
  total: number;
}

export interface RunCheckOptions {
  /** Is told each result as it comes. */
  onResult?(result: AssetResult, progress: RunProgress): void;
}

export interface RunConvertOptions extends RunCheckOptions {
  /** Receives the files, such as `diskTarget()` of `relicmesh/node`. */
  target: OutputTarget;
  /** The folder in `target` that mirrors the root. By default each output goes beside its input. */
  output?: string;
  /** The id of the format to write; "glb" by default. */
  to?: string;
  /** Replace files that are not the run's own unedited outputs. */
  force?: boolean;
  /** @internal `output` is the file for the one input. */
  isFile?: boolean;
  /** @internal Picks the assets to convert. They are named as among all, and the outputs of the others stay. */
  picks?(asset: Asset): boolean;
}

export interface RunResult {
  results: AssetResult[];
  /** The files and entries that were no inputs. */
  passedOver: string[];
  /** Those about the whole run. */
  diagnostics: Diagnostic[];
  /** The engines whose data was read, such as "Luanti". */
  engines: string[];
}

export interface LoadedAsset extends LoadResult {
  /** The model's file, and its textures and companions. */
  filesRead: string[];
}

/** The work on a whole game. It lists and caches the files as it first finds them, so open another when they change. */
export interface Run {
  /** Every model, with the entries of archives, the looks that the game's data gives, and the variants of the recipe. */
  assets(): Promise<Asset[]>;
  load(asset: Asset): Promise<LoadedAsset>;
  /** Reports what is damaged, missing or doubtful. */
  check(options?: RunCheckOptions): Promise<RunResult>;
  /** Converts what has changed since the last conversion into that folder, and keeps a ledger there. */
  convert(options: RunConvertOptions): Promise<RunResult>;
  /** @internal What the games' own files say of the models, and what was wrong with the inputs. */
  gameData(): Promise<{ games: LearntGame[]; problems: AssetResult[] }>;
}

const EVERY_MODEL: AssetChoice = {
  takes: (format) => format !== undefined && format.kind !== 'companion',
  opens: () => true,
};

async function inputsBelow(files: FileSource, root: string): Promise<Inputs> {
  const list = new InputList();
  if ((await listFolder(files, root)).length > 0) await list.addFolder(files, root);
  else if (await openRanges(files, root)) list.addFile(root);
  else throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There are no files in ${quote(describePath(files, root))}.`);
  return list.inputs;
}

class GameRun implements Run {
  #inputs?: Promise<Inputs>;
  #reading?: Promise<Workspace>;
  #games?: GameFinder;
  /** Assets are loaded one at a time, so that each one's files are told apart. */
  readonly #enqueue = createQueue();

  constructor(private readonly given: RunOptions) {
    checkOptions(given.options ?? {});
  }

  async assets(): Promise<Asset[]> {
    return [...(await this.#find(await this.#forReading(), EVERY_MODEL, this.#gamesForReading())).finder.found.keys()];
  }

  async gameData(): ReturnType<Run['gameData']> {
    const games = this.#gamesForReading();
    const { finder } = await this.#find(await this.#forReading(), EVERY_MODEL, games);
    return { games: games?.games ?? [], problems: finder.problems };
  }

  load(asset: Asset): Promise<LoadedAsset> {
    return this.#enqueue(async () => {
      const [workspace, { resultOf }] = await Promise.all([this.#forReading(), import('../pipeline/load.js')]);
      const { value, lookups } = await workspace.cache.record(async () =>
        resultOf(await openModel(await workspace.open(asset))),
      );
      return { ...value, filesRead: filesReadIn(lookups) };
    });
  }

  async check({ onResult }: RunCheckOptions = {}): Promise<RunResult> {
    const workspace = await this.#forReading();
    // An archive is checked as a whole, unless a recipe may give its models different options.
    const choice: AssetChoice = {
      takes: (format) => format !== undefined,
      opens: () => this.given.recipe !== undefined,
    };
    const { finder, diagnostics, engines } = await this.#find(workspace, choice, this.#gamesForReading());
    const tasks = [...finder.found.keys()].map((asset) => ({ asset }));
    const { results, tell } = reporterOf(finder, tasks.length, onResult);
    const perform = (task: Task): Promise<Outcome> => workspace.perform(task, memoryFiles());
    const outcomes = this.given.threads?.start(tasks, workspace.settings, { cache: workspace.cache, perform });
    try {
      for (const task of tasks) {
        workspace.signal?.throwIfAborted();
        const outcome = (await outcomes?.next())?.value ?? (await perform(task));
        tell({ input: task.asset.path, entry: task.asset.entry, outputs: [], diagnostics: outcome.diagnostics });
      }
    } finally {
      await outcomes?.return(undefined);
    }
    return { results, passedOver: finder.passedOver, diagnostics, engines };
  }

  async convert(given: RunConvertOptions): Promise<RunResult> {
    const { output, to, force, isFile, picks, onResult } = given;
    const { options = {}, threads } = this.given;
    const place = output === undefined ? undefined : joinPath(output);
    const lastRun = await this.#lastRunOf(given);
    const { target } = lastRun ?? given;
    // A conversion changes the files, so its listings serve no other.
    const workspace = await this.#openWorkspace(isFile ? undefined : place, force, lastRun?.files);
    const repeated = await lastRun?.repeat(workspace.files, onResult);
    if (repeated) return repeated;
    const { inputs } = workspace.settings;
    const placement: Placement = isFile
      ? toFile(place as string, inputs.arguments)
      : new ToFolder(place, to ?? options.to ?? 'glb', inputs, options);
    // A file in a game's format is dressed by the game itself.
    const format = attempt(
      () => targetOf(isFile ? (place as string) : '', to ?? options.to ?? (isFile ? undefined : 'glb')).format,
    );
    const [first] = placement.runs;
    const games =
      format && isGltf(format) ? this.#findGames(first && { files: target, folder: first.output }) : undefined;
    const { finder, diagnostics, engines } = await this.#find(workspace, placement, games, (files) =>
      placement.leftAlone(files),
    );
    // Without its record, a game's scripts are only read again.
    for (const { record } of games?.games ?? []) if (record) await attempt(() => target.write([record]));
    const destinations = placement.destinations(finder.found).filter(({ asset }) => picks?.(asset) ?? true);
    const { results, tell } = reporterOf(finder, destinations.length, onResult);
    const failed = results.flatMap((result) =>
      result.diagnostics.some(({ severity }) => severity === 'error') ? result.input : [],
    );
    const [{ Conversion }, { RunLedger }] = await Promise.all([
      import('./conversion.js'),
      import('./ledger/run-ledger.js'),
    ]);
    const ledger = await RunLedger.open(target, inputs, destinations, picks ? [] : placement.runs);
    const settings = { target, force, threads, lastRun, onResult: tell };
    const own = await new Conversion(workspace, ledger, destinations, settings).run(failed);
    const result = { results, passedOver: finder.passedOver, diagnostics: [...diagnostics, ...own], engines };
    if (ledger.isKept && own.length === 0) await lastRun?.save(result, destinations.length, workspace.files);
    return result;
  }

  /** Only the command keeps this record, and only in an output folder. */
  async #lastRunOf({
    target,
    output,
    to,
    force,
    isFile,
    picks,
  }: RunConvertOptions): Promise<LastRun<RunResult> | undefined> {
    const { files, inputs, recipe, options, workingFolder } = this.given;
    const { stampOf } = target;
    if (!stampOf || !inputs || output === undefined || isFile || picks) return undefined;
    const { LastRun } = await import('./ledger/last-run.js');
    const choices = [recipe, options, workingFolder, to, force];
    return new LastRun({ source: files, destination: target, stampOf, inputs, output: joinPath(output), choices });
  }

  #findGames(store?: LearningSettings['store']): GameFinder | undefined {
    const { gameData, limits, signal } = this.given.options ?? {};
    return gameData === false ? undefined : new GameFinder({ limits, signal, store });
  }

  #gamesForReading(): GameFinder | undefined {
    this.#games ??= this.#findGames();
    return this.#games;
  }

  #forReading(): Promise<Workspace> {
    this.#reading ??= this.#openWorkspace();
    return this.#reading;
  }

  async #openWorkspace(outputFolder?: string, force?: boolean, files = this.given.files): Promise<Workspace> {
    const { root = '', inputs, options: { limits, signal } = {} } = this.given;
    this.#inputs ??= inputs ? Promise.resolve(inputs) : inputsBelow(files, joinPath(root));
    return new Workspace(files, { inputs: await this.#inputs, limits, outputFolder, force }, signal);
  }

  async #find(
    workspace: Workspace,
    choice: AssetChoice,
    games: GameFinder | undefined,
    leftAlone?: Placement['leftAlone'],
  ): Promise<{ finder: AssetFinder } & Pick<RunResult, 'diagnostics' | 'engines'>> {
    const { recipe } = this.given;
    const finder = new AssetFinder(assetSource(workspace, this.given, games), choice);
    const { files, faults } = workspace.settings.inputs;
    for (const { input, diagnostic } of faults) finder.problems.push({ input, outputs: [], diagnostics: [diagnostic] });
    const formats = new Map<InputFile, Format | undefined>();
    for (const file of files) {
      if (await workspace.earlier.has(file.path)) finder.passedOver.push(file.path);
      else formats.set(file, await workspace.identify(file.path));
    }
    const alone = leftAlone?.(formats);
    for (const [file, format] of formats) {
      if (alone?.has(file)) finder.passedOver.push(file.path);
      else await finder.add(file, format);
    }
    const learnt = games?.games ?? [];
    const unmatched = recipe ? (await import('./recipe.js')).unmatchedRules(recipe, finder.asked) : [];
    return {
      finder,
      diagnostics: [...learnt.flatMap((game) => game.diagnostics), ...unmatched],
      engines: [...new Set(learnt.flatMap((game) => game.engines))],
    };
  }
}

/** Collects results, starting with the problems that listing the assets met. */
function reporterOf(
  { problems }: AssetFinder,
  total: number,
  onResult: RunCheckOptions['onResult'],
): { results: AssetResult[]; tell(result: AssetResult): void } {
  const results = [...problems];
  for (const problem of problems) onResult?.(problem, { done: 0, total: 0 });
  return {
    results,
    tell(result): void {
      results.push(result);
      onResult?.(result, { done: results.length - problems.length, total });
    },
  };
}

/**
 * Opens a game's folder or archive, to list, load, check and convert its models.
 *
 * ```ts
 * const run = openRun({ files: diskFiles(), root: 'game' });
 * const { results } = await run.convert({ target: diskTarget(), output: 'out' });
 * ```
 */
export function openRun(options: RunOptions): Run {
  return new GameRun(options);
}
