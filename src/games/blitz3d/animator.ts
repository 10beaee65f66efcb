import { keyBefore } from '../../core/collections.js';
import { normalizedQuat, slerp } from '../../core/math/quaternion.js';
import { clamp, lerp } from '../../core/math/vector.js';
import type { Animator, EntityKeys, Keys, Sequence } from './types.js';

export function createAnimator(first: Sequence): Animator {
  return { sequences: [first], sequence: 0, time: 0, mode: 'stop', speed: 1 };
}

export function sortedKeys<Value>(byFrame: Map<number, Value>): Keys<Value> {
  const frames = [...byFrame.keys()].sort((a, b) => a - b);
  return { frames, values: frames.map((frame) => byFrame.get(frame) as Value) };
}

export function hasKeys({ position, scale, rotation }: EntityKeys): boolean {
  return [position, scale, rotation].some(({ frames }) => frames.length > 0);
}

/** The first and last key hold outside their range. Undefined when there are no keys. */
function sample<Value>(
  { frames, values }: Keys<Value>,
  time: number,
  blend: (a: Value, b: Value, share: number) => Value,
): Value | undefined {
  const key = keyBefore(frames, time);
  if (key < 0 || key === frames.length - 1) return structuredClone(values[Math.max(key, 0)]);
  return blend(values[key], values[key + 1], (time - frames[key]) / (frames[key + 1] - frames[key]));
}

/** What a kind of key that is absent would set stays undefined. */
export function poseOf(
  keys: EntityKeys,
  time: number,
): { [Kind in keyof EntityKeys]?: EntityKeys[Kind]['values'][number] } {
  const rotation = sample(keys.rotation, time, slerp);
  return {
    position: sample(keys.position, time, lerp),
    scale: sample(keys.scale, time, lerp),
    rotation: rotation && (rotation.some(Boolean) ? normalizedQuat(rotation) : [1, 0, 0, 0]),
  };
}

export function applyPose({ sequences, sequence, time }: Animator): void {
  for (const [entity, keys] of sequences[sequence].keys) {
    const { position = entity.position, scale = entity.scale, rotation = entity.rotation } = poseOf(keys, time);
    Object.assign(entity, { position, scale, rotation });
  }
}

/** From 0 up to, but not including, the length. */
export function wrapTime(time: number, length: number): number {
  const rest = length > 0 ? time % length : 0;
  return rest < 0 ? rest + length : rest;
}

export function advance(animator: Animator, elapsed: number): void {
  const { length } = animator.sequences[animator.sequence];
  const time = animator.time + animator.speed * elapsed;
  if (animator.mode === 'loop') animator.time = wrapTime(time, length);
  else if (animator.mode === 'one-shot') {
    animator.time = clamp(time, 0, length);
    if (time < 0 || time >= length) animator.mode = 'stop';
  } else {
    const inCycle = wrapTime(time, 2 * length);
    animator.time = inCycle < length ? inCycle : 2 * length - inCycle;
    if (inCycle >= length) animator.speed = -animator.speed;
  }
  applyPose(animator);
}

/** The keys from `first` to `last`, moved to start at 0. */
export function extractSequence(source: Sequence, first: number, last: number): Sequence {
  const isInside = (frame: number): boolean => frame >= first && frame <= last;
  const cut = <Value>({ frames, values }: Keys<Value>): Keys<Value> => ({
    frames: frames.filter(isInside).map((frame) => frame - first),
    values: values.filter((_, key) => isInside(frames[key])),
  });
  const cutAll = ({ position, scale, rotation }: EntityKeys): EntityKeys => ({
    position: cut(position),
    scale: cut(scale),
    rotation: cut(rotation),
  });
  return {
    length: Math.max(0, last - first),
    keys: new Map([...source.keys].map(([entity, keys]) => [entity, cutAll(keys)])),
  };
}
