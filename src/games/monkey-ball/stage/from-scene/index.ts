// A scene as a stage definition, with the models that its GMA has to hold.
import { getOrCreate } from '../../../../core/collections.js';
import { plural, quote, RelicmeshError, Reporter } from '../../../../core/diagnostics.js';
import { compose, identityMatrix, type Mat4, multiply, transformPoint } from '../../../../core/math/matrix.js';
import type { Vec3 } from '../../../../core/math/vector.js';
import { modelExtrasOf } from '../../../../formats/gma/extras.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { blankStage, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument, StageGroup, StagePlace } from '../../../../formats/gma/stage/document/types.js';
import { spendOnMeshes } from '../../../../scene/cost.js';
import { flattenScene } from '../../../../scene/geometry/bake.js';
import { boundsOf } from '../../../../scene/geometry/vertices.js';
import type { Mesh, Scene, SceneNode } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import { collisionPrimitive } from '../rules/collision.js';
import type { FormerMeshes } from '../rules/former-meshes.js';
import { checkCounts, checkPartCount } from '../rules/limits.js';
import { frameCount, type Loop, lengthOfLoop, mayMove, motionOfGroup, poseAtFrame } from '../rules/motion.js';
import { OBJECTS } from '../rules/objects.js';
import { inverseOf, matrixOf } from '../rules/places.js';
import { type BuildContext, type Member, objectsOf } from './build-context.js';
import { unshuffled } from './colors.js';
import { FormerParts } from './former-parts.js';
import { buildGroup, nameTableOf, planGroups } from './groups.js';
import { type OwnModel, StageModels } from './models.js';
import { type Actor, actorsOf, isObject } from './roles.js';
import { buildScenery } from './scenery.js';
import { Timeline } from './timeline.js';

/** How far below its lowest floor a new stage gives the ball up. */
const FALL_OUT_DEPTH = 3;
const FRAMES_BETWEEN_SOUNDINGS = 6;

export interface BuiltStage {
  stage: StageDocument;
  models: OwnModel[];
  /** The nodes that mean something to it. */
  nodes: SceneNode[];
}

/** The definitions that a scene may take after. */
export interface Ancestry {
  /** The one in its extras. */
  origin?: StageDocument;
  /** The one that is being replaced. */
  replaced?: StageDocument;
  meshes: FormerMeshes;
}

const isScenery = ({ role }: Actor): boolean => role === 'scenery' || role === 'background';

/** A skinned mesh stands as it is posed at the start. */
function inWorld(actors: Actor[], scene: Scene, { worlds }: Timeline): Member[] {
  const hasSkins = actors.some(({ frame }) => frame.skin);
  const posed = new Map(hasSkins ? flattenScene(scene, worlds).map(({ node, primitives }) => [node, primitives]) : []);
  return actors.map((actor) => {
    const { mesh, skin } = actor.frame;
    const primitives = skin && posed.get(actor.frame)?.map((part) => ({ ...part, influences: undefined }));
    if (mesh && primitives) return { ...actor, mesh: { ...mesh, primitives }, matrix: identityMatrix() };
    return { ...actor, mesh, matrix: worlds.get(actor.frame) as Mat4 };
  });
}

/** Gives back the vertex colours that Blender has mixed up. */
function withOwnColors(members: Member[], meshes: FormerMeshes, { report }: StageJob): Member[] {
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

function requireNode(actors: Actor[], kind: 'starts' | 'goals'): void {
  if (actors.some(({ role }) => role === kind)) return;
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

/** The lowest that the box around a group's collision gets. */
function depthOf(group: StageGroup, loop: Loop): number {
  if (group.triangles.length === 0) return Infinity;
  const { min, max } = boundsOf(collisionPrimitive(group.triangles).positions);
  const corners = Array.from({ length: 8 }, (_, bits) =>
    min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low)),
  );
  const motion = motionOfGroup(group, loop);
  const fromRest = inverseOf(matrixOf(group));
  let lowest = Infinity;
  for (let frame = 0; frame <= (mayMove(motion) ? frameCount(loop) : 0); frame += FRAMES_BETWEEN_SOUNDINGS) {
    const matrix = multiply(compose(poseAtFrame(motion, frame)), fromRest);
    lowest = Math.min(lowest, ...corners.map((corner) => transformPoint(matrix, corner as Vec3)[1]));
  }
  return lowest;
}

function fallOutHeightOf(stage: StageDocument, members: Member[], isNew: boolean, { report }: StageJob): number {
  const marked = members.find(({ role }) => role === 'fallOutHeight')?.matrix[13];
  const ends = members.filter(({ role }) => role === 'starts' || role === 'goals');
  if (marked === undefined && isNew) {
    const depths = [...stage.groups.map((group) => depthOf(group, stage)), ...ends.map(({ matrix }) => matrix[13])];
    return depths.reduce((a, b) => Math.min(a, b)) - FALL_OUT_DEPTH;
  }
  const height = marked === undefined || Math.abs(marked - stage.fallOutY) < 1e-4 ? stage.fallOutY : marked;
  // A goal that moves may start below and rise.
  const fixed = new Set<StagePlace>([...stage.starts, ...stage.groups[0].goals]);
  if ([...fixed].some(({ position }) => position[1] + 1 < height))
    report.add(STAGE.OUT_OF_REACH, `A start or a goal lies below the height of ${height.toFixed(2)}.`);
  return height;
}

/** A scene with no scenery at all keeps that of the stage which it came from or replaces, so that there is a sky. */
function sceneryFor(members: Member[], former: StageDocument, shop: BuildContext): Partial<StageDocument> {
  const { options, report } = shop.job;
  if (options.scenery === false) return { fixedScenery: [], tiltingScenery: [] };
  const pieces = members.filter(({ role }) => role === 'scenery');
  if (members.some(isScenery)) return buildScenery(pieces, former, shop);
  const count = sceneryOf(former).length;
  report.add(STAGE.SCENERY_KEPT, `The scene has no scenery; the stage keeps ${plural(count, 'piece')}.`, { count });
  return {};
}

export function sceneToStage(scene: Scene, { origin, replaced, meshes }: Ancestry, job: StageJob): BuiltStage {
  const { report } = job;
  const actors = actorsOf(scene, report);
  const isNew = !origin && !actors.some(({ role }) => role === 'group');
  requireNode(actors, 'starts');
  if (isNew) requireNode(actors, 'goals');
  checkPartCount(actors.filter(({ role, frame }) => role === 'part' && frame.mesh).length);
  spendOnMeshes(
    actors.filter(({ role }) => role === 'collision').map(({ frame }) => frame.mesh),
    job.budget,
  );
  const onStage = actors.filter((actor) => !isScenery(actor) && actor.role !== 'starts').map(({ frame }) => frame);
  const timeline = new Timeline(scene, onStage, (clip, node) =>
    report.add(STAGE.EDIT_IGNORED, `An earlier clip than ${quote(clip.name)} moves ${quote(node.name)}, and counts.`),
  );
  const hasHelpers = actors.some(
    ({ role }) => ['collision', 'fallOutHeight'].includes(role) || (isObject(role) && OBJECTS[role].bounds),
  );
  const shop: BuildContext = { job, timeline, models: new StageModels(job), hasHelpers };
  const members = withOwnColors(inWorld(actors, scene, timeline), meshes, job);
  for (const member of members)
    if (isObject(member.role) && !OBJECTS[member.role].bounds) shop.models.addObject(member);

  const former = origin ?? replaced ?? blankStage();
  const loop = loopFor(former, shop);
  const plans = planGroups(scene, members, isNew ? [] : former.groups, shop);
  const drawn = new Map(plans.map((plan) => [plan.former, plan.drawn]));
  const parts = new FormerParts(isNew ? [] : former.groups, drawn, meshes, members, shop.models, job);
  const groups = plans.map((plan, number) => buildGroup(plan, number, [former, loop], parts, shop));
  const starts = objectsOf('starts', members, isNew ? [] : former.starts) as StagePlace[];
  const stage = { ...former, ...loop, starts, groups, ...sceneryFor(members, former, shop) };
  stage.fallOutY = fallOutHeightOf(stage, members, isNew, job);
  checkCounts(stage, origin);

  // Until the models are finished, only the records that name something else have their names.
  const named = [...groups.flatMap(({ parts, mirrors }) => [...parts, ...mirrors]), ...sceneryOf(stage)];
  const models = shop.models.finish(named.map(({ name }) => name).filter(Boolean));
  for (const [number, group] of groups.entries()) group.nameTable = nameTableOf(group, plans[number].former);
  return { stage, models, nodes: actors.map(({ node }) => node) };
}
