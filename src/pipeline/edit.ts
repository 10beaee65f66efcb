// The changes that options make to a Scene, in their order. Each runs once, on the way in or on the way out.

import { isInForce, type OptionSpec } from '../core/options.js';
import type { Job } from '../formats/format.js';
import { EDIT_OPTIONS, type EditOptions, isFromGame } from '../scene/edit-options.js';
import { removeHelpers } from '../scene/geometry/helper-geometry.js';
import type { AxisTurn } from '../scene/geometry/reframe.js';
import { reframeScene } from '../scene/geometry/reframe.js';
import { recordingLeftOut } from '../scene/left-out.js';
import { addDefaultMaterials } from '../scene/materials/edits.js';
import { repairScene } from '../scene/repair/index.js';
import { hasLook } from '../scene/traverse.js';
import type { Scene } from '../scene/types.js';
import { FORMATS } from './table.js';

/** On the way in, before `editScene`: what the game's code does to a model, as far as the options say. */
export async function applyGameRules(scene: Scene, job: Job): Promise<void> {
  const isGiven = ([name, spec]: [string, OptionSpec]): boolean =>
    isInForce(spec, job.options[name as keyof EditOptions]);
  if (Object.entries(EDIT_OPTIONS).some(isGiven)) await (await import('./look.js')).applyLook(scene, job);
}

/** `turn` is how the up axis is turned, if the `up` option asks for that. The scene comes out repaired. */
export async function editScene(scene: Scene, job: Job, turn: AxisTurn): Promise<void> {
  const { options, report, signal } = job;
  signal?.throwIfAborted();
  if (options.helpers === false) removeHelpers(scene, report);
  const factor = isFromGame(options, 'scale') ? 1 : (options.scale ?? 1);
  const change = reframeScene(scene, factor, options.up === 'z' ? turn : 'none');
  if (change && hasLook(scene)) (await import('../scene/look/transform.js')).reframeMarks(scene, change);
  for (const format of FORMATS) if (change) await format.reframeExtras?.(scene, change);
  addDefaultMaterials(scene);
  repairScene(scene, report);
  if (options.lightmaps !== 'bake') return;
  const { bakeLightmaps } = await import('../scene/lightmaps/bake.js');
  await recordingLeftOut(scene, () => bakeLightmaps(scene, job));
}
