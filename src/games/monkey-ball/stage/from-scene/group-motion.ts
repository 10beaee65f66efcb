// A group's rest pose and keys. One that moves keeps its rest pose and with that its records; a still one is stored where it stands.
import { identityMatrix, inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import type { Vec2 } from '../../../../core/math/vector.js';
import { blankGroup } from '../../../../formats/gma/stage/document/layout.js';
import type { StageGroup, StageKey } from '../../../../formats/gma/stage/document/types.js';
import type { SceneNode } from '../../../../scene/types.js';
import { loopOver, ONCE, PAUSED, spanOf } from '../rules/clocks.js';
import { LIST_AT, type Loop, lengthOfLoop, type Motion, mayMove, motionOfGroup } from '../rules/motion.js';
import { isAlike, matrixOf, placeOf, withoutScale } from '../rules/places.js';
import type { BuildContext } from './build-context.js';
import { follows, keysOf, type Path, pathOf } from './keys.js';
import { OVERHANG } from './timeline.js';

type Rest = Pick<StageGroup, 'position' | 'angles'>;
/** `toStored` leads from the scene's space at 0 s to the space in which the group's records are stored. */
export type GroupMotion = Rest & Pick<StageGroup, 'keys' | 'loop'> & { toStored: Mat4 };

/** A node that is a group. `shown` is the motion that the scene was given for `former`. */
export interface GroupNode {
  node: SceneNode;
  former?: StageGroup;
  shown?: Motion;
  isFirst: boolean;
}

/** What the second game needs to know besides. */
export interface Timing extends Pick<StageGroup, 'flags' | 'state'> {
  /** The first and last second of its loop, if the user has set them. */
  loop?: Vec2;
  /** It is one of the add-on's, whose loop is as long as the scene unless it says otherwise. */
  isTagged: boolean;
}

export const noMotion = (): GroupMotion => ({
  position: [0, 0, 0],
  angles: [0, 0, 0],
  keys: undefined,
  toStored: identityMatrix(),
});

function restingAt({ position, angles }: Rest, path: Path): Omit<GroupMotion, 'keys'> {
  return { position, angles, toStored: multiply(matrixOf({ position, angles }), inverseOf(path.at(0))) };
}

function standingStill(path: Path, isFirst: boolean): GroupMotion {
  const { position, angles } = placeOf(path.at(0));
  return isFirst ? noMotion() : { ...noMotion(), position, angles };
}

function newKeys(path: Path, { position, angles }: Rest, { job }: BuildContext): StageKey[][] {
  const { rest } = motionOfGroup({ ...blankGroup(), position, angles }, path.loop);
  return keysOf(path, rest, job.budget).slice(LIST_AT.ROTATION);
}

/** In the first game, whose groups all share `loop`. */
export function motionInLoop(
  { node, former, shown, isFirst }: GroupNode,
  loop: Loop,
  context: BuildContext,
): GroupMotion {
  const { timeline, job } = context;
  const path = pathOf(node, loop, timeline, job.budget, withoutScale);
  const rest = restingAt(former ?? placeOf(path.at(0)), path);
  if (former && shown && follows(path, shown, job.budget)) return { ...rest, keys: former.keys };
  return path.moves ? { ...rest, keys: newKeys(path, rest, context) } : standingStill(path, isFirst);
}

/** In the second game. A group that was shown reversed or at double speed gets the keys with which it plays as the scene does. */
export function motionOnClock(
  { node, former, shown, isFirst }: GroupNode,
  timing: Timing,
  context: BuildContext,
): GroupMotion {
  const { timeline, job } = context;
  const pathOver = (seconds: number, repeats = true): Path =>
    pathOf(node, loopOver(seconds), timeline, job.budget, withoutScale, repeats);
  const shownSeconds = shown ? lengthOfLoop(shown) : 0;
  const asShown = pathOver(shownSeconds);
  // The game shows a paused group at rest, so that has to be where the scene starts it.
  const mayKeepRest = former && (timing.state !== PAUSED || isAlike(matrixOf(former), asShown.at(0)));
  const end = timeline.endOf(node);
  const mayKeepKeys = former && shown && (mayKeepRest || former.state === PAUSED) && end <= shownSeconds + OVERHANG;
  if (mayKeepKeys && follows(asShown, shown, job.budget))
    return { ...restingAt(former, asShown), keys: former.keys, loop: timing.loop ?? former.loop };
  if (!asShown.moves) return { ...standingStill(asShown, isFirst), loop: timing.loop ?? former?.loop };

  const rest = restingAt(mayKeepRest ? former : placeOf(asShown.at(0)), asShown);
  const clock = shown && mayMove(shown) ? shown.clock : undefined;
  const speed = clock?.speed ?? 1;
  const motionOver = (seconds: number, repeats: boolean): GroupMotion => {
    const played = pathOver(seconds / Math.abs(speed), repeats);
    const at = (time: number): Mat4 => played.at((speed > 0 ? time : seconds - time) / Math.abs(speed));
    return { ...rest, keys: newKeys({ ...played, loop: loopOver(seconds), at }, rest, context), loop: [0, seconds] };
  };
  if (timing.loop) return motionOver(timing.loop[1] - (timing.flags === ONCE ? 0 : timing.loop[0]), false);
  const own = timing.flags === ONCE ? end : timeline.periodOf(node);
  const whole = timing.isTagged ? Math.max(own, timeline.stageSeconds) : own;
  // A short loop is shown several times over, and keeps its length if each of them is still the same.
  if (clock && spanOf(clock) / Math.abs(speed) < whole) {
    const short = motionOver(spanOf(clock), true);
    // The end is left out, since a clip runs on there where the loop would jump back.
    const tested = Math.max(whole - OVERHANG, whole / 2);
    const motion = {
      ...motionOfGroup({ ...blankGroup(), ...short }, loopOver(tested)),
      clock: { ...clock, ...loopOver(spanOf(clock)) },
    };
    if (follows(pathOver(tested), motion, job.budget)) return short;
  }
  return motionOver(whole * Math.abs(speed), !timing.isTagged);
}
