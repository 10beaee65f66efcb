import type { Animation, Node } from '@gltf-transform/core';
import { quote, type Reporter } from '../../core/diagnostics.js';
import { CHANNEL_PATHS, valueWidth } from '../../scene/pose.js';
import type { Channel, Clip, SceneNode } from '../../scene/types.js';
import { GLTF } from './codes.js';
import { damaged } from './precheck.js';
import { INTERPOLATIONS, keyOf } from './types.js';
import { floatsOf, textOf } from './values.js';

export function readClip(source: Animation, number: number, nodes: Map<Node, SceneNode>, report: Reporter): Clip {
  const name = textOf(source.getName()) || `clip${number}`;
  const channels: Channel[] = [];
  for (const channel of source.listChannels()) {
    const [target, sampler] = [channel.getTargetNode(), channel.getSampler()];
    const [node, path] = [
      target && nodes.get(target),
      CHANNEL_PATHS.find((known) => known === channel.getTargetPath()),
    ];
    if (!node || !path) {
      report.add(GLTF.NOT_CARRIED, `The clip ${quote(name)} moves morph targets or other properties.`);
      continue;
    }
    const [input, output] = [sampler?.getInput(), sampler?.getOutput()];
    const interpolation = keyOf(INTERPOLATIONS, sampler?.getInterpolation()) ?? 'linear';
    if (!input || output?.getCount() !== input.getCount() * (interpolation === 'cubic' ? 3 : 1)) {
      throw damaged(`animations[${number}]`, 'has a sampler whose times and values do not match');
    }
    channels.push({ node, path, interpolation, times: floatsOf(input, 1), values: floatsOf(output, valueWidth(path)) });
  }
  return { name, channels };
}
