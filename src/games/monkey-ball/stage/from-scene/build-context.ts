// What the steps that build a stage share.
import { identityMatrix, type Mat4, matrixFromAxes, multiply } from '../../../../core/math/matrix.js';
import { subtract, type Vec3 } from '../../../../core/math/vector.js';
import { boundsOf, extremesOf } from '../../../../scene/geometry/vertices.js';
import type { Mesh } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import {
  makeObject,
  nameOfObject,
  OBJECTS,
  type ObjectKind,
  placeOfObject,
  type StageObject,
} from '../rules/objects.js';
import { isAlike, matrixOf } from '../rules/places.js';
import type { StageModels } from './models.js';
import type { Actor } from './roles.js';
import type { Timeline } from './timeline.js';

export interface BuildContext {
  job: StageJob;
  timeline: Timeline;
  models: StageModels;
  /** False for a scene that was made with --no-helpers, in which their absence is no edit. */
  hasHelpers: boolean;
}

/** An actor in the space that its record is stored in. */
export interface Member extends Actor {
  mesh?: Mesh;
  matrix: Mat4;
}

/** Angles are rounded to a step, and the record was rounded before. */
const ANGLE_SLACK = 2;

/** A volume is as large as its mesh, into which an editor may have put the node's scale. */
function fromUnitShape(kind: ObjectKind, mesh: Mesh | undefined): Mat4 {
  const { bounds } = OBJECTS[kind];
  if (!bounds || !mesh) return identityMatrix();
  const { min, max } = boundsOf(extremesOf(mesh.primitives.map(({ positions }) => positions)));
  const [x, y, z] = subtract(max, min).map((size, axis) => size / (bounds[1][axis] - bounds[0][axis]));
  const corner: Vec3 = [x * bounds[0][0], y * bounds[0][1], z * bounds[0][2]];
  return matrixFromAxes([x, 0, 0], [0, y, 0], [0, 0, z], subtract(min, corner));
}

/** `former` itself, where the node still says the same. */
export function objectAt(
  kind: ObjectKind,
  matrix: Mat4,
  name: string,
  flags: number,
  former?: StageObject,
): StageObject {
  const made = makeObject(kind, matrix, name, flags);
  if (!former || nameOfObject(kind, former) !== nameOfObject(kind, made)) return made;
  const stored = matrixOf(placeOfObject(kind, former));
  return [matrix, matrixOf(placeOfObject(kind, made))].some((now) => isAlike(stored, now, ANGLE_SLACK)) ? former : made;
}

export function objectsOf(kind: ObjectKind, members: Member[], formers: StageObject[]): StageObject[] {
  return members
    .filter(({ role }) => role === kind)
    .map(({ node, mesh, matrix, kept }, place) => {
      const { number = place, flags = 0 } = kept.role === kind ? kept : {};
      return objectAt(kind, multiply(matrix, fromUnitShape(kind, mesh)), node.name, flags, formers[number]);
    });
}
