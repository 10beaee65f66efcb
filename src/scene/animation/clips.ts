// Cutting one long timeline into named clips, as a game's code does when it plays a range of frames.

import { keyBefore } from '../../core/collections.js';
import type { Context } from '../../core/context.js';
import { plural, quote } from '../../core/diagnostics.js';
import { UniqueNames } from '../../core/text/names.js';
import { type ClipChoice, type ClipCut, type ClipTime, cutOf } from '../options/clips.js';
import { PORTING } from '../porting-codes.js';
import type { Clip, Scene } from '../types.js';
import { clipDuration, itemAt, type Keys, keyWidth, sampleChannel } from './pose.js';

/** For frame numbers in a file that counts only seconds. */
export const ASSUMED_FRAME_RATE = 30;

/** Key times are 32-bit floats, so a frame's time and its key's differ by up to this share. */
const TIME_ERROR = 4e-7;

/** A stretch of a clip, in its seconds, and how many times as long it is to take. */
interface Span {
  start: number;
  end: number;
  stretch: number;
}

/** The time of the key that is meant by `time`, if there is one. */
function snapToKey(times: Float32Array, time: number): number {
  const key = keyBefore(times, time * (1 + TIME_ERROR));
  return key >= 0 && times[key] >= time * (1 - TIME_ERROR) ? times[key] : time;
}

/** The tangent in, value and tangent out that keep a cubic curve's shape when it gets a key at `time`. */
function cubicKeyAt(keys: Keys, time: number, stretch: number): number[] {
  const { times, values } = keys;
  const width = keyWidth(keys);
  const item = (index: number): number[] => itemAt(values, width, index);
  const value = sampleChannel(keys, time);
  const key = keyBefore(times, time);
  const isInside = key >= 0 && key < times.length - 1;
  let leaving = value.map(() => 0);
  if (isInside) {
    const span = times[key + 1] - times[key];
    const u = (time - times[key]) / span;
    const [from, out, into, to] = [1, 2, 3, 4].map((place) => item(3 * key + place));
    leaving = from.map(
      (_, i) =>
        (6 * u * (1 - u) * (to[i] - from[i])) / span + (1 - u) * (1 - 3 * u) * out[i] + u * (3 * u - 2) * into[i],
    );
  }
  const arriving = times[key] !== time ? leaving : key > 0 ? item(3 * key) : value.map(() => 0);
  const slowed = (slope: number): number => slope / stretch;
  return [...arriving.map(slowed), ...value, ...leaving.map(slowed)];
}

/** The keys of a span, moved to start at 0, with the exact pose at either end. */
export function cutKeys<Cut extends Keys>(
  keys: Cut,
  { start, end, stretch }: Span,
  { budget }: Pick<Context, 'budget'>,
): Cut {
  const first = snapToKey(keys.times, start);
  const last = snapToKey(keys.times, end);
  const between = keys.times.subarray(keyBefore(keys.times, first) + 1, keyBefore(keys.times, last) + 1);
  budget.spend((between.length + 2) * 4 * (1 + keys.values.length / keys.times.length), 'Cutting the clips');
  const inner = between.length - Number(between.at(-1) === last);
  const times = new Float32Array(last > first ? inner + 2 : 1);
  const isCubic = keys.interpolation === 'cubic';
  const size = keyWidth(keys) * (isCubic ? 3 : 1);
  const values = new Float32Array(times.length * size);
  for (let key = 0; key < times.length; key++) {
    const time = key === 0 ? first : key > inner ? last : between[key - 1];
    if (key > 0) times[key] = ((key > inner ? end : time) - start) * stretch;
    const value = isCubic ? cubicKeyAt(keys, time, stretch) : sampleChannel(keys, time);
    for (let i = 0; i < size; i++) values[key * size + i] = value[i];
  }
  return { ...keys, times, values };
}

/** Undefined for a range that is trimmed to nothing. */
function cutClip(
  name: string,
  range: ClipCut,
  source: Clip,
  usualRate: number | undefined,
  context: Context,
): Clip | undefined {
  const rate = range.rate ?? usualRate;
  const ownRate = source.frameRate ?? usualRate ?? rate ?? ASSUMED_FRAME_RATE;
  const stretch = ownRate / (rate ?? ownRate);
  const secondsOf = (time: ClipTime): number =>
    typeof time === 'number' ? time / ownRate : Number.parseFloat(time) / stretch;
  const span = { start: secondsOf(range.start), end: secondsOf(range.end), stretch };
  const isInFrames = typeof range.start === 'number';
  if (isInFrames && !source.frameRate && !rate) {
    context.report.add(
      PORTING.CLIP_RATE_ASSUMED,
      `A second of ${quote(source.name)} is taken to be ${ownRate} frames.`,
    );
  }
  const duration = clipDuration(source);
  if (range.trim && span.start >= duration * (1 - TIME_ERROR)) return undefined;
  if (range.trim) span.end = Math.min(span.end, duration);
  if (span.end > duration * (1 + TIME_ERROR)) {
    const last = isInFrames ? Math.round(duration * ownRate) : `${Number((duration * stretch).toPrecision(5))}s`;
    const message = `${quote(name)} ends at ${range.end}, but ${quote(source.name)} at ${last}; its last pose is held.`;
    context.report.add(PORTING.CLIP_OUT_OF_RANGE, message);
  }
  return {
    name,
    channels: source.channels.map((keys) => cutKeys(keys, span, context)),
    ...(source.morphs && { morphs: source.morphs.map((keys) => cutKeys(keys, span, context)) }),
    frameRate: rate ?? source.frameRate,
  };
}

/**
 * A clip for each range, and the clips that they were cut from. The clips must be repaired. A range that names no source
 * is cut from the longest of `preferred`, or of all if there is none. `rate` is the frames a second to play the ranges
 * at; in a clip with no frames of its own, it says what a frame is.
 */
export function cutRanges(
  clips: Clip[],
  preferred: Clip[],
  ranges: ClipChoice,
  rate: number | undefined,
  context: Context,
): { cuts: Clip[]; sources: Set<Clip> } {
  const { report } = context;
  const candidates = preferred.length > 0 ? preferred : clips;
  const [longest] = candidates.toSorted((a, b) => clipDuration(b) - clipDuration(a));
  const sources = new Set<Clip>();
  const cuts = Object.entries(ranges).flatMap(([name, given]) => {
    const range = cutOf(given);
    const wanted = range.source;
    const source = wanted === undefined ? longest : clips.find((clip) => clip.name === wanted);
    if (!source) {
      const lack = wanted === undefined ? 'no animation' : `no clip ${quote(wanted)}`;
      if (!range.trim) report.add(PORTING.CLIP_OUT_OF_RANGE, `The model has ${lack} to cut ${quote(name)} from.`);
      return [];
    }
    if (wanted === undefined && candidates.length > 1 && !sources.has(source)) {
      report.add(PORTING.CLIP_SOURCE_ASSUMED, `Of ${plural(candidates.length, 'clip')}, ${quote(source.name)} is cut.`);
    }
    sources.add(source);
    return cutClip(name, range, source, rate, context) ?? [];
  });
  return { cuts, sources };
}

/** As `cutRanges`, but the ranges take the place of the clips that they are cut from. */
export function cutClips(
  scene: Scene,
  ranges: ClipChoice,
  rate: number | undefined,
  context: Context,
  preferred = scene.clips,
): void {
  const { cuts, sources } = cutRanges(scene.clips, preferred, ranges, rate, context);
  const names = new UniqueNames();
  for (const { name } of cuts) names.take(name);
  const kept = scene.clips.filter((clip) => !sources.has(clip));
  scene.clips = [...cuts, ...kept.map((clip) => ({ ...clip, name: names.take(clip.name) }))];
}
