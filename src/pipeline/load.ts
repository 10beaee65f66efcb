import { CORE } from '../core/codes.js';
import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import type { OpenFile } from '../formats/format.js';
import { addClipsByName } from '../scene/animation/retarget.js';
import { SCENE } from '../scene/codes.js';
import { isFromGame } from '../scene/edit-options.js';
import type { AxisTurn } from '../scene/geometry/reframe.js';
import { recordingLeftOut } from '../scene/left-out.js';
import { allNodes } from '../scene/traverse.js';
import type { Scene } from '../scene/types.js';
import { openModel } from './archive.js';
import { PIPELINE } from './codes.js';
import { isGltf, targetOf } from './detect.js';
import { applyGameRules, editScene } from './edit.js';
import type { Input, SourceOptions } from './input.js';
import { createJob, openInput } from './input.js';
import { finishJob, takeOptions } from './options.js';
import type { LoadOptions } from './table.js';

export interface LoadResult {
  scene: Scene;
  /** The id of the input's format. */
  format: string;
  diagnostics: Diagnostic[];
}

async function readScene({ format, codec, document, job }: OpenFile): Promise<Scene> {
  if (!('toScene' in codec)) throw new RelicmeshError(PIPELINE.NO_MODEL, `A file of ${format.title} holds no model.`);
  return codec.assemble ? codec.assemble(document, job, sceneOf) : codec.toScene(document, job);
}

async function readWithAnimations(file: OpenFile): Promise<Scene> {
  const { job, codec } = file;
  const scene = await readScene(file);
  if ('toScene' in codec && codec.addsAnimations?.(job)) return scene;
  const plain = { ...job, options: { ...job.options, select: undefined } };
  const ownCount = scene.clips.length;
  for (const path of job.options.animations ?? []) {
    addClipsByName(scene, (await plain.withOtherFile(path, readScene)).clips, job.report);
  }
  if (isFromGame(job.options, 'animations'))
    (await import('../scene/look/clips.js')).markClips(scene, scene.clips.slice(ownCount));
  return scene;
}

/** The repaired scene of a file that `openModel` gave. `turn` is what `up: 'z'` does to it. */
export async function sceneOf(file: OpenFile, turn: AxisTurn = 'z-up-to-y-up'): Promise<Scene> {
  const { report, options, textures } = file.job;
  await textures.roots.check(file.job);
  if (options.texture || options.surfaces?.length) textures.holdReports();
  const scene = await readWithAnimations(file);
  const edit = async (): Promise<void> => {
    await applyGameRules(scene, file.job);
    await editScene(scene, file.job, turn);
  };
  // What is taken out of a glTF is an edit, which the user means for the game.
  const leavesOut = !isGltf(file.format) && (options.static || options.helpers === false);
  await (leavesOut ? recordingLeftOut(scene, edit) : edit());
  if (!allNodes(scene).some((node) => node.mesh)) report.add(SCENE.NO_GEOMETRY, 'The model has no triangles.');
  return scene;
}

export async function resultOf(file: OpenFile): Promise<LoadResult> {
  return { scene: await sceneOf(file), format: file.format.id, diagnostics: finishJob(file.job) };
}

/**
 * Reads a model of any format into a Scene.
 *
 * ```ts
 * const { scene, diagnostics } = await load('models/tiny.x', { files: diskFiles() });
 * ```
 */
export async function load(input: Input, options: LoadOptions & SourceOptions = {}): Promise<LoadResult> {
  const file = await openModel(await openInput(input, options));
  return resultOf(file);
}

/**
 * As `load`, for a document that a format's own reader gave. `id` names that format; `path` is where it stands.
 *
 * ```ts
 * const { scene } = await loadDocument('mpk', readMpk(bytes), { files, path: 'Maps/yard.mpk' });
 * ```
 */
export async function loadDocument(
  id: string,
  document: unknown,
  options: LoadOptions & SourceOptions = {},
): Promise<LoadResult> {
  const { format } = targetOf('', id);
  if (format.kind === 'archive') throw new RelicmeshError(CORE.NOT_POSSIBLE, 'An archive is opened with openArchive.');
  const job = createJob(options.path ?? `model${format.extensions[0]}`, options);
  takeOptions(job, format, 'load');
  return resultOf({ format, codec: await format.load(), document, job });
}
