// All that a worker does for the page.

import { type Diagnostic, Reporter } from '../../src/core/diagnostics.js';
import type { Limits } from '../../src/core/limits.js';
import { selectedNames } from '../../src/formats/select.js';
import type { LoadOptions } from '../../src/formats/table.js';
import type { DgcDocument } from '../../src/formats/totemtech/document/types.js';
import type { LodDetails } from '../../src/formats/totemtech/game/lod-details.js';
import type { OpenFile } from '../../src/pipeline/open.js';
import { pixelsOf } from '../../src/scene/images.js';
import { type SceneSummary, summarizeScene } from '../../src/scene/summary.js';
import { allImages } from '../../src/scene/traverse.js';
import type { Json, Scene } from '../../src/scene/types.js';
import type { InnerModel } from '../library/entries.js';
import type { Library, ModelRef } from '../library/library.js';
import { type DocumentRow, DocumentRows } from './document-rows.js';
import { ModelReader, type ReadModel } from './model-reader.js';
import type { OnProgress } from './progress.js';
import { type Download, type SaveFormat, type SaveRequest, saveModel } from './saving.js';
import type { ThumbnailPainter } from './thumbnails.js';

export interface OpenedModel extends Pick<SceneSummary, 'counts' | 'bounds'> {
  /** Each image that was found has its `pixels`. */
  scene: Scene;
  format: SaveFormat;
  details: Record<string, Json>;
  lod?: LodDetails;
  diagnostics: Diagnostic[];
}

async function decodeImages(scene: Scene, limits: Limits, onProgress: OnProgress): Promise<void> {
  const images = allImages(scene);
  for (const [i, image] of images.entries()) {
    onProgress({ text: 'Decoding textures', fraction: i / images.length });
    image.pixels = await pixelsOf(image, limits);
  }
}

async function lodOf({ format, document, job }: OpenFile): Promise<LodDetails | undefined> {
  const [select] = selectedNames(job.options);
  if (select === undefined || format.id !== 'dgc') return undefined;
  const { describeLod } = await import('../../src/formats/totemtech/game/lod-details.js');
  return describeLod(document as DgcDocument, select, { ...job, report: new Reporter() });
}

function needed<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`No ${what} is open.`);
  return value;
}

export class Service {
  #reader?: ModelReader;
  #current?: ReadModel & { rows: DocumentRows };
  #painter?: ThumbnailPainter;

  constructor(private readonly onProgress: OnProgress) {}

  setLibrary(library: Library): void {
    this.#reader = new ModelReader(library, this.onProgress);
    this.#current = undefined;
  }

  listModels(path: string): Promise<InnerModel[] | undefined> {
    return needed(this.#reader, 'folder').listModels(path);
  }

  async thumbnail(ref: ModelRef): Promise<Blob | undefined> {
    const { scene } = await needed(this.#reader, 'folder').read(ref);
    this.#painter ??= new (await import('./thumbnails.js')).ThumbnailPainter();
    return this.#painter.paint(scene);
  }

  /** The model stays here as well, for `documentRows` and `save`. */
  async open(ref: ModelRef, options: LoadOptions): Promise<OpenedModel> {
    this.#current = undefined;
    const { file, scene } = await needed(this.#reader, 'folder').read(ref, options);
    const { format, codec, document, job } = file;
    this.#current = { file, scene, rows: new DocumentRows(document) };
    await decodeImages(scene, job.limits, this.onProgress);
    const { counts, bounds } = summarizeScene(scene);
    return {
      scene,
      counts,
      bounds,
      format: { id: format.id, title: format.title },
      details: (await codec.describe?.(document, job)) ?? {},
      lod: await lodOf(file),
      diagnostics: job.report.diagnostics,
    };
  }

  documentRows(handle: number): DocumentRow[] {
    return needed(this.#current, 'model').rows.below(handle);
  }

  save(stem: string, request: SaveRequest): Promise<Download> {
    return saveModel(needed(this.#current, 'model'), stem, request);
  }
}
