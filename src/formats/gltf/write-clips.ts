import type { GLTF } from '@gltf-transform/core';
import { areEqual } from '../../core/collections.js';
import type { Clip, SceneNode } from '../../scene/types.js';
import type { BufferBuilder } from './buffer-builder.js';
import { INTERPOLATIONS } from './types.js';

const KEY_TYPES = { translation: 'VEC3', rotation: 'VEC4', scale: 'VEC3', weights: 'SCALAR' } as const;

export function describeClips(
  clips: Clip[],
  nodeIndices: Map<SceneNode, number>,
  buffer: BufferBuilder,
): GLTF.IAnimation[] {
  // Most channels have the same key times, so the last list of each length and span is offered for sharing.
  const recentTimes = new Map<string, { times: Float32Array; accessor: number }>();
  const timesAccessor = (times: Float32Array): number => {
    const last = times[times.length - 1];
    const key = `${times.length} ${last}`;
    let recent = recentTimes.get(key);
    if (!recent || !areEqual(recent.times, times)) {
      recent = { times, accessor: buffer.addAccessor(times, 'SCALAR', 'keys', { min: [times[0]], max: [last] }) };
      recentTimes.set(key, recent);
    }
    return recent.accessor;
  };
  const describe = ({ name, channels, morphs = [] }: Clip): GLTF.IAnimation => {
    const all = [...channels, ...morphs.map((channel) => ({ ...channel, path: 'weights' as const }))];
    return {
      name,
      channels: all.map(({ node, path }, sampler) => ({ sampler, target: { node: nodeIndices.get(node), path } })),
      samplers: all.map(({ times, values, path, interpolation }) => ({
        input: timesAccessor(times),
        output: buffer.addAccessor(values, KEY_TYPES[path], 'keys'),
        interpolation: interpolation === 'linear' ? undefined : INTERPOLATIONS[interpolation],
      })),
    };
  };
  return clips.map(describe);
}
