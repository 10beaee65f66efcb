// Some engines have one timeline of whole frames, on which a game plays ranges.
import { groupBy, maxOf } from '../../core/collections.js';
import type { Budget } from '../../core/limits.js';
import type { ChannelPath, Clip, SceneNode } from '../types.js';
import { cutKeys } from './clips.js';
import { CHANNEL_PATHS, clipDuration } from './pose.js';
import { isOnTick, spendOnKeys, spendOnResampling, type TickKeys, toTickKeys } from './resample.js';

// A rate above this counts ticks, and no game would step through them.
export const HIGHEST_FRAME_RATE = 240;

export type Track = Pick<TickKeys, 'ticks' | 'values'>;

/** A clip on whole ticks. A node that moves has keys of all three kinds. */
export interface TickClip {
  name: string;
  nodes: Map<SceneNode, Record<ChannelPath, Track>>;
}

/** Its ticks count from the start of the timeline. */
export interface PlacedClip extends TickClip {
  first: number;
  last: number;
}

function eachPath(make: (path: ChannelPath) => Track): Record<ChannelPath, Track> {
  return Object.fromEntries(CHANNEL_PATHS.map((path) => [path, make(path)])) as Record<ChannelPath, Track>;
}

const restTrack = (node: SceneNode, path: ChannelPath): Track => ({ ticks: [0], values: [node[path]] });

/** The rate that the clips came with, if they share one that counts frames. A game's code knows them by it. */
export function ownFrameRate(clips: Clip[]): number | undefined {
  const [rate, ...others] = new Set(clips.flatMap(({ frameRate }) => frameRate ?? []));
  return others.length === 0 && rate <= HIGHEST_FRAME_RATE ? rate : undefined;
}

/** The first of these rates on whose frames all keys lie. */
export function fittingRate(clips: Clip[], rates: number[]): number | undefined {
  const lists = [...new Set(clips.flatMap(({ channels }) => channels.map(({ times }) => times)))];
  return rates.find((rate) => lists.every((times) => times.every((time) => isOnTick(time, rate))));
}

/** The clip without its first `seconds`. */
export function withoutStart(clip: Clip, seconds: number, budget: Budget): Clip {
  const channels = clip.channels.map((keys) => {
    const end = Math.max(seconds, keys.times[keys.times.length - 1]);
    return cutKeys(keys, { start: seconds, end, stretch: 1 }, { budget });
  });
  return { ...clip, channels };
}

/** Clips that each start after the one before share a timeline already. This cuts them so that end to end they stay put. */
export function keepingPlaces(clips: Clip[], rate: number, budget: Budget): Clip[] {
  const starts = clips.map((_, i) => (i === 0 ? 0 : Math.round(clipDuration(clips[i - 1]) * rate) + 1));
  const isPlaced = clips.every(({ channels }, i) =>
    channels.every(({ times }) => Math.round(times[0] * rate) >= starts[i]),
  );
  return isPlaced ? clips.map((clip, i) => (i === 0 ? clip : withoutStart(clip, starts[i] / rate, budget))) : clips;
}

/** A kind of key that a clip lacks holds the node's own value. `onResampled` hears of each channel that had to change. */
export function toTickClips(
  clips: Clip[],
  rate: number,
  budget: Budget,
  onResampled: (clip: Clip) => void,
): TickClip[] {
  for (const { channels } of clips) spendOnResampling(channels, rate, budget);
  return clips.map((clip) => {
    const nodes: TickClip['nodes'] = new Map();
    for (const [node, own] of groupBy(clip.channels, (channel) => channel.node)) {
      const trackOf = (path: ChannelPath): Track => {
        const channel = own.find((candidate) => candidate.path === path);
        if (!channel) return restTrack(node, path);
        const track = toTickKeys(channel, rate);
        if (!track.isExact) onResampled(clip);
        return track;
      };
      nodes.set(node, eachPath(trackOf));
    }
    return { name: clip.name, nodes };
  });
}

/**
 * Puts each clip after the one before, from tick `start`. Every moving node is held at both ends of each, so that none
 * blends into the next. So are the nodes of `held`, which no clip need move.
 */
export function placeEndToEnd(clips: TickClip[], budget: Budget, start = 0, held: SceneNode[] = []): PlacedClip[] {
  const moving = [...new Set([...clips.flatMap((clip) => [...clip.nodes.keys()]), ...held])];
  spendOnKeys(clips.length * moving.length * CHANNEL_PATHS.length * 2, budget);
  let next = start;
  return clips.map(({ name, nodes }) => {
    const first = next;
    const length = maxOf([...nodes.values()].flatMap(Object.values), ({ ticks }: Track) => ticks.at(-1) ?? 0);
    next += length + 1;
    const place = ({ ticks, values }: Track): Track => {
      const all = new Map([
        [0, values[0]],
        ...ticks.map((tick, key) => [tick, values[key]] as const),
        [length, values[values.length - 1]],
      ]);
      return { ticks: [...all.keys()].map((tick) => first + tick), values: [...all.values()] };
    };
    const tracksOf = (node: SceneNode): Record<ChannelPath, Track> =>
      eachPath((path) => place(nodes.get(node)?.[path] ?? restTrack(node, path)));
    return { name, first, last: first + length, nodes: new Map(moving.map((node) => [node, tracksOf(node)])) };
  });
}
