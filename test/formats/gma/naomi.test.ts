import { expect, test } from 'vitest';
import { readGma, readTpl } from '../../../src/formats/gma/index.js';
import { readNaomi } from '../../../src/formats/gma/naomi/document/read.js';
import { convert, detect, load, memoryFiles } from '../../../src/index.js';
import { faceNormals } from '../../../src/scene/geometry/normals.js';
import { NAOMI, NAOMI_FILES } from '../../games/monkey-ball/game-fixtures.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import { BIG, GMA, TPL } from './fixtures.js';
import { texturePixels } from './support.js';

const files = memoryFiles(NAOMI_FILES);

test('each model is a named mesh whose strips and triangles face the way that their lists say', async () => {
  const { scene, format, diagnostics } = await load('st1_p.lz', { files });
  expect([format, ...scene.roots.map(({ mesh }) => mesh.name)]).toEqual(['naomi', 'FLOOR', 'BEAM']);
  expect(codesOf(diagnostics)).toContain('NAOMI_MESH_SKIPPED');
  expect(measureScene(scene).box).toBeNear([0, 0, 0, 2, 1, 0]);
  const normals = scene.roots.flatMap(({ mesh }) => [...faceNormals(mesh.primitives[0])]);
  expect(normals).toBeNear([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
});

test('a mesh has its texture, tint, wrapping, blending and vertex colours', async () => {
  const [floor, beam] = (await load('st1_p.lz', { files })).scene.roots.map(({ mesh }) => mesh.primitives[0]);
  expect(floor.material).toMatchObject({
    baseColor: [1, 0, 1, 1],
    unlit: false,
    doubleSided: false,
    alphaMode: 'opaque',
  });
  const { image, wrapU, wrapV } = floor.material.textures.baseColor;
  expect([wrapU, wrapV, ...image.pixels.data.subarray(0, 4)]).toEqual(['clamp', 'mirror', 255, 0, 0, 255]);
  // V is turned over: the lowest vertices have the bottom of the image.
  expect([...floor.uvs[0].subarray(0, 6)]).toBeNear([0, 1, 1, 1, 0, 0]);
  expect(beam.material).toMatchObject({ unlit: true, doubleSided: true, additive: true });
  expect([...beam.colors[0].subarray(0, 8)]).toBeNear([1, 0, 0, 128 / 255, 0, 1, 0, 1]);
});

test('the file that the textures are in is named when it is missing', async () => {
  const { diagnostics } = await load(NAOMI_FILES['st1_p.lz'], { path: 'st1_p.lz' });
  expect(diagnostics.find(({ code }) => code === 'GMA_TPL_MISSING').message).toMatch(/^"st1.lz"/);
});

test('as a GMA, the models keep their slots and their texture', async () => {
  const [gma, tpl] = (await convert('st1_p.lz', 'st1.gma', { files })).files;
  expect(readGma(gma.bytes).entries.map(({ name }) => name)).toEqual(['FLOOR', '', 'BEAM']);
  expect(texturePixels(readTpl(tpl.bytes), 0)).toEqual(texturePixels(readTpl(TPL), 0));
});

test('other files are not taken for it, and a reference that leads forwards is refused', async () => {
  expect([NAOMI, GMA, TPL, new Uint8Array(64)].map((bytes) => detect(bytes)?.id)).toEqual([
    'naomi',
    'gma',
    'tpl',
    undefined,
  ]);
  const damaged = NAOMI.slice();
  damaged.set(BIG.u32(8), Buffer.from(NAOMI).indexOf(BIG.u32(-112)));
  expect(await refusalOf(() => readNaomi(damaged))).toMatchObject({
    code: 'NAOMI_DAMAGED',
    place: { field: 'entries[0].model.meshes[0].lists[1].vertices[0]' },
  });
});
