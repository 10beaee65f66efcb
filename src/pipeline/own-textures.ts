// A model that keeps its format keeps the names of its textures. So their files go along as they are, in their folders.

import { contentKey } from '../core/binary/bytes.js';
import { groupBy } from '../core/collections.js';
import { quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { describePath, type FoundFile, type OutputFile, spellingsOf } from '../core/files/file-source.js';
import {
  extensionOf,
  fileNameOf,
  folderOf,
  foldPath,
  isBelow,
  joinPath,
  pathSegments,
  relativePath,
  stemOf,
} from '../core/files/paths.js';
import type { Job } from '../formats/format.js';
import { allImages } from '../scene/traverse.js';
import { mayDisplace, type Namesake, namesakesIn, showsImage, siteOf } from '../textures/site.js';
import { forkJob, type OpenFile } from './open.js';
import { OUTPUT } from './output-codes.js';
import { textureRootsOf } from './texture-roots.js';

/** The copy of a model loses nothing, so what would be wrong with its Scene does not matter here. */
async function textureFilesOf({ codec, document, job }: OpenFile): Promise<FoundFile[]> {
  try {
    const quiet = forkJob(job, { report: new Reporter() });
    quiet.textures.roots = await textureRootsOf(quiet);
    const scene = 'toScene' in codec && (await codec.toScene(document, quiet));
    const images = (scene ? allImages(scene) : []).flatMap(({ path, bytes }) =>
      path && bytes ? [{ path, bytes }] : [],
    );
    return [...new Map(images.map((image) => [image.path, image])).values()];
  } catch (error) {
    if (error instanceof RelicmeshError) return [];
    throw error;
  }
}

/** From the model's folder. One from outside it comes to lie beside the model, or in its last folders if it has a twin. */
function placesOf(textures: FoundFile[], from: string): string[] {
  const twins = groupBy(textures, ({ path }) => foldPath(fileNameOf(path)));
  return textures.map(({ path }) => {
    if (isBelow(from, path)) return relativePath(from, path) as string;
    const endOf = (whole: string, count: number): string => pathSegments(whole).slice(-count).join('/');
    const isUnique = (count: number): boolean =>
      twins
        .get(foldPath(fileNameOf(path)))
        ?.every((twin) => twin.path === path || foldPath(endOf(twin.path, count)) !== foldPath(endOf(path, count))) ??
      true;
    return endOf(path, [1, 2].find(isUnique) ?? 3).replace(/^(\.\.\/|\w:\/)+/, '');
  });
}

function namesakesAtSource(path: string, source: Job): Promise<Namesake[]> {
  return namesakesIn({ ...source, site: undefined }, folderOf(path), stemOf(path), []);
}

/** In a tree that the run mirrors, a texture keeps its place too, unless another image has its name there. */
async function keepsPlace(from: string, mirrored: string, source: Job, job: Job): Promise<boolean> {
  const { tree } = siteOf(job);
  if (tree === undefined || !isBelow(tree, mirrored)) return false;
  const own = new Set((await namesakesAtSource(from, source)).map(({ content }) => content));
  const there = await namesakesIn(job, folderOf(mirrored), stemOf(mirrored), []);
  return there.every(({ content }) => own.has(content));
}

async function copyOf({ path: from, bytes }: FoundFile, path: string, source: Job, job: Job): Promise<OutputFile[]> {
  const site = siteOf(job);
  const atSource = await namesakesAtSource(from, source);
  const rivals: Namesake[] = [];
  for (const file of await namesakesIn(job, folderOf(path), stemOf(path), [extensionOf(path)])) {
    const isItsPlace = extensionOf(file.path) === extensionOf(path);
    const isSame =
      file.content === contentKey(bytes) || (await showsImage(file, { name: '', bytes, alpha: 'opaque' }, job));
    if (isSame && isItsPlace) {
      site.kept.push({ path: file.path, content: file.content });
      return [];
    }
    // Images that shared a stem where they came from may go on doing so.
    if (!isSame && (isItsPlace || !atSource.some(({ content }) => content === file.content))) rivals.push(file);
  }
  const spelt = rivals.find((rival) => foldPath(rival.path) === foldPath(path))?.path ?? path;
  if (rivals.length === 0 || (await mayDisplace(rivals, path, stemOf(path), site))) return [{ path: spelt, bytes }];
  const message = `${quote(describePath(job.files, rivals[0].path))} is not the model's ${quote(fileNameOf(from))}.`;
  job.report.add(OUTPUT.TEXTURE_NOT_COPIED, message);
  return [];
}

/** The texture files that the copy of `source` at `job.path` needs, and that are not there. */
export async function copyTextures(source: OpenFile, job: Job): Promise<OutputFile[]> {
  const from = folderOf(source.job.path);
  const to = folderOf(job.path);
  const isBesideSource = from === to && (await spellingsOf(job.files, to, fileNameOf(source.job.path))).length > 0;
  if (isBesideSource) return [];
  const textures = await textureFilesOf(source);
  const places = placesOf(textures, from);
  const files: OutputFile[] = [];
  for (const [i, texture] of textures.entries()) {
    // As in a copy of the game, where "../textures" is there already.
    const mirrored = joinPath(to, relativePath(from, texture.path) ?? places[i]);
    const there = isBelow(to, mirrored) ? undefined : await job.files.read(mirrored);
    if (there && contentKey(there) === contentKey(texture.bytes)) {
      siteOf(job).kept.push({ path: mirrored, content: contentKey(there) });
      continue;
    }
    const path = (await keepsPlace(texture.path, mirrored, source.job, job)) ? mirrored : joinPath(to, places[i]);
    files.push(...(await copyOf(texture, path, source.job, job)));
  }
  return files;
}
