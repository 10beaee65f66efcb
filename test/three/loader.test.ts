import { LoadingManager } from 'three';
import { expect, test, vi } from 'vitest';
import { RelicmeshError } from '../../src/index.js';
import { RelicmeshLoader } from '../../src/three/index.js';
import { codesOf } from '../support/scenes.js';
import { filesOf, plainTexture, RED, redSquare, sceneOf, square, swayingFlag } from './fixtures.js';
import { staticHost } from './host.js';

// three.js's FileLoader needs it, and Node has none.
vi.stubGlobal('ProgressEvent', class extends Event {});

const TRIANGLE = 'Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; MeshMaterialList { 1; 1; 0;; MATERIAL } }';
const xNaming = (texture: string) =>
  `xof 0303txt 0032\n${TRIANGLE.replace('MATERIAL', `Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "${texture}"; } }`)}`;
const { 'red.png': RED_PNG } = await filesOf(sceneOf(redSquare()), 'flag.x');

const mapOf = ({ scene }) => scene.getObjectByProperty('isMesh', true).material.map;
const expectRed = (result) => expect(mapOf(result).image.data.subarray(0, 4)).toBeNear(RED, 8);

test.each(['glb', 'gltf', 'x', 'mpk', 'dat', 'pkmdl', 'gma', 'gma.lz', 'dgc'])(
  'it loads a .%s with its textures and companions',
  async (extension) => {
    const { url, requests } = await staticHost(await filesOf(swayingFlag(), `my models/flag.${extension}`));
    const result = await new RelicmeshLoader().setPath(`${url}my%20models/`).loadAsync(`flag.${extension}?v=2`);
    expectRed(result);
    expect(result.format).toBe(extension.split('.')[0]);
    expect(requests.filter(({ found }) => !found).length).toBeLessThanOrEqual(14);
  },
);

test("it finds a level's textures in the game's layout", async () => {
  const files = await filesOf(sceneOf(redSquare()), 'Data/Maps/yard.mpk');
  expect(Object.keys(files)).toContain('Data/Textures/Levels/yard/red.dds');
  expectRed(await new RelicmeshLoader().loadAsync(`${(await staticHost(files)).url}Data/Maps/yard.mpk`));
});

test("paths in the options start at the model's folder", async () => {
  const { url } = await staticHost(await filesOf(swayingFlag(), 'Data/Models/flag.pkmdl'));
  const loader = new RelicmeshLoader().setOptions({ animations: ['flag.sway.ani'] });
  const { animations } = await loader.loadAsync(`${url}Data/Models/flag.pkmdl`);
  expect(animations.map(({ name }) => name)).toEqual(['sway']);
});

test('the manager finishes after the model, and hears nothing of places that were only tried', async () => {
  const { url } = await staticHost({ 'a.x': xNaming('art/red.bmp'), 'red.png': RED_PNG });
  const events: string[] = [];
  await new Promise((resolve) => {
    const manager = new LoadingManager(
      () => resolve(events.push('all')),
      undefined,
      () => events.push('error'),
    );
    new RelicmeshLoader(manager).load(
      `${url}a.x`,
      (result) => events.push(mapOf(result).name),
      () => events.push('progress'),
    );
  });
  expect([...new Set(events)]).toEqual(['progress', 'red.png', 'all']);
});

test("textures go through the manager's URL modifier, with the request's headers", async () => {
  const { url, requests } = await staticHost({ 'a.x': xNaming('red.png'), 'red.png': RED_PNG });
  const manager = new LoadingManager().setURLModifier((address) => address.replace('https://models.invalid/', url));
  expectRed(
    await new RelicmeshLoader(manager).setRequestHeader({ 'x-game': 'yes' }).loadAsync('https://models.invalid/a.x'),
  );
  expect(requests.map(({ path, headers }) => [path, headers['x-game']])).toEqual([
    ['a.x', 'yes'],
    ['red.png', 'yes'],
  ]);
});

test.each([
  ['in capitals', 'RED.PNG', 'red.png'],
  ['with signs of URLs', '50% #1?.png', '50% #1?.png'],
  ["by its author's path", 'C:/work/art/red.png', 'red.png'],
  ['with a rare extension, in a folder that is gone', 'art/red.pcx', 'red.pcx'],
  ['with two extensions', 'red.tga.png', 'red.tga.png'],
])('it finds a texture that is named %s', async (_, named, stored) => {
  const { url } = await staticHost({ 'a.x': xNaming(named), [stored]: RED_PNG });
  expectRed(await new RelicmeshLoader().loadAsync(`${url}a.x`));
});

test.each([undefined, '<!doctype html>'])(
  'a missing texture costs a warning and few requests (fallback page: %s)',
  async (page) => {
    const { url, requests } = await staticHost({ 'a.x': xNaming('game/art/walls/brick.bmp') }, page);
    const { diagnostics } = await new RelicmeshLoader().loadAsync(`${url}a.x`);
    expect(codesOf(diagnostics)).toContain('TEXTURE_MISSING');
    expect(requests).toHaveLength(1 + 14);
  },
);

test('folders that never have a texture are given up', async () => {
  const walls = Array.from({ length: 60 }, (_, i) =>
    square(`wall${i}`, { textures: { baseColor: plainTexture(`${i}.png`, RED) } }),
  );
  const { url, requests } = await staticHost(await filesOf(sceneOf(...walls), 'loose/yard.mpk'));
  expect(codesOf((await new RelicmeshLoader().loadAsync(`${url}loose/yard.mpk`)).diagnostics)).not.toContain(
    'TEXTURE_MISSING',
  );
  expect(requests.filter(({ found }) => !found).length).toBeLessThan(120);
});

test('parse takes a folder, and setResourcePath overrides it', async () => {
  const { url } = await staticHost({ 'art/red.png': RED_PNG });
  const bytes = new TextEncoder().encode(xNaming('red.png'));
  expectRed(
    await new Promise((resolve, reject) => new RelicmeshLoader().parse(bytes.buffer, `${url}art/`, resolve, reject)),
  );
  expectRed(await new RelicmeshLoader().setResourcePath(`${url}art/`).parseAsync(bytes, `${url}elsewhere/a.x`));
});

test('a damaged or absent file fails, and the manager hears of it once', async () => {
  const { url } = await staticHost({ 'cut.x': 'xof 0303txt 0032\nMesh { 3; 0;' });
  const failed: string[] = [];
  const loader = new RelicmeshLoader(
    new LoadingManager(undefined, undefined, (address) => failed.push(address)),
  ).setPath(url);
  await expect(loader.loadAsync('cut.x')).rejects.toBeInstanceOf(RelicmeshError);
  await expect(loader.loadAsync('none.x')).rejects.toThrow('404');
  expect(failed).toEqual([`${url}cut.x`, `${url}none.x`]);
});

test.each(['models/a.x', '/game/a.x', 'C:\\game\\a.x', 'file:///game/a.x'])(
  'in Node, %s is refused each time',
  async (path) => {
    const loader = new RelicmeshLoader();
    for (const _ of [1, 2])
      await expect(loader.loadAsync(path)).rejects.toMatchObject({ name: 'RelicmeshError', code: 'THREE_NOT_A_URL' });
  },
);
