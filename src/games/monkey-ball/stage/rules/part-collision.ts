// Which of a group's collision belongs to which part, and what becomes of it when the part is reshaped.
// A stage does not record this, so it goes by where the triangles lie. Nothing here knows how a game stores them.
import { groupBy, sumOf } from '../../../../core/collections.js';
import type { Budget } from '../../../../core/limits.js';
import { lengthOf, subtract, type Vec3 } from '../../../../core/math/vector.js';
import { boundsOf } from '../../../../scene/geometry/vertices.js';
import { fanOf, type Overlap, TriangleGrid } from './overlap.js';
import { type Corners, identify, pointKey } from './shapes.js';

/** A triangle that lies on a part by less than this is something else, such as an invisible wall above a low rail. */
const LEAST_COVER = 0.5;
/** How exactly parts have to tile a triangle for it to be cut up among them. */
const COVER_SLACK = 0.02;
/** A part that faces the other way counts as this much further off. */
const OPPOSITE_DISTANCE = 1;
const LEAST_DISTANCE = 1e-3;

export const isNamedNotSolid = (name: string): boolean => /nocoli/i.test(name);

/** A collision triangle, or a piece of one. */
export interface Solid {
  corners: Corners;
  /** The number of the group's triangle that it comes from, if any. */
  source?: number;
}

export interface DrawnPart {
  name: string;
  triangles: Corners[];
}

type Hit = Overlap<{ corners: Corners; part: number }>;

interface Claim {
  part: number;
  hits: Hit[];
  cover: number;
  distance: number;
}

const coverOf = (hits: Overlap<unknown>[]): number => sumOf(hits, ({ share }) => share);

/** A part that is drawn from both sides covers a triangle once. */
function frontOf<Each extends Overlap<unknown>>(hits: Each[]): Each[] {
  const [same, opposite] = [false, true].map((side) => hits.filter(({ isOpposite }) => isOpposite === side));
  return Math.min(1, coverOf(opposite)) > coverOf(same) + COVER_SLACK ? opposite : same;
}

function claimsOf(all: Hit[]): Claim[] {
  return [...groupBy(all, ({ item }) => item.part)].map(([part, own]) => {
    const hits = frontOf(own);
    const distance =
      hits.length === 0
        ? 0
        : sumOf(hits, (hit) => hit.share * hit.distance) / coverOf(hits) +
          OPPOSITE_DISTANCE * Number(hits[0].isOpposite);
    return { part, hits, cover: Math.min(1, coverOf(hits)), distance };
  });
}

/** The part that a triangle lies on; or several, where it runs on from one to the next; or none. */
function winnersOf(claims: Claim[]): Claim[] {
  const most = Math.max(0, ...claims.map(({ cover }) => cover));
  const sharing = claims.filter(({ cover }) => cover > COVER_SLACK / 2);
  if (most < 1 - COVER_SLACK && Math.abs(sumOf(sharing, ({ cover }) => cover) - 1) < COVER_SLACK) return sharing;
  const best = claims.filter(({ cover }) => cover >= Math.max(LEAST_COVER, most - COVER_SLACK));
  return best.sort((a, b) => a.distance - b.distance).slice(0, 1);
}

const piecesOf = (hits: Overlap<unknown>[], source: number | undefined): Solid[] =>
  hits.flatMap(({ outline }) => fanOf(outline).map((corners) => ({ corners, source })));

/** For each part, the collision that lies on it. */
export function solidsOfParts(collision: Corners[], parts: DrawnPart[], budget: Budget): Solid[][] {
  const drawn = parts.flatMap(({ triangles }, part) => triangles.map((corners) => ({ corners, part })));
  const grid = new TriangleGrid(drawn, budget);
  const solids = parts.map((): Solid[] => []);
  // A triangle that cuts across a bevel lies on none of its faces, but is near the part all over.
  const simplifiedBy = (corners: Corners): number | undefined => {
    const near = grid.itemsAlong(corners).map((items) => new Set(items.map(({ part }) => part)));
    return [...near[0]].find((part) => !isNamedNotSolid(parts[part].name) && near.every((each) => each.has(part)));
  };
  for (const [source, corners] of collision.entries()) {
    const claims = claimsOf(grid.overlapsOf(corners));
    const likely = winnersOf(claims.filter(({ part }) => !isNamedNotSolid(parts[part].name)));
    const simplified = likely.length > 0 ? undefined : simplifiedBy(corners);
    if (simplified !== undefined) {
      solids[simplified].push({ corners, source });
      continue;
    }
    const winners = likely.length > 0 ? likely : winnersOf(claims);
    for (const { part, hits } of winners)
      for (const solid of winners.length > 1 ? piecesOf(hits, source) : [{ corners, source }]) solids[part].push(solid);
  }
  return solids;
}

/** How a mesh was shifted and stretched as a whole, as when an editor applies its node's transform; if it was. */
function stretchBetween(before: Corners[], after: Corners[]): ((point: Vec3) => Vec3) | undefined {
  if (before.length !== after.length || before.length === 0) return undefined;
  const [from, to] = [before, after].map((triangles) => boundsOf(triangles.flat(2)));
  const factors = subtract(to.max, to.min).map((size, axis) => {
    const was = from.max[axis] - from.min[axis];
    return was > LEAST_DISTANCE ? size / was : 1;
  });
  const stretch = (point: Vec3): Vec3 =>
    point.map((value, axis) => to.min[axis] + (value - from.min[axis]) * factors[axis]) as Vec3;
  // Along a slanted axis no two corners are likely to tie, so both lists get the same order.
  const inOrder = (points: Vec3[]): number[] =>
    points.map(([x, y, z]) => x + y * Math.SQRT2 + z * Math.E).sort((a, b) => a - b);
  const wanted = inOrder(after.flat());
  const slack = LEAST_DISTANCE * (1 + lengthOf(subtract(to.max, to.min)) / 100);
  const fits = inOrder(before.flat().map(stretch)).every((value, i) => Math.abs(value - wanted[i]) <= slack);
  return fits ? stretch : undefined;
}

const byKey = (triangles: Corners[]): Map<string, Corners> =>
  new Map(
    triangles.flatMap((corners) => {
      const key = identify(corners)?.key;
      return key === undefined ? [] : [[key, corners] as const];
    }),
  );

/**
 * The collision of a part whose triangles were `before` and are `after`. It stays where the part does. A changed
 * triangle is as solid as the old one that it shares most corners with, and a new one is if `canBeSolid` allows.
 */
export function reshapedSolids(
  solids: Solid[],
  before: Corners[],
  after: Corners[],
  canBeSolid: (corners: Corners) => boolean,
  budget: Budget,
): Solid[] {
  if (solids.length === 0) return [];
  const [old, current] = [before, after].map(byKey);
  const stretch = stretchBetween([...old.values()], [...current.values()]);
  if (stretch) return solids.map(({ corners, source }) => ({ corners: corners.map(stretch) as Corners, source }));

  const drawn = [...old].map(([key, corners]) => ({ corners, isGone: !current.has(key) }));
  const grid = new TriangleGrid(drawn, budget);
  const solidOn = new Map<Corners, { source?: number; isOpposite: boolean }[]>();
  const staying = solids.flatMap((solid) => {
    const hits = frontOf(grid.overlapsOf(solid.corners));
    if (coverOf(hits) < LEAST_COVER) {
      // It simplifies what is drawn. If any of that has changed, what is drawn takes its place.
      const near = grid.itemsNear(solid.corners);
      if (!near.some(({ isGone }) => isGone)) return solid;
      const unmarked = near.filter(({ corners }) => !solidOn.has(corners));
      for (const { corners } of unmarked) solidOn.set(corners, [{ source: solid.source, isOpposite: false }]);
      return unmarked.flatMap(({ corners, isGone }) => (isGone ? [] : { corners, source: solid.source }));
    }
    for (const { item, isOpposite } of hits) {
      const sides = solidOn.get(item.corners) ?? [];
      if (sides.every((side) => side.isOpposite !== isOpposite))
        solidOn.set(item.corners, [...sides, { source: solid.source, isOpposite }]);
    }
    const unchanged = hits.filter(({ item }) => !item.isGone);
    return unchanged.length === hits.length ? solid : piecesOf(unchanged, solid.source);
  });

  const gone = drawn.flatMap(({ corners, isGone }) => (isGone ? corners.map((at) => ({ at, corners })) : []));
  const goneAt = groupBy(gone, ({ at }) => pointKey(at));
  const added = [...current].flatMap(([key, corners]): Solid[] => {
    if (old.has(key)) return [];
    const neighbours = corners.flatMap((at) => goneAt.get(pointKey(at)) ?? []);
    budget.spend(neighbours.length * 8, 'Matching the collision to the parts');
    const ranked = [...groupBy(neighbours, (each) => each.corners)].sort(
      ([a, ofA], [b, ofB]) => ofB.length - ofA.length || Number(solidOn.has(b)) - Number(solidOn.has(a)),
    );
    if (ranked.length === 0) return canBeSolid(corners) ? [{ corners }] : [];
    return (solidOn.get(ranked[0][0]) ?? []).map(({ source, isOpposite }) => ({
      corners: isOpposite ? (corners.toReversed() as Corners) : corners,
      source,
    }));
  });
  return [...staying, ...added];
}
