import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../core/collections.js';
import type { Clip, SceneNode } from '../../scene/types.js';
import type { BufferBuilder } from './buffer-builder.js';
import { INTERPOLATIONS } from './types.js';

export function describeClips(
  clips: Clip[],
  nodeIndices: Map<SceneNode, number>,
  buffer: BufferBuilder,
): GLTF.IAnimation[] {
  // Most channels have the same key times, so the last list of each length and span is offered for sharing.
  const recentTimes = new Map<string, { times: Float32Array; accessor: number }>();
  const timesAccessor = (times: Float32Array): number => {
    const bounds = { min: [times[0]], max: [times[times.length - 1]] };
    const key = `${times.length} ${bounds.max[0]}`;
    if (recentTimes.get(key)?.times.some((time, i) => time !== times[i])) recentTimes.delete(key);
    return getOrCreate(recentTimes, key, () => ({
      times,
      accessor: buffer.addAccessor(times, 'SCALAR', 'keys', bounds),
    })).accessor;
  };
  return clips.map(({ name, channels }) => ({
    name,
    channels: channels.map(({ node, path }, sampler) => ({ sampler, target: { node: nodeIndices.get(node), path } })),
    samplers: channels.map(({ times, values, path, interpolation }) => ({
      input: timesAccessor(times),
      output: buffer.addAccessor(values, path === 'rotation' ? 'VEC4' : 'VEC3', 'keys'),
      interpolation: interpolation === 'linear' ? undefined : INTERPOLATIONS[interpolation],
    })),
  }));
}
