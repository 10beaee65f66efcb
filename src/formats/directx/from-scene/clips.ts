import { groupBy, maxOf } from '../../../core/collections.js';
import { quote, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { spendOnKeys, toTickKeys } from '../../../scene/resample.js';
import type { ChannelPath, Clip, SceneNode } from '../../../scene/types.js';
import { X } from '../codes.js';
import { createObject } from '../document/objects.js';
import { KEY_PATHS } from '../document/templates.js';
import type { XObject } from '../document/types.js';

const LAST_TICK = 2 ** 31 - 1;

interface Keys {
  ticks: number[];
  values: number[][];
}

/** A clip on whole ticks. Each node has its keys in the order of the key types. */
export interface TickClip {
  name: string;
  nodes: Map<SceneNode, Keys[]>;
}

const restKeys = (node: SceneNode, path: ChannelPath): Keys => ({ ticks: [0], values: [node[path]] });

/** D3DX takes a kind of key that is absent for the identity, so a node that moves gets all three. */
export function toTickClip(clip: Clip, name: string, rate: number, report: Reporter): TickClip {
  const nodes = new Map<SceneNode, Keys[]>();
  for (const [node, channels] of groupBy(clip.channels, (channel) => channel.node)) {
    const keysOf = (path: ChannelPath): Keys => {
      const channel = channels.find((candidate) => candidate.path === path);
      if (!channel) return restKeys(node, path);
      if ((channel.times.at(-1) ?? 0) * rate > LAST_TICK) {
        throw new RelicmeshError(
          X.CLIP_TOO_LONG,
          `${quote(clip.name)} lasts ${channel.times.at(-1)} s, at ${rate} ticks a second.`,
        );
      }
      const keys = toTickKeys(channel, rate);
      if (!keys.isExact) report.add(X.KEYS_RESAMPLED, `${quote(clip.name)} is resampled at ${rate} ticks a second.`);
      return keys;
    };
    nodes.set(node, KEY_PATHS.map(keysOf));
  }
  return { name, nodes };
}

/** Puts each clip after the one before. Every moving node is held at both ends of each, so that none blends into the next. */
export function placeEndToEnd(
  clips: TickClip[],
  budget: Budget,
  tell: (name: string, first: number, last: number) => void,
): TickClip[] {
  const moving = [...new Set(clips.flatMap((clip) => [...clip.nodes.keys()]))];
  spendOnKeys(clips.length * moving.length * KEY_PATHS.length * 2, budget);
  let next = 0;
  return clips.map(({ name, nodes }) => {
    const start = next;
    const length = maxOf([...nodes.values()].flat(), ({ ticks }) => ticks.at(-1) ?? 0);
    next += length + 1;
    if (next > LAST_TICK) throw new RelicmeshError(X.CLIP_TOO_LONG, `End to end, ${quote(name)} passes tick ${next}.`);
    tell(name, start, start + length);
    const place = ({ ticks, values }: Keys): Keys => {
      const all = new Map([
        [0, values[0]],
        ...ticks.map((tick, key) => [tick, values[key]] as const),
        [length, values[values.length - 1]],
      ]);
      return { ticks: [...all.keys()].map((tick) => start + tick), values: [...all.values()] };
    };
    const keysOf = (node: SceneNode): Keys[] => nodes.get(node) ?? KEY_PATHS.map((path) => restKeys(node, path));
    return { name, nodes: new Map(moving.map((node) => [node, keysOf(node).map(place)])) };
  });
}

const FILE_VALUES: Record<ChannelPath, (value: number[]) => number[]> = {
  rotation: ([x, y, z, w]) => [w, x, y, 0 - z],
  scale: (scale) => scale,
  translation: ([x, y, z]) => [x, y, 0 - z],
};

function keyObject({ ticks, values }: Keys, keyType: number): XObject {
  const keys = ticks.flatMap((tick, key) => [
    tick,
    values[key].length,
    ...FILE_VALUES[KEY_PATHS[keyType]](values[key]),
  ]);
  return createObject('AnimationKey', { keyType, keys });
}

/** The reference comes before the keys, since Blitz3D drops those that it has no frame for yet. */
export function animationSet({ name, nodes }: TickClip, names: Map<SceneNode, string>): XObject {
  const animations = [...nodes].map(([node, keys]) =>
    createObject('Animation', {}, [{ kind: 'reference', name: names.get(node) }, ...keys.map(keyObject)]),
  );
  return createObject('AnimationSet', {}, animations, name);
}
