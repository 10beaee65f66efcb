import { expect, test } from 'vitest';
import { readB3d } from '../../../src/formats/b3d/index.js';
import { load, save } from '../../../src/index.js';
import { allMaterials } from '../../../src/scene/index.js';
import { loadAs, RED_PNG } from '../../games/blitz3d/support.js';
import { b3d } from '../../support/blitz3d-files.js';
import { loadX, material, materials, texture, triangle } from '../directx/fixtures.js';

const SPHERE = 64;
async function sphereBlendsOf(scene) {
  const { chunks } = readB3d((await save(scene, 'a.b3d')).files[0].bytes);
  return chunks[0].data.filter(({ flags }) => flags & SPHERE).map(({ blend }) => blend);
}

test.each([
  ['shine.SPH', 2],
  ['shine.spa', 3],
])("MMD's %s has blend %i in a B3D, through glTF", async (name, blend) => {
  const body = triangle(materials([0], material('1;1;1;1', texture(name))));
  const { scene } = await loadX(body, {}, { [`models/${name}`]: RED_PNG });
  const [glb] = (await save(scene, 'a.glb')).files;
  expect(await sphereBlendsOf((await load(glb.bytes)).scene)).toEqual([blend]);
});

test('a multiplying sphere map is read as one, and keeps its slot under the role "other" too', async () => {
  const file = b3d.file(
    b3d.chunk('TEXS', b3d.texture('red.png', { flags: 1 | SPHERE })),
    b3d.brushes(1, b3d.brush('brass', [0])),
    b3d.node('bell', {}, b3d.triangle([0])),
  );
  const { scene } = await loadAs('a.b3d', file, { 'game/red.png': RED_PNG });
  const [layer] = allMaterials(scene)[0].layers;
  expect(layer.role).toBe('reflection-multiply');
  layer.role = 'other';
  expect(await sphereBlendsOf(scene)).toEqual([2]);
});
