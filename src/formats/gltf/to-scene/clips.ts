// From the JSON: glTF-Transform would make two objects of its graph for each channel, and a file may have thousands.
import type { GLTF as Schema } from '@gltf-transform/core';
import { isRecord } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { CHANNEL_PATHS, valueWidth } from '../../../scene/animation/pose.js';
import type { FrameNodes } from '../../../scene/animation/shear.js';
import { targetCount } from '../../../scene/geometry/morphs.js';
import type { Channel, Clip, MorphChannel } from '../../../scene/types.js';
import { GLTF } from '../codes.js';
import { damaged, isSize } from '../document/precheck.js';
import { INTERPOLATIONS, keyOf } from '../document/types.js';
import type { AccessorData } from './key-accessors.js';
import { floatsOf, textOf } from './values.js';

/** The parts of the file that channels name by their numbers. */
export interface ClipParts {
  frames: FrameNodes[];
  accessors: AccessorData[];
}

function listsOf(source: Schema.IAnimation, field: string): Pick<Schema.IAnimation, 'channels' | 'samplers'> {
  const channels = source.channels || [];
  const samplers = source.samplers || [];
  const isSound =
    [channels, samplers].every((list) => Array.isArray(list) && list.every(isRecord)) &&
    channels.every(({ target }) => isRecord(target));
  if (!isSound) throw damaged(field, 'has a channel or a sampler that is damaged');
  return { channels, samplers };
}

const numbered = <Item>(list: Item[], number: unknown): Item | undefined => (isSize(number) ? list[number] : undefined);

export function readClip(source: Schema.IAnimation, number: number, parts: ClipParts, report: Reporter): Clip {
  const name = textOf(source.name) || `clip${number}`;
  const field = `animations[${number}]`;
  const lists = listsOf(source, field);
  const channels: Channel[] = [];
  const morphs: MorphChannel[] = [];
  for (const channel of lists.channels) {
    const frame = numbered(parts.frames, channel.target.node);
    const path = CHANNEL_PATHS.find((known) => known === channel.target.path);
    const targets = channel.target.path === 'weights' ? targetCount(frame?.inner.mesh) : 0;
    if (!frame || !(path || targets)) {
      report.add(GLTF.NOT_CARRIED, `The clip ${quote(name)} moves properties other than transforms and morph weights.`);
      continue;
    }
    const sampler = numbered(lists.samplers, channel.sampler);
    const input = numbered(parts.accessors, sampler?.input);
    const output = numbered(parts.accessors, sampler?.output);
    const interpolation = keyOf(INTERPOLATIONS, sampler?.interpolation) ?? 'linear';
    if (!input || output?.getCount() !== input.getCount() * (targets || 1) * (interpolation === 'cubic' ? 3 : 1)) {
      throw damaged(field, 'has a sampler whose times and values do not match');
    }
    const keys = { interpolation, times: floatsOf(input, 1), values: floatsOf(output, path ? valueWidth(path) : 1) };
    if (path) channels.push({ node: frame.outer, path, ...keys });
    else morphs.push({ node: frame.inner, ...keys });
  }
  return { name, channels, ...(morphs.length > 0 && { morphs }) };
}
