// A run's models one at a time, as the viewer's gallery names them. The page and its server share it, so that they read the same files.

import { Reporter } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { fileNameOf, folderOf, joinPath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import type { Format, OpenFile } from '../formats/format.js';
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
import { type Recipe, type Variant, variantsInGame } from './recipe.js';
import { runAlone, save } from './single.js';
import { filesReadIn, Workspace } from './workspace.js';

/** A file or an archive's entry, and perhaps one of the models in that. */
export interface ModelRef {
  path: string;
  /** A model's name; or in brackets, the switch that has the game assemble one, or "look" and a look's name. An entry's model is "entry#model". */
  select?: string;
}

/** A model inside a file. */
export interface InnerModel {
  select: string;
  name: string;
  /** The folder or the entry that it is in. */
  place: string;
  /** The id of its format, where that is not its file's. */
  format?: string;
}

export interface BrowsedModel {
  /** For an archive's entry, that entry. */
  file: OpenFile;
  scene: Scene;
  /** The model as a recipe's rules know it. */
  target: ModelRef;
}

/** The switch that a `select` in brackets means. */
export function switchOf(select = ''): string | undefined {
  const name = /^\((\w+)\)$/.exec(select)?.[1] ?? '';
  return declaredOptions().has(name) ? name : undefined;
}

/** The name of the variant that a `select` such as "(look cow_brown)" means. */
export const lookOf = (select = ''): string | undefined => /^\(look (.+)\)$/.exec(select)?.[1];

/** The options that single out a model of a file. */
export function choiceOf(select: string): LoadOptions {
  if (lookOf(select)) return {};
  return { [switchOf(select) ?? 'select']: switchOf(select) ? true : select };
}

/** A model inside a file has the variant that selects it, if there is one. A model that is skipped is still shown. */
function optionsIn(recipe: Recipe, { path, select }: ModelRef, learnt?: Recipe): LoadOptions {
  const chooses = (options: object): boolean =>
    select !== undefined &&
    Object.entries(choiceOf(select)).every(([name, value]) => Reflect.get(options, name) === value);
  const look = lookOf(select);
  const among = (rules: Recipe): Variant | undefined => {
    const variants = variantsInGame(learnt, rules, path);
    return (
      variants.find(({ as, options }) => as && (look ? as === look : chooses(options))) ??
      variants.find(({ as }) => !as)
    );
  };
  const unskipped = (): Recipe => ({ ...recipe, rules: recipe.rules.map((rule) => ({ ...rule, skip: false })) });
  return (among(recipe) ?? among(unskipped()))?.options ?? {};
}

/** A model's further looks. One that the game assembles is listed with the models of its file. */
function looksIn(learnt: Recipe | undefined, path: string, format: Format | undefined): InnerModel[] {
  const assembled = GAMES.flatMap((game) => (format && game.assetsIn?.(format, path)) ?? []);
  return variantsInGame(learnt, undefined, path).flatMap(({ as, options }) =>
    as && !assembled.some(({ option }) => option in options) ? { select: `(look ${as})`, name: as, place: '' } : [],
  );
}

function entryOf({ models, main }: Archive, select: string | undefined): string | undefined {
  return models.find((name) => name === select) ?? models.find((name) => select?.startsWith(`${name}#`)) ?? main;
}

/** Whether a file is worth reading just to list it. */
export const mayHoldSeveral = (format: Format | undefined): boolean => format?.options?.select !== undefined;

async function modelsOfDocument(file: OpenFile): Promise<InnerModel[]> {
  const names = await modelNamesOf(file);
  const { nameSeparator } = file.format;
  // The only model of a file is the file itself, unless names are paths into a larger whole.
  if (!nameSeparator) {
    const assembled = GAMES.flatMap((game) => game.assetsIn?.(file.format, file.job.path) ?? []);
    const parts = names.length === 1 ? [] : names.map((name) => ({ select: name, name, place: '' }));
    return [...assembled.map(({ name, option }) => ({ select: `(${option})`, name, place: '' })), ...parts];
  }
  return names.map((select) => {
    const parts = select.split(nameSeparator);
    return { select, name: parts.pop() || select, place: parts.join(nameSeparator) };
  });
}

async function modelsOfArchive(archive: MountedArchive, { job }: OpenFile, learnt?: Recipe): Promise<InnerModel[]> {
  const models: InnerModel[][] = [];
  for (const entry of archive.models) {
    const format = await identify({ ...job, files: archive.files, path: joinPath(archive.folder, entry) });
    const own = archive.models.length > 1 ? [{ select: entry, name: fileNameOf(entry), place: folderOf(entry) }] : [];
    // A damaged entry stays in the list, and says what is wrong when it is opened.
    const found =
      mayHoldSeveral(format) &&
      (await attempt(() => openEntry(archive, entry, job, new Reporter()).then(modelsOfDocument)));
    const looks = looksIn(learnt, joinPath(archive.folder, entry), format);
    const inner = [...(found || []), ...looks].map(({ select, name }) => ({
      select: `${entry}#${select}`,
      name,
      place: entry,
    }));
    models.push([...own, ...inner].map((model) => ({ ...model, format: format?.id })));
  }
  return models.flat();
}

export class ModelBrowser {
  readonly #workspace: Workspace;

  /** A recipe wins over `defaults` and over the looks that `games` learns, and `overrides` win over it. */
  constructor(
    files: FileSource,
    private readonly overrides: LoadOptions = {},
    private readonly defaults: LoadOptions = {},
    private readonly games?: GameFinder,
  ) {
    // A model that is picked from a list is shown with its textures, also where it is an output.
    this.#workspace = new Workspace(files, {
      inputs: { arguments: [], files: [], faults: [] },
      limits: overrides.limits,
      showsOutputs: true,
    });
  }

  identify(path: string): Promise<Format | undefined> {
    return this.#workspace.identify(path);
  }

  async modelsIn(path: string, recipe: Recipe): Promise<InnerModel[]> {
    const file = await this.#openWhole(path, recipe);
    const archive = await mountOf(file);
    if (archive) return modelsOfArchive(archive, file, await this.#learntFor(path, recipe, archive));
    return [...(await this.looksOf(path, recipe)), ...(await modelsOfDocument(file))];
  }

  /** The further looks that its game gives a model. The file itself is not read. */
  async looksOf(path: string, recipe: Recipe): Promise<InnerModel[]> {
    return looksIn(await this.#learntFor(path, recipe), path, await this.identify(path));
  }

  /** The bytes that a model is read from, whether or not that succeeds. */
  async bytesOf({ path, select }: ModelRef, recipe: Recipe): Promise<BareFile> {
    const job = createJob(path, { ...this.#optionsOf({ path }, recipe), files: this.#workspace.files });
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
    const target = entry
      ? { path: joinPath(archive.folder, entry), select: ref.select?.slice(entry.length + 1) || undefined }
      : ref;
    const own =
      switchOf(target.select) || lookOf(target.select)
        ? { ...choiceOf(target.select as string), select: entry }
        : ref.select && { select: ref.select };
    const switches = [...declaredOptions().values()].filter(({ inViewer }) => inViewer).map(({ name }) => [name, true]);
    const options = {
      ...Object.fromEntries(switches),
      ...whole.job.options,
      ...this.#optionsOf(target, recipe, await this.#learntFor(ref.path, recipe, archive)),
      ...own,
    };
    return { file: await openModel({ ...whole, job: forkJob(whole.job, { options }) }), target };
  }

  /** The files that `work` reads, also where it fails. A model can name any file, so being read proves nothing about one. */
  async filesReadBy(work: () => Promise<unknown>): Promise<string[]> {
    return filesReadIn((await this.#workspace.cache.record(() => attempt(work))).lookups);
  }

  async #learntFor(path: string, recipe: Recipe, archive?: MountedArchive): Promise<Recipe | undefined> {
    const { root, gameData } = this.#optionsOf({ path }, recipe);
    if (gameData === false) return undefined;
    if (archive) return this.games?.inArchive(archive);
    return isRootOf(root, path) ? this.games?.inFolder(this.#workspace.files, root) : undefined;
  }

  #optionsOf(target: ModelRef, recipe: Recipe, learnt?: Recipe): LoadOptions {
    return { ...this.defaults, ...optionsIn(recipe, target, learnt), ...this.overrides };
  }

  async #openWhole(path: string, recipe: Recipe): Promise<OpenFile> {
    const options = this.#optionsOf({ path }, recipe);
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
