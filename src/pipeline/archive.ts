// Archives of whole files, laid over the files around them as a game mounts them.
import { plural, RelicmeshError, type Reporter } from '../core/diagnostics.js';
import { type FileSource, memoryFiles, overlayFiles, withCachedListings } from '../core/file-source.js';
import { isContainedPath, joinPath, withoutExtension } from '../core/paths.js';
import type { Job } from '../formats/format.js';
import type { LoadOptions } from '../formats/options.js';
import { listNames, SELECT, selectName } from '../formats/select.js';
import { PIPELINE } from './codes.js';
import { formatsWithExtension, splitWrapper } from './detect.js';
import { type Input, type OpenFile, openBytes, openInput, readFile, type SourceOptions } from './open.js';

export interface Archive {
  /** The entries, over the files that were there before. */
  files: FileSource;
  /** An entry's path in `files` is this folder, then its name. */
  folder: string;
  entries: string[];
  /** The entries that are models, by their extensions. */
  models: string[];
  /** The model that stands out, if one does. */
  main?: string;
}

const isModelName = (name: string): boolean =>
  formatsWithExtension(splitWrapper(name).inner).some(({ kind }) => kind === 'model');

/** Undefined for a file that is no such archive. */
export function mountOf({ codec, document, job }: OpenFile): Archive | undefined {
  if (!codec.mount) return undefined;
  const { folder, entries, main } = codec.mount(document, job);
  const contained = [...entries].filter(([name]) => isContainedPath(name));
  const inside = memoryFiles(contained.map(([name, content]) => [joinPath(folder, name), content]));
  const names = contained.map(([name]) => name);
  const models = names.filter(isModelName);
  const files = withCachedListings(overlayFiles(inside, job.files));
  return { files, folder, entries: names, models, main: main ?? (models.length === 1 ? models[0] : undefined) };
}

/** Opens a PAK, PKM or U8 archive, so that its `files` can be passed to `load` and `convert`. */
export async function openArchive(
  input: Input,
  options: SourceOptions & Pick<LoadOptions, 'limits'> = {},
): Promise<Archive> {
  const file = await openInput(input, options);
  const archive = mountOf(file);
  if (!archive)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${file.format.title} is no archive of files.`);
  return archive;
}

export async function openEntry(
  archive: Archive,
  name: string,
  outer: Job,
  report: Reporter,
  select?: string,
): Promise<OpenFile> {
  const options = { ...outer.options, select };
  const job: Job = {
    ...outer,
    files: archive.files,
    path: joinPath(archive.folder, name),
    report,
    options,
    wrapperExtension: '',
  };
  return openBytes(await readFile(job), job);
}

/** The file itself; or for an archive, the entry that `select` means. "entry#model" selects within that entry too. */
export async function openModel(file: OpenFile): Promise<OpenFile> {
  const archive = mountOf(file);
  if (!archive) return file;
  const { job } = file;
  const { select } = job.options;
  const [entry, model] = select === undefined || archive.entries.includes(select) ? [select] : select.split(/#(.*)/);
  if (archive.models.length === 0) throw new RelicmeshError(PIPELINE.NO_MODEL, 'The archive holds no model.');
  const name = entry ? selectEntry(archive.models, entry) : archive.main;
  if (name === undefined) {
    throw new RelicmeshError(
      SELECT.AMBIGUOUS,
      `The archive holds ${plural(archive.models.length, 'model')}: ${listNames(archive.models)}.`,
    );
  }
  return openEntry(archive, name, job, job.report, model);
}

/** An entry may be named without its extension. */
function selectEntry(models: string[], wanted: string): string {
  if (isModelName(wanted)) return selectName(models, wanted);
  const stems = models.map((name) => withoutExtension(splitWrapper(name).inner));
  const stem = selectName(stems, wanted);
  const matches = models.filter((_, i) => stems[i] === stem);
  return selectName(matches, matches.length === 1 ? matches[0] : '');
}
