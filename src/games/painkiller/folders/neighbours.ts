// The files around a model that the game would load with it. One that is damaged must not stop the model.
// A model's clips stand beside it as <model>.<clip>.ani.

import type { Diagnostic } from '../../../core/diagnostics.js';
import { quote, Reporter } from '../../../core/diagnostics.js';
import type { BoundedKind } from '../../../core/files/cache.js';
import { cachedFiles } from '../../../core/files/cached-files.js';
import { refuseFailedDownload, TELLING_START } from '../../../core/files/failed-downloads.js';
import {
  type FileSource,
  listFolder,
  memoryFiles,
  type OutputFile,
  openRanges,
  overlayFiles,
} from '../../../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, joinPath, stemOf, withoutExtension } from '../../../core/files/paths.js';
import { readStart } from '../../../core/files/ranges.js';
import { recover } from '../../../core/recover.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';

/** A fallback for `recover`, which warns that the file of this name cannot be read. */
export function warnUnreadable(report: Reporter, name: string): (error: Error) => undefined {
  return ({ message }) =>
    void report.add(PAINKILLER.NEIGHBOUR_UNREADABLE, `${quote(name)}: ${message}`, { subjects: [name] });
}

function unlessUnreadable<Result>(job: Job, path: string, read: () => Promise<Result>): Promise<Result | undefined> {
  return recover(read, warnUnreadable(job.report, fileNameOf(path)));
}

/** What `parse` makes of a file; undefined, with a warning, if it cannot. */
export function readNeighbour<Result>(
  job: Job,
  path: string,
  parse: (bytes: Uint8Array) => Result,
): Promise<Result | undefined> {
  return unlessUnreadable(job, path, async () => {
    const bytes = await job.files.read(path);
    if (bytes) refuseFailedDownload(bytes);
    return bytes && parse(bytes);
  });
}

/** The folders of Data that an installed game keeps in archives. */
export type PackedFolder = 'Textures' | 'Levels' | 'Maps' | 'Items' | 'Models' | 'LScripts';

export interface MountedFiles {
  /** The entries of the archives. Undefined if there are no archives. */
  files?: FileSource;
  /** The size of the archives, which stay in memory unless they are read by range. */
  bytes: number;
  diagnostics: Diagnostic[];
}

export const MOUNTED_FILES: BoundedKind<MountedFiles> = { mostBytes: 2 ** 30, sizeOf: ({ bytes }) => bytes };

async function mountArchives(given: Job, data: string, folder: string): Promise<MountedFiles> {
  const job = { ...given, report: new Reporter() };
  const pattern = new RegExp(`^${folder}(\\d*)\\.pak$`, 'i');
  const rankOf = (name: string): number => Number(pattern.exec(name)?.[1]);
  const archives = (await listFolder(job.files, data, ['.pak'])).filter((name) => pattern.test(name));
  const mounted: Omit<MountedFiles, 'diagnostics'> = { bytes: 0 };
  for (const name of archives.sort((a, b) => rankOf(b) - rankOf(a))) {
    const [{ openDirectory }, { filesOf }] = await Promise.all([
      import('../../../formats/painkiller/document/pak.js'),
      import('./mount.js'),
    ]);
    const entries = await unlessUnreadable(job, name, async () => {
      const file = await openRanges(job.files, joinPath(data, name));
      if (!file) return [];
      refuseFailedDownload(await readStart(file, TELLING_START));
      if (!job.files.open || job.archive) mounted.bytes += file.size;
      return [...filesOf(await openDirectory(file, job), job)];
    });
    const inside = cachedFiles(
      memoryFiles((entries ?? []).map(([entry, content]) => [joinPath(data, folder, entry), content])),
    );
    mounted.files = mounted.files ? overlayFiles(mounted.files, inside) : inside;
  }
  return { ...mounted, diagnostics: job.report.diagnostics };
}

/** The job's files over those of an installed game's archives for a folder: Textures2.pak, Textures1.pak, Textures.pak. */
export async function withGameArchives(job: Job, data: string, folder: PackedFolder): Promise<FileSource> {
  const key = [job.limits.maxBytes, job.archive?.path, data, folder];
  const { files, diagnostics } = await job.cache.bounded(MOUNTED_FILES, key, () => mountArchives(job, data, folder));
  job.report.addAll(diagnostics);
  return files ? overlayFiles(job.files, files, job.files) : job.files;
}

/** The model that a clip's file belongs to. Names may have dots of their own, so the longest that fits is meant. */
function ownerOf(clipFile: string, models: string[]): string | undefined {
  const name = stemOf(clipFile).toLowerCase();
  const fitting = models.filter((model) => name.startsWith(`${stemOf(model).toLowerCase()}.`));
  return fitting.sort((a, b) => b.length - a.length)[0];
}

async function filesBeside({ files, path }: Job, extension: string): Promise<string[]> {
  const names = (await listFolder(files, folderOf(path), [extension])).filter(
    (name) => extensionOf(name) === extension,
  );
  return names.sort().map((name) => joinPath(folderOf(path), name));
}

/** The paths of the clips of the model at `job.path`. */
export async function findClipFiles(job: Job): Promise<string[]> {
  const models = [
    job.path,
    ...(await filesBeside(job, '.pkmdl')).filter((path) => stemOf(path).length > stemOf(job.path).length),
  ];
  const candidates = (await filesBeside(job, '.ani')).filter((path) => ownerOf(path, [job.path]));
  return candidates.filter((path) => ownerOf(path, models) === job.path);
}

/** The clips of the model at `source.path` as they are, named for its copy at `path`. */
export async function copyClips(source: Job, path: string): Promise<OutputFile[]> {
  const copies: OutputFile[] = [];
  for (const clip of await findClipFiles(source)) {
    const bytes = await readNeighbour(source, clip, (same) => same);
    if (bytes)
      copies.push({ path: withoutExtension(path) + fileNameOf(clip).slice(stemOf(source.path).length), bytes });
  }
  return copies;
}

/** The path of the model of the clip at `job.path`. */
export async function findModelFile(job: Job): Promise<string | undefined> {
  return ownerOf(job.path, await filesBeside(job, '.pkmdl'));
}

/** Without a model, its name is taken to end at the first dot. */
export function clipNameOf(clipPath: string, modelPath?: string): string {
  const stem = stemOf(clipPath);
  return stem.slice((modelPath === undefined ? stem.indexOf('.') : stemOf(modelPath).length) + 1);
}
