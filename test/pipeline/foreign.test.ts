import { expect, test } from 'vitest';
import { check, detect, load, memoryFiles, save } from '../../src/index.js';
import { loadX, material, materials, texture, triangle } from '../formats/directx/fixtures.js';
import { sceneWith } from '../support/features.js';
import { refusalOf } from '../support/scenes.js';

const latin1 = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));
const POINTER = latin1(`version https://git-lfs.github.com/spec/v1\noid sha256:${'0f'.repeat(32)}\nsize 4096\n`);
const PAGE = latin1('\xef\xbb\xbf\n\n<!DOCTYPE html>\n<html lang="en"><head><title>a.x at main</title>');

test.each(['a.x', 'a.glb', 'a.gltf', 'a.gma', 'a.gma.lz', 'a.tpl', 'a.mpk', 'a.pkm', 'a.dgc', 'a.zip', 'a.fbx', 'a'])(
  'an LFS pointer or a web page called %s is named as that',
  async (path) => {
    expect(await refusalOf(() => load(POINTER, { path }))).toMatchObject({
      code: 'FILE_IS_LFS_POINTER',
      advice: expect.stringContaining('git lfs pull'),
    });
    expect((await refusalOf(() => load(PAGE, { path }))).code).toBe('FILE_IS_WEB_PAGE');
    expect(detect(PAGE, path)).toBeUndefined();
  },
);

test.each([
  ['a.zip', 'Rar!\x1a\x07\x01\0', /RAR.*7-Zip/],
  ['a.pkm', "7z\xbc\xaf'\x1c\0\x04", /7z.*7-Zip/],
  ['a.x', 'Kaydara FBX Binary  \0\x1a\0', /FBX.*Blender/],
  ['a', '; FBX 7.4.0 project file\n', /FBX/],
  ['a.x', '# cube\r\no Cube\r\nv 1.0 -1.5e-2 0\r\n', /OBJ/],
  ['a.OBJ', '# a long comment\n', /OBJ/],
  ['a.x', '\x08\0\0\0MAGICDBO\x01\0\0\0', /DBO/],
  ['a.b3d', '\xef\xbb\xbf; a post\r\n[meshbuilder]\r\nVertex 0, 0, 0\r\n', /BVE/],
  ['a.glb', '\x89PNG\r\n\x1a\n', /image \(PNG\)/],
])('%s that starts with %j is refused by name', async (path, start, expected) => {
  const { code, message, advice } = await refusalOf(() => load(latin1(start), { path }));
  expect(code).toBe('FORMAT_UNKNOWN');
  expect(`${message} ${advice}`).toMatch(expected);
});

test('a damaged file still goes to the reader of its extension', async () => {
  expect((await refusalOf(() => load(latin1('xog 0303txt 0032'), { path: 'a.x' }))).code).toBe('X_BAD_HEADER');
});

test('a texture that is an LFS pointer is a warning that says so', async () => {
  const body = triangle(materials([0], material('1;1;1;1', texture('a.png'))));
  const { diagnostics } = await loadX(body, {}, { 'models/a.png': POINTER });
  expect(diagnostics.find(({ code }) => code === 'TEXTURE_UNREADABLE')).toMatchObject({
    message: expect.stringContaining('Git LFS pointer'),
    advice: expect.stringContaining('git lfs pull'),
  });
});

test.each(['a.gltf', 'a.pkmdl', 'a.dgc', 'a.gma'])('so is the companion of %s', async (path) => {
  const [model, ...companions] = (await save(sceneWith('clips'), path)).files;
  const files = memoryFiles([[path, model.bytes], ...companions.map((file) => [file.path, POINTER])]);
  expect((await check(path, { files })).map(({ message }) => message).join()).toMatch(/Git LFS pointer/);
});
