import { dataOf } from '../../../core/binary/layout.js';
import { maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/text/names.js';
import { cutKeys } from '../../../scene/animation/clips.js';
import { CHANNEL_PATHS } from '../../../scene/animation/pose.js';
import { mirrorZInPlace } from '../../../scene/geometry/handedness.js';
import { ALL_FRAMES, countsAllFrames } from '../../../scene/options/clips.js';
import type { Channel, ChannelPath, Clip, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import type { B3dSequence } from '../document.js';
import type { Timeline } from '../extras.js';
import { keysOf } from '../rules/keys.js';
import { type Branch, type Outline, SEQUENCE_IS_CLIP, sequencesOf, USUAL_RATE } from '../rules/outline.js';

// What a channel takes in memory and in a glTF's JSON, besides its keys.
const BYTES_PER_CHANNEL = 1000;

const SCENE_VALUES: Record<ChannelPath, (values: Float32Array) => Float32Array> = {
  translation: mirrorZInPlace,
  scale: (values) => values,
  rotation: (values) =>
    mirrorZInPlace(
      values.map((_, at) => values[at % 4 === 3 ? at - 3 : at + 1]),
      4,
    ),
};

/** The whole timeline, then its named ranges. Returns what a writer needs to give every key its frame again. */
export function addClips(
  scene: Scene,
  file: Outline,
  nodes: Map<Branch, SceneNode>,
  { options, budget }: Job,
): { framesPerSecond: number; timeline?: Timeline } | undefined {
  const animations = file.branches.flatMap(({ stored }) => dataOf(stored.chunks, 'ANIM'));
  const stated = animations.find(({ framesPerSecond }) => framesPerSecond >= 1e-3 && framesPerSecond <= 2 ** 31);
  const frameRate = options.ticksPerSecond ?? stated?.framesPerSecond ?? USUAL_RATE;
  const channels: Channel[] = [];
  let lastKey = 0;
  for (const [{ stored }, node] of nodes) {
    for (const path of CHANNEL_PATHS) {
      const { frames, values } = keysOf(stored, path);
      if (frames.length === 0) continue;
      lastKey = Math.max(lastKey, frames[frames.length - 1]);
      const times = Float32Array.from(frames, (frame) => frame / frameRate);
      channels.push({ node, path, interpolation: 'linear', times, values: SCENE_VALUES[path](values) });
    }
  }
  if (channels.length === 0) return undefined;

  const names = new UniqueNames();
  const sequences = sequencesOf(file).map((sequence) => ({
    ...sequence,
    name: names.take(sequence.name || 'sequence'),
  }));
  const clipOf = ({ name, first, last }: B3dSequence): Clip => {
    budget.spend(channels.length * BYTES_PER_CHANNEL, `The sequence ${quote(name)}`);
    const span = { start: first / frameRate, end: last / frameRate, stretch: 1 };
    return { name, channels: channels.map((channel) => cutKeys(channel, span, { budget })), frameRate };
  };
  scene.clips = sequences.map(clipOf);
  if (sequences.length > 0 && sequences.every(({ flags }) => flags === SEQUENCE_IS_CLIP)) {
    if (countsAllFrames(options.addClips)) scene.clips.push({ name: ALL_FRAMES, channels, frameRate });
    return { framesPerSecond: frameRate };
  }

  const clip = names.take(scene.name);
  scene.clips.unshift({ name: clip, channels, frameRate });
  const length = maxOf(animations, ({ frames }) => frames);
  const ranges = sequences.map(({ name, first, last }) => ({ name, first, last }));
  return { framesPerSecond: frameRate, timeline: { clip, length, lastKey, sequences: ranges } };
}
