import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/file-source.js';
import { bytesOfContent } from '../core/file-source.js';
import { fileNameOf, isContainedPath, joinPath } from '../core/paths.js';
import type { ArchiveCodec, Job } from '../formats/format.js';
import { MANIFEST_NAME } from '../formats/manifest.js';
import type { LoadOptions } from '../formats/table.js';
import { PIPELINE } from './codes.js';
import { bytesOfInput, type Input, jobFor, openBare, type SourceOptions, unwrapBytes } from './open.js';
import { finishJob } from './options.js';
import type { SaveResult } from './save.js';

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

async function contentOf(bytes: Uint8Array, outer: Job): Promise<OutputFile[]> {
  const bare = await unwrapBytes(bytes, outer);
  const known = await bare.format?.load();
  const hasParts = known && ('mount' in known || known.extract);
  if (!hasParts && bare.job.wrapperExtension) return [{ path: fileNameOf(bare.job.path), bytes: bare.bytes }];
  const { format, codec, document, job } = await openBare(bare);
  if ('mount' in codec) return filesOfArchive(codec, document, job);
  if (codec.extract) return codec.extract(document, job);
  throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${format.title} is no archive; use convert.`);
}

/** Makes the files of a folder that holds an archive's content, with the manifest that `pack` needs. */
export async function extract(
  input: Input,
  folder: string,
  options: LoadOptions & SourceOptions = {},
): Promise<SaveResult> {
  const job = jobFor(input, options);
  const files = (await contentOf(await bytesOfInput(input, job), job)).map(({ path, bytes }) => {
    if (!isContainedPath(path))
      throw new RelicmeshError(CORE.UNSAFE_PATH, `The archive has an entry called ${quote(path)}.`);
    return { path: joinPath(folder, path), bytes };
  });
  return { files, diagnostics: finishJob(job) };
}
