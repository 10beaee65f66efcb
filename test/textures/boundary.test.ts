import { join } from 'node:path';
import { zipSync } from 'fflate';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { convert, load, memoryFiles, openRun, readRecipe, variantsOf } from '../../src/index.js';
import { diskFiles, diskTarget } from '../../src/node/index.js';
import { mapOptionPaths } from '../../src/pipeline/options.js';
import { allImages } from '../../src/scene/index.js';
import { scratchFolder } from '../support/command.js';
import { imageFile, modelNaming } from '../support/porting.js';
import { refusalOf } from '../support/scenes.js';

const IMAGE = await imageFile(1);
const OTHER = await imageFile(200);
const text = (content: string) => new TextEncoder().encode(content);

/** Files whose home folder is "users/me". */
const withHome = (files) => ({
  ...memoryFiles(files),
  isHomeOrAbove: (folder: string) => ['', 'users', 'users/me'].includes(folder),
});

async function imageOf(model: string, files, options = {}) {
  const { scene } = await load(model, { files: withHome(files), ...options });
  return allImages(scene)[0]?.path;
}

/** One triangle in one frame. */
function md2Naming(skin: string) {
  const bytes = Buffer.alloc(200);
  const [skins, uvs, triangles, frames, end] = [68, 132, 136, 148, 200];
  const header = [0x32504449, 8, 4, 4, 52, 1, 3, 1, 1, 0, 1, skins, uvs, triangles, frames, end, end];
  for (const [i, value] of header.entries()) bytes.writeInt32LE(value, i * 4);
  bytes.write(skin, skins);
  bytes.set([0, 0, 1, 0, 2, 0], triangles);
  for (const axis of [0, 1, 2]) bytes.writeFloatLE(1, frames + axis * 4);
  bytes.set([0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0], frames + 40);
  return new Uint8Array(bytes);
}

afterEach(() => vi.unstubAllEnvs());

describe('a name', () => {
  test.each([
    ['users/me/dl/mod/m.x', 'C:\\Users\\bob\\Pictures\\me.jpg', 'users/me/Pictures/me.png'],
    ['users/me/dl/mod/m.x', 'C:\\bob\\Pictures\\me.png', 'users/me/dl/Pictures/me.png'],
    ['users/me/m.x', 'C:\\bob\\Pictures\\me.png', 'users/me/Pictures/me.png'],
    ['users/me/dl/mod/m.x', '../../Pictures/me.png', 'users/me/Pictures/me.png'],
    ['users/me/dl/mod/m.x', 'a/../../../Pictures/me.png', 'users/me/Pictures/me.png'],
    ['users/me/dl/mod/m.x', 'Pictures/me.png', 'users/me/Pictures/me.png'],
    ['users/me/dl/m.x', 'me.png', 'users/me/me.png'],
    ['users/shared/m.x', '../me/Pictures/me.png', 'users/me/Pictures/me.png'],
    ['g/a/b/c/d/m.x', '../../../../t/me.png', 'g/t/me.png'],
    ['g/a/b/c/d/m.x', 't/me.png', 'g/t/me.png'],
  ])('in %s, %s does not reach %s', async (model, name, image) => {
    const files = { [model]: modelNaming(name), [image]: IMAGE };
    expect(await imageOf(model, files)).toBeUndefined();
    expect(await imageOf(model, files, { root: '.' })).toBe(image);
  });

  test.each([
    ['g/a/b/c/m.x', '../../../t/wall.png', 'g/t/wall.png', {}],
    ['g/a/b/c/m.x', 't/wall.png', 'g/t/wall.png', {}],
    ['g/a/b/c/d/m.x', '../../../../t/wall.png', 'g/t/wall.png', { root: 'g/a' }],
    ['users/me/m.x', 'C:\\bob\\wall.png', 'users/me/wall.png', {}],
    ['users/me/m.x', 't/wall.png', 'users/me/t/wall.png', {}],
  ])('in %s, %s reaches %s', async (model, name, image, options) => {
    expect(await imageOf(model, { [model]: modelNaming(name), [image]: IMAGE }, options)).toBe(image);
  });

  test('that is absolute beats a namesake if it leads into the root', async () => {
    const files = {
      'D:/g/a/m.x': modelNaming('d:\\G\\art\\wall.png'),
      'D:/g/art/wall.png': IMAGE,
      'D:/g/a/wall.png': OTHER,
    };
    expect(await imageOf('D:/g/a/m.x', files, { root: 'D:/g' })).toBe('D:/g/art/wall.png');
    expect(await imageOf('D:/g/a/m.x', files)).toBe('D:/g/a/wall.png');
  });

  test('that is not followed gets a message that says so', async () => {
    const files = withHome({ 'users/me/dl/m.x': modelNaming('../me.png'), 'users/me/me.png': IMAGE });
    const { diagnostics } = await load('users/me/dl/m.x', { files });
    expect(diagnostics.find(({ code }) => code === 'TEXTURE_MISSING')?.message).toContain('too far from the input');
  });

  test('stops at the home folder of the disk', async () => {
    const folder = scratchFolder({ 'me/dl/m.x': modelNaming('../Pictures/me.png'), 'me/Pictures/me.png': IMAGE });
    const pathWithHome = async (home: string) => {
      for (const variable of ['HOME', 'USERPROFILE']) vi.stubEnv(variable, join(folder, home));
      return allImages((await load('me/dl/m.x', { files: diskFiles(folder) })).scene)[0].path;
    };
    expect(await pathWithHome('me')).toBeUndefined();
    expect(await pathWithHome('me/Pictures')).toBeUndefined();
    expect(await pathWithHome('me/..')).toBe('me/Pictures/me.png');
  });
});

describe('the boundary holds for', () => {
  const MODEL = 'users/me/dl/m';
  const PICTURE = { 'users/me/Pictures/me.png': IMAGE };

  async function gltfWith(change) {
    const files = memoryFiles({ 'm.x': modelNaming('me.png'), 'me.png': OTHER });
    const made = (await convert('m.x', 'm.gltf', { files })).files;
    const json = JSON.parse(new TextDecoder().decode(made[0].bytes));
    change(json);
    return { [`${MODEL}.gltf`]: text(JSON.stringify(json)), bin: made.find(({ path }) => path.endsWith('.bin')).bytes };
  }

  test("a glTF's image", async () => {
    const { bin, ...gltf } = await gltfWith((json) => Object.assign(json, { images: [{ uri: '../Pictures/me.png' }] }));
    const files = { ...gltf, [`${MODEL}.bin`]: bin, ...PICTURE };
    expect(await imageOf(`${MODEL}.gltf`, files)).toBeUndefined();
    expect(await imageOf(`${MODEL}.gltf`, files, { root: 'users' })).toBe('users/me/Pictures/me.png');
  });

  test("a glTF's buffer", async () => {
    const { bin, ...gltf } = await gltfWith((json) => Object.assign(json.buffers[0], { uri: '../private.bin' }));
    const files = withHome({ ...gltf, 'users/me/private.bin': bin });
    expect((await refusalOf(() => load(`${MODEL}.gltf`, { files }))).code).toBe('FILE_NOT_FOUND');
    expect((await load(`${MODEL}.gltf`, { files, root: 'users' })).scene.roots).not.toEqual([]);
  });

  test('an .x that only points to another', async () => {
    const files = withHome({ [`${MODEL}.x`]: text('../work/own.x'), 'users/me/work/own.x': modelNaming() });
    expect((await refusalOf(() => load(`${MODEL}.x`, { files }))).code).toBe('FILE_NOT_FOUND');
    expect((await load(`${MODEL}.x`, { files, root: 'users' })).scene.roots).not.toEqual([]);
  });

  test("Blitz3D's search, though its program is in the home folder", async () => {
    const files = { [`${MODEL}.x`]: modelNaming('Pictures/me.png'), ...PICTURE };
    expect(await imageOf(`${MODEL}.x`, files, { blitz3d: 'mesh', programFolder: 'users/me' })).toBeUndefined();
  });

  test("Painkiller's search", async () => {
    const source = memoryFiles({ 'm.x': modelNaming('0123456789abcd.png'), '0123456789abcd.png': OTHER });
    const [{ bytes }] = (await convert('m.x', 'm.pkmdl', { files: source })).files;
    const patched = Buffer.from(
      Buffer.from(bytes).toString('latin1').replaceAll('0123456789abcd', '../Pictures/me'),
      'latin1',
    );
    const files = { [`${MODEL}.pkmdl`]: new Uint8Array(patched), ...PICTURE };
    expect(await imageOf(`${MODEL}.pkmdl`, files)).toBeUndefined();
    expect(await imageOf(`${MODEL}.pkmdl`, files, { root: 'users' })).toBe('users/me/Pictures/me.png');
  });
});

test("a deep model of a run finds the run's shared textures", async () => {
  const folder = scratchFolder({ 'game/a/b/c/d/e/m.x': modelNaming('wall.png'), 'game/wall.png': IMAGE });
  const run = openRun({ files: diskFiles(folder), root: 'game', options: { texturesTo: 'out/textures' } });
  await run.convert({ target: diskTarget(folder), output: 'out' });
  const back = openRun({ files: diskFiles(folder), root: 'out/a/b/c/d/e' });
  const { results } = await back.convert({ target: diskTarget(folder), output: 'back', to: 'x' });
  expect(results[0].outputs).toContain('back/wall.png');
});

describe('in an archive', () => {
  const zipOf = (name: string, images = {}) => zipSync({ 'm.x': modelNaming(name), ...images });

  test.each([[{}], [{ root: 'dl' }], [{ blitz3d: 'mesh' }]])('its own image comes first, with %j', async (options) => {
    const files = {
      'dl/mod.zip': zipOf('wall.png', { 'tex/wall.tga': await imageFile(1, 'tga') }),
      'dl/wall.png': OTHER,
    };
    expect(await imageOf('dl/mod.zip', files, options)).toBe('dl/tex/wall.tga');
  });

  test.each([
    ['dl', 'tex/wall.png', 'dl/tex/wall.png', true],
    ['dl', 'tex/wall.png', 'dl/wall.png', false],
    ['dl', 'C:\\bob\\wall.png', 'dl/wall.png', false],
    ['users/me', 'Pictures/me.png', 'users/me/Pictures/me.png', false],
  ])('in %s, %s leads out to %s only as written: %s', async (folder, name, image, isFound) => {
    const files = { [`${folder}/mod.zip`]: zipOf(name), [image]: IMAGE };
    expect(await imageOf(`${folder}/mod.zip`, files)).toBe(isFound ? image : undefined);
  });
});

describe('a skin', () => {
  test("of an MD2 is not another MD2's, whatever it is called", async () => {
    const files = { 'g/crab/tris.md2': md2Naming('C:/art/hide.pcx'), 'g/flag/hide.png': IMAGE };
    expect(await imageOf('g/crab/tris.md2', files, { root: 'g' })).toBe('g/flag/hide.png');
    const withOwner = { ...files, 'g/flag/tris.md2': md2Naming('hide.pcx') };
    expect(await imageOf('g/crab/tris.md2', withOwner, { root: 'g' })).toBeUndefined();
  });

  test.each([
    ['models/shells/small/hide.png', 'g/models/bullets/small', undefined],
    ['skin.png', 'g/models/flag', undefined],
    ['models/flag/skin.png', 'g/models/flag', 'g/models/flag/skin.png'],
    ['C:\\work\\wall.png', 'g/models/flag', 'g/models/flag/wall.png'],
  ])('named %s, with a namesake beside another model in %s', async (name, folder, expected) => {
    const model = 'g/models/shells/small/m.x';
    const files = {
      [model]: modelNaming(name),
      [`${folder}/m.x`]: modelNaming(),
      [`${folder}/${name.split(/[\\/]/).at(-1)}`]: IMAGE,
    };
    expect(await imageOf(model, files, { root: 'g' })).toBe(expected);
  });

  test('is found in a folder of images', async () => {
    const files = { 'g/crab/m.x': modelNaming('crab/skin.png'), 'g/art/skin.png': IMAGE };
    expect(await imageOf('g/crab/m.x', files, { root: 'g' })).toBe('g/art/skin.png');
  });
});

describe('the texture option', () => {
  const FILES = { 'g/models/box.x': modelNaming(''), 'g/art/box.png': IMAGE };
  const imageFor = (texture: string, more = {}) =>
    imageOf(
      'g/models/box.x',
      { ...FILES, ...more },
      { root: 'g', ...mapOptionPaths({ texture }, (path) => `work/${path}`) },
    );

  test('seeks a bare name in the working folder, and then in the game', async () => {
    expect(await imageFor('{name}.png')).toBe('g/art/box.png');
    expect(await imageFor('box.png', { 'work/box.png': OTHER })).toBe('work/box.png');
  });

  test('takes no namesake for a path', async () => {
    expect(await imageFor('new/box.png')).toBeUndefined();
  });

  test("seeks a recipe's bare name too", async () => {
    const recipe = readRecipe(text('{"version":1,"rules":[{"match":"**/*.x","texture":"{name}.png"}]}'), 'port/r.json');
    const [{ options }] = variantsOf(recipe, 'g/models/box.x');
    expect(await imageOf('g/models/box.x', FILES, { root: 'g', ...options })).toBe('g/art/box.png');
  });
});
