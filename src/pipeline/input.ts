// From what a caller gives to a job and its open file.

import { toBytes } from '../core/binary/bytes.js';
import { CORE } from '../core/codes.js';
import { createContext } from '../core/context.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { type CachedFiles, cachedFiles, withCachedListings } from '../core/files/cached-files.js';
import type { FileSource } from '../core/files/file-source.js';
import { memoryFiles, openRanges, withSignal } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import type { GlbConverter, Job, OpenFile } from '../formats/format.js';
import { TextureFinder } from '../textures/finder.js';
import type { SearchInputs } from '../textures/roots.js';
import type { Archive } from './archive.js';
import { mountFor, mountOf } from './archive.js';
import { withRootArchive } from './archives/entry-paths.js';
import { formatsWithExtension, splitWrapper } from './detect.js';
import { type BareFile, openBare, readBare, unwrapBytes, withOtherFile } from './open.js';
import { checkOptions } from './options.js';
import type { LoadOptions, Options } from './table.js';

/** A file's bytes, or its path in the `files` option. */
export type Input = Uint8Array | ArrayBuffer | string;

export interface SourceOptions {
  /** Where paths lead, and where textures and companions are looked for. By default there are no other files. */
  files?: FileSource;
  /** For an input given as bytes: where it stands among `files`. */
  path?: string;
}

const GLB: GlbConverter = {
  toGlb: async (...args) => (await import('./exchange.js')).toGlb(...args),
  fromGlb: async (...args) => (await import('./exchange.js')).fromGlb(...args),
};

/** What only a run tells its jobs. */
export type RunSettings = Pick<SearchInputs, 'outputFolder'>;

export function createJob(path: string, given: Options & SourceOptions & RunSettings): Job {
  const { files: source = memoryFiles(), path: _path, outputFolder, ...options } = given;
  checkOptions(options);
  options.signal?.throwIfAborted();
  const files = cachedFiles(source);
  return {
    path: joinPath(path),
    files: options.signal ? withSignal(files, options.signal) : files,
    cache: files.cache,
    options,
    wrapperExtension: '',
    textures: new TextureFinder({ files, outputFolder, mount: mounterOf(files, options) }),
    textureWishes: { wishes: [] },
    glb: GLB,
    withOtherFile,
    optionsTaken: new Set(),
    ...createContext(options),
  };
}

/** Opens the archives that are given as roots. */
function mounterOf(files: CachedFiles, { limits }: Options): SearchInputs['mount'] {
  return async (path, textEncoding) => {
    const isNamedAsArchive = formatsWithExtension(splitWrapper(path).inner)[0]?.kind === 'archive';
    if (!((files.list || isNamedAsArchive) && (await openRanges(files, path)))) return undefined;
    const file = await openBare(await readBare(createJob(path, { files, limits, textEncoding })));
    const archive = await mountFor(file, []);
    if (archive) return archive;
    throw new RelicmeshError(CORE.NOT_POSSIBLE, 'Textures are found in a folder or an archive; this is neither.');
  };
}

export function jobFor(input: Input, options: Options & SourceOptions): Job {
  return createJob(typeof input === 'string' ? input : (options.path ?? 'model'), options);
}

export function bareInput(input: Input, job: Job): Promise<BareFile> {
  return typeof input === 'string' ? readBare(job) : unwrapBytes(toBytes(input), job);
}

export async function openInput(input: Input, options: Options & SourceOptions & RunSettings): Promise<OpenFile> {
  if (typeof input === 'string' && !options.files) {
    const message = `There is no file ${quote(input)}: a path needs the files option, such as diskFiles() of relicmesh/node.`;
    throw new RelicmeshError(CORE.FILE_NOT_FOUND, message);
  }
  return openBare(await bareInput(input, await withRootArchive(jobFor(input, options))));
}

/** Opens an archive, so that its `files` can be passed to `load` and `convert`. */
export async function openArchive(
  input: Input,
  options: SourceOptions & Pick<LoadOptions, 'limits' | 'signal'> = {},
): Promise<Archive> {
  const file = await openInput(input, options);
  const archive = await mountOf(file);
  if (!archive) {
    throw new RelicmeshError(CORE.NOT_POSSIBLE, `A file of ${file.format.title} is no archive of files.`);
  }
  const { files, folder, entries, models, main } = archive;
  return { files: withCachedListings(files), folder, entries, models, main };
}
