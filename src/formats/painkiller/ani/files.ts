// A model's clips stand beside it as <model>.<clip>.ani.
import { listFolder } from '../../../core/file-source.js';
import { extensionOf, folderOf, joinPath, stemOf } from '../../../core/paths.js';
import type { Job } from '../../format.js';

/** The model that a clip's file belongs to. Names may have dots of their own, so the longest that fits is meant. */
function ownerOf(clipFile: string, models: string[]): string | undefined {
  const name = stemOf(clipFile).toLowerCase();
  const fitting = models.filter((model) => name.startsWith(`${stemOf(model).toLowerCase()}.`));
  return fitting.sort((a, b) => b.length - a.length)[0];
}

async function filesBeside({ files, path }: Job, extension: string): Promise<string[]> {
  const names = (await listFolder(files, folderOf(path))).filter((name) => extensionOf(name) === extension);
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

/** The path of the model of the clip at `job.path`. */
export async function findModelFile(job: Job): Promise<string | undefined> {
  return ownerOf(job.path, await filesBeside(job, '.pkmdl'));
}

/** Without a model, its name is taken to end at the first dot. */
export function clipNameOf(clipPath: string, modelPath?: string): string {
  const stem = stemOf(clipPath);
  return stem.slice((modelPath === undefined ? stem.indexOf('.') : stemOf(modelPath).length) + 1);
}
