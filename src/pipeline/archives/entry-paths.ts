// Lets a job's options name the entries of an archive, as "--with SPONGE.DGC" does for a level on a disc.

import { maxOf } from '../../core/collections.js';
import { aboutFile, quote, RelicmeshError } from '../../core/diagnostics.js';
import { describePath, type FileSource, listFolder, openRanges, overlayFiles } from '../../core/files/file-source.js';
import { fileNameOf, foldPath, joinPath, pathSegments, relativePath } from '../../core/files/paths.js';
import type { Job } from '../../formats/format.js';
import { listNames, SELECT } from '../../formats/select.js';
import { isGameArchive } from '../detect.js';
import { inputsInOptions, mapOptionPaths } from '../options.js';

/** How many parts two paths have in common at their ends. */
function sharedEnd(one: string, other: string): number {
  const [a, b] = [one, other].map((path) => pathSegments(foldPath(path)).reverse());
  const firstOther = a.findIndex((part, i) => part !== b[i]);
  return firstOther < 0 ? a.length : firstOther;
}

/** Of entries that have the file name of `path`, the one whose folders are most like its own. */
function entryFor(path: string, entries: string[]): string {
  const most = maxOf(entries, (entry) => sharedEnd(entry, path));
  const best = entries.filter((entry) => sharedEnd(entry, path) === most);
  if (best.length === 1) return best[0];
  const kind = { ...SELECT.AMBIGUOUS, advice: 'Give its folder in the archive too.', options: [] };
  throw new RelicmeshError(kind, `${quote(fileNameOf(path))} fits several entries: ${listNames(best)}.`);
}

/** The job, with each file that its options name and that is not there replaced by the entry that is meant. */
export async function withEntryPaths(job: Job, folder: string, entries: string[]): Promise<Job> {
  const found = new Map<string, string>();
  const { root: _root, texturePaths: _texturePaths, ...options } = job.options;
  for (const path of inputsInOptions(options)) {
    const named = entries.filter((entry) => sharedEnd(entry, path) > 0);
    if (named.length > 0 && !(await openRanges(job.files, path)))
      found.set(path, joinPath(folder, entryFor(path, named)));
  }
  return found.size > 0 ? { ...job, options: mapOptionPaths(job.options, (path) => found.get(path) ?? path) } : job;
}

/** Where the job's root is a disc, the job with that disc's files below the root's own path, as if it were a folder. */
export async function withRootArchive(job: Job): Promise<Job> {
  const { files, cache, options, textures } = job;
  if (options.root === undefined || !isGameArchive(options.root)) return job;
  const root = joinPath(options.root);
  const archive = await cache.once(['root archive', root], async () =>
    aboutFile(describePath(files, root), async () => textures.roots.inputs.mount?.(root)),
  );
  if (!archive) return job;
  const { folder, inside } = archive;
  const locate = (path: string): string | undefined => {
    const below = relativePath(root, path);
    return below === undefined || pathSegments(below)[0] === '..' ? undefined : joinPath(folder, below);
  };
  const onDisc: FileSource = {
    read: async (path) => (locate(path) === undefined ? undefined : inside.read(locate(path) as string)),
    list: async (path) => (locate(path) === undefined ? [] : listFolder(inside, locate(path) as string)),
  };
  return withEntryPaths({ ...job, files: overlayFiles(files, onDisc, files) }, root, archive.entries);
}
