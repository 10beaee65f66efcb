import { getOrCreate, keyBefore, maxOf } from '../../core/collections.js';
import type { Transform } from '../../core/math/matrix.js';
import { normalizedQuat, type Quat, slerp } from '../../core/math/quaternion.js';
import type { Channel, ChannelPath, Clip, SceneNode } from '../types.js';

export const CHANNEL_PATHS: readonly ChannelPath[] = ['translation', 'rotation', 'scale'];

export function valueWidth(path: ChannelPath): number {
  return path === 'rotation' ? 4 : 3;
}

export function clipDuration(clip: Clip): number {
  return maxOf([...clip.channels, ...(clip.morphs ?? [])], (channel) => channel.times.at(-1) ?? 0);
}

/** The keys of a channel, or without a `path` those of a morph channel. */
export type Keys = Omit<Channel, 'node' | 'path'> & { path?: ChannelPath };

/** How many numbers one value of these keys has. */
export function keyWidth({ path, interpolation, times, values }: Keys): number {
  return path ? valueWidth(path) : values.length / times.length / (interpolation === 'cubic' ? 3 : 1);
}

/** A channel's value at any time. The first and last keys hold outside their range. */
export function sampleChannel(keys: Keys, time: number): number[] {
  const { path, interpolation, times, values } = keys;
  const width = keyWidth(keys);
  // A plain loop is ten times as fast as Array.from on a view.
  const item = (index: number): number[] => {
    const numbers: number[] = [];
    for (let at = index * width; at < (index + 1) * width; at++) numbers.push(values[at]);
    return numbers;
  };
  const valueOfKey = (key: number): number[] => item(interpolation === 'cubic' ? 3 * key + 1 : key);
  const key = keyBefore(times, time);
  if (key < 0 || key === times.length - 1 || interpolation === 'step') return valueOfKey(Math.max(key, 0));

  const span = times[key + 1] - times[key];
  const u = (time - times[key]) / span;
  const from = valueOfKey(key);
  const to = valueOfKey(key + 1);
  if (interpolation === 'linear') {
    return path === 'rotation'
      ? slerp(from as Quat, to as Quat, u)
      : from.map((value, i) => value + (to[i] - value) * u);
  }
  const leaving = item(3 * key + 2);
  const arriving = item(3 * key + 3);
  const eased = u * u * (3 - 2 * u);
  const curved = from.map(
    (value, i) => value + (to[i] - value) * eased + span * u * (1 - u) * ((1 - u) * leaving[i] - u * arriving[i]),
  );
  return path === 'rotation' ? normalizedQuat(curved as Quat) : curved;
}

/** The local transforms of the nodes that a clip moves. Pass it to `worldMatrices`. */
export function poseAt(clip: Clip, time: number): Map<SceneNode, Transform> {
  const pose = new Map<SceneNode, Transform>();
  for (const channel of clip.channels) {
    const { translation, rotation, scale } = channel.node;
    const transform = getOrCreate(pose, channel.node, () => ({ translation, rotation, scale }));
    Object.assign(transform, { [channel.path]: sampleChannel(channel, time) });
  }
  return pose;
}

/** The weights of the morph targets that a clip moves. Pass them to `flattenScene`. */
export function weightsAt({ morphs = [] }: Clip, time: number): Map<SceneNode, number[]> {
  return new Map(morphs.map((channel) => [channel.node, sampleChannel(channel, time)]));
}
