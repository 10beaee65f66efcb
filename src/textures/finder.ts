import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { type DiagnosticKind, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { standInOf } from '../core/files/failed-downloads.js';
import { describePath, type FileSource, type FoundFile, findFile, spellingsOf } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, joinPath, pathSegments, stemOf } from '../core/files/paths.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { SCENE } from '../scene/codes.js';
import { missingImage } from '../scene/create.js';
import { alphaOfFile } from '../scene/materials/images.js';
import { PORTING } from '../scene/porting-codes.js';
import type { SceneImage } from '../scene/types.js';
import type { ImageFile, TextureIndex, TextureMatch } from './image-index.js';
import {
  placeOfPath,
  placesAbove,
  placesBelow,
  placesByLongestEnd,
  type TexturePlace,
  underOtherExtensions,
} from './places.js';
import { mayBePreview, rankNamesakes, rivalsOf } from './ties.js';

/** The context of a job that has files to look in. */
export interface TextureContext extends Context {
  files: FileSource;
  textures: TextureFinder;
  /** Of the model. */
  path?: string;
  /** The options that the job's formats take, so that advice names no other. */
  optionsTaken?: ReadonlySet<string>;
}

/** The images of the user's texture paths, and those of the model's archive and root. On a tie the earlier wins. */
export interface TextureRoots {
  named?: TextureIndex;
  /** A root may be huge, so it is indexed only once a texture is not beside its model. */
  game: (() => Promise<TextureIndex>)[];
}

/** A search runs through these in order, with the indexes after `near`. */
export interface TextureSearch {
  near: TexturePlace[];
  /** The name's own extension in a texture path comes before these. */
  substitutes?: TexturePlace[];
  /** Guesses, for files that no index holds. */
  far?: TexturePlace[];
  /** False keeps to these places. */
  usesIndexes?: boolean;
  /** The folders that a warning names. By default those of `near`. */
  folders?: string[];
  whenMissing?: DiagnosticKind;
}

/** A file that a name may mean, with those that fit it as well. */
type Candidate = FoundFile & { findRivals?(): Promise<ImageFile[]> };

const ENCODING_ADVICE = 'If the name looks garbled, name the code page of the game with --text-encoding.';

/** Finds the textures of one job, each file once, and reports those that are missing or do not decode. */
export class TextureFinder {
  roots: TextureRoots = { game: [] };
  readonly #byName = new Map<string, Promise<SceneImage>>();
  readonly #byPath = new Map<string, Promise<SceneImage | undefined>>();
  #held?: Map<Reporter, SceneImage>;

  /** The first image in these places, in any letter case, or else in the indexes; failing that, a missing image. */
  find(context: TextureContext, name: string, places: TexturePlace[] | TextureSearch): Promise<SceneImage> {
    const search = Array.isArray(places) ? { near: places } : places;
    const key =
      `${name}\0${search.near[0]?.folder}\0${search.usesIndexes === false && search.near[0].relative}`.toLowerCase();
    return getOrCreate(this.#byName, key, async () => {
      const report = this.#held ? new Reporter() : context.report;
      const image = await this.#search({ ...context, report }, name, search);
      this.#held?.set(report, image);
      return image;
    });
  }

  /** Keeps back what is found wrong from now on, since the user may replace those images. */
  holdReports(): void {
    this.#held = new Map();
  }

  /** Reports what was kept back about the images that are still used. */
  releaseReports(used: Set<SceneImage>, report: Reporter): void {
    for (const [{ diagnostics }, image] of this.#held ?? []) if (used.has(image)) report.addAll(diagnostics);
    this.#held = undefined;
  }

  async #search(context: TextureContext, name: string, search: TextureSearch): Promise<SceneImage> {
    const { report } = context;
    let wasFound = false;
    for await (const file of this.#candidates(context, name, search)) {
      wasFound = true;
      const image = await getOrCreate(this.#byPath, file.path, () => openImage(file, context));
      if (!image) continue;
      if (extensionOf(name) !== '' && extensionOf(name) !== extensionOf(file.path)) {
        report.add(SCENE.TEXTURE_SUBSTITUTED, `${quote(image.name)} stands in for ${quote(name)}.`);
      }
      const rivals = (await file.findRivals?.()) ?? [];
      if (rivals.length > 0) {
        const [taken, ...others] = withoutSharedStart([file, ...rivals].map(({ path }) => path)).map(quote);
        report.add(PORTING.TEXTURE_AMBIGUOUS, `${quote(name)} is taken to be ${taken}, not ${others.join(' or ')}.`);
      }
      return image;
    }
    if (!wasFound) await this.#reportMissing(context, name, search);
    return missingImage(name);
  }

  async *#candidates(context: TextureContext, name: string, search: TextureSearch): AsyncGenerator<Candidate> {
    const { near, substitutes = [], far = [] } = search;
    yield* filesAt(near, name, context);
    let best: (TextureMatch & { index: TextureIndex }) | undefined;
    for (const index of await this.#indexesFor(search)) {
      const match = index.match(name);
      if (match && match.sharedFolders > (best?.sharedFolders ?? -1)) best = { ...match, index };
    }
    if (best && best.index === this.roots.named) yield* filesOfMatch(best, name, context, true);
    yield* filesAt(substitutes, name, context);
    if (best) yield* filesOfMatch(best, name, context, false);
    yield* filesAt(far, name, context);
    yield* filesAt(underOtherExtensions(far), name, context);
  }

  /** Those of the texture paths and of the game. */
  async indexes(): Promise<TextureIndex[]> {
    const { named = [], game } = this.roots;
    return [named, await Promise.all(game.map((indexOf) => indexOf()))].flat();
  }

  async #indexesFor({ usesIndexes = true }: TextureSearch): Promise<TextureIndex[]> {
    return usesIndexes ? this.indexes() : [];
  }

  async #reportMissing(context: TextureContext, name: string, search: TextureSearch): Promise<void> {
    const { files, report, optionsTaken } = context;
    const { near, folders = near.map(({ folder, relative }) => folderOf(joinPath(folder, relative))) } = search;
    const roots = (await this.#indexesFor(search)).flatMap(({ places }) => places);
    const tried = new Set(folders.map((folder) => quote(describePath(files, folder))));
    const below = roots.length > 0 ? `, nor ${files.list ? 'anywhere in' : 'in'} ${roots.map(quote).join(', ')}` : '';
    const kind = search.whenMissing ?? SCENE.TEXTURE_MISSING;
    const mayBeGarbled = /[^\0-\x7f]/.test(name) && optionsTaken?.has('textEncoding');
    const advice = mayBeGarbled ? `${kind.advice} ${ENCODING_ADVICE}` : kind.advice;
    report.add({ ...kind, advice }, `${quote(name)} is not in ${[...tried].join(', ') || 'any folder'}${below}.`);
  }
}

/** The paths from the last folder that they all share, so that a message shows where they differ. */
function withoutSharedStart(paths: string[]): string[] {
  const all = paths.map(pathSegments);
  const firstOwn = all[0].findIndex((segment, i) => all.some((other) => other[i] !== segment));
  return all.map((segments) => segments.slice(Math.max(0, firstOwn - 1)).join('/'));
}

async function* readEach(images: ImageFile[], files: FileSource): AsyncGenerator<FoundFile & { image: ImageFile }> {
  for (const image of images) {
    const bytes = await (image.archive ?? files).read(image.path);
    if (bytes) yield { path: image.path, bytes, image };
  }
}

async function* filesAt(places: TexturePlace[], name: string, context: TextureContext): AsyncGenerator<Candidate> {
  const { files } = context;
  for (const { folder, relative } of places) {
    const file = await findFile(files, folder, relative);
    if (file && files.list && mayBePreview(file.path) && !mayBePreview(name) && extensionOf(name) !== '') {
      const namesakes: ImageFile[] = [];
      for (const extension of IMAGE_EXTENSIONS.keys()) {
        const spellings = await spellingsOf(files, folderOf(file.path), stemOf(file.path) + extension);
        namesakes.push(...spellings.map((spelling) => ({ path: joinPath(folderOf(file.path), spelling) })));
      }
      yield* readEach(await rankNamesakes(namesakes, name, context), files);
    } else if (file) yield file;
  }
}

async function* filesOfMatch(
  { tied }: TextureMatch,
  name: string,
  context: TextureContext,
  onlyAsNamed: boolean,
): AsyncGenerator<Candidate> {
  const nearest = tied.nearestTo(folderOf(context.path ?? 'model'), extensionOf(name));
  if (onlyAsNamed && !nearest.files.some(({ path }) => extensionOf(path) === extensionOf(name))) return;
  for await (const { image, ...file } of readEach(await rankNamesakes(nearest.files, name, context), context.files)) {
    yield { ...file, findRivals: () => rivalsOf(image, tied, name, context) };
  }
}

interface ModelContext extends TextureContext {
  path: string;
  options: { root?: string; texturePaths?: string[] };
}

/** Where to guess beyond the model's folder. A source that lists has its root indexed, and needs no guess there. */
function farPlacesOf({ path, files, options, textures }: ModelContext, name: string): TexturePlace[] {
  const { root, texturePaths = [] } = options;
  const named = placesBelow(texturePaths, name);
  if (textures.roots.game.length === 0 && root === undefined) return [...named, ...placesAbove(folderOf(path), name)];
  return files.list || root === undefined ? named : [...named, ...placesByLongestEnd([root], name)];
}

/** The texture that the model at `job.path` names: beside it, or anywhere in its game. */
export function findTexture(job: ModelContext, name: string): Promise<SceneImage> {
  const near = placesBelow([folderOf(job.path)], name);
  const far = farPlacesOf(job, name);
  const named = placesBelow(job.options.texturePaths ?? [], name);
  // With no listing there is no index of the texture paths, and the name's own extension is tried in them first.
  const search = job.files.list
    ? { near, substitutes: underOtherExtensions(near), far }
    : { near: [...near, ...named], substitutes: underOtherExtensions(near), far };
  return job.textures.find(job, name, search);
}

/** An image that the user names by its path, in any letter case and under any extension. */
export async function findImageAt(context: TextureContext, path: string): Promise<SceneImage> {
  const near = [await placeOfPath(context.files, path)];
  const search = { near, substitutes: underOtherExtensions(near), usesIndexes: false };
  return context.textures.find(context, fileNameOf(path), search);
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
    const { advice } = standInOf(bytes)?.kind ?? SCENE.TEXTURE_UNREADABLE;
    context.report.add({ ...SCENE.TEXTURE_UNREADABLE, advice }, `${quote(name)}: ${error.message}`);
    return undefined;
  }
}
