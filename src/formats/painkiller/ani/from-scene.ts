import type { Context } from '../../../core/context.js';
import { plural, quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { stemOf } from '../../../core/paths.js';
import { SCENE } from '../../../scene/codes.js';
import { clipDuration, poseAt } from '../../../scene/pose.js';
import type { Clip, Scene } from '../../../scene/types.js';
import type { Job, WrittenFiles } from '../../format.js';
import { PAINKILLER } from '../codes.js';
import { MATRIX_FLOATS } from '../fields.js';
import { type Bone, buildSkeleton, matrixInPose } from '../pkmdl/skeleton.js';
import { writeAni } from './read.js';
import { type AniDocument, KEY_FLOATS } from './types.js';

const KEYS_PER_SECOND = 30;
// How the game goes from one matrix to the next is not known, so keys further apart than this are not left to it.
const LONGEST_STEP = 1 / 10;
// The share of a step by which a key may be off its place.
const STEP_TOLERANCE = 0.01;

/** The number of equal steps from 0 on which all keys of a clip lie, if there is such a number. */
function ownStepCount({ channels }: Clip, duration: number): number | undefined {
  if (channels.some(({ interpolation, times }) => interpolation === 'cubic' && times.length > 1)) return undefined;
  const times = new Set([0]);
  for (const channel of channels) for (const time of channel.times) times.add(time);
  const steps = times.size - 1;
  const step = duration / steps;
  const isEven = [...times].sort((a, b) => a - b).every((time, key) => Math.abs(time / step - key) <= STEP_TOLERANCE);
  return isEven && step <= LONGEST_STEP * (1 + STEP_TOLERANCE) ? steps : undefined;
}

function stepCountOf(clip: Clip, duration: number, report: Reporter): number {
  const own = duration === 0 ? 0 : ownStepCount(clip, duration);
  if (own === undefined) report.add(PAINKILLER.KEYS_RESAMPLED, `${quote(clip.name)} has no key on every frame.`);
  return own ?? Math.max(1, Math.round(duration * KEYS_PER_SECOND));
}

/** A key for every bone on every frame, as the game's own clips have. */
export function clipToAni(clip: Clip, bones: Bone[], { limits, report }: Context): AniDocument {
  const duration = clipDuration(clip);
  const steps = stepCountOf(clip, duration, report);
  const step = steps > 0 ? duration / steps : 1 / KEYS_PER_SECOND;
  checkSize((steps + 1) * bones.length * KEY_FLOATS * 4, `The clip ${quote(clip.name)}`, limits);
  const times = Float32Array.from({ length: steps + 1 }, (_, key) => key * step);
  const tracks = bones.map(({ name }) => ({
    bone: name,
    times,
    matrices: new Float32Array(times.length * MATRIX_FLOATS),
  }));
  times.forEach((time, key) => {
    const pose = poseAt(clip, time);
    for (const [index, bone] of bones.entries())
      tracks[index].matrices.set(matrixInPose(bone, pose), key * MATRIX_FLOATS);
  });
  return { duration: duration + step, tracks };
}

/** One clip, for a model that is there already: the one that the file is named after, or else the first. */
export async function sceneToAni(scene: Scene, job: Job): Promise<WrittenFiles> {
  const stem = `.${stemOf(job.path).toLowerCase()}`;
  const clip = scene.clips.find(({ name }) => stem.endsWith(`.${name.toLowerCase()}`)) ?? scene.clips[0];
  if (!clip) throw new RelicmeshError(PAINKILLER.NO_CLIP, 'The model has no clip.');
  const count = scene.clips.length - 1;
  const message = `ANI holds only ${quote(clip.name)}, and not ${plural(count, 'other clip')}.`;
  job.report.add(SCENE.FEATURE_DROPPED, message, { count });
  const bones = buildSkeleton(scene, job).bones.filter(({ node }) => node);
  return [{ path: job.path, bytes: writeAni(clipToAni(clip, bones, job), job) }];
}
