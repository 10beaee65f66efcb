// Triangle strips. Triangle k of a strip is (k, k + 1, k + 2) for even k, and (k + 1, k, k + 2) for odd k.
import { sumOf } from '../../core/collections.js';

export interface Strip {
  vertices: ArrayLike<number>;
  /** Whether its triangles, in that order, are clockwise as seen from their visible side. */
  clockwise: boolean;
}

// Formats count a strip's vertices in 16 bits, and some games take them as signed.
const MOST_STRIP_VERTICES = 0x7fff;
const NONE = -1;

/** Counter-clockwise triangles, without those that name a vertex twice. */
export function stripsToTriangles(strips: readonly Strip[]): Uint32Array {
  const indices = new Uint32Array(3 * sumOf(strips, ({ vertices }) => Math.max(0, vertices.length - 2)));
  let out = 0;
  for (const { vertices, clockwise } of strips) {
    for (let k = 0; k + 2 < vertices.length; k++) {
      const swap = (k & 1) ^ Number(clockwise);
      indices[out] = vertices[k + swap];
      indices[out + 1] = vertices[k + 1 - swap];
      indices[out + 2] = vertices[k + 2];
      if (!isDegenerate(indices, out)) out += 3;
    }
  }
  return out === indices.length ? indices : indices.slice(0, out);
}

function isDegenerate(indices: ArrayLike<number>, at: number): boolean {
  return indices[at] === indices[at + 1] || indices[at] === indices[at + 2] || indices[at + 1] === indices[at + 2];
}

// An edge is known by the corner that it leaves from.
const nextEdge = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);
const previousEdge = (edge: number): number => (edge % 3 === 0 ? edge + 2 : edge - 1);
const triangleOf = (edge: number): number => Math.floor(edge / 3);

/** For each edge, one of another triangle that runs the opposite way, or NONE. */
function findTwins(indices: ArrayLike<number>): Int32Array {
  const twins = new Int32Array(indices.length).fill(NONE);
  const bits = Math.ceil(Math.log2(indices.length + 2));
  const bucketOf = (from: number, to: number): number =>
    Math.imul(Math.imul(from, 0x85ebca6b) + to, 0x9e3779b1) >>> (32 - bits);
  // Linked lists of the edges that still wait for a twin: the links of the edges, then the head of each bucket.
  const links = new Int32Array(indices.length + 2 ** bits).fill(NONE);
  for (let edge = 0; edge < indices.length; edge++) {
    if (isDegenerate(indices, edge - (edge % 3))) continue;
    const from = indices[edge];
    const to = indices[nextEdge(edge)];
    let link = indices.length + bucketOf(to, from);
    while (links[link] !== NONE && (indices[links[link]] !== to || indices[nextEdge(links[link])] !== from)) {
      link = links[link];
    }
    const twin = links[link];
    if (twin === NONE) {
      const head = indices.length + bucketOf(from, to);
      links[edge] = links[head];
      links[head] = edge;
    } else {
      links[link] = links[twin];
      twins[edge] = twin;
      twins[twin] = edge;
    }
  }
  return twins;
}

/** A strip that could be cut, and the triangles that it would take. */
interface Candidate extends Strip {
  triangles: number[];
}

/** Cuts strips greedily, each from a triangle with the fewest free neighbours, so that few are left stranded. */
class StripCutter {
  readonly #twins: Int32Array;
  readonly #isTaken: Uint8Array;
  /** For each triangle, the last trial that passed through it. */
  readonly #trials: Uint32Array;
  /** Stacks of triangles by their number of free neighbours. Taken ones are passed over when they come up. */
  readonly #waiting: number[][] = [[], [], [], []];
  #trial = 0;

  constructor(private readonly indices: ArrayLike<number>) {
    const count = indices.length / 3;
    this.#twins = findTwins(indices);
    this.#isTaken = new Uint8Array(count);
    this.#trials = new Uint32Array(count);
    for (let triangle = count - 1; triangle >= 0; triangle--) {
      if (!isDegenerate(indices, triangle * 3)) this.#enqueue(triangle);
    }
  }

  cut(): Strip[] {
    const strips: Strip[] = [];
    for (let start = this.#nextStart(); start !== NONE; start = this.#nextStart()) {
      const { triangles, vertices, clockwise } = [0, 1, 2]
        .map((corner) => this.#growFrom(start * 3 + corner))
        .reduce((best, other) => (other.triangles.length > best.triangles.length ? other : best));
      for (const triangle of triangles) this.#isTaken[triangle] = 1;
      for (const triangle of triangles) {
        for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) {
          if (this.#leadsToFree(edge)) this.#enqueue(triangleOf(this.#twins[edge]));
        }
      }
      strips.push({ vertices, clockwise });
    }
    return strips;
  }

  #leadsToFree(edge: number): boolean {
    return this.#twins[edge] !== NONE && !this.#isTaken[triangleOf(this.#twins[edge])];
  }

  #enqueue(triangle: number): void {
    let free = 0;
    for (let edge = triangle * 3; edge < triangle * 3 + 3; edge++) if (this.#leadsToFree(edge)) free++;
    this.#waiting[free].push(triangle);
  }

  #nextStart(): number {
    for (const stack of this.#waiting) {
      for (let triangle = stack.pop(); triangle !== undefined; triangle = stack.pop()) {
        if (!this.#isTaken[triangle]) return triangle;
      }
    }
    return NONE;
  }

  /** The strip that passes through a triangle with its vertices in the order that starts at `corner`. */
  #growFrom(corner: number): Candidate {
    const triangles = [triangleOf(corner)];
    this.#trials[triangles[0]] = ++this.#trial;
    const after = this.#walk(nextEdge(corner), true, triangles);
    const before = this.#walk(corner, false, triangles);
    const own = [corner, nextEdge(corner), previousEdge(corner)].map((at) => this.indices[at]);
    return { triangles, vertices: before.reverse().concat(own, after), clockwise: before.length % 2 === 1 };
  }

  /** Leaves through `exit` and zigzags on, adding to `triangles`. Returns the vertex that each one brings. */
  #walk(exit: number, firstTurnsBack: boolean, triangles: number[]): number[] {
    const vertices: number[] = [];
    let edge = exit;
    for (let turnsBack = firstTurnsBack; this.#leadsToFree(edge); turnsBack = !turnsBack) {
      const entry = this.#twins[edge];
      const triangle = triangleOf(entry);
      if (this.#trials[triangle] === this.#trial || triangles.length + 2 >= MOST_STRIP_VERTICES) break;
      this.#trials[triangle] = this.#trial;
      triangles.push(triangle);
      vertices.push(this.indices[previousEdge(entry)]);
      edge = turnsBack ? previousEdge(entry) : nextEdge(entry);
    }
    return vertices;
  }
}

/**
 * Joins counter-clockwise triangles that share edges into strips of either winding, with no filler triangles.
 * Weld the vertices first. Triangles that name a vertex twice are left out.
 */
export function trianglesToStrips(indices: ArrayLike<number>): Strip[] {
  return new StripCutter(indices).cut();
}
