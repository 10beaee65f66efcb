import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { type DiagnosticKind, quote, Reporter } from '../core/diagnostics.js';
import { failedDownloadOf } from '../core/files/failed-downloads.js';
import { describePath, type FoundFile } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, isAbsolutePath, joinPath, pathSegments } from '../core/files/paths.js';
import { recover } from '../core/recover.js';
import { SCENE } from '../scene/codes.js';
import { missingImage } from '../scene/create.js';
import { alphaOfFile } from '../scene/materials/images.js';
import { PORTING } from '../scene/porting-codes.js';
import type { SceneImage } from '../scene/types.js';
import {
  placeOfPath,
  placesAbove,
  placesBelow,
  placesByLongestEnd,
  type TexturePlace,
  underOtherExtensions,
} from './places.js';
import type { SearchInputs } from './roots.js';
import { rootGroupsOf, TextureRoots } from './roots.js';
import type { Candidate, ImageSource, SourceContext } from './sources.js';
import { atPath, atPlaces, IN_ROOTS, IN_TEXTURE_PATHS } from './sources.js';

/** The context of a job that has files to look in. */
export interface TextureContext extends SourceContext {
  textures: TextureFinder;
  /** The options that the job's formats take, so that advice names no other. */
  optionsTaken?: ReadonlySet<string>;
}

export interface TextureSearch {
  /** The first image that these give wins. */
  sources: ImageSource[];
  /** The folders that a warning names. The first also tells this search from others for the same name. */
  folders: string[];
  whenMissing?: DiagnosticKind;
}

const ENCODING_ADVICE = 'If the name looks garbled, name the code page of the game with --text-encoding.';

/** Finds the textures of one job, each file once, and reports those that are missing or do not decode. */
export class TextureFinder {
  readonly roots: TextureRoots;
  readonly #byName = new Map<string, Promise<SceneImage>>();
  readonly #byPath = new Map<string, Promise<SceneImage | undefined>>();
  #held?: Map<Reporter, SceneImage>;

  constructor(inputs: SearchInputs) {
    this.roots = new TextureRoots(inputs);
  }

  /** The first image of the search that decodes; failing that, a missing image. */
  find(context: TextureContext, name: string, search: TextureSearch): Promise<SceneImage> {
    const key = `${name}\0${search.folders[0]}\0${search.sources.length}`.toLowerCase();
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
    let wasFound = false;
    for (const source of search.sources) {
      for await (const file of source(name, context, this.roots)) {
        wasFound = true;
        const image = await getOrCreate(this.#byPath, file.path, () => openImage(file, context));
        if (!image) continue;
        await reportChoice(name, file, context.report);
        return image;
      }
    }
    if (!wasFound) reportMissing(name, search, context);
    return missingImage(name);
  }
}

async function reportChoice(name: string, { path, findTies }: Candidate, report: Reporter): Promise<void> {
  const subjects = [name];
  if (extensionOf(name) !== '' && extensionOf(name) !== extensionOf(path)) {
    report.add(SCENE.TEXTURE_SUBSTITUTED, `${quote(fileNameOf(path))} is used for ${quote(name)}.`, { subjects });
  }
  const [taken, ...others] = withoutSharedStart([path, ...((await findTies?.()) ?? [])]).map(quote);
  if (others.length === 0) return;
  report.add(PORTING.TEXTURE_AMBIGUOUS, `${quote(name)} is taken to be ${taken}, not ${others.join(' or ')}.`, {
    subjects,
  });
}

function reportMissing(name: string, search: TextureSearch, context: TextureContext): void {
  const { files, report, optionsTaken } = context;
  const list = (paths: string[]): string =>
    [...new Set(paths.map((path) => quote(describePath(files, path))))].join(', ');
  const groups = search.sources.includes(IN_ROOTS) ? rootGroupsOf(context) : [];
  const roots = list(groups.flatMap(({ kind, paths }) => (kind === 'archive' ? [] : paths)));
  const below = roots && `, nor ${files.list ? 'anywhere in' : 'in'} ${roots}`;
  const usual = search.whenMissing ?? SCENE.TEXTURE_MISSING;
  const mayBeGarbled = /[^\0-\x7f]/.test(name) && optionsTaken?.has('textEncoding');
  const kind = mayBeGarbled
    ? { ...usual, advice: `${usual.advice} ${ENCODING_ADVICE}`, options: [...(usual.options ?? []), 'textEncoding'] }
    : usual;
  report.add(kind, `${quote(name)} is not in ${list(search.folders) || 'any folder'}${below}.`, { subjects: [name] });
}

/** The paths from the last folder that they all share, so that a message shows where they differ. */
function withoutSharedStart(paths: string[]): string[] {
  const all = paths.map(pathSegments);
  const firstOwn = all[0].findIndex((segment, i) => all.some((other) => other[i] !== segment));
  return all.map((segments) => segments.slice(Math.max(0, firstOwn - 1)).join('/'));
}

const foldersOf = (places: TexturePlace[]): string[] =>
  places.map(({ folder, relative }) => folderOf(joinPath(folder, relative)));

/** For a game with an order of its own: its places, and then the roots. */
export function searchAt(places: TexturePlace[]): TextureSearch {
  return { sources: [atPlaces(places), IN_ROOTS], folders: foldersOf(places) };
}

interface ModelContext extends TextureContext {
  path: string;
  options: { root?: string; texturePaths?: string[] };
}

/** Where to guess beyond the model's folder. A source that lists has its root indexed, and needs no guess there. */
function farPlacesOf({ path, files, options, archive }: ModelContext, name: string): TexturePlace[] {
  const { root, texturePaths = [] } = options;
  const named = placesBelow(texturePaths, name);
  if (!archive && root === undefined) return [...named, ...placesAbove(folderOf(path), name)];
  return files.list || root === undefined ? named : [...named, ...placesByLongestEnd([root], name)];
}

/** The texture that the model at `job.path` names: beside it, or anywhere in its game. A URI is tried as it is first. */
export function findTexture(job: ModelContext, name: string, isUri = false): Promise<SceneImage> {
  const near = placesBelow([folderOf(job.path)], name);
  const far = farPlacesOf(job, name);
  // A source that cannot list has no index of the texture paths.
  const named = job.files.list ? [] : placesBelow(job.options.texturePaths ?? [], name);
  const sources = [
    ...(isUri && job.files.list && !isAbsolutePath(name) ? [atPath(joinPath(folderOf(job.path), name))] : []),
    atPlaces([...near, ...named]),
    IN_TEXTURE_PATHS,
    atPlaces(underOtherExtensions(near)),
    IN_ROOTS,
    atPlaces([...far, ...underOtherExtensions(far)]),
  ];
  return job.textures.find(job, name, { sources, folders: foldersOf([...near, ...named]) });
}

/** An image that the user names by its path, in any letter case and under any extension. */
export async function findImageAt(context: TextureContext, path: string): Promise<SceneImage> {
  const near = [await placeOfPath(context.files, path)];
  const sources = [...(context.files.list ? [atPath(path)] : []), atPlaces(near), atPlaces(underOtherExtensions(near))];
  return context.textures.find(context, fileNameOf(path), { sources, folders: [folderOf(path)] });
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
  return recover(
    async () => ({ name, bytes, alpha: await alphaOfFile(bytes, context) }),
    ({ message }) => {
      const { advice } = failedDownloadOf(bytes)?.kind ?? SCENE.TEXTURE_UNREADABLE;
      context.report.add({ ...SCENE.TEXTURE_UNREADABLE, advice }, `${quote(name)}: ${message}`, { subjects: [name] });
      return undefined;
    },
  );
}
