import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, load, memoryFiles, save } from '../../src/index.js';
import {
  allImages,
  allMaterials,
  allNodes,
  allPrimitives,
  createNode,
  createScene,
  imageFromPixels,
} from '../../src/scene/index.js';
import { layer, layeredModel, TPL } from '../formats/gma/fixtures.js';
import { gmaWith } from '../games/monkey-ball/game-fixtures.js';
import { ROOT } from '../support/command.js';
import { quad } from '../support/features.js';
import { expectValidGlb } from '../support/gltf.js';
import { imageFile, modelNaming } from '../support/porting.js';
import { codesOf, measureScene } from '../support/scenes.js';

const examples = (folder: string, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, new Uint8Array(readFileSync(join(ROOT, 'examples', folder, name)))]));
const recordOf = ({ files }) => Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]));

const part = quad();
const twoMeshes = createScene('a', {
  roots: ['a', 'b'].map((name) => createNode(name, { mesh: { name, primitives: [{ ...part }] } })),
});
const withoutUvs = new TextDecoder().decode(modelNaming()).replace(/MeshTextureCoords.*?}/, '');
const GAMES = {
  'a skinned .x': examples('directx', 'koi.x', 'koi.png'),
  'a skinned B3D': examples('b3d', 'jellyfish.b3d', 'jellyfish.png'),
  'a .x whose textures are missing': { 'a.x': modelNaming('gone.bmp', '') },
  'a .x with no UVs and no material': { 'a.x': new TextEncoder().encode(withoutUvs) },
  'a .x whose meshes share a material': recordOf(await save(twoMeshes, 'a.x')),
  'a GMA, which holds its textures': { 'a.gma': gmaWith([['floor', layeredModel([layer(0x14, 0, 0)])]]), 'a.tpl': TPL },
};
const IMAGES = {
  'art/skin.png': await imageFile(9),
  'art/hat.png': await imageFile(70),
  'art/map.png': await imageFile(130),
};
const LOOK = {
  fromGame: true,
  surfaces: ['art/skin.png', ['art/skin.png', 'art/hat.png'], false],
  normalMap: 'art/map.png',
  specularMap: 'art/map.png',
  emissiveMap: 'art/map.png',
  tint: false,
  nearest: true,
  clamp: 'uv',
  transform: [{ rotate: [0, 30, 0] }, { scale: [1, 2, 3] }],
  rotate: [90, 0, 0],
  scale: 0.5,
  addClips: { step: { start: 2, end: 9, rate: 15, trim: true } },
};

async function glbOf(game, options, edit?) {
  const files = memoryFiles({ ...game, ...IMAGES });
  const [{ bytes }] = (await convert(Object.keys(game)[0], 'out/a.glb', { files, ...options })).files;
  if (!edit) return bytes;
  const { scene } = await load(bytes);
  edit(scene);
  return (await save(scene, 'out/a.glb')).files[0].bytes;
}

/** `changed` are the files that differ or are new, and `scene` is what the model's file then holds. */
async function writeBack(game, glb, options = {}) {
  const [path] = Object.keys(game);
  const result = await convert('out/a.glb', path, { files: memoryFiles({ ...game, 'out/a.glb': glb }), ...options });
  const changed = result.files.filter((file) => !game[file.path] || Buffer.compare(game[file.path], file.bytes));
  const { scene } = await load(path, { files: memoryFiles({ ...game, ...recordOf(result) }) });
  const warnings = codesOf(result.diagnostics.filter(({ severity }) => severity !== 'info'));
  return { changed: recordOf({ files: changed }), warnings, scene };
}

function nudge(scene) {
  const [primitive] = allPrimitives(scene);
  primitive.positions = primitive.positions.map((value, i) => (i === 0 ? value + 0.25 : value));
}

describe.each(Object.entries(GAMES))('%s', (_, game) => {
  test.each([
    ['a whole look', LOOK],
    ['a mirror', { fromGame: true, transform: [{ scale: [-1, 1, 1] }] }],
    ['sampling alone', { fromGame: true, nearest: true, clamp: 'u', alphaMode: 'opaque' }],
  ])('changes no file with %s', async (_name, look) => {
    const glb = await glbOf(game, look);
    await expectValidGlb(glb);
    const { changed, warnings } = await writeBack(game, glb);
    expect([Object.keys(changed), warnings]).toEqual([[], (await writeBack(game, await glbOf(game, {}))).warnings]);
  });

  test('gets from an edited mesh the same files as it would without the look', async () => {
    const { changed } = await writeBack(game, await glbOf(game, LOOK, nudge));
    expect(Object.keys(changed)).toContain(Object.keys(game)[0]);
    expect(changed).toEqual((await writeBack(game, await glbOf(game, {}, nudge))).changed);
  });

  test('is converted to its own format as if there were no look', async () => {
    const [path] = Object.keys(game);
    const copy = async (look) =>
      recordOf(await convert(path, `out/${path}`, { files: memoryFiles({ ...game, ...IMAGES }), ...look }));
    expect(await copy(LOOK)).toEqual(await copy({}));
  });
});

const JELLYFISH = GAMES['a skinned B3D'];
const KOI = GAMES['a skinned .x'];
const own = async (game) => (await load(Object.keys(game)[0], { files: memoryFiles(game) })).scene;
const imageNames = (scene) => allImages(scene).map(({ name }) => name);

test("a clip of the file that gave its name to the game's gets it back", async () => {
  const names = (await own(JELLYFISH)).clips.map(({ name }) => name);
  const glb = await glbOf(JELLYFISH, { fromGame: true, clips: { [names[0]]: [1, 5] } });
  expect((await load(glb)).scene.clips).toHaveLength(names.length + 1);
  expect((await writeBack(JELLYFISH, glb)).changed).toEqual({});
});

test("the user's own options go into the file, beside a look that does not", async () => {
  const options = {
    ...LOOK,
    texture: 'art/hat.png',
    fromGame: ['surfaces', 'normalMap', 'specularMap', 'emissiveMap', 'transform', 'rotate'],
  };
  const { scene } = await writeBack(KOI, await glbOf(KOI, options), { force: true });
  expect(imageNames(scene)).toEqual(['hat.png']);
  expect(scene.clips.map(({ name }) => name)).toContain('step');
  expect(measureScene(scene).box).toBeNear(
    measureScene(await own(KOI)).box.map((value) => value / 2),
    1e-4,
  );
});

test('a moved root and an added object keep their places on the model', async () => {
  const game = { 'a.x': modelNaming('') };
  const glb = await glbOf(game, { fromGame: true, rotate: [0, 0, 90] }, (scene) => {
    allNodes(scene).find(({ name }) => name === 'bearing').translation = [0, 2, 0];
    scene.roots.push(createNode('hat', { translation: [0, 5, 0], mesh: { name: 'hat', primitives: [quad()] } }));
  });
  expect(measureScene((await writeBack(game, glb)).scene).box).toBeNear([2, -1, 0, 6, 1, 0], 1e-4);
});

test.each([
  ['skin.png', ['koi.png'], ['SKIN_NOT_WRITTEN']],
  ['mine.png', ['mine.png'], []],
])('other pixels in an image named %s', async (name, names, warnings) => {
  const glb = await glbOf(KOI, { fromGame: true, texture: 'art/skin.png' }, (scene) => {
    for (const { textures } of allMaterials(scene))
      textures.baseColor.image = imageFromPixels(name, { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) });
  });
  const result = await writeBack(KOI, glb, { force: true });
  expect([imageNames(result.scene), result.warnings]).toEqual([names, warnings]);
});

test('marks of the wrong type are reported, and the model is written', async () => {
  const glb = await glbOf(KOI, {}, (scene) => {
    scene.extras = { ...scene.extras, look: { clips: 7 } };
    scene.roots[0].extras = { look: { matrix: [1] } };
    for (const material of allMaterials(scene)) material.extras = { look: { textures: { 9: {}, normal: 3 } } };
  });
  expect(await writeBack(KOI, glb)).toMatchObject({ changed: {}, warnings: ['EXTRAS_IGNORED'] });
});
