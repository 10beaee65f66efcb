import { RelicmeshError } from '../../core/diagnostics.js';
import { type FileSource, withCachedListings } from '../../core/files/file-source.js';
import { openModel } from '../../pipeline/archive.js';
import { modelNamesOf } from '../../pipeline/inspect.js';
import { sceneOf } from '../../pipeline/load.js';
import { openInput } from '../../pipeline/open.js';
import { pathsInOptions } from '../../pipeline/options.js';
import type { LoadOptions } from '../../pipeline/table.js';
import type { Recipe } from '../../run/recipe.js';
import { isMissing } from '../../scene/materials/images.js';
import { allImages, allMaterials } from '../../scene/traverse.js';
import { diskFiles } from '../disk.js';
import { optionsIn, type RuleTarget, withRules } from './recipe-options.js';

export interface Trace {
  /** Every file that was read. A model can name any file, so being here proves nothing about one. */
  read: Set<string>;
  /** What the model's options name, other than textures. */
  named: string[];
  /** The files that decoded as images and that a material uses, on the disk or in an archive. */
  textures: Map<string, Uint8Array>;
  /** The model was read, and has no image that was found. */
  isBare?: boolean;
  lightmapScale?: number;
}

/** Loads models from the disk, to learn which files that takes. A game's images are indexed once for them all. */
export class ModelTracer {
  readonly #files: FileSource;
  #read = new Set<string>();
  /** One model is traced at a time, since they share the source. */
  #turn: Promise<unknown> = Promise.resolve();

  /** The recipe wins over `defaults`, and `flags` over the recipe. */
  constructor(
    private readonly defaults: LoadOptions,
    private readonly recipe: Recipe,
    private readonly flags: LoadOptions,
  ) {
    const disk = diskFiles('.', flags);
    this.#files = withCachedListings({
      ...disk,
      read: async (path) => {
        const bytes = await disk.read(path);
        if (bytes) this.#read.add(path);
        return bytes;
      },
      // The search of a whole game must not wander out of it.
      entries: async (folder) => (await disk.entries?.(folder))?.filter(({ link }) => !link) ?? [],
    });
  }

  trace(model: RuleTarget): Promise<Trace> {
    const traced = this.#turn.then(() => this.#trace(model));
    this.#turn = traced.catch(() => {});
    return traced;
  }

  async #trace(model: RuleTarget): Promise<Trace> {
    const { defaults, recipe, flags } = this;
    this.#read = new Set();
    const trace: Trace = { read: this.#read, named: [], textures: new Map() };
    try {
      const options = { ...defaults, ...optionsIn(recipe, { path: model.path }), ...flags };
      const opened = await openInput(model.path, { ...options, files: this.#files });
      const { file } = await withRules(opened, model, recipe, flags);
      trace.named = pathsInOptions({ ...file.job.options, texture: undefined });
      await modelNamesOf(file);
      const scene = await sceneOf(await openModel(file));
      for (const { path, bytes } of allImages(scene)) if (path && bytes) trace.textures.set(path, bytes);
      trace.isBare = allImages(scene).every(isMissing);
      trace.lightmapScale = allMaterials(scene).find(({ lightmapScale }) => lightmapScale !== undefined)?.lightmapScale;
    } catch (error) {
      // The page will meet the same fault, and tell the user.
      if (!(error instanceof RelicmeshError)) throw error;
    }
    return trace;
  }
}
