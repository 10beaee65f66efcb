import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, type FolderEntry, findFile } from '../core/files/file-source.js';
import { foldersAbove, foldPath, joinPath } from '../core/files/paths.js';
import { walkFolder } from '../core/files/walk.js';
import type { ExtractedFolder, Job } from '../formats/format.js';
import { MANIFEST_NAME, parseManifest, toExtractedFolder } from '../formats/manifest.js';
import { type StreamOptions, withoutStreams } from './archives/streams.js';
import { targetOf } from './detect.js';
import { createJob, type SourceOptions } from './input.js';
import { readFile } from './open.js';
import { finishJob, takeOptions } from './options.js';
import { OUTPUT } from './output-codes.js';
import { refuseLostEntries } from './replaced.js';
import { type SaveResult, writeTarget } from './save.js';
import { FORMATS, type SaveOptions } from './table.js';
import { isWorkingFile } from './working-files.js';

/** The files that the manifest asks for by name, and their folders. */
async function keptPaths(root: string, { files }: Job): Promise<Set<string>> {
  const found = await findFile(files, root, MANIFEST_NAME);
  const manifest = found && parseManifest(found.bytes);
  const listed = [manifest?.keep, manifest?.entries].flat().filter((path) => typeof path === 'string');
  return new Set(listed.flatMap((path) => foldersAbove(foldPath(path))));
}

async function readFolder(root: string, job: Job): Promise<ExtractedFolder> {
  const { files } = job;
  const kept = await keptPaths(root, job);
  const skips = ({ link }: FolderEntry, path: string): boolean => {
    if (link === 'loop') job.report.add(OUTPUT.LINK_LOOP, `${quote(path)} leads back to a folder above it.`);
    const isLeftOut = isWorkingFile(path) && !kept.has(foldPath(path));
    if (isLeftOut) job.report.add(OUTPUT.NOT_PACKED, `${quote(path)} is left out.`, { subjects: [path] });
    return isLeftOut || joinPath(root, path) === job.path;
  };
  const paths = await walkFolder(files, root, { limits: job.limits, skips });
  if (paths.length === 0)
    throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There are no files in ${quote(describePath(files, root))}.`);
  return toExtractedFolder(paths.map((path) => [path, () => readFile({ ...job, path: joinPath(root, path) })]));
}

/** Makes an archive of a folder in `options.files`, which must be able to list its folders. */
export async function pack(
  folder: string,
  output: string,
  { streams, ...options }: SaveOptions & Pick<SourceOptions, 'files'> & StreamOptions = {},
): Promise<SaveResult> {
  const job = createJob(output, options);
  const content = { ...(await readFolder(joinPath(folder), job)), root: joinPath(folder) };
  const extractedFrom = FORMATS.find(({ id }) => id === content.manifest?.format);
  const target = targetOf(job.path, options.to, extractedFrom);
  const codec = await target.format.load();
  const write = codec.pack;
  if (!write) throw new RelicmeshError(CORE.NOT_POSSIBLE, `A folder cannot be packed as ${target.format.title}.`);
  if (content.manifest && (await extractedFrom?.load()) !== codec) {
    const message = `The folder was extracted from ${quote(String(content.manifest.format))}, not from ${target.format.title}.`;
    throw new RelicmeshError(CORE.NOT_POSSIBLE, message);
  }
  // The writer of a whole game streams its files, and knows best what it may replace.
  if (target.format.holdsGame) {
    takeOptions(job, target.format, 'save');
    const wrapperExtension = target.wrapper?.extensions[0] ?? '';
    const options = { ...job.options, to: target.format.id };
    const files = await write(content, { ...job, options, wrapperExtension });
    return { files: streams ? files : await withoutStreams(files, job), diagnostics: finishJob(job) };
  }
  // A manifest shows that the folder began as a whole archive, so a file that it lacks was deleted.
  if (!content.manifest) await refuseLostEntries([...content.files.keys()], job);
  return {
    files: await writeTarget(target, job, (inner) => write(content, inner)),
    diagnostics: finishJob(job),
  };
}
