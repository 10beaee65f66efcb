import type { FileSource, OutputFile } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import type { Job, OpenFile } from '../formats/format.js';
import { withoutGameOptions } from '../scene/edit-options.js';
import { isMissing } from '../scene/materials/images.js';
import { allImages, allPrimitives } from '../scene/traverse.js';
import type { TextureName } from '../textures/output.js';
import { mountOf, openModel } from './archive.js';
import { isGltf, splitWrapper, type Target, targetOf } from './detect.js';
import { sceneOf } from './load.js';
import { finishJob, needsScene } from './options.js';
import { refuseLostEntries } from './replaced.js';
import type { Draft } from './save.js';
import { writeScene, writeTarget } from './save.js';

/** Through the document, which keeps all that a Scene would lose. Undefined where that cannot be done. */
async function rewrite(source: OpenFile, target: Target, job: Job): Promise<OutputFile[] | undefined> {
  const { codec, document } = source;
  const write = codec.rewrite;
  if (!write || needsScene(source.job.options, source.format) || (await target.format.load()) !== codec)
    return undefined;
  const archive = await mountOf(source);
  if (archive) await refuseLostEntries(archive.entries, job);
  const files = await writeTarget(target, job, (inner) => write(document, inner, source.job), source);
  // A format takes this option if its textures are files of their own.
  if (target.format.options?.imageFormat) await (await import('./texture-copies.js')).wishForCopies(source, job);
  return files;
}

/**
 * The files of a conversion. `existing` is what the output will be written among: not the entries of an archive that
 * the input came from. `names` are those of the textures, if a run has given them.
 */
export async function draftOutput(
  given: OpenFile,
  path: string,
  existing: FileSource,
  names?: TextureName[],
): Promise<Draft> {
  const target = targetOf(joinPath(path), given.job.options.to, splitWrapper(path).wrapper && given.format);
  // The game does to its own formats what its data says, so none of that goes into one.
  const isPlain = given.job.options.fromGame && !isGltf(target.format);
  const file = isPlain ? { ...given, job: { ...given.job, options: withoutGameOptions(given.job.options) } } : given;
  // An archive that stays one is rewritten whole; otherwise it is the model in it that is meant.
  const wantsPart = target.format.kind !== 'archive' && !target.format.assembles && !isGltf(target.format);
  const model = (await target.format.load()) === file.codec ? file : await openModel(file, wantsPart);
  const job: Job = {
    ...model.job,
    path: joinPath(path),
    files: existing,
    archive: undefined,
    textureWishes: { wishes: [], names },
  };
  // "Up" is the axis of the game's file, which is the output when a glTF goes to a game.
  const turn = isGltf(model.format) && !isGltf(target.format) ? 'y-up-to-z-up' : 'z-up-to-y-up';
  const draftOf = (files: OutputFile[]): Draft => ({
    files,
    wishes: job.textureWishes.wishes,
    diagnostics: finishJob(job),
  });
  const rewritten = await rewrite(model, target, job);
  if (rewritten) return draftOf(rewritten);
  const scene = await sceneOf({ ...model, job: { ...model.job, outputPath: job.path } }, turn);
  const isUntextured = allImages(scene).every(isMissing) && allPrimitives(scene).some(({ uvs }) => uvs.length > 0);
  return { ...draftOf(await writeScene(scene, target, job, model)), ...(isUntextured && { isUntextured }) };
}
