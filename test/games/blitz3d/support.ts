import { encodeImage, type LoadOptions, load, memoryFiles } from '../../../src/index.js';
import { poseAt } from '../../../src/scene/animation/pose.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { allNodes, worldMatrices } from '../../../src/scene/traverse.js';

/** A PNG of one row, with these RGB colours. */
export const png = (...colors: number[][]) =>
  encodeImage(
    { width: colors.length, height: 1, data: Uint8Array.from(colors.flatMap((color) => [...color, 255])) },
    'png',
  );

export const RED_PNG = await png([220, 30, 30]);

/** The model is "game/" and its name; `others` are by their paths. */
export const loadAs = (name: string, bytes: Uint8Array, others = {}, options: LoadOptions = {}) =>
  load(`game/${name}`, { ...options, files: memoryFiles({ [`game/${name}`]: bytes, ...others }) });

export const nodeNamed = (scene, name: string) => allNodes(scene).find((node) => node.name === name);

const worldsAt = (scene, seconds?: number, clip = 0) =>
  worldMatrices(scene, seconds === undefined ? undefined : poseAt(scene.clips[clip], seconds));

/** Every triangle's corners in the world, as they are drawn. */
export function cornersOf(scene, seconds?: number, clip = 0) {
  const parts = flattenScene(scene, worldsAt(scene, seconds, clip)).flatMap(({ primitives }) => primitives);
  return parts.flatMap(({ positions, indices }) =>
    [...indices].flatMap((vertex) => [...positions.subarray(vertex * 3, vertex * 3 + 3)]),
  );
}

/** Where a light or a camera points. */
export const forwardOf = (scene, node, seconds?: number) =>
  worldsAt(scene, seconds)
    .get(node)
    .slice(8, 11)
    .map((value) => -value);
