// Luanti reads only a node's first KEYS chunk, so each key holds position, scale and rotation.
import { areEqual } from '../../../core/collections.js';
import { type Quat, slerp } from '../../../core/math/quaternion.js';
import type { PlacedClip, Track } from '../../../scene/animation/timeline.js';
import { LEFT_HANDED_VALUES } from '../../../scene/geometry/handedness.js';
import type { ChannelPath, SceneNode } from '../../../scene/types.js';
import { type B3dKeys, KEY_FLAGS } from '../document.js';

const PATHS = ['translation', 'scale', 'rotation'] as const;

function joinTracks(placed: PlacedClip[], node: SceneNode, path: ChannelPath): Track {
  const tracks = placed.map(({ nodes }) => (nodes.get(node) as Record<ChannelPath, Track>)[path]);
  return { ticks: tracks.flatMap(({ ticks }) => ticks), values: tracks.flatMap(({ values }) => values) };
}

/** The track's value on each of `frames`, which rise, and start and end as the track does. */
function valuesOn(frames: number[], { ticks, values }: Track, path: ChannelPath): number[][] {
  let key = 0;
  return frames.map((frame) => {
    while (ticks[key + 1] <= frame) key++;
    const [from, to] = [values[key], values[key + 1]];
    if (ticks[key] === frame || areEqual(from, to)) return from;
    const share = (frame - ticks[key]) / (ticks[key + 1] - ticks[key]);
    if (path === 'rotation') return slerp(from as Quat, to as Quat, share);
    return from.map((value, i) => value + (to[i] - value) * share);
  });
}

export function keysChunk(placed: PlacedClip[], node: SceneNode): B3dKeys {
  const tracks = PATHS.map((path) => joinTracks(placed, node, path));
  const frames = [...new Set(tracks.flatMap(({ ticks }) => ticks))].sort((a, b) => a - b);
  const columns = PATHS.map((path, i) => valuesOn(frames, tracks[i], path));
  // The first key holds before its frame, so one at frame 0 that the next repeats is needless, and Luanti warns of it.
  const skipped = Number(frames[0] === 0 && frames.length > 1 && columns.every(([a, b]) => areEqual(a, b)));
  const [positions, scales, rotations] = PATHS.map(
    (path, i) => new Float32Array(columns[i].slice(skipped).flatMap(LEFT_HANDED_VALUES[path])),
  );
  return {
    flags: KEY_FLAGS.positions | KEY_FLAGS.scales | KEY_FLAGS.rotations,
    keys: { frames: Int32Array.from(frames.slice(skipped)), positions, scales, rotations },
  };
}
