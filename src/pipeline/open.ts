// From an input to its document: finding the bytes, telling the format, and taking off wrappers.

import { toBytes } from '../core/binary/bytes.js';
import { CORE } from '../core/codes.js';
import { createContext } from '../core/context.js';
import { aboutFile, quote, RelicmeshError, Reporter } from '../core/diagnostics.js';
import type { FileSource } from '../core/files/file-source.js';
import { describePath, memoryFiles, withCachedListings, withSignal } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import { Budget, checkSize } from '../core/limits.js';
import type {
  ArchiveCodec,
  FileCodec,
  Format,
  GlbConverter,
  Job,
  ModelCodec,
  WrapperFormat,
} from '../formats/format.js';
import { TextureFinder } from '../textures/finder.js';
import { PIPELINE } from './codes.js';
import { detectFormat, formatsWithExtension, formatToRead, splitWrapper } from './detect.js';
import { unreadError } from './foreign.js';
import { checkOptions, takeOptions } from './options.js';
import type { Options } from './table.js';

/** A file's bytes, or its path in the `files` option. */
export type Input = Uint8Array | ArrayBuffer | string;

export interface SourceOptions {
  /** Where paths lead, and where textures and companions are looked for. By default there are no other files. */
  files?: FileSource;
  /** For an input given as bytes: where it stands among `files`. */
  path?: string;
}

export interface OpenFile {
  format: Exclude<Format, WrapperFormat>;
  codec: FileCodec | ModelCodec | ArchiveCodec;
  document: unknown;
  job: Job;
  /** The outermost, if the file came in any. */
  wrapper?: { format: WrapperFormat; document: unknown };
}

/** A file with its wrappers taken off. */
export interface BareFile extends Pick<OpenFile, 'job' | 'wrapper'> {
  bytes: Uint8Array;
  /** Undefined for content of no known format. */
  format?: OpenFile['format'];
}

const MOST_WRAPPERS = 4;

const GLB: GlbConverter = {
  toGlb: async (...args) => (await import('./exchange.js')).toGlb(...args),
  fromGlb: async (...args) => (await import('./exchange.js')).fromGlb(...args),
};

export function createJob(
  path: string,
  { files = memoryFiles(), path: _path, ...options }: Options & SourceOptions,
): Job {
  checkOptions(options);
  options.signal?.throwIfAborted();
  const cached = withCachedListings(files);
  return {
    path: joinPath(path),
    files: options.signal ? withSignal(cached, options.signal) : cached,
    options,
    wrapperExtension: '',
    textures: new TextureFinder(),
    glb: GLB,
    optionsTaken: new Set(),
    ...createContext(options),
  };
}

/** For a model that is converted apart from the others of its file or archive: it has a budget and textures of its own. */
export function forkJob(job: Job, changes: Partial<Job>): Job {
  const budget = new Budget(job.limits, job.signal);
  return { ...job, budget, textures: new TextureFinder(), optionsTaken: new Set(job.optionsTaken), ...changes };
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

export async function openBare({ bytes, format, job, wrapper }: BareFile): Promise<OpenFile> {
  if (!format) throw unreadError(bytes, job.path);
  const codec = await format.load();
  job.signal?.throwIfAborted();
  return { format, codec, document: codec.read(bytes, job), job, wrapper };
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
  try {
    const bytes = await job.files.read(job.path);
    if (!bytes || !detectFormat(bytes, job.path)) return undefined;
    const bare = await unwrapBytes(bytes, forkJob(job, { report: new Reporter() }));
    return bare.format?.sniff(bare.bytes) ? bare.format : undefined;
  } catch (error) {
    if (error instanceof RelicmeshError) return undefined;
    throw error;
  }
}

export function jobFor(input: Input, options: Options & SourceOptions): Job {
  return createJob(typeof input === 'string' ? input : (options.path ?? 'model'), options);
}

export async function bytesOfInput(input: Input, job: Job): Promise<Uint8Array> {
  return typeof input === 'string' ? readFile(job) : toBytes(input);
}

export async function openInput(input: Input, options: Options & SourceOptions): Promise<OpenFile> {
  if (typeof input === 'string' && !options.files) {
    const message = `There is no file ${quote(input)}: a path needs the files option, such as diskFiles() of relicmesh/node.`;
    throw new RelicmeshError(CORE.FILE_NOT_FOUND, message);
  }
  const job = jobFor(input, options);
  return openBytes(await bytesOfInput(input, job), job);
}

/** Works on a file other than the input, so that what goes wrong there carries that file's name. */
export async function withOtherFile<Result>(
  job: Job,
  path: string,
  work: (file: OpenFile) => Promise<Result>,
): Promise<Result> {
  const name = describePath(job.files, path);
  const other: Job = { ...job, path: joinPath(path), report: job.report.forFile(name), wrapperExtension: '' };
  return aboutFile(name, async () => work(await openBytes(await readFile(other), other)));
}
