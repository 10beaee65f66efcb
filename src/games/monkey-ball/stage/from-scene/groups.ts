// A group is a node that was one, or any node with keys, and what hangs below it. All else is in the first, which is still.
import { groupBy } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { compose, identityMatrix, type Mat4, multiply } from '../../../../core/math/matrix.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { blankGroup, PART_DRAWN } from '../../../../formats/gma/stage/document/layout.js';
import type { StageGroup, StagePart } from '../../../../formats/gma/stage/document/types.js';
import { parentsOf } from '../../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../../scene/types.js';
import { checkGroupCount } from '../rules/limits.js';
import { LIST_AT, type Loop, motionOfGroup } from '../rules/motion.js';
import type { ObjectKind, StageObject } from '../rules/objects.js';
import { GROUP_OBJECT_KINDS, NODE_NAMES, nameOfObject, OBJECTS, placeOfObject } from '../rules/objects.js';
import { inverseOf, isAlike, matrixOf, placeOf, withoutScale } from '../rules/places.js';
import { type BuildContext, type Member, objectAt, objectsOf } from './build-context.js';
import { collisionOf } from './collision.js';
import type { FormerParts } from './former-parts.js';
import { follows, keysOf, pathOf } from './keys.js';
import { isObject } from './roles.js';

/** In multiples of an editor's rounding: further than this, a node was moved on purpose. */
const MOVED_SLACK = 20;

export interface GroupPlan {
  /** Undefined for a first group that has no node. */
  node?: SceneNode;
  former?: StageGroup;
  drawn?: number[];
  /** Another group has the same past, and its mirrors. */
  isCopy?: boolean;
  members: Member[];
}

/** `actors` are those of the whole scene, with their matrices in it. */
export function planGroups(
  scene: Scene,
  actors: Member[],
  formers: StageGroup[],
  { timeline }: BuildContext,
): GroupPlan[] {
  const plans = new Map<SceneNode | undefined, GroupPlan>();
  const taken = new Set<StageGroup | undefined>();
  let first: GroupPlan | undefined;
  for (const { node, kept } of actors.filter(({ role }) => role === 'group')) {
    const number = kept.number ?? Number(/\d+/.exec(node.name)?.[0]);
    const former = formers[number];
    const plan = { node, former, drawn: kept.drawn, isCopy: taken.has(former), members: [] };
    if (number === 0 && !timeline.moves(node)) first ??= plan;
    plans.set(node, plan);
    taken.add(former);
  }
  first ??= { former: taken.has(formers[0]) ? undefined : formers[0], members: [] };
  const parents = parentsOf(scene);
  const carriers = new Map<SceneNode | undefined, SceneNode | undefined>();
  for (const node of timeline.worlds.keys())
    carriers.set(node, plans.has(node) || timeline.hasKeys(node) ? node : carriers.get(parents.get(node)));
  const riders = actors.filter(
    ({ role }) => role === 'part' || role === 'collision' || (isObject(role) && role !== 'starts'),
  );
  for (const [node, members] of groupBy(riders, ({ frame }) => carriers.get(frame))) {
    const plan = node ? (plans.get(node) ?? { node, members: [] }) : first;
    plan.members = plan.members.concat(members);
    plans.set(node, plan);
  }
  const all = [...new Set([first, ...plans.values()])];
  checkGroupCount(all.length);
  return all;
}

type Stance = Pick<StageGroup, 'position' | 'angles' | 'keys'> & { toStored: Mat4 };

/** A group that moves keeps its rest pose and with that its records. One that is still is stored where it stands. */
function stanceOf(
  { node, former }: GroupPlan,
  isFirst: boolean,
  loops: [Loop, Loop],
  { timeline, job }: BuildContext,
): Stance {
  const still: Stance = { position: [0, 0, 0], angles: [0, 0, 0], keys: undefined, toStored: identityMatrix() };
  if (!node) return still;
  const [before, loop] = loops;
  const path = pathOf(node, loop, timeline, job.budget, withoutScale);
  const start = placeOf(path.at(0));
  const { position, angles } = former ?? start;
  const toStored = multiply(matrixOf({ position, angles }), inverseOf(path.at(0)));
  if (former && follows(path, motionOfGroup(former, before), job.budget))
    return { position, angles, keys: former.keys, toStored };
  if (!path.moves) return isFirst ? still : { ...still, position: start.position, angles: start.angles };
  const { rest } = motionOfGroup({ ...blankGroup(), position, angles }, loop);
  return { position, angles, keys: keysOf(path, rest, job.budget).slice(LIST_AT.ROTATION), toStored };
}

function reportUnplayable({ node, former }: GroupPlan, { timeline, job: { report } }: BuildContext): void {
  if (!node) return;
  if (timeline.channelsOf(node).some(({ path }) => path === 'scale'))
    report.add(STAGE.EDIT_IGNORED, `The game cannot scale ${quote(node.name)} as it plays; it keeps its first size.`);
  if (former && timeline.hasKeys(node) && !isAlike(compose(node), compose(timeline.startOf(node)), MOVED_SLACK))
    report.add(STAGE.EDIT_IGNORED, `${quote(node.name)} has been moved, but its keys, which count, have not.`);
}

function partOf(member: Member, formers: StagePart[], { models }: BuildContext): StagePart[] {
  const { mesh, matrix, kept } = member;
  if (!mesh && !kept.bare) return [];
  const former = formers[kept.number ?? -1];
  const part = { flags: PART_DRAWN, unknown08: 0, ...(former?.name === kept.name && former), name: kept.name ?? '' };
  if (mesh) models.add(part, member, mesh, matrix);
  return [part];
}

/** The volumes of a scene that was made without helpers. */
function keptVolumes(kind: ObjectKind, formers: StageObject[], shift: Mat4): StageObject[] {
  return formers.map((former) => {
    const matrix = multiply(shift, matrixOf(placeOfObject(kind, former)));
    return objectAt(kind, matrix, nameOfObject(kind, former), 'flags' in former ? former.flags : 0, former);
  });
}

/** `loops` are the stage's before the edit and after it. The parts get their names when the models are finished. */
export function buildGroup(
  plan: GroupPlan,
  number: number,
  loops: [Loop, Loop],
  parts: FormerParts,
  shop: BuildContext,
): StageGroup {
  const { node, former, isCopy } = plan;
  const { toStored, ...stance } = stanceOf(plan, number === 0, loops, shop);
  reportUnplayable(plan, shop);
  const base = former ?? blankGroup();
  const members = plan.members.map((member) => ({ ...member, matrix: multiply(toStored, member.matrix) }));
  const world = former && node && shop.timeline.worlds.get(node);
  const shift = world ? multiply(multiply(toStored, world), inverseOf(matrixOf(former))) : identityMatrix();
  const objects = GROUP_OBJECT_KINDS.map((kind) => [
    kind,
    OBJECTS[kind].bounds && !shop.hasHelpers
      ? keptVolumes(kind, base[kind], shift)
      : objectsOf(kind, members, base[kind]),
  ]);
  const past = { name: node?.name ?? `${NODE_NAMES.group}_0`, group: former, parts, shift };
  return {
    ...base,
    ...collisionOf(members, past, shop),
    ...stance,
    ...Object.fromEntries(objects),
    parts: members.filter(({ role }) => role === 'part').flatMap((member) => partOf(member, base.parts, shop)),
    mirrors: isCopy ? [] : base.mirrors,
  };
}

/** A name table follows the parts, and keeps what else it had. */
export function nameTableOf({ parts, nameTable }: StageGroup, former: StageGroup | undefined): string[] {
  const before = new Set(former?.parts.map(({ name }) => name));
  const after = new Set(parts.map(({ name }) => name));
  const staying = nameTable.filter((name) => after.has(name) || !before.has(name));
  return [...staying, ...[...after].filter((name) => !before.has(name) && !staying.includes(name))];
}
