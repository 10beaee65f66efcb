// What the stage decides about a model, which needs no browser.
import { Raycaster, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { createHelperMaterial } from '../../src/scene/geometry/helper-geometry.js';
import { cloneScene, createNode, createTexture, imageFromPixels } from '../../src/scene/index.js';
import { sceneToThree } from '../../src/three/index.js';
import { Exhibit } from '../../viewer/stage/exhibit.js';
import { plainTexture, redSquare, sceneOf, square, swayingFlag } from '../three/fixtures.js';

const exhibitOf = async (scene) => new Exhibit(scene, await sceneToThree(scene), () => {});
const at = (z: number) => ({ translation: [0, 0, z] });
const pickedAt = (exhibit: Exhibit, x: number, z = 5) =>
  exhibit.pick(new Raycaster(new Vector3(x, 0.1, z), new Vector3(0, 0, -1)), 0.05)?.node.name;

const entity = (kind: string) => ({ extras: { painkiller: { entity: { class: kind, values: { Team: 1 } } } } });
const fog = { mode: 'linear', color: [1, 1, 1], start: 1, end: 3, density: 0 };
const levelOf = (...roots) => ({
  ...sceneOf(...roots),
  extras: { painkiller: { levelFile: {}, ambient: [0.2, 0.2, 0.2], fog } },
});

describe('a click', () => {
  const leftIsClear = (parts = {}) => {
    const data = Uint8Array.of(0, 0, 0, 0, 0, 255, 0, 255);
    return createTexture(imageFromPixels('leaves', { width: 2, height: 1, data }), parts);
  };

  test.each([
    ['a cut-out', { alphaMode: 'mask', textures: { baseColor: leftIsClear() } }, ['tower', 'tree']],
    ['a blended texture', { alphaMode: 'blend', textures: { baseColor: leftIsClear() } }, ['tower', 'tree']],
    [
      'a mask layer',
      { alphaMode: 'blend', layers: [{ ...plainTexture('m', [0, 0, 0, 255]), role: 'alpha-mask' }] },
      ['tower', 'tower'],
    ],
    [
      'a black glow',
      { additive: true, textures: { baseColor: plainTexture('g', [0, 0, 0, 255]) } },
      ['tower', 'tower'],
    ],
    ['glass', { alphaMode: 'blend', baseColor: [1, 1, 1, 0.3] }, ['tree', 'tree']],
    ['an opaque material', { textures: { baseColor: leftIsClear() } }, ['tree', 'tree']],
    [
      'a shifted texture',
      {
        alphaMode: 'mask',
        textures: { baseColor: leftIsClear({ transform: { offset: [-3.5, 0], rotation: 0, scale: [1, 1] } }) },
      },
      ['tree', 'tower'],
    ],
  ])('on %s picks what is seen', async (_, material, expected) => {
    const exhibit = await exhibitOf(sceneOf(redSquare('tower'), square('tree', material, at(1))));
    expect([pickedAt(exhibit, -0.5), pickedAt(exhibit, 0.5)]).toEqual(expected);
  });

  test("reaches an entity's box and a light's dot while helpers are shown, and passes through a zone", async () => {
    const helper = (name: string, parts) => square(name, createHelperMaterial(), { helper: true, ...parts });
    const torch = createNode('torch', { translation: [0.8, 0, -1], ...entity('CLight') });
    const exhibit = await exhibitOf(
      levelOf(redSquare('wall'), helper('zone', at(2)), helper('box', { ...at(1), ...entity('CBox') }), torch),
    );
    exhibit.show('helpers', false);
    expect([pickedAt(exhibit, 0), pickedAt(exhibit, 0.8)]).toEqual(['wall', 'wall']);
    exhibit.show('helpers', true);
    expect([pickedAt(exhibit, 0), pickedAt(exhibit, 0.8)]).toEqual(['box', 'torch']);
    expect(exhibit.entityOf(torch)).toEqual({ kind: 'CLight', values: { Team: 1 } });
  });
});

test('a helper that the user hid stays hidden, and one that the user showed goes with the others', async () => {
  const helpers = ['zone', 'portal'].map((name) => square(name, createHelperMaterial(), { helper: true }));
  const exhibit = await exhibitOf(sceneOf(redSquare(), ...helpers));
  const after = (...switches: boolean[]) => {
    for (const isOn of switches) exhibit.show('helpers', isOn);
    return helpers.map((node) => exhibit.isVisible(node));
  };
  exhibit.setVisible(helpers[1], true);
  expect(after(true, false)).toEqual([false, false]);
  after(true);
  exhibit.setVisible(helpers[0], false);
  expect(after(false, true)).toEqual([false, true]);
});

test('another reading keeps the selection and what is hidden, among nodes of one name', async () => {
  const scene = sceneOf(redSquare('a'), redSquare('a'), redSquare('b'));
  const again = cloneScene(scene);
  const [first, second] = [await exhibitOf(scene), await exhibitOf(again)];
  first.select({ node: scene.roots[1], material: scene.roots[1].mesh.primitives[0].material });
  first.setVisible(scene.roots[2], false);
  second.takeOver(first);
  expect(second.selection.node).toBe(again.roots[1]);
  expect(second.selection.material).toBe(again.roots[1].mesh.primitives[0].material);
  expect(again.roots.map((node) => second.isVisible(node))).toEqual([true, true, false]);
});

test('another reading keeps the selection where the mesh is on a node of another name', async () => {
  const [scene, again] = [sceneOf(createNode('koi', { children: [redSquare('body')] })), sceneOf(redSquare('koi'))];
  const [first, second] = [await exhibitOf(scene), await exhibitOf(again)];
  first.select({ node: scene.roots[0].children[0] });
  second.takeOver(first);
  expect(second.selection.node).toBe(again.roots[0]);
});

test('scenery is not framed, and is hidden only while it is in the way', async () => {
  const [hill, sea] = [3, -3].map((z) => redSquare('hill', { ...at(z), scale: [9, 9, 9] }));
  const scenery = createNode('background', { children: [hill, sea], extras: { stage: { role: 'background' } } });
  const exhibit = await exhibitOf({ ...sceneOf(redSquare('floor'), scenery), extras: { stage: {} } });
  expect(exhibit.bounds.max.toArray()).toEqual([1, 1, 0]);
  const shownFrom = (z: number) => {
    exhibit.clearSight(new Vector3(0, 0, z), exhibit.outline());
    return [hill, sea].map((node) => exhibit.isVisible(node));
  };
  expect(shownFrom(5)).toEqual([false, true]);
  expect(shownFrom(2)).toEqual([true, true]);
});

test("a level's nearest lights are on, and its fog draws back as the camera leaves it", async () => {
  const light = { type: 'point', color: [1, 1, 1], intensity: 1, range: 1 };
  const torches = Array.from({ length: 30 }, (_, i) => createNode(`torch${i}`, { ...at(i), light }));
  const exhibit = await exhibitOf(levelOf(redSquare(), ...torches));
  const seenFrom = (z: number) => {
    exhibit.advance(0, new Vector3(0, 0, z));
    const lit = torches.flatMap((node, i) => (exhibit.model.objects.get(node).children[0].visible ? i : []));
    return [lit.at(0), lit.length, exhibit.atmosphere.fog?.near];
  };
  expect(seenFrom(0)).toEqual([0, 8, 1]);
  expect(seenFrom(40)).toEqual([22, 8, 201]);
  exhibit.show('lights', false);
  exhibit.show('fog', false);
  expect(seenFrom(0)).toEqual([undefined, 0, undefined]);
});

test('textures scroll on when the clip starts again, and where there is no clip', async () => {
  for (const scene of [swayingFlag(), sceneOf(redSquare())]) {
    const times: number[] = [];
    const model = { ...(await sceneToThree(scene)), scrollTo: (seconds: number) => times.push(seconds) };
    const { player } = new Exhibit(scene, model, () => {});
    player.isPlaying = true;
    player.advance(0.75);
    player.advance(0.75);
    expect(times).toEqual([0, 0.75, 1.5]);
  }
});
