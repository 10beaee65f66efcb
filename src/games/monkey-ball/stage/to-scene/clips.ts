// The game keys each axis alone, on curves that may pass a whole turn. So every frame is worked out, and then thinned.
import { ByteReader } from '../../../../core/binary/byte-reader.js';
import { bytesOf, concatBytes, contentKey } from '../../../../core/binary/bytes.js';
import { getOrCreate } from '../../../../core/collections.js';
import type { RunCache } from '../../../../core/files/cache.js';
import type { Transform } from '../../../../core/math/matrix.js';
import { quatDot } from '../../../../core/math/quaternion.js';
import { vec4At } from '../../../../core/math/vector.js';
import { kindOfBytes } from '../../../../core/shared-memo.js';
import { FRAME_RATE } from '../../../../formats/gma/rules/curves.js';
import { CHANNEL_PATHS, valueWidth } from '../../../../scene/animation/pose.js';
import { linearChannel } from '../../../../scene/animation/shear.js';
import { gather } from '../../../../scene/geometry/vertices.js';
import type { Channel, ChannelPath, Clip, SceneNode } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { frameCount, type Loop, lengthOfLoop, type Motion, mayMove, spendOnFrames } from '../rules/motion.js';
import { keyFrames, type SpanTest, staysWithin } from '../rules/thinning.js';
import { sampleMotion } from './sampling.js';

const TOLERANCES: Record<ChannelPath, number> = { translation: 1e-3, rotation: 2e-5, scale: 1e-4 };
/** Between keys within 15°, Blender's way of turning and glTF's agree. */
const LEAST_COSINE = Math.cos(Math.PI / 24);

type Track = Pick<Channel, 'path' | 'times' | 'values'>;

const BYTES_PER_ENTRY = 512;

/** For each track: the number of its path, its count of keys, its times and its values. */
function packTracks(tracks: Track[]): Uint8Array {
  const parts = tracks.flatMap(({ path, times, values }) => [
    Uint32Array.of(CHANNEL_PATHS.indexOf(path), times.length),
    times,
    values,
  ]);
  return concatBytes(parts.map(bytesOf));
}

function unpackTracks(bytes: Uint8Array): Track[] {
  const tracks: Track[] = [];
  for (const reader = new ByteReader(bytes); reader.remaining > 0; ) {
    const path = CHANNEL_PATHS[reader.u32()];
    const times = reader.f32s(reader.u32());
    tracks.push({ path, times, values: reader.f32s(times.length * valueWidth(path)) });
  }
  return tracks;
}

/** They are kept packed, so that each clip gets arrays of its own. */
const SAMPLED_MOTIONS = {
  ...kindOfBytes('motion', 2 ** 24),
  sizeOf: ({ length }: Uint8Array) => BYTES_PER_ENTRY + length,
};

/** A hash of all the numbers and flags in `value`, and of the lists' lengths. JSON would take -0 for 0. */
function keyOfValues(value: unknown): string {
  const numbers: number[] = [];
  const add = (part: unknown): void => {
    if (typeof part !== 'object' || part === null) {
      numbers.push(Number(part));
      return;
    }
    const parts = Object.values(part);
    numbers.push(parts.length);
    parts.forEach(add);
  };
  add(value);
  return contentKey(bytesOf(new Float64Array(numbers)));
}

function standsStill(values: Float32Array, width: number, tolerance: number): boolean {
  for (let at = 0; at < values.length; at++)
    if (!(Math.abs(values[at] - values[at % width]) <= tolerance)) return false;
  return true;
}

function tracksOf(node: Transform, motion: Motion): Track[] {
  const frames = frameCount(motion);
  const all = sampleMotion(motion);
  return CHANNEL_PATHS.flatMap((path): Track | [] => {
    const values = all[path];
    const width = valueWidth(path);
    const isStill = standsStill(values, width, TOLERANCES[path]);
    // A paused group's node is at rest, where its keys may never put it.
    const isAtNode =
      !motion.isWaiting || node[path].every((value, at) => Math.abs(value - values[at]) <= TOLERANCES[path]);
    // Blender forgets how a node of no size is turned, unless keys say so.
    if (isStill && isAtNode && !(path === 'rotation' && node.scale.includes(0))) return [];
    const isStraight = staysWithin(values, width, TOLERANCES[path], path === 'rotation');
    const fits: SpanTest = (from, to) =>
      (path !== 'rotation' || quatDot(vec4At(values, 4 * from), vec4At(values, 4 * to)) >= LEAST_COSINE) &&
      isStraight(from, to);
    const kept = keyFrames(frames, fits);
    const times = Float32Array.from(kept, (frame) => (frame * lengthOfLoop(motion)) / frames);
    return { path, times, values: gather(values, width, kept) };
  });
}

/** A background moves alike in all its stages, and so may the groups of one stage. */
async function channelsOf(node: SceneNode, motion: Motion, cache: RunCache): Promise<Channel[]> {
  const key = keyOfValues([motion, ...CHANNEL_PATHS.map((path) => node[path])]);
  const packed = await cache.memo(SAMPLED_MOTIONS).get(key, async () => packTracks(tracksOf(node, motion)));
  return unpackTracks(packed).map((track) => ({ node, interpolation: 'linear', ...track }));
}

/**
 * The stage's loop, and then a clip for each other length of scenery and of groups that wait for a switch.
 * `ground` is a node that never moves.
 */
export async function clipsOf(
  motions: Map<SceneNode, Motion>,
  loop: Loop,
  ground: SceneNode,
  { budget, cache }: StageJob,
): Promise<Clip[]> {
  const moving = [...motions].filter(([, motion]) => mayMove(motion));
  for (const [, motion] of moving) spendOnFrames(motion, budget);
  const length = lengthOfLoop(loop);
  const own: Channel[] = [];
  const byName = new Map([['loop', own]]);
  for (const [node, motion] of moving) {
    const channels = await channelsOf(node, motion, cache);
    const seconds = lengthOfLoop(motion);
    const other = `${motion.isWaiting ? 'on_switch' : 'scenery'}_${Number(seconds.toFixed(3))}s`;
    const name = seconds === length && !motion.isWaiting ? 'loop' : other;
    if (channels.length > 0) getOrCreate(byName, name, () => []).push(...channels);
  }
  // glTF has no empty clip, and another must not pass for the stage's.
  if (own.length === 0 && byName.size > 1)
    own.push(
      linearChannel(ground, 'translation', Float32Array.of(0, length || 1), [ground.translation, ground.translation]),
    );
  return [...byName]
    .filter(([, channels]) => channels.length > 0)
    .map(([name, channels]) => ({ name, channels, frameRate: FRAME_RATE }));
}
