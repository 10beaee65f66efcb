import { describe, expect, test } from 'vitest';
import { readGma, readLz, readStage, writeStage } from '../../../src/formats/gma/index.js';
import { check, convert, load, memoryFiles } from '../../../src/index.js';
import { poseAt } from '../../../src/scene/animation/pose.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { createMaterial, createNode, createScene } from '../../../src/scene/index.js';
import { nodesByName, worldMatrices } from '../../../src/scene/traverse.js';
import { throughGlb } from '../../formats/gma/support.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { playStage } from './ball.js';
import { packed } from './game-fixtures.js';
import { secondGameBytes } from './second-bytes.js';
import { SECOND_GAME, SECOND_PATH, SECOND_STAGE } from './second-fixtures.js';
import { GAME, STAGE_PATH } from './stage-fixtures.js';
import { asBlenderDoes, cube, markers, remove, SLOW, write } from './stage-support.js';

const loaded = async (game = SECOND_GAME, path = SECOND_PATH) => (await load(path, { files: memoryFiles(game) })).scene;
const empty = (name, translation, properties?) => createNode(name, { translation, properties });
const rising = (node, seconds, by = 2) =>
  linearChannel(node, 'translation', Float32Array.of(0, seconds), [
    node.translation,
    node.translation.with(1, node.translation[1] + by),
  ]);

async function written(scene, game = SECOND_GAME, options = {}) {
  const result = await write(scene, game, SECOND_PATH, options);
  return { ...result, bytes: secondGameBytes(result.after[SECOND_PATH]) };
}

async function afterEdit(edit, options = {}) {
  const scene = await throughGlb(await loaded());
  edit(Object.fromEntries(nodesByName(scene)), scene);
  return written(await asBlenderDoes(scene), SECOND_GAME, options);
}

const fresh = async (roots, clips = [], properties?) =>
  written(await throughGlb(createScene('new', { roots, clips, properties })), {}, { game: 'smb2' });

describe('a definition of the second game', () => {
  test('is read by its offsets', () => {
    const { groups, starts, smb2, fixedScenery } = readStage(SECOND_STAGE);
    expect(starts).toMatchObject([{ position: [5, 1, 8] }]);
    expect(groups[1]).toMatchObject({
      goals: [{ flags: 0x5200 }],
      switches: [{ id: 7, flags: 0 }],
      wormholes: [{ to: 1 }, { to: 0 }],
      instances: [{ name: 'POST', scale: [1, 2, 1] }],
      parts: [{ name: 'FLOOR', reference: { flags: 2, coarser: [{ name: 'FAR' }] } }],
      markers: [{ name: 'MARK' }],
      bounds: { radius: 8 },
    });
    expect(groups[3]).toMatchObject({ id: 7, flags: 1, state: 1, loop: [0, 3] });
    expect(fixedScenery).toMatchObject([{ animation: { lastSecond: 2.5 }, flipBook: { scroll: [0.5, 0] } }]);
    expect([smb2.unknownD4.length, smb2.unknownD8[0x200 - 0xd8 + 3]]).toEqual([12, 0xfe]);
  });

  test('is written with all that it had, known or not', () => {
    const stage = readStage(SECOND_STAGE);
    expect(readStage(writeStage(stage))).toEqual(stage);
  });

  test('is checked for links, a floor and names', async () => {
    const faultsOf = async (stage) =>
      codesOf(
        await check(`${SECOND_PATH}.raw`, {
          files: memoryFiles({ ...SECOND_GAME, [`${SECOND_PATH}.raw`]: writeStage(stage) }),
        }),
      )
        .filter((code) => /WITHOUT_(GROUP|END)|NOTHING|MODEL_ABSENT/.test(code))
        .sort();
    const stage = readStage(SECOND_STAGE);
    expect(await faultsOf(stage)).toEqual([]);
    const [, floor, lift] = stage.groups;
    floor.switches[0].id = 8;
    floor.wormholes[0].to = undefined;
    lift.parts[0].name = 'LOST';
    stage.starts[0].position = [15, 1, 8];
    expect(await faultsOf(stage)).toEqual([
      'STAGE_MODEL_ABSENT',
      'STAGE_START_OVER_NOTHING',
      'STAGE_SWITCH_WITHOUT_GROUP',
      'STAGE_WORMHOLE_WITHOUT_END',
    ]);
  });
});

describe('a stage of the second game as a scene', () => {
  test('moves each group on its own clock, and a paused one in a clip of its own', async () => {
    const scene = await loaded();
    const nodes = nodesByName(scene);
    const heightsAt = (clip, seconds) => {
      const worlds = worldMatrices(scene, poseAt(scene.clips[clip], seconds));
      return [2, 3, 4].map((number) => Number(worlds.get(nodes.get(`stage_group_${number}`))[13].toFixed(2)));
    };
    expect(scene.clips.map(({ name }) => name)).toEqual(['loop', 'on_switch_3s', 'scenery_2.5s']);
    expect([heightsAt(0, 1), heightsAt(0, 7), heightsAt(1, 2)]).toEqual([
      [2, 1, 7],
      [4, 1, 3],
      [1, 3, 1],
    ]);
  });

  test('has its values and links as plain data, and the models of its devices', async () => {
    const scene = await throughGlb(await loaded());
    const nodes = Object.fromEntries(nodesByName(scene));
    expect(scene.extras.stage).toMatchObject({
      game: 'smb2',
      fog: { type: 'linear', start: 1, end: 9, color: [1, 0.5, 0] },
    });
    expect(nodes.switch_play.extras.stage).toMatchObject({ sort: 'play', id: 7, targets: ['stage_group_3'] });
    expect(nodes.wormhole.extras.stage.to).toBe('wormhole_2');
    expect(nodes.goal_red.extras.stage.shadow).toBe(false);
    expect(nodes.stage_group_5.extras.stage).toMatchObject({
      playback: 'seesaw',
      seesaw: { spring: 3 },
      conveyor: [0.25, 0, 0],
      scroll: [0.5, 0],
    });
    expect(nodes.POST.mesh.primitives[0].material.extras.stage).toEqual({ scrolls: true });
    expect([nodes.switch_play, nodes.wormhole, nodes.goal_red].map(({ mesh }) => mesh.name)).toEqual([
      'JUN_BUTTON_P',
      'WORMHOLE',
      'JUN_GOAL_R',
    ]);
  });
});

describe('an edited stage of the second game', () => {
  test('changes no file if nothing was edited', async () => {
    const { after, paths } = await afterEdit(() => {}, { game: 'smb2' });
    expect(paths).toEqual([SECOND_PATH]);
    expect(readLz(after[SECOND_PATH]).content).toEqualBytes(SECOND_STAGE);
  });

  test('has collision where a part was moved, and no stale bounds or levels', async () => {
    const { at, bytes, stage } = await afterEdit(({ FLOOR }) => (FLOOR.translation = [0, 0, 30]));
    expect([at().floorUnder([5, 0.5, 35]), at().floorUnder([5, 0.5, 5])]).toEqual([expect.closeTo(0), undefined]);
    expect([bytes.groups[1].hasBounds, bytes.groups[1].partFlags, bytes.strayLists]).toEqual([false, [2], []]);
    expect(stage.groups[1].parts[0].reference.coarser).toEqual([]);
  });

  test('has collision where an instance was moved or copied', async () => {
    const stage = readStage(SECOND_STAGE);
    const [, floor, lift] = stage.groups;
    floor.instances.push({ name: 'LIFT', position: [-20, 2, 0], angles: [0, 0, 0], flags: 0, scale: [1, 1, 1] });
    floor.triangles.push(
      ...lift.triangles.map((each) => ({ ...each, position: [each.position[0] - 20, 3, each.position[2]] })),
    );
    floor.cells = [[0, 1, 2, 3]];
    const game = { ...SECOND_GAME, [SECOND_PATH]: packed(writeStage(stage)) };
    const scene = await throughGlb(await loaded(game));
    const nodes = nodesByName(scene);
    expect((await written(await throughGlb(scene), game, { game: 'smb2' })).stage).toEqual(
      readStage(writeStage(stage)),
    );
    const instance = nodes.get('LIFT');
    instance.translation = [-20, 4, 0];
    nodes.get('stage_group_1').children.push({ ...instance, name: 'LIFT.001', translation: [-20, 2, 20] });
    const { floorUnder } = (await written(await asBlenderDoes(scene), game)).at();
    const heights = [
      [2, 3.4, 2],
      [2, 5.4, 2],
      [2, 3.4, 22],
      [2, 0.4, 2],
    ].map(floorUnder);
    expect(heights).toEqual([undefined, ...[5, 3, 0].map((y) => expect.closeTo(y))]);
  });

  test('keeps its links when nodes are renamed and a group is deleted', async () => {
    const { bytes, stage, warnings } = await afterEdit((nodes, scene) => {
      Object.assign(nodes.wormhole_2, { name: 'exit', translation: [7, 0, 7] });
      nodes.stage_group_3.name = 'gate';
      scene.roots = scene.roots.filter((node) => node !== nodes.stage_group_2);
      scene.clips[0].channels = scene.clips[0].channels.filter(({ node }) => node !== nodes.stage_group_2);
    });
    expect(bytes.groups[1].wormholes).toEqual([
      { at: [2, 0, 5], to: [7, 0, 7] },
      { at: [7, 0, 7], to: [2, 0, 5] },
    ]);
    expect([bytes.groups[1].switches[0].id, bytes.groupWith('DOOR').id, stage.smb2.mirrorPlane.group]).toEqual([
      7, 7, 3,
    ]);
    expect(warnings.filter((code) => code.startsWith('STAGE'))).toEqual([]);
  });

  test('says so when a wormhole loses its end, and leads it to itself', async () => {
    const { bytes, warnings } = await afterEdit((nodes) => remove(nodes.stage_group_1, nodes.wormhole_2));
    expect(bytes.groups[1].wormholes).toEqual([{ at: [2, 0, 5], to: [2, 0, 5] }]);
    expect(warnings).toContain('STAGE_WORMHOLE_WITHOUT_END');
  });

  test('plays shifted keys as the scene shows them, on the clocks that the groups had', async () => {
    const { at, bytes } = await afterEdit((_, { clips }) => {
      for (const channel of clips.slice(0, 2).flatMap(({ channels }) => channels))
        channel.values = channel.values.map((value, i) => (i % 3 === 1 ? value + 10 : value));
    });
    const heights = (seconds, [lift, door, back]) =>
      [
        [22, lift],
        [32, door],
        [42, back],
      ].map(([x, y]) => at(seconds).floorUnder([x, y + 0.4, 2]));
    expect(heights(1, [12, 11, 17])).toEqual([12, 11, 17].map((y) => expect.closeTo(y, 1)));
    expect(heights(7, [14, 11, 13])).toEqual([14, 11, 13].map((y) => expect.closeTo(y, 1)));
    expect(bytes.groups.slice(2, 5)).toMatchObject([
      { loop: [0, 4] },
      { loop: [0, 3], state: 1, playback: 1 },
      { loop: [0, 8], state: 4 },
    ]);
  });

  test('keeps its links and instances when an editor has dropped the extras', async () => {
    const { bytes, stage, at } = await afterEdit((nodes, scene) => {
      for (const each of [scene, ...Object.values(nodes)]) each.extras = undefined;
      nodes.wormhole.name = 'wormhole_3';
    });
    expect(bytes.groups[1]).toMatchObject({
      parts: ['FLOOR'],
      switches: [{ id: 7 }],
      wormholes: [
        { at: [8, 0, 5], to: [2, 0, 5] },
        { at: [2, 0, 5], to: [8, 0, 5] },
      ],
    });
    expect([stage.groups[1].instances.length, stage.groups[1].triangles.length]).toEqual([1, 2]);
    expect(at(1).floorUnder([42, 7.4, 2])).toBeCloseTo(7);
  });

  test('takes custom properties over its extras', async () => {
    const { bytes, stage } = await afterEdit((nodes, scene) => {
      nodes.stage_group_2.properties = { initPlaying: 3, conveyorZ: 0.5 };
      nodes.stage_group_5.properties = { seesawSpring: 9 };
      nodes.switch_play.properties = { linkedObject: 'LIFT' };
      scene.properties = { fog_end_distance: 50 };
    });
    expect(bytes.groups[2]).toMatchObject({
      state: 3,
      conveyor: [0, 0, 0.5],
      loop: [2, 6],
      id: bytes.groups[1].switches[0].id,
    });
    expect(bytes.groups[2].id).not.toBe(0);
    expect([bytes.groups[5].seesaw, bytes.fog]).toEqual([
      [1, 2, 9],
      [2, 1, 50, 1, 0.5, 0],
    ]);
    expect(stage.groups[2].keys).toEqual(readStage(SECOND_STAGE).groups[2].keys);
  });
});

describe('a new stage of the second game', () => {
  test('is made from names and plain properties', async () => {
    const lift = cube('lift', [10, 0, 0]);
    const { bytes, at } = await fresh(
      [
        cube('floor', [0, 0, 0]),
        ...markers(),
        lift,
        cube('seesaw', [20, 0, 0]),
        empty('switch_play', [0, 1, 1], { linkedObject: 'lift' }),
        empty('wormhole', [1, 1, 0]),
        empty('wormhole.001', [2, 1, 0]),
      ],
      [{ name: 'rise', channels: [rising(lift, 2.5)] }],
    );
    const [first] = bytes.groups;
    expect(bytes.groupWith('lift')).toMatchObject({
      id: first.switches[0].id,
      state: 1,
      loop: [0, 2.5],
      position: [10, 0, 0],
    });
    expect(bytes.groupWith('seesaw')).toMatchObject({ playback: 2, id: 0, position: [20, 0, 0], seesaw: [1.5, 4, 20] });
    expect([first.wormholes.map(({ to }) => to[0]), first.goals, bytes.strayLists]).toEqual([[2, 1], [[0, 1]], []]);
    expect([0, 10, 20].map((x) => at(1).floorUnder([x, 1.4, 0]))).toEqual([0, 1, 2].map(() => expect.closeTo(1)));
  });

  test('is made from the add-on’s tags', async () => {
    const group = createNode('[IG] Main 0', {
      properties: { texScrollUSpeed: 0.5, collisionTriangleFlag: 16 },
      children: [
        cube(
          '[MODEL] Floor',
          [0, 0, 0],
          { properties: { cast_shadow: 1, transparencyA: true } },
          createMaterial('[UNSHADED] [NOFOG] paint'),
        ),
        cube('[NOCOLI] Tent', [10, 0, 0]),
        cube('[NODISP] Wall', [20, 0, 0]),
        cube('[MIR] Pond', [30, 0, 0]),
        empty('[GOAL_G] End', [0, 1, 0], { cast_shadow: 0 }),
        createNode('[CYLINDER_COL]', { scale: [2, 5, 9] }),
      ],
    });
    const roots = [
      group,
      empty('[START]', [0, 2, 0]),
      cube('Sketch', [40, 0, 0]),
      cube('[BG] Hill', [0, 0, 50]),
      cube('[FG] Flag', [0, 0, 60]),
      empty('[BG] [EXT:JUN_SKY]', [0, 0, 0]),
    ];
    const { bytes, at, stage, after, warnings } = await fresh(roots, [], {
      falloutProp: -7,
      fog_type: 'GX_FOG_EXP',
      fog_color: [0, 0, 1],
    });
    expect(bytes.groups).toMatchObject([
      { parts: [] },
      {
        parts: ['[MODEL]_Floor', '[NOCOLI]_Tent'],
        partFlags: [9, 0],
        mirrors: ['[MIR]_Pond'],
        goals: [[1, 0]],
        cylinders: [[2, 5]],
        scroll: [0.5, 0],
      },
    ]);
    expect([0, 10, 20, 30, 40].map((x) => at().floorUnder([x, 1.4, 0]) !== undefined)).toEqual([
      true,
      false,
      true,
      true,
      false,
    ]);
    expect([bytes.scenery, bytes.fallOutY, bytes.fog]).toEqual([
      [['JUN_SKY', '[BG]_Hill'], ['[FG]_Flag']],
      -7,
      [4, 0, 100, 0, 0, 1],
    ]);
    expect([stage.groups[1].triangles[0].flags, warnings]).toEqual([16, ['STAGE_EDIT_IGNORED']]);
    const { model } = readGma(after['two/stage/st201.gma']).entries.find(({ name }) => name === '[MODEL]_Floor');
    expect(model.opaqueShapes[0].flags & 5).toBe(5);
  });

  test('is refused past the second game’s limits, and not the first’s', async () => {
    const withGoals = (length) =>
      fresh([cube('floor', [0, 0, 0]), markers()[0], ...Array.from({ length }, () => markers()[1])]);
    expect((await withGoals(16)).bytes.groups[0].goals.length).toBe(16);
    expect((await refusalOf(() => withGoals(17))).message).toMatch(/17 goals; the game has room for 16/);
  });
});

describe('porting', () => {
  async function ported(game, from, to, options) {
    const { files, diagnostics } = await convert(from, to, { files: memoryFiles(game), ...options });
    const after = Object.fromEntries(files.map(({ path, bytes }) => [path, bytes]));
    const models = readGma(files[1].bytes).entries.map(({ name }) => name);
    return { after, diagnostics, models, stage: readStage(readLz(after[to]).content) };
  }

  function expectSamePlay(a, b) {
    for (const seconds of [0, 0.5, 2.75, 3.5, 7.25]) {
      const [before, after] = [a, b].map((file) => playStage(file, seconds).carried([21, 1, 3]).flat());
      expect(after).toEqual(before.map((value) => expect.closeTo(value, 1)));
    }
  }

  test('to the second game and back keeps a late loop in step, and takes the background along', async () => {
    const there = await ported(GAME, STAGE_PATH, SECOND_PATH, { game: 'smb2' });
    const back = await ported(there.after, SECOND_PATH, STAGE_PATH, { game: 'smb1' });
    for (const file of [there.after[SECOND_PATH], back.after[STAGE_PATH]]) expectSamePlay(GAME[STAGE_PATH], file);
    expect(secondGameBytes(there.after[SECOND_PATH])).toMatchObject({ headerSize: 0x89c, strayLists: [] });
    expect(there.models).toEqual(expect.arrayContaining(['FLOOR', 'MIRROR', 'JUN_SKY']));
    expect([back.stage.smb2, back.stage.groups[0].goals[0].flags]).toEqual([undefined, 0x4700]);
  });

  test('to the first game joins the clocks, makes instances parts, and says what is lost', async () => {
    const { after, stage, diagnostics } = await ported(SECOND_GAME, SECOND_PATH, STAGE_PATH, { game: 'smb1' });
    expectSamePlay(SECOND_GAME[SECOND_PATH], after[STAGE_PATH]);
    expect([stage.lastSecond, stage.groups[1].parts.map(({ name }) => name)]).toEqual([4, ['FLOOR', 'POST']]);
    expect(diagnostics.find(({ code }) => code === 'STAGE_SECOND_GAME_ONLY').message).toMatch(
      /1 switch, 2 wormholes, 1 seesaw.*scrolling.*fog/,
    );
  });

  test(
    'leaves out scenery for which the other game has no room',
    async () => {
      const stage = readStage(SECOND_STAGE);
      const [sky] = stage.fixedScenery;
      const keys = sky.animation.keys.with(0, new Array(160_000).fill(sky.animation.keys[7][0]));
      stage.fixedScenery.push({ ...sky, flags: 0, animation: { ...sky.animation, keys } });
      const game = { ...SECOND_GAME, [`${SECOND_PATH}.raw`]: writeStage(stage) };
      const result = await ported(game, `${SECOND_PATH}.raw`, STAGE_PATH, { game: 'smb1' });
      expect([result.stage.fixedScenery, result.stage.groups.length]).toEqual([[], 6]);
      expect(codesOf(result.diagnostics)).toContain('STAGE_SCENERY_TOO_LARGE');
    },
    SLOW,
  );

  test('goes to the game of the replaced file, then that of the source, then the first', async () => {
    const isSecond = async (scene, game, path) => 'smb2' in (await write(scene, game, path, { force: true })).stage;
    expect(await isSecond(await loaded(GAME, STAGE_PATH), SECOND_GAME, SECOND_PATH)).toBe(true);
    expect(await isSecond(await loaded(), GAME, STAGE_PATH)).toBe(false);
    expect(await isSecond(await loaded(), {}, STAGE_PATH)).toBe(true);
    expect(
      await isSecond(createScene('new', { roots: [cube('floor', [0, 0, 0]), ...markers()] }), {}, SECOND_PATH),
    ).toBe(false);
  });
});
