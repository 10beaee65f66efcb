import { getOrCreate, keyBefore, maxOf } from '../../core/collections.js';
import type { Transform } from '../../core/math/matrix.js';
import { normalizedQuat, type Quat, slerp } from '../../core/math/quaternion.js';
import { vec3At, vec4At } from '../../core/math/vector.js';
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

/** The `index`-th item of `width` numbers. */
export function itemAt(values: Float32Array, width: number, index: number): number[] {
  const start = index * width;
  if (width === 3) return vec3At(values, start);
  return width === 4 ? vec4At(values, start) : Array.from(values.subarray(start, start + width));
}

/** A channel's value at any time. The first and last keys hold outside their range. */
export function sampleChannel(keys: Keys, time: number): number[] {
  const { path, interpolation, times, values } = keys;
  const width = keyWidth(keys);
  const isCubic = interpolation === 'cubic';
  const before = keyBefore(times, time);
  const key = Math.max(before, 0);
  const from = itemAt(values, width, isCubic ? 3 * key + 1 : key);
  if (before < 0 || key === times.length - 1 || interpolation === 'step') return from;

  const span = times[key + 1] - times[key];
  const u = (time - times[key]) / span;
  const to = itemAt(values, width, isCubic ? 3 * key + 4 : key + 1);
  if (!isCubic) {
    if (path === 'rotation') return slerp(from as Quat, to as Quat, u);
    for (let i = 0; i < width; i++) from[i] += (to[i] - from[i]) * u;
    return from;
  }
  const leaving = itemAt(values, width, 3 * key + 2);
  const arriving = itemAt(values, width, 3 * key + 3);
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
