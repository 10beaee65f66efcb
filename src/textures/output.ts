// The image files that a written model wants. A writer only asks for them; the run gives them their names.

import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { quote } from '../core/diagnostics.js';
import type { FileContent, FoundFile } from '../core/files/file-source.js';
import { foldName } from '../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isContainedPath,
  joinPath,
  pathSegments,
  portablePath,
  safeFileName,
  withoutExtension,
} from '../core/files/paths.js';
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
import { isUnedited } from '../scene/materials/stored-names.js';
import type { SceneImage, StoredName, Texture } from '../scene/types.js';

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
  /** Set where the model's name for a texture is a path, which may have folders. */
  reference?: {
    /** The name that the game's model had for it. It is untrusted text, and decides no place of a file. */
    stored?: string;
    /** Whether `stored` led to an image, and whether the texture is known to be that one. */
    source?: 'unedited' | 'unknown';
    /** Whether `path` has the name of the file that `stored` led to. */
    isSameFile: boolean;
    /** Set if the user asked for the format of `path`, so that a file of another does not serve. */
    needsFormat: boolean;
  };
  /** The game's folder, where it is known. Any model in it may show an image that the texture would replace. */
  root?: string;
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

export interface TextureOutputOptions extends Pick<TextureWish, 'folderIs' | 'alsoFoundIn' | 'root'> {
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

/** The stem, as names are compared. */
export const foldedStemOf = (name: string): string => foldName(splitImageName(name)[0]);

/** Whether an image with this name may be that of the file, after glTF and Blender have made its name unique. */
export function isNamedAfter(name: string, file: string): boolean {
  const unnumbered = foldedStemOf(name.replace(/\.\d{3}$/, ''));
  return [foldedStemOf(name), unnumbered, unnumbered.replace(/_\d+$/, '')].includes(foldedStemOf(file));
}

/** The folders of a recorded file, if they are plain ones below the model's. */
function safeFoldersOf(file: string): string {
  const isPlain =
    isContainedPath(file) && !pathSegments(file).some((part) => part.startsWith('.') || part.length > 120);
  return isPlain ? portablePath(folderOf(file)) : '';
}

type Added = TextureName & { told: Partial<TextureName> };

export class TextureOutput {
  readonly #stems = new UniqueNames();
  readonly #added = new Map<SceneImage, Added>();
  /** By image, and then by stored name. */
  readonly #referenced = new Map<SceneImage, Map<string | undefined, Added>>();
  /** By image, and then by the path that it would like. Two names for one file get one file again. */
  readonly #paths = new Map<SceneImage, Map<string, string>>();

  constructor(
    private readonly job: Context & { textureWishes: TextureWishes; options?: { root?: string } },
    private readonly options: TextureOutputOptions,
  ) {}

  /** Returns the file name by which the model should refer to the image; for a missing one, the name it came with. */
  add(image: SceneImage, packed?: FoundFile[]): string {
    return isMissing(image) ? image.name : getOrCreate(this.#added, image, () => this.#wishFor(image, { packed })).name;
  }

  /** As `add`, for a format whose names are paths. A texture that came from that `format` keeps its name if it can. */
  addTexture(texture: Texture, format: string): string {
    const { image, storedAs } = texture;
    const unedited = isUnedited(texture);
    // Another image, or one that was given a new file name, goes by its own. Blender cuts names and drops extensions.
    const isItsOwn =
      (unedited && !isImage(image.name)) || isNamedAfter(image.name, storedAs?.file ?? storedAs?.name ?? '');
    const stored = storedAs?.format === format && isItsOwn ? storedAs : undefined;
    if (isMissing(image)) return stored?.name ?? image.name;
    const byName = getOrCreate(this.#referenced, image, () => new Map());
    return getOrCreate(byName, stored?.name, () => this.#wishForReference(image, stored, unedited)).name;
  }

  /** Whether an image that was added gets a new file. */
  isWritten(image: SceneImage): boolean {
    const added = this.#added.get(image);
    if (added) added.told.isWritten = added.isWritten;
    return added?.isWritten ?? false;
  }

  #wishForReference(image: SceneImage, stored: StoredName | undefined, unedited: boolean): Added {
    const file = stored?.file ?? fileNameOf(stored?.name ?? image.name);
    const named = stored && isImage(file) ? { ...image, name: fileNameOf(file) } : image;
    const source = stored?.file === undefined ? undefined : unedited ? 'unedited' : 'unknown';
    const needsFormat = this.options.format !== undefined;
    const isSameFile = this.#extensionFor(named) === splitImageName(file)[1] || !isImage(file);
    const reference = { stored: stored?.name, source, isSameFile, needsFormat } as const;
    return this.#wishFor(image, { reference }, named, safeFoldersOf(stored?.file ?? ''));
  }

  #extensionFor(image: SceneImage): string {
    const { format = naturalFormat(image) } = this.options;
    const [, given] = splitImageName(image.name);
    return IMAGE_EXTENSIONS.get(given.toLowerCase()) === format ? given : format === 'jpeg' ? '.jpg' : `.${format}`;
  }

  /** The file is named after `named`, and goes into `subfolder`. */
  #wishFor(image: SceneImage, parts: Pick<TextureWish, 'packed' | 'reference'>, named = image, subfolder = ''): Added {
    const {
      folder,
      folderIs,
      alsoFoundIn,
      format = naturalFormat(named),
      root = this.job.options?.root,
    } = this.options;
    const { wishes, names } = this.job.textureWishes;
    const [stem] = splitImageName(named.name);
    const liked = joinPath(subfolder, safeFileName(stem || 'texture'));
    const paths = getOrCreate(this.#paths, image, () => new Map<string, string>());
    // Stems stay apart whatever the extension, since some games look textures up by stem alone.
    const taken = getOrCreate(paths, foldName(liked), () => this.#stems.take(liked));
    const wanted = taken + this.#extensionFor(named);
    const reference = parts.reference && {
      ...parts.reference,
      isSameFile: parts.reference.isSameFile && foldName(fileNameOf(taken)) === foldName(stem),
    };
    const likely = (reference?.isSameFile && reference.stored) || wanted;
    const { name, isWritten } = names?.[wishes.length] ?? { name: likely, isWritten: true };
    const told = { name };
    let encoded: Promise<Uint8Array> | undefined;
    const content = (): Promise<Uint8Array> => (encoded ??= this.#encode(image, format));
    wishes.push({
      ...parts,
      path: joinPath(folder, wanted),
      image,
      content,
      folderIs,
      alsoFoundIn,
      reference,
      root,
      told,
    });
    if (name !== reference?.stored && foldedStemOf(name) !== foldName(stem)) {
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
