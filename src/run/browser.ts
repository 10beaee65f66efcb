// A run's models one at a time, as the viewer's gallery names them. The page and its server share it, so that they read the same files.

import { Reporter } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import type { Format, OpenFile } from '../formats/format.js';
import { selectedNames } from '../formats/select.js';
import { type Archive, type MountedArchive, mountOf, openEntry, openModel } from '../pipeline/archive.js';
import { draftOutput } from '../pipeline/convert.js';
import { targetOf } from '../pipeline/detect.js';
import { createJob } from '../pipeline/input.js';
import { modelNamesOf } from '../pipeline/inspect.js';
import { sceneOf } from '../pipeline/load.js';
import { type BareFile, forkJob, identify, readBare, readFile, unwrapBytes } from '../pipeline/open.js';
import { declaredOptions, needsScene } from '../pipeline/options.js';
import type { SaveResult } from '../pipeline/save.js';
import { GAMES, type LoadOptions, type SaveOptions } from '../pipeline/table.js';
import type { Scene } from '../scene/types.js';
import { type GameFinder, isRootOf } from './game-data/finder.js';
import {
  choiceOf,
  type InnerModel,
  lookOf,
  type ModelRef,
  type ModelTarget,
  type RuleScope,
  resolveModel,
  variantRows,
} from './model-refs.js';
import type { Recipe } from './recipe.js';
import { runAlone, save } from './single.js';
import { filesReadIn, Workspace } from './workspace.js';

export interface BrowsedModel {
  /** For an archive's entry, that entry. */
  file: OpenFile;
  scene: Scene;
  target: ModelTarget;
}

export interface ModelList {
  models: InnerModel[];
  /** Entries of the archive may hold further models. */
  isPartial?: boolean;
}

function entryOf({ models, main }: Archive, select: string | undefined): string | undefined {
  // A variant of the archive itself has its own `select`.
  if (lookOf(select)) return undefined;
  return models.find((name) => name === select) ?? models.find((name) => select?.startsWith(`${name}#`)) ?? main;
}

/** Whether a file is worth reading just to list it. */
export const mayHoldSeveral = (format: Format | undefined): boolean => format?.options?.select !== undefined;

/** The models that a game assembles from a file's parts. */
export function assembledModels(format: Format, path: string): InnerModel[] {
  const assets = GAMES.flatMap((game) => game.assetsIn?.(format, path) ?? []);
  return assets.map(({ name, option }) => ({ select: `(${option})`, name, place: '' }));
}

async function modelsOfDocument(file: OpenFile): Promise<InnerModel[]> {
  const names = await modelNamesOf(file);
  const { nameSeparator } = file.format;
  // The only model of a file is the file itself, unless names are paths into a larger whole.
  if (!nameSeparator) {
    const parts = names.length === 1 ? [] : names.map((name) => ({ select: name, name, place: '' }));
    return [...assembledModels(file.format, file.job.path), ...parts];
  }
  return names.map((select) => {
    const parts = select.split(nameSeparator);
    return { select, name: parts.pop() || select, place: parts.join(nameSeparator) };
  });
}

async function modelsOfArchive(
  archive: MountedArchive,
  { job }: OpenFile,
  scope: RuleScope,
  opensEntries: boolean,
): Promise<ModelList> {
  const models: InnerModel[][] = [];
  const hasMany = archive.models.length > 1;
  let isPartial = false;
  for (const entry of archive.models) {
    const format = await identify({ ...job, files: archive.files, path: joinPath(archive.folder, entry) });
    const own = hasMany ? [{ select: entry, name: fileNameOf(entry), place: folderOf(entry) }] : [];
    const isPutOff = hasMany && !opensEntries && mayHoldSeveral(format);
    isPartial ||= isPutOff;
    // A damaged entry stays in the list, and says what is wrong when it is opened.
    const found =
      mayHoldSeveral(format) &&
      !isPutOff &&
      (await attempt(() => openEntry(archive, entry, job, new Reporter()).then(modelsOfDocument)));
    const looks = variantRows({ ...scope, path: joinPath(archive.folder, entry), archive: archive.path }, found || []);
    const inner = [...(isPutOff ? [] : looks), ...(found || [])].map(({ select, name }) => ({
      select: `${entry}#${select}`,
      name,
      place: entry,
    }));
    models.push([...own, ...inner].map((model) => ({ ...model, format: format?.id })));
  }
  return { models: models.flat(), isPartial };
}

/** A recipe wins over `defaults` and over a game's looks, and `overrides` win over the recipe. */
interface BrowserSettings {
  defaults?: LoadOptions;
  overrides?: LoadOptions;
  /** Reads the looks from a game's scripts. */
  games?: GameFinder;
  /** The looks of a game whose scripts have been read elsewhere. */
  learnt?: Recipe;
}

export class ModelBrowser {
  readonly #workspace: Workspace;

  constructor(
    files: FileSource,
    private readonly settings: BrowserSettings = {},
  ) {
    // A model that is picked from a list is shown with its textures, also where it is an output.
    this.#workspace = new Workspace(files, {
      inputs: { arguments: [], files: [], faults: [] },
      limits: settings.overrides?.limits,
      showsOutputs: true,
    });
  }

  identify(path: string): Promise<Format | undefined> {
    return this.#workspace.identify(path);
  }

  /** Opening every entry of a disc takes many times as long as listing them, so it is done only with `opensEntries`. */
  async modelsIn(path: string, recipe: Recipe, opensEntries = true): Promise<ModelList> {
    const file = await this.#openWhole(path, recipe);
    const archive = await mountOf(file);
    const scope = { path, recipe, learnt: await this.#learntFor(path, recipe, archive) };
    const list = archive
      ? await modelsOfArchive(archive, file, scope, opensEntries)
      : { models: await modelsOfDocument(file) };
    return { ...list, models: [...variantRows(scope, archive ? [] : list.models), ...list.models] };
  }

  /** The looks that its game gives a model, and the recipe's further variants. The file itself is not read. */
  async looksOf(path: string, recipe: Recipe): Promise<InnerModel[]> {
    return variantRows({ path, recipe, learnt: await this.#learntFor(path, recipe) });
  }

  /** The bytes that a model is read from, whether or not that succeeds. */
  async bytesOf({ path, select }: ModelRef, recipe: Recipe): Promise<BareFile> {
    const job = createJob(path, { ...this.#optionsOf(path, recipe), files: this.#workspace.files });
    const bare = await readBare(job);
    const archive =
      bare.format?.kind === 'archive' && (await attempt(() => this.#openWhole(path, recipe).then(mountOf)));
    const entry = archive ? entryOf(archive, select) : undefined;
    if (!archive || entry === undefined) return bare;
    const inner = forkJob(job, { files: archive.files, path: joinPath(archive.folder, entry) });
    return unwrapBytes(await readFile(inner), inner);
  }

  /** The model's file with its options, and the model as a recipe's rules know it. */
  async open(ref: ModelRef, recipe: Recipe): Promise<Pick<BrowsedModel, 'file' | 'target'>> {
    const whole = await this.#openWhole(ref.path, recipe);
    const archive = await mountOf(whole);
    const entry = archive && entryOf(archive, ref.select);
    const select = entry ? ref.select?.slice(entry.length + 1) || undefined : ref.select;
    const place = entry ? { path: joinPath(archive.folder, entry), archive: archive.path } : { path: ref.path };
    const learnt = await this.#learntFor(ref.path, recipe, archive);
    const { options: ruled, target } = resolveModel({ ...place, recipe, learnt }, select);
    const switches = [...declaredOptions().values()].filter(({ inViewer }) => inViewer).map(({ name }) => [name, true]);
    const options: LoadOptions = {
      ...Object.fromEntries(switches),
      // An entry takes its archive's options, as in a run.
      ...(entry && whole.job.options),
      ...this.settings.defaults,
      ...ruled,
      ...this.settings.overrides,
      ...choiceOf(select),
    };
    if (entry && ref.select !== undefined) {
      const inner = selectedNames({ ...ruled, ...choiceOf(select) }).map((name) => `${entry}#${name}`);
      options.select = inner.length > 0 ? inner : entry;
    }
    return { file: await openModel({ ...whole, job: forkJob(whole.job, { options }) }), target };
  }

  /** The files that `work` reads, also where it fails. A model can name any file, so being read proves nothing about one. */
  async filesReadBy(work: () => Promise<unknown>): Promise<string[]> {
    return filesReadIn((await this.#workspace.cache.record(() => attempt(work))).lookups);
  }

  async #learntFor(path: string, recipe: Recipe, archive?: MountedArchive): Promise<Recipe | undefined> {
    const { root, gameData } = this.#optionsOf(path, recipe);
    if (gameData === false) return undefined;
    const { games, learnt } = this.settings;
    if (archive) return games?.inArchive(archive);
    if (!isRootOf(root, path)) return undefined;
    return learnt?.folder === joinPath(root) ? learnt : games?.inFolder(this.#workspace.files, root);
  }

  #optionsOf(path: string, recipe: Recipe): LoadOptions {
    return { ...this.settings.defaults, ...resolveModel({ path, recipe }).options, ...this.settings.overrides };
  }

  async #openWhole(path: string, recipe: Recipe): Promise<OpenFile> {
    const options = this.#optionsOf(path, recipe);
    const file = await this.#workspace.openFile(path, options.textEncoding);
    const report = new Reporter();
    report.addAll(file.job.report.diagnostics);
    return { ...file, job: forkJob(file.job, { report, options }) };
  }
}

/** The model's scene with other options, and none of its diagnostics. */
export function sceneWithOptions(file: OpenFile, options: LoadOptions): Promise<Scene> {
  return sceneOf({ ...file, job: forkJob(file.job, { options, report: new Reporter() }) });
}

/** In its own format a model goes through its document, which loses nothing, as it does in the command. */
export function saveBrowsed(
  { file, scene }: Pick<BrowsedModel, 'file' | 'scene'>,
  path: string,
  asked: SaveOptions,
): Promise<SaveResult> {
  const { limits, options } = file.job;
  if (file.format !== targetOf(path, asked.to).format || !file.codec.rewrite || needsScene(options, file.format))
    return save(scene, path, { ...asked, limits });
  const job = forkJob(file.job, { report: new Reporter(), options: { ...options, ...asked } });
  return runAlone((existing) => draftOutput({ ...file, job }, path, existing), path, { limits });
}
