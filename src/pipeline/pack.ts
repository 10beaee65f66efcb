import { CORE } from '../core/codes.js';
import { quote, RelicmeshError } from '../core/diagnostics.js';
import { describePath, listFolder } from '../core/file-source.js';
import { checkDepth } from '../core/limits.js';
import { joinPath } from '../core/paths.js';
import type { ExtractedFolder, Job } from '../formats/format.js';
import { toExtractedFolder } from '../formats/manifest.js';
import type { SaveOptions } from '../formats/table.js';
import { FORMATS } from '../formats/table.js';
import { PIPELINE } from './codes.js';
import { targetOf } from './detect.js';
import { createJob, readFile, type SourceOptions } from './open.js';
import { finishJob } from './options.js';
import { type SaveResult, writeTarget } from './save.js';

// What file managers leave in any folder that they show.
const LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$/i;

/** The paths of the files below a folder, from there. What lists nothing and reads as nothing is an empty folder. */
async function listTree(job: Job, root: string, below = '', depth = 0): Promise<string[]> {
  checkDepth(depth, job.limits);
  const paths: string[][] = [];
  for (const name of (await listFolder(job.files, joinPath(root, below))).toSorted()) {
    const path = joinPath(below, name);
    const inner = await listTree(job, root, path, depth + 1);
    const isOutput = joinPath(root, path) === job.path;
    if (inner.length > 0) paths.push(inner);
    else if (!isOutput && !LITTER.test(name) && (await job.files.read(joinPath(root, path)))) paths.push([path]);
  }
  return paths.flat();
}

async function readFolder(root: string, job: Job): Promise<ExtractedFolder> {
  const paths = await listTree(job, root);
  if (paths.length === 0)
    throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There are no files in ${quote(describePath(job.files, root))}.`);
  return toExtractedFolder(paths.map((path) => [path, () => readFile({ ...job, path: joinPath(root, path) })]));
}

/** Makes an archive of a folder in `options.files`, which must be able to list its folders. */
export async function pack(
  folder: string,
  output: string,
  options: SaveOptions & Pick<SourceOptions, 'files'> = {},
): Promise<SaveResult> {
  const job = createJob(output, options);
  const content = await readFolder(joinPath(folder), job);
  const extractedFrom = FORMATS.find(({ id }) => id === content.manifest?.format);
  const target = targetOf(job.path, options.to, extractedFrom);
  const codec = await target.format.load();
  const write = codec.pack;
  if (!write) throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A folder cannot be packed as ${target.format.title}.`);
  if (content.manifest && (await extractedFrom?.load()) !== codec) {
    const message = `The folder was extracted from ${quote(String(content.manifest.format))}, not from ${target.format.title}.`;
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, message);
  }
  return {
    files: await writeTarget(target, job, (inner) => write(content, inner)),
    diagnostics: finishJob(job),
  };
}
