// The files around a model that the game would load with it. One that is damaged must not stop the model.
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import {
  type FileSource,
  listFolder,
  memoryFiles,
  overlayFiles,
  withCachedListings,
} from '../../../core/file-source.js';
import { fileNameOf, joinPath } from '../../../core/paths.js';
import type { Job } from '../../format.js';
import { PAINKILLER } from '../codes.js';

/** What `parse` makes of a file; undefined, with a warning, if it cannot. */
export async function readNeighbour<Result>(
  { files, report }: Job,
  path: string,
  parse: (bytes: Uint8Array) => Result,
): Promise<Result | undefined> {
  try {
    const bytes = await files.read(path);
    return bytes && parse(bytes);
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    report.add(PAINKILLER.NEIGHBOUR_UNREADABLE, `${quote(fileNameOf(path))}: ${error.message}`);
    return undefined;
  }
}

/** The job's files over those of an installed game's archives for a folder: Textures2.pak, Textures1.pak, Textures.pak. */
export async function withGameArchives(job: Job, data: string, folder: 'Textures' | 'Levels'): Promise<FileSource> {
  const pattern = new RegExp(`^${folder}(\\d*)\\.pak$`, 'i');
  const rankOf = (name: string): number => Number(pattern.exec(name)?.[1]);
  const archives = (await listFolder(job.files, data)).filter((name) => pattern.test(name));
  let { files } = job;
  for (const name of archives.sort((a, b) => rankOf(b) - rankOf(a))) {
    const [{ readDirectory }, { filesOf }] = await Promise.all([import('../pak/read.js'), import('../pak/mount.js')]);
    const entries = await readNeighbour(job, joinPath(data, name), (bytes) => [
      ...filesOf(readDirectory(bytes, job), job),
    ]);
    const inside = memoryFiles((entries ?? []).map(([entry, content]) => [joinPath(data, folder, entry), content]));
    files = withCachedListings({ ...overlayFiles(files, inside), describe: job.files.describe });
  }
  return files;
}
