// The curves of a bone track as glTF's channels.
import { normalizedQuat, type Quat } from '../../core/quaternion.js';
import { valueWidth } from '../../scene/pose.js';
import type { Channel } from '../../scene/types.js';
import {
  type BoneTrack,
  type Curve,
  FRAMES_PER_SECOND,
  ROTATION_SHIFT,
  type RotationKey,
  STEP_MODE,
  VECTOR_UNIT,
  type VectorKey,
} from './records/animation.js';
import { isUniform, type KeyEffects } from './transform.js';

export type Keys = Omit<Channel, 'node'>;

export interface Motion extends KeyEffects {
  channels: Keys[];
}

const timesOf = (keys: { frame: number }[]): Float32Array =>
  Float32Array.from(keys, ({ frame }) => frame / FRAMES_PER_SECOND);

function vectorKeys(path: 'translation' | 'scale', { mode, keys }: Curve<VectorKey>): Keys {
  const isStep = mode === STEP_MODE;
  const values = new Float32Array(keys.length * (isStep ? 3 : 9));
  let at = 0;
  const put = (vector: number[], factor: number): void => {
    for (const value of vector) values[at++] = value * VECTOR_UNIT * factor;
  };
  // The game's tangents are for a whole segment, and glTF's for a second.
  const segmentsPerSecond = (segment: number): number => {
    const frames = segment >= 0 && segment + 1 < keys.length ? keys[segment + 1].frame - keys[segment].frame : 0;
    return frames > 0 ? FRAMES_PER_SECOND / frames : 0;
  };
  keys.forEach(({ value, tangentIn, tangentOut }, key) => {
    if (!isStep) put(tangentIn, segmentsPerSecond(key - 1));
    put(value, 1);
    if (!isStep) put(tangentOut, segmentsPerSecond(key));
  });
  return { path, interpolation: isStep ? 'step' : 'cubic', times: timesOf(keys), values };
}

export function rotationOfKey({ value }: Pick<RotationKey, 'value'>): Quat {
  return normalizedQuat(value.map((component) => component >> ROTATION_SHIFT) as Quat);
}

function rotationKeys({ keys }: Curve<RotationKey>): Keys {
  const values = new Float32Array(keys.length * 4);
  for (const [index, key] of keys.entries()) values.set(rotationOfKey(key), index * 4);
  return { path: 'rotation', interpolation: 'linear', times: timesOf(keys), values };
}

function stretches({ mode, keys }: Curve<VectorKey>): boolean {
  const isEven = ([x, y, z]: number[]): boolean => mode === STEP_MODE || Math.max(x, y, z) - Math.min(x, y, z) <= 2;
  return !keys.every(({ value, tangentIn, tangentOut }) => isUniform(value) && isEven(tangentIn) && isEven(tangentOut));
}

/** As in the game, a curve with fewer than two keys moves nothing. */
export function motionOf({ translation, rotation, scale }: BoneTrack): Motion {
  const [moves, turn, scales] = [translation, rotation, scale].map(({ keys }) => keys.length >= 2);
  const channels: Keys[] = [];
  if (moves) channels.push(vectorKeys('translation', translation));
  if (turn) channels.push(rotationKeys(rotation));
  if (scales) channels.push(vectorKeys('scale', scale));
  return { channels, turn, stretch: scales && stretches(scale) };
}

/** The channel with one more key, which holds its last value until `time`. */
export function heldUntil(channel: Channel, time: number): Channel {
  const width = valueWidth(channel.path);
  const lastKey = channel.values.slice(channel.interpolation === 'cubic' ? -3 * width : -width);
  if (channel.interpolation === 'cubic') lastKey.fill(0, 0, width);
  const values = new Float32Array(channel.values.length + lastKey.length);
  values.set(channel.values);
  values.set(lastKey, channel.values.length);
  return { ...channel, times: Float32Array.from([...channel.times, time]), values };
}
