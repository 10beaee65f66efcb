// A folder with all four formats: in the command, the three.js loader and the viewer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { load } from '../../../src/index.js';
import { allImages } from '../../../src/scene/index.js';
import { RelicmeshLoader } from '../../../src/three/index.js';
import { triangle, xFile } from '../../formats/directx/fixtures.js';
import { md2, rmesh, SAMPLE_FILES } from '../../support/blitz3d-files.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { describeWith } from '../../support/outside.js';
import { filesOf, redSquare, sceneOf } from '../../three/fixtures.js';
import { staticHost } from '../../three/host.js';
import { eventually, useBrowser } from '../../viewer/page.js';
import { nodeNamed, png, RED_PNG } from './support.js';

// three.js's FileLoader needs it, and Node has none.
vi.stubGlobal('ProgressEvent', class extends Event {});

const NAMES = Object.keys(SAMPLE_FILES);
const IMAGES = {
  'red.png': RED_PNG,
  'light.png': await png([128, 128, 128]),
  'opacity_.png': await png([255, 255, 255]),
};
const below = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [`${folder}/${path}`, bytes]));

test("a game converts with its textures from anywhere in it, by a recipe's rules, and again", async () => {
  const rules = [
    { match: '**/*.rmesh', props: true },
    { match: '**/*.md2', clips: { all: [0, 3] } },
  ];
  const folder = scratchFolder({
    ...below('game/models', SAMPLE_FILES),
    ...below('game/art', IMAGES),
    'game/recipe.json': JSON.stringify({ version: 1, rules }),
  });
  const run = () => relicmesh(folder, 'convert', 'game', '-o', 'out', '--recipe', 'game/recipe.json');
  expect([run(), run()]).toMatchObject([{ status: 0 }, { status: 0 }]);
  const scenes = {};
  for (const path of filesIn(join(folder, 'out'))) {
    const bytes = readFileSync(join(folder, 'out', path));
    await expectValidGlb(bytes);
    scenes[path] = (await load(bytes)).scene;
    expect(allImages(scenes[path]).some((image) => image.bytes && /red/.test(image.name))).toBe(true);
  }
  expect(Object.keys(scenes)).toEqual(['flag', 'imp', 'room', 'sign'].map((stem) => `models/${stem}.glb`));
  expect([nodeNamed(scenes['models/room.glb'], 'sign').mesh.name, scenes['models/imp.glb'].clips[0].name]).toEqual([
    'sign',
    'all',
  ]);
});

test('namesakes of three formats all keep their extensions', () => {
  const folder = scratchFolder({
    'a.x': xFile(triangle()),
    'a.b3d': SAMPLE_FILES['flag.b3d'],
    'a.3ds': SAMPLE_FILES['sign.3ds'],
  });
  expect(relicmesh(folder, 'convert', '.', '-o', 'out').status).toBe(0);
  expect(filesIn(join(folder, 'out'))).toEqual(['a.3ds.glb', 'a.b3d.glb', 'a.x.glb']);
});

test.each(NAMES)('the three.js loader loads %s with its texture', async (name) => {
  const { url } = await staticHost({ ...SAMPLE_FILES, ...IMAGES });
  const { scene, animations } = await new RelicmeshLoader().loadAsync(url + name);
  expect([...scene.getObjectByProperty('isMesh', true).material.map.image.data.subarray(0, 3)]).toEqual([220, 30, 30]);
  expect(animations.length).toBe({ 'flag.b3d': 2, 'sign.3ds': 1, 'imp.md2': 3, 'room.rmesh': 0 }[name]);
});

describeWith(['chromium'], 'the viewer', () => {
  const { view } = useBrowser();

  test.each(['', 'room.rmesh'])("shows a room's props, when it opens %j", async (target) => {
    const room = rmesh.file({ entities: [rmesh.model('flag.x', [0, 0, 0])] });
    const viewer = await view({ 'room.rmesh': room, ...(await filesOf(sceneOf(redSquare()), 'Props/flag.x')) }, target);
    if (!target) await viewer.open('room.rmesh');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.1);
  });

  test('offers the images beside an MD2, and plays its clips', async () => {
    const viewer = await view({ 'imp.md2': md2(['run1', 'run2', 'run3']), 'red.png': RED_PNG }, 'imp.md2');
    await viewer.page.locator('.banners').getByRole('button', { name: /image/ }).click();
    await viewer.rereading(() =>
      viewer.page.getByRole('dialog').getByRole('treeitem').filter({ hasText: 'red.png' }).click(),
    );
    const still = await viewer.picture();
    expect(still.redShare).toBeGreaterThan(0.005);
    await viewer.button('Play').click();
    await eventually(async () => (await viewer.picture()).changeFrom(still)).toBeGreaterThan(0.005);
  });

  test("traces each format's bytes", async () => {
    const viewer = await view({ ...SAMPLE_FILES, ...IMAGES });
    const fields = {
      'flag.b3d': [22, /chunks\[0\]\.data\[0\]\.file/],
      'sign.3ds': [35, /chunks\[1\]\.data\[0\]\.data\[0\]\.data/],
      'imp.md2': [134, /uvs\[1\]/],
      'room.rmesh': [37, /surfaces\[0\]\.textures\[0\]\.file/],
    };
    for (const [name, [offset, field]] of Object.entries(fields)) {
      await viewer.open(name);
      const panel = await viewer.panel('Document');
      await panel.getByRole('textbox').fill(String(offset));
      await viewer.page.keyboard.press('Enter');
      await eventually(() => panel.getByRole('status').innerText()).toMatch(field);
    }
  });
});
