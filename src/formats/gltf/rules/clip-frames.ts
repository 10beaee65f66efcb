// glTF counts seconds, and a game's code counts frames. The scene's extras keep each clip's rate and its last frame.
import * as v from 'valibot';
import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { extrasReader } from '../../../core/json.js';
import { clipDuration, type Keys, keyWidth, sampleChannel } from '../../../scene/animation/pose.js';
import { HIGHEST_FRAME_RATE } from '../../../scene/animation/timeline.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { allSkins } from '../../../scene/traverse.js';
import type { Clip, Extras, Scene, SceneNode } from '../../../scene/types.js';
import { GLTF } from '../codes.js';
import { unlessEmpty } from '../extras.js';

/** Key times are 32-bit floats, so they are compared to this share of a step. */
const SLACK = 0.01;
const BLENDERS_USUAL_RATE = 24;

const CLIP = v.object({
  name: v.string(),
  rate: v.pipe(v.number(), v.minValue(1e-3), v.maxValue(2 ** 31)),
  last: v.pipe(v.number(), v.minValue(0)),
  loops: v.optional(v.boolean()),
});
type KeptClip = v.InferOutput<typeof CLIP>;
const framesExtras = extrasReader('frames', {
  clips: v.optional(v.array(CLIP), []),
  /** False where Blender exported the keys as they are, which may be evenly spaced all the same. */
  sampled: v.optional(v.boolean(), true),
});

const keysOf = ({ channels, morphs = [] }: Clip): (Keys & { node: SceneNode })[] => [...channels, ...morphs];

function endsAsItStarts(keys: Keys): boolean {
  const first = sampleChannel(keys, 0);
  const last = sampleChannel(keys, Infinity);
  const agree = (sign: number): boolean => first.every((value, i) => Math.abs(value - sign * last[i]) <= 1e-5);
  return agree(1) || (keys.path === 'rotation' && agree(-1));
}

/** The scene's extras, with the frames of each clip that counts in them. */
export function withClipFrames({ clips, extras }: Scene): Extras | undefined {
  const kept = clips.flatMap((clip): KeptClip[] => {
    const { name, frameRate: rate } = clip;
    if (!rate) return [];
    const last = Number((clipDuration(clip) * rate).toFixed(2));
    return [{ name, rate, last, ...(keysOf(clip).every(endsAsItStarts) && { loops: true }) }];
  });
  return kept.length > 0 ? { ...extras, frames: { clips: kept } } : extras;
}

/** The seconds from each key to the next, if Blender may have sampled these keys. */
function stepOf({ times, interpolation }: Keys): number | undefined {
  if (times.length < 2 || interpolation === 'cubic') return undefined;
  const step = (times[times.length - 1] - times[0]) / (times.length - 1);
  return times.every((time, key) => Math.abs(time - times[0] - key * step) <= step * SLACK) ? step : undefined;
}

/** Before 3.6, Blender poses bones on its own whole frames, but counts the keys' times from the clip's first key. */
function undoDelay(keys: Keys, step: number): void {
  const start = keys.times[0] / step;
  const delay = (start - Math.floor(start + SLACK)) * step;
  if (delay > step * SLACK) keys.times = keys.times.map((time, key) => (key === 0 ? time : time - delay));
}

/** A loop ends in its first pose. Any other clip holds the last pose that it has. */
function addLastKey(keys: Keys, time: number, loops: boolean): void {
  const values = new Float32Array(keys.values.length + keyWidth(keys));
  values.set(keys.values);
  values.set(sampleChannel(keys, loops ? 0 : time), keys.values.length);
  Object.assign(keys, { values, times: Float32Array.from([...keys.times, time]) });
}

/** Blender samples a clip on the frames of its own scene, and leaves out what follows the last whole one. */
function mendSampling(clip: Clip, { rate, last, loops }: KeptClip, delayed: Set<SceneNode>, report: Reporter): void {
  const steps = new Map<Keys, number>();
  // A clip that is shorter than a step comes back as one key.
  const isOneKey = keysOf(clip).every(({ times, interpolation }) => times.length === 1 && interpolation !== 'cubic');
  for (const keys of keysOf(clip)) steps.set(keys, isOneKey ? 1 / BLENDERS_USUAL_RATE : (stepOf(keys) ?? Infinity));
  // A channel that stands still may have only its two ends.
  const step = [...steps.values()].reduce((least, next) => Math.min(least, next), Infinity);
  if (step === Infinity) return;
  const end = last / rate;
  const lost = end - clipDuration(clip);
  const sampled = keysOf(clip).filter((keys) => steps.get(keys) !== Infinity);
  for (const keys of sampled) if (keys.path && delayed.has(keys.node)) undoDelay(keys, step);
  const sampledRate = Math.round(1 / step);
  // At another rate than the clip's, rounding can cost a whole step. Any other change of length is the user's.
  const mostLost = step * (sampledRate === Math.round(rate) ? 1 - SLACK : 1 + SLACK);
  if (lost > -step * SLACK && lost < mostLost) {
    for (const keys of sampled)
      if (end - keys.times[keys.times.length - 1] > step * SLACK) addLastKey(keys, end, loops === true);
  }
  if (
    rate <= HIGHEST_FRAME_RATE &&
    sampledRate < Math.round(rate) &&
    sampled.some(({ times }) => times.length > 2 || lost > step * SLACK)
  ) {
    const message = `${quote(clip.name)} has ${rate} frames a second, but Blender exported ${sampledRate}.`;
    report.add(GLTF.FRAMES_SKIPPED, message);
  }
}

/** Gives the clips their rate again, and after Blender their length and their order. */
export function restoreClipFrames(scene: Scene, generator: string, report: Reporter): void {
  const { frames, ...others } = scene.extras ?? {};
  if (frames === undefined) return;
  const { clips, sampled } = framesExtras(scene, report);
  scene.extras = unlessEmpty(others);
  const byName = new Map<string, KeptClip[]>();
  for (const kept of clips.toReversed()) getOrCreate(byName, kept.name, () => []).push(kept);
  const isFromBlender = /blender/i.test(generator);
  const delaysBones = /Blender I\/O v([12]\.|3\.[0-5]\.)/.test(generator);
  const delayed = new Set(delaysBones ? allSkins(scene).flatMap(({ joints }) => joints) : []);
  const places = new Map(clips.map((kept, place) => [kept, place]));
  const order = new Map<Clip, number | undefined>();
  for (const clip of scene.clips) {
    const kept =
      byName.get(clip.name)?.pop() ??
      (isFromBlender ? clips.find(({ name }) => isSameAfterBlender(clip.name, name)) : undefined);
    // A clip that the user has added or renamed counts as the model's others do.
    clip.frameRate = (kept ?? clips[0])?.rate;
    if (kept && isFromBlender && sampled) mendSampling(clip, kept, delayed, report);
    order.set(clip, kept && places.get(kept));
  }
  // Blender sorts clips by name, and a game's code finds them by number.
  const placeOf = (clip: Clip): number => order.get(clip) ?? clips.length;
  if (isFromBlender) scene.clips.sort((a, b) => placeOf(a) - placeOf(b));
}
