import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { bytesOfContent, type OutputFile } from '../core/files/file-source.js';
import { fileNameOf, isContainedPath, joinPath, portablePath, withoutExtension } from '../core/files/paths.js';
import { UniqueNames } from '../core/text/names.js';
import type { ArchiveCodec, Format, Job } from '../formats/format.js';
import { MANIFEST_NAME, manifestFile, parseManifest } from '../formats/manifest.js';
import { type StreamOptions, withoutStreams } from './archives/streams.js';
import { PIPELINE } from './codes.js';
import { bareInput, type Input, jobFor, type SourceOptions } from './input.js';
import { type BareFile, openBare } from './open.js';
import { finishJob } from './options.js';
import { OUTPUT } from './output-codes.js';
import type { SaveResult } from './save.js';
import type { LoadOptions } from './table.js';
import { isWorkingFile } from './working-files.js';

async function filesOfArchive(codec: ArchiveCodec, document: unknown, job: Job): Promise<OutputFile[]> {
  const entries = new Map((await codec.mount(document, job)).entries);
  for (const name of entries.keys()) {
    if (!codec.manifest || name.toLowerCase() !== MANIFEST_NAME) continue;
    job.report.add(codec.entrySkipped ?? PIPELINE.ENTRY_SKIPPED, `${quote(name)} is the name of the manifest.`);
    entries.delete(name);
  }
  const manifest = await codec.manifest?.(document, [...entries.keys()], job);
  const files: OutputFile[] = manifest ? [manifest] : [];
  for (const [path, content] of entries) {
    const bytes = await bytesOfContent(content);
    // What is not made on demand was counted when the archive was read.
    if (bytes !== content) job.budget.spend(bytes.length, quote(path));
    files.push({ path, bytes });
  }
  return files;
}

/** A folder must be the same on every system, so names that Windows refuses or takes for one are changed everywhere. */
function withPortableNames(files: OutputFile[], format: Format, { report }: Job): OutputFile[] {
  const unsafe = files.find(({ path }) => !isContainedPath(path));
  if (unsafe) throw new RelicmeshError(CORE.UNSAFE_PATH, `The archive has an entry called ${quote(unsafe.path)}.`);
  const isPortable = ({ path }: OutputFile): boolean => portablePath(path) === joinPath(path);
  const names = new UniqueNames();
  const renamed = new Map<string, string>();
  const paths = new Map<OutputFile, string>();
  for (const file of [...files.filter(isPortable), ...files.filter((other) => !isPortable(other))]) {
    const wanted = portablePath(file.path);
    const stem = withoutExtension(wanted);
    const path = names.take(stem, wanted.slice(stem.length));
    paths.set(file, path);
    if (path === joinPath(file.path)) continue;
    renamed.set(path, file.path);
    report.add(OUTPUT.RENAMED, `${quote(file.path)} is extracted as ${quote(path)}.`);
  }
  if (renamed.size === 0) return files;
  const manifest = files.find(({ path }) => path === MANIFEST_NAME);
  const content = { ...(manifest && parseManifest(manifest.bytes)), renamed: Object.fromEntries(renamed) };
  const others = files.filter((file) => file !== manifest);
  return [manifestFile(format.id, content), ...others.map((file) => ({ ...file, path: paths.get(file) as string }))];
}

/** Games were shipped with stray backups, which `pack` must tell from the user's own. */
function withKeptFiles(files: OutputFile[], format: Format): OutputFile[] {
  const keep = files.map(({ path }) => joinPath(path)).filter(isWorkingFile);
  const manifest = files.find(({ path }) => path === MANIFEST_NAME);
  if (!manifest || keep.length === 0) return files;
  return files.map((file) =>
    file === manifest ? manifestFile(format.id, { ...parseManifest(file.bytes), keep }) : file,
  );
}

async function contentOf(bare: BareFile, folder: string): Promise<OutputFile[]> {
  const known = await bare.format?.load();
  const hasParts = known && ('mount' in known || known.extract);
  if (!hasParts && bare.job.wrapperExtension) return [{ path: fileNameOf(bare.job.path), bytes: bare.bytes }];
  const { format, codec, document, job } = await openBare(bare);
  const parts = await (codec.extract?.(document, job, folder) ??
    ('mount' in codec && filesOfArchive(codec, document, job)));
  if (!parts) throw new RelicmeshError(CORE.NOT_POSSIBLE, `A file of ${format.title} is no archive; use convert.`);
  const files = withPortableNames(parts, format, job);
  return 'mount' in codec && codec.pack ? withKeptFiles(files, format) : files;
}

/** Makes the files of a folder that holds an archive's content, with the manifest that `pack` needs. */
export async function extract(
  input: Input,
  folder: string,
  { streams, ...options }: LoadOptions & SourceOptions & StreamOptions = {},
): Promise<SaveResult> {
  const job = jobFor(input, options);
  const content = await contentOf(await bareInput(input, job), joinPath(folder));
  const files = streams ? content : await withoutStreams(content, job);
  return {
    files: files.map(({ path, bytes, stream }) => ({ path: joinPath(folder, path), bytes, ...(stream && { stream }) })),
    diagnostics: finishJob(job),
  };
}
