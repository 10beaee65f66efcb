import type { FileSource, OutputFile } from '../core/file-source.js';
import { joinPath } from '../core/paths.js';
import type { Job } from '../formats/format.js';
import type { Options } from '../formats/table.js';
import { openModel } from './archive.js';
import { isGltf, splitWrapper, type Target, targetOf } from './detect.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';
import { finishJob, needsScene } from './options.js';
import { type SaveResult, writeScene, writeTarget } from './save.js';

export type ConvertOptions = Options & SourceOptions;

/** Through the document, which keeps all that a Scene would lose. Undefined where that cannot be done. */
async function rewrite(source: OpenFile, target: Target, job: Job): Promise<OutputFile[] | undefined> {
  const { codec, document } = source;
  const write = codec.rewrite;
  if (!write || needsScene(source.job.options, source.format) || (await target.format.load()) !== codec)
    return undefined;
  return writeTarget(target, job, (inner) => write(document, inner, source.job), source);
}

/** `existing` is what the output will be written among: not the entries of an archive that the input came from. */
export async function convertOpened(
  file: OpenFile,
  path: string,
  existing: FileSource = file.job.files,
): Promise<SaveResult> {
  const target = targetOf(joinPath(path), file.job.options.to, splitWrapper(path).wrapper && file.format);
  // An archive that stays one is rewritten whole; otherwise it is the model in it that is meant.
  const model = (await target.format.load()) === file.codec ? file : await openModel(file);
  const job: Job = { ...model.job, path: joinPath(path), files: existing };
  // "Up" is the axis of the game's file, which is the output when a glTF goes to a game.
  const turn = isGltf(model.format) && !isGltf(target.format) ? 'y-up-to-z-up' : 'z-up-to-y-up';
  const files =
    (await rewrite(model, target, job)) ?? (await writeScene(await sceneOf(model, turn), target, job, model));
  return { files, diagnostics: finishJob(job) };
}

/**
 * Makes the files that hold a model in the format of the output's extension. It writes nothing.
 *
 * ```ts
 * const { files, diagnostics } = await convert('tiny.x', 'out/tiny.glb', { files: diskFiles() });
 * ```
 */
export async function convert(input: Input, output: string, options: ConvertOptions = {}): Promise<SaveResult> {
  return convertOpened(await openInput(input, options), output);
}
