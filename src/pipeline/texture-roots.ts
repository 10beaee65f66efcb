// The folders and archives in the whole of which a job looks for textures.

import { CORE } from '../core/codes.js';
import { aboutFile, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import type { FileSource, FolderEntry } from '../core/files/file-source.js';
import { describePath, listFolder, oncePerSource, spellingsOf } from '../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  foldPath,
  isBelow,
  isLitter,
  joinPath,
  pathSegments,
  stemOf,
  withoutExtension,
} from '../core/files/paths.js';
import { walkFolder } from '../core/files/walk.js';
import type { Job } from '../formats/format.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import type { TextureRoots } from '../textures/finder.js';
import { type ImageFile, TextureIndex } from '../textures/image-index.js';
import { type Archive, mountOf } from './archive.js';
import { PIPELINE } from './codes.js';
import { formatsWithExtension, splitWrapper } from './detect.js';
import { createJob, openBytes } from './open.js';
import type { Options } from './table.js';

const isImage = (path: string): boolean => IMAGE_EXTENSIONS.has(extensionOf(path));

/** The images among these paths, the shallowest first. */
function imagesAmong(paths: string[]): string[] {
  const images = paths.filter((path) => isImage(path) && !isLitter(path));
  const ranked = images.sort().map((path) => ({ path, depth: pathSegments(path).length }));
  return ranked.sort((a, b) => a.depth - b.depth).map(({ path }) => path);
}

async function imagesInFolder(files: FileSource, root: string, { limits }: Job): Promise<ImageFile[]> {
  // The name tells enough here, and spares reading every file of a source that only lists.
  const byName = async (folder: string): Promise<FolderEntry[]> =>
    (await listFolder(files, folder)).map((name) => ({ name, kind: isImage(name) ? 'file' : 'folder' }));
  const paths = await walkFolder({ ...files, entries: files.entries ?? byName }, root, {
    limits,
    // Such as the caches in ".git" and ".godot".
    skips: ({ name, kind }) => kind === 'folder' && name.startsWith('.'),
    // What a model then lacks is reported as missing.
    onFault: () => {},
  });
  return imagesAmong(paths).map((path) => ({ path: joinPath(root, path) }));
}

/** Its entries stand below the archive's own path, where they cannot be taken for other files. */
async function imagesInArchive(bytes: Uint8Array, files: FileSource, path: string, job: Job): Promise<ImageFile[]> {
  const { limits, options } = job;
  const settings = { files, limits, textEncoding: options.textEncoding, report: new Reporter() };
  const mounted = await mountOf(await openBytes(bytes, createJob(path, settings)));
  if (!mounted)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, 'Textures are found in a folder or an archive; this is neither.');
  const archive: FileSource = {
    read: (entry) => mounted.files.read(joinPath(mounted.folder, entry.slice(path.length + 1))),
  };
  return imagesAmong(mounted.entries).map((entry) => ({
    path: joinPath(path, entry),
    archive,
    folder: joinPath(withoutExtension(path), folderOf(entry)),
  }));
}

async function imagesBelow(files: FileSource, path: string, job: Job): Promise<ImageFile[]> {
  if ((await listFolder(files, path)).length > 0) return imagesInFolder(files, path, job);
  const isNamedAsArchive = formatsWithExtension(splitWrapper(path).inner)[0]?.kind === 'archive';
  const bytes = files.list || isNamedAsArchive ? await files.read(path) : undefined;
  const shown = describePath(files, path);
  if (bytes) return aboutFile(shown, () => imagesInArchive(bytes, files, path, job));
  // Only a source with entries, such as the disk, tells an empty folder from none.
  const name = fileNameOf(path);
  if (!files.entries || name === '' || (await spellingsOf(files, folderOf(path), name)).includes(name)) return [];
  throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no folder or archive ${quote(shown)} to find textures in.`);
}

/**
 * Without what an earlier run has copied into the folder of shared textures: its images that have a namesake elsewhere.
 * A folder with more than PNG and JPEG files in it is the game's own, and stays whole.
 */
function withoutCopies(images: ImageFile[], shared: string): ImageFile[] {
  const within = new Set(images.filter(({ path }) => isBelow(shared, path)));
  const mayBeCopy = ({ path }: ImageFile): boolean =>
    foldPath(folderOf(path)) === foldPath(shared) && /\.(png|jpe?g)$/i.test(path);
  if (![...within].every(mayBeCopy)) return images;
  const nameOf = ({ path }: ImageFile): string => foldPath(stemOf(path));
  const elsewhere = new Set(images.filter((image) => !within.has(image)).map(nameOf));
  return images.filter((image) => !(within.has(image) && elsewhere.has(nameOf(image))));
}

function indexOfPaths(given: string[], job: Job): Promise<TextureIndex> {
  const { texturesTo: shared } = job.options as Options;
  const files = job.archive?.around ?? job.files;
  const paths = [...new Set(given.map((path) => joinPath(path)))];
  const once = <Value>(what: unknown, work: () => Promise<Value>): Promise<Value> =>
    oncePerSource(files, JSON.stringify(['textures', what, job.options.textEncoding, job.limits]), work);
  return once([paths, shared], async () => {
    const images = new Map<string, ImageFile>();
    for (const path of paths) {
      for (const image of await once(path, () => imagesBelow(files, path, job))) images.set(image.path, image);
    }
    const places = paths.map((path) => describePath(files, path));
    const all = [...images.values()];
    return new TextureIndex(shared === undefined ? all : withoutCopies(all, joinPath(shared)), places);
  });
}

function indexOfArchive({
  files,
  folder,
  entries,
}: Pick<Archive, 'files' | 'folder' | 'entries'>): Promise<TextureIndex> {
  return oncePerSource(files, 'textures of the entries', async () => {
    const images = imagesAmong(entries).map((entry) => ({ path: joinPath(folder, entry) }));
    return new TextureIndex(images, []);
  });
}

/** Each is indexed once for a FileSource from `withCachedListings`. A path that is not on the disk is an error. */
export async function textureRootsOf(job: Job): Promise<TextureRoots> {
  const { root, texturePaths = [], blitz3d } = job.options;
  const named = texturePaths.length > 0 ? await indexOfPaths(texturePaths, job) : undefined;
  // Blitz3D has its own rule, and never searches a game's folder.
  if (blitz3d) return { named, game: [] };
  const { archive } = job;
  const game = archive ? [(): Promise<TextureIndex> => indexOfArchive(archive)] : [];
  if (root === undefined) return { named, game };
  let index: Promise<TextureIndex> | undefined;
  const indexOfRoot = (): Promise<TextureIndex> => {
    index ??= indexOfPaths([root], job);
    return index;
  };
  // What is no folder is opened at once, so that a wrong path does not go unnoticed.
  if ((await listFolder(archive?.around ?? job.files, joinPath(root))).length === 0) await indexOfRoot();
  return { named, game: [...game, indexOfRoot] };
}
