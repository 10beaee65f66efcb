// What a group's ball rolls on: the user's own helper, the records that it had, or what it draws.
import { sumOf } from '../../../../core/collections.js';
import { plural, quote } from '../../../../core/diagnostics.js';
import type { Mat4 } from '../../../../core/math/matrix.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { StageCollision, StageTriangle } from '../../../../formats/gma/stage/document/types.js';
import { createPrimitive } from '../../../../scene/create.js';
import { transformPrimitive } from '../../../../scene/geometry/bake.js';
import { triangleCount } from '../../../../scene/geometry/vertices.js';
import type { Primitive } from '../../../../scene/types.js';
import { collisionPrimitive, triangleOf, withGrid } from '../rules/collision.js';
import { checkTriangleCount } from '../rules/limits.js';
import { isAlike, isUnmoved } from '../rules/places.js';
import { identify, shapeChecksum, trianglesOf } from '../rules/shapes.js';
import type { BuildContext, Member } from './build-context.js';

/** What a group was before the edit. */
export interface Past {
  name: string;
  collision?: StageCollision;
  /** The checksums of its drawn parts. */
  drawn?: number[];
  /** How its records have to move, if the group has been moved as a whole and has no keys. */
  shift: Mat4;
}

interface Surface {
  primitives: Primitive[];
  matrix: Mat4;
}

/** Light that is added to what lies behind it is nothing to stand on. */
function surfacesOf(members: Member[]): Surface[] {
  return members.map(({ mesh, matrix, role }) => ({
    primitives: mesh?.primitives.filter(({ material }) => role === 'collision' || !material?.additive) ?? [],
    matrix,
  }));
}

/** A triangle that was there before keeps its record; or its flags, if it has been moved with its node. */
function solidsOf(surfaces: Surface[], formers: StageTriangle[]): StageTriangle[] {
  const known = new Map(
    trianglesOf([collisionPrimitive(formers)]).map((corners, i) => [identify(corners)?.key, formers[i]]),
  );
  known.delete(undefined);
  return surfaces.flatMap(({ primitives, matrix }) => {
    const bare = primitives.map(({ positions, indices }) => createPrimitive(positions, indices));
    const placed = trianglesOf(bare.map((part) => transformPrimitive(part, matrix)));
    const isInPlace = isUnmoved(matrix);
    return trianglesOf(bare).flatMap((corners, i) => {
      const former = known.size > 0 ? known.get(identify(corners)?.key) : undefined;
      return (isInPlace && former) || (triangleOf(placed[i], former?.flags) ?? []);
    });
  });
}

/** The parts that are new; or undefined if one has been moved, reshaped or removed. */
function addedParts(parts: Member[], { drawn, shift }: Past, { models }: BuildContext): Member[] | undefined {
  const missing = [...(drawn ?? [])];
  const added = parts.filter(({ mesh, matrix }) => {
    const place = mesh && isAlike(shift, matrix) ? missing.indexOf(models.checksumOf(mesh)) : -1;
    return place < 0 || missing.splice(place, 1).length === 0;
  });
  return missing.length === 0 && (drawn || parts.length === 0) ? added : undefined;
}

export function collisionOf(members: Member[], past: Past, shop: BuildContext): StageCollision {
  const withMesh = (role: string): Member[] => members.filter((member) => member.mesh && member.role === role);
  const formers = past.collision?.triangles ?? [];
  const asBefore: Surface = { primitives: [collisionPrimitive(formers)], matrix: past.shift };
  const build = (surfaces: Surface[], source: string, kept: StageTriangle[] = []): StageCollision => {
    const count = sumOf(surfaces, ({ primitives }) => sumOf(primitives, triangleCount));
    checkTriangleCount(quote(past.name), kept.length + count);
    const triangles = [...kept, ...solidsOf(surfaces, formers)];
    const counts = `${plural(triangles.length, 'triangle')}${formers.length > 0 ? ` in place of ${formers.length}` : ''}`;
    if (count + formers.length > 0)
      shop.job.report.add(STAGE.COLLISION_BUILT, `${quote(past.name)} has ${counts}, ${source}.`);
    return withGrid(triangles);
  };

  const helpers = withMesh('collision');
  const isUnedited = ({ mesh, matrix }: Member): boolean =>
    isAlike(past.shift, matrix) && shapeChecksum(mesh?.primitives ?? []) === shapeChecksum(asBefore.primitives);
  if (helpers.length > 1 || !helpers.every(isUnedited)) return build(surfacesOf(helpers), 'from its collision helper');
  const parts = withMesh('part');
  const isDeleted = helpers.length === 0 && formers.length > 0 && shop.hasHelpers;
  const added = isDeleted ? undefined : addedParts(parts, past, shop);
  if (!added) return build(surfacesOf(parts), 'from what it draws');
  if (!isUnmoved(past.shift)) return build([asBefore, ...surfacesOf(added)], 'moved along with it');
  if (added.length > 0) return build(surfacesOf(added), 'with those of its new parts', formers);
  return past.collision ?? withGrid([]);
}
