// A stage of one game as one of the other, with everything in the same place at the same time.
import { maxOf, sumOf } from '../../../../core/collections.js';
import type { Context } from '../../../../core/context.js';
import { plural } from '../../../../core/diagnostics.js';
import { FRAME_RATE } from '../../../../formats/gma/rules/curves.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import {
  blankStage,
  drawsNameTables,
  PART_DRAWN,
  RACE,
  sceneryOf,
} from '../../../../formats/gma/stage/document/layout.js';
import {
  blankReference,
  blankSecondGroup,
  blankSecondStage,
  SECOND_RACE,
  SHOWN_IN_MIRRORS,
  USUAL_LOOP,
} from '../../../../formats/gma/stage/document/layout-second.js';
import type {
  StageDocument,
  StageGroup,
  StageKey,
  StageRace,
  StageScenery,
} from '../../../../formats/gma/stage/document/types.js';
import { clockOf, hasMovingKeys, isWaiting, loopOver, SEESAW, spanOf } from './clocks.js';
import { fogOf } from './fog.js';
import {
  type Clock,
  frameCount,
  KEY_TOLERANCES,
  keyTimeOf,
  LIST_AT,
  type Loop,
  lengthOfLoop,
  linearKey,
  spendOnFrames,
  valueAt,
} from './motion.js';
import { keyFrames, staysWithin } from './thinning.js';

/** A common loop of more seconds than this is not worth its keys. */
const LONGEST_COMMON_LOOP = 600;

/** Keys from 0 s on that give, frame by frame, what these give in `timing`. */
function resampled(channels: StageKey[][], timing: Loop & { clock?: Clock }, { budget }: Context): StageKey[][] {
  spendOnFrames(timing, budget);
  const frames = frameCount(timing);
  return channels.map((keys, list) => {
    if (keys.length < 2) return keys;
    const values = Float64Array.from({ length: frames + 1 }, (_, frame) => valueAt(keys, keyTimeOf(timing, frame)));
    const tolerance = KEY_TOLERANCES[Math.floor((LIST_AT.ROTATION + list) / 3)];
    return keyFrames(frames, staysWithin(values, 1, tolerance)).map((frame) =>
      linearKey((frame * lengthOfLoop(timing)) / (frames || 1), values[frame]),
    );
  });
}

function withRaceTail(race: StageRace | undefined, { size }: { size: number }): StageRace | undefined {
  return race && { ...race, unknown68: Uint8Array.from({ length: size }, (_, at) => race.unknown68[at] ?? 0) };
}

/** The records keep their numbers, so that a scene which was made from `stage` fits the result too. */
export function toSecondGame(stage: StageDocument, context: Context): StageDocument {
  const { firstSecond, lastSecond } = stage;
  const length = lengthOfLoop(stage);
  // The first game starts `firstSecond` seconds into its loop, and the second at the beginning.
  const startsLate = length > 0 && firstSecond % length !== 0;
  const usesTables = drawsNameTables(stage.groups);
  const groupOf = (group: StageGroup): StageGroup => ({
    ...group,
    ...blankSecondGroup(),
    flags: 0,
    loop: startsLate ? [0, length] : [firstSecond, lastSecond],
    keys: startsLate && group.keys ? resampled(group.keys, stage, context) : group.keys,
    goals: group.goals.map((goal) => ({ ...goal, flags: goal.flags | 1 })),
    parts: (usesTables ? group.nameTable.map((name) => ({ name, flags: PART_DRAWN, unknown08: 0 })) : group.parts).map(
      (part) => ({ ...part, reference: blankReference(part.flags & SHOWN_IN_MIRRORS) }),
    ),
  });
  return {
    ...stage,
    ...USUAL_LOOP,
    groups: stage.groups.map(groupOf),
    race: withRaceTail(stage.race, SECOND_RACE.fields.unknown68),
    smb2: { ...blankSecondStage(), unknown6c: stage.starts.length },
  };
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** Whether the first game's rule gives this clock's times, with the clock's own loop as the stage's. */
const fitsFirstGame = ({ firstSecond, lastSecond, speed, isOnce }: Clock): boolean =>
  speed === 1 &&
  !isOnce &&
  Number.isInteger(lastSecond) &&
  lastSecond > firstSecond &&
  firstSecond % (lastSecond - firstSecond) === 0 &&
  Number.isInteger(firstSecond);

const periodOf = (clock: Clock): number => spanOf(clock) / Math.abs(clock.speed);

/** One loop of whole seconds, in which each of the clocks comes round if that can be had. */
function commonLoop(clocks: Clock[], { report }: Context): Loop {
  const looping = clocks.filter(({ isOnce }) => !isOnce);
  const most = LONGEST_COMMON_LOOP * FRAME_RATE;
  let frames = FRAME_RATE;
  for (const clock of looping) {
    // At double speed, a loop of an odd number of frames comes round every second time.
    const span = Math.max(1, Math.round(spanOf(clock) * FRAME_RATE));
    const own = span / greatestDivisor(span, Math.abs(clock.speed));
    if (frames <= most) frames *= own / greatestDivisor(frames, own);
  }
  const longest = Math.max(1, Math.ceil(maxOf(clocks, periodOf)));
  const round = frames <= most ? frames / FRAME_RATE : longest;
  // What plays once must not start again while the player still has time.
  const least = looping.length < clocks.length ? Math.max(longest, lengthOfLoop(blankStage())) : round;
  const seconds = round * Math.ceil(least / round);
  report.add(STAGE.LOOP_SET, `The loop lasts ${plural(seconds, 'second')}.`);
  return loopOver(seconds);
}

/** Its loop is stretched to whole seconds. */
function sceneryForFirstGame({ animation, flipBook, ...piece }: StageScenery): StageScenery {
  const hasPages = flipBook && flipBook.windows.length + flipBook.flames.length > 0;
  const still = { ...piece, unknown1e: 0, flipBook: hasPages ? { ...flipBook, scroll: undefined } : undefined };
  if (!animation) return still;
  const length = lengthOfLoop(animation);
  const firstSecond = Math.round(animation.firstSecond);
  const seconds = Math.max(1, Math.round(length));
  const factor = length > 0 ? seconds / length : 1;
  const stretched = (key: StageKey): StageKey => ({
    ...key,
    seconds: firstSecond + (key.seconds - animation.firstSecond) * factor,
    slopeIn: key.slopeIn / factor,
    slopeOut: key.slopeOut / factor,
  });
  return {
    ...still,
    animation: {
      firstSecond,
      lastSecond: firstSecond + seconds,
      keys: animation.keys.map((keys) => keys.map(stretched)),
    },
  };
}

/** `jumping` is the number of groups that do not come round with the common loop. */
function reportLost(stage: StageDocument, jumping: number, { report }: Context): void {
  const { groups, smb2 } = stage;
  const scenery = sceneryOf(stage);
  const total = (listOf: (group: StageGroup) => unknown[] | undefined): number =>
    sumOf(groups, (group) => listOf(group)?.length ?? 0);
  const lost: [count: number, one: string, many?: string][] = [
    [total(({ switches }) => switches), 'switch', 'switches'],
    [total(({ wormholes }) => wormholes), 'wormhole'],
    [groups.filter(({ flags }) => flags === SEESAW).length, 'seesaw'],
    [
      groups.filter((group) => hasMovingKeys(group) && isWaiting(clockOf(group, stage))).length,
      'motion that waits for a switch',
      'motions that wait for a switch',
    ],
    [
      [...groups, ...scenery.map(({ flipBook }) => flipBook)].filter((each) => each?.scroll).length,
      'scrolling texture',
    ],
    [smb2 && fogOf(smb2) ? 1 : 0, 'fog'],
    [
      total(({ parts }) => parts.flatMap(({ reference }) => reference?.coarser ?? [])),
      'level of detail',
      'levels of detail',
    ],
    [total(({ markers }) => markers) + (smb2?.spareMarkers.length ?? 0), 'marker'],
    [smb2?.spectators.length ?? 0, 'spectator'],
    [smb2?.movingLights.length ?? 0, 'moving light'],
    [smb2?.mirrorPlane ? 1 : 0, 'mirror plane'],
  ];
  const names = lost
    .filter(([count]) => count > 0)
    .map(([count, one, many]) => (one === 'fog' ? 'its fog' : plural(count, one, many)));
  const sentences = [
    ...(names.length > 0 ? [`The stage loses ${names.join(', ')}.`] : []),
    ...(jumping > 0 ? [`All groups share one loop, at whose end ${plural(jumping, 'group')} will jump back.`] : []),
  ];
  if (sentences.length > 0) report.add(STAGE.SECOND_GAME_ONLY, sentences.join(' '));
}

/** Instances are left out: they need new models, and so have to be made parts beforehand. */
export function toFirstGame(stage: StageDocument, context: Context): StageDocument {
  const running = stage.groups.slice(1).filter((group) => hasMovingKeys(group) && !isWaiting(clockOf(group, stage)));
  const clocks = (running.length > 0 ? running : stage.groups.slice(0, 1)).map((group) => clockOf(group, stage));
  const [first] = clocks;
  const isShared =
    first &&
    clocks.every(
      (clock) =>
        fitsFirstGame(clock) && clock.firstSecond === first.firstSecond && clock.lastSecond === first.lastSecond,
    );
  const { firstSecond, lastSecond } = isShared
    ? first
    : running.length > 0
      ? commonLoop(clocks, context)
      : blankStage();
  const jumps = (clock: Clock): boolean => {
    const rounds = (lastSecond - firstSecond) / periodOf(clock);
    return clock.isOnce || Math.abs(rounds - Math.round(rounds)) > 1e-3;
  };
  reportLost(stage, running.length > 0 ? clocks.filter(jumps).length : 0, context);
  const keysOf = (group: StageGroup, number: number): StageKey[][] | undefined => {
    const clock = clockOf(group, stage);
    if (!group.keys || number === 0 || clock.speed === 0) return undefined;
    if (isWaiting(clock)) return group.keys.map((keys) => (keys.length > 0 ? [linearKey(0, valueAt(keys, 0))] : []));
    const isAsItIs =
      isShared || (fitsFirstGame(clock) && clock.firstSecond === firstSecond && clock.lastSecond === lastSecond);
    return isAsItIs ? group.keys : resampled(group.keys, { firstSecond, lastSecond, clock }, context);
  };
  const groupOf = (group: StageGroup, number: number): StageGroup => ({
    ...group,
    ...blankSecondGroup(),
    flags: 0,
    keys: keysOf(group, number),
    goals: group.goals.map((goal) => ({ ...goal, flags: goal.flags & 0xff00 })),
    parts: group.parts.map(({ reference, ...part }) => ({
      ...part,
      flags: part.flags | ((reference?.flags ?? 0) & SHOWN_IN_MIRRORS),
    })),
    nameTable: group.nameTable.length > 0 ? group.nameTable : [...new Set(group.parts.map(({ name }) => name))],
  });
  return {
    ...stage,
    firstSecond,
    lastSecond,
    groups: stage.groups.map(groupOf),
    fixedScenery: stage.fixedScenery.map(sceneryForFirstGame),
    tiltingScenery: stage.tiltingScenery.map(sceneryForFirstGame),
    race: withRaceTail(stage.race, RACE.fields.unknown68),
    smb2: undefined,
  };
}
