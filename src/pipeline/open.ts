// From bytes to their document: telling the format, and taking off wrappers.

import { CORE } from '../core/codes.js';
import { aboutFile, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { describePath } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import type { RangedFile } from '../core/files/ranges.js';
import { Budget, checkSize } from '../core/limits.js';
import { attempt } from '../core/recover.js';
import type { Job, OpenFile } from '../formats/format.js';
import { TextureFinder } from '../textures/finder.js';
import { findLargeArchive } from './archives/large.js';
import { PIPELINE } from './codes.js';
import { detectFormat, formatsWithExtension, formatToRead, splitWrapper } from './detect.js';
import { unreadError } from './foreign.js';
import { takeOptions } from './options.js';

/** A file with its wrappers taken off. */
export interface BareFile extends Pick<OpenFile, 'job' | 'wrapper'> {
  /** Of a large archive, only the start. */
  bytes: Uint8Array;
  /** All of a large archive. */
  ranges?: RangedFile;
  /** Undefined for content of no known format. */
  format?: OpenFile['format'];
}

const MOST_WRAPPERS = 4;

/** For a model that is converted apart from the others of its file or archive: it has a budget and textures of its own. */
export function forkJob(job: Job, changes: Partial<Job>): Job {
  const budget = new Budget(job.limits, job.signal);
  const textures = new TextureFinder(job.textures.roots.inputs);
  return { ...job, budget, textures, optionsTaken: new Set(job.optionsTaken), ...changes };
}

export async function readFile({ files, path }: Job): Promise<Uint8Array> {
  const bytes = await files.read(path);
  if (!bytes) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file ${quote(describePath(files, path))}.`);
  return bytes;
}

export async function unwrapBytes(bytes: Uint8Array, job: Job, depth = 0): Promise<BareFile> {
  checkSize(bytes.length, 'The file', job.limits);
  const format = formatToRead(bytes, job.path);
  if (format) takeOptions(job, format, 'load');
  if (format?.kind !== 'wrapper') return { bytes, job, format };
  if (depth >= MOST_WRAPPERS)
    throw new RelicmeshError(PIPELINE.FORMAT_UNKNOWN, 'The file only leads on to other wrappers.');
  const codec = await format.load();
  const document = codec.read(bytes, job);
  const inner = await codec.unwrap(document, job);
  const wrapperExtension = codec.wrap ? format.extensions[0] : '';
  const bare = await unwrapBytes(inner.bytes, { ...job, path: inner.path, wrapperExtension }, depth + 1);
  return { ...bare, wrapper: { format, document } };
}

/** The file at `job.path`. A large archive is left to be read by range. */
export async function readBare(job: Job): Promise<BareFile> {
  const large = await findLargeArchive(job);
  if (!large) return unwrapBytes(await readFile(job), job);
  takeOptions(job, large.format, 'load');
  return { bytes: large.start, ranges: large.file, format: large.format, job };
}

export async function openBare({ bytes, ranges, format, job, wrapper }: BareFile): Promise<OpenFile> {
  if (!format) throw unreadError(bytes, job.path);
  const codec = await format.load();
  job.signal?.throwIfAborted();
  const document = ranges && codec.open ? await codec.open(ranges, job) : codec.read(bytes, job);
  return { format, codec, document, job, wrapper };
}

export async function openBytes(bytes: Uint8Array, job: Job): Promise<OpenFile> {
  return openBare(await unwrapBytes(bytes, job));
}

/**
 * The format that the file at `job.path` will be taken for, read only if its name leaves that open: when other programs
 * share its extension, or when it is a wrapper such as "STAGE001.lz" that does not name what it holds.
 */
export async function identify(job: Job): Promise<OpenFile['format'] | undefined> {
  const { inner, wrapper } = splitWrapper(job.path);
  const named = formatsWithExtension(inner).find((format) => wrapper || !format.sharesExtension);
  if (named && named.kind !== 'wrapper') return named;
  return attempt(async () => {
    const large = await findLargeArchive(job);
    if (large) return large.isSniffed ? large.format : undefined;
    const bytes = await job.files.read(job.path);
    if (!bytes || !detectFormat(bytes, job.path)) return undefined;
    const bare = await unwrapBytes(bytes, forkJob(job, { report: new Reporter() }));
    return bare.format?.sniff(bare.bytes) ? bare.format : undefined;
  });
}

export function withOtherFile<Result>(
  this: Job,
  path: string,
  work: (file: OpenFile) => Promise<Result>,
): Promise<Result> {
  const name = describePath(this.files, path);
  const other: Job = { ...this, path: joinPath(path), report: this.report.forFile(name), wrapperExtension: '' };
  return aboutFile(name, async () => work(await openBytes(await readFile(other), other)));
}
