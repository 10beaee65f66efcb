import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, encodeImage, load, memoryFiles } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { clipDuration } from '../../src/scene/animation/pose.js';
import { mergeOptions } from '../../src/scene/edit-options.js';
import { allMaterials, allPrimitives, pixelsOf } from '../../src/scene/index.js';
import { ROOT } from '../support/command.js';
import { expectValidGlb, glbJson } from '../support/gltf.js';
import { imageFile, modelNaming } from '../support/porting.js';
import { codesOf, measureScene, refusalOf } from '../support/scenes.js';

const examples = diskFiles(join(ROOT, 'examples'));
const CARP = 'pond/models/carp.x';
const png = (width: number, ...texels: number[][]) =>
  encodeImage({ width, height: texels.length / width, data: Uint8Array.from(texels.flat()) }, 'png');
const dressed = async (files, options, model = modelNaming('')) =>
  (await load('a.x', { files: memoryFiles({ 'a.x': model, ...files }), ...options })).scene;
const texelsOf = async (scene, slot) => [...(await pixelsOf(allMaterials(scene)[0].textures[slot].image)).data];

describe('maps', () => {
  test('each map reaches its slot in a GLB, for the materials that are named, and comes back from it', async () => {
    const images = { 'n.png': await imageFile(1), 's.png': await imageFile(2), 'i.png': await imageFile(3) };
    const files = memoryFiles({ 'a.x': modelNaming('', ''), ...images });
    const maps = { normalMap: 'n.png', specularMap: { m1: 's.png' }, emissiveMap: { '#0': 'i.png' } };
    const [{ bytes }] = (await convert('a.x', 'a.glb', { files, ...maps })).files;
    await expectValidGlb(bytes);
    const { materials } = glbJson(bytes);
    expect(materials[0].emissiveFactor).toEqual([1, 1, 1]);
    expect(materials[1].extensions.KHR_materials_specular).toMatchObject({
      specularColorFactor: [1, 1, 1],
      specularColorTexture: { index: expect.any(Number) },
    });
    const names = ({ textures }) => Object.entries(textures).map(([slot, { image }]) => `${slot} ${image.name}`);
    expect(allMaterials((await load(bytes)).scene).map(names)).toEqual([
      ['emissive i.png', 'normal n.png'],
      ['normal n.png', 'specular s.png'],
    ]);
  });

  /** The normals of the height sin(x) sin(y), with y down the image. */
  const bumps = (green: number) =>
    Array.from({ length: 256 }, (_, i) => {
      const [x, y] = [(i % 16) / 2, (i >> 4) / 2];
      const normal = [-Math.cos(x) * Math.sin(y), -green * Math.sin(x) * Math.cos(y), 1];
      return [...normal.map((value) => Math.round(127.5 + (127.5 * value) / Math.hypot(...normal))), 255];
    });

  test.each([
    ['auto', 1, -1],
    ['auto', -1, -1],
    ['down', -1, 1],
    ['up', 1, 1],
  ])('normalGreen %s takes a green of %d down the image to %d', async (normalGreen, given, wanted) => {
    const scene = await dressed({ 'n.png': await png(16, ...bumps(given)) }, { normalMap: 'n.png', normalGreen });
    const expected = bumps(wanted).flat();
    expect((await texelsOf(scene, 'normal')).filter((value, at) => Math.abs(value - expected[at]) > 1)).toEqual([]);
  });

  test.each([
    [{ emissiveTimesColor: true }, [200, 20, 0, 255]],
    [{ emissiveChannel: 'alpha' }, [150, 150, 150, 255]],
    [{ emissiveChannel: 'alpha', emissiveTimesColor: true }, [150, 30, 0, 255]],
  ])('glow with %j', async (options, texel) => {
    const files = { 'i.png': await png(1, [200, 100, 50, 150]), 'd.png': await png(1, [255, 51, 0, 255]) };
    const scene = await dressed(files, { texture: 'd.png', emissiveMap: 'i.png', ...options });
    expect(await texelsOf(scene, 'emissive')).toEqual(texel);
  });

  test('a missing map is reported, and makes nothing glow', async () => {
    const { scene, diagnostics } = await load(modelNaming(''), { emissiveMap: 'gone.png' });
    expect([allMaterials(scene)[0].emissive, codesOf(diagnostics)]).toEqual([[0, 0, 0], ['TEXTURE_MISSING']]);
  });
});

describe('colour textures', () => {
  test('surfaces count in the order of the file, empty ones too, and the last image serves the rest', async () => {
    const text = new TextDecoder().decode(modelNaming('', '', '', '', '')).replace('0,1,2,3,4;;', '0,2,2,3,4;;');
    const files = { 'p.png': await imageFile(1), 'q.png': await imageFile(2), 'r.png': await imageFile(3) };
    const surfaces = ['p.png', 'q.png', false, 'r.png'];
    const scene = await dressed(files, { surfaces }, new TextEncoder().encode(text));
    const shown = allPrimitives(scene).map(
      ({ material }) => material.textures.baseColor?.image.name ?? material.baseColor[3],
    );
    expect(shown).toEqual(['p.png', 0, 'r.png', 'r.png']);
  });

  test('an image is drawn over a smaller one, and a group is drawn first', async () => {
    const files = {
      'a.png': await png(1, [100, 100, 100, 255]),
      'b.png': await png(2, [0, 0, 0, 0], [200, 0, 0, 51]),
      'c.png': await png(1, [0, 200, 0, 51]),
    };
    const draw = async (texture) => texelsOf(await dressed(files, { texture }), 'baseColor');
    expect(await draw(['a.png', 'b.png'])).toEqual([100, 100, 100, 255, 120, 80, 80, 255]);
    expect(await draw(['a.png', 'b.png', 'c.png'])).toEqual([80, 120, 80, 255, 96, 104, 64, 255]);
    expect(await draw(['a.png', ['b.png', 'c.png']])).toEqual([80, 120, 80, 255, 122, 78, 64, 255]);
  });

  test.each([
    ['opaque', 128, 'opaque'],
    ['mask', 128, 'mask'],
    ['blend', 128, 'blend'],
    ['blend', 255, 'opaque'],
    ['brightness', 255, 'blend'],
  ])('alphaMode %s with an alpha of %d is %s', async (alphaMode, alpha, wanted) => {
    const scene = await dressed(
      { 'a.png': await png(1, [90, 90, 90, alpha]) },
      { texture: 'a.png', alphaMode, clamp: 'v' },
    );
    expect(allMaterials(scene)[0]).toMatchObject({
      alphaMode: wanted,
      textures: { baseColor: { wrapU: 'repeat', wrapV: 'clamp' } },
    });
  });
});

describe('bearing', () => {
  // The model is the triangle (0, 0, 0), (0, 1, 0), (1, 0, 0).
  test.each([
    [{ rotate: [90, 90, 0] }, [0, 0, -1, 1, 0, 0]],
    [{ transform: [{ scale: [2, 3, 1] }, { move: [1, 0, 0] }], rotate: [0, 0, 90] }, [-3, 1, 0, 0, 3, 0]],
    [{ transform: [{ rotate: [0, 0, 45] }, { scale: [Math.SQRT2, 2 * Math.SQRT2, 1] }] }, [-1, 0, 0, 1, 2, 0]],
    [{ transform: [{ axes: [0, 0, 2, 0, 1, 0, 1, 0, 0] }] }, [0, 0, 0, 0, 1, 2]],
    [
      {
        transform: [
          {
            fit: [
              [1, 1, 1],
              [3, 5, 1],
            ],
          },
        ],
      },
      [1, 1, 1, 3, 5, 1],
    ],
    [
      {
        transform: [
          {
            fit: [
              [1, 1, 1],
              [3, 5, 1],
            ],
            uniform: true,
          },
        ],
      },
      [1, 2, 1, 3, 4, 1],
    ],
  ])('%j moves the model, and not its vertices', async (options, box) => {
    const scene = await dressed({}, options);
    expect(measureScene(scene).box).toEqual(box.map((value) => expect.closeTo(value, 4)));
    expect(allPrimitives(scene)[0].positions).toEqual(allPrimitives(await dressed({}, {}))[0].positions);
  });

  test('a skin turns with its bones, in a clip too', async () => {
    const [{ bytes }] = (await convert(CARP, 'a.glb', { files: examples, rotate: [0, 0, 90] })).files;
    await expectValidGlb(bytes);
    const [x0, y0, z0, x1, y1, z1] = measureScene((await load(CARP, { files: examples })).scene, 1.7).box;
    expect(measureScene((await load(bytes)).scene, 1.7).box).toBeNear([-y1, x0, z0, -y0, x1, z1], 1e-4);
  });

  test('axes that flatten the model are refused', async () => {
    const transform = [{ axes: [1, 0, 0, 1, 0, 0, 0, 0, 1] }];
    expect((await refusalOf(() => dressed({}, { transform }))).code).toBe('BAD_OPTION');
  });
});

test("added clips stand beside the file's own, at their own rates, and can be trimmed to its keys", async () => {
  const addClips = {
    swim: [0, 30],
    slow: { start: 0, end: 30, rate: 10 },
    over: { start: 58, end: 99, trim: true },
    past: { start: 88, end: 99, trim: true },
  };
  const { scene, diagnostics } = await load(CARP, { files: examples, addClips });
  expect(scene.clips.map(clipDuration)).toBeNear([88 / 30, 1, 3, 1], 1e-5);
  expect(scene.clips.slice(1).map(({ name }) => name)).toEqual(['swim', 'slow', 'over']);
  expect(codesOf(diagnostics)).not.toContain('CLIP_OUT_OF_RANGE');
});

test("added clips count a file's frames even where its own clips each have only some", async () => {
  const path = 'b3d/jellyfish.b3d';
  const own = (await load(path, { files: examples })).scene;
  const { scene } = await load(path, { files: examples, addClips: { again: [38, 110] } });
  expect(scene.clips.map(({ name }) => name)).toEqual([...own.clips.map(({ name }) => name), 'again']);
  const drift = own.clips.findIndex(({ name }) => name === 'drift');
  expect(measureScene(scene, 0.5, own.clips.length).box).toBeNear(measureScene(own, 0.5, drift).box, 1e-4);
});

test("fromGame marks only its own set's options", () => {
  const game = { texture: 'a.png', rotate: [90, 0, 0], fromGame: true };
  expect(mergeOptions([{ nearest: true }, game, { texture: 'b.png' }]).fromGame).toEqual(['rotate']);
  expect(mergeOptions([game, { texture: 'b.png', rotate: null }])).not.toHaveProperty('fromGame');
});
