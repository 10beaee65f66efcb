import { Reporter } from '../../src/core/diagnostics.js';
import type { FileSource } from '../../src/core/files/file-source.js';
import { joinPath } from '../../src/core/files/paths.js';
import { entryOf, optionsIn, type RuleTarget, withRules } from '../../src/node/server/recipe-options.js';
import type { Needs } from '../../src/node/server/types.js';
import { mountOf, openModel } from '../../src/pipeline/archive.js';
import { sceneOf } from '../../src/pipeline/load.js';
import {
  type BareFile,
  createJob,
  forkJob,
  identify,
  type OpenFile,
  openInput,
  readFile,
  unwrapBytes,
} from '../../src/pipeline/open.js';
import type { LoadOptions } from '../../src/pipeline/table.js';
import type { Recipe } from '../../src/run/recipe.js';
import { isMissing } from '../../src/scene/materials/images.js';
import { allImages, allMaterials } from '../../src/scene/traverse.js';
import type { Scene } from '../../src/scene/types.js';
import { isImage } from '../library/entries.js';
import { type Library, type ModelRef, servedFiles } from '../library/library.js';
import { type Contents, listInnerModels, mayHoldSeveral } from './inner-models.js';
import { libraryFiles } from './library-files.js';
import type { OnProgress } from './progress.js';

export interface ReadModel {
  /** For an archive's entry, that entry. */
  file: OpenFile;
  scene: Scene;
  target: RuleTarget;
}

/** Reads the models of one library. */
export class ModelReader {
  /** The paths of all files that have been asked for. */
  readonly pathsRead = new Set<string>();
  #files: FileSource;
  /** A server that was started again has forgotten which further files it had allowed. */
  #hasLostFile = false;
  /** The models of one file are mostly asked for in a row, so the file is parsed once for them all. */
  #last?: { key: string; file: OpenFile };
  #lastRef?: string;
  /** What the server has said, by model. */
  readonly #needs = new Map<string, Needs | undefined>();

  constructor(
    private readonly library: Library,
    private readonly onProgress: OnProgress,
  ) {
    this.#files = this.#createFiles();
  }

  /** Undefined for another program's file, which only shares an extension. */
  async listModels(path: string, recipe: Recipe): Promise<Contents | undefined> {
    const format = await identify(createJob(path, this.#optionsOf(path, recipe)));
    if (!format || format.kind === 'companion') return undefined;
    if (!mayHoldSeveral(format)) return { format: format.id, models: [] };
    if (path === this.library.only) await this.#askServer({ path });
    return { format: format.id, models: await listInnerModels(await this.#open(path, recipe)) };
  }

  /** The bytes that a model is read from, whether or not that succeeds. */
  async readBare({ path, select }: ModelRef, recipe: Recipe): Promise<BareFile> {
    const job = createJob(path, this.#optionsOf(path, recipe));
    const bare = await unwrapBytes(await readFile(job), job);
    const archive = bare.format?.kind === 'archive' && (await this.#open(path, recipe).then(mountOf, () => undefined));
    if (!archive) return bare;
    const entry = entryOf(archive, select);
    if (entry === undefined) return bare;
    const inner = forkJob(job, { files: archive.files, path: joinPath(archive.folder, entry) });
    return unwrapBytes(await readFile(inner), inner);
  }

  get imagePaths(): string[] {
    return [...this.library.files.keys()].filter(isImage);
  }

  /** Asking the server makes it read the model too, so that is left until something is found missing. */
  async read(ref: ModelRef, recipe: Recipe): Promise<ReadModel> {
    const key = JSON.stringify(ref);
    // Whoever opens a model again may have just edited it.
    if (key === this.#lastRef) this.#forget();
    this.#lastRef = key;
    if (this.library.looksFurther) await this.#askServer(ref);
    let model = await this.#readListed(ref, recipe);
    if (this.#hasLostFile) this.#needs.clear();
    if (allImages(model.scene).some(isMissing) && (await this.#askServer(ref))) {
      model = await this.#readListed(ref, recipe);
    }
    const { lightmapScale } = this.#needs.get(key) ?? {};
    for (const material of allMaterials(model.scene))
      material.lightmapScale &&= lightmapScale ?? material.lightmapScale;
    return model;
  }

  #createFiles(): FileSource {
    this.#hasLostFile = false;
    return libraryFiles(this.library, this.onProgress, (path, isFound) => {
      this.pathsRead.add(path);
      this.#hasLostFile ||= !isFound;
    });
  }

  async #readListed(ref: ModelRef, recipe: Recipe): Promise<ReadModel> {
    const { file: whole, target } = await withRules(await this.#open(ref.path, recipe), ref, recipe);
    const file = await openModel(whole);
    this.onProgress({ text: 'Building the model' });
    return { file, target, scene: await sceneOf(file) };
  }

  #optionsOf(path: string, recipe: Recipe): LoadOptions & { files: FileSource } {
    return { ...optionsIn(recipe, { path }), limits: this.library.options.limits, files: this.#files };
  }

  async #open(path: string, recipe: Recipe): Promise<OpenFile> {
    const options = this.#optionsOf(path, recipe);
    const key = JSON.stringify([path, options]);
    if (this.#last?.key !== key) {
      this.#last = undefined;
      this.#last = { key, file: await openInput(path, options) };
    }
    const { file } = this.#last;
    await mountOf(file);
    const report = new Reporter();
    report.addAll(file.job.report.diagnostics);
    return { ...file, job: forkJob(file.job, { report }) };
  }

  /** Whether that brought any new file. */
  async #askServer(ref: ModelRef): Promise<boolean> {
    const { needsUrl, urlPrefix, files } = this.library;
    const key = JSON.stringify(ref);
    if (!needsUrl || this.#needs.has(key)) return false;
    this.onProgress({ text: 'Looking for textures' });
    const query = new URLSearchParams({ path: ref.path, ...(ref.select !== undefined && { select: ref.select }) });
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
    this.#files = this.#createFiles();
    this.#last = undefined;
  }
}
