// Which triangles lie on which. Collision is cut otherwise than what is drawn, so their corners seldom agree.
import { getOrCreate, sumOf } from '../../../../core/collections.js';
import type { Budget } from '../../../../core/limits.js';
import {
  clamp,
  cross,
  dot,
  lengthOf,
  lerp,
  normalized,
  scaled,
  subtract,
  type Vec3,
} from '../../../../core/math/vector.js';
import { boundsOf } from '../../../../scene/geometry/vertices.js';
import type { Corners } from './shapes.js';

/** How far apart two surfaces may be and still count as one: a fifth of the ball's radius. */
const GAP = 0.1;
/** The cosine of the widest angle between them. */
const LEAST_COSINE = 0.8;
/** How far collision strays from a bevel or a rounded edge that it simplifies. */
const REACH = 0.3;
/** Less of a triangle than this is the rounding along a shared edge. */
const LEAST_SHARE = 1e-3;
const CELLS_A_SIDE = 48;
/** What a comparison counts as against the limit of bytes, so that heaped triangles cannot take for ever. */
const COMPARISON_BYTES = 4;

export interface Overlap<Item> {
  item: Item;
  /** The piece of the given triangle that lies on the item's, with the given one's winding. */
  outline: Vec3[];
  /** Its area, as a part of the given triangle's. */
  share: number;
  distance: number;
  /** The two face opposite ways. */
  isOpposite: boolean;
}

const faceOf = ([a, b, c]: Corners): Vec3 => cross(subtract(b, a), subtract(c, a));

const centreOf = ([a, b, c]: Corners): Vec3 => lerp(lerp(a, b, 0.5), c, 1 / 3);

function distanceTo(point: Vec3, corners: Corners): number {
  const face = faceOf(corners);
  const edges = corners.map((from, i) => [subtract(corners[(i + 1) % 3], from), subtract(point, from)]);
  if (edges.every(([edge, offset]) => dot(cross(edge, offset), face) > 0))
    return Math.abs(dot(edges[0][1], normalized(face)));
  return Math.min(
    ...edges.map(([edge, offset]) =>
      lengthOf(subtract(offset, scaled(edge, clamp(dot(offset, edge) / dot(edge, edge), 0, 1)))),
    ),
  );
}

/** The triangles of a convex outline. */
export const fanOf = (outline: Vec3[]): Corners[] =>
  outline.slice(2).map((corner, i) => [outline[0], outline[i + 1], corner]);

/** The part of a convex outline in which the linear function `depthOf` is not negative. */
function clipped(outline: Vec3[], depthOf: (point: Vec3) => number): Vec3[] {
  const depths = outline.map(depthOf);
  const kept: Vec3[] = [];
  for (const [i, from] of outline.entries()) {
    const next = (i + 1) % outline.length;
    if (depths[i] >= 0) kept.push(from);
    if (depths[i] * depths[next] < 0) kept.push(lerp(from, outline[next], depths[i] / (depths[i] - depths[next])));
  }
  return kept;
}

interface Entry<Item> {
  item: Item;
  corners: Corners;
  normal: Vec3;
  box: { min: Vec3; max: Vec3 };
}

function overlapOf<Item>(given: Corners, face: Vec3, { item, corners, normal }: Entry<Item>): Overlap<Item> | [] {
  const cosine = dot(face, normal) / lengthOf(face);
  if (!(Math.abs(cosine) >= LEAST_COSINE)) return [];
  const heightOf = (point: Vec3): number => dot(subtract(point, corners[0]), normal);
  let outline = clipped(given, (point) => GAP - heightOf(point));
  outline = clipped(outline, (point) => GAP + heightOf(point));
  for (const [i, from] of corners.entries()) {
    const inwards = cross(normal, subtract(corners[(i + 1) % 3], from));
    outline = clipped(outline, (point) => dot(subtract(point, from), inwards));
  }
  const area = sumOf(fanOf(outline), (piece) => lengthOf(faceOf(piece)));
  if (!(area > LEAST_SHARE * Math.min(lengthOf(face), lengthOf(faceOf(corners))))) return [];
  const distance = sumOf(outline, (point) => Math.abs(heightOf(point))) / outline.length;
  return { item, outline, share: area / lengthOf(face), distance, isOpposite: cosine < 0 };
}

/** Triangles in a grid, as seen from above. */
export class TriangleGrid<Item extends { corners: Corners }> {
  readonly #cells = new Map<number, Entry<Item>[]>();
  readonly #box: Entry<Item>['box'];

  constructor(
    items: Item[],
    private readonly budget: Budget,
  ) {
    this.#box = boundsOf(items.flatMap(({ corners }) => corners.flat()));
    for (const item of items) {
      const { corners } = item;
      const entry = { item, corners, normal: normalized(faceOf(corners)), box: boundsOf(corners.flat()) };
      const cells = this.#cellsUnder(entry.box, 0);
      this.#spend(cells.length);
      for (const cell of cells) getOrCreate(this.#cells, cell, () => []).push(entry);
    }
  }

  /** The items that `corners` lie on, wholly or in part. */
  overlapsOf(corners: Corners): Overlap<Item>[] {
    const face = faceOf(corners);
    return this.#entriesAround(corners).flatMap((entry) => overlapOf(corners, face, entry));
  }

  /** For each of some points all over a triangle, the items within reach of it. */
  itemsAlong(corners: Corners): Item[][] {
    const middles = corners.map((corner, i) => lerp(corner, corners[(i + 1) % 3], 0.5));
    return [...corners, ...middles, centreOf(corners)].map((point) =>
      this.#entriesAround([point]).flatMap((entry) => (distanceTo(point, entry.corners) <= REACH ? entry.item : [])),
    );
  }

  /** The items whose centres are within reach of a triangle. */
  itemsNear(corners: Corners): Item[] {
    return this.#entriesAround(corners).flatMap((entry) =>
      distanceTo(centreOf(entry.corners), corners) <= REACH ? entry.item : [],
    );
  }

  #entriesAround(points: Vec3[]): Entry<Item>[] {
    const box = boundsOf(points.flat());
    const near = new Set<Entry<Item>>();
    for (const cell of this.#cellsUnder(box, REACH)) {
      const entries = this.#cells.get(cell) ?? [];
      this.#spend(entries.length);
      for (const entry of entries) {
        const { min, max } = entry.box;
        if (min.every((low, axis) => low - REACH <= box.max[axis] && max[axis] + REACH >= box.min[axis]))
          near.add(entry);
      }
    }
    return [...near];
  }

  #spend(comparisons: number): void {
    this.budget.spend(comparisons * COMPARISON_BYTES, 'Matching the collision to the parts');
  }

  #cellsUnder({ min, max }: Entry<Item>['box'], margin: number): number[] {
    const cellAt = (value: number, axis: number): number => {
      const share = (value - this.#box.min[axis]) / (this.#box.max[axis] - this.#box.min[axis]);
      return clamp(Math.floor(share * CELLS_A_SIDE), 0, CELLS_A_SIDE - 1);
    };
    const cells: number[] = [];
    for (let z = cellAt(min[2] - margin, 2); z <= cellAt(max[2] + margin, 2); z++)
      for (let x = cellAt(min[0] - margin, 0); x <= cellAt(max[0] + margin, 0); x++) cells.push(z * CELLS_A_SIDE + x);
    return cells;
  }
}
