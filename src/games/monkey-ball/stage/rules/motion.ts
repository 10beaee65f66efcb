// Where the keys of a group or a piece of scenery put it, frame by frame.
import type { Budget } from '../../../../core/limits.js';
import type { Transform } from '../../../../core/math/matrix.js';
import { scaled, type Vec3 } from '../../../../core/math/vector.js';
import { FRAME_RATE, hermite, quatFromAngles } from '../../../../formats/gma/rules/curves.js';
import type {
  StageAnimation,
  StageGroup,
  StageKey,
  StageScenery,
} from '../../../../formats/gma/stage/document/types.js';
import { RADIANS_PER_STEP } from './places.js';

export type Loop = Pick<StageAnimation, 'firstSecond' | 'lastSecond'>;

/** Where each quantity stands among the key lists of scenery. A group has those of rotation and position. */
export const LIST_AT = { SCALE: 0, ROTATION: 3, POSITION: 6, VISIBLE: 9, TRANSPARENCY: 10 } as const;
const KEY_KIND = { HOLD: 0, LINEAR: 1 } as const;
export const RADIANS_PER_DEGREE = Math.PI / 180;

/** Ten minutes. A longer loop is sampled more thinly. */
const MOST_FRAMES = 600 * FRAME_RATE;
const BYTES_PER_FRAME = 256;
const LONGEST_LOOP = 2 ** 21;
/** Keeps a time that is meant to be the end of a loop from being rounded to just before it. */
const ROUNDING = 1e-5;
/** How far thinned keys may stray in scale, degrees and position. */
export const KEY_TOLERANCES = [1e-4, 2e-3, 1e-3];

/** A group's own time in the second game, which runs through its loop at `speed`. */
export interface Clock extends Loop {
  speed: number;
  isOnce: boolean;
}

export interface Motion extends StageAnimation {
  /** With one, the motion's own loop only says for how long it is shown. */
  clock?: Clock;
  /** It does not play until a switch is pressed. */
  isWaiting?: boolean;
  /** For each list, the value without keys. */
  rest: number[];
}

export const lengthOfLoop = ({ firstSecond, lastSecond }: Loop): number =>
  lastSecond > firstSecond ? Math.min(lastSecond - firstSecond, LONGEST_LOOP) : 0;
export const wrapped = (value: number, length: number): number => value - length * Math.floor(value / length);

/** Into how many steps a loop is cut. */
export function frameCount(loop: Loop): number {
  return Math.min(Math.ceil(lengthOfLoop(loop) * FRAME_RATE - 0.01), MOST_FRAMES) || 0;
}

export function spendOnFrames(loop: Loop, budget: Budget, nodes = 1): void {
  budget.spend(nodes * frameCount(loop) * BYTES_PER_FRAME, 'Working out the motions');
}

function restOf({ angles, position, scale, transparency }: Omit<StageScenery, 'name' | `unknown${string}`>): number[] {
  return [...scale, ...scaled(angles, RADIANS_PER_STEP / RADIANS_PER_DEGREE), ...position, 1, transparency];
}

export function motionOfGroup(group: StageGroup, { firstSecond, lastSecond }: Loop): Motion {
  const rest = restOf({ ...group, scale: [1, 1, 1], transparency: 0 });
  return { firstSecond, lastSecond, keys: [[], [], [], ...(group.keys ?? [])], rest };
}

export function motionOfScenery(object: StageScenery): Motion {
  return { ...(object.animation ?? { firstSecond: 0, lastSecond: 0, keys: [] }), rest: restOf(object) };
}

export function mayMove(motion: Motion): boolean {
  return lengthOfLoop(motion) > 0 && motion.keys.some((keys) => keys.length > 1);
}

export function linearKey(seconds: number, value: number): StageKey {
  return { kind: KEY_KIND.LINEAR, seconds, value, slopeIn: 0, slopeOut: 0 };
}

export function valueAt(keys: StageKey[], seconds: number): number {
  let low = 0;
  for (let high = keys.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (keys[middle].seconds <= seconds) low = middle;
    else high = middle;
  }
  const from = keys[low];
  const to = keys.at(low + 1);
  if (!to || seconds <= from.seconds || from.kind === KEY_KIND.HOLD) return from.value;
  const span = to.seconds - from.seconds;
  const share = (seconds - from.seconds) / span;
  if (from.kind === KEY_KIND.LINEAR) return from.value + (to.value - from.value) * share;
  return hermite(from.value, from.slopeOut * span, to.value, to.slopeIn * span, share);
}

/** The time of the keys after `seconds` of play and then `more`, in which the loop does not start again. */
function timeOnClock(clock: Clock, seconds: number, more: number): number {
  const { firstSecond, lastSecond, speed, isOnce } = clock;
  const length = lengthOfLoop(clock);
  if (isOnce) return Math.max(0, Math.min(speed * (seconds + more), lastSecond));
  if (length === 0) return firstSecond;
  return Math.max(0, wrapped(speed * seconds + ROUNDING, length) - ROUNDING) + speed * more + firstSecond;
}

/** The first game adds the first second twice. The last frame runs on from the one before, so that a clip ends with no jump. */
export function keyTimeOf(loop: Loop & { clock?: Clock }, frame: number): number {
  const frames = frameCount(loop);
  if (frames === 0) return loop.clock ? timeOnClock(loop.clock, 0, 0) : loop.firstSecond;
  const rate = frames / lengthOfLoop(loop);
  const past = frame === frames ? 1 : 0;
  if (loop.clock) return Math.fround(timeOnClock(loop.clock, (frame - past) / rate, past / rate));
  return Math.fround((wrapped(frame - past + loop.firstSecond * rate, frames) + past) / rate + loop.firstSecond);
}

function valueOfList({ keys, rest }: Motion, list: number, seconds: number): number {
  return list < keys.length && keys[list]?.length ? valueAt(keys[list], seconds) : rest[list];
}

/** Of the lists for X, Y and Z, from `first` on. */
function valuesOfLists(motion: Motion, first: number, seconds: number): Vec3 {
  return [
    valueOfList(motion, first, seconds),
    valueOfList(motion, first + 1, seconds),
    valueOfList(motion, first + 2, seconds),
  ];
}

export const shows = (visibility: number, transparency: number): boolean => visibility >= 0.5 && transparency < 1;

/** After `frame` frames of play, from 0 to `frameCount`. What the game hides has no size. */
export function poseAtFrame(motion: Motion, frame: number): Transform {
  const seconds = keyTimeOf(motion, frame);
  const isShown = shows(
    valueOfList(motion, LIST_AT.VISIBLE, seconds),
    valueOfList(motion, LIST_AT.TRANSPARENCY, seconds),
  );
  return {
    translation: valuesOfLists(motion, LIST_AT.POSITION, seconds),
    rotation: quatFromAngles(scaled(valuesOfLists(motion, LIST_AT.ROTATION, seconds), RADIANS_PER_DEGREE)),
    scale: isShown ? valuesOfLists(motion, LIST_AT.SCALE, seconds) : [0, 0, 0],
  };
}
