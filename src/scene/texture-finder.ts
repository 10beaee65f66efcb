import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { type DiagnosticKind, quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FileSource, type FoundFile, findFile } from '../core/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  isAbsolutePath,
  joinPath,
  pathSegments,
  withoutExtension,
} from '../core/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { SCENE } from './codes.js';
import { missingImage } from './create.js';
import { alphaOfFile } from './images.js';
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

/** The context of a job that has files to look in. */
export interface TextureContext extends Context {
  files: FileSource;
  textures: TextureFinder;
}

/** Finds the textures of one job, each file once, and reports those that are missing or do not decode. */
export class TextureFinder {
  readonly #byName = new Map<string, Promise<SceneImage>>();
  readonly #byPath = new Map<string, Promise<SceneImage | undefined>>();

  /** The first image in these places, in any letter case; else a missing image of that name. */
  find(
    context: TextureContext,
    name: string,
    places: TexturePlace[],
    whenMissing: DiagnosticKind = SCENE.TEXTURE_MISSING,
  ): Promise<SceneImage> {
    const key = `${name}\0${places[0]?.folder}`.toLowerCase();
    return getOrCreate(this.#byName, key, () => this.#search(context, name, places, whenMissing));
  }

  async #search(
    context: TextureContext,
    name: string,
    places: TexturePlace[],
    whenMissing: DiagnosticKind,
  ): Promise<SceneImage> {
    const { files, report } = context;
    let wasFound = false;
    for (const { folder, relative } of places) {
      const file = await findFile(files, folder, relative);
      if (!file) continue;
      wasFound = true;
      const image = await getOrCreate(this.#byPath, file.path, () => openImage(file, context));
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
}

/** The texture that the model at `job.path` names, by the usual search. */
export function findTexture(
  job: TextureContext & { path: string; options: { texturePaths?: string[] } },
  name: string,
): Promise<SceneImage> {
  const folders = [folderOf(job.path), ...(job.options.texturePaths ?? [])];
  return job.textures.find(job, name, usualTexturePlaces(name, folders));
}

async function openImage({ path, bytes }: FoundFile, context: Context): Promise<SceneImage | undefined> {
  const image = await imageFromFile(fileNameOf(path), bytes, context);
  return image && { ...image, path };
}

/** An image file as part of a scene. One that does not decode is reported, and gives undefined. */
export async function imageFromFile(
  name: string,
  bytes: Uint8Array,
  context: Context,
): Promise<SceneImage | undefined> {
  try {
    return { name, bytes, alpha: await alphaOfFile(bytes, context) };
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    context.report.add(SCENE.TEXTURE_UNREADABLE, `${quote(name)}: ${error.message}`);
    return undefined;
  }
}
