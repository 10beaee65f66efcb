import { type FileSource, type OutputFile, withCachedListings } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import { OutputPlan } from '../core/output-plan.js';
import type { Job } from '../formats/format.js';
import { allImages } from '../scene/traverse.js';
import type { Surroundings } from '../textures/site.js';
import { openModel } from './archive.js';
import { isGltf, splitWrapper, type Target, targetOf } from './detect.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';
import { finishJob, needsScene } from './options.js';
import { type PlanOption, type SaveResult, writeScene, writeTarget } from './save.js';
import { type ReportedDraft, settle, withReadLog, withSite } from './site.js';
import type { Options } from './table.js';

export type ConvertOptions = Options & SourceOptions & PlanOption;

/** Through the document, which keeps all that a Scene would lose. Undefined where that cannot be done. */
async function rewrite(source: OpenFile, target: Target, job: Job): Promise<OutputFile[] | undefined> {
  const { codec, document } = source;
  const write = codec.rewrite;
  if (!write || needsScene(source.job.options, source.format) || (await target.format.load()) !== codec)
    return undefined;
  const files = await writeTarget(target, job, (inner) => write(document, inner, source.job), source);
  // A format takes this option if its textures are files of their own.
  if (!target.format.options?.imageFormat) return files;
  return [...files, ...(await (await import('./own-textures.js')).copyTextures(source, job))];
}

/**
 * The files of a conversion, fitted to `plan` but not yet entered in it.
 * `existing` is what the output will be written among: not the entries of an archive that the input came from.
 */
export async function draftOutput(
  file: OpenFile,
  path: string,
  existing: FileSource,
  plan: OutputPlan,
  around?: Surroundings,
): Promise<ReportedDraft> {
  const target = targetOf(joinPath(path), file.job.options.to, splitWrapper(path).wrapper && file.format);
  // An archive that stays one is rewritten whole; otherwise it is the model in it that is meant.
  const model = (await target.format.load()) === file.codec ? file : await openModel(file);
  // A glTF's writer looks at no other file, and its work on images is remembered with the run's source.
  const files = isGltf(target.format) ? model.job.files : existing;
  const job = withSite({ ...model.job, path: joinPath(path), files }, plan, around);
  const throughScene = async (): Promise<OutputFile[]> => {
    // "Up" is the axis of the game's file, which is the output when a glTF goes to a game.
    const scene = await sceneOf(
      model,
      isGltf(model.format) && !isGltf(target.format) ? 'y-up-to-z-up' : 'z-up-to-y-up',
    );
    plan.noteInputs(allImages(scene).flatMap((image) => image.path ?? []));
    return writeScene(scene, target, job, model);
  };
  const written = (await rewrite(model, target, job)) ?? (await throughScene());
  return { files: written, kept: job.site.kept, rivals: job.site.rivals, diagnostics: finishJob(job) };
}

/**
 * Makes the files that hold a model in the format of the output's extension. It writes nothing.
 *
 * ```ts
 * const { files, diagnostics } = await convert('tiny.x', 'out/tiny.glb', { files: diskFiles() });
 * ```
 */
export async function convert(
  input: Input,
  output: string,
  { plan = new OutputPlan('one model'), ...options }: ConvertOptions = {},
): Promise<SaveResult> {
  const logged = options.files && withReadLog(options.files);
  const start = logged?.log.length;
  const file = await openInput(input, { ...options, files: logged?.files });
  // What the writer looks at is no input.
  const existing = options.files ? withCachedListings(options.files) : file.job.files;
  const draft = await draftOutput(file, output, existing, plan);
  plan.noteInputs(logged?.log.slice(start) ?? []);
  return settle(draft, { files: existing, options }, plan);
}
