import { expect, test } from 'vitest';
import { readDat, readMpk, writeDat } from '../../../src/formats/painkiller/index.js';
import { save } from '../../../src/index.js';
import { helperNodes } from '../../../src/scene/geometry/helper-geometry.js';
import { faceNormals } from '../../../src/scene/geometry/normals.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import { bytes, container, f32, indexList, itemDat, patched, SQUARE, str, u32, worldMesh } from './fixtures.js';
import { grid, loadFrom, materialOf, meshNode, nodeNamed, sceneWith, throughGlb } from './helpers.js';

const LEVEL = container(
  ['level.dat', 'WorldMesh', 'Zone', 'Portal', 'AntiPortal'],
  [
    [2, 0, bytes(str('room'), f32(0, 0, 0, 1, 2, 3))],
    [1, 0, worldMesh('floor', 0x8, { names: [null, 'light', 'notex'], vertices: SQUARE.twoSets })],
    [3, 0, bytes(str('door'), SQUARE.box, u32(4), f32(...SQUARE.positions))],
    [4, 0, bytes(str('rock'), u32(4), f32(...SQUARE.positions), indexList(SQUARE.clockwise))],
    [1, 0, worldMesh('fence', 0x440)],
  ],
);

test('the document has the fields of every class, and is written back byte for byte', () => {
  const document = readDat(LEVEL);
  expect(document.objects.map(({ name, content }) => [name, content.kind])).toEqual([
    ['room', 'Zone'],
    ['floor', 'WorldMesh'],
    ['door', 'Portal'],
    ['rock', 'AntiPortal'],
    ['fence', 'WorldMesh'],
  ]);
  const [zone, floor, portal, antiPortal] = document.objects.map(({ content }) => content);
  expect(floor).toMatchObject({
    flags: 8,
    lightmap: 'light',
    materials: [{ texture: 'skin', firstIndex: 0, triangleCount: 2 }],
  });
  expect(floor.vertices.lightmapUvs).toBeNear([0, 0, 0.5, 0, 0.5, 0.5, 0, 0.5]);
  expect(zone.box).toBeNear([0, 0, 0, 1, 2, 3]);
  expect(portal.positions).toBeNear(SQUARE.positions);
  expect([...antiPortal.indices]).toEqual(SQUARE.clockwise);
  expect(writeDat(structuredClone(document))).toEqualBytes(LEVEL);
});

test('sizes and offsets follow an edit', () => {
  const document = readDat(itemDat('m'));
  document.objects[0].content.materials[0].texture = 'a longer name';
  expect(writeDat(document)).toEqualBytes(itemDat('m', { runs: [['a longer name', 0, 2]] }));
});

test('an unknown class and bytes left over are kept, and reported', async () => {
  const file = bytes(
    container(
      ['a.dat', 'WorldMesh', 'Light'],
      [
        [2, 0, bytes(str('lamp'), [1, 2])],
        [1, 0, bytes(worldMesh('m'), [3])],
      ],
    ),
    [4],
  );
  expect(writeDat(readDat(file))).toEqualBytes(file);
  expect(codesOf((await loadFrom({ 'a.dat': file })).diagnostics)).toEqual([
    'PK_BYTES_UNUSED',
    'PK_OBJECT_NOT_CONVERTED',
    'TEXTURE_MISSING',
  ]);
});

test('damage is refused', async () => {
  const file = itemDat('m');
  expect((await refusalOf(() => readDat(file.subarray(0, -1)))).code).toBe('FILE_CUT_SHORT');
  expect((await refusalOf(() => readDat(patched(file, 45, [9])))).code).toBe('PK_BAD_FIELD');
  expect((await refusalOf(() => readDat(patched(file, 57, [0])))).code).toBe('OFFSET_OUT_OF_RANGE');
  expect((await refusalOf(() => readDat(new Uint8Array(64)))).code).toBe('PK_BAD_FIELD');
});

test('zones, portals and barriers are helpers, and a zone is a box that faces outwards', async () => {
  const { scene } = await loadFrom({ 'level.dat': LEVEL });
  expect([...helperNodes(scene)].map(({ name }) => name)).toEqual(['helpers', 'room', 'door', 'rock', 'fence']);
  expect(measureScene(sceneWith(nodeNamed(scene, 'room')))).toMatchObject({ triangles: 12, volume: expect.closeTo(6) });
  expect(materialOf(scene, 'floor').textures.occlusion.image.name).toBe('light');
});

test('the name of an item does not hide it', async () => {
  const file = container(
    ['portal.dat', 'portal_trans', 'WorldMesh', 'Zone'],
    [
      [2, 1, worldMesh('portal_trans')],
      [2, 3, worldMesh('Zone')],
    ],
  );
  const { scene } = await loadFrom({ 'portal.dat': file });
  expect([helperNodes(scene).size, materialOf(scene, 'portal_trans').alphaMode]).toEqual([0, 'blend']);
  expect((await throughGlb({ 'portal.dat': file })).files[0].bytes).toEqualBytes(file);
});

test('a level comes back from a GLB with its classes, flags and shapes', async () => {
  const [before, after] = [LEVEL, (await throughGlb({ 'level.dat': LEVEL })).files[0].bytes].map((file) =>
    readDat(file),
  );
  expect(after.strings).toEqual(before.strings);
  const withoutPortals = ({ objects }) => objects.filter(({ name }) => name !== 'door');
  expect(withoutPortals(after)).toEqual(withoutPortals(before));
  expect(after.objects[2].content.positions).toBeNear(SQUARE.positions);
});

test('an MPK gets classes and flags as keywords, and gives them back', async () => {
  const [{ bytes: level }] = (await throughGlb({ 'level.dat': LEVEL }, 'level.mpk')).files;
  expect(readMpk(level).meshes.map(({ name }) => name)).toEqual([
    'room_zone',
    'floor',
    'door_portal',
    'rock_antyp',
    'fence_barrier',
  ]);
  const { objects } = readDat((await throughGlb({ 'level.mpk': level }, 'level.dat')).files[0].bytes);
  expect(objects.map(({ content }) => content.flags ?? content.kind)).toEqual([
    'Zone',
    0,
    'Portal',
    'AntiPortal',
    0x440,
  ]);
});

test('a zone that is no box and a portal that is no pair of triangles are simplified', async () => {
  const { files, diagnostics } = await save(
    sceneWith(meshNode('zone', [grid(2, 2)]), meshNode('portal', [grid(2, 2)])),
    'Maps/a.dat',
  );
  expect(diagnostics).toMatchObject([{ code: 'PK_SHAPE_SIMPLIFIED', count: 2 }]);
  expect(readDat(files[0].bytes).objects[1].content.positions).toBeNear(SQUARE.positions);
});

test('a large mesh is split at 65,535 vertices only', async () => {
  const { objects } = readDat((await save(sceneWith(meshNode('m', [grid(300, 300)])), 'a.dat')).files[0].bytes);
  expect(objects.map(({ name }) => name)).toEqual(['m', 'm_2']);
  expect(objects[0].content.indices.length + objects[1].content.indices.length).toBe(540_000);
});

test.each([
  ['a list', {}, 2, []],
  ['a list in the place of the strip', { list: [], strip: SQUARE.clockwise }, 2, []],
  ['a strip', { list: [], strip: [1, 0, 2, 3] }, 2, ['PK_STRIP_UNPACKED']],
  [
    'a strip that starts with a filler',
    { list: [], strip: [1, 1, 0, 2, 3], runs: [['', 0, 3]] },
    2,
    ['PK_STRIP_UNPACKED'],
  ],
  ['an index out of range', { list: [0, 2, 1, 0, 3, 9] }, 1, ['PK_TRIANGLES_DROPPED']],
  ['part of a triangle', { list: [...SQUARE.clockwise, 0] }, 2, ['PK_TRIANGLES_DROPPED']],
])('%s gives triangles that face the way of the normals', async (_, parts, triangles, codes) => {
  const { scene, diagnostics } = await loadFrom({ 'a.dat': itemDat('m', { runs: [['', 0, 2]], ...parts }) });
  expect(faceNormals(scene.roots[0].mesh.primitives[0])).toBeNear(Array(triangles).fill([0, 0, 4]).flat());
  expect(codesOf(diagnostics)).toEqual(codes);
});
