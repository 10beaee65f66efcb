import { AnimationMixer } from 'three';
import { expect, test } from 'vitest';
import { load, save } from '../../src/index.js';
import { transformPrimitive } from '../../src/scene/geometry/bake.js';
import { splitPrimitive } from '../../src/scene/geometry/split.js';
import { mergePrimitives, weld } from '../../src/scene/geometry/vertices.js';
import { flattenScene, weightsAt } from '../../src/scene/index.js';
import { sceneToThree } from '../../src/three/index.js';
import { quad, sceneWith } from '../support/features.js';
import { expectValidGlb } from '../support/gltf.js';
import { measureScene, sourceOf } from '../support/scenes.js';

/** The quad moves 2 along Z at a weight of 1. It rests at 0.5, and its clip goes from 0 to 1. */
function morphing() {
  const scene = sceneWith('morphs');
  const [node] = scene.roots;
  Object.assign(node.mesh, { weights: [0.5], targetNames: ['out'] });
  const keys = { node, interpolation: 'linear', times: Float32Array.of(0, 2), values: Float32Array.of(0, 1) };
  scene.clips.push({ name: 'push', channels: [], morphs: [keys] });
  return scene;
}

test('targets, their names and their keys go through glTF, and are scaled with the scene', async () => {
  const [{ bytes }] = (await save(morphing(), 'a.glb', { scale: 3 })).files;
  expect((await expectValidGlb(bytes)).meshes[0]).toMatchObject({ weights: [0.5], extras: { targetNames: ['out'] } });
  const { scene, diagnostics } = await load(bytes);
  expect([diagnostics, measureScene(scene).box]).toEqual([[], [0, 0, 3, 3, 3, 3]]);
  expect(flattenScene(scene, undefined, weightsAt(scene.clips[0], 0.5))[0].primitives[0].positions[2]).toBeCloseTo(1.5);
});

test.each(['x', 'mpk', 'pkmdl', 'gma', 'dgc'])('%s bakes the weights at rest, and says so', async (format) => {
  const { files, diagnostics } = await save(morphing(), `a.${format}`);
  expect(diagnostics[0].message).toContain('cannot hold morph targets');
  expect(measureScene((await load(`a.${format}`, { files: sourceOf(files) })).scene).box).toBeNear(
    [0, 0, 1, 1, 1, 1],
    1e-3,
  );
});

test('welding, merging, splitting and transforming keep each vertex with its offsets', () => {
  const moving = { ...quad(), targets: [{ positions: new Float32Array(12).fill(1) }] };
  const merged = weld(mergePrimitives([quad(), moving, moving]));
  expect([...merged.targets[0].positions]).toEqual([...new Array(12).fill(0), ...new Array(12).fill(1)]);
  expect([...splitPrimitive(merged, { maxVertices: 3 }).at(-1).targets[0].positions]).toEqual(new Array(9).fill(1));
  const moved = transformPrimitive(moving, [2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 9, 9, 9, 1]);
  expect([...moved.targets[0].positions.subarray(0, 3)]).toEqual([2, 3, 4]);
});

test('three.js rests at the weights, and plays the keys', async () => {
  const { scene, animations } = await sceneToThree(morphing());
  const mesh = scene.getObjectByName('quad');
  expect([mesh.morphTargetInfluences, mesh.morphTargetDictionary]).toEqual([[0.5], { out: 0 }]);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).play();
  mixer.update(1.5);
  expect(mesh.morphTargetInfluences[0]).toBeCloseTo(0.75);
});
