import { CORE } from '../core/codes.js';
import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import type { Job, OpenFile, WrittenFiles } from '../formats/format.js';
import { cloneScene } from '../scene/clone.js';
import { spendOnScene } from '../scene/cost.js';
import { bakeUnheld, reportLosses } from '../scene/losses.js';
import { removeDefaultMaterials } from '../scene/materials/edits.js';
import { dropUnreadableImages } from '../scene/materials/unreadable-images.js';
import { checkScene } from '../scene/repair/index.js';
import { allImages, hasLook } from '../scene/traverse.js';
import type { Scene } from '../scene/types.js';
import type { TextureName, TextureWish } from '../textures/output.js';
import { isGltf, splitWrapper, type Target, targetOf } from './detect.js';
import { editScene } from './edit.js';
import { finishJob, takeOptions } from './options.js';
import { replacedBytes } from './replaced.js';
import { keepWrapper } from './wrappers.js';

export interface SaveResult {
  /** The output first, then its textures and companions. Nothing has been written. */
  files: OutputFile[];
  diagnostics: Diagnostic[];
}

/** A model's files, and the textures that it still needs names for. */
export interface Draft extends SaveResult {
  wishes: TextureWish[];
  /** The model has UVs, but shows no image. */
  isUntextured?: boolean;
}

/** Runs a writer for a target, and puts its first file into the target's wrapper. `job.path` is the whole output path. */
export async function writeTarget(
  { format, wrapper, path }: Target,
  job: Job,
  write: (job: Job) => Promise<WrittenFiles>,
  source?: OpenFile,
): Promise<OutputFile[]> {
  for (const written of wrapper ? [format, wrapper] : [format]) takeOptions(job, written, 'save');
  job.signal?.throwIfAborted();
  const inner: Job = { ...job, path: joinPath(path), wrapperExtension: wrapper?.extensions[0] ?? '' };
  const [main, ...rest] = await write(inner);
  const wrapping = { ...inner, options: { ...inner.options, ...main.wrapperOptions } };
  const sourceWrapper = source?.wrapper?.format === wrapper ? source?.wrapper?.document : undefined;
  const bytes = (await wrapper?.load())?.wrap?.(main.bytes, wrapping, sourceWrapper) ?? main.bytes;
  job.signal?.throwIfAborted();
  const removals = main.removes?.length ? { removes: main.removes } : undefined;
  const files: OutputFile[] = [{ ...(await keepWrapper({ path: job.path, bytes }, wrapper, job)), ...removals }];
  for (const file of rest) files.push(await keepWrapper(file, splitWrapper(file.path).wrapper, job));
  return files;
}

/** The scene must be repaired, and may be changed. All that it has and the format does not hold is reported. */
async function buildFiles(scene: Scene, target: Target, job: Job, source?: OpenFile): Promise<OutputFile[]> {
  const { title, kind, holds = [] } = target.format;
  const { fromScene } = await target.format.load();
  if (!fromScene) throw new RelicmeshError(CORE.NOT_POSSIBLE, `A model cannot be written as ${title}.`);
  if (!isGltf(target.format)) removeDefaultMaterials(scene);
  spendOnScene(scene, target.format.sharesMeshes ?? false, job.budget);
  if (!isGltf(target.format)) await dropUnreadableImages(allImages(scene), job);
  bakeUnheld(scene, title, holds, job.report);
  const write = async (inner: Job): Promise<WrittenFiles> => {
    const files = await fromScene(scene, inner);
    // Whoever writes a companion alone asks for just that part of the model.
    if (kind !== 'companion') reportLosses(scene, title, holds, job.report, files[0].stored);
    return files;
  };
  return writeTarget(target, job, write, source);
}

/** As `buildFiles`. Over a game's file, a scene from a glTF or from a program may be that file's own, coming back. */
export async function writeScene(scene: Scene, target: Target, job: Job, source?: OpenFile): Promise<OutputFile[]> {
  const isFromGltf = source !== undefined && isGltf(source.format);
  const losesLook = !isGltf(target.format) && hasLook(scene);
  const placeholders = losesLook ? (await import('../scene/look/remove.js')).removeLook(scene, job.report) : [];
  const mayBeBack = !isGltf(target.format) && !(await target.format.load()).keepsUnedited;
  const bytes = mayBeBack && (isFromGltf || !source) ? await replacedBytes(job) : undefined;
  const write = (given: Scene, writing: Job): Promise<OutputFile[]> => buildFiles(given, target, writing, source);
  if (!bytes) return write(scene, job);
  return (await import('./write-back.js')).writeBack({ scene, bytes, isFromGltf, placeholders }, write, target, job);
}

/** The scene stays as it is. `names` are those of the textures, if a run has given them. */
export async function draftScene(scene: Scene, given: Job, names?: TextureName[]): Promise<Draft> {
  const job: Job = { ...given, textureWishes: { wishes: [], names } };
  checkScene(scene);
  const copy = cloneScene(scene);
  await editScene(copy, job, 'y-up-to-z-up');
  const files = await writeScene(copy, targetOf(job.path, job.options.to), job);
  return { files, wishes: job.textureWishes.wishes, diagnostics: finishJob(job) };
}
