import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { convert, extract, load, memoryFiles, pack, save } from '../../../src/index.js';
import { poseAt } from '../../../src/scene/animation/pose.js';
import { createMaterial, createNode, createPrimitive, createScene } from '../../../src/scene/create.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { allImages, allMaterials, allPrimitives, worldMatrices } from '../../../src/scene/traverse.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { bitmap, idOf, lod, material, triangle, u16 } from './bytes.js';
import { HERO, heroWith, heroWithout, levelFiles } from './hero.js';
import { messagesOf, nodeNamed, problemsOf } from './support.js';
import { compare, recordsOf, walk } from './walk.js';

const LEVEL = levelFiles();
/** No other model shows the character's material. */
const ALONE = levelFiles(heroWithout('TRI.TMESH', 'TRI.T3DNODE'));
const FROM_BLENDER = readFileSync(new URL('../../fixtures/blender-hero.glb', import.meta.url));
const named = (...names: string[]) => new Set(names.map(idOf));
const RESHAPED = named('BODY.TMESH', 'FLAG.TSKIN', 'FLAG.TLOD');

const modelIn = async (game, options = {}) =>
  (await load('L.DGC', { files: memoryFiles(game), select: 'FLAG.TLOD', ...options })).scene;

/** Writes a scene or a GLB over L.DGC. `after` is the game with the files that this gives. */
async function write(game, given, options = {}) {
  const glb = given.roots ? (await save(given, 'a.glb')).files[0].bytes : given;
  const { files, diagnostics } = await convert('a.glb', 'L.DGC', {
    files: memoryFiles({ ...game, 'a.glb': glb }),
    ...options,
  });
  const after = { ...game, ...Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])) };
  return { after, files, diagnostics, bytes: after['L.DGC'], ...compare(game['L.DGC'], after['L.DGC']) };
}

async function edited(game, edit, options = {}, reading = {}) {
  const scene = await modelIn(game, reading);
  edit(scene);
  return { scene, ...(await write(game, scene, options)) };
}

function widen(scene) {
  for (const part of allPrimitives(scene))
    part.positions = part.positions.map((value, at) => (at % 3 === 0 ? 3 * value : value));
}

function repaint(scene) {
  Object.assign(allImages(scene)[0], {
    bytes: undefined,
    pixels: { width: 4, height: 4, data: new Uint8Array(64).fill(255) },
  });
}

const flat = (name: string, material = createMaterial('gold')) =>
  createNode(name, {
    mesh: {
      name,
      primitives: [createPrimitive(Float32Array.of(0, 0, 1, 1, 0, 1, 0, 1, 1), Uint32Array.of(0, 1, 2), { material })],
    },
  });

/** The corners of all triangles, in an order that does not depend on the file's. */
function cornersAt(scene, clipName?: string, time = 0) {
  const clip = scene.clips.find(({ name }) => name === clipName);
  const parts = flattenScene(scene, worldMatrices(scene, clip && poseAt(clip, time))).flatMap(
    ({ primitives }) => primitives,
  );
  const corners = parts.flatMap(({ indices, positions }) =>
    [...indices].map((at) => [...positions.subarray(at * 3, at * 3 + 3)]),
  );
  const order = ([x, y, z]) => x + 3.1 * y + 7.3 * z;
  return corners.sort((a, b) => order(a) - order(b)).flat();
}

function expectSamePose(actual, expected, clip?: string, time = 0) {
  const [ours, theirs] = [actual, expected].map((scene) => cornersAt(scene, clip, time));
  expect(ours).toHaveLength(theirs.length);
  expect(Math.max(...ours.map((value, at) => Math.abs(value - theirs[at])))).toBeLessThan(0.01);
}

describe('a selected character', () => {
  test('changes nothing if it is unedited', async () => {
    const { bytes, files, diagnostics } = await edited(LEVEL, () => {}, { merge: true });
    expect(bytes).toEqualBytes(LEVEL['L.DGC']);
    expect([files.length, problemsOf(diagnostics)]).toEqual([1, []]);
  });

  test('gets its new triangles and bounds, and keeps its tables and all other records', async () => {
    const { bytes, changed, added } = await edited(LEVEL, widen);
    expect([changed, added]).toEqual([RESHAPED, []]);
    expect([...recordsOf(bytes).keys()]).toEqual([...recordsOf(LEVEL['L.DGC']).keys()]);
    const { header, ...tables } = walk(bytes, 'FLAG.TLOD');
    expect(walk(LEVEL['L.DGC'], 'FLAG.TLOD')).toMatchObject(tables);
    const skin = walk(bytes, tables.parts[0]);
    const mesh = walk(bytes, skin.parts[0]);
    expect(mesh.triangles).toHaveLength(1);
    expect([...mesh.triangles[0], ...mesh.triangles[0]].join(' ')).toContain('0,0,0 3,0,0 0,2,0');
    expect(mesh).toMatchObject({ materials: [idOf('RED.TMATERIAL')], skinMaterials: [0], drawOrder: [0] });
    const weighted = skin.groups.map(({ bone, sections }) => [
      bone,
      sections[0].positions.map(([at]) => mesh.positions[at][1]),
    ]);
    expect(weighted).toEqual([
      [idOf('TIP'), [2]],
      [idOf('HIP'), [0, 0]],
    ]);
    for (const { box } of [header, skin.header, mesh.header]) expect(box.slice(12)).toEqual([1.5, 1, 0, 1, 1.5, 1, 0]);
  });

  test('gets new keys only in the curve that changed, and keeps its events', async () => {
    const { bytes, changed, scene, after } = await edited(LEVEL, ({ clips }) => {
      const [channel] = clips.find(({ name }) => name === 'BEND').channels;
      channel.values = Float32Array.of(0, 0, 0, 1, 0.6, 0, 0, 0.8);
    });
    expect(changed).toEqual(named('BEND.TANIM'));
    const [{ rotation, ...rest }] = walk(bytes, 'BEND.TANIM').bones;
    expect(rotation.keys.map((key) => key.slice(0, 5))).toEqual([
      [0, 0, 0, 0, 32_000],
      [60, 19_200, 0, 0, 25_600],
    ]);
    expect(walk(LEVEL['L.DGC'], 'BEND.TANIM').bones[0]).toMatchObject(rest);
    expectSamePose(await modelIn(after), scene, 'BEND', 0.4);
  });

  test('keeps a clip that the scene lacks, and gains one only with merge', async () => {
    const rename = ({ clips }) => Object.assign(clips[0], { name: 'Walk' });
    const refused = await edited(LEVEL, rename);
    expect([refused.changed.size, codesOf(problemsOf(refused.diagnostics))]).toEqual([0, ['TOTEM_CLIP_NOT_IN_TABLE']]);
    const { bytes, changed, added, scene, after } = await edited(LEVEL, rename, { merge: true });
    expect(changed).toEqual(named('FLAG.TLOD'));
    expect(walk(bytes, 'FLAG.TLOD').animations).toEqual([
      ...walk(LEVEL['L.DGC'], 'FLAG.TLOD').animations,
      [11, added[0]],
    ]);
    expectSamePose(await modelIn(after), scene, 'Walk', 0.5);
    expect((await write(after, scene, { merge: true })).bytes).toEqualBytes(bytes);
  });

  test('takes a mesh on a bone, with its material, and tells the skeleton of both', async () => {
    const { bytes, changed, scene, after, added } = await edited(LEVEL, (given) =>
      nodeNamed(given, 'HAT').children.push(flat('feather')),
    );
    expect(changed).toEqual(new Set([...RESHAPED, idOf('FLAG.T3DNODE')]));
    expect(walk(bytes, 'BODY.TMESH')).toMatchObject({
      materials: [idOf('RED.TMATERIAL'), ...added],
      skinMaterials: [0, 1],
    });
    const node = recordsOf(bytes).get(idOf('FLAG.T3DNODE')).toString('hex');
    const hex = (...names: string[]) => names.map((name) => idOf(name).toString(16).padStart(8, '0')).join('');
    expect(node).toContain(`00000002${hex('MATERIAL')}`);
    expect(node).toContain(`00000003${hex('HIP', 'TIP', 'HAT')}`);
    expectSamePose(await modelIn(after), scene, 'LATE', 0.5);
    expect((await write(after, scene)).bytes).toEqualBytes(bytes);
  });

  test('is split into further parts when it is too large for one MESH', async () => {
    const { bytes } = await edited(LEVEL, (scene) => {
      const node = flat('crowd');
      const positions = Float32Array.from({ length: 11_000 * 9 }, (_, at) =>
        at % 9 === 4 ? 1 : at % 3 === 0 ? at : 0,
      );
      Object.assign(node.mesh.primitives[0], {
        positions,
        indices: Uint32Array.from({ length: 33_000 }, (_, at) => at),
      });
      nodeNamed(scene, 'HIP').children.push(node);
    });
    const counts = walk(bytes, 'FLAG.TSKIN').parts.map((id) => walk(bytes, id).triangles.length);
    expect([counts.length > 1, counts.reduce((a, b) => a + b)]).toEqual([true, 11_001]);
  });

  test('names the other archives that hold it', async () => {
    const game = { ...LEVEL, ...levelFiles(HERO, 'M'), ...levelFiles(heroWithout('FLAG.TLOD'), 'N') };
    const { diagnostics, files } = await edited(game, widen);
    expect([messagesOf(diagnostics, 'TOTEM_MODEL_ELSEWHERE'), files.length]).toEqual([
      ['"FLAG.TLOD" is also in "M.DGC".'],
      1,
    ]);
  });
});

describe('an edited record', () => {
  const shownBy = async (game, select: string) => allImages(await modelIn(game, { select }))[0].pixels.data[1];

  test('changes in place if no other model has it', async () => {
    const { changed, added, after } = await edited(ALONE, repaint);
    expect([changed, added, await shownBy(after, 'FLAG.TLOD')]).toEqual([named('RED.TGA'), [], 255]);
  });

  test("changes only in its edited fields, and so does the skeleton's copy", async () => {
    const { changed, bytes } = await edited(ALONE, (scene) => allMaterials(scene)[0].baseColor.fill(1));
    expect(changed).toEqual(named('RED.TMATERIAL', 'FLAG.T3DNODE'));
    expect(walk(bytes, 'RED.TMATERIAL')).toEqual({
      ...walk(ALONE['L.DGC'], 'RED.TMATERIAL'),
      color: [1, 1, 1, 1].map((one) => expect.closeTo(one)),
    });
    expect(
      recordsOf(bytes)
        .get(idOf('FLAG.T3DNODE'))
        .includes(recordsOf(bytes).get(idOf('RED.TMATERIAL')).subarray(16)),
    ).toBe(true);
  });

  test('is copied if another model shows it, and only once', async () => {
    const { changed, added, after, scene, bytes } = await edited(LEVEL, repaint);
    expect([changed, added.length]).toEqual([named('BODY.TMESH', 'FLAG.T3DNODE'), 2]);
    expect([await shownBy(after, 'FLAG.TLOD'), await shownBy(after, 'TRI.TMESH')]).toEqual([255, 0]);
    expect((await write(after, scene)).bytes).toEqualBytes(bytes);
  });

  test('is copied if a model of another archive shows it', async () => {
    const { changed } = await edited({ ...ALONE, ...levelFiles([['MESH', 'TRI.TMESH', triangle()]], 'M') }, repaint);
    expect(changed).toEqual(named('BODY.TMESH', 'FLAG.T3DNODE'));
  });

  test('is copied if another LOD has its skin or plays it', async () => {
    const twin = lod({ subtype: 2, flags: 128, parts: ['FLAG.TSKIN'], tables: [[[0, 'BEND.TANIM']], []] });
    const game = levelFiles(heroWith(['LOD', 'TWIN.TLOD', twin]));
    const { changed, added, after, scene } = await edited(game, (given) => {
      widen(given);
      given.clips[1].channels[0].values = Float32Array.of(0, 0, 0, 1, 1, 0, 0, 0);
    });
    expect([changed, added.length]).toEqual([named('FLAG.TLOD'), 3]);
    expectSamePose(await modelIn(after), scene, 'BEND', 0.5);
  });

  test.each([[{ with: ['S.DGC'] }], [{}]])(
    'of a shared archive is copied into the level, given %j',
    async (options) => {
      const isShared = ([, name]) => name.startsWith('RED');
      const game = { ...levelFiles(HERO.filter((each) => !isShared(each))), ...levelFiles(HERO.filter(isShared), 'S') };
      const reading = { with: ['S.DGC'] };
      expect((await edited(game, () => {}, options, reading)).bytes).toEqualBytes(game['L.DGC']);
      const { files, after } = await edited(game, repaint, options, reading);
      expect([files.map(({ path }) => path), await shownBy(after, 'FLAG.TLOD')]).toEqual([['L.DGC', 'L.NGC'], 255]);
    },
  );

  test('keeps a shared material that the scene was exported without', async () => {
    const isShared = ([, name]) => name.startsWith('RED');
    const game = { ...levelFiles(HERO.filter((each) => !isShared(each))), ...levelFiles(HERO.filter(isShared), 'S') };
    const scene = await modelIn(levelFiles(HERO.filter((each) => !isShared(each))));
    widen(scene);
    const { changed, added, bytes } = await write(game, scene);
    expect([changed, added, walk(bytes, 'BODY.TMESH').materials]).toEqual([RESHAPED, [], [idOf('RED.TMATERIAL')]]);
  });

  test('warns of skeletons in other archives that keep its former material', async () => {
    const game = {
      ...levelFiles(heroWithout('FLAG.T3DNODE')),
      ...levelFiles(
        HERO.filter(([, name]) => name === 'FLAG.T3DNODE'),
        'M',
      ),
    };
    const { diagnostics, files } = await edited(game, repaint, {}, { with: ['M.DGC'] });
    expect(messagesOf(diagnostics, 'TOTEM_SKELETON_ELSEWHERE')).toEqual(['"FLAG.TLOD" is shown in "M.DGC".']);
    expect(files.map(({ path }) => path)).toEqual(['L.DGC', 'L.NGC']);
  });

  test('is refused if the LOD itself is in the shared archive', async () => {
    const game = {
      ...levelFiles(heroWithout('FLAG.TLOD')),
      ...levelFiles(
        HERO.filter(([type]) => type === 'LOD'),
        'S',
      ),
    };
    const options = { with: ['S.DGC'] };
    expect(await refusalOf(() => edited(game, widen, options, options))).toMatchObject({ code: 'TOTEM_EDIT_REFUSED' });
  });
});

describe('through Blender, with its default settings', () => {
  test('an unedited character changes no record', async () => {
    const { bytes, diagnostics } = await write(LEVEL, FROM_BLENDER);
    expect(bytes).toEqualBytes(LEVEL['L.DGC']);
    expect(problemsOf(diagnostics)).toEqual([]);
  });

  test('an additive material stays as it is, although its picture has brightness as alpha', async () => {
    const dim = bitmap(4, 4, 8, u16(...new Array(16).fill(0x4208)));
    const game = levelFiles(
      heroWith(
        ['BITMAP', 'RED.TGA', dim],
        ['MATERIAL', 'RED.TMATERIAL', material({ texture: 'RED.TGA', renderFlags: 8 })],
      ),
    );
    const [{ bytes }] = (await save(await modelIn(game), 'a.glb')).files;
    const withoutExtras = Buffer.from(
      Buffer.from(bytes).toString('latin1').replaceAll('"extras"', '"unused"'),
      'latin1',
    );
    expect((await write(game, withoutExtras)).bytes).toEqualBytes(game['L.DGC']);
  });

  test('an edited mesh keeps the poses and the records of its clips', async () => {
    const { scene } = await load(FROM_BLENDER);
    widen(scene);
    const { changed, after } = await write(LEVEL, scene);
    expect(changed).toEqual(RESHAPED);
    expectSamePose(await modelIn(after), scene, 'RISE', 0);
  });

  test('an edited clip moves the mesh as it did there, although Blender has turned the bones', async () => {
    const { scene } = await load(FROM_BLENDER);
    const channel = scene.clips
      .find(({ name }) => name === 'RISE')
      .channels.find(({ node, path }) => node.name === 'TIP' && path === 'translation');
    channel.values = channel.values.map((value, at) => value + at / 100);
    const { changed, after, bytes } = await write(LEVEL, scene);
    expect(changed).toEqual(named('RISE.TANIM'));
    expect(walk(bytes, 'RISE.TANIM').bones[1].rotation).toEqual(walk(LEVEL['L.DGC'], 'RISE.TANIM').bones[1].rotation);
    // Between the keys of a rotation, the game's arc is not Blender's.
    for (const time of [0, 1.25]) expectSamePose(await modelIn(after), scene, 'RISE', time);
  });
});

describe('a scene from elsewhere', () => {
  const stranger = (name: string) => createScene('', { roots: [flat(name)] });

  test('is refused without merge', async () => {
    expect(await refusalOf(() => write(LEVEL, stranger('FLAG')))).toMatchObject({ code: 'OUTPUT_WOULD_LOSE' });
  });

  test('replaces the LOD of its name with merge', async () => {
    const { after, bytes, diagnostics } = await write(LEVEL, stranger('flag'), { merge: true });
    expectSamePose(await modelIn(after), stranger('flag'));
    expect(walk(bytes, 'FLAG.TLOD').animations).toEqual(walk(LEVEL['L.DGC'], 'FLAG.TLOD').animations);
    expect(codesOf(diagnostics)).toContain('TOTEM_SKELETON_KEPT');
  });

  test('is refused with merge if no LOD has its name', async () => {
    expect(await refusalOf(() => write(LEVEL, stranger('x'), { merge: true }))).toMatchObject({
      code: 'SELECT_NOT_FOUND',
    });
  });
});

describe('pack', () => {
  async function repack(game, path: string, edit) {
    const { files } = await extract('L.DGC', 'x', { files: memoryFiles(game) });
    const folder = Object.fromEntries(files.map((file) => [file.path, file.bytes]));
    const { scene } = await load(folder[path]);
    edit(scene);
    folder[path] = (await save(scene, 'a.glb')).files[0].bytes;
    return (await pack('x', 'L.DGC', { files: memoryFiles(folder) })).files[0].bytes;
  }

  test("takes a changed SKIN's GLB as convert does", async () => {
    expect(await repack(LEVEL, 'x/FLAG.TSKIN.glb', widen)).toEqualBytes((await edited(LEVEL, widen)).bytes);
  });

  test('gives a LOD the bounds of its changed static mesh', async () => {
    const bytes = await repack(levelFiles(heroWith(['LOD', 'TRI.TLOD', lod()])), 'x/TRI.TMESH.glb', widen);
    expect(walk(bytes, 'TRI.TLOD').header.box.slice(16)).toEqual([1.5, 1, 0]);
  });
});
