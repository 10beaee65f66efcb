// All clips on the file's one timeline.
import { groupBy, sumOf } from '../../../core/collections.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import type { Transform } from '../../../core/math/matrix.js';
import { clipDuration, sampleChannel } from '../../../scene/animation/pose.js';
import {
  fittingRate,
  keepingPlaces,
  ownFrameRate,
  placeEndToEnd,
  toTickClips,
} from '../../../scene/animation/timeline.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import type { Channel, ChannelPath, Clip, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { B3D } from '../codes.js';
import type { B3dAnimation, B3dKeys, B3dSequence } from '../document.js';
import { sceneExtras, type Timeline } from '../extras.js';
import { SEQUENCE_IS_CLIP, USUAL_RATE } from '../rules/outline.js';
import { keysChunk } from './keys.js';

const LAST_FRAME = 2 ** 31 - 1;
const COMMON_RATES = [USUAL_RATE, 24, 25, 50];
const TOLERANCE = 2e-3;

export interface Motion {
  animation: B3dAnimation;
  sequences: B3dSequence[];
  keys: Map<SceneNode, B3dKeys>;
}

function chooseRate({ clips }: Scene, kept: number | undefined): number {
  if (kept !== undefined && kept >= 1e-3 && kept <= LAST_FRAME) return kept;
  return ownFrameRate(clips) ?? fittingRate(clips, COMMON_RATES) ?? USUAL_RATE;
}

function areAlike(path: ChannelPath, a: number[], b: number[]): boolean {
  const agree = (sign: number): boolean =>
    a.every((value, i) => Math.abs(value - sign * b[i]) <= TOLERANCE * Math.max(1, Math.abs(value)));
  return agree(1) || (path === 'rotation' && agree(-1));
}

/** Whether a clip is still what the timeline shows in its range, and so needs no frames of its own. */
function isRangeOf(
  clip: Clip,
  whole: Map<SceneNode, Channel[]>,
  { first, last }: Timeline['sequences'][number],
  rate: number,
): boolean {
  if (Math.abs(clipDuration(clip) * rate - Math.max(0, last - first)) > 0.5) return false;
  return clip.channels.every((channel) => {
    const source = whole.get(channel.node)?.find(({ path }) => path === channel.path);
    const isSameAt = (time: number): boolean =>
      areAlike(
        channel.path,
        sampleChannel(channel, time),
        source ? sampleChannel(source, time + first / rate) : channel.node[channel.path],
      );
    return channel.times.every(isSameAt);
  });
}

/** A model that came from a B3D keeps its timeline, so that the frame numbers in a game's code stay right. */
function splitKept(
  { clips }: Scene,
  timeline: Timeline | undefined,
  rate: number,
): { whole?: Clip; ranges: Timeline['sequences']; others: Clip[] } {
  const whole =
    clips.find(({ name }) => name === timeline?.clip) ??
    clips.find(({ name }) => timeline && isSameAfterBlender(name, timeline.clip));
  if (!whole || !timeline) return { ranges: [], others: clips };
  const byName = new Map(clips.filter((clip) => clip !== whole).map((clip) => [clip.name, clip]));
  const channels = groupBy(whole.channels, ({ node }) => node);
  const ranges = timeline.sequences.filter((range) => {
    const clip = byName.get(range.name);
    return clip && isRangeOf(clip, channels, range, rate);
  });
  const done = new Set([whole, ...ranges.map(({ name }) => byName.get(name))]);
  return { whole, ranges, others: clips.filter((clip) => !done.has(clip)) };
}

/**
 * `displaced` has the nodes that are written in another pose than they rest in, with that pose. Keys hold them at rest.
 * Undefined when nothing needs a key.
 */
export function motionOf(
  scene: Scene,
  displaced: Map<SceneNode, Transform>,
  { options, report, budget }: Job,
): Motion | undefined {
  if (scene.clips.length === 0 && displaced.size === 0) return undefined;
  const { framesPerSecond, timeline } = sceneExtras(scene);
  const rate = options.ticksPerSecond ?? chooseRate(scene, framesPerSecond);
  const { whole, ranges, others } = splitKept(scene, rate === framesPerSecond ? timeline : undefined, rate);
  const clips = whole ? [whole, ...others] : others.length > 0 ? others : [{ name: 'rest', channels: [] }];
  const frames = sumOf(clips, (clip) => Math.ceil(clipDuration(clip) * rate) + 2);
  if (frames > LAST_FRAME)
    throw new RelicmeshError(B3D.CLIP_TOO_LONG, `The clips take ${frames} frames, at ${rate} a second.`);

  const keyed = new Set([...clips.flatMap(({ channels }) => channels.map(({ node }) => node)), ...displaced.keys()]);
  const onFrames = toTickClips(keepingPlaces(clips, rate, budget), rate, budget, ({ name }) =>
    report.add(B3D.KEYS_RESAMPLED, `${quote(name)} is resampled at ${rate} frames a second.`),
  );
  const placed = placeEndToEnd(onFrames, budget, whole ? 0 : 1, [...displaced.keys()]);
  const added = placed.slice(whole ? 1 : 0).map(({ name, first, last }) => ({ name, first, last }));
  for (const { name, first, last } of added) {
    report.add(
      B3D.CLIP_RANGES,
      `${quote(name)} is frames ${first} to ${last} in Blitz3D, and ${first - 1} to ${last - 1} in Irrlicht and Luanti, at ${rate} a second.`,
    );
  }
  const { last } = placed[placed.length - 1];
  return {
    animation: {
      flags: 0,
      frames: whole && last === timeline?.lastKey ? timeline.length : last,
      framesPerSecond: rate,
    },
    sequences: [...ranges, ...added].map((range) => ({ ...range, flags: whole ? 0 : SEQUENCE_IS_CLIP })),
    keys: new Map([...keyed].map((node) => [node, keysChunk(placed, node)])),
  };
}
