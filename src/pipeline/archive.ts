// Archives of whole files, laid over the files around them as a game mounts them.

import { CORE } from '../core/codes.js';
import { getOrCreate } from '../core/collections.js';
import { plural, quote, RelicmeshError, type Reporter } from '../core/diagnostics.js';
import type { Cause } from '../core/files/failed-downloads.js';
import type { FileContent } from '../core/files/file-source.js';
import { type FileSource, memoryFiles, overlayFiles, withCachedListings } from '../core/files/file-source.js';
import { isContainedPath, isLitter, joinPath, withoutExtension } from '../core/files/paths.js';
import { checkDepth } from '../core/limits.js';
import type { ArchiveCodec, Format, Job } from '../formats/format.js';
import { listNames, SELECT, selectedNames, selectName } from '../formats/select.js';
import { PIPELINE } from './codes.js';
import { formatsWithExtension, splitWrapper } from './detect.js';
import { causeByName } from './foreign.js';
import {
  forkJob,
  type Input,
  identify,
  type OpenFile,
  openBare,
  openBytes,
  openInput,
  readFile,
  type SourceOptions,
  unwrapBytes,
} from './open.js';
import type { LoadOptions } from './table.js';

export interface Archive {
  /** The entries, over the files that were there before. */
  files: FileSource;
  /** An entry's path in `files` is this folder, then its name. */
  folder: string;
  entries: string[];
  /** The entries that are models, those of archives inside it included. */
  models: string[];
  /** The model that stands out, if one does. */
  main?: string;
}

export interface MountedArchive extends Archive {
  format: Format;
  contents: Map<string, FileContent>;
  /** The archives among the entries, each with its models and the one that stands out, by their names here. */
  nested: Map<string, Pick<Archive, 'models' | 'main'>>;
  /** Why an archive among the entries, or within one, could not be opened. */
  faults: RelicmeshError[];
}

const MOST_NESTED = 8;

/** By document, so that an archive's faults are reported once however often it is asked for. */
const mounts = new WeakMap<object, Promise<MountedArchive>>();

/** A game's own archive holds only that game's files, whereas a ZIP may hold anything, as a folder may. */
const holdsAnything = (format: Format): boolean => format.id === 'zip';

/**
 * What an entry is by its name. Only a wrapper that does not name what it holds has to be looked into, and in a ZIP,
 * a name such as "setup.dat" that other programs use too.
 */
async function kindOfEntry(job: Job, outer: Format): Promise<Format['kind'] | undefined> {
  const { inner, wrapper } = splitWrapper(job.path);
  const [named] = formatsWithExtension(inner);
  const isInDoubt = named ? named.kind === 'model' && named.sharesExtension && holdsAnything(outer) : wrapper;
  if (!isInDoubt) return named?.kind;
  // One that cannot be unpacked stays a model, so that the cause is told when it is asked for.
  const bytes = await readFile(job).catch(unlessBadInput);
  return bytes ? (await identify({ ...job, files: memoryFiles([[job.path, bytes]]) }))?.kind : named?.kind;
}

function unlessBadInput(error: unknown): undefined {
  if (error instanceof RelicmeshError) return undefined;
  throw error;
}

/** Undefined for another program's file of that extension, and the error for one that cannot be opened. */
async function mountEntry(name: string, job: Job, depth: number): Promise<MountedArchive | RelicmeshError | undefined> {
  try {
    const bytes = await readFile(job);
    job.budget.spend(bytes.length, `The archive ${quote(name)}`);
    const bare = await unwrapBytes(bytes, job);
    if (bare.format?.sharesExtension && !bare.format.sniff(bare.bytes)) return undefined;
    if (bare.wrapper) job.budget.spend(bare.bytes.length, `The archive ${quote(name)}`);
    return await mountOf(await openBare(bare), depth + 1);
  } catch (error) {
    if (!(error instanceof RelicmeshError) || error.code === CORE.LIMIT_EXCEEDED.code) throw error;
    job.report.add(PIPELINE.ENTRY_SKIPPED, `The archive ${quote(name)} cannot be opened: ${error.message}`);
    error.diagnostic.file ??= name;
    return error;
  }
}

/**
 * Lays an inner archive where the game would. If one of its models would hide another, it gets a folder of its own;
 * so does a ZIP for any such file, since two mods may each bring a "skin.png".
 */
function addNested(outer: Omit<MountedArchive, 'files' | 'entries'>, name: string, inner: MountedArchive): void {
  const place = inner.folder.slice(outer.folder.length).replace(/^\/+/, '');
  const own = holdsAnything(inner.format) ? inner.entries : inner.models;
  const clashes = own.some((entry) => outer.contents.has(joinPath(place, entry)));
  const nameOf = (entry: string): string => joinPath(clashes ? name.replace(/\.(?=[^/]*$)/g, '_') : place, entry);
  for (const [entry, content] of inner.contents) getOrCreate(outer.contents, nameOf(entry), () => content);
  const models = inner.models.map(nameOf);
  for (const model of models) outer.models.push(model);
  outer.faults.push(...inner.faults.slice(0, 1));
  outer.nested.set(name, { models, main: inner.main && nameOf(inner.main) });
}

async function mount(codec: ArchiveCodec, { format, document, job }: OpenFile, depth: number): Promise<MountedArchive> {
  checkDepth(depth, { ...job.limits, maxDepth: Math.min(MOST_NESTED, job.limits.maxDepth) });
  const { folder, entries, main } = await codec.mount(document, job);
  const contents = new Map<string, FileContent>();
  for (const [name, content] of entries) {
    if (!isContainedPath(name)) job.report.add(PIPELINE.ENTRY_SKIPPED, `${quote(name)} leads outside the archive.`);
    else if (!isLitter(name)) contents.set(name, content);
  }
  const overlay = (): FileSource => {
    const inside = memoryFiles([...contents].map(([name, content]) => [joinPath(folder, name), content]));
    return withCachedListings(overlayFiles(inside, job.files));
  };
  const files = overlay();
  const archive: Omit<MountedArchive, 'files' | 'entries'> = {
    format,
    folder,
    contents,
    models: [],
    nested: new Map(),
    faults: [],
  };
  for (const name of [...contents.keys()]) {
    const path = joinPath(folder, name);
    const inner: Job = { ...job, files, path, report: job.report.forFile(name), wrapperExtension: '' };
    const kind = await kindOfEntry(inner, format);
    if (kind === 'model') archive.models.push(name);
    const mounted = kind === 'archive' && (await mountEntry(name, inner, depth));
    if (mounted instanceof RelicmeshError) archive.faults.push(mounted);
    else if (mounted) addNested(archive, name, mounted);
    if (/\.(rar|7z)$/i.test(name)) job.report.add(PIPELINE.ENTRY_SKIPPED, (causeByName(name) as Cause).message);
  }
  const { models, nested } = archive;
  const whole = [...nested.values()].find((inner) => inner.models.length === models.length);
  return {
    ...archive,
    files: nested.size > 0 ? overlay() : files,
    entries: [...contents.keys()],
    main: main ?? whole?.main ?? (models.length === 1 ? models[0] : undefined),
  };
}

/** Undefined for a file that is no archive. */
export async function mountOf(file: OpenFile, depth = 0): Promise<MountedArchive | undefined> {
  const { codec } = file;
  if (!('mount' in codec)) return undefined;
  const mounted = mounts.get(file.document as object) ?? mount(codec, file, depth);
  mounts.set(file.document as object, mounted);
  return mounted;
}

/** Opens an archive, so that its `files` can be passed to `load` and `convert`. */
export async function openArchive(
  input: Input,
  options: SourceOptions & Pick<LoadOptions, 'limits' | 'signal'> = {},
): Promise<Archive> {
  const file = await openInput(input, options);
  const archive = await mountOf(file);
  if (!archive) {
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${file.format.title} is no archive of files.`);
  }
  const { files, folder, entries, models, main } = archive;
  return { files, folder, entries, models, main };
}

export async function openEntry(
  archive: Archive,
  name: string,
  outer: Job,
  report: Reporter,
  select?: string | string[],
): Promise<OpenFile> {
  const job = forkJob(outer, {
    files: archive.files,
    archive: { ...archive, around: outer.archive?.around ?? outer.files },
    path: joinPath(archive.folder, name),
    report,
    options: { ...outer.options, select },
    wrapperExtension: '',
  });
  return openBytes(await readFile(job), job);
}

/** An entry may be named without its extension. */
function selectEntry(names: string[], wanted: string): string {
  if (formatsWithExtension(wanted).length > 0) return selectName(names, wanted);
  const stems = names.map((name) => withoutExtension(splitWrapper(name).inner));
  const stem = selectName(stems, wanted);
  const matches = names.filter((_, i) => stems[i] === stem);
  return selectName(matches, matches.length === 1 ? matches[0] : '');
}

/** The model that `wanted` means. The name of an inner archive, with its extension, means the main one of that. */
function chooseModel(archive: MountedArchive, wanted: string | undefined): string {
  const namesArchive = formatsWithExtension(splitWrapper(wanted ?? '').inner)[0]?.kind === 'archive';
  if (wanted && !namesArchive) return selectEntry(archive.models, wanted);
  const { models, main } = (wanted && archive.nested.get(selectName([...archive.nested.keys()], wanted))) || archive;
  if (main !== undefined) return main;
  throw new RelicmeshError(
    SELECT.AMBIGUOUS,
    `The archive holds ${plural(models.length, 'model')}: ${listNames(models)}.`,
  );
}

function whyNoModel({ faults, entries }: MountedArchive): RelicmeshError {
  if (faults.length > 0) return faults[0];
  const cause = entries.map((name) => causeByName(name)).find(Boolean);
  if (!cause) return new RelicmeshError(PIPELINE.NO_MODEL, 'The archive holds no model.');
  const kind = { ...PIPELINE.NO_MODEL, advice: cause.kind.advice };
  return new RelicmeshError(kind, `The archive holds no model that can be converted: ${cause.message}`);
}

/** The file itself; or for an archive, the entry that `select` means. "entry#model" selects within that entry too. */
export async function openModel(file: OpenFile): Promise<OpenFile> {
  const archive = await mountOf(file);
  if (!archive) return file;
  const { job } = file;
  if (archive.models.length === 0) throw whyNoModel(archive);
  const wishes = selectedNames(job.options).map((name) => (archive.contents.has(name) ? [name] : name.split(/#(.*)/)));
  const [entry = chooseModel(archive, undefined), ...others] = new Set(
    wishes.map(([name]) => chooseModel(archive, name)),
  );
  if (others.length > 0) {
    throw new RelicmeshError(SELECT.AMBIGUOUS, `One output cannot hold the entries ${listNames([entry, ...others])}.`);
  }
  const models = wishes.flatMap(([, model]) => model ?? []);
  return openEntry(archive, entry, job, job.report, models.length > 0 ? models : undefined);
}
