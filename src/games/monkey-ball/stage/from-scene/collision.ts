// What a group's ball rolls on: the triangles that it had or that its helpers have, following its parts.
import { sumOf } from '../../../../core/collections.js';
import { plural, quote } from '../../../../core/diagnostics.js';
import { determinant, type Mat4, transformPoint } from '../../../../core/math/matrix.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import type { StageCollision, StageGroup, StageTriangle } from '../../../../formats/gma/stage/document/types.js';
import { triangleCount } from '../../../../scene/geometry/vertices.js';
import type { Mesh, Primitive } from '../../../../scene/types.js';
import { collisionPrimitive, cornersOf, triangleOf, withGrid } from '../rules/collision.js';
import { checkTriangleCount } from '../rules/limits.js';
import type { Solid } from '../rules/part-collision.js';
import { isAlike, isUnmoved } from '../rules/places.js';
import { type Corners, identify, shapeChecksum, trianglesOf } from '../rules/shapes.js';
import type { BuildContext, PlacedNode } from './build-context.js';
import type { FormerPart, FormerParts } from './former-parts.js';

/** What a group was before the edit. */
export interface FormerGroup {
  name: string;
  group?: StageGroup;
  parts: FormerParts;
  /** How its records have to move, if the group has been moved as a whole and has no keys. */
  shift: Mat4;
  /** For triangles that come from no former one. */
  newFlags?: number;
}

/** Solids that move as one. Their sources are among `records`. */
interface Surface {
  solids: Solid[];
  matrix: Mat4;
  records?: StageTriangle[];
}

/** A triangle that is as it was keeps its record, and one that comes from another keeps that one's flags. */
function recordsOf({ solids, matrix, records }: Surface, newFlags?: number): StageTriangle[] {
  const isInPlace = isUnmoved(matrix);
  const isMirrored = determinant(matrix) < 0;
  return solids.flatMap(({ corners, source = -1 }) => {
    const former = records?.[source];
    if (former && isInPlace && isSameTriangle(corners, cornersOf(former))) return former;
    const [a, b, c] = corners.map((corner) => transformPoint(matrix, corner));
    return triangleOf(isMirrored ? [a, c, b] : [a, b, c], former?.flags ?? newFlags) ?? [];
  });
}

const keyOf = (corners: Corners): string | undefined =>
  identify(corners.map((corner) => corner.map(Math.fround)) as Corners)?.key;
const isSameTriangle = (a: Corners, b: Corners): boolean => keyOf(a) === keyOf(b);

function drawnSurface(primitives: Primitive[], matrix: Mat4, { name, group }: FormerGroup): Surface {
  checkTriangleCount(quote(name), sumOf(primitives, triangleCount));
  const records = group?.triangles ?? [];
  const sources = new Map(primitives.length > 0 ? records.map((record, i) => [keyOf(cornersOf(record)), i]) : []);
  sources.delete(undefined);
  const solids = trianglesOf(primitives).map((corners) => ({
    corners,
    source: sources.size > 0 ? sources.get(keyOf(corners)) : undefined,
  }));
  return { solids, matrix, records };
}

/**
 * Takes the collision of moved, reshaped and deleted parts out of `base`, and adds that of the nodes as they are.
 * `isByHand` says that `base` is from edited helpers: these decide for new parts, and for those whose triangles they change.
 */
function following(base: Surface[], members: PlacedNode[], isByHand: boolean, past: FormerGroup): Surface[] {
  const { group, parts, shift } = past;
  const untouched = new Set<FormerPart>();
  const edited: [PlacedNode, FormerPart | undefined][] = [];
  for (const member of members) {
    const origin = parts.originOf(member, group);
    const isInPlace = origin && origin.group === group && isAlike(shift, member.matrix);
    if (isInPlace && parts.isUnedited(member, origin)) untouched.add(origin);
    else edited.push([member, origin]);
  }
  const inPlace = base.filter(({ matrix }) => isAlike(shift, matrix));
  const present = new Set(inPlace.flatMap(({ solids }) => solids.map(({ source }) => source)));
  const follows = (part: FormerPart): boolean =>
    part.group !== group || parts.solidsOf(part).every(({ source }) => present.has(source));
  const leaving = parts.of(group).filter((part) => !untouched.has(part) && follows(part));
  const gone = new Set(leaving.flatMap((part) => parts.solidsOf(part).map(({ source }) => source)));
  // A triangle that lay across several parts leaves pieces on those that stay.
  const staying = gone.size > 0 ? parts.of(group).filter((part) => !leaving.includes(part)) : [];
  const pieces = staying.flatMap((part) => parts.solidsOf(part).filter(({ source }) => gone.has(source)));
  return [
    ...base.map((surface) =>
      inPlace.includes(surface)
        ? { ...surface, solids: surface.solids.filter(({ source }) => !gone.has(source)) }
        : surface,
    ),
    { solids: pieces, matrix: shift, records: group?.triangles },
    ...edited.flatMap(([member, origin]): Surface | [] => {
      const { matrix } = member;
      if (!origin) return isByHand ? [] : drawnSurface(parts.drawnSolids(member, origin), matrix, past);
      if (!follows(origin)) return [];
      return { solids: parts.followingSolids(member, origin), matrix, records: origin.group.triangles };
    }),
  ];
}

function surfacesOf(members: PlacedNode[], past: FormerGroup, { hasHelpers }: BuildContext): [Surface[], how: string] {
  const { group, parts, shift } = past;
  const withMesh = (role: string): PlacedNode[] => members.filter((member) => member.mesh && member.role === role);
  const records = group?.triangles ?? [];
  const helpers = withMesh('collision');
  if (helpers.length === 0 && records.length > 0 && hasHelpers) {
    const drawnOf = (member: PlacedNode): Surface =>
      drawnSurface(parts.drawnSolids(member, parts.originOf(member, group)), member.matrix, past);
    return [withMesh('part').map(drawnOf), 'from what it draws'];
  }
  const checksum = shapeChecksum([collisionPrimitive(records)]);
  const unedited = helpers.find(
    ({ mesh, matrix }) => isAlike(shift, matrix) && shapeChecksum((mesh as Mesh).primitives) === checksum,
  );
  const base = helpers
    .filter((helper) => helper !== unedited)
    .map(({ mesh, matrix }) => drawnSurface((mesh as Mesh).primitives, matrix, past));
  const isByHand = helpers.length > 0 && !unedited;
  const solids = records.map((record, source) => ({ corners: cornersOf(record), source }));
  if (!isByHand) base.unshift({ solids, matrix: shift, records });
  return [
    following(base, withMesh('part'), isByHand, past),
    isByHand ? 'from its collision helper' : 'following its parts',
  ];
}

export function collisionOf(
  members: PlacedNode[],
  past: FormerGroup,
  context: BuildContext,
): StageCollision & Pick<StageGroup, 'bounds'> {
  const { name, group } = past;
  const formers = group?.triangles ?? [];
  const [surfaces, how] = surfacesOf(members, past, context);
  checkTriangleCount(
    quote(name),
    sumOf(surfaces, ({ solids }) => solids.length),
  );
  const triangles = surfaces.flatMap((surface) => recordsOf(surface, past.newFlags));
  const kept = new Set(triangles);
  if (triangles.length === formers.length && formers.every((former) => kept.has(former))) return group ?? withGrid([]);
  const counts = `${plural(triangles.length, 'triangle')}${formers.length > 0 ? ` in place of ${formers.length}` : ''}`;
  context.job.report.add(STAGE.COLLISION_BUILT, `${quote(name)} has ${counts}, ${how}.`);
  // The second game would skip whatever lies outside the old bounds.
  return { ...withGrid(triangles), bounds: undefined };
}
