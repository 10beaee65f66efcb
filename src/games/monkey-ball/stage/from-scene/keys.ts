// A node's motion as the game's keys: the ones that it had, if it still moves so, and otherwise straight ones.
import { sumOf } from '../../../../core/collections.js';
import type { Budget } from '../../../../core/limits.js';
import { decompose } from '../../../../core/math/decompose.js';
import { compose, type Mat4 } from '../../../../core/math/matrix.js';
import { slerp } from '../../../../core/math/quaternion.js';
import { lerp, scaled, vec3At } from '../../../../core/math/vector.js';
import { anglesOfQuat } from '../../../../formats/gma/rules/curves.js';
import type { StageKey } from '../../../../formats/gma/stage/document/types.js';
import { spendOnKeys } from '../../../../scene/animation/resample.js';
import type { SceneNode } from '../../../../scene/types.js';
import type { Loop, Motion } from '../rules/motion.js';
import {
  frameCount,
  KEY_TOLERANCES,
  LIST_AT,
  lengthOfLoop,
  linearKey,
  mayMove,
  poseAtFrame,
  RADIANS_PER_DEGREE,
  spendOnFrames,
  wrapped,
} from '../rules/motion.js';
import { isAlike } from '../rules/places.js';
import { keyFrames, staysWithin } from '../rules/thinning.js';
import type { Timeline } from './timeline.js';

/** Multiples of an editor's rounding: what thinning and resampling may add, and what is a jump within one frame. */
const SLACK = { RESAMPLED: 8, JUMP: 500 } as const;
/** Keys further apart than this many frames are compared in between too. */
const FRAMES_BETWEEN_TESTS = 5;

/** A node as it moves through a loop. */
export interface Path {
  loop: Loop;
  moves: boolean;
  keyTimes: number[];
  at(seconds: number): Mat4;
}

export function pathOf(
  node: SceneNode,
  loop: Loop,
  timeline: Timeline,
  budget: Budget,
  adapt = (world: Mat4): Mat4 => world,
  repeats = true,
): Path {
  // The keys of a node are gone through again for all that hangs below it.
  const channels = timeline.channelsOf(node);
  spendOnKeys(
    sumOf(channels, (channel) => (channel.node === node ? 0 : channel.times.length)),
    budget,
  );
  spendOnFrames(loop, budget, timeline.chainOf(node).slice(1).length);
  const times = new Set(channels.flatMap((channel) => [...channel.times]));
  return {
    loop,
    moves: timeline.moves(node),
    keyTimes: [...times].sort((a, b) => a - b),
    at: (seconds) => adapt(timeline.worldAt(node, seconds, repeats ? lengthOfLoop(loop) : 0)),
  };
}

/** Undefined in the middle of a jump. */
function matrixBetweenFrames(motion: Motion, frame: number): Mat4 | undefined {
  if (Math.abs(frame - Math.round(frame)) < 0.01) return compose(poseAtFrame(motion, Math.round(frame)));
  const from = poseAtFrame(motion, Math.floor(frame));
  const to = poseAtFrame(motion, Math.ceil(frame));
  if (!isAlike(compose(from), compose(to), SLACK.JUMP)) return undefined;
  return compose({
    translation: lerp(from.translation, to.translation, frame % 1),
    rotation: slerp(from.rotation, to.rotation, frame % 1),
    scale: lerp(from.scale, to.scale, frame % 1),
  });
}

/** An editor samples a clip at its own rate and joins the samples, so the clip is exact only at those. */
export function follows(path: Path, motion: Motion, budget: Budget): boolean {
  if (!mayMove(motion)) return !path.moves && isAlike(compose(poseAtFrame(motion, 0)), path.at(0));
  const length = lengthOfLoop(motion);
  if (path.moves && length !== lengthOfLoop(path.loop)) return false;
  spendOnFrames(motion, budget);
  const rate = frameCount(motion) / length;
  const agreesAt = (frame: number): boolean => {
    const expected = matrixBetweenFrames(motion, frame);
    return !expected || isAlike(expected, path.at(frame / rate), SLACK.RESAMPLED);
  };
  const marks = [0, ...path.keyTimes.filter((time) => time < length), length].map((time) => time * rate);
  return marks.every((mark, i) => {
    for (let frame = Math.round(mark) + FRAMES_BETWEEN_TESTS; frame < marks[i + 1]; frame += FRAMES_BETWEEN_TESTS) {
      if (!agreesAt(frame)) return false;
    }
    return agreesAt(mark);
  });
}

/** The nine lists of scale, rotation and position. One that stays at its value in `rest` is empty. */
export function keysOf({ loop, at }: Path, rest: number[], budget: Budget): StageKey[][] {
  spendOnFrames(loop, budget);
  const frames = frameCount(loop);
  const length = lengthOfLoop(loop);
  const lists = Array.from({ length: LIST_AT.VISIBLE }, () => new Float64Array(frames + 1));
  let angles = scaled(vec3At(rest, LIST_AT.ROTATION), RADIANS_PER_DEGREE);
  for (let frame = 0; frame <= frames; frame++) {
    const elapsed = (frame * length) / frames;
    const { translation, rotation, scale } = decompose(
      at(loop.firstSecond === 0 ? elapsed : wrapped(elapsed - loop.firstSecond, length)),
    );
    angles = anglesOfQuat(rotation, angles);
    for (const [list, value] of [...scale, ...scaled(angles, 1 / RADIANS_PER_DEGREE), ...translation].entries())
      lists[list][frame] = value;
  }
  return lists.map((values, list) => {
    const tolerance = KEY_TOLERANCES[Math.floor(list / 3)];
    const staysAt = (value: number): boolean => values.every((each) => Math.abs(each - value) <= tolerance);
    if (staysAt(rest[list])) return [];
    const kept = staysAt(values[0]) ? [0] : keyFrames(frames, staysWithin(values, 1, tolerance));
    return kept.map((frame) => linearKey(loop.firstSecond + (frame * length) / frames, values[frame]));
  });
}
