import { mirrorMatrix } from '../../scene/handedness.js';
import { forEachWeight } from '../../scene/influences.js';
import type { Influences, SceneNode, Skin } from '../../scene/types.js';
import { createObject } from './build.js';
import type { XObject } from './types.js';

/** The most joints that any `size` successive entries of `vertices` use together. */
function mostJoints({ width, joints, weights }: Influences, vertices: Uint32Array, size: number): number {
  const lastSeenIn = new Int32Array(2 ** 16).fill(-1);
  let most = 0;
  for (let group = 0; group < vertices.length; group += size) {
    let count = 0;
    for (let corner = group; corner < group + size; corner++) {
      for (let at = vertices[corner] * width, end = at + width; at < end; at++) {
        if (weights[at] === 0 || lastSeenIn[joints[at]] === group) continue;
        lastSeenIn[joints[at]] = group;
        count++;
      }
    }
    most = Math.max(most, count);
  }
  return most;
}

/** With `keepsIdleJoints`, joints that move no vertex are written too, so that they stay bones. */
export function skinObjects(
  skin: Skin,
  { influences, indices }: { influences: Influences; indices: Uint32Array },
  names: Map<SceneNode, string>,
  keepsIdleJoints: boolean,
): XObject[] {
  const lists = skin.joints.map(() => ({ vertexIndices: [] as number[], weights: [] as number[] }));
  forEachWeight(influences, (vertex, joint, weight) => {
    lists[joint].vertexIndices.push(vertex);
    lists[joint].weights.push(weight);
  });
  const bones = lists.flatMap((list, joint) => {
    if (list.weights.length === 0 && !keepsIdleJoints) return [];
    const transformNodeName = names.get(skin.joints[joint]) as string;
    return createObject('SkinWeights', {
      transformNodeName,
      ...list,
      matrixOffset: mirrorMatrix(skin.inverseBindMatrices[joint]),
    });
  });
  const header = {
    nMaxSkinWeightsPerVertex: mostJoints(influences, indices, 1),
    nMaxSkinWeightsPerFace: mostJoints(influences, indices, 3),
    nBones: bones.length,
  };
  return [createObject('XSkinMeshHeader', header), ...bones];
}
