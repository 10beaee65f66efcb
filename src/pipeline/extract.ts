import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/file-source.js';
import { fileNameOf, isContainedPath, joinPath } from '../core/paths.js';
import type { Job } from '../formats/format.js';
import type { LoadOptions } from '../formats/options.js';
import { PIPELINE } from './codes.js';
import { formatToRead } from './detect.js';
import { bytesOfInput, type Input, jobFor, openBytes, type SourceOptions } from './open.js';
import type { SaveResult } from './save.js';

/** The file in a wrapper, unless it is an archive itself. */
async function unwrapPlainFile(bytes: Uint8Array, job: Job): Promise<OutputFile | undefined> {
  const wrapper = await formatToRead(bytes, job.path)?.load();
  const inner = wrapper?.wrap && (await wrapper.unwrap?.(wrapper.read(bytes, job), job));
  const codec = inner && (await formatToRead(inner.bytes, inner.path)?.load());
  return inner && !codec?.extract ? { path: fileNameOf(inner.path), bytes: inner.bytes } : undefined;
}

async function contentOf(bytes: Uint8Array, outer: Job): Promise<OutputFile[]> {
  const plain = await unwrapPlainFile(bytes, outer);
  if (plain) return [plain];
  const { format, codec, document, job } = await openBytes(bytes, outer);
  if (!codec.extract)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${format.title} is no archive; use convert.`);
  return codec.extract(document, job);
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
  return { files, diagnostics: job.report.diagnostics };
}
