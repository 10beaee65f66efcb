// What libchum and noclip need of a new archive.
import { expect, test } from 'vitest';
import { load, save } from '../../../src/index.js';
import { createNode, createScene } from '../../../src/scene/index.js';
import { sceneWith } from '../../support/features.js';
import { codesOf } from '../../support/scenes.js';

test('new names are ASCII, with a note', async () => {
  const scene = sceneWith('skins');
  scene.roots[1].name = 'Fuß';
  scene.roots[0].mesh.name = 'Würfel';
  const { files, diagnostics } = await save(scene, 'é.dgc');
  const table = Buffer.from(files[1].bytes).toString('latin1');
  expect(table).toMatch(/^[\0-\x7f]*$/);
  expect(table).toContain('DB:>E>Wurfel.TMESH');
  expect(codesOf(diagnostics)).toContain('TOTEM_NAMES_CHANGED');
});

test.each([
  ['cmpr', true],
  ['rgb565', false],
])('a bitmap as %s is warned of: %s', async (textureFormat, isWarned) => {
  const { diagnostics } = await save(sceneWith('doubleSided'), 'a.dgc', { textureFormat });
  expect(codesOf(diagnostics).includes('TOTEM_CMPR_UNREAD')).toBe(isWarned);
});

test('scale reaches the lengths in the extras', async () => {
  const bounds = (size: number) => ({
    sphere: { center: [size, 0, 0], radius: size },
    box: { matrix: [size, 0, 0, 0, 0, size, 0, 0, 0, 0, size, 0, 0, 0, 0, 1], halfExtents: [size, size, size] },
  });
  const own = (size: number) => ({ innerRange: size, spline: { points: [[0, size, 0]], segments: [[0, 0, 0, 0]] } });
  const scene = createScene('a', {
    roots: [createNode('path', { extras: { totemtech: own(1) } })],
    extras: { totemtech: { lods: [{ slots: {}, bounds: bounds(1) }] } },
  });
  const back = (await load((await save(scene, 'a.glb', { scale: 4 })).files[0].bytes)).scene;
  expect([back.roots[0].extras.totemtech, back.extras.totemtech.lods[0].bounds]).toEqual([own(4), bounds(4)]);
});
