// A node holds no shear, so a sheared frame is two: one with its name, and inside it one that only rotates.
import { decompose, decomposeSheared } from '../core/decompose.js';
import type { Mat4, Transform } from '../core/matrix.js';
import type { Quat } from '../core/quaternion.js';
import { createNode } from './create.js';
import { CHANNEL_PATHS } from './pose.js';
import type { Channel, ChannelPath, SceneNode } from './types.js';

const INNER_SUFFIX = '_shear';

/** The nodes of one frame. Its mesh and children belong on `inner`, which is `outer` itself when there is no shear. */
export interface FrameNodes {
  outer: SceneNode;
  inner: SceneNode;
}

/** Pass `isSheared` when the matrix, or any key that will replace it, has shear. */
export function createFrameNodes(name: string, matrix: Mat4, isSheared: boolean): FrameNodes {
  if (!isSheared) {
    const node = createNode(name, decompose(matrix));
    return { outer: node, inner: node };
  }
  const parts = decomposeSheared(matrix);
  const inner = createNode(name + INNER_SUFFIX, { rotation: parts.inner });
  return { outer: createNode(name, { ...parts.outer, children: [inner] }), inner };
}

export function innerNodeOf(outer: SceneNode): SceneNode | undefined {
  return outer.children[0]?.name === outer.name + INNER_SUFFIX ? outer.children[0] : undefined;
}

export function linearChannel(node: SceneNode, path: ChannelPath, times: Float32Array, values: number[][]): Channel {
  return { node, path, interpolation: 'linear', times, values: new Float32Array(values.flat()) };
}

/** Holds an inner node unrotated, for keys that replace the frame's whole transform with one that has no shear. */
export function shearFreeChannel(inner: SceneNode): Channel {
  return linearChannel(inner, 'rotation', Float32Array.of(0), [[0, 0, 0, 1]]);
}

/** The channels that give a frame these local matrices at these times. */
export function matrixChannels({ outer, inner }: FrameNodes, times: Float32Array, matrices: Mat4[]): Channel[] {
  const innerRotations: Quat[] = [];
  const transforms = matrices.map((matrix): Transform => {
    if (inner === outer) return decompose(matrix);
    const parts = decomposeSheared(matrix, innerRotations.at(-1));
    innerRotations.push(parts.inner);
    return parts.outer;
  });
  const channels = CHANNEL_PATHS.map((path) =>
    linearChannel(
      outer,
      path,
      times,
      transforms.map((transform) => transform[path]),
    ),
  );
  return inner === outer ? channels : [...channels, linearChannel(inner, 'rotation', times, innerRotations)];
}
