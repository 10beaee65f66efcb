// Scenery is drawn and never touched. Each piece has a transform and a loop of its own.
import { getOrCreate, groupBy } from '../../../../core/collections.js';
import { isNameKept } from '../../../../formats/gma/extras.js';
import { storedNameOf } from '../../../../formats/gma/rules/names.js';
import { ALWAYS_SHOWN, FLIP_BOOK, isShown, SCENERY, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument, StageScenery } from '../../../../formats/gma/stage/document/types.js';
import { LIST_AT, lengthOfLoop, motionOfScenery } from '../rules/motion.js';
import { placeOf } from '../rules/places.js';
import type { BuildContext, PlacedNode } from './build-context.js';
import { follows, keysOf, pathOf } from './keys.js';
import { scrollOf } from './settings.js';
import { borrowedName, hasTag } from './tags.js';

type SceneryLists = Pick<StageDocument, 'fixedScenery' | 'tiltingScenery'>;

function blankScenery(): StageScenery {
  return { ...SCENERY.blank(), flags: ALWAYS_SHOWN, name: '', animation: undefined, flipBook: undefined };
}

/** An editor rounds a clip's length to its own frames. */
const FRAME_OF_EDITOR = 1 / 24;

function pieceOf(
  { frame, given }: PlacedNode,
  former: StageScenery | undefined,
  { timeline, job, game }: BuildContext,
): StageScenery {
  const before = former?.animation;
  const { animLoopTime = 0 } = game === 'smb2' && timeline.moves(frame) ? given : {};
  const own = timeline.secondsOf(frame);
  const seconds = animLoopTime > 0 ? animLoopTime : animLoopTime < 0 ? Math.max(own, timeline.stageSeconds) : own;
  const keepsLoop =
    before !== undefined && (seconds === 0 || Math.abs(seconds - lengthOfLoop(before)) < FRAME_OF_EDITOR);
  const { firstSecond, lastSecond } = keepsLoop ? before : { firstSecond: 0, lastSecond: seconds };
  const path = pathOf(frame, { firstSecond, lastSecond }, timeline, job.budget);
  if (former && follows(path, motionOfScenery(former), job.budget)) return { ...former };
  const piece = { ...(former ?? blankScenery()), ...placeOf(path.at(0)), animation: undefined };
  // glTF cannot show a fade, so its keys stay for as long as their loop does.
  const fade = keepsLoop ? before.keys[LIST_AT.TRANSPARENCY] : [];
  if (!path.moves && fade.length === 0) return piece;
  const keys = [...keysOf(path, motionOfScenery(piece).rest, job.budget), [], fade];
  return { ...piece, animation: { firstSecond, lastSecond, keys } };
}

function withSettings(piece: StageScenery, { given, kept }: PlacedNode, { game }: BuildContext): StageScenery {
  const scroll = game === 'smb2' ? scrollOf(given, kept, piece.flipBook?.scroll) : undefined;
  const book = piece.flipBook ?? (scroll && { windows: [], flames: [], unknown10: FLIP_BOOK.blank().unknown10 });
  return { ...piece, flags: given.meshType ?? piece.flags, flipBook: book && { ...book, scroll } };
}

/** What only several players see has no node, and stays. New pieces tilt with the stage, unless they are tagged [BG]. */
export function buildScenery(members: PlacedNode[], stage: StageDocument, context: BuildContext): SceneryLists {
  const formers = sceneryOf(stage);
  const unclaimed = groupBy(formers.filter(isShown), ({ name }) => name);
  const renewals = new Map<StageScenery | undefined, StageScenery[]>();
  const fixed: StageScenery[] = [];
  for (const member of members) {
    const { node, mesh, kept } = member;
    // Without extras, only its name tells that a mesh is the background's.
    const sameName = !node.extras && mesh && [...unclaimed.keys()].find((name) => isNameKept(mesh.name, name));
    const numbered = formers[kept.number ?? -1];
    const former = sameName ? unclaimed.get(sameName)?.shift() : numbered?.name === kept.name ? numbered : undefined;
    const borrowed = kept.role ? undefined : borrowedName(node.name);
    if (!mesh && !kept.bare && !borrowed) continue;
    // A tagged mesh is the maker's own, whatever it is named after.
    const name = (!member.tag && sameName) || (borrowed && storedNameOf(borrowed, context.job));
    const piece = {
      ...withSettings(pieceOf(member, former, context), member, context),
      name: name || (kept.name ?? ''),
    };
    if (mesh && !name) context.models.add(piece, member, mesh);
    if (!former && member.tag && !hasTag(node.name, 'FG')) fixed.push(piece);
    else getOrCreate(renewals, former, () => []).push(piece);
  }
  const renewed = (list: StageScenery[]): StageScenery[] =>
    list.flatMap((former) => renewals.get(former) ?? (isShown(former) ? [] : former));
  return {
    fixedScenery: [...renewed(stage.fixedScenery), ...fixed],
    tiltingScenery: [...renewed(stage.tiltingScenery), ...(renewals.get(undefined) ?? [])],
  };
}
