import { plural, quote, type Reporter } from '../../core/diagnostics.js';
import { normalizedQuat } from '../../core/math/quaternion.js';
import { vec4At } from '../../core/math/vector.js';
import type { Keys } from '../animation/pose.js';
import { keyWidth } from '../animation/pose.js';
import { SCENE } from '../codes.js';
import { targetCount } from '../geometry/morphs.js';
import { gather, sequence } from '../geometry/vertices.js';
import type { Clip, MorphChannel, SceneNode } from '../types.js';
import { finiteValues } from './finite.js';

function risesFromZero(times: Float32Array): boolean {
  for (let key = 1; key < times.length; key++) if (times[key] <= times[key - 1]) return false;
  return times[0] >= 0;
}

/** Sorts the keys, moves negative times to 0, and keeps the last of equal times. */
function sortKeys(channel: Keys): void {
  const given = channel.times;
  const times = given.map((time) => Math.max(0, time));
  const order = [...sequence(times.length)].sort((a, b) => given[a] - given[b]);
  const kept = order.filter((key, place) => place === order.length - 1 || times[key] !== times[order[place + 1]]);
  channel.values = gather(channel.values, channel.values.length / times.length, kept);
  channel.times = gather(times, 1, kept);
}

/** Unit length, and each in the hemisphere of the one before: Blender interpolates the numbers as they stand. */
function repairedRotations(given: Float32Array, isCubic: boolean): Float32Array {
  let values = given;
  for (let at = isCubic ? 4 : 0; at < values.length; at += isCubic ? 12 : 4) {
    let square = 0;
    let alike = 0;
    for (let k = at; k < at + 4; k++) {
      square += values[k] * values[k];
      if (at > 0 && !isCubic) alike += values[k] * values[k - 4];
    }
    const isUnit = Math.abs(square - 1) <= 1e-5;
    if (isUnit && alike >= 0) continue;
    if (values === given) values = values.slice();
    if (!isUnit) values.set(normalizedQuat(vec4At(values, at)), at);
    for (let k = at; alike < 0 && k < at + 4; k++) values[k] = -values[k];
  }
  return values;
}

function repairChannel(channel: Keys & MorphChannel, report: Reporter): void {
  channel.times = finiteValues(channel.times, 'key times', report);
  channel.values = finiteValues(channel.values, 'key values', report);
  if (!risesFromZero(channel.times)) {
    report.add(SCENE.KEYS_REPAIRED, `The key times of ${quote(channel.node.name)} do not rise from 0.`);
    sortKeys(channel);
  }
  if (channel.interpolation === 'cubic' && channel.times.length === 1) {
    const width = keyWidth(channel);
    Object.assign(channel, { interpolation: 'linear', values: channel.values.slice(width, 2 * width) });
  }
  if (channel.path === 'rotation')
    channel.values = repairedRotations(channel.values, channel.interpolation === 'cubic');
}

const hasKeys = ({ channels, morphs }: Clip): boolean => channels.length > 0 || morphs !== undefined;

/** The clips that have keys, each with one channel for each property that it moves. */
export function repairClips(clips: Clip[], nodes: SceneNode[], report: Reporter): Clip[] {
  const numbers = new Map(nodes.map((node, number) => [node, number]));
  for (const clip of clips) {
    const usable = clip.channels.filter((channel) => channel.times.length > 0 && numbers.has(channel.node));
    clip.channels = [...new Map(usable.map((channel) => [numbers.get(channel.node) + channel.path, channel])).values()];
    const count = usable.length - clip.channels.length;
    const message = `${quote(clip.name)} has ${plural(count, 'channel')} that a later one replaces.`;
    report.add(SCENE.KEYS_REPAIRED, message, { count });
    const morphs = clip.morphs?.filter(
      (keys) => numbers.has(keys.node) && keyWidth(keys) > 0 && keyWidth(keys) === targetCount(keys.node.mesh),
    );
    clip.morphs &&= morphs?.length
      ? [...new Map(morphs.map((channel) => [channel.node, channel])).values()]
      : undefined;
    for (const channel of [...clip.channels, ...(clip.morphs ?? [])]) repairChannel(channel, report);
    if (!hasKeys(clip)) report.add(SCENE.EMPTY_PART_DROPPED, `The clip ${quote(clip.name)} has no keys.`);
  }
  return clips.filter(hasKeys);
}
