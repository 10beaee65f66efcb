import { describe, expect, test } from 'vitest';
import { shapesOf } from '../../../src/formats/gma/document/layout.js';
import { readGma, writeGma, writeLz } from '../../../src/formats/gma/index.js';
import { convert, load, memoryFiles } from '../../../src/index.js';
import { parentsOf } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import {
  BIG,
  GMA,
  gmaOf,
  hex,
  join,
  LITTLE,
  layer,
  layeredModel,
  modelHeader,
  padded,
  SHORT_EFFECTIVE_MODEL,
  SHORT_MODEL,
  SKIN_MODEL,
  shapeHeader,
  specSkinModel,
  squareModel,
  stitchingModel,
  TPL,
} from './fixtures.js';
import { canonicalTriangles, loadModel, trianglesOf, weightsOf } from './support.js';

const facesOf = (primitives) => canonicalTriangles(trianglesOf(primitives));

describe('geometry', () => {
  test('each model is a node, and one can be selected', async () => {
    expect((await load(GMA)).scene.roots.map(({ name }) => name)).toEqual(['square', 'short']);
    expect((await load(GMA, { select: 'SHORT' })).scene.roots.map(({ name }) => name)).toEqual(['short']);
    expect((await refusalOf(() => load(GMA, { select: 'cube' }))).code).toBe('SELECT_NOT_FOUND');
  });

  test('list 0 keeps its winding, in either byte order', async () => {
    for (const order of [BIG, LITTLE]) {
      const { scene } = await load(gmaOf(squareModel(order), 'a', order));
      expect([...scene.roots[0].mesh.primitives[0].indices]).toEqual([0, 1, 2, 2, 1, 3]);
      expect(measureScene(scene).box).toEqual([0, 0, 0, 1, 1, 0]);
    }
  });

  test('list 1 is reversed, and vertex colours replace the colour of the shape', async () => {
    const [{ indices, colors, material }] = (await loadModel(SHORT_MODEL)).primitives;
    expect([...indices]).toEqual([1, 0, 2]);
    expect(colors[0].subarray(0, 4)).toBeNear([1, 0, 0, 128 / 255]);
    expect(material.baseColor).toEqual([1, 1, 1, 1]);
  });

  test.each([
    ['quads', '80', [1, 2, 0, 0, 2, 3]],
    ['triangles', '90', [0, 1, 2]],
    ['a fan', 'a0', [0, 1, 2, 0, 2, 3]],
  ])('%s can be drawn too', async (_, opcode, indices) => {
    const list = padded(hex(`00 ${opcode} 0004`), BIG.f32(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0));
    const { primitives } = await loadModel(
      join(modelHeader({}), shapeHeader({ attributes: 0x200, sizes: [64, 0] }), list),
    );
    expect([...primitives[0].indices]).toEqual(indices);
  });

  test('a 16-bit pool is scaled', async () => {
    expect(measureScene((await loadModel(SHORT_EFFECTIVE_MODEL)).scene).box).toEqual([0, 0, 0, 1, 2, 0]);
  });

  test('a shape with no list is left out, and its model stays', async () => {
    const { node, codes } = await loadModel(
      join(modelHeader({}), shapeHeader({ lists: 0, attributes: 0, sizes: [0, 0] })),
    );
    expect([node.name, node.mesh, codes]).toEqual(['thing', undefined, ['GMA_EMPTY_SHAPE', 'NO_GEOMETRY']]);
  });
});

describe('skins', () => {
  test('stitching slots come from the model, the shape and its second block, and carry over', async () => {
    const { scene, node, primitives, codes } = await loadModel(stitchingModel());
    const bonesAt = (primitive) =>
      weightsOf(primitive)
        .map((weights) => Object.keys(weights).join())
        .join('');
    expect([primitives.map(bonesAt), codes]).toEqual([['222333000', '111'], []]);
    expect([0, 9, 18].flatMap((at) => [...primitives[0].positions.subarray(at, at + 3)])).toEqual([
      0, 0, 30, 0, 0, 0, 10, 0, 0,
    ]);
    expect(primitives[1].positions).toBeNear([0, 2, 0, 0, 3, 0, -1, 2, 0]);
    expect(scene.roots[1].children).toEqual(node.skin.joints);
    expect(node.skin.joints.map(({ name }) => name)).toEqual([
      'thing_bone0',
      'thing_bone1',
      'thing_bone2',
      'thing_fixed',
    ]);
  });

  test("the games' layout rests where its weight records say, on nested joints", async () => {
    const { scene, node, primitives, codes } = await loadModel(SKIN_MODEL);
    expect(primitives[0].positions).toBeNear([0, 1, 0, 1, 2, 0, 0, 3, 0]);
    expect(primitives[0].normals).toBeNear([0, 0, 1, 0, 0, 1, 0, 0, 1]);
    expect([weightsOf(primitives[0]), codes]).toEqual([[{ 0: 1 }, { 0: 0.25, 1: 0.75 }, { 1: 1 }], []]);
    const [hip, knee] = node.skin.joints;
    expect(parentsOf(scene).get(knee)).toBe(hip);
    expect([...knee.translation, ...knee.rotation]).toBeNear([0, 1, 0, 0, 0, Math.SQRT1_2, Math.SQRT1_2]);
    expect(measureScene(scene).box).toBeNear([0, 1, 0, 1, 3, 0]);
    await expectValidGlb((await convert(gmaOf(SKIN_MODEL), 'a.glb')).files[0].bytes);
  });

  test.each([
    ['a circle of parents', 0x260, '0001', 'GMA_BAD_PARENT'],
    ['a record on a matrix that is not there', 0x1f8, '0009', 'GMA_BAD_BONE'],
    ['records that disagree', 0x200, '40000000', 'GMA_SKIN_INEXACT'],
    ['counts that do not add up', 0x1d4, '05', 'GMA_WEIGHTS_MISCOUNTED'],
  ])('%s is reported, and still gives a valid GLB', async (_, at, patch, code) => {
    const model = SKIN_MODEL.slice();
    model.set(hex(patch), at);
    const { files, diagnostics } = await convert(gmaOf(model), 'a.glb');
    expect(codesOf(diagnostics)).toContain(code);
    await expectValidGlb(files[0].bytes);
  });

  const ONE_EACH = [
    [0, 0, 0, 1],
    [1, 1, 0, 0.75],
    [2, 0, 2, 0.25],
  ];

  test.each([
    ['as the notes have it', ONE_EACH, {}],
    ["with the games' vertex order", ONE_EACH, { isWordsFirst: false }],
    ['with a pool offset that names the shapes', ONE_EACH, { poolOffset: 0x20 }],
    ['with a count for each bone', ONE_EACH, { word: '02000002' }],
    ['with a record for each use of a vertex', [ONE_EACH[0], ...ONE_EACH, ONE_EACH[1]], {}],
  ])('a skin %s gives the rest of a weight to the named bone, or to the next', async (_, records, options) => {
    const { scene, node, primitives, codes } = await loadModel(specSkinModel(records, options));
    expect(codes).toEqual(['GMA_SPEC_LAYOUT']);
    // The triangle is in list 1, so its first two corners change places.
    expect(weightsOf(primitives[0])).toEqual([{ 1: 0.75, 2: 0.25 }, { 0: 1 }, { 0: 0.25, 2: 0.75 }]);
    expect(facesOf(primitives)).toEqual([0, 3, 0, 0, 1, 0, 1, 2, 0]);
    expect(node.skin.joints.map((joint) => parentsOf(scene).get(joint).name)).toEqual([
      'thing_root',
      'thing_bone0',
      'thing_bone1',
    ]);
  });

  test('a second bone of 0 is named when the file has another way to name none', async () => {
    const { primitives } = await loadModel(
      specSkinModel([
        [0, 0, 0xffff, 1],
        [1, 1, 0, 0.75],
        [2, 2, 0xffff, 1],
      ]),
    );
    expect(weightsOf(primitives[0])[0]).toEqual({ 0: 0.25, 1: 0.75 });
  });
});

describe('materials', () => {
  const materialOf = async (...given: Parameters<typeof layeredModel>) =>
    (await loadModel(layeredModel(...given))).primitives[0].material;
  const alphasOf = ({ image }) => [3, 7, 11, 15].map((at) => image.pixels.data[at]);

  test('the stored colour counts with no texture, or with its flag', async () => {
    expect((await loadModel(squareModel())).primitives[0].material.baseColor).toBeNear([1, 0.21586, 0, 1]);
    expect((await materialOf([layer(0x14, 0, 0)])).baseColor).toEqual([1, 1, 1, 1]);
    const material = await materialOf([layer(0x14, 0, 0)], { flags: 0x0b, alpha: 51 }, true);
    expect(material.baseColor).toBeNear([0.4452, 0.4452, 0.4452, 0.2], 1e-4);
    expect(material).toMatchObject({ unlit: true, doubleSided: true, alphaMode: 'blend' });
  });

  test('the base is the first diffuse layer, with the UV set of its place', async () => {
    const { textures, layers } = await materialOf([layer(0x15, 3, 0), layer(0x808, 0, 1), layer(0x14, 2, 2, 0x31)]);
    expect(textures.baseColor).toMatchObject({
      image: { name: 'a_000.png' },
      uvSet: 1,
      wrapU: 'mirror',
      wrapV: 'clamp',
      nearest: true,
    });
    expect(layers.map(({ role, image }) => [role, image.name])).toEqual([
      ['reflection', 'a_003.png'],
      ['add', 'a_002.png'],
    ]);
  });

  test('an alpha mask is baked when it lies over the base, and is a layer otherwise', async () => {
    const baked = await materialOf([layer(0x14, 0, 0), layer(0x2014, 2, 1)]);
    expect([baked.alphaMode, alphasOf(baked.textures.baseColor)]).toEqual(['mask', [0, 0, 255, 255]]);
    const { primitives, codes } = await loadModel(layeredModel([layer(0x14, 0, 0), layer(0x2000, 2, 1)]));
    expect([primitives[0].material.layers[0].role, codes]).toEqual(['alpha-mask', ['GMA_EFFECT_NOT_SHOWN']]);
  });

  test.each([
    ['but for rounding', (value) => value + 1e-6, false],
    ['but mirrored, on a translucent sheet', (value) => 1 - value, true],
  ])('a mask that lies over the base %s is baked too', async (_, change, isTranslucent) => {
    const document = readGma(gmaOf(layeredModel([layer(0x14, 0, 0), layer(0x2014, 2, 1)], {}, isTranslucent)));
    const [{ vertices }] = shapesOf(document.entries[0].model)[0].lists;
    vertices.uv1 = vertices.uv1.map(change);
    const { scene } = await load('a.gma', { files: memoryFiles({ 'a.gma': writeGma(document), 'a.tpl': TPL }) });
    expect(alphasOf(scene.roots[0].mesh.primitives[0].material.textures.baseColor)).toEqual([0, 0, 255, 255]);
  });

  test('intensity is alpha only in a translucent shape that does not ignore it', async () => {
    expect((await materialOf([layer(0x14, 2, 0)])).alphaMode).toBe('opaque');
    expect(alphasOf((await materialOf([layer(0x14, 2, 0)], {}, true)).textures.baseColor)).toEqual([0, 0, 255, 255]);
    expect(alphasOf((await materialOf([layer(0x14, 2, 0, 0x30)], {}, true)).textures.baseColor)).toEqual([
      255, 255, 255, 255,
    ]);
  });

  test('blend factors count only with their flags', async () => {
    expect(await materialOf([], { flags: 0x60, blend: 0x14 })).toMatchObject({ additive: true, alphaMode: 'blend' });
    expect(await materialOf([], { blend: 0x14 })).toMatchObject({ additive: undefined, alphaMode: 'opaque' });
  });

  test.each([
    [0x14, 1, 'GMA_TEXTURE_ABSENT'],
    [0x200014, 25, 'GMA_TEXTURE_FROM_GAME'],
    [0x200014, 2, 'GMA_COMMON_TPL_MISSING'],
    [0x14, 0xffff, 'GMA_TEXTURE_FROM_GAME'],
  ])('flags %i with the absent texture %i give %s', async (flags, texture, code) => {
    expect((await loadModel(layeredModel([layer(flags, texture, 0)]))).codes).toEqual([code]);
  });
});

describe('finding the TPL', () => {
  const model = gmaOf(layeredModel([layer(0x14, 0, 0)]));
  const packed = writeLz({ variant: 'smb', content: TPL });

  test.each([
    [{ 'CAR_02.TPL': TPL, 'car.tpl': TPL }, {}, 'CAR_02_000.png'],
    [{ 'car_02.tpl.lz': packed }, {}, 'car_02_000.png'],
    [{ 'car.tpl': TPL, 'car_sv0.tpl': TPL }, {}, 'car_000.png'],
    [{ 'car_sv1.tpl': TPL, 'car_sv0.tpl.lz': packed }, {}, 'car_sv0_000.png'],
    [{ 'car_02.tpl': TPL, 'other/paint.tpl.lz': packed }, { tpl: 'other/paint.tpl.lz' }, 'paint_000.png'],
  ])('case %#', async (others, options, name) => {
    const { scene } = await load('car_02.gma', { files: memoryFiles({ 'car_02.gma': model, ...others }), ...options });
    const { image } = scene.roots[0].mesh.primitives[0].material.textures.baseColor;
    expect([image.name, [...image.pixels.data.subarray(0, 4)]]).toEqual([name, [255, 0, 0, 255]]);
  });

  test("another model's TPL is not taken, and the one that is needed is named once", async () => {
    const twice = gmaOf(layeredModel([layer(0x14, 0, 0), layer(0x16, 3, 1)]));
    const { diagnostics } = await load('car_h.gma', { files: memoryFiles({ 'car_h.gma': twice, 'car_l.tpl': TPL }) });
    expect(diagnostics).toMatchObject([
      { code: 'GMA_TPL_MISSING', count: 1, message: expect.stringMatching(/"car_h.tpl"/) },
    ]);
  });

  test.each([
    ['a.tpl', TPL.subarray(0, 40)],
    ['a.tpl.lz', packed.subarray(0, 30)],
  ])('a damaged %s leaves the model untextured, with a warning that names it', async (name, bytes) => {
    const files = memoryFiles({ 'a.gma': model, [name]: bytes });
    const { scene, diagnostics } = await load('a.gma', { files });
    expect(diagnostics).toMatchObject([{ code: 'GMA_TPL_UNREADABLE', message: expect.stringContaining(name) }]);
    expect(scene.roots[0].mesh.primitives[0].material.textures.baseColor.image.pixels).toBeUndefined();
    expect((await convert('a.gma', 'out/b.gma', { files })).files[0].bytes).toEqualBytes(model);
  });
});
