// From an input to its document: finding the bytes, telling the format, and taking off wrappers.

import { CORE } from '../core/codes.js';
import { aboutFile, quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FileSource, memoryFiles, withCachedListings } from '../core/file-source.js';
import { checkSize, createContext } from '../core/limits.js';
import { joinPath } from '../core/paths.js';
import type { Codec, Format, Job } from '../formats/format.js';
import type { Options } from '../formats/options.js';
import { PIPELINE } from './codes.js';
import { formatToRead } from './detect.js';
import { checkOptions } from './options.js';

/** A file's bytes, or its path in the `files` option. */
export type Input = Uint8Array | string;

export interface SourceOptions {
  /** Where paths lead, and where textures and companions are looked for. By default there are no other files. */
  files?: FileSource;
  /** For an input given as bytes: where it stands among `files`. */
  path?: string;
}

export interface OpenFile {
  format: Format;
  codec: Codec;
  document: unknown;
  job: Job;
  /** The outermost, if the file came in any. */
  wrapper?: { format: Format; document: unknown };
}

const MOST_WRAPPERS = 4;

export function createJob(
  path: string,
  { files = memoryFiles(), path: _path, ...options }: Options & SourceOptions,
): Job {
  checkOptions(options);
  const job: Job = {
    ...createContext(options),
    path: joinPath(path),
    files: withCachedListings(files),
    options,
    wrapperExtension: '',
    models: {
      toGlb: async (scene) => (await import('./exchange.js')).toGlb(scene, job),
      fromGlb: async (bytes, name) => (await import('./exchange.js')).fromGlb(bytes, name, job),
    },
  };
  return job;
}

export async function readFile({ files, path }: Job): Promise<Uint8Array> {
  const bytes = await files.read(path);
  if (!bytes) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file ${quote(describePath(files, path))}.`);
  return bytes;
}

export async function openBytes(bytes: Uint8Array, job: Job, depth = 0): Promise<OpenFile> {
  checkSize(bytes.length, 'The file', job.limits);
  const format = formatToRead(bytes, job.path);
  if (!format || depth > MOST_WRAPPERS) {
    const message = bytes.length === 0 ? 'The file is empty.' : 'The content is of no known format.';
    throw new RelicmeshError(PIPELINE.FORMAT_UNKNOWN, format ? 'The file only leads on to other wrappers.' : message);
  }
  const codec = await format.load();
  const document = codec.read(bytes, job);
  if (!codec.unwrap) return { format, codec, document, job };
  const inner = await codec.unwrap(document, job);
  const wrapperExtension = codec.wrap ? format.extensions[0] : '';
  return {
    ...(await openBytes(inner.bytes, { ...job, path: inner.path, wrapperExtension }, depth + 1)),
    wrapper: { format, document },
  };
}

export function jobFor(input: Input, options: Options & SourceOptions): Job {
  return createJob(typeof input === 'string' ? input : (options.path ?? 'model'), options);
}

export async function bytesOfInput(input: Input, job: Job): Promise<Uint8Array> {
  return typeof input === 'string' ? readFile(job) : input;
}

export async function openInput(input: Input, options: Options & SourceOptions): Promise<OpenFile> {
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
