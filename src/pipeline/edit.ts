// The changes that options make to a Scene, in their order. Each runs once, on the way in or on the way out.

import { joinPath, stemOf } from '../core/files/paths.js';
import type { Job } from '../formats/format.js';
import { cutClips } from '../scene/animation/clips.js';
import { makeStill } from '../scene/animation/still.js';
import { removeHelpers } from '../scene/geometry/helper-geometry.js';
import type { AxisTurn } from '../scene/geometry/reframe.js';
import { reframeScene } from '../scene/geometry/reframe.js';
import {
  addDefaultMaterials,
  applyColorKey,
  assignTextures,
  removeTints,
  sampleNearest,
} from '../scene/materials/edits.js';
import { isBareName, texturesByTarget } from '../scene/options/images.js';
import { repairScene } from '../scene/repair/index.js';
import { allImages } from '../scene/traverse.js';
import type { Scene, SceneImage } from '../scene/types.js';
import { findImageAt } from '../textures/finder.js';
import { PIPELINE } from './codes.js';
import { FORMATS } from './table.js';

async function replaceTextures(scene: Scene, job: Job): Promise<void> {
  const images = new Map<string, SceneImage>();
  for (const [target, path] of Object.entries(texturesByTarget(job.options.texture))) {
    if (typeof path !== 'string') continue;
    const named = joinPath(path.replaceAll('{name}', () => stemOf(job.path)));
    images.set(target, await findImageAt(job, named, isBareName(path)));
  }
  addDefaultMaterials(scene);
  assignTextures(scene, images, job.report);
  job.textures.releaseReports(new Set([...allImages(scene), ...images.values()]), job.report);
}

/** On the way in, before `editScene`: what the game's code does to a model, as far as the options say. */
export async function applyGameRules(scene: Scene, job: Job): Promise<void> {
  const { texture, colorKey, tint, nearest, clips, ticksPerSecond, static: isStatic } = job.options;
  // Keys must be in order to be cut, and weights sound to be baked. Materials are numbered as `inspect` lists them.
  if (clips || isStatic || texture) repairScene(scene, job.report);
  if (texture) await replaceTextures(scene, job);
  if (colorKey) await applyColorKey(scene, colorKey, job);
  if (tint === false) removeTints(scene);
  if (nearest) sampleNearest(scene);
  if (clips) job.optionsTaken.add('ticksPerSecond');
  if (isStatic && clips)
    job.report.add(PIPELINE.OPTION_UNUSED, 'The option clips had no effect: static leaves out all clips.', {
      subjects: ['clips'],
    });
  if (isStatic) makeStill(scene);
  else if (clips) cutClips(scene, clips, ticksPerSecond, job);
}

/** `turn` is how the up axis is turned, if the `up` option asks for that. The scene comes out repaired. */
export async function editScene(scene: Scene, { options, report, signal }: Job, turn: AxisTurn): Promise<void> {
  signal?.throwIfAborted();
  if (options.helpers === false) removeHelpers(scene, report);
  const change = reframeScene(scene, options.scale ?? 1, options.up === 'z' ? turn : 'none');
  for (const format of FORMATS) if (change) await format.reframeExtras?.(scene, change);
  addDefaultMaterials(scene);
  repairScene(scene, report);
}
