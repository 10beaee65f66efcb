import { areEqual, getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { type FileSource, findFile, type OutputFile } from '../core/file-source.js';
import { UniqueNames } from '../core/names.js';
import { extensionOf, fileNameOf, joinPath, safeFileName, withoutExtension } from '../core/paths.js';
import { decodeImage, encodeImage } from '../image/codec.js';
import { detectImageFormat, IMAGE_EXTENSIONS, isWritable, type WritableImageFormat } from '../image/formats.js';
import { fillUnusedAlpha, type RgbaImage } from '../image/rgba.js';
import { SCENE } from './codes.js';
import { equalPixels, isMissing, pixelsOf } from './images.js';
import type { SceneImage } from './types.js';

export interface TextureOutputOptions {
  folder: string;
  /** By default, the format that the image's name implies, or else the one that it is in. */
  format?: WritableImageFormat;
  /** Further places where a file with the same stem and pixels makes writing needless. */
  alsoFoundIn?: { folders: string[]; extensions: string[] };
  /** Fits the pixels to the game, when a file has to be encoded. */
  prepare?: (pixels: RgbaImage, image: SceneImage) => RgbaImage;
}

function splitImageName(name: string): [stem: string, extension: string] {
  const file = fileNameOf(name);
  const stem = IMAGE_EXTENSIONS.has(extensionOf(file)) ? withoutExtension(file) : file;
  return [stem, file.slice(stem.length)];
}

function naturalFormat(image: SceneImage): WritableImageFormat | 'jpeg' {
  const stored = image.bytes && detectImageFormat(image.bytes);
  const named = IMAGE_EXTENSIONS.get(extensionOf(image.name)) ?? stored ?? 'png';
  return isWritable(named) || (named === 'jpeg' && stored === 'jpeg') ? named : 'png';
}

/** Makes the image files that go with a written model. A file that already has the pixels is left alone. */
export class TextureOutput {
  readonly files: OutputFile[] = [];
  readonly #names = new UniqueNames();
  readonly #added = new Map<SceneImage, Promise<string>>();

  constructor(
    private readonly context: Context & { files: FileSource },
    private readonly options: TextureOutputOptions,
  ) {}

  /** Returns the file name by which the model should refer to the image; for a missing one, the name it came with. */
  add(image: SceneImage): Promise<string> {
    return getOrCreate(this.#added, image, async () => (isMissing(image) ? image.name : this.#write(image)));
  }

  async #write(image: SceneImage): Promise<string> {
    const { files, limits, report } = this.context;
    const { folder, alsoFoundIn, prepare = (same) => same } = this.options;
    const format = this.options.format ?? naturalFormat(image);
    const [wanted, given] = splitImageName(image.name);
    const usual = format === 'jpeg' ? '.jpg' : `.${format}`;
    const extension = IMAGE_EXTENSIONS.get(given.toLowerCase()) === format ? given : usual;
    // Stems stay apart whatever the extension, since some games look textures up by stem alone.
    const stem = this.#names.take(safeFileName(wanted || 'texture'));
    if (stem !== wanted)
      report.add(SCENE.TEXTURE_RENAMED, `${quote(image.name)} is written as ${quote(stem + extension)}.`);

    const pixels = async (): Promise<RgbaImage> => (await pixelsOf(image, limits)) as RgbaImage;
    for (const place of [folder, ...(alsoFoundIn?.folders ?? [])]) {
      for (const other of new Set([extension, ...(alsoFoundIn?.extensions ?? [])])) {
        const existing = await findFile(files, place, stem + other);
        if (!existing) continue;
        const isSame =
          (image.bytes && areEqual(image.bytes, existing.bytes)) || (await this.#shows(existing.bytes, await pixels()));
        if (isSame) return fileNameOf(existing.path);
      }
    }
    const isAsStored = format === 'jpeg' || (image.bytes && detectImageFormat(image.bytes) === format);
    const bytes = isAsStored ? (image.bytes as Uint8Array) : await encodeImage(prepare(await pixels(), image), format);
    const path = (await findFile(files, folder, stem + extension))?.path ?? joinPath(folder, stem + extension);
    this.files.push({ path, bytes });
    return fileNameOf(path);
  }

  async #shows(file: Uint8Array, pixels: RgbaImage): Promise<boolean> {
    try {
      const shown = await decodeImage(file, this.context.limits);
      return equalPixels(shown, shown.wasClear ? fillUnusedAlpha({ ...pixels, data: pixels.data.slice() }) : pixels);
    } catch (error) {
      if (error instanceof RelicmeshError) return false;
      throw error;
    }
  }
}
