// Archives of whole files, laid over the files around them as a game mounts them.

import { getOrCreate } from '../core/collections.js';
import { plural, quote, RelicmeshError, type Reporter } from '../core/diagnostics.js';
import { type CachedFiles, cachedFiles } from '../core/files/cached-files.js';
import type { Cause } from '../core/files/failed-downloads.js';
import { type FileContent, type FileSource, memoryFiles, overlayFiles } from '../core/files/file-source.js';
import { fileNameOf, isContainedPath, isLitter, joinPath, withoutExtension } from '../core/files/paths.js';
import { checkDepth } from '../core/limits.js';
import { attempt, recover } from '../core/recover.js';
import type { ArchiveCodec, Format, Job, OpenFile } from '../formats/format.js';
import { listNames, SELECT, selectedNames, selectName } from '../formats/select.js';
import type { MountedEntries } from '../textures/roots.js';
import { withEntryPaths, withRootArchive } from './archives/entry-paths.js';
import { PIPELINE } from './codes.js';
import { formatsWithExtension, splitWrapper } from './detect.js';
import { causeByName } from './foreign.js';
import { forkJob, identify, openBare, openBytes, readFile, unwrapBytes } from './open.js';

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

export interface MountedArchive extends Archive, MountedEntries {
  format: Format;
  mainPart?: string;
  contents: Map<string, FileContent>;
  /** The archives among the entries, each with its models and the one that stands out, by their names here. */
  nested: Map<string, Pick<MountedArchive, 'models' | 'main' | 'mainPart'>>;
  /** Why an archive among the entries, or within one, could not be opened. */
  faults: RelicmeshError[];
}

type GrowingArchive = Omit<MountedArchive, 'files' | 'inside' | 'entries'>;

const MOST_NESTED = 8;

/** By document, so that an archive's faults are reported once however often it is asked for. */
const mounts = new WeakMap<object, Promise<MountedArchive>>();

/**
 * What an entry is by its name. Only a wrapper that does not name what it holds has to be looked into, and in a ZIP,
 * a name such as "setup.dat" that other programs use too.
 */
async function kindOfEntry(job: Job, outer: Format): Promise<Format['kind'] | undefined> {
  const { inner, wrapper } = splitWrapper(job.path);
  const [named] = formatsWithExtension(inner);
  const isInDoubt = named ? named.kind === 'model' && named.sharesExtension && outer.holdsAnything : wrapper;
  if (!isInDoubt) return named?.kind;
  // One that cannot be unpacked stays a model, so that the cause is told when it is asked for.
  return job.cache.unrecorded(async () => {
    const bytes = await attempt(() => readFile(job));
    return bytes ? (await identify({ ...job, files: memoryFiles([[job.path, bytes]]) }))?.kind : named?.kind;
  });
}

/** Undefined for another program's file of that extension, and the error for one that cannot be opened. */
async function mountEntry(name: string, job: Job, depth: number): Promise<MountedArchive | RelicmeshError | undefined> {
  const open = async (): Promise<MountedArchive | undefined> => {
    const bytes = await readFile(job);
    job.budget.spend(bytes.length, `The archive ${quote(name)}`);
    const bare = await unwrapBytes(bytes, job);
    if (bare.format?.sharesExtension && !bare.format.sniff(bare.bytes)) return undefined;
    if (bare.wrapper) job.budget.spend(bare.bytes.length, `The archive ${quote(name)}`);
    return mountOf(await openBare(bare), depth + 1);
  };
  return recover(open, (error) => {
    const message = `The archive ${quote(name)} cannot be opened: ${error.message}`;
    job.report.add(PIPELINE.ENTRY_SKIPPED, message, { subjects: [name] });
    error.diagnostic.file ??= name;
    return error;
  });
}

/**
 * Lays an inner archive where the game would. If one of its models would hide another, it gets a folder of its own;
 * so does a ZIP for any such file, since two mods may each bring a "skin.png".
 */
function addNested(outer: GrowingArchive, name: string, inner: MountedArchive): void {
  const place = inner.folder.slice(outer.folder.length).replace(/^\/+/, '');
  const own = inner.format.holdsAnything ? inner.entries : inner.models;
  const clashes = own.some((entry) => outer.contents.has(joinPath(place, entry)));
  const nameOf = (entry: string): string => joinPath(clashes ? name.replace(/\.(?=[^/]*$)/g, '_') : place, entry);
  for (const [entry, content] of inner.contents) getOrCreate(outer.contents, nameOf(entry), () => content);
  const models = inner.models.map(nameOf);
  for (const model of models) outer.models.push(model);
  outer.faults.push(...inner.faults.slice(0, 1));
  outer.nested.set(name, {
    models,
    main: inner.main && nameOf(inner.main),
    mainPart: inner.mainPart && nameOf(inner.mainPart),
  });
}

/** Only the entries that pass `isWanted` can be models, or archives that are mounted in turn. */
async function mount(
  codec: ArchiveCodec,
  { format, document, job }: OpenFile,
  depth: number,
  isWanted: (name: string) => boolean = () => true,
): Promise<MountedArchive> {
  checkDepth(depth, { ...job.limits, maxDepth: Math.min(MOST_NESTED, job.limits.maxDepth) });
  const { folder, entries, main, mainPart } = await codec.mount(document, job);
  const contents = new Map<string, FileContent>();
  for (const [name, content] of entries) {
    if (!isContainedPath(name)) job.report.add(PIPELINE.ENTRY_SKIPPED, `${quote(name)} leads outside the archive.`);
    else if (!isLitter(name)) contents.set(name, content);
  }
  const entriesSoFar = (): CachedFiles =>
    cachedFiles(memoryFiles([...contents].map(([name, content]) => [joinPath(folder, name), content])));
  const own = entriesSoFar();
  const files = overlayFiles(own, job.files);
  const archive: GrowingArchive = {
    path: job.path + job.wrapperExtension,
    format,
    folder,
    contents,
    models: [],
    nested: new Map(),
    faults: [],
  };
  for (const name of [...contents.keys()].filter(isWanted)) {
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
  const inside = nested.size > 0 ? entriesSoFar() : own;
  return {
    ...archive,
    inside,
    files: overlayFiles(inside, job.files),
    entries: [...contents.keys()],
    mainPart: mainPart ?? whole?.mainPart,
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

/**
 * As `mountOf`, for a job that needs no models but these. Telling all the models of a whole game means unpacking
 * hundreds of files, so there only the entries that the names can mean are looked into.
 */
export async function mountFor(file: OpenFile, names: string[]): Promise<MountedArchive | undefined> {
  const { format, codec, document } = file;
  if (!format.holdsGame || !('mount' in codec) || mounts.has(document as object)) return mountOf(file);
  const entries = names.map((name) => name.split('#')[0]);
  const parts = entries.map((entry) => fileNameOf(entry).toLowerCase());
  const archive = await mount(codec, file, 0, (entry) => parts.some((part) => entry.toLowerCase().includes(part)));
  return entries.every((entry) => attempt(() => chooseModel(archive, entry))) ? archive : mountOf(file);
}

export async function openEntry(
  archive: MountedArchive,
  name: string,
  outer: Job,
  report: Reporter,
  select?: string | string[],
): Promise<OpenFile> {
  const forked = forkJob(outer, {
    files: archive.files,
    archive,
    path: joinPath(archive.folder, name),
    report,
    options: { ...outer.options, select },
    wrapperExtension: '',
  });
  const job = await withRootArchive(await withEntryPaths(forked, archive.folder, archive.entries));
  return openBytes(await readFile(job), job);
}

/** An entry may be named without its extension. */
function selectEntry(names: string[], wanted: string): string {
  if (formatsWithExtension(wanted).length > 0) return selectName(names, wanted);
  const parts = names.filter((name) => !formatsWithExtension(name)[0]?.assembles);
  const part = parts.length < names.length && attempt(() => selectEntry(parts, wanted));
  if (part) return part;
  const stems = names.map((name) => withoutExtension(splitWrapper(name).inner));
  const stem = selectName(stems, wanted);
  const matches = names.filter((_, i) => stems[i] === stem);
  return selectName(matches, matches.length === 1 ? matches[0] : '');
}

/** The model that `wanted` means. The name of an inner archive, with its extension, means the main one of that. */
function chooseModel(archive: MountedArchive, wanted: string | undefined, wantsPart = false): string {
  const namesArchive = formatsWithExtension(splitWrapper(wanted ?? '').inner)[0]?.kind === 'archive';
  if (wanted && !namesArchive) return selectEntry(archive.models, wanted);
  const { models, main, mainPart } =
    (wanted && archive.nested.get(selectName([...archive.nested.keys()], wanted))) || archive;
  if (main !== undefined) return (wantsPart && mainPart) || main;
  throw new RelicmeshError(
    SELECT.AMBIGUOUS,
    `The archive holds ${plural(models.length, 'model')}: ${listNames(models)}.`,
  );
}

function whyNoModel({ faults, entries }: MountedArchive): RelicmeshError {
  if (faults.length > 0) return faults[0];
  const cause = entries.map((name) => causeByName(name)).find(Boolean);
  if (!cause) return new RelicmeshError(PIPELINE.NO_MODEL, 'The archive holds no model.');
  const kind = { ...PIPELINE.NO_MODEL, advice: cause.kind.advice, command: undefined };
  return new RelicmeshError(kind, `The archive holds no model that can be converted: ${cause.message}`);
}

/** The file itself; or for an archive, the entry that `select` means. "entry#model" selects within that entry too. */
export async function openModel(file: OpenFile, wantsPart = false): Promise<OpenFile> {
  const { job } = file;
  const selected = selectedNames(job.options);
  const archive = await (selected.length > 0 ? mountFor(file, selected) : mountOf(file));
  if (!archive) return file;
  if (archive.models.length === 0) throw whyNoModel(archive);
  const wishes = selected.map((name) => (archive.contents.has(name) ? [name] : name.split(/#(.*)/)));
  const [entry = chooseModel(archive, undefined, wantsPart), ...others] = new Set(
    wishes.map(([name]) => chooseModel(archive, name, wantsPart)),
  );
  if (others.length > 0) {
    throw new RelicmeshError(SELECT.AMBIGUOUS, `One output cannot hold the entries ${listNames([entry, ...others])}.`);
  }
  const models = wishes.flatMap(([, model]) => model ?? []);
  return openEntry(archive, entry, job, job.report, models.length > 0 ? models : undefined);
}
