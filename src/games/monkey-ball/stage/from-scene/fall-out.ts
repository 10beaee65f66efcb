// The height below which the ball is out.
import type { Reporter } from '../../../../core/diagnostics.js';
import { transformPoint } from '../../../../core/math/matrix.js';
import { lengthOf, subtract, type Vec3 } from '../../../../core/math/vector.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { StageDocument, StageGroup } from '../../../../formats/gma/stage/document/types.js';
import { boundsOf } from '../../../../scene/geometry/vertices.js';
import { carrying, motionsOf, SEESAW } from '../rules/clocks.js';
import { collisionPrimitive } from '../rules/collision.js';
import { frameCount, type Motion, mayMove, poseAtFrame } from '../rules/motion.js';
import type { PlacedNode } from './build-context.js';

/** How far below its lowest floor a new stage has its fall-out height. */
const FALL_OUT_DEPTH = 3;
/** What BlendToSMBStage2 takes for a scene that has no height of its own. */
const ADD_ON_HEIGHT = -10;
const FRAMES_BETWEEN_SAMPLES = 6;

/** The lowest that the box around a group's collision gets. */
function depthOf(group: StageGroup, motion: Motion): number {
  if (group.triangles.length === 0) return Infinity;
  const { min, max } = boundsOf(collisionPrimitive(group.triangles).positions);
  const corners = Array.from(
    { length: 8 },
    (_, bits) => min.map((low, axis) => ((bits >> axis) & 1 ? max[axis] : low)) as Vec3,
  );
  let lowest = Infinity;
  for (let frame = 0; frame <= (mayMove(motion) ? frameCount(motion) : 0); frame += FRAMES_BETWEEN_SAMPLES) {
    const matrix = carrying(group, poseAtFrame(motion, frame));
    lowest = Math.min(lowest, ...corners.map((corner) => transformPoint(matrix, corner)[1]));
  }
  const dip =
    group.flags === SEESAW ? Math.max(...corners.map((corner) => lengthOf(subtract(corner, group.position)))) : 0;
  return lowest - dip;
}

/** `stated` is the scene's property, and counts where no node gives the height. */
export function fallOutHeightOf(
  stage: StageDocument,
  members: PlacedNode[],
  stated: number | undefined,
  isNew: boolean,
  report: Reporter,
): number {
  const ends = members.filter(({ role }) => role === 'starts' || role === 'goals');
  const usual = isNew && ends.some(({ role, tag }) => role === 'starts' && tag) ? ADD_ON_HEIGHT : undefined;
  const marked = members.find(({ role }) => role === 'fallOutHeight')?.matrix[13] ?? stated;
  if (marked === undefined && isNew) {
    const depths = [...[...motionsOf(stage)].map((each) => depthOf(...each)), ...ends.map(({ matrix }) => matrix[13])];
    const lowest = depths.reduce((a, b) => Math.min(a, b));
    // The add-on's height is no use to a stage that reaches below it.
    return usual !== undefined && usual < lowest ? usual : lowest - FALL_OUT_DEPTH;
  }
  const height = marked === undefined || Math.abs(marked - stage.fallOutY) < 1e-4 ? stage.fallOutY : marked;
  // A goal that moves may start below and rise.
  if ([...stage.starts, ...stage.groups[0].goals].some(({ position }) => position[1] + 1 < height))
    report.add(STAGE.OUT_OF_REACH, `A start or a goal lies below the height of ${height.toFixed(2)}.`);
  return height;
}
