import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { convert, load, memoryFiles, withCachedListings } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { allImages } from '../../src/scene/index.js';
import { relicmesh, scratchFolder } from '../support/command.js';
import { imageFile, modelNaming } from '../support/porting.js';
import { codesOf, refusalOf } from '../support/scenes.js';

/** Each image looks different, unless it comes with its own bytes. */
async function gameOf(model: string, name: string, images: (string | [string, Promise<Uint8Array>])[]) {
  const files = { [model]: modelNaming(name) };
  for (const [i, image] of images.entries()) {
    const [path, bytes] = typeof image === 'string' ? [image, imageFile(i * 8, image.slice(-3).toLowerCase())] : image;
    files[path] = await bytes;
  }
  return files;
}

async function found(model: string, files, options = {}) {
  const { scene, diagnostics } = await load(model, { files: files.read ? files : memoryFiles(files), ...options });
  return { path: allImages(scene)[0].path, warnings: diagnostics.filter(({ severity }) => severity !== 'info') };
}

describe('in a root', () => {
  const MODEL = 'game/meshes/ww2/crate/m.x';
  test.each([
    ['beside the model', 'C:\\a\\tex\\wall.png', ['game/meshes/ww2/crate/wall.tga', 'game/a/tex/wall.png']],
    [
      'with the longest end',
      'C:\\W\\tex\\sea\\old\\wall.png',
      ['game/tex/sea/old/wall.png', 'game/meshes/old/wall.png'],
    ],
    ['at the very path', 'art/oak/wall.png', ['game/art/oak/wall.png', 'game/meshes/ww2/crate/wall.png']],
    ['at that path in another format', 'art/wall.png', ['game/meshes/art/wall.tga', 'game/meshes/ww2/crate/wall.png']],
    [
      'beside it, not at that path in another mod,',
      'art/wall.png',
      ['game/meshes/ww2/crate/wall.png', 'game/mod/art/wall.png'],
    ],
    ['for a name that ends in a dot', 'wall.', ['game/t/wall.png']],
    ['for a name that ends in a space', 'wall.png ', ['game/meshes/ww2/crate/wall.png']],
    ['for a path without slashes', 'C:WORKmapsOldwall.tga', ['game/t/oldwall.png', 'game/meshes/ww2/crate/wall.tga']],
    ['for a relative path without slashes', '..mapswall.tga', ['game/meshes/ww2/crate/wall.tga']],
    ['in any case and extension', 'Tex\\WALL.psd', ['game/deep/tex/Wall.DDS', 'game/wall.png']],
    ['with a second extension', 'wall.bmp', ['game/t/wall.bmp.png']],
    ['of the named extension', 'wall.tga', ['game/t/wall.tga', ['game/t/wall.png', imageFile(9, 'png', 8)]]],
    ['that is no preview', 'wall.tga', [['game/t/wall.dds', imageFile(9, 'dds', 8)], 'game/t/wall.png']],
    ['that is no preview, though named', 'wall.bmp', [['game/t/wall.dds', imageFile(9, 'dds', 8)], 'game/t/wall.bmp']],
    ['that is no litter', 't\\wall.png', ['game/wall.png', 'game/__MACOSX/t/wall.png', 'game/.cache/t/wall.png']],
  ])('the image %s wins', async (_, name, images) => {
    const files = await gameOf(MODEL, name, images);
    expect(await found(MODEL, files, { root: 'game' })).toEqual({ path: [images[0]].flat()[0], warnings: [] });
  });

  test.each([
    ['game/tex/ww2/crate/wall.png', 'game/tex/scifi/crate/wall.png'],
    ['game/meshes/ww2/tex/wall.png', 'game/meshes/scifi/tex/wall.png'],
  ])("the model's folders settle a tie for %s, with no warning", async (near, far) => {
    const files = await gameOf(MODEL, 'wall.png', [near, far]);
    expect(await found(MODEL, files, { root: 'game' })).toEqual({ path: near, warnings: [] });
  });

  test.each([
    ['game/meshes/tex/wall.png', 'game/tex/ww2/crate/wall.png'],
    ['game/z/wall.png', 'game/a/b/wall.png'],
  ])('a tie takes %s, and names %s', async (near, far) => {
    const { path, warnings } = await found(MODEL, await gameOf(MODEL, 'wall.png', [near, far]), { root: 'game' });
    expect([path, codesOf(warnings)]).toEqual([near, ['TEXTURE_AMBIGUOUS']]);
    expect(warnings[0].message).toContain(far.split('/').slice(-3).join('/'));
  });

  test('a tie of equal pixels is none', async () => {
    const images = ['png', 'tga'].map((format) => [`game/${format}/wall.${format}`, imageFile(7, format)]);
    expect((await found(MODEL, await gameOf(MODEL, 'wall.dds', images), { root: 'game' })).warnings).toEqual([]);
  });

  test('a texture path settles a tie, but does not beat a longer end', async () => {
    const images = ['game/tex/scifi/metal/wall.png', 'game/tex/ww2/stone/wall.png'];
    const options = { root: 'game', texturePaths: ['game/tex/scifi'] };
    expect(await found(MODEL, await gameOf(MODEL, 'wall.png', images), options)).toEqual({
      path: images[0],
      warnings: [],
    });
    expect((await found(MODEL, await gameOf(MODEL, 'stone\\wall.png', images), options)).path).toBe(images[1]);
  });

  test('a missing name says where it was looked for, and outside ASCII points to the encoding', async () => {
    const [warning] = (await found(MODEL, await gameOf(MODEL, 'стена.png', []), { root: 'game' })).warnings;
    expect(warning.message).toContain('nor anywhere in "game"');
    expect(warning.advice).toContain('--text-encoding');
  });

  test("Painkiller's search ends there", async () => {
    const game = await gameOf('m.x', 'wall.png', ['wall.png']);
    const [model] = (await convert('m.x', 'm.pkmdl', { files: memoryFiles(game) })).files;
    const files = { 'game/Data/Models/m.pkmdl': model.bytes, 'game/art/wall.png': game['wall.png'] };
    const { path, warnings } = await found('game/Data/Models/m.pkmdl', files, { root: 'game' });
    expect(path).toBe('game/art/wall.png');
    expect(codesOf(warnings)).not.toContain('TEXTURE_MISSING');
  });
});

test("texture paths are told apart by the name's folders, whatever their order", async () => {
  const files = await gameOf('mesh/m.x', 'C:\\W\\tex\\ww2\\wall.png', ['tex/scifi/wall.png', 'tex/ww2/wall.png']);
  const options = { texturePaths: ['tex/scifi', 'tex/ww2'] };
  expect(await found('mesh/m.x', files, options)).toEqual({ path: 'tex/ww2/wall.png', warnings: [] });
});

test.each([
  ['data\\TEX\\wall.png', 'game/data/TEX/wall.png', 'game/data/TEX/wall.png'],
  ['C:\\W\\art\\a\\b\\c\\wall.tga', 'game/art/a/b/c/wall.png', undefined],
  ['wall.png', 'wall.png', undefined],
])('with no root, %s is tried from the folders above, listed or not', async (name, image, expected) => {
  const files = memoryFiles(await gameOf('game/data/MODEL/m.x', name, [image]));
  expect((await found('game/data/MODEL/m.x', files)).path).toBe(expected);
  expect((await found('game/data/MODEL/m.x', { read: files.read })).path).toBe(expected);
});

test('a source that cannot list is asked for the ends of the name below the root', async () => {
  const { read } = memoryFiles(await gameOf('m/m.x', 'C:\\W\\a\\b\\c\\wall.png', ['game/a/b/c/wall.png']));
  expect((await found('m/m.x', { read }, { root: 'game' })).path).toBe('game/a/b/c/wall.png');
});

test("an archive is its models' root, and may be a root or a texture path", async () => {
  const game = await gameOf('meshes/m.x', 'wall.tga', ['art/deep/wall.png']);
  const files = { 'game.zip': zipSync(game), 'm.x': game['meshes/m.x'] };
  expect((await found('game.zip', files)).path).toMatch(/art\/deep\/wall.png$/);
  for (const options of [{ root: 'game.zip' }, { texturePaths: ['game.zip'] }]) {
    expect(await found('m.x', files, options)).toEqual({ path: 'game.zip/art/deep/wall.png', warnings: [] });
  }
});

test('a source with cached listings is indexed once, and a plain one afresh', async () => {
  const plain = memoryFiles(await gameOf('m/m.x', 'wall.png', ['t/wall.png']));
  let walks = 0;
  const entries = async (folder: string) => {
    if (folder === 't') walks++;
    return (await plain.list(folder)).map((name) => ({ name, kind: name.includes('.') ? 'file' : 'folder' }));
  };
  const walksOfTwoLoads = async (files) => {
    walks = 0;
    for (const signal of [undefined, new AbortController().signal]) await found('m/m.x', files, { root: '.', signal });
    return walks;
  };
  expect(await walksOfTwoLoads({ ...plain, entries })).toBe(2);
  expect(await walksOfTwoLoads(withCachedListings({ ...plain, entries }))).toBe(1);
});

test('on the disk, links in a circle do no harm, and a path that does not exist is an error', async () => {
  const folder = scratchFolder(await gameOf('m/m.x', 'wall.png', ['t/deep/wall.png']));
  for (const name of ['a', 'b']) symlinkSync(folder, join(folder, 't', name), 'junction');
  const files = diskFiles(folder);
  expect(await found('m/m.x', files, { root: '.' })).toEqual({ path: 't/deep/wall.png', warnings: [] });
  expect((await refusalOf(() => found('m/m.x', files, { texturePaths: ['tt'] }))).code).toBe('FILE_NOT_FOUND');
  const { status, stderr } = relicmesh(folder, 'convert', 'm', '--texture-path', 'tt');
  expect([status, stderr]).toEqual([2, expect.stringContaining('"tt"')]);
});
