import { contentKey, crc32 } from '../core/binary/bytes.js';
import { getOrCreate } from '../core/collections.js';
import { quote } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, foldPath, joinPath, safeFileName, withoutExtension } from '../core/files/paths.js';
import { UniqueNames } from '../core/text/names.js';
import { encodeImage } from '../image/codec.js';
import { detectImageFormat, IMAGE_EXTENSIONS, isWritable, type WritableImageFormat } from '../image/formats.js';
import type { RgbaImage } from '../image/rgba.js';
import { SCENE } from '../scene/codes.js';
import { isMissing, pixelsOf } from '../scene/materials/images.js';
import type { SceneImage } from '../scene/types.js';
import {
  hasExtensionIn,
  mayDisplace,
  type Namesake,
  namesakesIn,
  type SiteContext,
  showsImage,
  siteOf,
} from './site.js';

export interface TextureOutputOptions {
  folder: string;
  /** By default, the format that the image's name implies, or else the one that it is in. */
  format?: WritableImageFormat;
  /** For a game that looks textures up by their stems: its further folders, and its extensions, in its order. */
  alsoFoundIn?: { folders: string[]; extensions: string[] };
  /** Whether the game keeps the folder for this model alone, or any model anywhere may refer to what is in it. */
  folderIs?: 'private' | 'shared';
  /** Fits the pixels to the game, when a file has to be encoded. */
  prepare?: (pixels: RgbaImage, image: SceneImage) => RgbaImage;
}

/** An image on its way into a file. */
interface NewTexture {
  image: SceneImage;
  extension: string;
  encode(): Promise<Uint8Array>;
}

/** What a stem offers to a new texture. */
interface Offer {
  stem: string;
  /** Where it would be written. */
  path: string;
  /** The file that the name leads to, if that has the image already. */
  same?: Namesake;
  /** The different images with that stem. */
  rivals: Namesake[];
  /** Whether the game would take one of those before the new file. */
  isShadowed?: boolean;
}

export function splitImageName(name: string): [stem: string, extension: string] {
  const file = fileNameOf(name);
  const stem = IMAGE_EXTENSIONS.has(extensionOf(file)) ? withoutExtension(file) : file;
  return [stem, file.slice(stem.length)];
}

function naturalFormat(image: SceneImage): WritableImageFormat | 'jpeg' {
  const stored = image.bytes && detectImageFormat(image.bytes);
  const named = IMAGE_EXTENSIONS.get(extensionOf(image.name)) ?? stored ?? 'png';
  return isWritable(named) || (named === 'jpeg' && stored === 'jpeg') ? named : 'png';
}

/**
 * Makes the image files that go with a written model. A file that already has the pixels is left alone. Where a different
 * image has the name, the new one gets a mark of its content, as in "wall_3fa2c1.png", and so the same name in every run.
 */
export class TextureOutput {
  readonly files: OutputFile[] = [];
  readonly #names = new UniqueNames();
  readonly #added = new Map<SceneImage, Promise<string>>();

  constructor(
    private readonly context: SiteContext,
    private readonly options: TextureOutputOptions,
  ) {}

  /** Returns the file name by which the model should refer to the image; for a missing one, the name it came with. */
  add(image: SceneImage): Promise<string> {
    return getOrCreate(this.#added, image, async () => (isMissing(image) ? image.name : this.#write(image)));
  }

  async #write(image: SceneImage): Promise<string> {
    const format = this.options.format ?? naturalFormat(image);
    const [wanted, given] = splitImageName(image.name);
    const usual = format === 'jpeg' ? '.jpg' : `.${format}`;
    let encoded: Promise<Uint8Array> | undefined;
    const texture: NewTexture = {
      image,
      extension: IMAGE_EXTENSIONS.get(given.toLowerCase()) === format ? given : usual,
      encode: () => (encoded ??= this.#encode(image, format)),
    };
    // Stems stay apart whatever the extension, since some games look textures up by stem alone.
    const { stem, path, same } = await this.#choose(this.#names.take(safeFileName(wanted || 'texture')), texture);
    if (same) siteOf(this.context).kept.push({ path: same.path, content: same.content });
    else this.files.push({ path, bytes: await texture.encode() });
    const name = fileNameOf(same?.path ?? path);
    if (stem !== wanted)
      this.context.report.add(SCENE.TEXTURE_RENAMED, `${quote(image.name)} is written as ${quote(name)}.`);
    return name;
  }

  async #encode(image: SceneImage, format: WritableImageFormat | 'jpeg'): Promise<Uint8Array> {
    if (format === 'jpeg' || (image.bytes && detectImageFormat(image.bytes) === format))
      return image.bytes as Uint8Array;
    const pixels = (await pixelsOf(image, this.context.limits)) as RgbaImage;
    return encodeImage(this.options.prepare?.(pixels, image) ?? pixels, format);
  }

  async #choose(stem: string, texture: NewTexture): Promise<Offer> {
    const plain = await this.#offerOf(stem, texture);
    if (plain.rivals.length === 0) return plain;
    const mark = crc32(await texture.encode())
      .toString(16)
      .padStart(8, '0')
      .slice(2);
    const nextMarked = (): Promise<Offer> => this.#offerOf(this.#names.take(`${stem}_${mark}`), texture);
    let marked = await nextMarked();
    if (!marked.same && (await this.#mayDisplace(plain))) return plain;
    if (texture.image.path !== undefined) siteOf(this.context).rivals?.push(...plain.rivals.map(({ path }) => path));
    while (marked.rivals.length > 0) marked = await nextMarked();
    return marked;
  }

  async #mayDisplace({ stem, path, rivals, isShadowed }: Offer): Promise<boolean> {
    const { folderIs } = this.options;
    if (isShadowed || folderIs === 'shared') return false;
    const site = siteOf(this.context);
    return mayDisplace(rivals, path, stem, folderIs === 'private' ? { ...site, userOf: async () => 'output' } : site);
  }

  async #offerOf(stem: string, texture: NewTexture): Promise<Offer> {
    const { folder, alsoFoundIn } = this.options;
    const extension = texture.extension.toLowerCase();
    const tried = [...new Set([...(alsoFoundIn?.extensions ?? []), extension])];
    const here = await namesakesIn(this.context, folder, stem, tried);
    const namesakes = [...here];
    for (const other of alsoFoundIn?.folders ?? [])
      namesakes.push(...(await namesakesIn(this.context, other, stem, tried)));
    const wantedPath = joinPath(folder, stem + texture.extension);
    const path = here.find((file) => foldPath(file.path) === foldPath(wantedPath))?.path ?? wantedPath;
    const shown = namesakes.find((file) => hasExtensionIn(file, tried));
    const rivals: Namesake[] = [];
    for (const file of shown ? new Set([shown, ...namesakes]) : namesakes) {
      if (!(await this.#isSame(file, texture))) rivals.push(file);
      else if (file === shown) return { stem, path, same: file, rivals: [] };
    }
    const triedEarlier = tried.slice(0, tried.indexOf(extension));
    return { stem, path, rivals, isShadowed: here.some((file) => hasExtensionIn(file, triedEarlier)) };
  }

  /** A format that loses detail never gives the pixels back, but gives the same bytes each time. */
  async #isSame(file: Namesake, { image, extension, encode }: NewTexture): Promise<boolean> {
    if (await showsImage(file, image, this.context)) return true;
    return extensionOf(file.path) === extension.toLowerCase() && contentKey(await encode()) === file.content;
  }
}
