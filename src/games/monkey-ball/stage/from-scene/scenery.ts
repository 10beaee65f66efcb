// Scenery is drawn and never touched. Each piece has a transform and a loop of its own.
import { getOrCreate, groupBy } from '../../../../core/collections.js';
import { isNameKept } from '../../../../formats/gma/extras.js';
import { ALWAYS_SHOWN, isShown, SCENERY, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument, StageScenery } from '../../../../formats/gma/stage/document/types.js';
import { LIST_AT, lengthOfLoop, motionOfScenery } from '../rules/motion.js';
import { placeOf } from '../rules/places.js';
import type { BuildContext, Member } from './build-context.js';
import { follows, keysOf, pathOf } from './keys.js';

type SceneryLists = Pick<StageDocument, 'fixedScenery' | 'tiltingScenery'>;

function blankScenery(): StageScenery {
  return { ...SCENERY.blank(), flags: ALWAYS_SHOWN, name: '', animation: undefined, flipBook: undefined };
}

function pieceOf({ frame }: Member, former: StageScenery | undefined, { timeline, job }: BuildContext): StageScenery {
  const before = former?.animation;
  const seconds = timeline.secondsOf(frame);
  const keepsLoop = before !== undefined && [0, lengthOfLoop(before)].includes(seconds);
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

/** What only several players see has no node, and stays. New pieces tilt with the stage. */
export function buildScenery(members: Member[], stage: StageDocument, shop: BuildContext): SceneryLists {
  const formers = sceneryOf(stage);
  const unclaimed = groupBy(formers.filter(isShown), ({ name }) => name);
  const heirs = new Map<StageScenery | undefined, StageScenery[]>();
  for (const member of members) {
    const { node, mesh, kept } = member;
    // Without extras, only its name tells that a mesh is the background's.
    const known = !node.extras && mesh && [...unclaimed.keys()].find((name) => isNameKept(mesh.name, name));
    const numbered = formers[kept.number ?? -1];
    const former = known ? unclaimed.get(known)?.shift() : numbered?.name === kept.name ? numbered : undefined;
    if (!mesh && !kept.bare) continue;
    const piece = { ...pieceOf(member, former, shop), name: known || (kept.name ?? '') };
    if (mesh && !known) shop.models.add(piece, member, mesh);
    getOrCreate(heirs, former, () => []).push(piece);
  }
  const renewed = (list: StageScenery[]): StageScenery[] =>
    list.flatMap((former) => heirs.get(former) ?? (isShown(former) ? [] : former));
  return {
    fixedScenery: renewed(stage.fixedScenery),
    tiltingScenery: [...renewed(stage.tiltingScenery), ...(heirs.get(undefined) ?? [])],
  };
}
