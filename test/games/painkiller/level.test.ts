import { describe, expect, test } from 'vitest';
import { readMpk, readPak, writePak } from '../../../src/formats/painkiller/index.js';
import { check, convert, memoryFiles, pack, save } from '../../../src/index.js';
import { createNode } from '../../../src/scene/create.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { boundsOf } from '../../../src/scene/geometry/vertices.js';
import { allNodes } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { type Files, loadFrom, nodeNamed } from './helpers.js';
import { arena, codesOf, exported, FOLDER, LEVEL, lua, textOf, writeBack, yard } from './level-fixtures.js';

const GAME = await yard();
const near = (numbers: number[]) => numbers.map((value) => expect.closeTo(value, 3));
const boxOf = (scene, name: string) =>
  Object.values(boundsOf(flattenScene(scene).find(({ node }) => node.name === name).primitives[0].positions)).flat();
const without = (scene, ...names: string[]) => ({
  ...scene,
  roots: scene.roots.filter(({ name }) => !names.includes(name)),
});
const only = (pattern: RegExp): Files =>
  Object.fromEntries(Object.entries(GAME).filter(([path]) => pattern.test(path)));
const archiveOf = (files: Files, root: string) =>
  writePak({
    isCompressed: true,
    entries: Object.entries(files).map(([path, data]) => ({ name: path.slice(root.length), data })),
  });
const entriesOf = (bytes: Uint8Array): Files =>
  Object.fromEntries(readPak(bytes).entries.flatMap(({ name, data }) => (name.endsWith('/') ? [] : [[name, data]])));

describe('a level as a scene', () => {
  test('has its map in its own units, and its entities divided by its scale', async () => {
    const result = await loadFrom(GAME, LEVEL);
    const { scene } = result;
    expect(codesOf(result)).toEqual([]);
    expect(boxOf(scene, 'floor')).toEqual([-40, -2, -40, 40, 0, 40]);
    expect(nodeNamed(scene, 'PlayerRespawn_001')).toMatchObject({
      translation: [8, 4, 0],
      rotation: near([0, Math.SQRT1_2, 0, Math.SQRT1_2]),
    });
    expect(nodeNamed(scene, 'Crate_002').rotation).toEqual(near([0, -0.6, 0, 0.8]));
    expect(nodeNamed(scene, 'Teleport_001')).toMatchObject({ helper: true, translation: [0, 4, 18], scale: [6, 4, 1] });
    expect(scene.extras.painkiller).toMatchObject({
      fog: { mode: 'linear', start: 0, end: 100 },
      start: { position: [2, 4, 6], direction: near([1, 0, 0]) },
    });
    await expectValidGlb((await save(scene, 'a.glb')).files[0].bytes);
  });

  test("shows an item's one mesh about its centre, and a model at a tenth, each at its template's scale", async () => {
    const { scene } = await loadFrom(GAME, LEVEL);
    expect(boxOf(scene, 'Crate_001')).toEqual(near([-1, -4, -6, 11, 8, 6]));
    expect(nodeNamed(scene, 'Crate_001').mesh).toBe(nodeNamed(scene, 'Crate_002').mesh);
    expect(boxOf(scene, 'Ghoul_001')[4]).toBeCloseTo(8);
  });

  test("has lights that reach their game's brightness at half their range", async () => {
    const { light, rotation } = nodeNamed((await loadFrom(GAME, LEVEL)).scene, 'torch');
    expect(light).toMatchObject({ type: 'spot', range: 20, color: near([1, 0.2158, 0]), cone: near([0.4189, 0.5236]) });
    expect(light.intensity / 10 ** 2 / Math.PI).toBeCloseTo(2);
    const [x, y, z, w] = rotation;
    expect(2 * (y * z - x * w)).toBeCloseTo(1);
  });

  test('names what is absent, and converts the rest', async () => {
    const { scene, diagnostics } = await loadFrom(
      { ...only(/Levels/), [`${FOLDER}CItem/bad.CItem`]: lua('o.Pos = =') },
      LEVEL,
    );
    expect(Object.fromEntries(diagnostics.map(({ code, subjects }) => [code, subjects]))).toMatchObject({
      PK_MAP_MISSING: ['Yard.mpk'],
      PK_TEMPLATE_MISSING: ['PlayerRespawn.CArea', 'Teleport.CBox'],
      PK_MODEL_MISSING: ['ghoul.pkmdl', 'hidden_by_the_games.dat'],
      PK_NEIGHBOUR_UNREADABLE: ['bad.CItem'],
    });
    expect(nodeNamed(scene, 'Crate_001').translation).toEqual(near([5, 2, 0]));
  });

  test.each([
    ['beside it', 'Game/Data/yard.pkm', undefined],
    ['of the root', 'Downloads/yard.pkm', 'Game'],
  ])('finds its parts in the archives %s', async (_, mod, root) => {
    const files = {
      [mod]: archiveOf(only(/Levels/), 'Data/'),
      'Game/Data/other.pkm': archiveOf(only(/Maps/), 'Data/'),
      ...Object.fromEntries(
        ['LScripts', 'Items', 'Models'].map((name) => [
          `Game/Data/${name}.pak`,
          archiveOf(only(RegExp(`^Data/${name}`)), `Data/${name}/`),
        ]),
      ),
    };
    const result = await loadFrom(files, mod, { root });
    expect(codesOf(result)).toEqual([]);
    expect(['floor', 'Crate_001', 'Ghoul_001'].filter((name) => !nodeNamed(result.scene, name).mesh)).toEqual([]);
  });

  test("leaves its name to its map, in --select and where the output is a game's model", async () => {
    const files = { 'a.pkm': archiveOf(GAME, 'Data/') };
    expect(nodeNamed((await loadFrom(files, 'a.pkm', { select: 'yard' })).scene, 'torch')).toBeUndefined();
    expect((await convert('a.pkm', 'b.mpk', { files: memoryFiles(files) })).files[0].bytes).toEqualBytes(
      GAME['Data/Maps/yard.mpk'],
    );
  });
});

describe('a level on its way back', () => {
  test('changes no file if it is unedited, with or without its templates and extras', async () => {
    const scene = await exported(GAME);
    expect(await writeBack({ ...GAME }, scene)).toMatchObject({ changed: [], diagnostics: [] });
    expect((await writeBack(only(/Levels|Maps/), scene)).changed).toEqual([]);
    expect((await writeBack({ ...GAME }, await exported(only(/Levels/)))).changed).toEqual([]);
    for (const owner of [scene, ...allNodes(scene)]) owner.extras = undefined;
    expect((await writeBack({ ...GAME }, scene)).changed).toEqual([]);
  });

  test('is whole in an empty folder, byte for byte', async () => {
    const files = {};
    const { diagnostics } = await writeBack(files, await exported(GAME));
    expect(diagnostics).toMatchObject([{ code: 'PK_MODEL_MISSING', subjects: ['ghoul.pkmdl', 'crates.dat'] }]);
    expect(files).toMatchObject(only(/Levels/));
    expect(readMpk(files['Data/Maps/Yard.mpk']).meshes.map(({ name }) => name)).toEqual(['floor', 'tower', 'zone_all']);
  });

  test('takes moved, turned, copied, renamed, deleted and new entities, and changes nothing the second time', async () => {
    const files = { ...GAME };
    const scene = without(await exported(files), 'Crate_002');
    const crate = nodeNamed(scene, 'Crate_001');
    scene.roots.push(
      { ...crate, name: 'Crate_001.001', scale: [1, 1, 1] },
      createNode('crate', { translation: [2, 2, 2] }),
    );
    Object.assign(crate, { translation: [5, 8, 0], rotation: [0.6, 0, 0, 0.8] });
    nodeNamed(scene, 'path').name = 'landing';
    nodeNamed(scene, 'Ghoul_001').rotation = [0, 1, 0, 0];
    nodeNamed(scene, 'torch').light.intensity /= 4;
    expect((await writeBack(files, scene)).changed).toEqual([
      '-CArea/path.CArea',
      '-CItem/Crate_002.CItem',
      'CActor/Ghoul_001.CActor',
      'CArea/landing.CArea',
      'CBox/Teleport_001.CBox',
      'CItem/Crate_001.CItem',
      'CItem/Crate_001_001.CItem',
      'CItem/crate_003.CItem',
      'CLight/torch.CLight',
    ]);
    const text = (file: string) => textOf(files[FOLDER + file]);
    expect(text('CItem/Crate_001.CItem')).toBe(
      textOf(
        lua(
          '-- by the gate',
          'o.BaseObj = "Crate.CItem"',
          'o.Pos = Vector:New(2.5,4,5.96046e-8)',
          'o.Rot = Quaternion:New(0.8,-0.6,0,0)',
        ),
      ),
    );
    expect(text('CItem/Crate_001_001.CItem')).toContain('o.Scale = 0.5');
    expect(text('CItem/crate_003.CItem')).toBe(textOf(lua('o.BaseObj = "Crate.CItem"', 'o.Pos = Vector:New(1,1,1)')));
    expect(text('CActor/Ghoul_001.CActor')).toMatch(/o.angle = 3.141593\r\n$/);
    expect(text('CBox/Teleport_001.CBox')).toContain('o.DestPoint.AName = "landing"');
    expect(text('CLight/torch.CLight')).toContain('o.Intensity = 0.5');
    expect((await writeBack(files, scene)).changed).toEqual([]);
  });

  test('takes values that were edited in the extras', async () => {
    const files = { ...GAME };
    const scene = await exported(files);
    const { values } = scene.extras.painkiller.levelFile;
    values['Fog.End'] = 75;
    delete values['Fog.Mode'];
    expect((await writeBack(files, scene)).changed).toEqual(['DM_Yard.CLevel']);
    expect(textOf(files[LEVEL])).toBe(textOf(GAME[LEVEL]).replace('o.Fog.Mode = 3\r\n', '').replace('= 50', '= 75'));
  });

  test.each(['O.Type = -1', 'o.Type = -1', 'o.Type = Types.Spot', 'o.Type.X = 1', 'Lev.Pos = 1', '', 'o.Type = ='])(
    "gives the scene's light to a file that has since become %j",
    async (line) => {
      const scene = await exported(GAME);
      const files = { ...GAME, [`${FOLDER}CLight/torch.CLight`]: lua(line) };
      await writeBack(files, scene);
      const [written, wanted] = [await exported(files), scene].map((each) => nodeNamed(each, 'torch'));
      expect([written.light, written.translation]).toEqual([wanted.light, wanted.translation]);
    },
  );

  test('keeps the lights where an export lost them all, or gave them in other units', async () => {
    const scene = await exported(GAME);
    const lost = await writeBack({ ...GAME }, without(scene, 'torch', 'DirLight'));
    expect([lost.changed, codesOf(lost)]).toEqual([[], ['PK_LIGHTS_KEPT']]);
    for (const node of allNodes(scene))
      node.light &&= { ...node.light, range: undefined, intensity: node.light.intensity * 683 };
    expect((await writeBack({ ...GAME }, scene)).changed).toEqual([]);
  });

  test('moves the settings of a renamed mesh, and lets no model into the map', async () => {
    const files = { ...GAME };
    const scene = await exported(files);
    nodeNamed(scene, 'tower').name = 'keep';
    expect((await writeBack(files, scene)).changed).toEqual([
      '-MapEntities/tower.EMesh',
      'Data/Maps/yard.mpk',
      'MapEntities/keep.EMesh',
    ]);
    for (const bytes of [files['Data/Maps/yard.mpk'], (await save(scene, 'a.mpk')).files[0].bytes])
      expect(readMpk(bytes).meshes.map(({ name }) => name)).toEqual(['floor', 'keep', 'zone_all']);
    expect((await writeBack(files, scene)).changed).toEqual([]);
  });

  test("under another name, leaves the first level's map alone", async () => {
    const files = { ...GAME };
    const scene = await exported(files);
    nodeNamed(scene, 'tower').translation = [1, 0, 0];
    const output = 'Data/Levels/DM_Two/DM_Two.CLevel';
    expect((await writeBack(files, scene, {}, output)).changed.filter((path) => path.endsWith('.mpk'))).toEqual([
      'Data/Maps/DM_Two.mpk',
    ]);
    expect((await writeBack(files, scene, {}, output)).changed).toEqual([]);
  });

  test.each([
    ['the bare map', () => exported(GAME, 'Data/Maps/yard.mpk')],
    ['a scene without helpers', () => exported(GAME, LEVEL, { helpers: false })],
    ['a scene from before an entity was added', () => exported(only(/^(?!.*Crate_002)/))],
  ])('loses nothing that %s never had', async (_, make) => {
    const scene = await make();
    await expect(writeBack({ ...GAME }, scene)).rejects.toMatchObject({ code: 'OUTPUT_WOULD_LOSE' });
    expect((await writeBack({ ...GAME }, scene, { merge: true })).changed).toEqual([]);
    expect((await writeBack({ ...GAME }, scene, { force: true })).changed[0]).toMatch(/^-/);
  });

  test("from the game's archives becomes loose files, and names a deleted entity that is still packed", async () => {
    const files = Object.fromEntries(
      ['Levels', 'Maps', 'Items', 'Models', 'LScripts'].map((name) => [
        `Data/${name}.pak`,
        archiveOf(only(RegExp(`^Data/${name}`)), `Data/${name}/`),
      ]),
    );
    const result = await writeBack(files, without(await exported(files, 'Data/Levels.pak'), 'Crate_002'));
    expect(codesOf(result)).toEqual(['PK_ENTITY_STILL_PACKED']);
    expect(result.changed).toEqual(
      Object.keys(only(/Levels(?!.*Crate_002)/))
        .map((path) => path.slice(FOLDER.length))
        .sort(),
    );
  });

  test('writes no file where the extras lead out of the level', async () => {
    const scene = await exported(GAME);
    scene.extras.painkiller.levelFile.files = { '../../a.lua': '', 'run.bat': '' };
    scene.extras.painkiller.levelFile.values.Map = '../../b.mpk';
    nodeNamed(scene, 'torch').extras.painkiller.entity.file = 'CLight/../../torch.CLight';
    const files = {};
    await writeBack(files, scene);
    expect(Object.keys(files).filter((path) => !/^Data\/Levels\/DM_Yard\/.*\.C\w+$/.test(path))).toEqual([
      'Data/Maps/b.mpk',
    ]);
  });
});

describe('a mod', () => {
  test('is made from a plain scene, and gets a spawn point if that has none', async () => {
    const files = {};
    await writeBack(files, arena(createNode('MegaHealth', { translation: [1, 1, 1] })), {}, 'DM_Arena.pkm');
    expect(Object.keys(entriesOf(files['DM_Arena.pkm']))).toEqual([
      'Levels/DM_Arena/CArea/PlayerRespawn_001.CArea',
      'Levels/DM_Arena/CItem/MegaHealth_001.CItem',
      'Levels/DM_Arena/DM_Arena.CLevel',
      'Maps/DM_Arena.mpk',
    ]);
    expect(codesOf({ diagnostics: await check('DM_Arena.pkm', { files: memoryFiles(files) }) })).toEqual([
      'PK_TEMPLATE_MISSING',
    ]);
    expect(
      (await writeBack(files, arena(createNode('MegaHealth', { translation: [1, 1, 1] })), {}, 'DM_Arena.pkm')).changed,
    ).toEqual([]);
  });

  test("changes only its level's entries, and drops the collision cache of a changed map", async () => {
    const others = { 'Data/readme.txt': lua('Have fun'), 'Data/Maps/MOPPCode/yard.mpk/floor8.mopp': lua('') };
    const files = { 'mod.pkm': archiveOf({ ...GAME, ...others }, 'Data/') };
    const before = entriesOf(files['mod.pkm']);
    const scene = await exported(files, 'mod.pkm');
    expect((await writeBack(files, scene, {}, 'mod.pkm')).changed).toEqual([]);
    nodeNamed(scene, 'tower').translation = [1, 0, 0];
    await writeBack(files, without(scene, 'Crate_002'), {}, 'mod.pkm');
    const after = entriesOf(files['mod.pkm']);
    expect(
      Object.keys({ ...before, ...after })
        .filter((name) => String(before[name]) !== String(after[name]))
        .sort(),
    ).toEqual(['Levels/DM_Yard/CItem/Crate_002.CItem', 'Maps/MOPPCode/yard.mpk/floor8.mopp', 'Maps/yard.mpk']);
  });
});

describe('check', () => {
  const SPAWN = `${FOLDER}CArea/PlayerRespawn_001.CArea`;
  const spawnAt = (place: string) => ({ [SPAWN]: lua(`o.Points[1] = VectorA:New(${place},0)`) });
  const findings = async (files: Files, path = LEVEL) =>
    codesOf({ diagnostics: await check(path, { files: memoryFiles(files) }) });

  test.each([
    ['a sound level', {}, []],
    ['a spawn on the floor', spawnAt('0,0,0'), []],
    ['no spawn', { [SPAWN]: undefined }, ['PK_NO_SPAWN']],
    ['a spawn in the floor', spawnAt('0,-0.5,0'), ['PK_SPAWN_MISPLACED']],
    ['a spawn in a tower', spawnAt('12,2,13'), ['PK_SPAWN_MISPLACED']],
    ['a spawn high up', spawnAt('0,15,0'), ['PK_SPAWN_MISPLACED']],
    ['a spawn beside the map', spawnAt('99,2,0'), ['PK_SPAWN_MISPLACED']],
    ['no map', { 'Data/Maps/yard.mpk': undefined }, ['PK_MAP_MISSING']],
    ['a name used twice', { [`${FOLDER}CSound/torch.CSound`]: lua() }, ['PK_NAME_USED_TWICE']],
    ['a teleport without a target', { [`${FOLDER}CArea/path.CArea`]: undefined }, ['PK_TELEPORT_WITHOUT_TARGET']],
  ])('of %s', async (_, changes, codes) => {
    expect(await findings({ ...GAME, ...changes })).toEqual(codes);
  });

  test('and pack name a collision cache whose mesh has moved', async () => {
    // The tower's box at the level's scale, with the game's margin; the size of the rest is 0.
    const header = new Uint8Array(Float32Array.of(9.95, -0.05, 9.95, (254 * 65_536) / 15.1, 0).buffer);
    const files = { ...GAME, 'Data/Maps/MOPPCode/yard.mpk/tower24.mopp': header };
    const all = async () =>
      [
        await findings(files),
        await findings(files, 'Data/Maps/yard.mpk'),
        codesOf(await pack('Data', 'a.pkm', { files: memoryFiles(files) })),
      ].flat();
    expect(await all()).toEqual([]);
    const scene = await exported(files);
    nodeNamed(scene, 'tower').translation = [1, 0, 0];
    expect([...codesOf(await writeBack(files, scene)), ...(await all())]).toEqual(
      Array(4).fill('PK_COLLISION_CACHE_STALE'),
    );
  });
});
