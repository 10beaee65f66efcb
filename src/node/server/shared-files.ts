// Which of the user's files the page may have. A request is looked up in a table, and is never joined to a path.

import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { createQueue } from '../../core/collections.js';
import { isAtOrBelow } from '../../core/files/boundary.js';
import { cachedFiles } from '../../core/files/cached-files.js';
import { type FileSource, listFolder } from '../../core/files/file-source.js';
import { folderOf, joinPath } from '../../core/files/paths.js';
import { walkFolder } from '../../core/files/walk.js';
import { attempt } from '../../core/recover.js';
import { decodeTextFile } from '../../core/text/text.js';
import { isImage } from '../../image/formats.js';
import { pathsInOptions } from '../../pipeline/options.js';
import type { LoadOptions } from '../../pipeline/table.js';
import { ModelBrowser } from '../../run/browser.js';
import { GameFinder } from '../../run/game-data/finder.js';
import type { Listing, Needs } from '../../run/listing.js';
import type { ModelRef } from '../../run/model-refs.js';
import { type Recipe, readRecipe, rulesFor } from '../../run/recipe.js';
import { diskFiles, toSourcePath } from '../disk.js';
import { realPathOf } from '../real-path.js';
import { statOf } from '../stat.js';
import { type Trace, traceModel } from './trace.js';

/** As paths from the folder. Hidden entries are passed over, and links to folders are not followed. */
export function filesBelow(folder: string): Promise<string[]> {
  return walkFolder(diskFiles(), folder, {
    skips: ({ name, link }) => name.startsWith('.') || link !== undefined,
    onFault: () => {},
  });
}

/** Whether a path, with its links resolved, leads into a folder and through no hidden entry. */
function leadsInto(realFolder: string, path: string): boolean {
  const below = relative(realFolder, realPathOf(path));
  // ".." starts with a dot, as hidden entries do.
  return !isAbsolute(below) && !below.split(sep).some((name) => name.startsWith('.'));
}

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
  #learnt?: Recipe;
  #browser?: ModelBrowser;
  /** One model is loaded at a time, so that each one's files are told apart. */
  readonly #enqueue = createQueue();

  /** `target` is a file or a folder that exists. */
  constructor(
    target: string,
    private readonly options: LoadOptions,
    private readonly recipePath?: string,
  ) {
    const path = toSourcePath(target);
    this.#only = statOf(path)?.isDirectory() ? undefined : path;
    this.#folder = this.#only ? toSourcePath(dirname(path)) : path;
    this.#realFolder = realPathOf(this.#folder);
  }

  /** Looks at the disk afresh, so that reloading the page shows new files and the recipe as it is. */
  async list(): Promise<Omit<Listing, 'urlPrefix'>> {
    const { options } = this;
    const recipe = await this.#readRecipe();
    const only = this.#only;
    const found = only ? [] : (await filesBelow(this.#folder)).map((path) => joinPath(this.#folder, path));
    const named = [...(only ? [only] : []), ...pathsInOptions(options)];
    const paths = [...new Set([...found.filter((path) => this.#isInside(path)), ...named])];
    this.#learnt = await this.#learnLooks(paths);
    this.#browser = undefined;
    return {
      name: basename(only ?? this.#folder) || this.#folder,
      root: this.#folder,
      paths: paths.filter((path) => this.#allow(path)),
      only,
      looksFurther: Boolean(only || recipe) || named.some((path) => !this.#isInside(path)),
      options,
      learnt: this.#learnt,
      recipe,
    };
  }

  /** Allows a model's companions inside the folder or its game's, what its rules name, and its textures anywhere. */
  async needsOf({ path, select }: ModelRef, afresh = false): Promise<Needs | undefined> {
    if (!this.#locate(path)) return undefined;
    if (afresh) this.#browser = undefined;
    const traced = this.#enqueue(() => this.#trace({ path, select }));
    const { read, used, named, textures, gameFolders, isBare, lightmapScale } = await traced;
    const offered = isBare && this.#only ? await this.#imagesBeside(path) : [];
    const inside = [...read, ...offered].filter((file) => this.#isInside(file));
    const inGame = gameFolders.map(realPathOf).flatMap((folder) => used.filter((file) => leadsInto(folder, file)));
    const paths = new Set([...inside, ...inGame, ...named, ...textures.keys()].filter((file) => this.#allow(file)));
    const withholdsAny = read.some((file) => !paths.has(file));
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

  /** The scripts of a game that is larger than the folder are not served, so the page is given what they say. */
  async #learnLooks(paths: string[]): Promise<Recipe | undefined> {
    const { root, gameData, limits } = this.options;
    if (root === undefined || gameData === false || !statOf(root)?.isDirectory()) return undefined;
    if (!this.#only && isAtOrBelow(this.#folder, root)) return undefined;
    const game = await new GameFinder({ limits }).inFolder(cachedFiles(diskFiles('.', this.options)), root);
    return game && { ...game, rules: paths.flatMap((path) => rulesFor(game, path)) };
  }

  #trace(ref: ModelRef): Promise<Trace> {
    const disk = diskFiles('.', this.options);
    // The search of a whole game must not follow links out of it.
    const entries: FileSource['entries'] = async (folder) =>
      (await disk.entries?.(folder))?.filter(({ link }) => !link) ?? [];
    const defaults = this.#only ? {} : { root: this.#folder };
    this.#browser ??= new ModelBrowser(
      { ...disk, entries },
      { defaults, overrides: this.options, learnt: this.#learnt },
    );
    return traceModel(this.#browser, ref, this.#recipe ?? { folder: '', rules: [] });
  }

  /** The user chooses among them for a model that names none. */
  async #imagesBeside(model: string): Promise<string[]> {
    const names = await listFolder(diskFiles(), folderOf(model));
    return names.filter((name) => isImage(name)).map((name) => joinPath(folderOf(model), name));
  }

  /** Where an allowed file is. One that has since been replaced by a link is allowed no longer. */
  #locate(path: string): string | undefined {
    const real = this.#allowed.get(path);
    return real !== undefined && statOf(path) && real === realPathOf(path) ? real : undefined;
  }

  #isInside(path: string): boolean {
    return leadsInto(this.#realFolder, path);
  }

  #allow(path: string): boolean {
    if (!statOf(path)?.isFile()) return false;
    this.#allowed.set(path, realPathOf(path));
    return true;
  }
}
