import type { FileSource, OutputFile } from '../core/file-source.js';
import { joinPath } from '../core/paths.js';
import type { Job } from '../formats/format.js';
import type { Options } from '../formats/options.js';
import { reframeScene } from '../scene/reframe.js';
import { openModel } from './archive.js';
import { isGltf, splitWrapper, type Target, targetOf } from './detect.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';
import { changesModel } from './options.js';
import { type SaveResult, writeScene, writeTarget } from './save.js';

export type ConvertOptions = Options & SourceOptions;

/** Through the document, which keeps all that a Scene would lose. Undefined where that cannot be done. */
async function rewrite(source: OpenFile, target: Target, job: Job): Promise<OutputFile[] | undefined> {
  const { codec, document } = source;
  const write = codec.rewrite;
  if (!write || changesModel(source.job.options) || (await target.format.load()) !== codec) return undefined;
  return writeTarget(target, job, (inner) => write(document, inner, source.job), source);
}

/** `existing` is what the output will be written among: not the entries of an archive that the input came from. */
export async function convertOpened(
  file: OpenFile,
  path: string,
  existing: FileSource = file.job.files,
): Promise<SaveResult> {
  const { options, report } = file.job;
  const job: Job = { ...file.job, path: joinPath(path), files: existing };
  const target = targetOf(job.path, options.to, splitWrapper(path).wrapper && file.format);
  // An archive that stays one is rewritten whole; otherwise it is the model in it that is meant.
  const model = (await target.format.load()) === file.codec ? file : await openModel(file);
  let files = await rewrite(model, target, job);
  if (!files) {
    // "Up" is the axis of the game's file, which is the output when a glTF goes to a game.
    const isOutputTurned = options.up === 'z' && isGltf(model.format) && !isGltf(target.format);
    const scene = await sceneOf(model, !isOutputTurned);
    if (isOutputTurned) reframeScene(scene, 1, 'y-up-to-z-up');
    files = await writeScene(scene, target, { ...job, options: model.job.options }, model);
  }
  return { files, diagnostics: report.diagnostics };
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
