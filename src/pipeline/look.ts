// What a game's code does to a model, as far as the options say. What the game's own data said is marked.

import { Reporter } from '../core/diagnostics.js';
import { isInForce } from '../core/options.js';
import type { Job } from '../formats/format.js';
import { cutClips, cutRanges } from '../scene/animation/clips.js';
import { makeStill } from '../scene/animation/still.js';
import { cloneScene } from '../scene/clone.js';
import { EDIT_OPTIONS, isFromGame, MATERIAL_OPTIONS, withoutGameOptions } from '../scene/edit-options.js';
import { appendClips, ownClips } from '../scene/look/clips.js';
import { markMaterials } from '../scene/look/materials.js';
import { transformScene } from '../scene/look/transform.js';
import { ALL_FRAMES, countsAllFrames } from '../scene/options/clips.js';
import type { TransformStep } from '../scene/options/transforms.js';
import { repairScene } from '../scene/repair/index.js';
import type { Scene } from '../scene/types.js';
import { applyMaterialOptions } from '../textures/material-options.js';
import { PIPELINE } from './codes.js';

async function editMaterials(scene: Scene, job: Job): Promise<void> {
  const { options } = job;
  const given = MATERIAL_OPTIONS.filter((name) => isInForce(EDIT_OPTIONS[name], options[name]));
  if (given.length === 0) return;
  const plain = given.some((name) => isFromGame(options, name)) ? cloneScene(scene) : undefined;
  await applyMaterialOptions(scene, options, job);
  if (!plain) return;
  // What the user's own options do is no part of the look.
  await applyMaterialOptions(plain, withoutGameOptions(options), { ...job, report: new Reporter() });
  markMaterials(scene, plain);
}

function editClips(scene: Scene, job: Job): void {
  const { options } = job;
  const { clips, ticksPerSecond } = options;
  const replacing = isFromGame(options, 'clips') ? undefined : clips;
  const allFrames = scene.clips.filter(({ name }) => name === ALL_FRAMES);
  const own = ownClips(scene);
  // The game's clips never replace the file's, which have to go back into it.
  const added = (replacing ? (['addClips'] as const) : (['clips', 'addClips'] as const)).map((name) => {
    const ranges = Object.entries(options[name] ?? {}).filter(([clip]) => !Object.hasOwn(replacing ?? {}, clip));
    return {
      name,
      cuts: cutRanges(
        scene.clips,
        allFrames.length > 0 ? allFrames : own,
        Object.fromEntries(ranges),
        ticksPerSecond,
        job,
      ).cuts,
    };
  });
  if (replacing) cutClips(scene, replacing, ticksPerSecond, job, own);
  if (added.some(({ name }) => countsAllFrames(options[name])))
    scene.clips = scene.clips.filter((clip) => clip.name !== ALL_FRAMES);
  for (const { name, cuts } of added) appendClips(scene, cuts, isFromGame(options, name));
}

function editBearing(scene: Scene, { options }: Job): void {
  const { transform = [], rotate, scale = 1 } = options;
  const all: [name: string, steps: TransformStep[]][] = [
    ['transform', transform],
    ['rotate', rotate ? [{ rotate }] : []],
    // The user's scale goes into the vertices, from which the game's could not be taken out exactly.
    ['scale', isFromGame(options, 'scale') ? [{ scale: [scale, scale, scale] }] : []],
  ];
  const roots: { steps: TransformStep[]; isMarked: boolean }[] = [];
  for (const [name, steps] of all.filter(([, { length }]) => length > 0)) {
    const isMarked = isFromGame(options, name);
    const last = roots.at(-1);
    if (last?.isMarked === isMarked) last.steps.push(...steps);
    else roots.push({ steps: [...steps], isMarked });
  }
  for (const { steps, isMarked } of roots) transformScene(scene, steps, isMarked);
}

export async function applyLook(scene: Scene, job: Job): Promise<void> {
  const { options, report } = job;
  // Keys must be in order to be cut, and weights sound to be baked. Materials are numbered as `inspect` lists them.
  repairScene(scene, report);
  await editMaterials(scene, job);
  const cutting = (['clips', 'addClips'] as const).filter((name) => options[name]);
  if (cutting.length > 0) job.optionsTaken.add('ticksPerSecond');
  for (const name of options.static ? cutting.filter((each) => !isFromGame(options, each)) : []) {
    const message = `The option ${name} had no effect: static leaves out all clips.`;
    report.add(PIPELINE.OPTION_UNUSED, message, { subjects: [name] });
  }
  if (options.static) makeStill(scene);
  else editClips(scene, job);
  editBearing(scene, job);
}
