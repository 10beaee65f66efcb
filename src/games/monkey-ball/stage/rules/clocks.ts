// In the second game each group has a clock of its own. A scene shows what they do while no switch is pressed.

import { maxOf } from '../../../../core/collections.js';
import { compose, inverseOf, type Mat4, multiply, type Transform } from '../../../../core/math/matrix.js';
import { PLAYBACKS, STATES } from '../../../../formats/gma/stage/document/layout-second.js';
import type { StageDocument, StageGroup } from '../../../../formats/gma/stage/document/types.js';
import { type Clock, type Loop, lengthOfLoop, type Motion, motionOfGroup, poseAtFrame } from './motion.js';
import { matrixOf, transformOf } from './places.js';

const SPEEDS: Record<(typeof STATES)[number], number> = { play: 1, pause: 0, reverse: -1, fast: 2, rewind: -2 };
export const PAUSED = STATES.indexOf('pause');
export const SEESAW = PLAYBACKS.indexOf('seesaw');
export const ONCE = PLAYBACKS.indexOf('once');

export const loopOver = (seconds: number): Loop => ({ firstSecond: 0, lastSecond: seconds });
export const hasMovingKeys = ({ keys = [] }: StageGroup): boolean => keys.some(({ length }) => length > 1);

export function clockOf({ loop = [0, 0], state = 0, flags }: StageGroup, stage: Loop): Clock {
  const [firstSecond, lastSecond] = loop.some(Boolean) ? loop : [stage.firstSecond, stage.lastSecond];
  return { firstSecond, lastSecond, speed: SPEEDS[STATES[state]] ?? 0, isOnce: flags === ONCE };
}

/** Whether it stands still until a switch is pressed. */
export const isWaiting = ({ speed, isOnce }: Clock): boolean => speed === 0 || (isOnce && speed < 0);

/** How many seconds of its keys a clock goes through. One that plays once starts at 0, wherever its loop does. */
export const spanOf = (clock: Clock): number => lengthOfLoop(clock.isOnce ? loopOver(clock.lastSecond) : clock);

/** The loop that a scene's first clip shows: in the second game, the longest that a group has. */
export function shownLoopOf(stage: StageDocument): Loop {
  if (!stage.smb2) return stage;
  return loopOver(maxOf(stage.groups.slice(1).filter(hasMovingKeys), (group) => spanOf(clockOf(group, stage))));
}

/** Each group's motion through the shown loop. That of a waiting group is what a switch would start. */
export function motionsOf(stage: StageDocument): Map<StageGroup, Motion> {
  const shown = shownLoopOf(stage);
  const motionOf = (group: StageGroup, number: number): Motion => {
    if (!stage.smb2) return motionOfGroup(group, shown);
    const clock = clockOf(group, stage);
    if (number === 0 || (clock.speed === 0 && !hasMovingKeys(group)))
      return motionOfGroup({ ...group, keys: undefined }, shown);
    if (!isWaiting(clock)) return { ...motionOfGroup(group, shown), clock };
    return { ...motionOfGroup(group, loopOver(spanOf(clock))), clock: { ...clock, speed: 1 }, isWaiting: true };
  };
  return new Map(stage.groups.map((group, number) => [group, motionOf(group, number)]));
}

/** A group that starts paused stands at rest, whatever its keys say. */
export function startPoseOf(group: StageGroup, motion: Motion): Transform {
  return group.state === PAUSED ? transformOf(group) : poseAtFrame(motion, 0);
}

/** From the space that a group's records are stored in to the world's, with the group in this pose. */
export function carrying(group: StageGroup, pose: Transform): Mat4 {
  return multiply(compose(pose), inverseOf(matrixOf(group)));
}
