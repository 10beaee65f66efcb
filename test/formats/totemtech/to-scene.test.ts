import { describe, expect, test } from 'vitest';
import { transformVector } from '../../../src/core/math/matrix.js';
import { load, memoryFiles } from '../../../src/index.js';
import { clipDuration } from '../../../src/scene/animation/pose.js';
import { sampledUvs } from '../../../src/scene/geometry/bake.js';
import { helperNodes } from '../../../src/scene/geometry/helper-geometry.js';
import { allImages, allNodes, allPrimitives, worldMatrices } from '../../../src/scene/traverse.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import * as spelt from './bytes.js';
import { filesOf, messagesOf, nodeNamed, problemsOf, throughGlb } from './support.js';

const { LEVEL, levelWith, levelWithout, archive, node, f32, u8, u16, u32, ids, junk, list, header, moved } = spelt;
const exported = (records, options = {}) => throughGlb(filesOf(records), options);
const FLAG = { select: 'FLAG.TLOD' };

describe('a level', () => {
  test('has its nodes in place, and the clips of its characters', async () => {
    const { scene, diagnostics } = await exported(LEVEL);
    expect(problemsOf(diagnostics)).toEqual([]);
    expect(measureScene(scene)).toMatchObject({ triangles: 2, box: [-5, 0, 0, 6, 2, 0] });
    expect(measureScene(scene, 1, 1).box).toBeNear([-5, 0, 0, 6, 2, 0]);
    expect(measureScene(scene, 1, 0).box).toBeNear([-5, 0, 0, 6, 3, 0]);
  });

  test('orders children as their links do', async () => {
    const { scene } = await exported([
      ['NODE', 'A', node({ parent: 'ROOT' })],
      ['NODE', 'STRAY', node({ parent: 'ROOT' })],
      ['NODE', 'B', node({ parent: 'ROOT', next: 'A' })],
      ['NODE', 'ROOT', node({ firstChild: 'B' })],
    ]);
    expect(allNodes(scene).map(({ name }) => name)).toEqual(['ROOT', 'B', 'A', 'STRAY']);
  });

  test('survives cycles and missing ids', async () => {
    const { scene, diagnostics } = await exported(
      levelWith(
        ['NODE', 'BELOW', node({ parent: 'A', next: 'BELOW' })],
        ['NODE', 'A', node({ parent: 'B', firstChild: 'BELOW' })],
        ['NODE', 'B', node({ parent: 'A', resource: 'GONE' })],
        ['NODE', 'SELF', node({ parent: 'SELF', resource: 'LOOP' })],
        ['NODE', 'ORPHAN', node({ parent: 'LOST', world: moved(7, 8, 9) })],
        ['LOD', 'LOOP', spelt.lod({ parts: ['LOOP'] })],
      ),
    );
    expect(scene.roots.map(({ name }) => name)).toEqual(['TRI', 'FLAG', 'ORPHAN', 'A', 'SELF']);
    expect(nodeNamed(scene, 'ORPHAN').translation).toEqual([7, 8, 9]);
    expect(problemsOf(diagnostics)).toMatchObject([
      { code: 'TOTEM_REFERENCE_MISSING', count: 3 },
      { code: 'TOTEM_PARENT_CYCLE', count: 2 },
    ]);
  });

  test('takes a matrix over fields that disagree with it', async () => {
    const { scene, diagnostics } = await exported(levelWith(['NODE', 'A', node({ at: [1, 0, 0], local: moved(2) })]));
    expect(nodeNamed(scene, 'A').translation).toEqual([2, 0, 0]);
    expect(codesOf(problemsOf(diagnostics))).toEqual(['TOTEM_MATRIX_MISMATCH']);
  });

  test('converts around an opaque mesh, and places a node that embeds something unknown', async () => {
    const strange = node({ resource: 'BODY.TMESH', at: [0, 0, 9], instance: [ids('STRANGE', 'A', 'A'), junk(9)] });
    const { scene, diagnostics } = await exported(
      levelWith(['MESH', 'TRI.TMESH', [spelt.triangle(), u8(0)]], ['NODE', 'A', strange]),
    );
    expect(measureScene(scene)).toMatchObject({ triangles: 2, box: [0, 0, 0, 6, 2, 9] });
    expect(problemsOf(diagnostics)).toMatchObject([
      { code: 'TOTEM_RECORD_OPAQUE', count: 2 },
      { code: 'TOTEM_RECORD_PARTLY_READ', count: 1 },
    ]);
  });

  test('aims its lights and cameras, and hides volumes and placeholders', async () => {
    const marker = 'DB:>GAMEOBJ>SCRIPT_OBJ.TLOD';
    const { scene } = await exported(
      levelWith(
        ['LIGHT', 'SUN', [header(12), f32(0, 0, 0, 0, 1, 1, 1, 0, 0.6, 0.8, 0, 0, 0), junk(4), f32(0, 0, 0)]],
        ['CAMERA', 'EYE', [header(7), f32(0.75), u32(0), ids('TRI.T3DNODE')]],
        [
          'COLLISIONVOL',
          'ZONE',
          [header(14), list(f32(...moved(1), ...moved(-1))), junk(88), list(), list(), u32(0, 0)],
        ],
        ['LOD', marker, spelt.lod()],
        ...['SUN', 'EYE', 'ZONE', marker].map((resource, index) => ['NODE', `N${index}`, node({ resource })]),
      ),
    );
    const aimOf = (name: string) => transformVector(worldMatrices(scene).get(nodeNamed(scene, name)), [0, 0, -1]);
    expect(aimOf('SUN')).toBeNear([0, -0.6, -0.8]);
    expect(aimOf('EYE')).toBeNear([-1, 0, 0]);
    expect(nodeNamed(scene, 'EYE').camera.yfov).toBe(0.75);
    expect([...helperNodes(scene)].flatMap(({ mesh }) => mesh?.primitives[0].material.baseColor[3] ?? [])).toEqual([
      0, 0,
    ]);
    const zone = measureScene({ ...scene, roots: [nodeNamed(scene, 'ZONE')] });
    expect([...zone.box, zone.volume]).toBeNear([0.5, -0.5, -0.5, 1.5, 0.5, 0.5, 1]);
  });

  test('without nodes shows its models', async () => {
    const { scene } = await exported(levelWithout('TRI.T3DNODE', 'FLAG.T3DNODE'));
    expect(scene.roots.map(({ name }) => name)).toEqual(['TRI', 'FLAG']);
  });

  test('cannot multiply itself past the limit', async () => {
    const many = levelWith(['LOD', 'FLAG.TLOD', spelt.lod({ parts: new Array(500).fill('FLAG.TSKIN') })]);
    expect(await refusalOf(() => exported(many, { limits: { maxBytes: 100_000 } }))).toMatchObject({
      code: 'LIMIT_EXCEEDED',
    });
  });
});

describe('a selected LOD', () => {
  test('is in its own space, with a clip for each animation in table order', async () => {
    const { scene } = await exported(LEVEL, FLAG);
    expect(scene.clips.map((clip) => [clip.name, clipDuration(clip)])).toEqual([
      ['RISE', 2],
      ['BEND', 1],
    ]);
    expect(measureScene(scene, 1, 1).box).toBeNear([-1, 0, 0, 1, 1, 0]);
    // Halfway from 0 to 1, leaving with a tangent of 4: 1/2 + 4/8.
    expect(measureScene(scene, 0.25, 0).box).toBeNear([0, 1, 0, 1, 3, 0]);
    expect(measureScene(scene, 1.25, 0).box).toBeNear([0, 1, 0, 1, 3, 0]);
  });

  test('has its symbols, events, sounds and volumes in the extras', async () => {
    expect((await exported(LEVEL, FLAG)).scene.extras.totemtech).toMatchObject({
      lods: [{ name: 'FLAG.TLOD', slots: { sphere16: { radius: 1 } }, sounds: [{ symbol: 3, name: 'POP.TSOUND' }] }],
      animations: [
        { clip: 'RISE', symbols: ['Jump'] },
        {
          clip: 'BEND',
          symbols: ['Wait', 'Default'],
          events: [{ bone: 'TIP', frame: 30, code: 17, value: 5, text: 'POP' }],
        },
      ],
    });
  });

  test('scales a bone after rotating it', async () => {
    const rotation = spelt.curve(1, ...[0, 60].map((frame) => spelt.rotationKey(frame, [0, 0, 22_624, 22_624])));
    const scale = spelt.curve(3, spelt.vectorKey(0, [3000, 1000, 1000]), spelt.vectorKey(60, [1000, 1000, 1000]));
    const records = levelWith(['ANIMATION', 'BEND.TANIM', spelt.animation(1, 'TIP', { rotation, scale })]);
    expect(measureScene((await exported(records, FLAG)).scene, 0.9, 1).box).toBeNear([-3, 0, 0, 1, 1, 0]);
  });

  test('keeps a clip whose one key moves nothing', async () => {
    const still = spelt.animation(0.5, 'TIP', { translation: spelt.curve(1, spelt.vectorKey(0, [9000, 0, 0])) });
    const { scene } = await exported(levelWith(['ANIMATION', 'BEND.TANIM', still]), FLAG);
    expect([clipDuration(scene.clips[1]), ...measureScene(scene, 0.2, 1).box]).toEqual([0.5, 0, 0, 0, 1, 2, 0]);
  });

  test('works without a name table, by the hash of its name', async () => {
    const { scene } = await throughGlb(memoryFiles({ 'L.DGC': archive(LEVEL) }), FLAG);
    expect(scene.clips.map(({ name }) => name)).toEqual(['Jump', 'Wait']);
  });

  test('has flat joints when no node has its skeleton, and finds one in a prefab', async () => {
    const records = levelWithout('FLAG.T3DNODE');
    const { scene, json, diagnostics } = await exported(records, FLAG);
    expect([scene.clips.length, json.skins[0].joints.length, ...codesOf(diagnostics)]).toEqual([
      0,
      2,
      'TOTEM_SKELETON_MISSING',
    ]);
    const prefab = list([ids('NODE', 'N', 'N'), LEVEL.find(([, name]) => name === 'FLAG.T3DNODE')[2]]);
    expect((await exported([...records, ['GAMEOBJ', 'G', prefab]], FLAG)).scene.clips).toHaveLength(2);
  });

  test('leaves still the vertices of a missing bone, and those with no weight', async () => {
    const { scene, diagnostics } = await exported(
      levelWith(['SKIN', 'FLAG.TSKIN', spelt.skin('BODY.TMESH', { TIP: [2], GONE: [1] })]),
      FLAG,
    );
    expect(measureScene(scene, 1, 0).box).toBeNear([0, 0, 0, 1, 3, 0]);
    expect(codesOf(diagnostics)).toEqual(['TOTEM_VERTICES_UNWEIGHTED', 'TOTEM_BONE_MISSING']);
  });

  test('draws on further archives, where its own has no record of the name', async () => {
    const own = levelWithout('BODY.TMESH', 'BEND.TANIM');
    const other = levelWith(['LOD', 'FLAG.TLOD', spelt.lod()]);
    const files = filesOf(own, { 'x/S.DPS': archive(other, 'little'), 'x/s.nps': spelt.nameTable(other) });
    expect(messagesOf((await throughGlb(files, FLAG)).diagnostics, 'TOTEM_REFERENCE_MISSING')).toHaveLength(2);
    const { scene, diagnostics } = await throughGlb(files, { ...FLAG, with: ['x/S.DPS'] });
    expect([measureScene(scene).triangles, scene.clips[1].name, ...diagnostics]).toEqual([1, 'BEND']);
    expect(await refusalOf(() => throughGlb(files, { with: ['NO.DGC'] }))).toMatchObject({ code: 'FILE_NOT_FOUND' });
  });

  test('must be named without doubt', async () => {
    expect(await refusalOf(() => exported(LEVEL, { select: '.TMESH' }))).toMatchObject({ code: 'SELECT_AMBIGUOUS' });
    expect(await refusalOf(() => exported(LEVEL, { select: 'RED.TGA' }))).toMatchObject({ code: 'SELECT_NOT_FOUND' });
  });
});

test('a selected SKIN has the clips of its LOD', async () => {
  expect((await exported(LEVEL, { select: 'G.TSKIN' })).scene.clips).toHaveLength(2);
});

describe('a mesh', () => {
  const TRI = { select: 'TRI.TMESH' };

  test.each([
    ['PS2', 'little', spelt.BANNER, [u32(0, 2), list(), list()]],
    ['version 1.75', 'big', spelt.BANNER.replace('1.73', '1.75'), [u32(0), u8(2)]],
  ])('of %s gives its positions, with warnings', async (_, order, banner, stripEnd) => {
    const mesh = [header(6), spelt.TRIANGLE_VERTICES, list([list(...u16(0, 1, 2)), stripEnd]), junk(21)];
    const { scene, diagnostics } = await load(archive([['MESH', 'A', mesh]], order, banner));
    expect(allPrimitives(scene)[0].normals).toBeNear([0, 0, 1, 0, 0, 1, 0, 0, 1]);
    expect(codesOf(problemsOf(diagnostics))).toEqual([
      'TOTEM_RECORD_OPAQUE',
      'TOTEM_RECORD_PARTLY_READ',
      'TOTEM_CORNERS_MISSING',
    ]);
  });

  test('loses a triangle whose position is not there', async () => {
    const { diagnostics } = await exported(
      levelWith(['MESH', 'TRI.TMESH', spelt.triangle({ indices: [0, 1, 3] })]),
      TRI,
    );
    expect(codesOf(problemsOf(diagnostics))).toEqual(['TOTEM_DATA_IGNORED', 'NO_GEOMETRY']);
  });

  test.each([
    ['scales', [2, 0, 0, 0, -3, 0, 0.25, 0.5, 1], [2.25, -2.5]],
    ['rotates', [0, 2, 0, -1, 0, 0, 0.25, 0.5, 1], [-0.75, 2.5]],
    ['shears', [1, 0, 0, 3, 1, 0, 0.25, 0.5, 1], [4.25, 1.5]],
  ])('samples its texture through a UV matrix that %s', async (_, uvMatrix, corner) => {
    const records = levelWith(['MATERIAL', 'RED.TMATERIAL', spelt.material({ texture: 'RED.TGA', uvMatrix })]);
    const [primitive] = allPrimitives((await exported(records, TRI)).scene);
    expect(sampledUvs(primitive, primitive.material.textures.baseColor)).toBeNear([0.25, 0.5, ...corner, ...corner]);
  });

  test.each([
    [1, { alphaMode: 'mask', baseColor: [1, 0, 0, 0] }],
    [2, { alphaMode: 'opaque', textures: { baseColor: { wrapU: 'clamp', wrapV: 'repeat' } } }],
    [8, { alphaMode: 'blend', additive: true }],
  ])('obeys render flag %i', async (renderFlags, expected) => {
    const records = levelWith(['MATERIAL', 'RED.TMATERIAL', spelt.material({ texture: 'RED.TGA', renderFlags })]);
    expect(allPrimitives((await exported(records, TRI)).scene)[0].material).toMatchObject(expected);
  });
});

describe('a bitmap', () => {
  const zeros = (count: number) => u8(...new Array(count).fill(0));
  const decoded = async (bitmap) => {
    const { scene, diagnostics } = await load('L.DGC', { files: filesOf(levelWith(['BITMAP', 'RED.TGA', bitmap])) });
    return { pixels: allImages(scene)[0].pixels, codes: codesOf(diagnostics) };
  };

  test.each([
    [
      '4-bit indices',
      spelt.bitmap(8, 8, 1, [u8(0x10), zeros(31), u16(0, 0x83e0), zeros(28), junk(32)], { palette: 1 }),
      [0, 255, 0, 255],
    ],
    ['8-bit indices', spelt.bitmap(8, 4, 2, [u8(1), zeros(35), u8(1, 2, 3, 4), zeros(1016)]), [1, 2, 3, 4]],
    [
      'RGB565 with mip levels',
      spelt.bitmap(4, 4, 8, [u16(0x001f), zeros(30), junk(8 + 2 + 1)], { mips: 3 }),
      [0, 0, 255, 255],
    ],
    ['RGB5A3 under its older number', spelt.bitmap(4, 4, 7, [u16(0x4f00), zeros(30)]), [255, 0, 0, 146]],
    ['RGBA8', spelt.bitmap(4, 4, 12, [u8(4, 1), zeros(30), u8(2, 3), zeros(30)]), [1, 2, 3, 4]],
    ['24-bit rows', spelt.bitmap(1, 1, 13, u8(3, 2, 1)), [1, 2, 3, 255]],
    [
      'cut RGBA8 tiles',
      spelt.bitmap(4, 4, 13, [u8(4, 1), zeros(30), u8(2, 3), zeros(14)], { filter: 5 }),
      [1, 2, 3, 4],
    ],
    ['CMPR', spelt.bitmap(8, 8, 14, [u16(0xf800), zeros(30)], { packed: 32 }), [255, 0, 0, 255]],
  ])('of %s is decoded', async (_, bitmap, first) => {
    expect([...(await decoded(bitmap)).pixels.data.subarray(0, 4)]).toEqual(first);
  });

  test.each([
    ['an unknown format', spelt.bitmap(4, 4, 11, zeros(32))],
    ['no size', spelt.bitmap(0, 0, 8, [])],
    ['far too few bytes', spelt.bitmap(9000, 9000, 8, zeros(4), { packed: 4 })],
  ])('with %s is a warning', async (_, bitmap) => {
    expect(await decoded(bitmap)).toEqual({ pixels: undefined, codes: ['TOTEM_DATA_IGNORED'] });
  });

  test('of a little-endian archive is not untiled silently', async () => {
    expect(codesOf((await load(archive(LEVEL, 'little'))).diagnostics)).toContain('TOTEM_LAYOUT_GUESSED');
  });
});

test('a patch follows its edges, reversed or not, at any number of steps', async () => {
  const ring = [
    [0, 0],
    [1, 0],
    [2, 0],
    [3, 0],
    [3, 1],
    [3, 2],
    [3, 3],
    [2, 3],
    [1, 3],
    [0, 3],
    [0, 2],
    [0, 1],
  ];
  // Lifting the two handles of the first edge by 4 lifts its middle by 3.
  const points = list(...ring.map(([x, z], index) => f32(x, index === 1 || index === 2 ? 4 : 0, z)));
  const patch = [f32(0, 0, 1, 0, 1, 1, 0, 1), junk(48), u16(0, 0, 0, 0, 0, 1, 2, 3), u32(2 << 3), junk(36), ids('')];
  const edges = list(u16(0, 3, 1, 2), u16(3, 6, 4, 5), u16(6, 9, 7, 8), u16(0, 9, 11, 10));
  const surface = [
    header(1),
    points,
    list(),
    list(),
    list(patch),
    edges,
    list(f32(0, 1, 0)),
    u32(0, 0, 0),
    u8(0),
    list(),
  ];
  const { scene } = await exported([['SURFACE', 'S', surface]], { surfaceSteps: 2 });
  expect(measureScene(scene)).toMatchObject({ triangles: 8, box: [0, 0, 0, 3, 3, 3] });
  expect(allPrimitives(scene)[0].positions.subarray(12, 15)).toBeNear([1.5, 1.5, 1.5]);
  expect(measureScene((await exported([['SURFACE', 'S', surface]])).scene).triangles).toBe(18);
});
