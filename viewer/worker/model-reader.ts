import type { Recipe } from 'relicmesh';
import { allImages, allMaterials, isMissing } from 'relicmesh/scene';
import type { BareFile, BrowsedModel, ModelList, ModelRef, Needs } from 'relicmesh/toolkit';
import { attempt, GameFinder, isImage, ModelBrowser, mayHoldSeveral, sceneOf } from 'relicmesh/toolkit';
import { type Library, servedFiles } from '../library/library.js';
import { type Lacks, lacksOf } from './lacks.js';
import { libraryFiles } from './library-files.js';
import type { OnProgress } from './progress.js';

/** What is in a file. */
export interface Contents extends ModelList {
  /** The id of its format. */
  format?: string;
}

/** Reads the models of one library. */
export class ModelReader {
  /** The paths of all files that have been asked for. */
  readonly pathsRead = new Set<string>();
  /** It outlives the browsers, so that a game's scripts are read once. */
  readonly #games: GameFinder;
  #browser: ModelBrowser;
  /** A server that was started again has forgotten which further files it had allowed. */
  #hasLostFile = false;
  #lastRef?: string;
  /** The models that failed or lacked something when they were last read. */
  readonly #troubled = new Set<string>();
  /** What the server has said, by model. */
  readonly #needs = new Map<string, Needs | undefined>();

  constructor(
    private readonly library: Library,
    private readonly onProgress: OnProgress,
  ) {
    this.#games = new GameFinder({ limits: library.options.limits });
    this.#browser = this.#createBrowser();
  }

  /** Undefined for another program's file, which only shares an extension. */
  async listModels(path: string, recipe: Recipe, opensEntries: boolean): Promise<Contents | undefined> {
    const format = await this.#browser.identify(path);
    if (!format || format.kind === 'companion') return undefined;
    if (!mayHoldSeveral(format)) return { format: format.id, models: await this.#browser.looksOf(path, recipe) };
    if (path === this.library.only) await this.#askServer({ path });
    return { format: format.id, ...(await this.#browser.modelsIn(path, recipe, opensEntries)) };
  }

  /** The bytes that a model is read from, whether or not that succeeds. */
  readBare(ref: ModelRef, recipe: Recipe): Promise<BareFile> {
    return this.#browser.bytesOf(ref, recipe);
  }

  get imagePaths(): string[] {
    return [...this.library.files.keys()].filter(isImage);
  }

  /** Asking the server makes it read the model too, so that is left until something is found missing. */
  async read(ref: ModelRef, recipe: Recipe): Promise<BrowsedModel> {
    const key = JSON.stringify(ref);
    const afresh = this.#troubled.has(key);
    // Whoever opens a model again may have just edited it.
    if (afresh || key === this.#lastRef) this.#forget();
    if (afresh) this.#needs.delete(key);
    this.#lastRef = key;
    this.#troubled.add(key);
    if (this.library.looksFurther) await this.#askServer(ref, afresh);
    let model = await this.#readListed(ref, recipe);
    if (this.#hasLostFile) this.#needs.clear();
    const isLacking = allImages(model.scene).some(isMissing) || this.lacksOf(model).names.length > 0;
    if (isLacking && (await this.#askServer(ref, afresh))) model = await this.#readListed(ref, recipe);
    const { lightmapScale } = this.#needs.get(key) ?? {};
    for (const material of allMaterials(model.scene))
      material.lightmapScale &&= lightmapScale ?? material.lightmapScale;
    if (this.lacksOf(model).names.length === 0) this.#troubled.delete(key);
    return model;
  }

  lacksOf(model: BrowsedModel): Lacks {
    return lacksOf(model, this.library.files.keys());
  }

  /** The files that reading a model asks for, whether or not that succeeds. */
  async pathsReadBy(ref: ModelRef, recipe: Recipe): Promise<Set<string>> {
    await attempt(() => this.read(ref, recipe));
    return this.pathsRead;
  }

  #createBrowser(): ModelBrowser {
    this.#hasLostFile = false;
    const files = libraryFiles(this.library, this.onProgress, (path, isFound) => {
      this.pathsRead.add(path);
      this.#hasLostFile ||= !isFound;
    });
    const { options, learnt } = this.library;
    return new ModelBrowser(files, { overrides: { limits: options.limits }, games: this.#games, learnt });
  }

  async #readListed(ref: ModelRef, recipe: Recipe): Promise<BrowsedModel> {
    const opened = await this.#browser.open(ref, recipe);
    this.onProgress({ text: 'Building the model' });
    return { ...opened, scene: await sceneOf(opened.file) };
  }

  /** Whether that brought any new file. */
  async #askServer(ref: ModelRef, afresh = false): Promise<boolean> {
    const { needsUrl, urlPrefix, files } = this.library;
    const key = JSON.stringify(ref);
    if (!needsUrl || this.#needs.has(key)) return false;
    this.onProgress({ text: 'Looking for textures' });
    const query = new URLSearchParams({ path: ref.path, ...(ref.select !== undefined && { select: ref.select }) });
    if (afresh) query.set('afresh', '');
    // Without an answer the model still opens, and tells what it lacks.
    const response = await fetch(`${needsUrl}?${query}`).catch(() => undefined);
    const needs: Needs | undefined = response?.ok ? await response.json() : undefined;
    this.#needs.set(key, needs);
    const added = servedFiles(needs?.paths.filter((path) => !files.has(path)) ?? [], urlPrefix);
    if (added.length === 0 && !this.#hasLostFile) return false;
    for (const [path, url] of added) files.set(path, url);
    this.#forget();
    return true;
  }

  #forget(): void {
    this.#browser = this.#createBrowser();
  }
}
