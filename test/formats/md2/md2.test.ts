import { expect, test } from 'vitest';
import { weightsAt } from '../../../src/scene/animation/pose.js';
import { allImages, allPrimitives, clipDuration } from '../../../src/scene/index.js';
import { cornersOf, loadAs, RED_PNG } from '../../games/blitz3d/support.js';
import { pcx, pcxPalette } from '../../image/fixtures.js';
import { md2 } from '../../support/blitz3d-files.js';
import { codesOf, refusalOf } from '../../support/scenes.js';

const RED_PCX = pcx({ width: 2, height: 1, bits: 8, planes: 1, planeSize: 2 }, [0, 0], pcxPalette(255, 0, 0));
const weightsOf = (clip, seconds: number) => [...weightsAt(clip, seconds).values()][0];

test('frame 0 is the mesh, upright and facing +X, and each frame is a named target', async () => {
  const { scene } = await loadAs('a.md2', md2(['run1\0junk', 'run2'], [], { padding: 4 }));
  const [{ uvs, normals, targets }] = allPrimitives(scene);
  expect(cornersOf(scene)).toBeNear([0, 0, 0, 0, 0, -2, 0, 4, 0]);
  expect([...uvs[0], ...normals.slice(0, 3)]).toBeNear([0, 1, 1, 1, 0, 0, 1, 0, 0]);
  expect(targets.flatMap(({ positions }) => [...positions.slice(0, 3)])).toBeNear([0, 0, 0, 1, 0, 0]);
  expect(scene.roots[0].mesh.targetNames).toEqual(['run1', 'run2']);
});

test.each([
  ['stand01 stand02 run1 run2 run3 pose', { stand: 3, run: 4, pose: 1 }],
  ['pain101 pain102 pain201 death101', { pain1: 2, pain2: 1, death: 1 }],
  ['walk_099 walk_100 walk_101', { walk: 4 }],
  ['hit100 hit101 hit102 hit200 hit201', { hit1: 3, hit2: 2 }],
  ['fall1000 fall1001 fall2000 fall2001', { fall1: 2, fall2: 2 }],
  ['hit11 hit12 hit13 hit21 hit22', { hit1: 3, hit2: 2 }],
  ['wave090 wave100 wave110 nod07 nod08 nod10', { wave: 3, nod: 3 }],
  ['standup1 standup2 crwalk1 crwalk2 stand1', { standup: 2, crwalk: 3, stand: 1 }],
  ['duck03 duck01 duck07 jump1 duck01', { duck: 3, jump: 1, duck_2: 1 }],
  ['1 2', { frames: 2 }],
])('the frames %s', async (names, lengths) => {
  const { clips } = (await loadAs('a.md2', md2(names.split(' ')))).scene;
  expect(clips.map(({ name, morphs }) => [name, morphs[0].times.length])).toEqual(Object.entries(lengths));
});

test('a run blends from its last frame back to its first', async () => {
  const [, run] = (await loadAs('a.md2', md2(['jump1', 'run1', 'run2']))).scene.clips;
  expect([clipDuration(run), ...weightsOf(run, 0.175)]).toBeNear([0.2, 0, 0.75, 0.25]);
});

test("a clip blends from frame to frame, ten a second; a range to cut counts all the file's frames", async () => {
  const file = md2(['stand1', 'run1', 'run2', 'run3']);
  expect(weightsOf((await loadAs('a.md2', file)).scene.clips[1], 0.125)).toBeNear([0, 0, 0.75, 0.25]);
  const { clips } = (await loadAs('a.md2', file, {}, { clips: { start: [0, 2] }, ticksPerSecond: 20 })).scene;
  expect(clips.map(({ name }) => name)).toEqual(['start', 'stand', 'run']);
  expect([clipDuration(clips[0]), ...weightsOf(clips[0], 0.1)]).toBeNear([0.1, 0, 0, 1, 0]);
});

test.each([
  ['the first named skin that is there', 'a', ['gone.pcx', 'D:/art/Red.PCX'], 'red.pcx', []],
  ['the image with its name', 'blue', [], 'blue.png', ['MD2_SKIN_GUESSED']],
  ['"skin", if it is called "tris"', 'tris', ['gone.pcx'], 'skin.png', ['MD2_SKIN_GUESSED']],
  ['nothing, if it names none', 'a', [], undefined, ['MD2_NO_SKIN']],
  ['the name of an absent skin', 'a', ['gone.pcx'], 'gone.pcx', ['TEXTURE_MISSING', 'MD2_NO_SKIN']],
])('a model wears %s', async (_, stem, skins, worn, codes) => {
  const others = { 'game/red.pcx': RED_PCX, 'game/blue.png': RED_PNG, 'game/skin.png': RED_PNG };
  const { scene, diagnostics } = await loadAs(`${stem}.md2`, md2(['a'], skins), others);
  expect([allImages(scene)[0]?.name, codesOf(diagnostics)]).toEqual([worn, codes]);
});

test('the images beside it are offered, and one of them can be given', async () => {
  const others = { 'game/red.pcx': RED_PCX, 'game/blue.png': RED_PNG };
  expect((await loadAs('a.md2', md2(['a']), others)).diagnostics[0].message).toContain('"blue.png", "red.pcx"');
  const { scene, diagnostics } = await loadAs('a.md2', md2(['a'], ['gone.pcx']), others, { texture: 'game/red.pcx' });
  expect([allImages(scene)[0].name, diagnostics]).toEqual(['red.pcx', []]);
});

test('damage is refused, and a stray triangle is reported', async () => {
  const changed = (offset: number, value: number) => loadAs('a.md2', md2(['a']).with(offset, value));
  const refusals = await Promise.all(
    [
      [4, 7],
      [16, 40],
      [43, 127],
      [58, 1],
    ].map(([offset, value]) => refusalOf(() => changed(offset, value))),
  );
  expect(codesOf(refusals)).toEqual(['MD2_BAD_FILE', 'MD2_BAD_FILE', 'COUNT_TOO_LARGE', 'OFFSET_OUT_OF_RANGE']);
  expect(codesOf((await loadAs('a.md2', md2(['a'], [], { triangle: [0, 1, 2, 0, 1, 3] }))).diagnostics)).toContain(
    'TRIANGLES_DROPPED',
  );
});
