import { readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { memoryFiles, pack } from '../../src/index.js';
import { serveViewer } from '../../src/node/server/server.js';
import { FPS_GAME } from '../games/fps-creator/fixtures.js';
import { LEVEL, yard } from '../games/painkiller/level-fixtures.js';
import { relicmesh, scratchFolder } from '../support/command.js';
import { filesOf, plainTexture, RED, redSquare, sceneOf, square } from '../three/fixtures.js';
import { startViewer } from './command.js';

const SECRET = 'not for the page';

/** Unlike fetch, it sends the path and the Host header just as they are given. */
function ask(url: string, path: string, options = {}) {
  return new Promise<{ status: number; headers: object; text: string }>((resolve, reject) => {
    request(url, { path, ...options }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end();
  });
}

/** Serves `target` in a folder of these files, which also has a secret at its top. */
async function serve(
  files: object,
  target: string,
  prepare = (_at: (path: string) => string) => {},
  flags = (_at) => [],
) {
  const folder = realpathSync(scratchFolder({ 'secret.txt': SECRET, ...files }));
  const at = (path: string) => `${folder}/${path}`;
  prepare(at);
  const url = await startViewer(at(target), ...flags(at));
  const json = async (path: string) => JSON.parse((await ask(url, path)).text);
  const short = (paths: string[]) => paths.map((path) => path.slice(folder.length + 1)).sort();
  const needs = (path: string) => json(`/needs?path=${encodeURIComponent(at(path))}`);
  const file = (path: string) => ask(url, `/file?path=${encodeURIComponent(at(path))}`);
  const listed = async () => short((await json('/listing.json')).paths);
  await listed();
  return {
    url,
    at,
    listed,
    file,
    needs,
    needed: async (path) => short((await needs(path)).paths),
    statusOf: async (path) => (await file(path)).status,
  };
}

test('it listens on loopback alone', async () => {
  const server = await serveViewer(0);
  onTestFinished(() => void server.close());
  expect(server.address()).toMatchObject({ address: '127.0.0.1' });
});

test("it serves the page, and the folder's files as plain bytes", async () => {
  const { url, at, listed, file } = await serve(
    { 'game/a b/é#%.x': 'one', 'game/page.html': '<script></script>', 'game/.env': SECRET },
    'game',
  );
  expect((await ask(url, '/')).text).toContain('<title>relicmesh</title>');
  expect((await ask(url, '/licenses.txt')).text).toMatch(/three - .*MIT/);
  expect(await listed()).toEqual(['game/a b/é#%.x', 'game/page.html']);
  expect((await file('game/a b/é#%.x')).text).toBe('one');
  expect((await file('game/page.html')).headers).toMatchObject({
    'content-type': 'application/octet-stream',
    'x-content-type-options': 'nosniff',
  });
  expect((await file('game/.env')).status).toBe(404);
  writeFileSync(at('game/new.x'), 'two');
  expect(await listed()).toContain('game/new.x');
});

test('it refuses other host names, and every method that writes', async () => {
  const { url, at } = await serve({ 'game/a.x': 'one' }, 'game');
  const path = `/file?path=${encodeURIComponent(at('game/a.x'))}`;
  const statusWith = async (options: object) => (await ask(url, path, options)).status;
  for (const host of ['example.com', 'localhost.example.com', '127.0.0.1.example.com:80', 'a@localhost']) {
    expect(await statusWith({ headers: { host } }), host).toBe(403);
  }
  expect(await statusWith({ headers: { host: 'localhost:9000' } })).toBe(200);
  expect(await statusWith({ method: 'HEAD' })).toBe(200);
  for (const method of ['POST', 'PUT', 'DELETE', 'PATCH']) expect(await statusWith({ method }), method).toBe(405);
  expect(readFileSync(at('game/a.x'), 'utf8')).toBe('one');
});

test('no path leads out of the folder or the page', async () => {
  const { url, at, statusOf } = await serve({ 'game/a.x': 'one', 'game2/b.x': SECRET }, 'game');
  for (const path of ['secret.txt', 'game/../secret.txt', 'game/..\\secret.txt', 'game2/b.x', 'game/a.x\0', 'game']) {
    expect(await statusOf(path), path).toBe(404);
  }
  const routes = [
    '/../index.js',
    '/%2e%2e/index.js',
    '/assets/..%2f..%2findex.js',
    '/%',
    `/${at('secret.txt')}`,
    '/file',
    '/file?path=../secret.txt',
  ];
  for (const route of [...routes, `/needs?path=${at('game2/b.x')}`])
    expect((await ask(url, route)).status, route).toBe(404);
});

test('links count only while they stay inside', async () => {
  const { at, listed, statusOf } = await serve(
    { 'game/a.x': 'one', 'game/b.x': 'two', 'other/c.x': SECRET },
    'game',
    (at) => {
      symlinkSync(at('secret.txt'), at('game/out.png'));
      symlinkSync(at('other'), at('game/door'));
      symlinkSync(at('game'), at('game/circle'));
      symlinkSync(at('game/a.x'), at('game/in.x'));
    },
  );
  expect(await listed()).toEqual(['game/a.x', 'game/b.x', 'game/in.x']);
  expect(await Promise.all(['game/in.x', 'game/out.png', 'game/door/c.x'].map(statusOf))).toEqual([200, 404, 404]);
  rmSync(at('game/b.x'));
  symlinkSync(at('secret.txt'), at('game/b.x'));
  expect(await statusOf('game/b.x')).toBe(404);
});

test('a map gets its textures from outside the folder, and its brightness without the level file', async () => {
  const textures = { baseColor: plainTexture('red.png', RED), occlusion: plainTexture('light.png', RED, { uvSet: 1 }) };
  const map = await filesOf(sceneOf(square('floor', { textures, lightmapScale: 1 })), 'Data/Maps/yard.mpk');
  const [used, unused, level] = [
    'Data/Textures/Levels/yard/red.dds',
    'Data/Textures/Levels/yard/spare.dds',
    'Data/Levels/yard/yard.CLevel',
  ];
  const files = { ...map, [unused]: map[used], [level]: 'o.Map = "yard.mpk"\no.Overbright = true\n' };
  const { needs, statusOf } = await serve(files, 'Data/Maps');
  expect(await statusOf(used)).toBe(404);
  expect((await needs('Data/Maps/yard.mpk')).lightmapScale).toBe(2);
  expect(await Promise.all([used, unused, level].map(statusOf))).toEqual([200, 404, 404]);
});

test("a map gets its textures out of the game's archive, which is not served", async () => {
  const { 'Data/Maps/yard.mpk': map, ...textures } = await filesOf(sceneOf(redSquare()), 'Data/Maps/yard.mpk');
  const [archive] = (await pack('Data/Textures', 'Data/Textures.pak', { files: memoryFiles(textures) })).files;
  const { needed, file, statusOf } = await serve(
    { 'Data/Maps/yard.mpk': map, [archive.path]: archive.bytes },
    'Data/Maps',
  );
  expect(await needed('Data/Maps/yard.mpk')).toEqual(['Data/Maps/yard.mpk', 'Data/Textures/Levels/yard/red.dds']);
  expect((await file('Data/Textures/Levels/yard/red.dds')).text).toMatch(/^DDS /);
  expect(await statusOf(archive.path)).toBe(404);
});

test('a model cannot fetch an outside file by calling it a texture or a buffer', async () => {
  const gltf = (parts: object) => JSON.stringify({ asset: { version: '2.0' }, ...parts });
  const files = {
    'game/image.gltf': gltf({ images: [{ uri: '../secret.txt' }, { uri: 'link.png' }] }),
    'game/buffer.gltf': gltf({ buffers: [{ uri: '../secret.txt', byteLength: SECRET.length }] }),
    'game/redirect.x': '../other/flag.x',
    ...(await filesOf(sceneOf(square('plain')), 'other/flag.x')),
  };
  const { needed, statusOf } = await serve(files, 'game', (at) => symlinkSync(at('secret.txt'), at('game/link.png')));
  for (const model of ['game/image.gltf', 'game/buffer.gltf', 'game/redirect.x'])
    expect(await needed(model)).toEqual([model]);
  expect(await Promise.all(['secret.txt', 'game/link.png', 'other/flag.x'].map(statusOf))).toEqual([404, 404, 404]);
});

test('one file brings its companions, but not its neighbours', async () => {
  const files = await filesOf(sceneOf(redSquare()), 'flag.gltf');
  const { listed, needed, statusOf } = await serve(files, 'flag.gltf');
  expect(await listed()).toEqual(['flag.gltf']);
  expect(await needed('flag.gltf')).toEqual(['flag.bin', 'flag.gltf']);
  expect(await Promise.all(['flag.bin', 'secret.txt'].map(statusOf))).toEqual([200, 404]);
});

/** A model that names its one texture so. */
const naming = (name: string) =>
  `xof 0303txt 0032\nMesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; }
  MeshMaterialList { 1; 1; 0; Material { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "${name}"; } } } }`;

const redPng = async () => (await filesOf(sceneOf(redSquare()), 'a.x'))['red.png'];

test('the search of a whole game reaches nothing that is hidden, linked to, or no image', async () => {
  const image = await redPng();
  const names = ['wall', 'hidden', 'linked', 'outside', 'notes'];
  const { needed, statusOf } = await serve(
    {
      ...Object.fromEntries(names.map((name) => [`game/meshes/${name}.x`, naming(`${name}.png`)])),
      'game/art/deep/wall.png': image,
      'game/.cache/hidden.png': image,
      'other/linked.png': image,
      'outside.png': image,
    },
    'game',
    (at) => {
      symlinkSync(at('other'), at('game/door'));
      symlinkSync(at('secret.txt'), at('game/art/notes.png'));
    },
  );
  expect(await needed('game/meshes/wall.x')).toEqual(['game/art/deep/wall.png', 'game/meshes/wall.x']);
  for (const name of names.slice(1)) expect(await needed(`game/meshes/${name}.x`)).toEqual([`game/meshes/${name}.x`]);
  const withheld = [
    'game/.cache/hidden.png',
    'game/door/linked.png',
    'other/linked.png',
    'outside.png',
    'game/art/notes.png',
  ];
  expect(await Promise.all(withheld.map(statusOf))).toEqual(withheld.map(() => 404));
});

test('a root above the folder gives the images that are used, and no other file of the game', async () => {
  const image = await redPng();
  const files = {
    'game/meshes/a.x': naming('wall.bmp'),
    'game/art/wall.png': image,
    'game/art/spare.png': image,
    'game/save.x': SECRET,
  };
  const { listed, needed, statusOf } = await serve(files, 'game/meshes', undefined, (at) => ['--root', at('game')]);
  expect(await listed()).toEqual(['game/meshes/a.x']);
  expect(await needed('game/meshes/a.x')).toEqual(['game/art/wall.png', 'game/meshes/a.x']);
  expect(await Promise.all(['game/art/wall.png', 'game/art/spare.png', 'game/save.x', 'game'].map(statusOf))).toEqual([
    200, 404, 404, 404,
  ]);
});

test('a level gets the files of its game that it uses, and no other', async () => {
  const spare = ['Data/Maps/other.mpk', 'Data/LScripts/Templates/Spare.CItem', 'Data/LScripts/Main.lua'];
  const files = { ...(await yard()), ...Object.fromEntries(spare.map((path) => [path, SECRET])) };
  const { needed, statusOf } = await serve(files, LEVEL);
  expect(await needed(LEVEL)).toEqual(
    expect.arrayContaining([
      'Data/Maps/yard.mpk',
      'Data/Models/ghoul.pkmdl',
      'Data/LScripts/Templates/Items/Crate.CItem',
    ]),
  );
  expect(await Promise.all(spare.map(statusOf))).toEqual([404, 404, 404]);
});

test("a root gives a model its game's looks, but no script, and no file that it only calls a texture", async () => {
  const files = { ...FPS_GAME, 'Files/meshbank/nosy.x': naming('../notes.txt'), 'Files/notes.txt': SECRET };
  const withRoot = (model: string) => serve(files, model, undefined, (at) => ['--root', at('Files')]);
  const guard = await withRoot('Files/entitybank/people/Guard.X');
  expect(await guard.needed('Files/entitybank/people/Guard.X')).toContain('Files/entitybank/people/guard_1_D.tga');
  expect(await guard.statusOf('Files/entitybank/people/Guard.fpe')).toBe(404);
  expect(await (await withRoot('Files/meshbank/nosy.x')).needed('Files/meshbank/nosy.x')).toEqual([
    'Files/meshbank/nosy.x',
  ]);
});

test("a recipe's texture is served only if it is an image", async () => {
  const rules = [
    { match: 'game/a.x', texture: 'art/skin.png' },
    { match: 'game/b.x', texture: 'secret.txt' },
  ];
  const files = {
    'game/a.x': naming('a.png'),
    'game/b.x': naming('b.png'),
    'art/skin.png': await redPng(),
    'port.json': JSON.stringify({ version: 1, rules }),
  };
  const { needed, statusOf } = await serve(files, 'game', undefined, (at) => ['--recipe', at('port.json')]);
  expect(await needed('game/a.x')).toEqual(['art/skin.png', 'game/a.x']);
  expect(await needed('game/b.x')).toEqual(['game/b.x']);
  expect(await Promise.all(['secret.txt', 'port.json'].map(statusOf))).toEqual([404, 404]);
});

test("a folder's own recipe opens nothing outside the folder", async () => {
  const rules = [{ match: 'a.x', texture: '../skin.png', animations: ['../secret.txt'] }];
  const recipe = JSON.stringify({ version: 1, rules });
  const files = { 'game/a.x': naming('a.png'), 'game/recipe.json': recipe, 'skin.png': await redPng() };
  const { needed, statusOf } = await serve(files, 'game');
  expect(await needed('game/a.x')).toEqual(['game/a.x']);
  expect(await Promise.all(['game/recipe.json', 'skin.png', 'secret.txt'].map(statusOf))).toEqual([200, 404, 404]);
});

test('a lone model that names no texture is offered the images beside it', async () => {
  const files = {
    ...(await filesOf(sceneOf(square('plain')), 'a.glb')),
    'skin.png': await redPng(),
    '.own.png': await redPng(),
  };
  expect(await (await serve(files, 'a.glb')).needed('a.glb')).toEqual(['a.glb', 'skin.png']);
});

test('the command says why it cannot start', async () => {
  const folder = scratchFolder();
  const { port } = new URL(await startViewer(folder));
  const failure = (text: string) => ({ status: 1, stdout: '', stderr: expect.stringContaining(text) });
  expect(relicmesh(folder, 'view', '--no-open', '--port', port)).toEqual(failure('another program has it'));
  expect(relicmesh(folder, 'view', '--no-open', join('no', 'such'))).toEqual(failure('FILE_NOT_FOUND'));
  expect(relicmesh(folder, 'view', '--no-open', '--recipe', 'none.json')).toEqual(failure('FILE_NOT_FOUND'));
  expect(relicmesh(folder, 'view', '--port', '70000').status).toBe(2);
});
