import { expect, test } from 'vitest';
import { load, save } from '../../src/index.js';
import { createNode, createPrimitive, createScene } from '../../src/scene/create.js';
import { brightenEndlessLights } from '../../src/scene/lights.js';
import { restoreTransform } from '../../src/scene/look/transform.js';
import { allNodes } from '../../src/scene/traverse.js';
import { sourceOf } from '../support/scenes.js';

const LAMP = { type: 'point', color: [1, 1, 1], intensity: 8, range: 10 };
const SUN = { type: 'directional', color: [1, 1, 1], intensity: 3 };
const lightsOf = (scene) => allNodes(scene).flatMap(({ light }) => light ?? []);

function room(...lights) {
  const floor = createPrimitive(Float32Array.of(-30, 0, -40, 30, 0, 40, 30, 0, -40), Uint32Array.of(0, 1, 2));
  const lamps = lights.map(([light, y]) => createNode('lamp', { light, translation: [0, y, 0] }));
  return createScene('room', {
    roots: [createNode('floor', { mesh: { name: 'floor', primitives: [floor] } }), ...lamps],
  });
}

test.each([{ scale: 0.5 }, { transform: [{ scale: [0.5, 0.5, 0.5] }] }, { scale: 0.5, fromGame: true }])(
  'a scene stays as brightly lit with %j',
  async (options) => {
    const files = sourceOf((await save(room([LAMP, 2], [SUN, 2]), 'a.glb')).files);
    const { scene } = await load('a.glb', { files, ...options });
    expect(lightsOf(scene)).toMatchObject([{ intensity: expect.closeTo(2), range: expect.closeTo(5) }, SUN]);
    if (!options.fromGame) return;
    restoreTransform(scene, undefined);
    expect(lightsOf(scene)).toMatchObject([{ intensity: expect.closeTo(8), range: expect.closeTo(10) }, SUN]);
  },
);

test('a light that does not fade draws white as white at the middle of the meshes, or at half their radius', () => {
  const endless = { type: 'point', color: [1, 1, 1], intensity: 1 };
  const scene = room([endless, 200], [endless, 1], [{ ...endless, intensity: 0 }, 5]);
  brightenEndlessLights(scene);
  expect(lightsOf(scene).map(({ intensity }) => Math.sqrt(intensity / Math.PI))).toBeNear([200, 25, 0]);
});
