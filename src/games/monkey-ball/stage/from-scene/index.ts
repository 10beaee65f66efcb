// A scene as a stage definition, with the models that its GMA has to hold.
import { getOrCreate } from '../../../../core/collections.js';
import { plural, quote, RelicmeshError, Reporter } from '../../../../core/diagnostics.js';
import { identityMatrix, type Mat4 } from '../../../../core/math/matrix.js';
import { isNameKept, modelExtrasOf } from '../../../../formats/gma/extras.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { blankStage, namedRecordsOf, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type {
  SecondGameStage,
  StageDocument,
  StageGroup,
  StagePlace,
} from '../../../../formats/gma/stage/document/types.js';
import { spendOnMeshes } from '../../../../scene/cost.js';
import { flattenScene } from '../../../../scene/geometry/bake.js';
import { allNodes } from '../../../../scene/traverse.js';
import type { Mesh, Scene, SceneNode } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { motionsOf } from '../rules/clocks.js';
import { type Fog, withFog } from '../rules/fog.js';
import type { FormerMeshes } from '../rules/former-meshes.js';
import { gameOf, loneMirrorsOf, type StageGame } from '../rules/games.js';
import { checkCounts, checkPartCount } from '../rules/limits.js';
import { type Loop, lengthOfLoop } from '../rules/motion.js';
import { OBJECTS } from '../rules/objects.js';
import { toFirstGame, toSecondGame } from '../rules/port.js';
import { type BuildContext, objectsOf, type PlacedNode } from './build-context.js';
import { unshuffled } from './colors.js';
import { fallOutHeightOf } from './fall-out.js';
import { FormerParts } from './former-parts.js';
import { buildGroup, type FormerStage, type GroupPlan, isNamedSeesaw, nameTableOf, planGroups } from './groups.js';
import { linkSwitches, linkWormholes } from './links.js';
import { type OwnModel, StageModels } from './models.js';
import { partyDataOf } from './party.js';
import { isDevice, isObject, type RoleNode, roleNodesOf } from './roles.js';
import { buildScenery } from './scenery.js';
import { needsSecondGame, propertiesOf, settingsOfScene } from './settings.js';
import { Timeline } from './timeline.js';

export interface BuiltStage {
  stage: StageDocument;
  models: OwnModel[];
  /** The nodes that mean something to it. */
  nodes: SceneNode[];
}

/** The definitions from which a written stage takes what the scene lacks. */
export interface FormerStages {
  /** The one in its extras. */
  origin?: StageDocument;
  /** The one that is being replaced. */
  replaced?: StageDocument;
  meshes: FormerMeshes;
  /** As the extras have it. */
  fog?: Fog;
}

const isScenery = ({ role }: RoleNode): boolean => role === 'scenery' || role === 'background';

/** A skinned mesh stands as it is posed at the start. */
function inWorld(nodes: RoleNode[], scene: Scene, { worlds }: Timeline): PlacedNode[] {
  const hasSkins = nodes.some(({ frame }) => frame.skin);
  const posed = new Map(hasSkins ? flattenScene(scene, worlds).map(({ node, primitives }) => [node, primitives]) : []);
  return nodes.map((item) => {
    const { mesh, skin } = item.frame;
    const primitives = skin && posed.get(item.frame)?.map((part) => ({ ...part, influences: undefined }));
    if (mesh && primitives) return { ...item, mesh: { ...mesh, primitives }, matrix: identityMatrix() };
    return { ...item, mesh, matrix: worlds.get(item.frame) as Mat4 };
  });
}

/** Gives back the vertex colours that Blender has mixed up. */
function withOwnColors(members: PlacedNode[], meshes: FormerMeshes, { report }: StageJob): PlacedNode[] {
  const restored = new Map<Mesh, Mesh>();
  return members.map((member) => {
    const { node, mesh, kept } = member;
    if (!mesh?.primitives.some(({ colors }) => colors.length > 0)) return member;
    const restore = (): Mesh => {
      const { storedName, name } = modelExtrasOf(node, new Reporter());
      const former = meshes(kept.name ?? storedName ?? name ?? mesh.name);
      const primitives = former && unshuffled(mesh.primitives, former);
      if (primitives) report.add(STAGE.COLORS_RESTORED, `${quote(node.name)} keeps its vertex colours.`);
      return primitives ? { ...mesh, primitives } : mesh;
    };
    return { ...member, mesh: getOrCreate(restored, mesh, restore) };
  });
}

/** Without extras, a mesh is an instance if its model was drawn as one and in no other way. */
function withInstances(members: PlacedNode[], groups: StageGroup[]): PlacedNode[] {
  const parts = new Set(groups.flatMap((group) => group.parts.map(({ name }) => name)));
  const instances = groups.flatMap((group) => group.instances ?? []).filter(({ name }) => !parts.has(name));
  return members.map((member) => {
    const { role, kept, mesh } = member;
    const isInstance =
      role === 'part' && !kept.role && mesh && instances.some(({ name }) => isNameKept(mesh.name, name));
    return isInstance ? { ...member, role: 'instance' } : member;
  });
}

function requireNode(nodes: RoleNode[], kind: 'starts' | 'goals'): void {
  if (nodes.some(({ role }) => role === kind)) return;
  throw new RelicmeshError(STAGE.NODE_NEEDED, `The scene has no node named ${quote(OBJECTS[kind].name)}.`);
}

function loopFor(former: Loop, { timeline: { stageSeconds }, job }: BuildContext): Loop {
  const length = lengthOfLoop(former);
  const { firstSecond, lastSecond } = former;
  if (length > 0 && [0, length].includes(stageSeconds)) return { firstSecond, lastSecond };
  const seconds = stageSeconds || lengthOfLoop(blankStage());
  job.report.add(STAGE.LOOP_SET, `The loop lasts ${plural(seconds, 'second')}.`);
  return { firstSecond: 0, lastSecond: seconds };
}

/** A scene with no scenery at all keeps that of the stage which it came from or replaces, so that there is a sky. */
function sceneryFor(members: PlacedNode[], former: StageDocument, context: BuildContext): Partial<StageDocument> {
  const { options, report } = context.job;
  if (options.scenery === false) return { fixedScenery: [], tiltingScenery: [] };
  const pieces = members.filter(({ role }) => role === 'scenery');
  if (members.some(isScenery)) return buildScenery(pieces, former, context);
  const count = sceneryOf(former).length;
  report.add(STAGE.SCENERY_KEPT, `The scene has no scenery; the stage keeps ${plural(count, 'piece')}.`, { count });
  return {};
}

/** Whether a scene has something that only the second game's records can say. */
function needsSecondGameRecords(scene: Scene, nodes: RoleNode[], formers: StageGroup[]): boolean {
  return (
    nodes.some(({ role, tag }) => isDevice(role) || role === 'instance' || (role === 'group' && tag)) ||
    allNodes(scene).some((node) => needsSecondGame(propertiesOf(node)) || isNamedSeesaw(node, formers))
  );
}

/** What only the second game's header has. A new stage keeps the fog of the one that it replaces only with its scenery. */
function secondGameDataOf(
  stage: StageDocument,
  before: FormerStage,
  plans: GroupPlan[],
  fog: Partial<Fog>,
  keepsFog: boolean,
): SecondGameStage {
  const own = stage.smb2 as SecondGameStage;
  const { mirrorPlane } = own;
  const group = plans.findIndex(({ former }) => former && former === before.groups[mirrorPlane?.group ?? -1]);
  return {
    ...withFog(keepsFog ? own : withFog(own, { type: 'none' }), fog),
    mirrorPlane: mirrorPlane && {
      ...mirrorPlane,
      group: mirrorPlane.group < 0 ? mirrorPlane.group : Math.max(0, group),
    },
    unknown6c: stage.starts.length === before.stage.starts.length ? own.unknown6c : stage.starts.length,
  };
}

/** The second game's records can say all that the first's can, so a scene that needs them is built as those and then ported. */
export function sceneToStage(
  scene: Scene,
  { origin, replaced, meshes, fog }: FormerStages,
  target: StageGame,
  job: StageJob,
): BuiltStage {
  const { report } = job;
  const nodes = roleNodesOf(scene, target, report);
  const isNew = !origin && !nodes.some(({ role, tag }) => role === 'group' && !tag);
  requireNode(nodes, 'starts');
  if (isNew && !nodes.some(({ role }) => role === 'party')) requireNode(nodes, 'goals');
  checkPartCount(nodes.filter(({ role, frame }) => role === 'part' && frame.mesh).length, target);
  spendOnMeshes(
    nodes.filter(({ role }) => role === 'collision').map(({ frame }) => frame.mesh),
    job.budget,
  );
  const settings = settingsOfScene(scene, fog, report);
  const source = origin ?? replaced ?? blankStage();
  const hasFog = (settings.fog.type ?? 'none') !== 'none';
  const game =
    source.smb2 || hasFog || needsSecondGameRecords(scene, nodes, isNew ? [] : source.groups) ? 'smb2' : target;
  const former = gameOf(source) === game ? source : toSecondGame(source, job);
  const before = {
    stage: former,
    groups: isNew ? [] : former.groups,
    motions: motionsOf(former),
    loneMirrors: loneMirrorsOf(source),
  };

  const onStage = nodes.filter((item) => !isScenery(item) && item.role !== 'starts').map(({ frame }) => frame);
  const timeline = new Timeline(scene, onStage, game === 'smb1', (clip, node) =>
    report.add(STAGE.EDIT_IGNORED, `An earlier clip than ${quote(clip.name)} moves ${quote(node.name)}, and counts.`),
  );
  const hasHelpers = nodes.some(
    ({ role }) => ['collision', 'fallOutHeight'].includes(role) || (isObject(role) && OBJECTS[role].bounds),
  );
  const isPort = origin !== undefined && gameOf(origin) !== target;
  const context: BuildContext = { job, game, target, timeline, models: new StageModels(job, isPort), hasHelpers };
  const members = withOwnColors(withInstances(inWorld(nodes, scene, timeline), before.groups), meshes, job);
  for (const member of members)
    if (isObject(member.role) && !OBJECTS[member.role].bounds) context.models.addObject(member);

  const loop =
    game === 'smb1' ? loopFor(former, context) : { firstSecond: former.firstSecond, lastSecond: former.lastSecond };
  const [plans, groupNodes] = planGroups(scene, members, before.groups, context);
  const drawn = new Map(plans.map((plan) => [plan.former, plan.kept.drawn]));
  const parts = new FormerParts(before.groups, drawn, meshes, before.loneMirrors, members, context.models, job);
  const groups = plans.map((plan, number) => buildGroup(plan, number, loop, before, parts, context));
  const starts = objectsOf('starts', members, isNew ? [] : former.starts, game) as StagePlace[];
  const stage = {
    ...former,
    ...loop,
    starts,
    groups,
    ...sceneryFor(members, former, context),
    ...partyDataOf(members, former, report),
  };
  if (game === 'smb2') {
    linkSwitches(groups, plans, groupNodes, report);
    linkWormholes(
      groups,
      plans,
      before.groups.flatMap(({ wormholes = [] }) => wormholes),
      report,
    );
    const keepsFog = !isNew || stage.fixedScenery === former.fixedScenery;
    stage.smb2 = secondGameDataOf(stage, before, plans, settings.fog, keepsFog);
  }
  stage.fallOutY = fallOutHeightOf(stage, members, settings.fallOutY, isNew, report);

  // Until the models are finished, only the records that name something else have their names.
  const models = context.models.finish(
    namedRecordsOf(stage)
      .map(({ name }) => name)
      .filter(Boolean),
  );
  if (!source.smb2)
    for (const [number, group] of groups.entries()) group.nameTable = nameTableOf(group, plans[number].former);
  const ported = game === target ? stage : toFirstGame(stage, job);
  checkCounts(ported, origin);
  return { stage: ported, models, nodes: nodes.map(({ node }) => node) };
}
