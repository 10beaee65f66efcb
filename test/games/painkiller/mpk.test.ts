import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readMpk, writeMpk } from '../../../src/formats/painkiller/index.js';
import { check, inspect, memoryFiles, Reporter } from '../../../src/index.js';
import { helperNodes } from '../../../src/scene/geometry/helper-geometry.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import {
  bytes,
  f32,
  IDENTITY,
  imageFile,
  indexList,
  mpk,
  mpkMesh,
  patched,
  run,
  SQUARE,
  str,
  text,
  translation,
  u32,
} from './fixtures.js';
import { loadFrom, materialOf, nodeNamed } from './helpers.js';

const PLAIN = mpkMesh('floor', [run(0, 1, 'a'), run(3, 1, null)], { matrix: translation(7, 8, 9) });
const BLENDED = mpkMesh('hill', [run(0, 2, ['grass', 0.5, 0.25, 5, 6], 'light', ['rock', 0, 0, 2, 2], 'mask')], {
  uvSets: 2,
});
const LEVEL = mpk(PLAIN, BLENDED);
const codesFor = async (mesh: Uint8Array) => codesOf(await check(mpk(mesh)));

describe('the document', () => {
  test('has every field of both vertex layouts', () => {
    const [plain, blended] = readMpk(LEVEL).meshes;
    expect(plain.name).toBe('floor');
    expect(plain.matrix).toBeNear(translation(7, 8, 9));
    expect(plain.box).toBeNear([0, 0, 0, 2, 2, 0]);
    expect([...plain.indices]).toEqual(SQUARE.clockwise);
    expect(plain.materials.map((run) => [run.firstIndex, run.triangleCount, run.color.name])).toEqual([
      [0, 1, 'a'],
      [3, 1, null],
    ]);
    for (const { vertices } of [plain, blended]) {
      expect(vertices.positions).toBeNear(SQUARE.positions);
      expect(vertices.normals).toBeNear([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
      expect(vertices.uvs).toBeNear([0, 0, 2, 0, 2, -2, 0, -2]);
    }
    expect(plain.vertices.lightmapUvs).toBeUndefined();
    expect(blended.vertices.lightmapUvs).toBeNear([0, 0, 0.5, 0, 0.5, 0.5, 0, 0.5]);
    const { color, lightmap, blend, mask } = blended.materials[0];
    expect([color, lightmap, blend, mask].map(({ name }) => name)).toEqual(['grass', 'light', 'rock', 'mask']);
    expect(color.transform).toBeNear([0.5, 0.25, 5, 6]);
  });

  test('reads and writes the variant with 64-byte vertices', async () => {
    const head = bytes(u32(0xdeadbabe), str('wide'), f32(...IDENTITY), u32(2));
    const file = mpk(
      bytes(head, SQUARE.withTangents, SQUARE.box, indexList(SQUARE.clockwise), u32(77), u32(1), run(0, 2)),
    );
    const [mesh] = readMpk(file).meshes;
    expect([mesh.unknown, mesh.vertices.normals[2], mesh.vertices.lightmapUvs[2]]).toEqual([77, 1, 0.5]);
    expect(writeMpk({ meshes: [mesh] })).toEqualBytes(file);
    expect(measureScene((await loadFrom({ 'a.mpk': file })).scene).area).toBe(4);
  });

  test('is written back byte for byte, whatever bits its floats have', () => {
    const floatFields = [14, 74, 86, 98, 218, 274, PLAIN.length + 85 + 12];
    const bits = fc.oneof(fc.constantFrom(0x7f800001, 0xffffffff, 0x80000000), fc.nat(0xffffffff));
    fc.assert(
      fc.property(fc.constantFrom(...floatFields), bits, (offset, value) => {
        const file = patched(LEVEL, offset, u32(value));
        expect(writeMpk(structuredClone(readMpk(file)))).toEqualBytes(file);
      }),
    );
  });

  test('follows the offset table, and keeps what lies between meshes', () => {
    const file = bytes(PLAIN, [1, 2, 3], BLENDED, [4], u32(0, PLAIN.length + 3, 2, 0xdeadbeef));
    const report = new Reporter();
    expect(writeMpk(readMpk(file, { report }))).toEqualBytes(file);
    expect(report.diagnostics).toMatchObject([{ code: 'PK_BYTES_UNUSED', count: 2 }]);
  });

  test('takes an edit, and its offsets follow', () => {
    const document = readMpk(mpk(mpkMesh('a', []), BLENDED));
    document.meshes[0].name = 'a longer näme';
    expect(writeMpk(document)).toEqualBytes(mpk(mpkMesh('a longer näme', []), BLENDED));
  });

  test('is refused when an edit does not fit', async () => {
    const [tooFar, tooShort] = [readMpk(LEVEL), readMpk(LEVEL)];
    tooFar.meshes[0].materials[1].firstIndex = 65_538;
    tooShort.meshes[1].vertices.uvs = new Float32Array(2);
    expect((await refusalOf(() => writeMpk(tooFar))).place.field).toBe('meshes[0].materials[1].firstIndex');
    expect((await refusalOf(() => writeMpk(tooShort))).place.field).toBe('meshes[1].vertices.uvs');
  });

  test.each([
    ['cut short', LEVEL.subarray(0, 300), 'PK_BAD_MAGIC', 296],
    ['without a mesh mark', patched(LEVEL, PLAIN.length, [0]), 'PK_BAD_MAGIC', PLAIN.length],
    ['with three UV sets', patched(LEVEL, 78, [3]), 'PK_BAD_FIELD', 78],
    ['with too many vertices', patched(LEVEL, 82, u32(2 ** 31)), 'COUNT_TOO_LARGE', 86],
    ['with too many meshes', patched(LEVEL, -8, u32(2 ** 30)), 'COUNT_TOO_LARGE', LEVEL.length - 8],
    ['with one mesh listed twice', patched(LEVEL, -12, u32(0)), 'OFFSET_OUT_OF_RANGE', LEVEL.length - 12],
    ['with an index past the vertices', patched(LEVEL, 248, [4]), 'PK_INDEX_OUT_OF_RANGE', 248],
  ])('is refused %s', async (_, file, code, offset) => {
    expect(await refusalOf(() => readMpk(file))).toMatchObject({ code, place: { offset } });
  });
});

describe('the scene', () => {
  test('has the stored coordinates, without the matrix, and counter-clockwise triangles', async () => {
    const { scene } = await loadFrom({ 'a.mpk': mpk(mpkMesh('floor', [run(0, 2)], { matrix: translation(7, 8, 9) })) });
    expect(measureScene(scene).box).toBeNear([0, 0, 0, 2, 2, 0]);
    expect([...scene.roots[0].mesh.primitives[0].indices]).toEqual(SQUARE.counterClockwise);
  });

  test.each([
    ['wall', 'opaque', false],
    ['TRANSport', 'blend', false],
    ['blood_decal', 'blend', false],
    ['fence_atest_2sided', 'mask', true],
    ['atest_glass', 'blend', false],
  ])('draws %s as %s', async (name, alphaMode, doubleSided) => {
    const { scene } = await loadFrom({ 'a.mpk': mpk(mpkMesh(name, [run(0, 2)])) });
    expect(materialOf(scene, name)).toMatchObject({ alphaMode, doubleSided });
  });

  test('hides volumes and debris in one group', async () => {
    const hidden = ['deathzone', 'portal1', 'antyp', 'a_barrier', 'monster', 'vollight', 'volfog', 'urn_physdest'];
    const { scene } = await loadFrom({
      'a.mpk': mpk(...['urn_statdest', ...hidden].map((name) => mpkMesh(name, [run(0, 2)]))),
    });
    expect([...helperNodes(scene)].map(({ name }) => name)).toEqual(['helpers', ...hidden]);
    expect(hidden.map((name) => materialOf(scene, name).baseColor[3])).toEqual(hidden.map(() => 0));
  });

  test('has the lightmap, the blend and the mask, and tiling only where there is a mask', async () => {
    const stale = mpkMesh('wall', [run(0, 1, ['grass', 0, 0, 24, 36]), run(3, 1, 'grass', 'light')], { uvSets: 2 });
    const { scene } = await loadFrom({ 'a.mpk': mpk(BLENDED, stale) });
    expect(materialOf(scene, 'hill')).toMatchObject({
      textures: {
        baseColor: { transform: { offset: [0.5, 0.25], scale: [5, 6] } },
        occlusion: { uvSet: 1, wrapU: 'clamp' },
      },
      layers: [
        { role: 'blend', uvSet: 0, transform: { scale: [2, 2] } },
        { role: 'blend-mask', uvSet: 1 },
      ],
      lightmapScale: 2,
    });
    const { baseColor, occlusion } = materialOf(scene, 'wall').textures;
    expect([baseColor.transform, occlusion.image.name]).toEqual([undefined, 'light']);
  });

  test('keeps a blend texture clear, since that is how a surface fades out', async () => {
    const file = mpk(mpkMesh('disc_trans', [run(0, 2, '', '', 'clear', 'mask')], { uvSets: 2 }));
    const { scene } = await loadFrom({ 'a.mpk': file, 'clear.tga': await imageFile('tga', [255, 255, 255, 0]) });
    expect([...materialOf(scene, 'disc_trans').layers[0].image.pixels.data.subarray(0, 4)]).toEqual([255, 255, 255, 0]);
  });

  test('has the settings of the level that uses the map', async () => {
    const { scene } = await loadFrom({
      'Data/Maps/1x01.mpk': LEVEL,
      'Data/Levels/A/A.CLevel': text('o.Map = "other.mpk"\r\no.Scale = 9\r\n'),
      'Data/levels/Cemetery/cemetery.clevel': text(
        '\xef\xbb\xbfo.Scale=0.35-- was 1\r\n--o.Scale = 2\r\n o.Overbright = true\r\no.Map = "1X01.mpk"',
      ),
    });
    expect(scene.extras.painkiller).toEqual({ level: 'cemetery', scale: 0.35, overbright: true });
    expect(materialOf(scene, 'hill').lightmapScale).toBe(2);
  });

  test('is overbright unless its level file leaves that off', async () => {
    const scaleWith = async (files: object) =>
      materialOf((await loadFrom({ 'Data/Maps/a.mpk': LEVEL, ...files })).scene, 'hill').lightmapScale;
    expect(await scaleWith({})).toBe(2);
    expect(await scaleWith({ 'Data/Levels/A/A.CLevel': text('o.Map = "a.mpk"') })).toBe(1);
  });

  test.each([
    ['in order', [run(0, 1, 'a'), run(3, 1, 'b')], ['a', 'b'], []],
    ['out of order', [run(3, 1, 'a'), run(0, 1, 'b')], ['b', 'a'], []],
    ['that count triangles', [run(0, 1, 'a'), run(1, 1, 'b')], ['a', 'b'], ['PK_RUNS_MISPLACED']],
    ['that pass the end', [run(0, 9, 'a'), run(27, 1, 'b')], ['a'], ['PK_RUNS_MISPLACED']],
    ['that leave a gap', [run(3, 1, 'b')], ['untextured', 'b'], ['PK_TRIANGLES_UNCOVERED']],
    ['that are empty', [run(0, 0, 'a'), run(0, 2, 'b')], ['b'], ['PK_DATA_NOT_CONVERTED']],
    ['that are absent', [], ['untextured'], []],
  ])('has every triangle, with runs %s', async (_, runs, materials, codes) => {
    const { scene, diagnostics } = await loadFrom({ 'a.mpk': mpk(mpkMesh('m', runs)) });
    expect(nodeNamed(scene, 'm').mesh.primitives.map(({ material }) => material.name)).toEqual(materials);
    expect(measureScene(scene)).toMatchObject({ triangles: 2, area: 4 });
    expect(codesOf(diagnostics).filter((code) => code !== 'TEXTURE_MISSING')).toEqual(codes);
  });

  test('is empty for a level without meshes', async () => {
    expect(await inspect(mpk())).toMatchObject({ format: 'mpk', diagnostics: [{ code: 'NO_GEOMETRY' }] });
  });
});

describe('check', () => {
  test('passes a sound level', async () => {
    const files = memoryFiles({ 'Maps/a.mpk': mpk(PLAIN), 'Textures/Levels/a/a.dds': await imageFile('dds') });
    expect(await check('Maps/a.mpk', { files })).toEqual([]);
  });

  test('tells of missing textures, a wrong box and an idle lightmap', async () => {
    expect(await codesFor(BLENDED)).toEqual(['TEXTURE_MISSING', 'PK_LIGHTMAP_MISSING']);
    expect(await codesFor(mpkMesh('m', [], { box: f32(0, 0, 0, 1, 2, 0) }))).toEqual(['PK_BOX_WRONG']);
    expect(await codesFor(mpkMesh('m', [run(0, 2, '', 'light')]))).toEqual(['PK_LIGHTMAP_IGNORED']);
  });

  test('tells of a run whose start has wrapped around', async () => {
    const indices = Array.from({ length: 22_001 * 3 }, (_, at) => SQUARE.clockwise[at % 3]);
    const runs = [run(0, 22_000), run(66_000 - 65_536, 1)];
    expect(await codesFor(mpkMesh('m', runs, { indices }))).toEqual(['PK_LIMIT_PASSED']);
  });
});
