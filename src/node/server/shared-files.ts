// Which of the user's files the page may have. A request is looked up in a table, and is never joined to a path.

import { realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import type { FileSource } from '../../core/files/file-source.js';
import { listFolder } from '../../core/files/file-source.js';
import { folderOf, joinPath } from '../../core/files/paths.js';
import { walkFolder } from '../../core/files/walk.js';
import { attempt } from '../../core/recover.js';
import { decodeTextFile } from '../../core/text/text.js';
import { isImage } from '../../image/formats.js';
import { sceneOf } from '../../pipeline/load.js';
import { pathsInOptions } from '../../pipeline/options.js';
import type { LoadOptions } from '../../pipeline/table.js';
import { ModelBrowser, sceneWithOptions } from '../../run/browser.js';
import type { Listing, Needs } from '../../run/listing.js';
import type { ModelRef } from '../../run/model-refs.js';
import { type Recipe, readRecipe } from '../../run/recipe.js';
import { isMissing } from '../../scene/materials/images.js';
import { allImages, allMaterials } from '../../scene/traverse.js';
import type { Scene } from '../../scene/types.js';
import { diskFiles, toSourcePath } from '../disk.js';
import { statOf } from '../stat.js';

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

/** As paths from the folder. Hidden entries are passed over, and links to folders are not followed. */
export function filesBelow(folder: string): Promise<string[]> {
  return walkFolder(diskFiles(), folder, {
    skips: ({ name, link }) => name.startsWith('.') || link !== undefined,
    onFault: () => {},
  });
}

/** What loading a model took. */
interface Trace {
  read: string[];
  /** What the model's options name, other than textures. */
  named: string[];
  /** The files that decoded as images and that a material uses, on the disk or in an archive. */
  textures: Map<string, Uint8Array>;
  /** The model was read, and has no image that was found. */
  isBare?: boolean;
  lightmapScale?: number;
}

/** The options that make other images of a model's, and then those that replace its own. */
const IMAGE_CHANGES = [
  ['colorKey', 'alphaMode'],
  ['texture', 'surfaces'],
] as const;

export class SharedFiles {
  /** For each path that may be asked for, the file that it led to when it was allowed. */
  readonly #allowed = new Map<string, string>();
  /** Textures from an archive that is not itself served. */
  readonly #unpacked = new Map<string, Uint8Array>();
  readonly #folder: string;
  readonly #realFolder: string;
  readonly #only?: string;
  /** Only one that the user named: a folder's own must not widen what is served. */
  #recipe?: Recipe;
  #browser?: ModelBrowser;
  /** One model is loaded at a time, so that each one's files are told apart. */
  #turn: Promise<unknown> = Promise.resolve();

  /** `target` is a file or a folder that exists. */
  constructor(
    target: string,
    private readonly options: LoadOptions,
    private readonly recipePath?: string,
  ) {
    const path = toSourcePath(target);
    this.#only = statOf(path)?.isDirectory() ? undefined : path;
    this.#folder = this.#only ? toSourcePath(dirname(path)) : path;
    this.#realFolder = realpathSync(this.#folder);
  }

  /** Looks at the disk afresh, so that reloading the page shows new files and the recipe as it is. */
  async list(): Promise<Omit<Listing, 'urlPrefix'>> {
    const { options } = this;
    const recipe = await this.#readRecipe();
    const only = this.#only;
    this.#browser = undefined;
    const found = only ? [] : (await filesBelow(this.#folder)).map((path) => joinPath(this.#folder, path));
    const named = [...(only ? [only] : []), ...pathsInOptions(options)];
    const paths = [...new Set([...found.filter((path) => this.#isInside(path)), ...named])];
    return {
      name: basename(only ?? this.#folder) || this.#folder,
      root: this.#folder,
      paths: paths.filter((path) => this.#allow(path)),
      only,
      looksFurther: Boolean(only || recipe) || named.some((path) => !this.#isInside(path)),
      options,
      recipe,
    };
  }

  /** Allows a model's companions inside the folder, what its rules name, and its textures anywhere. */
  async needsOf({ path, select }: ModelRef, afresh = false): Promise<Needs | undefined> {
    if (!this.#locate(path)) return undefined;
    if (afresh) this.#browser = undefined;
    const traced = this.#turn.then(() => this.#trace({ path, select }));
    this.#turn = traced.catch(() => {});
    const { read, named, textures, isBare, lightmapScale } = await traced;
    const offered = isBare && this.#only ? await this.#imagesBeside(path) : [];
    const inside = [...read, ...offered].filter((file) => this.#isInside(file));
    const paths = new Set([...inside, ...named, ...textures.keys()].filter((file) => this.#allow(file)));
    const withholdsAny = [...read].some((file) => !paths.has(file));
    const unpacked = withholdsAny ? [...textures].filter(([file]) => !paths.has(file)) : [];
    for (const [file, bytes] of unpacked) this.#unpacked.set(file, bytes);
    return { paths: [...paths, ...unpacked.map(([file]) => file)], lightmapScale };
  }

  /** The place on the disk of a file that may be served, or its bytes. */
  contentOf(path: string): string | Uint8Array | undefined {
    return this.#locate(path) ?? this.#unpacked.get(path);
  }

  /** The page tells what is wrong with a faulty one. */
  async #readRecipe(): Promise<Listing['recipe']> {
    if (this.recipePath === undefined) return undefined;
    const path = toSourcePath(this.recipePath);
    const bytes = await attempt(() => diskFiles('.', this.options).read(path));
    this.#recipe = bytes && attempt(() => readRecipe(bytes, path));
    return { path, text: bytes && decodeTextFile(bytes) };
  }

  /** A model that fails gives what was read so far. The page will meet the same fault, and tell the user. */
  async #trace(ref: ModelRef): Promise<Trace> {
    const disk = diskFiles('.', this.options);
    // The search of a whole game must not follow links out of it.
    const entries: FileSource['entries'] = async (folder) =>
      (await disk.entries?.(folder))?.filter(({ link }) => !link) ?? [];
    this.#browser ??= new ModelBrowser({ ...disk, entries }, this.options, this.#only ? {} : { root: this.#folder });
    const browser = this.#browser;
    const trace: Omit<Trace, 'read'> = { named: [], textures: new Map() };
    const noteTextures = (scene: Scene): void => {
      for (const { path, bytes } of allImages(scene)) if (path && bytes) trace.textures.set(path, bytes);
    };
    const read = await browser.filesReadBy(async () => {
      const recipe = this.#recipe ?? { folder: '', rules: [] };
      await attempt(() => browser.modelsIn(ref.path, recipe));
      const { file } = await browser.open(ref, recipe);
      trace.named = pathsInOptions({ ...file.job.options, texture: undefined });
      const scene = await sceneOf(file);
      noteTextures(scene);
      // The page needs the images that a rule changes or replaces too, since a saved model records them.
      const options = { ...file.job.options };
      for (const names of IMAGE_CHANGES.filter((each) => each.some((name) => options[name]))) {
        for (const name of names) delete options[name];
        noteTextures(await sceneWithOptions(file, options));
      }
      trace.isBare = allImages(scene).every(isMissing);
      trace.lightmapScale = allMaterials(scene).find(({ lightmapScale }) => lightmapScale !== undefined)?.lightmapScale;
    });
    return { ...trace, read };
  }

  /** The user chooses among them for a model that names none. */
  async #imagesBeside(model: string): Promise<string[]> {
    const names = await listFolder(diskFiles(), folderOf(model));
    return names.filter((name) => isImage(name)).map((name) => joinPath(folderOf(model), name));
  }

  /** Where an allowed file is. One that has since been replaced by a link is allowed no longer. */
  #locate(path: string): string | undefined {
    const real = this.#allowed.get(path);
    return real !== undefined && real === realPathOf(path) ? real : undefined;
  }

  #isInside(path: string): boolean {
    const real = realPathOf(path);
    if (real === undefined) return false;
    const below = relative(this.#realFolder, real);
    // ".." starts with a dot, as hidden entries do.
    return !isAbsolute(below) && !below.split(sep).some((name) => name.startsWith('.'));
  }

  #allow(path: string): boolean {
    const real = realPathOf(path);
    if (real === undefined || !statOf(real)?.isFile()) return false;
    this.#allowed.set(path, real);
    return true;
  }
}
