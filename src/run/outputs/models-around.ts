// Which images the models around an output show: the one that it replaces, and those that must stay as they look.

import { getOrCreate } from '../../core/collections.js';
import { MOST_FOLDERS_ABOVE } from '../../core/files/boundary.js';
import { CachedFiles, cachedFiles } from '../../core/files/cached-files.js';
import { type FileSource, listFolder } from '../../core/files/file-source.js';
import {
  extensionOf,
  folderOf,
  foldersAbove,
  foldPath,
  isAbsolutePath,
  isBelow,
  joinPath,
  pathSegments,
} from '../../core/files/paths.js';
import { attempt } from '../../core/recover.js';
import { isImage } from '../../image/formats.js';
import { formatsWithExtension } from '../../pipeline/detect.js';
import { openInput } from '../../pipeline/input.js';
import { isMissing } from '../../scene/materials/images.js';
import { allMaterials, texturesOf } from '../../scene/traverse.js';
import type { SceneImage, Texture } from '../../scene/types.js';
import { foldedStemOf, type TextureWish } from '../../textures/output.js';
import type { Site } from './plan.js';

/** A folder with more below it than this is no part of the game, unless it was named as the root. */
const MOST_ENTRIES = 20_000;

const isModel = (name: string): boolean => formatsWithExtension(name).some(({ kind }) => kind === 'model');

/** What a run has learnt of the files that it found among its outputs. What it writes itself is in its plan. */
class Findings {
  readonly files: CachedFiles;
  readonly stems = new Map<string, Promise<Set<string>>>();
  readonly models = new Map<string, Promise<string[] | undefined>>();

  constructor(given: FileSource) {
    // These lookups stay out of the ledger, or each model would depend on all the others.
    this.files = new CachedFiles(cachedFiles(given).source);
  }
}

export class ModelsAround {
  readonly #found: Findings;
  readonly #root?: string;
  /** Matches the text of a model that may name one of the wishes. Absent where the text would not tell. */
  readonly #mention?: RegExp;
  #replaced?: Promise<Texture[]>;

  constructor(
    private readonly site: Site,
    wishes: TextureWish[],
  ) {
    this.#found = site.cache.store(site.plan, () => new Findings(site.files));
    const root = wishes[0]?.root;
    this.#root = root !== undefined && isBelow(root, site.output) ? joinPath(root) : undefined;
    const words = wishes.map(({ path }) => /[a-z\d]+/.exec(foldedStemOf(path))?.[0] ?? '');
    // A batch opens each model once for all its outputs.
    if (site.isAlone) this.#mention = new RegExp([...new Set(words)].join('|'), 'i');
  }

  /** The textures of the model that the output replaces. */
  replaced(): Promise<Texture[]> {
    const { files, output } = this.site;
    const open = async (): Promise<Texture[]> =>
      (await attempt(() => files.read(output))) ? this.#texturesOf(output, () => true) : [];
    this.#replaced ??= open();
    return this.#replaced;
  }

  /** What the other models in the output's folder show under the stem of `path`. An image that is not found is missing. */
  async shownBeside(path: string): Promise<SceneImage[]> {
    const folder = folderOf(this.site.output);
    const shown: SceneImage[] = [];
    for (const name of (await listFolder(this.#found.files, folder)).filter(isModel))
      shown.push(...(await this.#shownBy(joinPath(folder, name), path)));
    return [...new Map(shown.map((image) => [image.path, image])).values()];
  }

  /** Whether another model of the game shows one of these images, which have one stem. */
  async isShownElsewhere(paths: string[]): Promise<boolean> {
    const folded = paths.map(foldPath);
    // Without a root the search is short, and the game may well find what it misses.
    const mayBeOne = ({ path }: SceneImage): boolean =>
      path === undefined ? this.#root === undefined : folded.includes(foldPath(path));
    for (const model of await this.#modelsOfGame())
      if ((await this.#shownBy(model, paths[0])).some(mayBeOne)) return true;
    return false;
  }

  async #shownBy(model: string, path: string): Promise<SceneImage[]> {
    if (!(await this.#names(model, path))) return [];
    const hasStem = (name: string): boolean => foldedStemOf(name) === foldedStemOf(path);
    return (await this.#texturesOf(model, hasStem)).map(({ image }) => image).filter(({ name }) => hasStem(name));
  }

  /** Where no root is given, the game is taken to end where a texture's name can no longer lead. */
  async #modelsOfGame(): Promise<string[]> {
    if (this.#root !== undefined) return (await this.#modelsBelow(this.#root, Infinity)) ?? [];
    let models: string[] = [];
    for (const [steps, folder] of foldersAbove(folderOf(this.site.output))
      .slice(0, MOST_FOLDERS_ABOVE + 1)
      .entries()) {
      const isTop = isAbsolutePath(folder) && pathSegments(folder).length < 2;
      const isOutside = isTop || this.#found.files.isHomeOrAbove?.(folder);
      const more = steps > 0 && isOutside ? undefined : await this.#modelsBelow(folder, MOST_ENTRIES);
      if (!more) break;
      models = more;
    }
    return models;
  }

  /** Undefined if there are more than `most` files and folders. */
  #modelsBelow(top: string, most: number): Promise<string[] | undefined> {
    const { files, models } = this.#found;
    return getOrCreate(models, `${most} ${top}`, async () => {
      const found: string[] = [];
      const folders = [top];
      let count = 0;
      for (const folder of folders) {
        const entries = await attempt(async () =>
          files.entries
            ? files.entries(folder)
            : (await listFolder(files, folder)).map((name) => ({ name, kind: undefined, link: undefined })),
        );
        for (const { name, kind, link } of entries ?? []) {
          if (++count > most) return undefined;
          if (name.startsWith('.') || link === 'loop' || isImage(name)) continue;
          if (kind !== 'folder' && isModel(name)) found.push(joinPath(folder, name));
          else if (kind !== 'file') folders.push(joinPath(folder, name));
        }
      }
      return found;
    });
  }

  async #names(model: string, image: string): Promise<boolean> {
    const { output, plan } = this.site;
    if (foldPath(model) === foldPath(output) || plan.at(model)) return false;
    const stems = getOrCreate(this.#found.stems, model, async () => {
      const textures = (await this.#mayNameWish(model)) ? await this.#texturesOf(model, () => false, false) : [];
      return new Set(textures.flatMap(({ image }) => (isMissing(image) ? foldedStemOf(image.name) : [])));
    });
    return (await stems).has(foldedStemOf(image));
  }

  /** Most models can be ruled out by their text, which is much quicker than opening them. */
  async #mayNameWish(model: string): Promise<boolean> {
    const bytes = this.#mention && (await attempt(() => this.#found.files.read(model)));
    if (!bytes || bytes.length > 2 ** 28) return true;
    const text = new TextDecoder().decode(bytes);
    const isCompressedOrWide = /^xof ....[tb]zip|^\ufffd\ufffd/.test(text.slice(0, 12));
    return isCompressedOrWide || (this.#mention as RegExp).test(text);
  }

  /** Only the images that `isWanted` are read, and the others are missing. One that does not open has no textures. */
  async #texturesOf(path: string, isWanted: (image: string) => boolean, searches = true): Promise<Texture[]> {
    const { files } = this.#found;
    const readBuffer: FileSource['read'] = async (each) =>
      each === path || extensionOf(each) === '.bin' ? files.read(each) : undefined;
    const read: FileSource['read'] = async (each) => (isImage(each) && !isWanted(each) ? undefined : files.read(each));
    const source = searches ? { files, root: this.#root } : { files: { read: readBuffer } };
    const open = async (): Promise<Texture[]> => {
      const { codec, document, job } = await openInput(path, { ...source, limits: this.site.limits });
      if (!('toScene' in codec)) return [];
      const scene = await codec.toScene(document, searches ? { ...job, files: { ...job.files, read } } : job);
      return allMaterials(scene).flatMap(texturesOf);
    };
    return (await attempt(open)) ?? [];
  }
}
