import type { Animation, Node } from '@gltf-transform/core';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { CHANNEL_PATHS, valueWidth } from '../../../scene/animation/pose.js';
import type { FrameNodes } from '../../../scene/animation/shear.js';
import { targetCount } from '../../../scene/geometry/morphs.js';
import type { Channel, Clip, MorphChannel } from '../../../scene/types.js';
import { GLTF } from '../codes.js';
import { damaged } from '../document/precheck.js';
import { INTERPOLATIONS, keyOf } from '../document/types.js';
import { floatsOf, textOf } from './values.js';

export function readClip(source: Animation, number: number, nodes: Map<Node, FrameNodes>, report: Reporter): Clip {
  const name = textOf(source.getName()) || `clip${number}`;
  const channels: Channel[] = [];
  const morphs: MorphChannel[] = [];
  for (const channel of source.listChannels()) {
    const frame = nodes.get(channel.getTargetNode() as Node);
    const path = CHANNEL_PATHS.find((known) => known === channel.getTargetPath());
    const targets = channel.getTargetPath() === 'weights' ? targetCount(frame?.inner.mesh) : 0;
    if (!frame || !(path || targets)) {
      report.add(GLTF.NOT_CARRIED, `The clip ${quote(name)} moves properties other than transforms and morph weights.`);
      continue;
    }
    const sampler = channel.getSampler();
    const input = sampler?.getInput();
    const output = sampler?.getOutput();
    const interpolation = keyOf(INTERPOLATIONS, sampler?.getInterpolation()) ?? 'linear';
    if (!input || output?.getCount() !== input.getCount() * (targets || 1) * (interpolation === 'cubic' ? 3 : 1)) {
      throw damaged(`animations[${number}]`, 'has a sampler whose times and values do not match');
    }
    const keys = { interpolation, times: floatsOf(input, 1), values: floatsOf(output, path ? valueWidth(path) : 1) };
    if (path) channels.push({ node: frame.outer, path, ...keys });
    else morphs.push({ node: frame.inner, ...keys });
  }
  return { name, channels, ...(morphs.length > 0 && { morphs }) };
}
