// A stitching shape has eight matrix slots, and each of its vertices lives in the space of one of them.

import { groupBy } from '../../../core/collections.js';
import { identityMatrix, type Mat4 } from '../../../core/matrix.js';
import { skinPrimitive } from '../../../scene/bake.js';
import { rigidInfluences } from '../../../scene/influences.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { sequence, triangleCount, vertexCount, withTriangles } from '../../../scene/vertices.js';
import { SELECTOR_STEP, SLOT_COUNT, UNSET_SLOT } from '../layout.js';
import type { ModelBone } from './bones.js';

/** A part of a primitive that one shape can draw. */
export interface Piece {
  primitive: Primitive;
  slots: number[];
  selectors?: Uint8Array;
}

interface Batch {
  bones: Set<number>;
  triangles: number[][];
}

/** Looking back further would find few more fits, and take quadratic time. */
const MOST_BATCHES_TRIED = 64;

export function unsetSlots(): number[] {
  return new Array(SLOT_COUNT).fill(UNSET_SLOT);
}

/** Influences are sorted, so the first is the heaviest. */
function heaviestBone({ influences }: Primitive, vertex: number): number {
  const { joints, width } = influences as Influences;
  return joints[vertex * width];
}

export function countBlendedVertices({ influences }: Primitive): number {
  return influences?.weights.filter((weight, at) => at % influences.width === 1 && weight > 0).length ?? 0;
}

function batchTriangles(primitive: Primitive, boneCount: number): Batch[] {
  const bonesOf = (triangle: number): number[] => {
    const bones = [0, 1, 2].map((corner) => heaviestBone(primitive, primitive.indices[triangle * 3 + corner]));
    return [...new Set(bones)].filter((bone) => bone < boneCount).sort((a, b) => a - b);
  };
  const groups = [...groupBy(sequence(triangleCount(primitive)), (triangle) => bonesOf(triangle).join()).values()]
    .map((triangles) => ({ triangles, bones: bonesOf(triangles[0]) }))
    // Bones with near numbers tend to be near in the body.
    .sort((a, b) => (a.bones[0] ?? -1) - (b.bones[0] ?? -1));
  const batches: Batch[] = [];
  for (const { triangles, bones } of groups) {
    const newTo = (batch: Batch): number => bones.filter((bone) => !batch.bones.has(bone)).length;
    const fitting = batches.slice(-MOST_BATCHES_TRIED).filter((batch) => batch.bones.size + newTo(batch) <= SLOT_COUNT);
    if (fitting.length === 0) batches.push({ bones: new Set(), triangles: [] });
    const batch = fitting.sort((a, b) => newTo(a) - newTo(b))[0] ?? batches[batches.length - 1];
    for (const bone of bones) batch.bones.add(bone);
    batch.triangles.push(triangles);
  }
  return batches;
}

/** Cuts a primitive so that no piece has more than eight bones, and takes each vertex into its bone's space. */
export function stitchingPieces(whole: Primitive, bones: ModelBone[]): Piece[] {
  const inverses: Mat4[] = [...bones.map(({ inverse }) => inverse), identityMatrix()];
  return batchTriangles(whole, bones.length).map((batch) => {
    const triangles = batch.triangles.flat().sort((a, b) => a - b);
    const part = withTriangles(
      whole,
      triangles.flatMap((triangle) => [...whole.indices.subarray(triangle * 3, triangle * 3 + 3)]),
    );
    const own = sequence(vertexCount(part)).map((vertex) => heaviestBone(part, vertex));
    const influences = rigidInfluences(own.length, (vertex) => own[vertex]);
    const used = [...batch.bones];
    return {
      primitive: skinPrimitive({ ...part, influences }, inverses),
      slots: Object.assign(unsetSlots(), used),
      selectors: Uint8Array.from(own, (bone) => (used.indexOf(bone) + 1) * SELECTOR_STEP),
    };
  });
}
