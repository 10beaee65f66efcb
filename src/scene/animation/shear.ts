// A node holds no shear, so a sheared frame is two: one with its name, and inside it one that only rotates.
import { decompose, decomposeAll, decomposeSheared } from '../../core/math/decompose.js';
import { type Mat4, matrixAt, type Transform } from '../../core/math/matrix.js';
import type { Quat } from '../../core/math/quaternion.js';
import { createNode } from '../create.js';
import type { Channel, ChannelPath, SceneNode } from '../types.js';
import { CHANNEL_PATHS, valueWidth } from './pose.js';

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

function shearedChannels({ outer, inner }: FrameNodes, times: Float32Array, matrices: Float32Array): Channel[] {
  const innerRotations: Quat[] = [];
  const transforms = Array.from(times, (_, key): Transform => {
    const parts = decomposeSheared(matrixAt(matrices, key * 16), innerRotations.at(-1));
    innerRotations.push(parts.inner);
    return parts.outer;
  });
  const valuesOf = (path: ChannelPath): number[][] => transforms.map((transform) => transform[path]);
  const channels = CHANNEL_PATHS.map((path) => linearChannel(outer, path, times, valuesOf(path)));
  return [...channels, linearChannel(inner, 'rotation', times, innerRotations)];
}

/** The channels that give a frame these local matrices, of 16 numbers each, at these times. */
export function matrixChannels(nodes: FrameNodes, times: Float32Array, matrices: Float32Array): Channel[] {
  if (nodes.inner !== nodes.outer) return shearedChannels(nodes, times, matrices);
  const channels = CHANNEL_PATHS.map((path): Channel => {
    const values = new Float32Array(times.length * valueWidth(path));
    return { node: nodes.outer, path, interpolation: 'linear', times, values };
  });
  const [translations, rotations, scales] = channels.map(({ values }) => values);
  decomposeAll(matrices, translations, rotations, scales);
  return channels;
}
