import { getOrCreate } from '../core/collections.js';
import type { Context } from '../core/context.js';
import { quote, Reporter } from '../core/diagnostics.js';
import { isInReach } from '../core/files/boundary.js';
import { failedDownloadOf } from '../core/files/failed-downloads.js';
import { describePath, type FoundFile } from '../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, isAbsolutePath, joinPath, pathSegments } from '../core/files/paths.js';
import { recover } from '../core/recover.js';
import { SCENE } from '../scene/codes.js';
import { missingImage } from '../scene/create.js';
import { alphaOfFile } from '../scene/materials/images.js';
import { PORTING } from '../scene/porting-codes.js';
import type { SceneImage } from '../scene/types.js';
import { placeOfPath, tidyName, underOtherExtensions } from './places.js';
import type { SearchInputs } from './roots.js';
import { rootGroupsOf, TextureRoots } from './roots.js';
import { type ModelContext, searchFor, type TextureSearch } from './searches.js';
import type { Candidate, ImageSource, SourceContext } from './sources.js';
import { atPath, atPlaces, IN_ROOTS } from './sources.js';

export { searchAt } from './searches.js';

/** The context of a job that has files to look in. */
export interface TextureContext extends SourceContext {
  textures: TextureFinder;
  /** The options that the job's formats take, so that advice names no other. */
  optionsTaken?: ReadonlySet<string>;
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
    const key = `${name}\0${search.folders[0]}\0${search.sources.length}\0${search.given?.length}`.toLowerCase();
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
    const sought = tidyName(name);
    for (const [source, scope] of stepsOf(search, context)) {
      for await (const file of source(sought, scope, this.roots)) {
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

/** Each source with the files that it is to see. */
function stepsOf({ given = [], sources }: TextureSearch, context: TextureContext): [ImageSource, SourceContext][] {
  const { archive, options } = context;
  const inArchive = archive && { ...context, files: archive.inside, options: { textEncoding: options?.textEncoding } };
  const within = (scope: SourceContext, some: ImageSource[]): [ImageSource, SourceContext][] =>
    some.map((source) => [source, scope]);
  return [...within(context, given), ...(inArchive ? within(inArchive, sources) : []), ...within(context, sources)];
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
  const target = folderOf(joinPath(folderOf(context.path ?? 'model'), name));
  const isTooFar = pathSegments(name).includes('..') && !isAbsolutePath(name) && !isInReach(context, target);
  const searched = list(search.folders.filter((folder) => !isTooFar || folder !== target)) || 'any folder';
  const why = isTooFar ? ' Its own path is not followed, since it leads too far from the input.' : '';
  report.add(kind, `${quote(name)} is not in ${searched}${below}.${why}`, { subjects: [name] });
}

/** The paths from the last folder that they all share, so that a message shows where they differ. */
function withoutSharedStart(paths: string[]): string[] {
  const all = paths.map(pathSegments);
  const firstOwn = all[0].findIndex((segment, i) => all.some((other) => other[i] !== segment));
  return all.map((segments) => segments.slice(Math.max(0, firstOwn - 1)).join('/'));
}

/** The texture that the model at `job.path` names: beside it, or anywhere in its game. A URI is tried as it is first. */
export function findTexture(job: ModelContext & TextureContext, name: string, isUri = false): Promise<SceneImage> {
  return job.textures.find(job, name, searchFor(job, name, isUri));
}

/**
 * An image that the user names by its path, in any letter case and under any extension. If the user gave a bare name and
 * it is not at `path`, it is sought as one that the model names.
 */
export async function findImageAt(
  job: ModelContext & TextureContext,
  path: string,
  isBare = false,
): Promise<SceneImage> {
  const name = fileNameOf(path);
  const near = [await placeOfPath(job.files, path)];
  const given = [
    ...(job.files.list ? [atPath(path)] : []),
    atPlaces([...near, ...underOtherExtensions(near)], () => true),
  ];
  const { sources = [], folders = [] } = isBare ? searchFor(job, name) : {};
  return job.textures.find(job, name, { given, sources, folders: [folderOf(path), ...folders] });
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
