// A group is a node that was one, or any node with keys, and what hangs below it. All else is in the first, which is still.

import { groupBy } from '../../../../core/collections.js';
import { quote } from '../../../../core/diagnostics.js';
import { compose, identityMatrix, inverseOf, type Mat4, multiply } from '../../../../core/math/matrix.js';
import type { Vec2 } from '../../../../core/math/vector.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { blankGroup } from '../../../../formats/gma/stage/document/layout.js';
import { blankSecondGroup } from '../../../../formats/gma/stage/document/layout-second.js';
import type { StageDocument, StageGroup, StageMirror } from '../../../../formats/gma/stage/document/types.js';
import { parentsOf } from '../../../../scene/traverse.js';
import type { Scene, SceneNode } from '../../../../scene/types.js';
import type { NodeExtras } from '../extras.js';
import { clockOf, PAUSED } from '../rules/clocks.js';
import { checkGroupCount } from '../rules/limits.js';
import type { Loop, Motion } from '../rules/motion.js';
import type { ObjectKind, StageObject } from '../rules/objects.js';
import { GROUP_OBJECT_KINDS, NODE_NAMES, nameOfObject, OBJECTS, placeOfObject, wordsOf } from '../rules/objects.js';
import { isAlike, matrixOf } from '../rules/places.js';
import { type BuildContext, objectAt, objectsOf, type PlacedNode } from './build-context.js';
import { collisionOf } from './collision.js';
import { drawnOf } from './drawn.js';
import type { FormerParts } from './former-parts.js';
import { type GroupMotion, motionInLoop, motionOnClock, noMotion } from './group-motion.js';
import { isObject } from './roles.js';
import {
  asksForGroup,
  conveyorOf,
  type GroupSettings,
  type Properties,
  propertiesOf,
  settingsOfGroup,
} from './settings.js';

/** In multiples of an editor's rounding: further than this, a node was moved on purpose. */
const MOVED_SLACK = 20;

export interface GroupPlan {
  /** Undefined for a first group that has no node. */
  node?: SceneNode;
  former?: StageGroup;
  kept: NodeExtras;
  given: Properties;
  isTagged?: boolean;
  isNamedSeesaw?: boolean;
  /** An earlier group came from the same former one, and has its mirrors. */
  isCopy?: boolean;
  members: PlacedNode[];
}

/** The stage before the edit. */
export interface FormerStage {
  stage: StageDocument;
  /** Empty for a new stage. */
  groups: StageGroup[];
  motions: Map<StageGroup, Motion>;
  loneMirrors: Set<StageMirror>;
}

/** For each node, the node of its group; undefined for the first group. */
export type GroupNodes = Map<SceneNode | undefined, SceneNode | undefined>;

/** A model that came from a game keeps its meaning, whatever it is called. */
export function isNamedSeesaw({ name, extras }: SceneNode, formers: StageGroup[]): boolean {
  return (
    wordsOf(name) === 'seesaw' && !extras?.gma && !formers.some(({ parts }) => parts.some((part) => part.name === name))
  );
}

/** `nodes` are those of the whole scene, with their matrices in it. */
export function planGroups(
  scene: Scene,
  nodes: PlacedNode[],
  formers: StageGroup[],
  { timeline, game }: BuildContext,
): [GroupPlan[], GroupNodes] {
  const plans = new Map<SceneNode | undefined, GroupPlan>();
  const taken = new Set<StageGroup | undefined>();
  const blankPlan = (node: SceneNode): GroupPlan => ({
    node,
    kept: {},
    given: propertiesOf(node),
    isNamedSeesaw: isNamedSeesaw(node, formers),
    members: [],
  });
  let first: GroupPlan | undefined;
  for (const { node, kept, given, tag } of nodes.filter(({ role }) => role === 'group')) {
    const number = kept.number ?? (tag ? Number.NaN : Number(/\d+/.exec(node.name)?.[0]));
    const former = formers[number];
    const plan = { ...blankPlan(node), former, kept, isTagged: tag !== undefined, isCopy: taken.has(former) };
    if (number === 0 && !timeline.moves(node) && !asksForGroup(given)) first ??= plan;
    plans.set(node, plan);
    taken.add(former);
  }
  first ??= { former: taken.has(formers[0]) ? undefined : formers[0], kept: {}, given: {}, members: [] };
  const parents = parentsOf(scene);
  const groupNodes: GroupNodes = new Map();
  for (const node of timeline.worlds.keys()) {
    const isGroup =
      plans.has(node) || timeline.hasKeys(node) || asksForGroup(propertiesOf(node)) || isNamedSeesaw(node, formers);
    groupNodes.set(node, isGroup ? node : groupNodes.get(parents.get(node)));
  }
  const inGroups = nodes.filter(
    ({ role }) => ['part', 'instance', 'collision'].includes(role) || (isObject(role) && role !== 'starts'),
  );
  for (const [node, members] of groupBy(inGroups, ({ frame }) => groupNodes.get(frame))) {
    const plan = node ? (plans.get(node) ?? blankPlan(node)) : first;
    plan.members = plan.members.concat(members);
    plans.set(node, plan);
  }
  const all = [...new Set([first, ...plans.values()])];
  checkGroupCount(all.length, game);
  return [all, groupNodes];
}

/** The loop that the user has set, in the extras or as a length. */
function statedLoop({ former, kept, given: { animLoopTime = 0 } }: GroupPlan, stage: Loop): Vec2 | undefined {
  const before = former && clockOf(former, stage);
  const isEdited =
    kept.loop && kept.loop[1] > kept.loop[0] && String(kept.loop) !== String([before?.firstSecond, before?.lastSecond]);
  const first = kept.loop?.[0] ?? 0;
  return animLoopTime > 0 ? [first, first + animLoopTime] : isEdited ? kept.loop : undefined;
}

function groupMotionOf(
  plan: GroupPlan,
  isFirst: boolean,
  settings: GroupSettings | undefined,
  loop: Loop,
  past: FormerStage,
  context: BuildContext,
): GroupMotion {
  const { node, former, isTagged = false } = plan;
  if (!node) return noMotion();
  const groupNode = { node, former, shown: former && past.motions.get(former), isFirst };
  if (!settings) return motionInLoop(groupNode, loop, context);
  return motionOnClock(groupNode, { ...settings, isTagged, loop: statedLoop(plan, past.stage) }, context);
}

function reportUnplayable({ node, former }: GroupPlan, { timeline, job: { report } }: BuildContext): void {
  if (!node) return;
  if (timeline.channelsOf(node).some(({ path }) => path === 'scale'))
    report.add(STAGE.EDIT_IGNORED, `The game cannot scale ${quote(node.name)} as it plays; it keeps its first size.`);
  if (!former || !timeline.hasKeys(node)) return;
  const places = [compose(timeline.startOf(node)), ...(former.state === PAUSED ? [matrixOf(former)] : [])];
  if (!places.some((place) => isAlike(compose(node), place, MOVED_SLACK)))
    report.add(STAGE.EDIT_IGNORED, `${quote(node.name)} has been moved, but its keys, which count, have not.`);
}

/** The volumes of a scene that was made without helpers. */
function keptVolumes(kind: ObjectKind, formers: StageObject[], shift: Mat4): StageObject[] {
  return formers.map((former) => {
    const matrix = multiply(shift, matrixOf(placeOfObject(kind, former)));
    return objectAt(kind, matrix, nameOfObject(kind, former), 'flags' in former ? former.flags : 0, former);
  });
}

/** `loop` is that of the first game's groups after the edit. */
export function buildGroup(
  plan: GroupPlan,
  number: number,
  loop: Loop,
  before: FormerStage,
  parts: FormerParts,
  context: BuildContext,
): StageGroup {
  const { node, former, isCopy, given, kept, isNamedSeesaw = false } = plan;
  const base: StageGroup = former ?? { ...blankGroup(), ...(context.game === 'smb2' && blankSecondGroup()) };
  const settings = context.game === 'smb2' ? settingsOfGroup(given, kept, base, isNamedSeesaw) : undefined;
  const { toStored, ...motion } = groupMotionOf(plan, number === 0, settings, loop, before, context);
  reportUnplayable(plan, context);
  const members = plan.members.map((member) => ({ ...member, matrix: multiply(toStored, member.matrix) }));
  const world = former && node && context.timeline.worlds.get(node);
  const shift = world ? multiply(multiply(toStored, world), inverseOf(matrixOf(former))) : identityMatrix();
  const objects = GROUP_OBJECT_KINDS.map((kind) => [
    kind,
    OBJECTS[kind].bounds && !context.hasHelpers
      ? keptVolumes(kind, base[kind] ?? [], shift)
      : objectsOf(kind, members, base[kind] ?? [], context.game),
  ]);
  const past = {
    name: node?.name ?? `${NODE_NAMES.group}_0`,
    group: former,
    parts,
    shift,
    newFlags: given.collisionTriangleFlag,
  };
  const mirrors = isCopy ? [] : base.mirrors.filter((mirror) => !before.loneMirrors.has(mirror));
  return {
    ...base,
    ...collisionOf(
      members.map((member) => parts.asPart(member, former, shift)),
      past,
      context,
    ),
    ...motion,
    ...settings,
    ...Object.fromEntries(objects),
    ...drawnOf(members, base, mirrors, parts, context),
    conveyor: conveyorOf(given, kept, base),
    markers: isCopy ? [] : base.markers,
  };
}

/** A name table follows the parts, and keeps what else it had. */
export function nameTableOf({ parts, nameTable }: StageGroup, former: StageGroup | undefined): string[] {
  const before = new Set(former?.parts.map(({ name }) => name));
  const after = new Set(parts.map(({ name }) => name));
  const staying = nameTable.filter((name) => after.has(name) || !before.has(name));
  return [...staying, ...[...after].filter((name) => !before.has(name) && !staying.includes(name))];
}
