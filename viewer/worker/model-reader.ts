import { Reporter } from '../../src/core/diagnostics.js';
import type { FileSource } from '../../src/core/file-source.js';
import type { LoadOptions } from '../../src/formats/table.js';
import type { Needs } from '../../src/node/server/types.js';
import { mountOf, openModel } from '../../src/pipeline/archive.js';
import { detectFormat } from '../../src/pipeline/detect.js';
import { sceneOf } from '../../src/pipeline/load.js';
import { forkJob, type OpenFile, openInput } from '../../src/pipeline/open.js';
import { isMissing } from '../../src/scene/images.js';
import { allImages, allMaterials } from '../../src/scene/traverse.js';
import type { Scene } from '../../src/scene/types.js';
import { type InnerModel, isSurelyModel } from '../library/entries.js';
import { type Library, type ModelRef, servedFiles } from '../library/library.js';
import { listInnerModels, mayHoldSeveral } from './inner-models.js';
import { libraryFiles } from './library-files.js';
import type { OnProgress } from './progress.js';

export interface ReadModel {
  /** For an archive's entry, that entry. */
  file: OpenFile;
  scene: Scene;
}

/** Reads the models of one library. */
export class ModelReader {
  #files: FileSource;
  /** The models of one file are mostly asked for in a row, so the file is parsed once for them all. */
  #last?: { key: string; file: OpenFile };
  #lastRef?: string;
  /** What the server has said, by model. */
  readonly #needs = new Map<string, Needs | undefined>();

  constructor(
    private readonly library: Library,
    private readonly onProgress: OnProgress,
  ) {
    this.#files = libraryFiles(library, onProgress);
  }

  /** Undefined for another program's file, which only shares an extension. */
  async listModels(path: string): Promise<InnerModel[] | undefined> {
    if (!isSurelyModel(path) && !(await this.#isKnown(path))) return undefined;
    if (!mayHoldSeveral(path)) return [];
    if (path === this.library.only) await this.#askServer({ path });
    return listInnerModels(await this.#open({ path }, {}));
  }

  /** Asking the server makes it read the model too, so that is left until something is found missing. */
  async read(ref: ModelRef, options: LoadOptions = {}): Promise<ReadModel> {
    const key = JSON.stringify(ref);
    // Whoever opens a model again may have just edited it.
    if (key === this.#lastRef) this.#forget();
    this.#lastRef = key;
    if (ref.path === this.library.only) await this.#askServer(ref);
    let model = await this.#readListed(ref, options);
    if (allImages(model.scene).some(isMissing) && (await this.#askServer(ref))) {
      model = await this.#readListed(ref, options);
    }
    const { lightmapScale } = this.#needs.get(key) ?? {};
    for (const material of allMaterials(model.scene))
      material.lightmapScale &&= lightmapScale ?? material.lightmapScale;
    return model;
  }

  async #isKnown(path: string): Promise<boolean> {
    const bytes = await this.#files.read(path);
    return bytes !== undefined && detectFormat(bytes, path) !== undefined;
  }

  async #readListed(ref: ModelRef, options: LoadOptions): Promise<ReadModel> {
    const file = await openModel(await this.#open(ref, options));
    this.onProgress({ text: 'Building the model' });
    return { file, scene: await sceneOf(file) };
  }

  async #open({ path, select }: ModelRef, given: LoadOptions): Promise<OpenFile> {
    const options = { ...this.library.options, ...given, select: undefined };
    const key = JSON.stringify([path, given]);
    if (this.#last?.key !== key) {
      this.#last = undefined;
      this.#last = { key, file: await openInput(path, { ...options, files: this.#files }) };
    }
    const { file } = this.#last;
    await mountOf(file);
    const report = new Reporter();
    report.addAll(file.job.report.diagnostics);
    return { ...file, job: forkJob(file.job, { report, options: { ...file.job.options, select } }) };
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
    if (added.length === 0) return false;
    for (const [path, url] of added) files.set(path, url);
    this.#forget();
    return true;
  }

  #forget(): void {
    this.#files = libraryFiles(this.library, this.onProgress);
    this.#last = undefined;
  }
}
