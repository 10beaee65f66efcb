// What would keep a stage from being played.
import { quote, Reporter } from '../../../../core/diagnostics.js';
import { type Mat4, transformPoint } from '../../../../core/math/matrix.js';
import { cross, subtract, type Vec3 } from '../../../../core/math/vector.js';
import { textOfName } from '../../../../formats/gma/rules/names.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { isShown, sceneryOf } from '../../../../formats/gma/stage/document/layout.js';
import type { StageDocument, StageGroup } from '../../../../formats/gma/stage/document/types.js';
import type { StageJob } from '../../options.js';
import { carrying, motionsOf, startPoseOf } from '../rules/clocks.js';
import { cornersOf } from '../rules/collision.js';
import { checkCounts } from '../rules/limits.js';
import { placeOfObject } from '../rules/objects.js';
import { matrixOf } from '../rules/places.js';
import type { Corners } from '../rules/shapes.js';
import { trianglesOf } from '../rules/shapes.js';
import { ModelLookup } from '../to-scene/model-lookup.js';
import { unitVolume } from '../to-scene/volumes.js';

const BALL_RADIUS = 0.5;
const WORMHOLE_SIZE = 4;
const MOST_CHECKED_STARTS = 16;
/** The makers' tools hide a solid model by starting its name so. */
const HIDDEN_PREFIX = '__';

const shown = (position: Vec3): string => position.map((value) => Number(value.toFixed(2))).join(', ');

/** Whether a ball that falls from `centre` meets the triangle's front. */
function catches([a, b, c]: Corners, centre: Vec3): boolean {
  const normal = cross(subtract(b, a), subtract(c, a));
  if (!(normal[1] > 0) || Math.min(a[1], b[1], c[1]) > centre[1] + BALL_RADIUS) return false;
  const [x, , z] = centre;
  const isInBox = [0, 2].every(
    (axis) =>
      Math.min(a[axis], b[axis], c[axis]) - BALL_RADIUS <= centre[axis] &&
      Math.max(a[axis], b[axis], c[axis]) + BALL_RADIUS >= centre[axis],
  );
  const isInside = (from: Vec3, to: Vec3): boolean =>
    (to[2] - from[2]) * (x - from[0]) - (to[0] - from[0]) * (z - from[2]) >=
    -BALL_RADIUS * Math.hypot(to[0] - from[0], to[2] - from[2]);
  return isInBox && isInside(a, b) && isInside(b, c) && isInside(c, a);
}

function isBelow(group: StageGroup, toWorld: Mat4, centre: Vec3): boolean {
  const moved = (corners: Corners): Corners => corners.map((corner) => transformPoint(toWorld, corner)) as Corners;
  const volumes = (['cones', 'spheres', 'cylinders'] as const).flatMap((kind) =>
    group[kind].flatMap((item) => {
      const matrix = matrixOf(placeOfObject(kind, item));
      return trianglesOf([unitVolume(kind)]).map(
        (corners) => corners.map((corner) => transformPoint(matrix, corner)) as Corners,
      );
    }),
  );
  const isOverWormhole = ({ position }: { position: Vec3 }): boolean => {
    const [x, y, z] = subtract(centre, transformPoint(toWorld, position));
    return y > 0 && Math.hypot(x, z) < WORMHOLE_SIZE;
  };
  return (
    (group.wormholes ?? []).some(isOverWormhole) ||
    [...group.triangles.map(cornersOf), ...volumes].some((corners) => catches(moved(corners), centre))
  );
}

function checkStarts(stage: StageDocument, { report }: StageJob): void {
  const placed = [...motionsOf(stage)].map(([group, motion]) => ({
    group,
    toWorld: carrying(group, startPoseOf(group, motion)),
  }));
  for (const { position } of stage.starts.slice(0, MOST_CHECKED_STARTS))
    if (!placed.some(({ group, toWorld }) => isBelow(group, toWorld, position)))
      report.add(STAGE.START_OVER_NOTHING, `The start at ${shown(position)} has no floor below it.`);
}

function checkLinks({ groups }: StageDocument, { report }: StageJob): void {
  const ids = new Set(groups.slice(1).map(({ id }) => id));
  for (const { switches = [], wormholes = [] } of groups) {
    for (const { id, position } of switches)
      if (!ids.has(id))
        report.add(STAGE.SWITCH_WITHOUT_GROUP, `No group has the id ${id} of the switch at ${shown(position)}.`);
    for (const { to, position } of wormholes)
      if (to === undefined)
        report.add(STAGE.WORMHOLE_WITHOUT_END, `The wormhole at ${shown(position)} leads to no wormhole.`);
  }
}

/** Where a file is absent, that is the fault, and its names are not judged. */
async function checkNames(stage: StageDocument, job: StageJob): Promise<void> {
  const scenery = sceneryOf(stage).filter(isShown);
  const lookup = await ModelLookup.open(stage, scenery, { ...job, report: new Reporter() });
  const [own, background] = [lookup.files[0], lookup.files.at(-2)];
  const ofGroups = stage.groups.flatMap(({ parts, mirrors, instances = [] }) => [...parts, ...mirrors, ...instances]);
  const records = own ? [...ofGroups, ...(background ? scenery : [])] : [];
  for (const name of new Set(records.map((record) => record.name)))
    if (!name.startsWith(HIDDEN_PREFIX) && !lookup.named(name))
      job.report.add(STAGE.MODEL_ABSENT, `No GMA has ${quote(textOfName(name, job))}.`);
}

export async function checkStage(stage: StageDocument, job: StageJob): Promise<void> {
  checkStarts(stage, job);
  checkLinks(stage, job);
  // A fifth of the first game's own parts have no model, so there the conversion's note is enough.
  if (stage.smb2) await checkNames(stage, job);
  checkCounts(stage);
}
