// A model that keeps its format keeps the names of its textures. So their files go along as they are, in their folders.

import { contentKey } from '../core/binary/bytes.js';
import { groupBy } from '../core/collections.js';
import { quote, Reporter } from '../core/diagnostics.js';
import {
  baseNameOf,
  describePath,
  type FoundFile,
  foldName,
  listFolder,
  spellingsOf,
} from '../core/files/file-source.js';
import {
  fileNameOf,
  folderOf,
  foldPath,
  isAbsolutePath,
  isBelow,
  joinPath,
  pathSegments,
  relativePath,
  stemOf,
} from '../core/files/paths.js';
import { recover } from '../core/recover.js';
import type { Job, OpenFile } from '../formats/format.js';
import { isImage } from '../image/formats.js';
import { allImages, allMaterials, texturesOf } from '../scene/traverse.js';
import { forkJob } from './open.js';
import { OUTPUT } from './output-codes.js';

interface TextureFile extends FoundFile {
  /** Whether it lies at the very path that the model names, where an image beats any namesake. */
  isAtNamedPath: boolean;
}

function leadsTo(name: string, path: string): boolean {
  const segments = pathSegments(foldName(name)).filter((segment) => segment !== '..');
  const folders = `/${segments.slice(0, -1).join('/')}`;
  return !isAbsolutePath(name) && segments.length > 1 && `/${foldPath(folderOf(path))}`.endsWith(folders);
}

/** The copy of a model loses nothing, so what would be wrong with its Scene does not matter here. */
async function textureFilesOf({ codec, document, job }: OpenFile): Promise<TextureFile[]> {
  const quiet = forkJob(job, { report: new Reporter() });
  const scene = 'toScene' in codec && (await recover(() => codec.toScene(document, quiet)));
  const images = (scene ? allImages(scene) : []).flatMap(({ path, bytes }) => (path && bytes ? [{ path, bytes }] : []));
  const uses = (scene ? allMaterials(scene) : []).flatMap(texturesOf);
  const named = new Set(
    uses.flatMap(({ image: { path }, storedAs }) => (path && storedAs && leadsTo(storedAs.name, path) ? path : [])),
  );
  return [...new Map(images.map((image) => [image.path, { ...image, isAtNamedPath: named.has(image.path) }])).values()];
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

/** The hashes of the images that have a texture's stem in its folder. */
async function namesakesOf({ path, bytes }: FoundFile, { files }: Job): Promise<string[]> {
  const hashes = [contentKey(bytes)];
  for (const name of await listFolder(files, folderOf(path), baseNameOf(path))) {
    const isNamesake = isImage(name) && name !== fileNameOf(path) && foldName(stemOf(name)) === foldName(stemOf(path));
    const other = isNamesake && (await files.read(joinPath(folderOf(path), name)));
    if (other) hashes.push(contentKey(other));
  }
  return hashes;
}

/** Asks for the texture files that the copy of `source` at `job.path` needs. */
export async function wishForCopies(source: OpenFile, job: Job): Promise<void> {
  const from = folderOf(source.job.path);
  const to = folderOf(job.path);
  const isBesideSource = from === to && (await spellingsOf(job.files, to, fileNameOf(source.job.path))).length > 0;
  if (isBesideSource) return;
  const textures = await textureFilesOf(source);
  const places = placesOf(textures, from);
  for (const [i, texture] of textures.entries()) {
    const { path, bytes } = texture;
    const mirrored = joinPath(to, relativePath(from, path) ?? places[i]);
    const there = texture.isAtNamedPath && !isBelow(from, path) && (await job.files.read(mirrored));
    if (there && contentKey(there) !== contentKey(bytes)) {
      const name = fileNameOf(path);
      const message = `${quote(describePath(job.files, mirrored))} is not the model's ${quote(name)}.`;
      job.report.add(OUTPUT.TEXTURE_NOT_COPIED, message, { subjects: [name] });
    }
    job.textureWishes.wishes.push({
      path: joinPath(to, places[i]),
      image: { name: fileNameOf(path), bytes, alpha: 'opaque' },
      content: bytes,
      copy: { mirrored, namesakes: await namesakesOf(texture, source.job) },
    });
  }
}
