// The image files that a written model wants. A writer only asks for them; the run gives them their names.

import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { quote } from '../core/diagnostics.js';
import type { FileContent, FoundFile } from '../core/files/file-source.js';
import { foldName } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, joinPath, safeFileName, withoutExtension } from '../core/files/paths.js';
import { UniqueNames } from '../core/text/names.js';
import { encodeImage } from '../image/codec.js';
import {
  detectImageFormat,
  IMAGE_EXTENSIONS,
  isImage,
  isWritable,
  type WritableImageFormat,
} from '../image/formats.js';
import type { RgbaImage } from '../image/rgba.js';
import { SCENE } from '../scene/codes.js';
import { isMissing, pixelsOf } from '../scene/materials/images.js';
import type { SceneImage } from '../scene/types.js';

/** A texture file that a model needs. Once its content is bytes it is plain data, so that a worker can make it. */
export interface TextureWish {
  /** Where the writer would have it. */
  path: string;
  /** A file that has these pixels already serves as well. */
  image: SceneImage;
  /** Absent for a missing image, which only needs a name that no other image has. */
  content?: FileContent;
  /** Whether the game keeps the folder for this model alone, or any model anywhere may refer to what is in it. */
  folderIs?: 'private' | 'shared';
  /** For a game that looks textures up by their stems: its further folders, and its extensions, in its order. */
  alsoFoundIn?: { folders: string[]; extensions: string[] };
  /** The images of its stem that the game finds in those folders, but that lie in its archives. */
  packed?: FoundFile[];
  /** Set for the texture of a lossless copy, which cannot change its name. */
  copy?: {
    /** Where it would stand if the output's surroundings mirrored the source's. */
    mirrored: string;
    /** The hashes of the images that shared its stem at the source, and may go on doing so. */
    namesakes: string[];
  };
  /** What the writer was told. If the run decides otherwise, the model is written once more. */
  told?: Partial<TextureName>;
}

/** How a model is to refer to a texture. */
export interface TextureName {
  name: string;
  /** False if a file that is there already serves. */
  isWritten: boolean;
}

/** The wishes of one output. `names` are the run's answers to the same wishes, when it is written once more. */
export interface TextureWishes {
  wishes: TextureWish[];
  names?: TextureName[];
}

export interface TextureOutputOptions extends Pick<TextureWish, 'folderIs' | 'alsoFoundIn'> {
  folder: string;
  /** By default, the format that the image's name implies, or else the one that it is in. */
  format?: WritableImageFormat;
  /** Fits the pixels to the game, when a file has to be encoded. */
  prepare?: (pixels: RgbaImage, image: SceneImage) => RgbaImage;
}

export function splitImageName(name: string): [stem: string, extension: string] {
  const file = fileNameOf(name);
  const stem = isImage(file) ? withoutExtension(file) : file;
  return [stem, file.slice(stem.length)];
}

function naturalFormat(image: SceneImage): WritableImageFormat | 'jpeg' {
  const stored = image.bytes && detectImageFormat(image.bytes);
  const named = IMAGE_EXTENSIONS.get(extensionOf(image.name)) ?? stored ?? 'png';
  return isWritable(named) || (named === 'jpeg' && stored === 'jpeg') ? named : 'png';
}

export class TextureOutput {
  readonly #stems = new UniqueNames();
  readonly #added = new Map<SceneImage, TextureName & { told: Partial<TextureName> }>();

  constructor(
    private readonly job: Context & { textureWishes: TextureWishes },
    private readonly options: TextureOutputOptions,
  ) {}

  /** Returns the file name by which the model should refer to the image; for a missing one, the name it came with. */
  add(image: SceneImage, packed?: FoundFile[]): string {
    return isMissing(image) ? image.name : getOrCreate(this.#added, image, () => this.#wishFor(image, packed)).name;
  }

  /** Whether an image that was added gets a new file. */
  isWritten(image: SceneImage): boolean {
    const added = this.#added.get(image);
    if (added) added.told.isWritten = added.isWritten;
    return added?.isWritten ?? false;
  }

  #wishFor(image: SceneImage, packed?: FoundFile[]): TextureName & { told: Partial<TextureName> } {
    const { folder, folderIs, alsoFoundIn, format = naturalFormat(image) } = this.options;
    const { wishes, names } = this.job.textureWishes;
    const [stem, given] = splitImageName(image.name);
    const usual = format === 'jpeg' ? '.jpg' : `.${format}`;
    const extension = IMAGE_EXTENSIONS.get(given.toLowerCase()) === format ? given : usual;
    // Stems stay apart whatever the extension, since some games look textures up by stem alone.
    const wanted = this.#stems.take(safeFileName(stem || 'texture')) + extension;
    const { name, isWritten } = names?.[wishes.length] ?? { name: wanted, isWritten: true };
    const told = { name };
    let encoded: Promise<Uint8Array> | undefined;
    const content = (): Promise<Uint8Array> => (encoded ??= this.#encode(image, format));
    wishes.push({ path: joinPath(folder, wanted), image, content, folderIs, alsoFoundIn, packed, told });
    if (foldName(withoutExtension(name)) !== foldName(stem)) {
      const message = `${quote(image.name)} is written as ${quote(name)}.`;
      this.job.report.add(SCENE.TEXTURE_RENAMED, message, { subjects: [image.name] });
    }
    return { name, isWritten, told };
  }

  async #encode(image: SceneImage, format: WritableImageFormat | 'jpeg'): Promise<Uint8Array> {
    if (format === 'jpeg' || (image.bytes && detectImageFormat(image.bytes) === format))
      return image.bytes as Uint8Array;
    const pixels = (await pixelsOf(image, this.job.limits)) as RgbaImage;
    return encodeImage(this.options.prepare?.(pixels, image) ?? pixels, format);
  }
}
