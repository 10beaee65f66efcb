// Dividing faces where a measure asks for it. An edge is halved in every triangle that has it, whatever its mesh, so
// no cracks open.
import { MaxHeap } from '../../core/heap.js';
import type { Budget } from '../../core/limits.js';
import { type Mat4, transformPoints } from '../../core/math/matrix.js';
import { normalized, vec3At } from '../../core/math/vector.js';
import type { Primitive } from '../types.js';
import { type Attribute, type AttributeValues, mapAttributes } from './attributes.js';
import { findEqualItems, vertexCount } from './vertices.js';

const BYTES_PER_TRIANGLE = 200;

/** A primitive with no skin, and its place in the scene. */
export interface DividedPart {
  primitive: Primitive;
  world: Mat4;
  /** What each new triangle takes from the allowance. */
  cost: number;
  /** A part with no measure is divided only along with its neighbours. */
  measure?: {
    uvSet: number;
    /** How much the triangle of the vertices a, b and c needs dividing, for each unit of area; 0 if it does not. */
    errorOf(uvs: ArrayLike<number>, a: number, b: number, c: number): number;
  };
}

interface GrowingPart extends DividedPart {
  /** Each vertex's point. Vertices at one place share a point, across all parts. */
  points: number[];
  uvs: number[];
  /** For each new vertex, the two that it lies between. */
  parents: number[];
  triangles: Triangle[];
}

interface Triangle {
  part: GrowingPart;
  corners: [number, number, number];
  /** Its error times its area. A heap entry with another value is out of date. */
  need: number;
}

function withMidpoints(values: AttributeValues, { width, kind, offsets }: Attribute, parents: number[]): Float32Array {
  const all = new Float32Array(values.length + (parents.length / 2) * width);
  all.set(values);
  for (let pair = 0, out = values.length; pair < parents.length; pair += 2) {
    for (let k = 0; k < width; k++)
      all[out++] = (all[parents[pair] * width + k] + all[parents[pair + 1] * width + k]) / 2;
  }
  if (offsets || (kind !== 'normal' && kind !== 'tangent')) return all;
  for (let pair = 0, out = values.length; pair < parents.length; pair += 2, out += width) {
    const from = parents[pair] * width;
    all.set(normalized(vec3At(all, out), vec3At(all, from)), out);
    if (kind === 'tangent') all[out + 3] = all[from + 3];
  }
  return all;
}

function finished({ primitive, parents, triangles }: GrowingPart): Primitive {
  if (parents.length === 0) return primitive;
  const indices = new Uint32Array(triangles.length * 3);
  for (const [i, { corners }] of triangles.entries()) indices.set(corners, i * 3);
  return { ...mapAttributes(primitive, (values, attribute) => withMidpoints(values, attribute, parents)), indices };
}

class Divider {
  readonly parts: GrowingPart[];
  /** x, y and z of each point, in the scene. */
  readonly #places: number[] = [];
  /** By point, the triangles that have it or once had it. */
  readonly #around: Triangle[][] = [];
  readonly #neediest = new MaxHeap<Triangle>();

  constructor(parts: DividedPart[]) {
    const placed = new Float32Array(parts.reduce((sum, { primitive }) => sum + primitive.positions.length, 0));
    let count = 0;
    for (const { primitive, world } of parts) {
      placed.set(transformPoints(world, primitive.positions), count * 3);
      count += vertexCount(primitive);
    }
    // Adding 0 makes -0 equal to 0.
    const { groups, firsts } = findEqualItems([placed.map((value) => value + 0)], count);
    for (const vertex of firsts) this.#addPoint(vec3At(placed, vertex * 3));
    let first = 0;
    this.parts = parts.map((given) => {
      const { primitive, measure } = given;
      const points = Array.from(groups.subarray(first, first + vertexCount(primitive)));
      first += points.length;
      const uvs = measure ? Array.from(primitive.uvs[measure.uvSet]) : [];
      const part: GrowingPart = { ...given, points, uvs, parents: [], triangles: [] };
      const { indices } = primitive;
      for (let at = 0; at < indices.length; at += 3)
        this.#addTriangle(part, [indices[at], indices[at + 1], indices[at + 2]]);
      return part;
    });
  }

  /** Halves the longest edge of the neediest triangle, until none has a need or the allowance is used up. */
  divide(allowance: number, budget: Budget): void {
    for (let left = allowance, next = this.#neediest.pop(); next; next = this.#neediest.pop()) {
      if (next.priority !== next.item.need) continue;
      const [p, q] = this.#longestEdge(next.item);
      const sharing = this.#trianglesAlong(p, q);
      for (const { part } of sharing) left -= part.cost;
      if (left < 0) return;
      budget.spend(sharing.length * BYTES_PER_TRIANGLE, 'Dividing the faces');
      this.#halve(p, q, sharing);
    }
  }

  #addPoint(place: number[]): number {
    this.#places.push(...place);
    return this.#around.push([]) - 1;
  }

  #addTriangle(part: GrowingPart, corners: Triangle['corners']): void {
    const triangle = { part, corners, need: 0 };
    part.triangles.push(triangle);
    const [p, q, r] = corners.map((vertex) => part.points[vertex]);
    // A triangle with two corners at one point draws nothing.
    if (p === q || q === r || r === p) return;
    for (const point of [p, q, r]) this.#around[point].push(triangle);
    this.#rate(triangle);
  }

  #squaredDistance(p: number, q: number): number {
    const places = this.#places;
    let sum = 0;
    for (let k = 0; k < 3; k++) sum += (places[p * 3 + k] - places[q * 3 + k]) ** 2;
    return sum;
  }

  #rate(triangle: Triangle): void {
    const { measure, uvs, points } = triangle.part;
    const [a, b, c] = triangle.corners;
    const x = this.#squaredDistance(points[a], points[b]);
    const y = this.#squaredDistance(points[b], points[c]);
    const z = this.#squaredDistance(points[c], points[a]);
    const area = Math.sqrt(4 * x * y - (x + y - z) ** 2) / 4;
    triangle.need = measure && area > 0 ? area * measure.errorOf(uvs, a, b, c) : 0;
    if (triangle.need > 0) this.#neediest.push(triangle, triangle.need);
  }

  #longestEdge({ part, corners }: Triangle): number[] {
    const edges = corners.map((vertex, i) => [part.points[vertex], part.points[corners[(i + 1) % 3]]]);
    const lengths = edges.map(([p, q]) => this.#squaredDistance(p, q));
    return edges[lengths.indexOf(Math.max(...lengths))];
  }

  #trianglesAlong(p: number, q: number): Triangle[] {
    const fewer = this.#around[this.#around[p].length < this.#around[q].length ? p : q];
    const has = ({ part: { points }, corners: [a, b, c] }: Triangle, point: number): boolean =>
      points[a] === point || points[b] === point || points[c] === point;
    return fewer.filter((triangle) => has(triangle, p) && has(triangle, q));
  }

  #halve(p: number, q: number, sharing: Triangle[]): void {
    const middle = this.#addPoint([0, 1, 2].map((k) => (this.#places[p * 3 + k] + this.#places[q * 3 + k]) / 2));
    let [lastPart, lastA, lastB, vertex]: [GrowingPart | undefined, number, number, number] = [undefined, 0, 0, 0];
    for (const triangle of sharing) {
      const { part, corners } = triangle;
      const atP = corners.findIndex((corner) => part.points[corner] === p);
      const atQ = corners.findIndex((corner) => part.points[corner] === q);
      const [a, b] = [corners[atP], corners[atQ]];
      // Triangles that shared the edge's vertices share the new one.
      if (part !== lastPart || a !== lastA || b !== lastB) {
        const { uvs } = part;
        [lastPart, lastA, lastB, vertex] = [part, a, b, part.points.push(middle) - 1];
        part.parents.push(a, b);
        if (part.measure) uvs.push((uvs[a * 2] + uvs[b * 2]) / 2, (uvs[a * 2 + 1] + uvs[b * 2 + 1]) / 2);
      }
      const half: Triangle['corners'] = [...corners];
      half[atP] = vertex;
      corners[atQ] = vertex;
      this.#around[middle].push(triangle);
      this.#rate(triangle);
      this.#addTriangle(part, half);
    }
  }
}

/** Each part's primitive, divided. The costs of the new triangles sum to at most `allowance`. */
export function divideFaces(parts: DividedPart[], allowance: number, budget: Budget): Primitive[] {
  for (const { primitive } of parts)
    budget.spend((primitive.indices.length / 3) * BYTES_PER_TRIANGLE, 'Dividing the faces');
  const divider = new Divider(parts);
  divider.divide(allowance, budget);
  return divider.parts.map(finished);
}
