// The keyframer's Kochanek-Bartels splines, as straight keys. Values stay in the file's axes.
import { keyBefore } from '../../../core/collections.js';
import type { Budget } from '../../../core/limits.js';
import { multiplyQuats, normalizedQuat, type Quat, quatFromTurn } from '../../../core/math/quaternion.js';
import {
  add,
  clamp,
  lengthOf,
  normalized,
  scaled,
  subtract,
  type Vec3,
  type Vec4,
  vec3At,
} from '../../../core/math/vector.js';
import { spendOnKeys } from '../../../scene/animation/resample.js';
import { type Key, SPLINE_BITS } from '../document.js';

// A curve that spans hours is not worth a key for every frame.
const MOST_SAMPLES_PER_SPAN = 600;
// Well short of the half turn at which glTF would go the other way round, also where a curve speeds up.
const WIDEST_TURN = Math.PI / 4;

/** `step` leads here from the knot before: a difference, or a turn as its axis times its angle. */
interface Knot<Value> {
  frame: number;
  value: Value;
  step: Vec3;
  spline: [tension: number, continuity: number, bias: number, easeTo: number, easeFrom: number];
}

export interface Curve<Value> {
  knots: Knot<Value>[];
  /** A value with a step added. */
  move(value: Value, step: Vec3): Value;
  /** The fewest samples that a step needs. */
  samplesOf(step: Vec3): number;
}

function splineOf({ mask, spline }: Key<unknown>): Knot<unknown>['spline'] {
  let next = 0;
  return SPLINE_BITS.map((bit) => (mask & bit ? clamp(spline[next++] || 0, -1, 1) : 0)) as Knot<unknown>['spline'];
}

/** Of keys on one frame, the last counts. */
export function vectorCurve(keys: Key<Vec3>[]): Curve<Vec3> {
  const kept = [...new Map(keys.map((key) => [key.frame, key])).values()].sort((a, b) => a.frame - b.frame);
  const knots = kept.map((key, i) => ({
    frame: key.frame,
    value: key.value,
    step: subtract(key.value, (kept[i - 1] ?? key).value),
    spline: splineOf(key),
  }));
  return { knots, move: add, samplesOf: () => 1 };
}

const turned = (rotation: Quat, step: Vec3): Quat =>
  normalizedQuat(multiplyQuats(quatFromTurn(step, lengthOf(step)), rotation));

function shortestStep([x, y, z, w]: Quat): Vec3 {
  return scaled(normalized([x, y, z]), 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w)) * (w < 0 ? -1 : 1));
}

/** Each key turns on from the one before, by minus its angle. */
export function turnCurve(keys: Key<Vec4>[]): Curve<Quat> {
  const knots: Knot<Quat>[] = [];
  let value: Quat = [0, 0, 0, 1];
  for (const key of keys) {
    let step = key.value.every(Number.isFinite)
      ? scaled(normalized(vec3At(key.value, 1)), -key.value[0])
      : ([0, 0, 0] as Vec3);
    value = turned(value, step);
    let { frame } = key;
    const last = knots.at(-1);
    if (last && frame <= last.frame) {
      knots.pop();
      frame = last.frame;
      step = shortestStep(turned(turned([0, 0, 0, 1], last.step), step));
    }
    // Only whole frames are ever drawn, and exporters that key every frame write some small turns the long way round.
    if (frame - (knots.at(-1)?.frame ?? frame) === 1) step = shortestStep(turned([0, 0, 0, 1], step));
    knots.push({ frame, value, step, spline: splineOf(key) });
  }
  return { knots, move: turned, samplesOf: (step) => Math.ceil(lengthOf(step) / WIDEST_TURN) };
}

/** The tangent on one side of a knot, for a span of length 1: `side` is 1 where the curve leaves, and -1 where it arrives. */
function tangentOf(knots: Knot<unknown>[], at: number, side: 1 | -1): Vec3 {
  const { frame, step, spline } = knots[at];
  const [tension, continuity, bias] = spline;
  const before = knots[at - 1];
  const after = knots[at + 1];
  if (!before || !after) return scaled(after?.step ?? step, 1 - tension);
  const spacing = (2 * (side > 0 ? after.frame - frame : frame - before.frame)) / (after.frame - before.frame);
  const weight = ((1 - tension) / 2) * (spacing + Math.abs(continuity) * (1 - spacing));
  const behind = scaled(step, weight * (1 + side * continuity) * (1 + bias));
  return add(behind, scaled(after.step, weight * (1 - side * continuity) * (1 - bias)));
}

/** Speeds up evenly over the share `from` of a span, and slows down over the share `to`. */
function eased(share: number, from: number, to: number): number {
  const sum = Math.max(1, from + to);
  const start = from / sum;
  const end = to / sum;
  const speed = 2 / (2 - start - end);
  if (share < start) return (speed * share * share) / (2 * start);
  return share <= 1 - end ? speed * (share - start / 2) : 1 - (speed * (1 - share) ** 2) / (2 * end);
}

function valueInSpan<Value>({ knots, move }: Curve<Value>, at: number, frame: number): Value {
  const from = knots[at];
  const to = knots[at + 1];
  if (!from || !to) return (from ?? to).value;
  const t = eased(
    (frame - from.frame) / (to.frame - from.frame),
    Math.max(0, from.spline[4]),
    Math.max(0, to.spline[3]),
  );
  const leaving = scaled(tangentOf(knots, at, 1), t * (1 - t) ** 2);
  const arriving = scaled(tangentOf(knots, at + 1, -1), t * t * (t - 1));
  return move(from.value, add(add(leaving, arriving), scaled(to.step, t * t * (3 - 2 * t))));
}

/** From frame 0 to the last key, on every frame. A curve with no keys gives none. */
export function sampleCurve<Value>(curve: Curve<Value>, budget: Budget): { frames: number[]; values: Value[] } {
  const { knots } = curve;
  if (knots.length === 0) return { frames: [], values: [] };
  const first = keyBefore(
    knots.map(({ frame }) => frame),
    0,
  );
  const frames = [0];
  const values = [valueInSpan(curve, first, 0)];
  for (let at = first; at < knots.length - 1; at++) {
    const start = frames[frames.length - 1];
    const { frame: end, step } = knots[at + 1];
    const perFrame = Math.ceil(Math.max(1, curve.samplesOf(step) / (end - start)));
    const count = at < 0 ? 1 : Math.min((end - start) * perFrame, MOST_SAMPLES_PER_SPAN);
    spendOnKeys(count, budget);
    for (let sample = 1; sample <= count; sample++) {
      const frame = start + ((end - start) * sample) / count;
      frames.push(frame);
      values.push(sample === count ? knots[at + 1].value : valueInSpan(curve, at, frame));
    }
  }
  return { frames, values };
}
