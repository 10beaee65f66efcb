import { describe, expect, test } from 'vitest';
import { compose, invert, multiply } from '../../../src/core/math/matrix.js';
import { readGma, readTpl, writeGma } from '../../../src/formats/gma/index.js';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { createNode, imageFromPixels } from '../../../src/scene/create.js';
import { allNodes } from '../../../src/scene/traverse.js';
import { gmaWith, packed } from '../../games/monkey-ball/game-fixtures.js';
import { codesOf, refusalOf, sourceOf } from '../../support/scenes.js';
import { gmaOf, layer, layeredModel, SKIN_MODEL, squareModel, stitchingModel, TPL } from './fixtures.js';
import { paint, texturePixels, throughGlb } from './support.js';

const textured = (slot: number) => layeredModel([layer(0x14, slot, 0)]);
const GAME = {
  'a.gma': gmaWith([
    ['wall', textured(0)],
    null,
    ['door', textured(0)],
    ['sky', textured(3)],
    ['body', stitchingModel()],
  ]),
  'a.tpl': TPL,
};
const [RED, GREEN, BLUE] = ['255,0,0', '0,255,0', '0,0,255'];
const green = () =>
  imageFromPixels(
    'green.png',
    paint(8, 8, () => [0, 255, 0, 255]),
  );
const sceneOf = async (options = {}, files = GAME, path = 'a.gma') =>
  throughGlb((await load(path, { files: memoryFiles(files), ...options })).scene);
const nodeOf = (scene, name: string) => allNodes(scene).find((node) => node.name === name);
const baseOf = (node) => node.mesh.primitives[0].material.textures.baseColor;

/** Saves among `before`, and tells what the folder then holds. */
async function saveOver(scene, options = {}, before = GAME, path = 'a.gma') {
  const { files, diagnostics } = await save(scene, path, { files: memoryFiles(before), ...options });
  const after = { ...before, ...Object.fromEntries(files.map((file) => [file.path, file.bytes])) };
  const { entries } = readGma(after[path]);
  const tpl = readTpl(after['a.tpl'] ?? TPL);
  const colorOf = (model) => model?.layers[0] && texturePixels(tpl, model.layers[0].texture).data.subarray(0, 3).join();
  const colors = Object.fromEntries(
    entries.filter(({ model }) => colorOf(model)).map(({ name, model }) => [name, colorOf(model)]),
  );
  return {
    after,
    files,
    entries,
    colors,
    names: entries.map(({ name }) => name).join(),
    diagnostics,
    codes: codesOf(diagnostics),
  };
}

describe('selected models', () => {
  test('go back among the others, which stay as they were', async () => {
    const scene = await sceneOf({ select: ['door', 'sky'] });
    nodeOf(scene, 'door').translation = [0, 0, 7];
    const { entries, files, codes } = await saveOver(scene);
    const before = readGma(GAME['a.gma']).entries;
    for (const slot of [0, 1, 4]) expect(entries[slot]).toEqual(before[slot]);
    expect([entries[2].model.sphere[2], files.length, codes]).toEqual([7, 1, []]);
  });

  test('do so in a packed file too', async () => {
    const files = memoryFiles({ 'a.gma.lz': packed(GAME['a.gma']), 'a.tpl.lz': packed(TPL) });
    const saved = await save(await sceneOf({ select: 'door' }), 'a.gma.lz', { files });
    expect((await load(saved.files[0].bytes)).scene.roots.filter(({ mesh }) => mesh)).toHaveLength(4);
  });

  test('may be renamed, twice over', async () => {
    const scene = await sceneOf({ select: 'door' });
    scene.roots[0].name = 'gate';
    const first = await saveOver(scene);
    expect([first.names, first.codes]).toEqual(['wall,,gate,sky,body', []]);
    expect((await saveOver(scene, {}, first.after)).after).toEqual(first.after);
  });

  test('repaint their own texture in its slot, and a copy of one that others show', async () => {
    const scene = await sceneOf({ select: ['door', 'sky'] });
    baseOf(scene.roots[0]).image.pixels = green().pixels;
    baseOf(scene.roots[1]).image.pixels = paint(8, 8, () => [255, 0, 255, 255]);
    const { colors, entries, codes, after } = await saveOver(scene);
    expect(colors).toEqual({ wall: RED, door: GREEN, sky: '255,0,255' });
    expect([entries[3].model.layers[0].texture, codes]).toEqual([3, ['GMA_TEXTURE_COPIED']]);
    expect((await saveOver(scene, {}, after)).after).toEqual(after);
  });

  test('do not replace a file that cannot be read', async () => {
    const before = { 'a.gma': GAME['a.gma'].subarray(0, 300) };
    expect((await refusalOf(async () => saveOver(await sceneOf({ select: 'door' }), {}, before))).file).toBe('a.gma');
  });
});

describe('a merge', () => {
  test('adds a model of another file, whose slots mean nothing here', async () => {
    const scene = await sceneOf({}, { 'b.gma': gmaOf(textured(0), 'tree'), 'b.tpl': TPL }, 'b.gma');
    baseOf(scene.roots[0]).image.pixels = green().pixels;
    const first = await saveOver(scene, { merge: true });
    expect([first.names, first.colors]).toEqual([
      'wall,,door,sky,body,tree',
      { wall: RED, door: RED, sky: BLUE, tree: GREEN },
    ]);
    expect(first.files[1].attached).toBe(true);
    expect((await saveOver(scene, { merge: true }, first.after)).after).toEqual(first.after);
  });

  test('replaces a model by its name, and uses the TPL that the file shares', async () => {
    const scene = await sceneOf({}, { 'b.gma': gmaOf(textured(0), 'sky'), 'b.tpl': TPL }, 'b.gma');
    baseOf(scene.roots[0]).image = green();
    const before = { 'a_02.gma': GAME['a.gma'], 'a.tpl': TPL };
    const { names, colors, files } = await saveOver(scene, { merge: true }, before, 'a_02.gma');
    expect([names, colors, files[1].path]).toEqual([
      'wall,,door,sky,body',
      { wall: RED, door: RED, sky: GREEN },
      'a.tpl',
    ]);
  });

  test('works a mask that an editor dropped out again, where its slot has another picture', async () => {
    const glow = { 'b.gma': gmaOf(layeredModel([layer(0x2014, 2, 0)], {}, true), 'glow'), 'b.tpl': TPL };
    const scene = await sceneOf({}, glow, 'b.gma');
    scene.roots[0].mesh.primitives[0].material.layers[0].image = { name: 'b_002.png', alpha: 'opaque' };
    const { entries, codes } = await saveOver(scene, { merge: true });
    expect([entries[5].model.layers[0].texture, codes]).toEqual([4, expect.arrayContaining(['GMA_TEXTURE_RECOVERED'])]);
  });
});

test('the models that a write removes are named', async () => {
  const scene = await sceneOf();
  scene.roots = scene.roots.filter(({ name }) => !['wall', 'sky'].includes(name));
  const removal = { code: 'GMA_MODELS_REMOVED', message: '"a.gma" loses 2 models: "wall", "sky".' };
  expect((await saveOver(scene)).diagnostics).toMatchObject([removal]);
  const files = memoryFiles({
    ...GAME,
    'b.gma': gmaWith([
      ['door', squareModel()],
      ['body', squareModel()],
    ]),
  });
  await expect(convert('b.gma', 'a.gma', { files })).rejects.toMatchObject({ code: 'OUTPUT_WOULD_LOSE' });
  expect((await convert('b.gma', 'a.gma', { files, force: true })).diagnostics).toMatchObject([removal]);
});

describe('a new mesh with an old name', () => {
  /** As Blender leaves it: no extras on the node, and the joints reordered and turned by a quarter. */
  async function withNewBody(options = {}) {
    const scene = await sceneOf(options);
    const { mesh, skin } = nodeOf(scene, 'body');
    const turn = { translation: [0, 0, 0], rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2], scale: [1, 1, 1] };
    Object.assign(skin.joints[0], { rotation: turn.rotation });
    skin.inverseBindMatrices[0] = multiply(invert(compose(turn)), skin.inverseBindMatrices[0]);
    scene.roots = [createNode('body', { mesh, skin }), ...scene.roots.filter(({ name }) => name !== 'body')];
    return scene;
  }
  const { flags, matrices } = readGma(GAME['a.gma']).entries[4].model;

  test.each([
    ['the file that it replaces', GAME, (scene) => Object.assign(scene, { extras: undefined })],
    ['the scene', {}, (scene) => scene],
  ])('takes its slot and matrices, which %s tells', async (_, before, change) => {
    const { entries, names } = await saveOver(change(await withNewBody()), {}, before);
    expect([names, entries[4].model.flags, entries[4].model.matrices]).toEqual([
      'wall,,door,sky,body',
      flags,
      matrices,
    ]);
  });

  test('knows its bones again after scaling', async () => {
    const scene = await withNewBody({ scale: 2 });
    expect(scene.extras.gma.models[3].bones[0].matrix[3]).toBe(20);
    expect(nodeOf(await sceneOf({ scale: 2 }), 'body').extras.gma.bones[0].matrix[3]).toBe(20);
    const { entries } = await saveOver(scene, { scale: 3 });
    expect([...entries[4].model.matrices[0]]).toBeNear([1, 0, 0, 60, 0, 1, 0, 0, 0, 0, 1, 0]);
  });

  test('gets a warning when it has other bones', async () => {
    const scene = await withNewBody();
    for (const joint of scene.roots[0].skin.joints) joint.name = `my_${joint.name}`;
    const { entries, codes } = await saveOver(scene);
    expect([entries[4].model.flags, codes]).toEqual([flags, expect.arrayContaining(['GMA_MATRICES_REPLACED'])]);
  });
});

describe('the game that is named', () => {
  const MIXED = gmaWith([
    ['skin', SKIN_MODEL],
    ['rigid', squareModel()],
  ]);
  const modelsOf = async (bytes, options) =>
    readGma((await convert(bytes, 'b.gma', options)).files[0].bytes).entries.map(({ model }) => model);

  test.each([{ gmaModel: 'stitching' }, { game: 'smb1' }, { game: 'smb1', gmaModel: 'skin' }])(
    '%o gives stitching for a skin, and leaves a rigid model rigid',
    async (options) => {
      expect((await modelsOf(MIXED, options)).map(({ flags }) => flags)).toEqual([0x04, 0]);
    },
  );

  test('Monkey Ball’s .lz header alone does not rule a skin model out', async () => {
    const { files } = await save(await sceneOf({}, { 'a.gma.lz': packed(MIXED) }, 'a.gma.lz'), 'b.gma.lz');
    expect((await load('b.gma.lz', { files: sourceOf(files) })).scene.roots[0].extras.gma.kind).toBe('skin');
  });

  test('for F-Zero, an effective model has its offsets at the end of its pool', async () => {
    const [{ bytes }] = (await convert(gmaOf(squareModel()), 'b.gma', { gmaModel: 'effective' })).files;
    const offsetsOf = (file) => [4, 16].map((at) => Buffer.from(file).readUInt32BE(0x20 + 0x40 + at));
    expect(offsetsOf(bytes)).toEqual([0, 0]);
    for (const options of [{}, { gmaModel: 'effective' }]) {
      const { files } = await convert(bytes, 'c.gma', { game: 'fzero', ...options });
      expect(offsetsOf(files[0].bytes)).toEqual([0x80 + 4 * 0x40, 0x80 + 4 * 0x40]);
    }
  });

  test('for F-Zero, a skin ends with the last bone that has a weight', async () => {
    const document = readGma(gmaOf(SKIN_MODEL));
    const { matrices, pool } = document.entries[0].model;
    matrices.push(matrices[0]);
    pool.parents = Int16Array.of(-1, 2, 0);
    for (const options of [{}, { gmaModel: 'skin' }]) {
      const [model] = await modelsOf(writeGma(document), { game: 'fzero', ...options });
      expect([model.matrices.length, ...model.pool.parents]).toEqual([2, -1, 0]);
    }
    expect((await modelsOf(writeGma(document), { gmaModel: 'skin' }))[0].matrices).toHaveLength(3);
  });
});
