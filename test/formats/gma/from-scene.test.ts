import { describe, expect, test } from 'vitest';
import { readGma, readLz, readTpl, writeGma, writeLz } from '../../../src/formats/gma/index.js';
import { convert, load, memoryFiles } from '../../../src/index.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
  missingImage,
} from '../../../src/scene/create.js';
import { measureScene, sourceOf } from '../../support/scenes.js';
import {
  BIG,
  GMA,
  GML,
  gmaOf,
  hex,
  LITTLE,
  layer,
  layeredModel,
  modelHeader,
  padded,
  SHORT_EFFECTIVE_MODEL,
  SHORT_MODEL,
  shapeHeader,
  squareModel,
  TPL,
} from './fixtures.js';
import { loadModel, paint, saveGma, texturePixels, throughGlb } from './support.js';

function plainScene(material = createMaterial('plain'), parts = {}, place = {}) {
  const positions = Float32Array.of(0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1);
  const primitive = createPrimitive(positions, Uint32Array.of(0, 1, 2, 2, 1, 3), { material, ...parts });
  return createScene('plain', {
    roots: [createNode('plate', { mesh: { name: 'plate', primitives: [primitive] }, ...place })],
  });
}

const textured = (pixels, parts = {}, sampling = {}) =>
  plainScene(
    createMaterial('painted', {
      textures: { baseColor: createTexture(imageFromPixels('p.png', pixels), sampling) },
      ...parts,
    }),
    { uvs: [Float32Array.of(0, 0, 1, 0, 0, 1, 1, 1)] },
  );
const materialOf = (scene) => scene.roots[0].mesh.primitives[0].material;
const GREEN = paint(8, 8, () => [0, 255, 0, 255]);

describe('a scene from elsewhere', () => {
  test('becomes one strip with normals, inside its sphere', async () => {
    const { model, tpl, codes } = await saveGma(plainScene());
    const [shape] = model.opaqueShapes;
    expect(shape.lists.flatMap((list) => list?.commands ?? [])).toEqual([{ zerosBefore: 1, opcode: 0x98, count: 4 }]);
    expect([model.flags, shape.attributes, tpl.entries, codes]).toEqual([0, 0x600, [], []]);
    expect(model.sphere).toBeNear([0.5, 0.5, 1, Math.SQRT1_2]);
  });

  test('a mirrored node is baked, and still faces outwards', async () => {
    const scene = plainScene(undefined, {}, { scale: [-2, 1, 1], translation: [0, 0, 2] });
    const { files } = await saveGma(scene);
    expect(measureScene((await load(files[0].bytes)).scene)).toEqual(measureScene(scene));
  });

  test('a tint needs the flag under a texture, and goes into vertex colours where there are some', async () => {
    const tinted = await saveGma(
      textured(GREEN, { baseColor: [1, 0.21586, 0, 0.2], alphaMode: 'blend', doubleSided: true }),
    );
    expect(tinted.model.translucentShapes[0]).toMatchObject({ flags: 0x0a, color: [255, 128, 0, 255], alpha: 51 });
    const colored = await saveGma(
      plainScene(createMaterial('m', { baseColor: [1, 0, 1, 1] }), { colors: [new Float32Array(16).fill(0.21586)] }),
    );
    expect([...colored.model.opaqueShapes[0].lists.find(Boolean).vertices.color0.subarray(0, 4)]).toEqual([
      128, 0, 128, 55,
    ]);
  });

  test('layers and additive blending are written as the games know them', async () => {
    const layers = [
      {
        ...createTexture(
          imageFromPixels(
            'sky.png',
            paint(4, 4, () => [0, 0, 255, 255]),
          ),
        ),
        role: 'reflection',
      },
    ];
    const { model } = await saveGma(textured(GREEN, { layers, additive: true }, { wrapV: 'mirror' }));
    expect(model.layers.map(({ flags, texture, index }) => [flags, texture, index])).toEqual([
      [0x7a4, 0, 0],
      [0x795, 1, 1],
    ]);
    expect(model.translucentShapes[0]).toMatchObject({
      flags: 0x60,
      blend: 0x14,
      layers: [0, 1, 0xffff],
      attributes: 0x2600,
    });
  });

  test.each([
    ['opaque', {}, 14],
    ['mask', {}, 14],
    ['blend', {}, 6],
    ['blend', { textureFormat: 'rgb5a3' }, 5],
  ])('soft alpha in a material that is %s, with %o, gets format %i', async (alphaMode, options, format) => {
    const { tpl } = await saveGma(
      textured(
        paint(16, 8, (x) => [200, 9, 9, x * 16]),
        { alphaMode },
      ),
      options,
    );
    expect(tpl.entries).toMatchObject([{ format, width: 16, height: 8, levels: 4 }]);
    expect(texturePixels(tpl, 0).data[3]).toBe(alphaMode === 'opaque' ? 255 : 0);
  });

  test('an odd size is resized if it repeats, and loses its mipmaps if it is clamped', async () => {
    const image = paint(30, 5, () => [1, 2, 3, 255]);
    const repeated = await saveGma(textured(image));
    expect([repeated.tpl.entries[0], repeated.codes]).toMatchObject([
      { width: 32, height: 4, levels: 3 },
      ['TPL_TEXTURE_RESIZED'],
    ]);
    const clamped = await saveGma(textured(image, {}, { wrapU: 'clamp', wrapV: 'clamp' }));
    expect([clamped.tpl.entries[0], clamped.model.layers[0].flags]).toMatchObject([
      { width: 30, height: 5, levels: 1 },
      0,
    ]);
  });

  test('its textures follow those of a TPL that is there, once', async () => {
    const first = await saveGma(textured(GREEN), { files: memoryFiles({ 'out/b.tpl': TPL }) });
    expect(first.tpl.entries.slice(0, 4)).toEqual(readTpl(TPL).entries);
    const second = await saveGma(textured(GREEN), { files: sourceOf(first.files) });
    expect([first.model.layers[0].texture, second.model.layers[0].texture, second.files.length]).toEqual([4, 4, 1]);
  });

  test('a missing texture is reported, and gets no layer', async () => {
    const { model, codes } = await saveGma(
      plainScene(createMaterial('m', { textures: { baseColor: createTexture(missingImage('gone.png')) } })),
    );
    expect([model.layers, codes]).toEqual([[], ['FEATURE_DROPPED']]);
  });

  test('names are made unique, and any letters come back', async () => {
    const roots = ['猿', '猿', ''].map((name) => ({ ...plainScene().roots[0], name }));
    const { files } = await saveGma(createScene('s', { roots }));
    expect((await load(files[0].bytes)).scene.roots.map(({ name }) => name)).toEqual(['猿', '猿_2', 'plate']);
  });

  test('an empty scene gives files that read as empty', async () => {
    for (const path of ['a.gma', 'a.gml'])
      expect((await saveGma(createScene('s'), {}, path)).document.entries).toEqual([]);
  });
});

describe('a GMA that went through glTF', () => {
  const again = async (bytes: Uint8Array) => throughGlb((await load(bytes)).scene);
  const summary = ({ entries }) => entries.map(({ name, model, unknown0c }) => model && [name, model.flags, unknown0c]);

  test('keeps slots, flags, byte order and the words of a GML', async () => {
    expect(summary((await saveGma(await again(GMA))).document)).toEqual(summary(readGma(GMA)));
    const { document } = await saveGma(await again(GML), {}, 'b.gml');
    expect([summary(document), document.unknown0c]).toEqual([summary(readGma(GML)), [1, 2, 3, 4, 5]]);
    const deluxe = await saveGma(await again(gmaOf(squareModel(LITTLE), 'a', LITTLE)));
    expect([deluxe.document.byteOrder, deluxe.tpl.platform]).toEqual(['little', 'xbox']);
  });

  test('an effective model keeps its kind and its offsets', async () => {
    const { model } = await saveGma(await again(gmaOf(SHORT_EFFECTIVE_MODEL)));
    expect([model.flags, model.pool.weights, model.pool.layout]).toEqual([0x10, [], 'float']);
  });

  test('a deleted model leaves its slot empty, and a copy gets a new one', async () => {
    const scene = await again(GMA);
    scene.roots = [{ ...scene.roots[0], name: 'square.001' }, scene.roots[0]];
    const { document, codes } = await saveGma(scene);
    expect([document.entries.map(({ name }) => name), codes]).toEqual([
      ['square', '', '', 'square.001'],
      ['GMA_SLOT_TAKEN'],
    ]);
  });

  test('names that repeat or are Shift-JIS come back as they were, unless they are edited', async () => {
    const original = readGma(GMA);
    for (const slot of [0, 2]) original.entries[slot].name = '\x83\x54\x83\x8b';
    const scene = await again(writeGma(original));
    expect(scene.roots.map(({ name }) => name)).toEqual(['サル', 'サル_2']);
    expect(summary((await saveGma(scene)).document)).toEqual(summary(original));
    scene.roots[1].name = 'ape';
    expect((await saveGma(scene)).document.entries[2].name).toBe('ape');
  });

  test('tangent frames come back, and are missed when an editor drops them', async () => {
    const frames = [
      [0, 0],
      [1, 0],
      [0, 1],
    ].map(([x, y]) => BIG.f32(x, y, 0, 0, 0, 1, 0, -1, 0, 1, 0, 0));
    const shape = shapeHeader({ attributes: 0x2000200, sizes: [160, 0] });
    const scene = await again(gmaOf([modelHeader({}), shape, padded(hex('00 98 0003'), frames)]));
    const { normalFrame } = (await saveGma(scene)).model.opaqueShapes[0].lists[0].vertices;
    expect(normalFrame.subarray(0, 9)).toBeNear([0, 0, 1, 0, -1, 0, 1, 0, 0]);
    scene.roots[0].mesh.primitives[0].tangents = undefined;
    expect((await saveGma(scene)).codes).toEqual(['FEATURE_DROPPED']);
  });

  test('a 16-bit model that outgrows its range gets floats', async () => {
    const { model, codes } = await saveGma(await again(gmaOf(SHORT_MODEL)), { scale: 10 });
    expect([model.flags, codes]).toEqual([0, ['GMA_FLOATS_USED']]);
  });

  test('keeps the header of its .lz unless a game is named', async () => {
    const files = memoryFiles({ 'a.gma.lz': writeLz({ variant: 'fzero', content: GMA }) });
    const [glb] = (await convert('a.gma.lz', 'a.glb', { files })).files;
    const variants = async (options) =>
      (await convert(glb.bytes, 'b.gma.lz', options)).files.map(({ path, bytes }) => [path, readLz(bytes).variant]);
    expect(await variants({})).toEqual([
      ['b.gma.lz', 'fzero'],
      ['b.tpl.lz', 'fzero'],
    ]);
    expect(await variants({ game: 'smb2' })).toEqual([
      ['b.gma.lz', 'smb'],
      ['b.tpl.lz', 'smb'],
    ]);
  });

  const LAYERS = [layer(0x1055, 3, 0), layer(0x20014, 0, 1, 0x30), layer(0x2014, 2, 2, 0x30)];
  const LAYERED = layeredModel(LAYERS, { flags: 0x64, blend: 0x11 });
  const layered = async (model = LAYERED) => throughGlb((await loadModel(model)).scene);
  const beside = { files: memoryFiles({ 'out/b.tpl': TPL }) };

  test('keeps every layer and the style of its shape', async () => {
    const { model, tpl, codes } = await saveGma(await layered());
    const { layers, opaqueShapes } = readGma(gmaOf(LAYERED)).entries[0].model;
    const { lists, sortPoint, ...style } = opaqueShapes[0];
    expect([model.layers, codes]).toEqual([layers, []]);
    expect(model.opaqueShapes[0]).toMatchObject(style);
    expect(tpl.entries.map(({ format }) => format)).toEqual([4, 0x100, 1, 14]);
    for (const slot of [0, 2, 3]) expect(texturePixels(tpl, slot)).toEqual(texturePixels(readTpl(TPL), slot));
  });

  test('an unchanged TPL is left alone, also when models share it', async () => {
    expect((await saveGma(await layered(), beside)).files).toHaveLength(1);
    expect((await saveGma(await layered(), { files: memoryFiles({ 'a.tpl': TPL }) }, 'a_02.gma')).files).toHaveLength(
      1,
    );
    expect((await saveGma(await layered(), { files: memoryFiles({ 'x.tpl': TPL }) }, 'x_02.gma')).files[1].path).toBe(
      'x_02.tpl',
    );
  });

  test('images that an editor dropped come from the TPL, or else from the baked image', async () => {
    const scene = await layered();
    for (const texture of materialOf(scene).layers) texture.image = missingImage(texture.image.name);
    expect(
      (await saveGma(scene, { files: memoryFiles({ 'old.tpl': TPL }), tpl: 'old.tpl' })).files[1].bytes,
    ).toEqualBytes(TPL);
    const { tpl, codes } = await saveGma(scene);
    expect(codes).toEqual(['GMA_TEXTURE_RECOVERED', 'GMA_TEXTURE_SLOT_EMPTY']);
    for (const slot of [0, 2]) expect(texturePixels(tpl, slot)).toEqual(texturePixels(readTpl(TPL), slot));
  });

  test('an edited image takes its slot, and the other slots stay', async () => {
    const scene = await layered(layeredModel([layer(0x14, 0, 0)]));
    Object.assign(materialOf(scene).textures.baseColor, { image: imageFromPixels('new.png', GREEN), wrapU: 'clamp' });
    const { model, tpl } = await saveGma(scene, beside);
    expect([model.layers[0].flags, model.layers[0].texture, texturePixels(tpl, 0)]).toEqual([0x10, 0, GREEN]);
    expect(tpl.entries.slice(1)).toEqual(readTpl(TPL).entries.slice(1));
  });

  test('an edited bake replaces its mask', async () => {
    const scene = await layered();
    materialOf(scene).textures.baseColor.image = imageFromPixels('a_000_solid_002r.png', GREEN);
    const { model } = await saveGma(scene, beside);
    expect(model.layers.map(({ texture, combine }) => [texture, combine])).toEqual([
      [3, 0],
      [0, 0],
    ]);
  });

  test('a texture that the game supplies keeps its number, and no image takes it', async () => {
    const scene = await layered(layeredModel([layer(0x200000, 4, 0)]));
    scene.roots.push(textured(GREEN).roots[0]);
    const { document } = await saveGma(scene, beside);
    expect(document.entries.map(({ model }) => [model.layers[0].flags, model.layers[0].texture])).toEqual([
      [0x200000, 4],
      [0x794, 5],
    ]);
  });

  test('extras that cannot be used are reported and passed over', async () => {
    const scene = await again(gmaOf(squareModel(BIG)));
    scene.extras = { gma: { slots: 1e9, littleEndian: 'yes' } };
    scene.roots[0].extras = { gma: { slot: -1, kind: 'constructor', bones: [{ name: 1 }] } };
    materialOf(scene).extras = { gma: { flags: 'lit', color: [1, 2], layers: [7] } };
    const { document, model, codes } = await saveGma(scene);
    expect([document.entries.length, model.flags, codes]).toEqual([1, 0, ['GMA_EXTRAS_IGNORED']]);
  });
});
