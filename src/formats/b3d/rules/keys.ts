import { dataOf } from '../../../core/binary/layout.js';
import { sumOf } from '../../../core/collections.js';
import { valueWidth } from '../../../scene/animation/pose.js';
import { gather, sequence } from '../../../scene/geometry/vertices.js';
import type { ChannelPath } from '../../../scene/types.js';
import { type B3dNode, KEY_FLAGS } from '../document.js';

export const KEY_KINDS = { translation: 'positions', scale: 'scales', rotation: 'rotations' } as const;

/** A node's keys of one kind from all its chunks, by rising frame. Of those on one frame, the last counts. */
export function keysOf(node: B3dNode, path: ChannelPath): { frames: number[]; values: Float32Array } {
  const kind = KEY_KINDS[path];
  const lists = dataOf(node.chunks, 'KEYS').flatMap(({ flags, keys }) => (flags & KEY_FLAGS[kind] ? keys : []));
  const width = valueWidth(path);
  const frames = new Int32Array(sumOf(lists, (list) => list.frames.length));
  const values = new Float32Array(frames.length * width);
  let count = 0;
  for (const list of lists) {
    frames.set(list.frames, count);
    values.set(list[kind], count * width);
    count += list.frames.length;
  }
  if (frames.every((frame, key) => key === 0 || frame > frames[key - 1])) return { frames: [...frames], values };
  const order = [...sequence(count)].sort((a, b) => frames[a] - frames[b]);
  const kept = order.filter((key, place) => frames[key] !== frames[order[place + 1]]);
  return { frames: kept.map((key) => frames[key]), values: gather(values, width, kept) };
}
