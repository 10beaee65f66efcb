import { getOrCreate } from '../core/collections.js';
import { type DiagnosticKind, quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FileSource, type FoundFile, findFile } from '../core/file-source.js';
import type { Context } from '../core/limits.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isAbsolutePath,
  joinPath,
  pathSegments,
  withoutExtension,
} from '../core/paths.js';
import { examineImage } from '../image/codec.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { SCENE } from './codes.js';
import { missingImage } from './create.js';
import type { SceneImage } from './types.js';

// Of "C:\work\game\textures\wall.bmp", the ends "textures/wall.bmp" and "game/textures/wall.bmp" are tried.
const MOST_FOLDERS_KEPT = 2;

/** A place to look: a folder of the caller's, and a path below it that may come from a file. */
export interface TexturePlace {
  folder: string;
  relative: string;
}

/** The usual search: along the name's own path, then by its last parts, and then all that under other extensions. */
export function usualTexturePlaces(name: string, folders: string[]): TexturePlace[] {
  const segments = pathSegments(name).filter((segment) => segment !== '..' && !segment.includes(':'));
  const ends = segments.slice(-1 - MOST_FOLDERS_KEPT).map((_, i) => segments.slice(-1 - i).join('/'));
  const paths = [...new Set(isAbsolutePath(name) ? ends : [joinPath(name), ...ends])];
  const asNamed = folders.flatMap((folder) => paths.map((relative) => ({ folder, relative })));
  const underOtherExtensions = asNamed.flatMap(({ folder, relative }) =>
    [...new Set([withoutExtension(relative), relative])].flatMap((stem) =>
      [...IMAGE_EXTENSIONS.keys()].map((extension) => ({ folder, relative: stem + extension })),
    ),
  );
  return [...asNamed, ...underOtherExtensions];
}

/** Finds a model's textures, each file once, and reports those that are missing or do not decode. */
export class TextureFinder {
  readonly #byName = new Map<string, Promise<SceneImage>>();
  readonly #byPath = new Map<string, Promise<SceneImage | undefined>>();

  constructor(private readonly context: Context & { files: FileSource }) {}

  /** The first image in these places, in any letter case; else a missing image of that name. */
  find(name: string, places: TexturePlace[], whenMissing: DiagnosticKind = SCENE.TEXTURE_MISSING): Promise<SceneImage> {
    const key = `${name}\0${places[0]?.folder}`.toLowerCase();
    return getOrCreate(this.#byName, key, () => this.#search(name, places, whenMissing));
  }

  async #search(name: string, places: TexturePlace[], whenMissing: DiagnosticKind): Promise<SceneImage> {
    const { files, report } = this.context;
    let wasFound = false;
    for (const { folder, relative } of places) {
      const file = await findFile(files, folder, relative);
      if (!file) continue;
      wasFound = true;
      const image = await getOrCreate(this.#byPath, file.path, () => this.#open(file));
      if (!image) continue;
      if (extensionOf(name) !== '' && extensionOf(name) !== extensionOf(file.path)) {
        report.add(SCENE.TEXTURE_SUBSTITUTED, `${quote(image.name)} stands in for ${quote(name)}.`);
      }
      return image;
    }
    if (!wasFound) {
      const folders = new Set(
        places.map(({ folder, relative }) => describePath(files, folderOf(joinPath(folder, relative)))),
      );
      report.add(whenMissing, `${quote(name)} is not in ${[...folders].map(quote).join(', ') || 'any folder'}.`);
    }
    return missingImage(name);
  }

  async #open({ path, bytes }: FoundFile): Promise<SceneImage | undefined> {
    const image = await imageFromFile(fileNameOf(path), bytes, this.context);
    return image && { ...image, path };
  }
}

/** An image file as part of a scene. One that does not decode is reported, and gives undefined. */
export async function imageFromFile(
  name: string,
  bytes: Uint8Array,
  context: Context,
): Promise<SceneImage | undefined> {
  try {
    return { name, bytes, alpha: (await examineImage(bytes, context.limits)).alpha };
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    context.report.add(SCENE.TEXTURE_UNREADABLE, `${quote(name)}: ${error.message}`);
    return undefined;
  }
}
