// glTF's channels as the curves of a bone track.

import { RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { normalizedQuat, type Quat, quatDot } from '../../../core/math/quaternion.js';
import { clamp, lerp, scaled, subtract, type Vec3, type Vec4, vec3At } from '../../../core/math/vector.js';
import { toTickKeys } from '../../../scene/animation/resample.js';
import type { Channel } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import {
  type Curve,
  FRAMES_PER_SECOND,
  ROTATION_SHIFT,
  ROTATION_UNIT,
  type RotationKey,
  SMOOTH_MODE,
  STEP_MODE,
  VECTOR_UNIT,
  type VectorKey,
} from '../document/records/animation.js';
import { rotationOfKey } from '../rules/transform.js';

export const MOST_SHORT = 0x7fff;
const MOST_VECTOR = MOST_SHORT * VECTOR_UNIT;
const FLAT: Vec3 = [0, 0, 0];
// The share of a frame within which a key counts as lying on it.
const ON_FRAME = 0.02;
// The game takes two rotations whose dot product is less than this for opposite in sign.
const LEAST_DOT = 1e-6;

/** `subject` names the channel in messages, such as `the scale of "arm" in "wave"`. */
export interface CurveSource {
  channel: Channel;
  subject: string;
  report: Reporter;
}

interface Sample {
  frame: number;
  value: number[];
}

const fits = (vector: number[]): boolean => vector.every((value) => Math.abs(value) <= MOST_VECTOR);
const toShorts = (vector: Vec3): Vec3 =>
  vector.map((value) => clamp(Math.round(value / VECTOR_UNIT), -MOST_SHORT, MOST_SHORT) | 0) as Vec3;

/** The game ignores a curve of one key, and what it does before the first is unknown; so keys that hold are added. */
function fromFrameZero<Key extends { frame: number }>(keys: Key[], hold: (key: Key) => Key): Key[] {
  const [first] = keys;
  if (first.frame > 0) return [{ ...hold(first), frame: 0 }, ...keys];
  return keys.length === 1 ? [first, { ...first, frame: 1 }] : keys;
}

function sampleFrames({ channel, subject, report }: CurveSource): Sample[] {
  const { ticks, values, isExact } = toTickKeys(channel, FRAMES_PER_SECOND);
  if (!isExact) report.add(TOTEM.KEYS_RESAMPLED, `The keys of ${subject} are resampled.`);
  return ticks.map((frame, key) => ({ frame, value: values[key] }));
}

/** A step or cubic channel key for key, if its keys lie on frames of their own and its tangents are in range. */
function copyKeys({ interpolation, times, values }: Channel): VectorKey[] | undefined {
  const frames = Array.from(times, (time) => Math.round(time * FRAMES_PER_SECOND));
  const isOnFrame = (frame: number, key: number): boolean =>
    Math.abs(frame - times[key] * FRAMES_PER_SECOND) <= ON_FRAME && frame !== frames[key - 1];
  if (interpolation === 'linear' || !frames.every(isOnFrame)) return undefined;
  const spanAfter = (key: number): number => (key >= 0 && key + 1 < times.length ? times[key + 1] - times[key] : 0);
  const keys = frames.map((frame, key): VectorKey => {
    if (interpolation === 'step') return { frame, value: vec3At(values, key * 3), tangentIn: FLAT, tangentOut: FLAT };
    const [tangentIn, value, tangentOut] = [0, 3, 6].map((offset) => vec3At(values, key * 9 + offset));
    return {
      frame,
      value,
      tangentIn: scaled(tangentIn, spanAfter(key - 1)),
      tangentOut: scaled(tangentOut, spanAfter(key)),
    };
  });
  return keys.every(({ tangentIn, tangentOut }) => fits(tangentIn) && fits(tangentOut)) ? keys : undefined;
}

/** A Hermite segment is straight when both its tangents equal its rise. One that rises too far for that is halved. */
function straightKeys(samples: Sample[]): VectorKey[] {
  const keys: VectorKey[] = [];
  const reach = (frame: number, value: Vec3): void => {
    const last = keys.at(-1);
    const rise = last ? subtract(value, last.value) : FLAT;
    if (last && !fits(rise) && frame - last.frame > 1) {
      const middle = (last.frame + frame) >> 1;
      reach(middle, lerp(last.value, value, (middle - last.frame) / (frame - last.frame)));
      reach(frame, value);
      return;
    }
    if (last) last.tangentOut = rise;
    keys.push({ frame, value, tangentIn: rise, tangentOut: FLAT });
  };
  for (const { frame, value } of samples) reach(frame, value as Vec3);
  return keys;
}

/** Finds the farthest key of a whole scene, so that the scale which the error suggests is enough for all. */
export class KeyRange {
  #farthest?: { reach: number; frame: number; source: CurveSource };

  /** Whether these keys are all in range. */
  admits(keys: Sample[], source: CurveSource): boolean {
    const faulty = keys.filter(({ value }) => !fits(value));
    for (const { frame, value } of faulty) {
      const reach = Math.max(...value.map(Math.abs));
      if (reach > (this.#farthest?.reach ?? 0)) this.#farthest = { reach, frame, source };
    }
    return faulty.length === 0;
  }

  check(): void {
    if (!this.#farthest) return;
    const { reach, frame, source } = this.#farthest;
    const found = `At ${+(frame / FRAMES_PER_SECOND).toFixed(3)} s, ${source.subject} reaches ${+reach.toFixed(3)}`;
    const factor = 2 ** Math.floor(Math.log2(MOST_VECTOR / reach));
    const remedy =
      source.channel.path === 'scale' ? 'That key has to change' : `A further --scale ${factor} would make it fit`;
    throw new RelicmeshError(TOTEM.KEY_OUT_OF_RANGE, `${found}; the limit is ${MOST_VECTOR.toFixed(3)}. ${remedy}.`);
  }
}

/** Empty if a key is out of range, which `range` will raise. */
export function vectorCurve(source: CurveSource, range: KeyRange): Curve<VectorKey> {
  const copied = copyKeys(source.channel);
  const samples = copied ?? sampleFrames(source);
  if (!range.admits(samples, source)) return { mode: SMOOTH_MODE, keys: [] };
  const keys = (copied ?? straightKeys(samples)).map(({ frame, value, tangentIn, tangentOut }) => ({
    frame,
    value: toShorts(value),
    tangentIn: toShorts(tangentIn),
    tangentOut: toShorts(tangentOut),
  }));
  const mode = copied && source.channel.interpolation === 'step' ? STEP_MODE : SMOOTH_MODE;
  return { mode, keys: fromFrameZero(keys, (key) => ({ ...key, tangentOut: FLAT })) };
}

export function rotationCurve(source: CurveSource): Curve<RotationKey> {
  const quantized = sampleFrames(source).map(({ frame, value }) => ({
    frame,
    value: normalizedQuat(value as Quat).map((part) => Math.round(part / ROTATION_UNIT) << ROTATION_SHIFT) as Vec4,
  }));
  const keys = fromFrameZero(quantized, (key) => key).map((key, index, all): RotationKey => {
    const dot = quatDot(rotationOfKey(key), rotationOfKey(all[index + 1] ?? key));
    const isHeld = key.value.every((part, axis) => part === (all[index + 1] ?? key).value[axis]);
    const arc = isHeld ? 0 : Math.acos(Math.min(1, Math.abs(dot)));
    if (arc === 0) return { ...key, junk: 0, angle: 0, inverseSine: 0 };
    return { ...key, junk: 0, angle: dot < LEAST_DOT ? arc + 2 * Math.PI : arc, inverseSine: 1 / Math.sin(arc) };
  });
  return { mode: SMOOTH_MODE, keys };
}
