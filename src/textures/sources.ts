// Where an image may come from. A search is a list of these sources, the best first.

import type { Context } from '../core/context.js';
import { isInReach } from '../core/files/boundary.js';
import type { RunCache } from '../core/files/cache.js';
import { type FileSource, type FoundFile, findFile, spellingsOf } from '../core/files/file-source.js';
import { extensionOf, folderOf, joinPath, stemOf } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import type { ImageFile } from './image-index.js';
import { pathsAt, type TexturePlace } from './places.js';
import type { RootsContext, TextureRoots } from './roots.js';
import { isSkinOfAnother, type SkinContext } from './skins.js';
import { mayBePreview, otherPictures, rankNamesakes, readImage } from './ties.js';

export interface SourceContext extends Context, RootsContext, Pick<SkinContext, 'namesSkins' | 'textureFolders'> {
  files: FileSource;
  cache: RunCache;
}

/** A file that a name may mean. */
export interface Candidate extends FoundFile {
  /** The paths of different images that fit the name as well. */
  findTies?(): Promise<string[]>;
}

export type ImageSource = (name: string, context: SourceContext, roots: TextureRoots) => AsyncGenerator<Candidate>;

async function* readEach(images: ImageFile[], files: FileSource): AsyncGenerator<FoundFile & { image: ImageFile }> {
  for (const image of images) {
    const bytes = await readImage(image, files);
    if (bytes) yield { path: image.path, bytes, image };
  }
}

/** The file at just this path. It needs no listing, so it also finds an output of an earlier run. */
export const atPath =
  (path: string): ImageSource =>
  (_, { files }) =>
    readEach([{ path }], files);

/** As `atPath`, within the boundary. A run's own shared texture may lie any number of folders above its model. */
export const atUri = (path: string): ImageSource =>
  async function* (name, context, roots) {
    const isAllowed =
      seesOnlyArchive(context) || isInReach(context, folderOf(path)) || (await context.files.isOutput?.(path));
    if (isAllowed) yield* atPath(path)(name, context, roots);
  };

/** Whether the search sees only the entries of the model's archive, all of which it may take. */
const seesOnlyArchive = ({ files, archive }: SourceContext): boolean => files === archive?.inside;

/** A file, or the namesakes that rank before it where it may be only their preview. */
async function* withoutPreview(file: FoundFile, name: string, context: SourceContext): AsyncGenerator<FoundFile> {
  const { files } = context;
  if (!files.list || !mayBePreview(file.path) || mayBePreview(name) || extensionOf(name) === '') return yield file;
  const namesakes: ImageFile[] = [];
  for (const extension of IMAGE_EXTENSIONS.keys()) {
    const spellings = await spellingsOf(files, folderOf(file.path), stemOf(file.path) + extension);
    namesakes.push(...spellings.map((spelling) => ({ path: joinPath(folderOf(file.path), spelling) })));
  }
  yield* readEach(await rankNamesakes(namesakes, name, context), files);
}

/** The files at those of these places whose folders are allowed, in any letter case. */
export function atPlaces(places: TexturePlace[], isAllowed = isInReach): ImageSource {
  return async function* (name, context) {
    for (const place of places) {
      if (!seesOnlyArchive(context) && !isAllowed(context, folderOf(joinPath(place.folder, place.relative)))) continue;
      for (const relative of await pathsAt(context.files, place)) {
        const file = await findFile(context.files, place.folder, relative);
        if (file) yield* withoutPreview(file, name, context);
      }
    }
  };
}

function inRoots(isOnlyTexturePaths: boolean): ImageSource {
  return async function* (name, context, roots) {
    if (isOnlyTexturePaths && !context.options?.texturePaths?.length) return;
    const match = await roots.match(name, context);
    if (!match) return;
    const { nearest, rivals } = match.tied.nearestTo(folderOf(context.path ?? 'model'), extensionOf(name));
    const { files } = nearest;
    const hasOwnExtension = files.some(({ path }) => extensionOf(path) === extensionOf(name));
    if (isOnlyTexturePaths && !(match.group.kind === 'texture paths' && hasOwnExtension)) return;
    if (await isSkinOfAnother(files[0].path, name, match, context)) return;
    for await (const { image, ...file } of readEach(await rankNamesakes(files, name, context), context.files)) {
      yield { ...file, findTies: () => otherPictures(image, rivals, name, context) };
    }
  };
}

/** The best match anywhere in the texture paths, the model's archive and the root. */
export const IN_ROOTS = inRoots(false);
/** That match, if it is in a texture path and has the name's own extension. */
export const IN_TEXTURE_PATHS = inRoots(true);
