import { alignUp } from '../../core/binary/bytes.js';
import { checkSize, DEFAULT_LIMITS, type Limits } from '../../core/limits.js';
import type { Influences } from '../types.js';

export const BYTES_PER_WEIGHT = 6;

export type AddWeight = (vertex: number, joint: number, weight: number) => void;

/** Counts each vertex's weights until `allocate` is called, and stores them from then on. */
class InfluenceBuilder {
  readonly #counts: Uint32Array;
  #most = 1;
  #influences: Influences | undefined;

  constructor(vertexCount: number) {
    this.#counts = new Uint32Array(vertexCount);
  }

  allocate(limits: Limits): Influences {
    const width = alignUp(this.#most, 4);
    const size = this.#counts.length * width;
    // One vertex with thousands of weights makes room for as many on all the others.
    checkSize(size * BYTES_PER_WEIGHT, `A skin with ${this.#most} weights on a vertex`, limits);
    this.#influences = { width, joints: new Uint16Array(size), weights: new Float32Array(size) };
    return this.#influences;
  }

  add(vertex: number, joint: number, weight: number): void {
    if (!(weight > 0 && weight < Infinity)) return;
    if (!this.#influences) {
      this.#most = Math.max(this.#most, ++this.#counts[vertex]);
      return;
    }
    const { width, joints, weights } = this.#influences;
    const start = vertex * width;
    let at = start;
    while (weights[at] > 0 && joints[at] !== joint) at++;
    const total = weights[at] + weight;
    for (; at > start && weights[at - 1] < total; at--) {
      joints[at] = joints[at - 1];
      weights[at] = weights[at - 1];
    }
    joints[at] = joint;
    weights[at] = total;
  }
}

/**
 * Packs any number of weights a vertex, heaviest first, since many engines read only four.
 * `visit` must call `add` for every weight; it runs twice. Weights that are not positive are left out.
 */
export function buildInfluences(
  vertexCount: number,
  visit: (add: AddWeight) => void,
  limits: Limits = DEFAULT_LIMITS,
): Influences {
  const builder = new InfluenceBuilder(vertexCount);
  // One function for both passes, so that the caller's loop can inline it.
  const add: AddWeight = (vertex, joint, weight) => builder.add(vertex, joint, weight);
  visit(add);
  const influences = builder.allocate(limits);
  visit(add);
  return influences;
}

/** Each vertex wholly on one joint. */
export function rigidInfluences(vertexCount: number, jointOf: (vertex: number) => number = () => 0): Influences {
  return buildInfluences(vertexCount, (add) => {
    for (let vertex = 0; vertex < vertexCount; vertex++) add(vertex, jointOf(vertex), 1);
  });
}

/** Puts each vertex that has no weight wholly on `joint`, in place, and returns how many there were. */
export function anchorUnweighted({ width, joints, weights }: Influences, joint: number): number {
  let count = 0;
  for (let at = 0; at < weights.length; at += width) {
    if (weights[at] > 0) continue;
    joints[at] = joint;
    weights[at] = 1;
    count++;
  }
  return count;
}

/** The same weights on other joints. Without any, every vertex is on what joint 0 becomes. */
export function withJoints(
  influences: Influences | undefined,
  vertexCount: number,
  jointOf: (joint: number) => number,
): Influences {
  if (!influences) return rigidInfluences(vertexCount, () => jointOf(0));
  return buildInfluences(vertexCount, (add) =>
    forEachWeight(influences, (vertex, joint, weight) => add(vertex, jointOf(joint), weight)),
  );
}

/** Calls `visit` for each weight that is not zero, vertex by vertex. */
export function forEachWeight({ width, joints, weights }: Influences, visit: AddWeight): void {
  for (let at = 0; at < weights.length; at++)
    if (weights[at] !== 0) visit(Math.floor(at / width), joints[at], weights[at]);
}

/** Whether each vertex names each joint at most once, within the skin, and zeros in its unused places. */
function isWellFormed({ width, joints, weights }: Influences, jointCount: number): boolean {
  for (let start = 0; start < weights.length; start += width) {
    for (let at = start; at < start + width; at++) {
      if (weights[at] === 0 && joints[at] === 0) continue;
      if (!(weights[at] > 0 && weights[at] < Infinity) || joints[at] >= jointCount) return false;
      for (let before = start; before < at; before++)
        if (joints[before] === joints[at] && weights[before] > 0) return false;
    }
  }
  return true;
}

/** Influences that glTF accepts, and the number of vertices whose weights did not sum to about 1. */
export function repairInfluences(given: Influences, jointCount: number): { influences: Influences; repaired: number } {
  const {
    width,
    joints,
    weights: stored,
  } = isWellFormed(given, jointCount)
    ? given
    : buildInfluences(given.weights.length / given.width, (add) =>
        forEachWeight(given, (vertex, joint, weight) => add(vertex, joint, joint < jointCount ? weight : 0)),
      );
  let weights = stored;
  let repaired = 0;
  for (let start = 0; start < stored.length; start += width) {
    let sum = 0;
    for (let at = start; at < start + width; at++) sum += stored[at];
    // Dividing by a sum that is already 1 but for rounding would change the last bits on every pass.
    if (Math.abs(sum - 1) < 1e-7) continue;
    if (Math.abs(sum - 1) > 0.01) repaired++;
    if (weights === stored) weights = stored.slice();
    if (sum === 0) weights[start] = 1;
    else for (let at = start; at < start + width; at++) weights[at] = stored[at] / sum;
  }
  return { influences: { width, joints, weights }, repaired };
}
