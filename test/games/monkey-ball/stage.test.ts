import { describe, expect, test } from 'vitest';
import { readStage, writeStage } from '../../../src/formats/gma/index.js';
import { check, convert, detect, inspect, load, memoryFiles, save, withCachedListings } from '../../../src/index.js';
import { clipDuration, poseAt } from '../../../src/scene/animation/pose.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { boundsOf } from '../../../src/scene/geometry/vertices.js';
import { allNodes, nodesByName, worldMatrices } from '../../../src/scene/traverse.js';
import { BIG, join, LITTLE, squareModel, zeros } from '../../formats/gma/fixtures.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { playStage } from './ball.js';
import { gmaWith, NAOMI_FILES, packed } from './game-fixtures.js';
import { COURSE_GAME, COURSE_PATH, courseWith, GAME, STAGE, STAGE_PATH, stageWith } from './stage-fixtures.js';

const DELUXE = packed(join(LITTLE.f32(0, 1000), LITTLE.u32(0, 0, 0x89c, 0x8b0), zeros(0x8a0)));

const filesOf = (game, changes = {}) =>
  memoryFiles(Object.entries({ ...game, ...changes }).filter(([, bytes]) => bytes));
const loadStage = (changes = {}, options = {}) => load(STAGE_PATH, { files: filesOf(GAME, changes), ...options });
const meshNames = (scene) => Object.fromEntries(allNodes(scene).map(({ name, mesh }) => [name, mesh?.name]));
const warningsOf = ({ diagnostics }) =>
  diagnostics.flatMap(({ severity, message, others }) => (severity === 'warning' ? [message, ...others] : []));

function worldOf(scene, name: string, seconds?: number, clip = 0) {
  const pose = seconds === undefined ? undefined : poseAt(scene.clips[clip], seconds);
  return worldMatrices(scene, pose).get(nodesByName(scene).get(name));
}

function boxOf(scene, name: string) {
  const { primitives } = flattenScene(scene).find(({ node }) => node.name === name);
  return Object.values(boundsOf(primitives[0].positions)).flat();
}

describe('a stage definition', () => {
  test.each(['race', 'golf', 'ending'])('with the block of the %s is written back byte for byte', (block) => {
    expect(writeStage(readStage(stageWith(block)))).toEqualBytes(stageWith(block));
  });

  test('has its records under their names', () => {
    const stage = readStage(STAGE);
    expect(stage).toMatchObject({ firstSecond: 1, lastSecond: 5, fallOutY: -6, starts: [{ position: [5, 0.5, 9] }] });
    expect(stage.groups).toMatchObject([
      {
        goals: [{ angles: [0, 0x6000, 0], flags: 0x4700 }],
        cylinders: [{ radius: 0.5, height: 4, flags: 5 }],
        fallOutBoxes: [{ scale: [4, 1, 6] }],
        mirrors: [{ name: 'MIRROR' }],
        nameTable: ['FLOOR', 'null1'],
        cells: [[0, 1]],
      },
      { parts: [{ name: 'LIFT', flags: 5 }], bananas: [{ kind: 1 }] },
      { conveyor: [0, 0, 0.25], triangles: [] },
    ]);
    expect(stage.fixedScenery[0].flipBook.flames).toMatchObject([{ position: [4, 5, 6], phase: 7 }]);
  });

  test('is laid out afresh after an edit', () => {
    const stage = readStage(STAGE);
    stage.groups[0].bananas.unshift({ position: [7, 8, 9], kind: 0 });
    const played = playStage(packed(writeStage(stage)));
    expect([played.bananas.length, played.bananas[0]]).toEqual([3, [7, 8, 9]]);
    expect(played.floorUnder([3, 0.5, 3])).toBeCloseTo(0);
  });

  test('names the field that does not fit, or that is damaged', async () => {
    const stage = readStage(STAGE);
    stage.groups[0].goals[0].angles[1] = 1e6;
    expect((await refusalOf(() => writeStage(stage))).place.field).toBe('goals[0].angles[1]');
    const damaged = STAGE.with(8, 0x7f);
    expect((await refusalOf(() => readStage(damaged))).place.field).toBe('groups');
  });

  test('of Deluxe is refused by name, as an input and as an output', async () => {
    const files = filesOf(GAME, { 'two/STAGE001.lz': DELUXE });
    for (const work of [
      () => load('two/STAGE001.lz', { files }),
      () => convert(STAGE_PATH, 'two/STAGE001.lz', { files }),
    ])
      expect((await refusalOf(work)).message).toMatch(/Deluxe/);
  });

  test.each([0x90, 0xd8])('is not taken to be in a table of offsets that rise from %i', (first) => {
    const table = BIG.u32(...Array.from({ length: 100 }, (_, i) => first + 4 * i));
    expect(detect(table)).toBeUndefined();
  });

  test('is described, and checked against the limits of the game', async () => {
    const { details } = await inspect(STAGE_PATH, { files: filesOf(GAME) });
    expect(details).toMatchObject({ loop: [1, 5], background: 'bg_jun', bananas: 2, collisionTriangles: 4 });
    const stage = readStage(STAGE);
    stage.groups[0].goals = new Array(9).fill(stage.groups[0].goals[0]);
    expect(codesOf(await check(writeStage(stage)))).toContain('STAGE_GAME_LIMIT');
  });
});

describe('a stage as a scene', () => {
  test('has each model where the game finds it, and is a valid GLB', async () => {
    const loaded = await loadStage();
    expect(meshNames(loaded.scene)).toMatchObject({
      start: undefined,
      FLOOR: 'FLOOR',
      null1: undefined,
      goal_green: 'OWN_GOAL_G2',
      bumper: 'JUN_BUMPER_L1',
      jamabar: 'mb_jamabar',
      banana: 'OBJ_BANANA_01_LOD150',
      banana_bunch: 'OBJ_BANANA_02_LOD100',
      JUN_SKY: 'JUN_SKY',
    });
    expect(Object.values(meshNames(loaded.scene)).filter((name) => /SKY|MIRROR/.test(name))).toEqual(['JUN_SKY']);
    expect(warningsOf(loaded)).toEqual([]);
    await expectValidGlb((await save(loaded.scene, 'a.glb')).files[0].bytes);
  });

  test('has its collision and volumes as helpers of their true size', async () => {
    const { scene } = await loadStage();
    const boxes = {
      collision_0: [0, 0, 0, 10, 0, 10],
      solid_cone: [-1, 0, -1, 3, 5, 3],
      solid_sphere: [7.5, -0.5, -0.5, 10.5, 2.5, 2.5],
      solid_cylinder: [0.5, 0, 8.5, 1.5, 4, 9.5],
      fall_out_box: [13, -2.5, 2, 17, -1.5, 8],
    };
    for (const [name, box] of Object.entries(boxes)) expect(boxOf(scene, name)).toBeNear(box, 1e-4);
    const bare = (await loadStage({}, { helpers: false })).scene;
    expect(Object.keys(boxes).filter((name) => nodesByName(bare).has(name))).toEqual([]);
  });

  test('rests as at 0 s, and its first clip plays as the game does', async () => {
    const { scene } = await loadStage();
    // At 0 s the clock shows 2: a quarter of the turn, and half-way along a curve that leaves with a slope of 4.
    const angle = (112.5 * Math.PI) / 180;
    expect(worldOf(scene, 'banana_bunch').slice(12, 15)).toBeNear(
      [22 + Math.cos(angle), 4.5, 2 - Math.sin(angle)],
      1e-4,
    );
    for (const seconds of [0, 0.3, 1.5, 2.25, 2.9, 3.1, 3.95]) {
      const expected = playStage(GAME[STAGE_PATH], seconds).bananas[1];
      expect(worldOf(scene, 'banana_bunch', seconds).slice(12, 15)).toBeNear(expected, 2e-3);
    }
  });

  test('gives scenery a clip for its own loop, in which what is hidden has no size', async () => {
    const { scene } = await loadStage();
    expect(scene.clips.map((clip) => [clip.name, clipDuration(clip)])).toEqual([
      ['loop', 4],
      ['scenery_3s', 3],
    ]);
    expect(nodesByName(scene).get('JUN_BIRD').scale).toEqual([0, 0, 0]);
    expect(worldOf(scene, 'JUN_BIRD', 2, 1)).toBeNear([0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 30, 30, 0, 1], 1e-3);
  });

  test('has the loop as its first clip also when only scenery moves', async () => {
    const stage = readStage(STAGE);
    stage.groups[1].keys = undefined;
    const { scene } = await loadStage({ [STAGE_PATH]: packed(writeStage(stage)) });
    expect(scene.clips.map(({ name }) => name)).toEqual(['loop', 'scenery_3s']);
  });

  test('goes without its background on request', async () => {
    const { scene } = await loadStage({}, { scenery: false });
    expect([nodesByName(scene).has('JUN_SKY'), meshNames(scene).bumper, scene.clips.length]).toEqual([
      false,
      'JUN_BUMPER_L1',
      1,
    ]);
  });

  test('says which files are absent or damaged, and keeps its nodes', async () => {
    const loaded = await load(STAGE_PATH, {
      files: memoryFiles({ [STAGE_PATH]: GAME[STAGE_PATH], 'game/bg/bg_jun.gma': zeros(9).fill(1) }),
    });
    expect(warningsOf(loaded).map((message) => /"(.*?)"/.exec(message)[1])).toEqual([
      'st013.gma',
      'bg_jun.gma',
      'init/common_p.lz',
      'init/common.gma.lz',
    ]);
    expect(worldOf(loaded.scene, 'goal_green').slice(12, 15)).toEqual([5, 0, 1]);
  });

  test('finds its files in any letter case, and its background by its names when the number tells none', async () => {
    const moved = Object.entries(GAME).map(([path, bytes]) => [path.replaceAll('013', '999').toUpperCase(), bytes]);
    const files = memoryFiles([...moved, ['GAME/BG/bg_a.gma', gmaWith([['JUN_SKY', squareModel()]])]]);
    const loaded = await load('GAME/ST999/STAGE999.LZ', { files });
    expect([meshNames(loaded.scene).JUN_BIRD, warningsOf(loaded)]).toEqual(['JUN_BIRD', []]);
  });

  test('draws NaomiLib models where it has no GMA, by its name tables if it has no parts', async () => {
    const stage = readStage(STAGE);
    for (const group of stage.groups) group.parts = [];
    const naomi = { 'game/st013/st013_p.lz': NAOMI_FILES['st1_p.lz'], 'game/st013/st013.lz': NAOMI_FILES['st1.lz'] };
    for (const definition of [STAGE, writeStage(stage)]) {
      const { scene } = await loadStage({
        ...naomi,
        'game/st013/st013.gma': undefined,
        [STAGE_PATH]: packed(definition),
      });
      expect([boxOf(scene, 'FLOOR'), meshNames(scene).goal_green]).toEqual([
        expect.toBeNear([0, 0, 0, 2, 1, 0], 1e-5),
        'JUN_GOAL_G',
      ]);
    }
  });

  test('shares the decoding of its background with the others of a run, and no edit', async () => {
    const files = withCachedListings(filesOf(GAME));
    const skyOf = async (options) =>
      nodesByName((await load(STAGE_PATH, { files, ...options })).scene).get('JUN_SKY').mesh.primitives[0];
    const first = await skyOf({ scale: 5, nearest: true });
    const second = await skyOf({});
    expect(second.material.textures.baseColor.image).toBe(first.material.textures.baseColor.image);
    expect([Math.max(...second.positions), second.material.textures.baseColor.nearest]).toEqual([1, false]);
  });

  test('comes of a whole game beside its GMA, while Deluxe’s are passed over', () => {
    const folder = scratchFolder({ ...GAME, ...COURSE_GAME, 'game/stage/STAGE201.lz': DELUXE });
    expect(relicmesh(folder, 'convert', 'game', '-o', 'out').status).toBe(0);
    expect(filesIn(`${folder}/out`)).toEqual([
      'bg/bg_jun.glb',
      'init/common.glb',
      'st013/STAGE013.glb',
      'st013/st013.glb',
    ]);
  });
});

describe('a course', () => {
  const loadCourse = (changes = {}, options = {}) =>
    load(COURSE_PATH, { files: filesOf(COURSE_GAME, changes), ...options });

  test.each([
    ['GX', false],
    ['AX', true],
  ])('of F-Zero %s has the finest level of each object in its place', async (_, isAx) => {
    const loaded = await loadCourse({ [COURSE_PATH]: packed(courseWith(isAx)) });
    const { scene } = loaded;
    expect(scene.roots.map(({ name, children }) => `${name}: ${children.map(({ mesh }) => mesh.name)}`)).toEqual([
      'course: ROAD,GATE',
      'scenery: ARCH',
      'helpers: ARCH',
    ]);
    expect([...boxOf(scene, 'ROAD'), ...boxOf(scene, 'ARCH')]).toBeNear([0, 0, 0, 1, 2, 0, 10, 0, -3, 13, 0, 0], 1e-5);
    expect([nodesByName(scene).get('ARCH_2').mesh.primitives[0].material.baseColor[3], warningsOf(loaded)]).toEqual([
      0,
      [],
    ]);
  });

  test('takes the background that has its names, says what is absent, and can go without scenery', async () => {
    const swapped = {
      'gx/bg/bg_fir.gma.lz': COURSE_GAME['gx/bg/bg_ele.gma.lz'],
      'gx/bg/bg_ele.gma.lz': packed(gmaWith([['OTHER', squareModel()]])),
    };
    const loaded = await loadCourse({ ...swapped, 'gx/init/race.gma': undefined });
    expect([meshNames(loaded.scene).ARCH, warningsOf(loaded)]).toEqual(['ARCH', ['"init/race.gma" was not found.']]);
    expect((await loadCourse({}, { scenery: false })).scene.roots.map(({ name }) => name)).toEqual(['course']);
  });
});
