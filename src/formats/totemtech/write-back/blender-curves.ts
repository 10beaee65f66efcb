// What Blender makes of a clip that it imports and exports: other curves between the keys, sampled on its own frames.

import { areEqual } from '../../../core/collections.js';
import { identityMatrix, inverseOf, type Mat4, transformVector } from '../../../core/math/matrix.js';
import { type Quat, quatDot } from '../../../core/math/quaternion.js';
import { clamp, vec3At, vec4At } from '../../../core/math/vector.js';
import type { Channel, Clip } from '../../../scene/types.js';

type Keys = Omit<Channel, 'node'>;

const SMOOTHING_ROUNDS = 20;
const USUAL_STEP = 1 / 24;
const LONGEST_STEP = 0.1;
// Key times are 32-bit floats, so they are compared to this share of a step.
const SLACK = 0.01;

/** Blender's "auto clamped" handles: as smooth as can be without overshoot, and flat at each end and each turn. */
function clampedSlopes(times: Float32Array, values: number[]): number[] {
  const slopes = values.map(() => 0);
  for (let round = 0; round < SMOOTHING_ROUNDS; round++) {
    for (let key = 1; key < values.length - 1; key++) {
      const [before, after] = [times[key] - times[key - 1], times[key + 1] - times[key]];
      const [arriving, leaving] = [(values[key] - values[key - 1]) / before, (values[key + 1] - values[key]) / after];
      if (!(arriving * leaving > 0)) continue;
      const smooth =
        (after * (3 * arriving - slopes[key - 1]) + before * (3 * leaving - slopes[key + 1])) / (2 * (before + after));
      const sign = Math.sign(leaving);
      slopes[key] = sign * clamp(sign * smooth, 0, 3 * Math.min(sign * arriving, sign * leaving));
    }
  }
  return slopes;
}

function cubicKeys({ path, times }: Keys, parts: [slopeIn: number[], value: number[], slopeOut: number[]][]): Keys {
  return { path, interpolation: 'cubic', times, values: Float32Array.from(parts.flat(2)) };
}

/** Blender blends the four numbers of a rotation as they are, and not along the arc. */
function straightRotations(keys: Keys): Keys {
  const { times } = keys;
  const points = Array.from(times, (_, key) => vec4At(keys.values, key * 4));
  for (let key = 1; key < points.length; key++)
    if (quatDot(points[key - 1], points[key]) < 0) points[key] = points[key].map((part) => -part) as Quat;
  const slopeAfter = (key: number): number[] =>
    [0, 1, 2, 3].map((axis) => (points[key + 1]?.[axis] - points[key]?.[axis]) / (times[key + 1] - times[key]) || 0);
  return cubicKeys(
    keys,
    points.map((point, key) => [slopeAfter(key - 1), point, slopeAfter(key)]),
  );
}

/**
 * Blender drops the tangents of a cubic curve, and makes its own along each axis.
 * `axes` are those of its bone at rest, along which it keeps a translation.
 */
export function asBlenderPlays(keys: Keys, axes: Mat4): Keys {
  if (keys.path === 'rotation') return straightRotations(keys);
  if (keys.interpolation !== 'cubic') return keys;
  const frame = keys.path === 'translation' ? axes : identityMatrix();
  const inverse = inverseOf(frame);
  const points = Array.from(keys.times, (_, key) => vec3At(keys.values, key * 9 + 3));
  const along = points.map((point) => transformVector(inverse, point));
  const [x, y, z] = [0, 1, 2].map((axis) =>
    clampedSlopes(
      keys.times,
      along.map((point) => point[axis]),
    ),
  );
  const slopes = points.map((_, key) => transformVector(frame, [x[key], y[key], z[key]]));
  return cubicKeys(
    keys,
    points.map((point, key) => [slopes[key], point, slopes[key]]),
  );
}

export interface Sampling {
  times: number[];
  step: number;
  /** How much earlier than its time a sample may have been taken: Blender 3.4 counts from the first key. */
  delay: number;
}

/** Undefined unless the clip is a run of samples, at other times than those of the `stored` curves. */
export function samplingOf({ channels }: Clip, stored: Keys[]): Sampling | undefined {
  if (channels.length === 0 || channels.some(({ interpolation }) => interpolation === 'cubic')) return undefined;
  const { times } = channels.reduce((longest, next) => (next.times.length > longest.times.length ? next : longest));
  const gaps = Array.from(times.subarray(1), (time, key) => time - times[key]);
  const step = gaps.length > 0 ? gaps.reduce((a, b) => Math.max(a, b)) : USUAL_STEP;
  const isEven = gaps.slice(1, -1).every((gap) => step - gap <= step * SLACK);
  if (step > LONGEST_STEP || !isEven || stored.some((keys) => areEqual(keys.times, times))) return undefined;
  const start = times[0] / step;
  return { times: [...times], step, delay: Math.max(0, start - Math.floor(start + SLACK)) * step };
}
