import { expect, test } from 'vitest';
import { helperNodes } from '../../../src/scene/geometry/helper-geometry.js';
import { allPrimitives } from '../../../src/scene/index.js';
import { cornersOf, forwardOf, loadAs, nodeNamed, RED_PNG } from '../../games/blitz3d/support.js';
import { rmesh } from '../../support/blitz3d-files.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { material, materials, texture, triangle, xFile } from '../directx/fixtures.js';
import { join, LITTLE } from '../gma/fixtures.js';

const { surface, text } = rmesh;
const { f32, u32 } = LITTLE;
const IMAGES = { 'game/red.png': RED_PNG, 'game/light.png': RED_PNG };
const read = (parts, others = {}, options?) => loadAs('a.rmesh', rmesh.file(parts), { ...IMAGES, ...others }, options);

test('surfaces are lit by a lightmap or by their vertices, twice over unless they are transparent', async () => {
  const surfaces = [
    surface('light.png', 'red.png'),
    surface('', 'red.png', { level: 64 }),
    surface('', 'red.png', { kind: 3, level: 128 }),
  ];
  const { scene, diagnostics } = await read({ surfaces });
  const [mapped, shaded, glass] = allPrimitives(scene);
  expect(cornersOf(scene).slice(0, 9)).toBeNear([0, 0, -1, 1, 0, -1, 0, 1, -1]);
  expect(mapped).toMatchObject({
    colors: [],
    material: { lightmapScale: 2, textures: { occlusion: { uvSet: 1, image: { name: 'light.png' } } } },
  });
  expect(mapped.uvs[1]).toBeNear([...mapped.uvs[0]].map((value) => value / 2));
  expect([shaded.colors[0][0], glass.colors[0][0]]).toBeNear([0.216, 0.216], 1e-3);
  expect([shaded.material, glass.material]).toMatchObject([
    { unlit: true, alphaMode: 'opaque' },
    { alphaMode: 'blend', doubleSided: true, textures: { baseColor: { image: { alpha: 'blended' } } } },
  ]);
  expect(diagnostics).toEqual([]);
});

test('collision and triggers are helpers', async () => {
  const parts = { surfaces: [surface('', 'red.png')], solids: [rmesh.solid, rmesh.solid], triggers: ['alarm'] };
  const { scene } = await read(parts);
  expect([...helperNodes(scene)].map(({ name, extras }) => [name, extras?.rmesh.class])).toEqual([
    ['helpers', undefined],
    ['collision', 'collision'],
    ['alarm', 'trigger'],
  ]);
  expect([scene, (await read(parts, {}, { helpers: false })).scene].map((each) => cornersOf(each).length / 9)).toEqual([
    4, 1,
  ]);
});

test('entities are nodes with extras, and lights but for one at the origin', async () => {
  const entities = [
    rmesh.light([1, 2, 3]),
    rmesh.light([0, 0, 0]),
    rmesh.spotlight([0, 1, 0], '90 0 0'),
    join(text('soundemitter'), f32(0, 0, 0), u32(4), f32(5)),
    join(text('screen'), f32(0, 0, 0), text('face.jpg')),
    join(text('playerstart'), f32(0, 0, 0), text('0 90 0')),
    join(text('waypoint'), f32(0, 0, 0)),
  ];
  const { scene } = await read({ entities });
  const nodes = nodeNamed(scene, 'entities').children;
  expect(nodes).toMatchObject([
    {
      translation: [1, 2, -3],
      light: { type: 'point', color: [1, 0, 0], intensity: 2 * Math.PI * 300 ** 2, range: 600 },
      extras: { rmesh: { intensity: 2, range: 600 } },
    },
    { name: 'light' },
    { light: { type: 'spot', cone: [expect.closeTo(Math.PI / 12), expect.closeTo(Math.PI / 6)] } },
    { extras: { rmesh: { class: 'soundemitter', sound: 4, range: 5 } } },
    { extras: { rmesh: { image: 'face.jpg' } } },
    { name: 'playerstart' },
    { name: 'waypoint' },
  ]);
  // Blitz3D's pitch looks down, and its yaw to the left.
  expect([...forwardOf(scene, nodes[2]), ...forwardOf(scene, nodes[5])]).toBeNear([0, -1, 0, -1, 0, 0]);
  expect(nodes[1].light).toBeUndefined();
});

test('with props, the models stand in place and share their mesh', async () => {
  const entities = [rmesh.model('Lamp.x', [0, 0, 5], [0, 90, 0], 2), rmesh.model('lamp.x', [0, 0, 0])];
  const lamp = xFile(triangle(materials([0], material(undefined, texture('shade.png')))));
  const others = { 'game/props/lamp.x': lamp, 'game/props/shade.png': RED_PNG };
  expect(codesOf((await read({ entities }, others)).diagnostics)).toEqual(['RMESH_PROPS_LEFT_OUT', 'NO_GEOMETRY']);
  const { scene, diagnostics } = await read({ entities }, others, { props: true });
  expect(cornersOf(scene).slice(0, 9)).toBeNear([0, 0, -5, 0, 0, -7, 0, 2, -5]);
  expect(allPrimitives(scene).map((part) => part.material.textures.baseColor.image.path)).toEqual([
    'game/props/shade.png',
  ]);
  expect(diagnostics).toEqual([]);
});

test('a prop that is absent, damaged, or the room itself leaves its node empty', async () => {
  const entities = ['gone.x', 'bad.x', 'a.rmesh', '../../secret.x'].map((file) => rmesh.model(file, [0, 0, 0]));
  const { diagnostics } = await read(
    { entities },
    { 'game/Props/bad.x': xFile('Mesh { 3;'), 'secret.x': xFile(triangle()) },
    { props: true },
  );
  expect(diagnostics).toMatchObject([{ code: 'RMESH_PROP_MISSING', count: 4 }, { code: 'NO_GEOMETRY' }]);
});

test.each([
  ['class', join(text('decal'), f32(1, 2, 3)), 2],
  ['field', join(f32(1.5), text('waypoint'), f32(1, 2, 3)), 3],
])("a mod's %s is passed over, with a warning", async (_, added, kept) => {
  const { scene, diagnostics } = await read({
    surfaces: [surface('', 'red.png')],
    entities: [rmesh.light([1, 1, 1]), added, rmesh.light([1, 1, 1])],
  });
  expect(nodeNamed(scene, 'entities').children).toHaveLength(kept);
  expect(diagnostics).toMatchObject([{ code: 'RMESH_ENTITIES_SKIPPED', count: 1 }]);
});

test("an empty file and a mod's header are refused, and the final EOF may be absent", async () => {
  for (const bytes of [new Uint8Array(), rmesh.file({ header: 'RoomMesh2' }), rmesh.file({ header: 'RM' })]) {
    expect((await refusalOf(() => loadAs('a.rmesh', bytes))).code).toBe('RMESH_BAD_FILE');
  }
  expect((await loadAs('a.rmesh', rmesh.file({ surfaces: [surface('', '')] }).subarray(0, -7))).diagnostics).toEqual(
    [],
  );
});

test('a room that ends anywhere among its entities keeps its surfaces and its whole entities', async () => {
  const waypoint = join(text('waypoint'), f32(1, 2, 3));
  const whole = rmesh.file({ surfaces: [surface('', '')], entities: [waypoint, waypoint] }).subarray(0, -7);
  for (let cut = 1; cut <= waypoint.length * 2 + 4; cut++) {
    const { scene, diagnostics } = await loadAs('a.rmesh', whole.subarray(0, -cut));
    const entities = scene.roots.find(({ name }) => name === 'entities')?.children ?? [];
    expect([allPrimitives(scene).length, entities.length]).toEqual([1, cut <= waypoint.length ? 1 : 0]);
    expect(codesOf(diagnostics)).toEqual(['RMESH_ENTITIES_SKIPPED']);
  }
});
