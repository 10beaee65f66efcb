import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { isContainedPath, joinPath } from '../core/paths.js';
import type { LoadOptions } from '../formats/options.js';
import { PIPELINE } from './codes.js';
import { type Input, openInput, type SourceOptions } from './open.js';
import type { SaveResult } from './save.js';

/** Makes the files of a folder that holds an archive's content, with the manifest that `pack` needs. */
export async function extract(
  input: Input,
  folder: string,
  options: LoadOptions & SourceOptions = {},
): Promise<SaveResult> {
  const { format, codec, document, job } = await openInput(input, options);
  if (!codec.extract)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${format.title} is no archive; use convert.`);
  const files = (await codec.extract(document, job)).map(({ path, bytes }) => {
    if (!isContainedPath(path))
      throw new RelicmeshError(CORE.UNSAFE_PATH, `The archive has an entry called ${quote(path)}.`);
    return { path: joinPath(folder, path), bytes };
  });
  return { files, diagnostics: job.report.diagnostics };
}
