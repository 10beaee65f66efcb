import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import type { LoadOptions } from '../formats/options.js';
import { SCENE } from '../scene/codes.js';
import { removeHelpers } from '../scene/helpers.js';
import { reframeScene } from '../scene/reframe.js';
import { repairScene } from '../scene/repair.js';
import { addClipsByName } from '../scene/retarget.js';
import { allNodes } from '../scene/traverse.js';
import type { Scene } from '../scene/types.js';
import { openModel } from './archive.js';
import { PIPELINE } from './codes.js';
import { type Input, type OpenFile, openInput, type SourceOptions, withOtherFile } from './open.js';

export interface LoadResult {
  scene: Scene;
  /** The id of the input's format. */
  format: string;
  diagnostics: Diagnostic[];
}

async function readScene({ format, codec, document, job }: OpenFile): Promise<Scene> {
  if (!codec.toScene) throw new RelicmeshError(PIPELINE.NO_MODEL, `A file of ${format.title} holds no model.`);
  return codec.toScene(document, job);
}

async function readWithAnimations(file: OpenFile): Promise<Scene> {
  const { job } = file;
  const scene = await readScene(file);
  const plain = { ...job, options: { ...job.options, select: undefined } };
  for (const path of job.options.animations ?? []) {
    addClipsByName(scene, (await withOtherFile(plain, path, readScene)).clips, job.report);
  }
  return scene;
}

/** The repaired scene of a file that `openModel` gave. `turnsUp` is false when the `up` option is about the output. */
export async function sceneOf(file: OpenFile, turnsUp = true): Promise<Scene> {
  const { report, options } = file.job;
  const scene = await (options.blitz3d ? (await import('./blitz3d.js')).readAsBlitz3d : readWithAnimations)(file);
  if (options.helpers === false) removeHelpers(scene, report);
  reframeScene(scene, options.scale ?? 1, turnsUp && options.up === 'z' ? 'z-up-to-y-up' : 'none');
  repairScene(scene, report);
  if (!allNodes(scene).some((node) => node.mesh)) report.add(SCENE.NO_GEOMETRY, 'The model has no triangles.');
  return scene;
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
  return { scene: await sceneOf(file), format: file.format.id, diagnostics: file.job.report.diagnostics };
}
