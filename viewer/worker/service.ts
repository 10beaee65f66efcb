// All that a worker does for the page.

import type { Clip, Diagnostic, FieldPath, Json, LoadOptions, Recipe, RgbaImage, Scene, SceneSummary } from 'relicmesh';
import { Reporter } from 'relicmesh';
import { allImages, clipDuration, summarizeScene } from 'relicmesh/scene';
import type { BrowsedModel, Context, LodDetails, ModelRef, ModelTarget } from 'relicmesh/toolkit';
import { readablePixelsOf } from 'relicmesh/toolkit';
import type { Trait } from '../library/entries.js';
import type { Library, PickedFiles } from '../library/library.js';
import { type Additions, additionsAmong, type Expectation } from './additions.js';
import { Anatomy, type AnatomySummary } from './anatomy.js';
import type { ConvertReport, ConvertRequest } from './convert/convert-all.js';
import type { DocumentRow } from './document-rows.js';
import { faultOfImage, hasImagesOnOffer, imagesFor, previewOf } from './images.js';
import type { Lacks } from './lacks.js';
import { type Contents, ModelReader } from './model-reader.js';
import type { OnProgress } from './progress.js';
import { type Download, type SaveFormat, type SaveRequest, saveModel } from './saving.js';
import type { Span } from './span-tree.js';
import type { ThumbnailPainter } from './thumbnails.js';
import { uncutClips } from './uncut-clips.js';

export interface OpenedModel extends Pick<SceneSummary, 'counts' | 'bounds'> {
  /** Each image that was found has its `pixels`. */
  scene: Scene;
  format: SaveFormat;
  details: Record<string, Json>;
  lod?: LodDetails;
  diagnostics: Diagnostic[];
  /** The clips that others were cut from. They move the scene's nodes, but are no part of it. */
  uncut: Clip[];
  target: ModelTarget;
  /** As the recipe gave them. */
  options: LoadOptions;
  lacks: Lacks;
  hasImagesOnOffer: boolean;
  /** The files that have been read since the library last changed. */
  pathsRead: Set<string>;
}

async function decodeImages(scene: Scene, job: Context, onProgress: OnProgress): Promise<void> {
  const images = allImages(scene);
  for (const [i, image] of images.entries()) {
    onProgress({ text: 'Decoding textures', fraction: i / images.length });
    image.pixels = await readablePixelsOf(image, job);
  }
}

function needed<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`No ${what} is open.`);
  return value;
}

export class Service {
  readonly #stopper = new AbortController();
  #library?: Library;
  #reader?: ModelReader;
  /** What was last asked for, even if it could not be read. */
  #asked?: { ref: ModelRef; recipe: Recipe };
  #current?: BrowsedModel;
  #anatomy?: Anatomy;
  #painter?: ThumbnailPainter;

  constructor(private readonly onProgress: OnProgress) {}

  setLibrary(library: Library): void {
    this.#library = library;
    this.#reader = new ModelReader(library, this.onProgress);
    this.#current = undefined;
  }

  listModels(path: string, recipe: Recipe, opensEntries: boolean): Promise<Contents | undefined> {
    return needed(this.#reader, 'folder').listModels(path, recipe, opensEntries);
  }

  additionsAmong(files: PickedFiles, expectation: Expectation): Promise<Additions | undefined> {
    return additionsAmong(files, expectation);
  }

  /** The files that a model would read in another library. The open model stays as it is. */
  pathsReadWith(library: Library, ref: ModelRef, recipe: Recipe): Promise<Set<string>> {
    return new ModelReader(library, this.onProgress).pathsReadBy(ref, recipe);
  }

  /** What the gallery shows of a model. */
  async survey(ref: ModelRef, recipe: Recipe, paints: boolean): Promise<{ traits: Trait[]; picture?: Blob }> {
    const reader = needed(this.#reader, 'folder');
    const model = await reader.read(ref, recipe);
    const traits: Trait[] = [];
    if (model.scene.clips.some((clip) => clipDuration(clip) > 0)) traits.push('animated');
    if (reader.lacksOf(model).names.length > 0) traits.push('missing-textures');
    if (!paints) return { traits };
    this.#painter ??= new (await import('./thumbnails.js')).ThumbnailPainter();
    return { traits, picture: await this.#painter.paint(model.scene) };
  }

  /** The model stays here as well, for `save`. */
  async open(ref: ModelRef, recipe: Recipe): Promise<OpenedModel> {
    const reader = needed(this.#reader, 'folder');
    this.#asked = { ref, recipe };
    this.#current = undefined;
    this.#anatomy = undefined;
    this.#current = await reader.read(ref, recipe);
    const { file, scene, target } = this.#current;
    const { format, codec, document, job } = file;
    await decodeImages(scene, job, this.onProgress);
    const { counts, bounds } = summarizeScene(scene);
    return {
      scene,
      counts,
      bounds,
      format: { id: format.id, title: format.title },
      details: (await codec.describe?.(document, job)) ?? {},
      lod: (await codec.describeModel?.(document, { ...job, report: new Reporter() })) as LodDetails | undefined,
      diagnostics: job.report.diagnostics,
      uncut: await uncutClips(this.#current),
      target,
      options: job.options,
      hasImagesOnOffer: hasImagesOnOffer(this.#current, reader.imagePaths),
      lacks: reader.lacksOf(this.#current),
      pathsRead: reader.pathsRead,
    };
  }

  async anatomy(): Promise<AnatomySummary> {
    const { ref, recipe } = needed(this.#asked, 'file');
    this.#anatomy = new Anatomy();
    const file = await needed(this.#reader, 'folder').readBare(ref, recipe);
    return this.#anatomy.read(file, (this.#current?.target ?? ref).select);
  }

  documentRows(handle: number): DocumentRow[] {
    return needed(this.#anatomy, 'file').rows.below(handle);
  }

  searchDocument(query: string): DocumentRow[] {
    return needed(this.#anatomy, 'file').rows.search(query);
  }

  spansOf(path: FieldPath, items?: DocumentRow['items']): Span[] {
    return needed(this.#anatomy, 'file').spansOf(path, items);
  }

  spanAt(offset: number): Span | undefined {
    return needed(this.#anatomy, 'file').spanAt(offset);
  }

  images(): string[] {
    return imagesFor(needed(this.#current, 'model'), needed(this.#reader, 'folder').imagePaths);
  }

  preview(path: string): Promise<RgbaImage | undefined> {
    return previewOf(needed(this.#current, 'model'), path);
  }

  faultOfImage(image: string | File): Promise<Diagnostic | undefined> {
    return faultOfImage(image, this.#current);
  }

  save(stem: string, request: SaveRequest): Promise<Download> {
    return saveModel(needed(this.#current, 'model'), stem, request);
  }

  /** Each conversion is given a new worker. */
  async convertAll(request: ConvertRequest): Promise<ConvertReport> {
    const library = needed(this.#library, 'folder');
    const { convertAll } = await import('./convert/convert-all.js');
    return convertAll(request, { library, signal: this.#stopper.signal, onProgress: this.onProgress });
  }

  stop(): void {
    this.#stopper.abort();
  }
}
