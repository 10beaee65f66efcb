// Looking at scenes and diagnostics in tests.

import { sumOf } from '../../src/core/collections.js';
import { type Diagnostic, memoryFiles, type OutputFile, RelicmeshError, type Scene } from '../../src/index.js';
import { poseAt } from '../../src/scene/animation/pose.js';
import { flattenScene } from '../../src/scene/geometry/bake.js';
import { faceNormals } from '../../src/scene/geometry/normals.js';
import { boundsOf, extremesOf, triangleCount } from '../../src/scene/geometry/vertices.js';
import { worldMatrices } from '../../src/scene/traverse.js';

export const codesOf = (diagnostics: Diagnostic[]) => diagnostics.map(({ code }) => code);

/** What a conversion made, as the files of the next. */
export const sourceOf = (files: OutputFile[]) => memoryFiles(files.map(({ path, bytes }) => [path, bytes]));

/** The diagnostic of the RelicmeshError that `work` must raise. */
export async function refusalOf(work: () => unknown) {
  try {
    await work();
  } catch (error) {
    if (error instanceof RelicmeshError) return error.diagnostic;
    throw error;
  }
  throw new Error('The input was accepted.');
}

/** A scene as drawn, at rest or at a time of a clip. The volume is about the origin, and positive when faces point outwards. */
export function measureScene(scene: Scene, seconds?: number, clip = 0) {
  const pose = seconds === undefined ? undefined : poseAt(scene.clips[clip], seconds);
  const primitives = flattenScene(scene, worldMatrices(scene, pose)).flatMap((placed) => placed.primitives);
  let [area, volume] = [0, 0];
  for (const primitive of primitives) {
    const normals = faceNormals(primitive);
    for (let at = 0; at < normals.length; at += 3) {
      area += Math.hypot(normals[at], normals[at + 1], normals[at + 2]) / 2;
      for (let axis = 0; axis < 3; axis++)
        volume += (normals[at + axis] * primitive.positions[primitive.indices[at] * 3 + axis]) / 6;
    }
  }
  const { min, max } = boundsOf(extremesOf(primitives.map(({ positions }) => positions)));
  return { triangles: sumOf(primitives, triangleCount), box: [...min, ...max], area, volume };
}
