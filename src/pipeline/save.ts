import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/file-source.js';
import { joinPath } from '../core/paths.js';
import type { Job } from '../formats/format.js';
import type { SaveOptions } from '../formats/options.js';
import { cloneScene } from '../scene/clone.js';
import { removeHelpers } from '../scene/helpers.js';
import { reframeScene } from '../scene/reframe.js';
import { repairScene } from '../scene/repair.js';
import type { Scene } from '../scene/types.js';
import { PIPELINE } from './codes.js';
import { type Target, targetOf } from './detect.js';
import { createJob, type OpenFile, type SourceOptions } from './open.js';

export interface SaveResult {
  /** The output first, then its textures and companions. Nothing has been written. */
  files: OutputFile[];
  diagnostics: Diagnostic[];
}

/** Runs a writer for a target, and puts its first file into the target's wrapper. `job.path` is the whole output path. */
export async function writeTarget(
  target: Target,
  job: Job,
  write: (job: Job) => Promise<OutputFile[]>,
  source?: OpenFile,
): Promise<OutputFile[]> {
  const inner: Job = { ...job, path: joinPath(target.path), wrapperExtension: target.wrapper?.extensions[0] ?? '' };
  const [main, ...rest] = await write(inner);
  const sourceWrapper = source?.wrapper?.format === target.wrapper ? source?.wrapper?.document : undefined;
  const bytes = (await target.wrapper?.load())?.wrap?.(main.bytes, inner, sourceWrapper) ?? main.bytes;
  return [{ path: job.path, bytes }, ...rest];
}

/** The scene must be repaired, and may be changed. */
export async function writeScene(scene: Scene, target: Target, job: Job, source?: OpenFile): Promise<OutputFile[]> {
  const { fromScene } = await target.format.load();
  if (!fromScene)
    throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A model cannot be written as ${target.format.title}.`);
  if (!target.format.keepsHelpers) removeHelpers(scene, job.report);
  return writeTarget(target, job, (inner) => fromScene(scene, inner), source);
}

/**
 * Makes the files of a scene in the format of the path's extension. The scene stays as it is.
 * `options.files` shows what is there already, so that unchanged textures are left alone.
 *
 * ```ts
 * const { files } = await save(scene, 'out/tiny.glb');
 * ```
 */
export async function save(
  scene: Scene,
  path: string,
  options: SaveOptions & Pick<SourceOptions, 'files'> = {},
): Promise<SaveResult> {
  const job = createJob(path, options);
  const copy = cloneScene(scene);
  if (options.helpers === false) removeHelpers(copy, job.report);
  reframeScene(copy, options.scale ?? 1, options.up === 'z' ? 'y-up-to-z-up' : 'none');
  repairScene(copy, job.report);
  return { files: await writeScene(copy, targetOf(job.path, options.to), job), diagnostics: job.report.diagnostics };
}
