import { expect, test } from 'vitest';
import { Reporter } from '../../src/index.js';
import { linearChannel } from '../../src/scene/animation/shear.js';
import { createMaterial, createNode, createPrimitive, createScene } from '../../src/scene/create.js';
import { repairScene } from '../../src/scene/repair/index.js';

const triangle = (parts: object) =>
  createPrimitive(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), Uint32Array.of(0, 1, 2), parts);

test('colours and factors come into range, even those that are not numbers', () => {
  const material = createMaterial('m', { baseColor: [NaN, -1, 2, 0.5], emissive: [Infinity, NaN, 0], roughness: NaN });
  const primitive = triangle({ material, colors: [new Float32Array(12).fill(NaN)] });
  const node = createNode('n', {
    mesh: { name: '', primitives: [primitive] },
    light: { type: 'point', color: [NaN, 1, 1], intensity: NaN },
  });
  repairScene(createScene('s', { roots: [node] }), new Reporter());
  expect(material).toMatchObject({ baseColor: [0, 0, 1, 0.5], emissive: [1, 0, 0], roughness: 0 });
  expect(primitive.colors).toEqual([new Float32Array(12)]);
  expect(node.light).toMatchObject({ color: [0, 1, 1], intensity: 0 });
});

test('rotation keys are mended in a copy, since channels may share them', () => {
  const node = createNode('n');
  const channel = linearChannel(node, 'rotation', Float32Array.of(0, 1), [
    [0, 0, 0, 2],
    [0, 0, 0, -1],
  ]);
  const given = channel.values;
  repairScene(createScene('s', { roots: [node], clips: [{ name: 'c', channels: [channel] }] }), new Reporter());
  expect([channel.values[3], channel.values[7], given[3], given[7]]).toEqual([1, 1, 2, -1]);
});
