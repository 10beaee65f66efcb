// What the steps that build a stage share.
import { decompose } from '../../../../core/math/decompose.js';
import { compose, identityMatrix, type Mat4, matrixFromAxes, multiply } from '../../../../core/math/matrix.js';
import { subtract, type Vec3 } from '../../../../core/math/vector.js';
import type { StagePlace } from '../../../../formats/gma/stage/document/types.js';
import { boundsOf, extremesOf } from '../../../../scene/geometry/vertices.js';
import type { Mesh } from '../../../../scene/types.js';
import type { StageJob } from '../../options.js';
import type { StageGame } from '../rules/games.js';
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
import { isDevice, type RoleNode } from './roles.js';
import type { Timeline } from './timeline.js';

export interface BuildContext {
  job: StageJob;
  /** The game whose records are built, and the one that they are ported to afterwards if that is another. */
  game: StageGame;
  target: StageGame;
  timeline: Timeline;
  models: StageModels;
  /** False for a scene that was made with --no-helpers, in which their absence is no edit. */
  hasHelpers: boolean;
}

/** A node in the space that its record is stored in. */
export interface PlacedNode extends RoleNode {
  mesh?: Mesh;
  matrix: Mat4;
}

/** Angles are rounded to a step, and the record was rounded before. */
export const ANGLE_SLACK = 2;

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

/** The add-on takes the radius of a round volume from its scale along X, and ignores any mesh. */
function shapeOf(kind: ObjectKind, { mesh, matrix, tag }: PlacedNode): Mat4 {
  if (!tag) return multiply(matrix, fromUnitShape(kind, mesh));
  if (!OBJECTS[kind].bounds || kind === 'fallOutBoxes') return matrix;
  const { scale, ...pose } = decompose(matrix);
  const radius = Math.abs(scale[0]);
  return compose({ ...pose, scale: [radius, kind === 'spheres' ? radius : scale[1], radius] });
}

function withShadow(goal: StagePlace, { given, kept }: PlacedNode, isAsItWas: boolean): StagePlace {
  const had = (goal.flags & 0xff) !== 0;
  const casts = given.cast_shadow === undefined ? (kept.shadow ?? (had || !isAsItWas)) : given.cast_shadow !== 0;
  return casts === had ? goal : { ...goal, flags: (goal.flags & 0xff00) | Number(casts) };
}

/** One for each member of that role, in their order. */
export function objectsOf(
  kind: ObjectKind,
  members: PlacedNode[],
  formers: StageObject[],
  game: StageGame,
): StageObject[] {
  return members
    .filter(({ role }) => role === kind)
    .map((member, place) => {
      const { node, kept, tag } = member;
      const { number = place, flags = 0 } = kept.role === kind ? kept : {};
      const from = (former?: StageObject): StageObject =>
        objectAt(kind, shapeOf(kind, member), tag ? (tag.sort ?? '') : node.name, flags, former);
      // Without extras, only its place tells which record, and so which link, a switch or a wormhole had.
      const unmoved = isDevice(kind) && !kept.role ? formers.find((former) => from(former) === former) : undefined;
      const made = unmoved ?? from(formers[number]);
      // A copy, since links are written into it.
      return kind === 'goals' && game === 'smb2'
        ? withShadow(made as StagePlace, member, made === formers[number])
        : { ...made };
    });
}
