// The clips that the timeline offers: the model's own, those that were cut, and what they were cut from.

import { clipDuration } from 'relicmesh/scene';
import { ASSUMED_FRAME_RATE, cutOf } from 'relicmesh/toolkit';
import type { OpenedModel } from '../worker/service.js';

export interface Track {
  label: string;
  name: string;
  frameRate: number;
  /** It was cut from another, and so cannot be marked. */
  isCut: boolean;
  /** The ranges that were cut from it, in seconds. */
  cuts: [start: number, end: number][];
}

/** In the order of the scene's clips, and then the uncut ones. */
export function tracksOf({
  scene,
  uncut,
  options: { clips: ranges = {}, addClips = {}, ticksPerSecond },
}: OpenedModel): Track[] {
  const [longest] = uncut.toSorted((a, b) => clipDuration(b) - clipDuration(a));
  return [...scene.clips, ...uncut].map((clip, i) => {
    const isUncut = i >= scene.clips.length;
    const frameRate = clip.frameRate ?? ticksPerSecond ?? ASSUMED_FRAME_RATE;
    const seconds = (time: number | string): number =>
      typeof time === 'number' ? time / frameRate : Number.parseFloat(time);
    const own = Object.values(ranges)
      .map(cutOf)
      .filter(({ source = longest?.name }) => isUncut && source === clip.name);
    return {
      label: (clip.name || `Clip ${i + 1}`) + (isUncut ? ' (uncut)' : ''),
      name: clip.name,
      frameRate,
      isCut: !isUncut && Object.hasOwn({ ...addClips, ...ranges }, clip.name),
      cuts: own.map(({ start, end }) => [seconds(start), seconds(end)]),
    };
  });
}
