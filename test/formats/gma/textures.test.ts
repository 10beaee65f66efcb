import { describe, expect, test } from 'vitest';
import { readArc, readGma, readTpl, writeArc } from '../../../src/formats/gma/index.js';
import { load, memoryFiles, save } from '../../../src/index.js';
import { imageFromPixels, missingImage } from '../../../src/scene/create.js';
import { arcWith, packed } from '../../games/monkey-ball/game-fixtures.js';
import { refusalOf } from '../../support/scenes.js';
import { gmaOf, layer, layeredModel, TPL } from './fixtures.js';
import { loadModel, paint, saveGma, texturePixels, throughGlb } from './support.js';

const materialOf = (scene) => scene.roots[0].mesh.primitives[0].material;
const pixelOf = (scene, x = 0) => [
  ...materialOf(scene).textures.baseColor.image.pixels.data.subarray(4 * x, 4 * x + 4),
];

describe('the textures that F-Zero’s machines share', () => {
  // Number 3 is in slot 3, which is blue; number 51 is in slot 0, which is red.
  const machine = (number: number) => gmaOf(layeredModel([layer(0x200014, number, 0)]));
  const PATH = 'game/vehicle/car/car.gma';

  test.each([
    { 'game/vehicle/CARCMNTEX.TPL': TPL },
    { 'game/vehicle/vehicle_sel.arc.lz': packed(arcWith('vehicle', { 'carcmntex.tpl': TPL })) },
  ])('are found above the model, by a table of their own (%#)', async (others) => {
    const { scene } = await load(machine(51), { path: PATH, files: memoryFiles(others) });
    expect(pixelOf(scene)).toEqual([255, 0, 0, 255]);
  });

  test('are not taken from the machine’s own TPL', async () => {
    const { scene, diagnostics } = await load(machine(3), { path: 'car.gma', files: memoryFiles({ 'car.tpl': TPL }) });
    expect(materialOf(scene).textures.baseColor.image.pixels).toBeUndefined();
    expect(diagnostics[0]).toMatchObject({
      code: 'GMA_COMMON_TPL_MISSING',
      message: expect.stringMatching(/carcmntex.tpl/),
    });
  });

  test('keep their flag and number, and stay out of the TPL unless they are painted on', async () => {
    const files = memoryFiles({ 'carcmntex.tpl': TPL });
    const scene = await throughGlb((await load(machine(51), { path: 'car.gma', files })).scene);
    expect(await saveGma(scene)).toMatchObject({
      model: { layers: [{ flags: 0x200014, texture: 51 }] },
      tpl: undefined,
      codes: [],
    });
    materialOf(scene).textures.baseColor.image.pixels = paint(8, 8, () => [0, 255, 0, 255]);
    const { model, tpl } = await saveGma(scene);
    expect([model.layers[0].flags & 0x200000, texturePixels(tpl, model.layers[0].texture).data[1]]).toEqual([0, 255]);
  });
});

describe('an archive of TPLs', () => {
  const models = arcWith('chara', { 'hero.gma': gmaOf(layeredModel([layer(0x14, 3, 0)])) });
  const textures = arcWith('chara', { 'other.tpl': TPL.subarray(0, 40), 'hero.tpl': TPL });

  test.each([
    ['face_tpl.arc', textures, {}],
    ['face_tpl.arc.lz', packed(textures), {}],
    ['far/away.arc', textures, { tpl: 'far/away.arc' }],
  ])('%s serves an archive of models', async (name, bytes, options) => {
    const { scene } = await load('face_gma.arc', {
      files: memoryFiles({ 'face_gma.arc': models, [name]: bytes }),
      ...options,
    });
    expect(pixelOf(scene)).toEqual([0, 0, 255, 255]);
  });

  test.each(['hero.tpl', 'ra/hero.tpl'])('gives the TPL of the model’s folder, and not %s', async (other) => {
    const { entries } = readArc(textures);
    const bytes = writeArc({ entries: [{ path: other, data: TPL.subarray(0, 40) }, ...entries] });
    const { scene } = await load('face_gma.arc', {
      files: memoryFiles({ 'face_gma.arc': models, 'face_tpl.arc': bytes }),
    });
    expect(pixelOf(scene)).toEqual([0, 0, 255, 255]);
  });

  test('one that is named, and lacks the model’s, is no TPL to merge with', async () => {
    const { scene } = await loadModel(layeredModel([layer(0x14, 3, 0)]));
    const work = () => save(scene, 'b.gma', { files: memoryFiles({ 't.arc': textures }), tpl: 't.arc' });
    expect((await refusalOf(work)).message).toBe('The archive "t.arc" has no "b.tpl".');
  });
});

describe.each([
  ['blended', {}, [255, 255, 255, 0]],
  ['added', { flags: 0x60, blend: 0x14 }, [0, 0, 0, 255]],
])('a mask with no texture under it, %s', (_, shape, dark) => {
  const model = layeredModel([layer(0x2014, 2, 0)], shape, true);
  const { layers } = readGma(gmaOf(model)).entries[0].model;

  test('shapes a white base image', async () => {
    const { scene, codes } = await loadModel(model);
    expect([pixelOf(scene), pixelOf(scene, 3), codes]).toEqual([dark, [255, 255, 255, 255], []]);
    expect(materialOf(scene)).toMatchObject({ alphaMode: 'blend', layers: [{ role: 'other' }] });
  });

  test('is a mask again on the way back, also when an editor has dropped its own image', async () => {
    const scene = await throughGlb((await loadModel(model)).scene);
    for (const isDropped of [false, true]) {
      if (isDropped) materialOf(scene).layers[0].image = missingImage('a_002.png');
      const saved = await saveGma(scene);
      expect([saved.model.layers, saved.codes.includes('GMA_TEXTURE_RECOVERED')]).toEqual([layers, isDropped]);
      expect(texturePixels(saved.tpl, 2).data.filter((_, at) => at % 4 === 0)).toEqual(
        texturePixels(readTpl(TPL), 2).data.filter((_, at) => at % 4 === 0),
      );
    }
  });

  test('gives way to an image that is painted over it', async () => {
    const { scene } = await loadModel(model);
    materialOf(scene).textures.baseColor.image = imageFromPixels(
      'mine.png',
      paint(8, 8, () => [0, 255, 0, 255]),
    );
    expect((await saveGma(scene)).model.layers.map(({ flags }) => flags & 0x2000)).toEqual([0]);
  });
});
