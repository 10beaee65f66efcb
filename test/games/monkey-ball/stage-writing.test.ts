import { describe, expect, test } from 'vitest';
import { readLz, readStage, readTpl, writeStage } from '../../../src/formats/gma/index.js';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { createMaterial, createNode, createTexture, imageFromPixels } from '../../../src/scene/index.js';
import { allNodes, nodesByName } from '../../../src/scene/traverse.js';
import { paint, throughGlb } from '../../formats/gma/support.js';
import { filesIn, relicmesh, scratchFolder } from '../../support/command.js';
import { corpusBytes, corpusFiles, corpusPath, describeWith } from '../../support/outside.js';
import { refusalOf } from '../../support/scenes.js';
import { playStage } from './ball.js';
import { NAOMI_FILES, packed } from './game-fixtures.js';
import { GAME, STAGE, STAGE_PATH } from './stage-fixtures.js';
import { afterEdit, asBlenderDoes, BEFORE, cube, edited, GMA_PATH, remove, SLOW, write } from './stage-support.js';

describe('a stage that comes back', () => {
  test.each([{}, { helpers: false }, { scenery: false }])(
    'unedited, from a scene made with %o, changes no byte',
    async (options) => {
      const { after, paths, warnings } = await afterEdit(undefined, options);
      expect(readLz(after[STAGE_PATH]).content).toEqualBytes(STAGE);
      expect([paths, warnings]).toEqual([[STAGE_PATH], []]);
    },
  );

  test('has floors on a raised platform and a new cube, and its goal where that was put', async () => {
    const { at, stage, paths, models, warnings } = await afterEdit(({ LIFT, goal_green }, scene) => {
      LIFT.translation[1] += 2;
      goal_green.translation = [7, 0, 2];
      scene.roots.push(cube('Cube', [14, 3, 5]));
    });
    // At 1.5 s the lift holds at height 5.
    expect([at(1.5).floorUnder([22, 7.5, 2]), at().floorUnder([14.5, 4.5, 5]), at().floorUnder([3, 0.5, 3])]).toBeNear(
      [7, 4, 0],
      1e-3,
    );
    expect([at(1.5).floorUnder([22, 5.5, 2]), at().floorUnder([16, 4.5, 5])]).toEqual([undefined, undefined]);
    expect(stage.groups[0].goals).toEqual([{ ...BEFORE.groups[0].goals[0], position: [7, 0, 2] }]);
    expect(stage.groups[0].triangles.slice(0, 2)).toEqual(BEFORE.groups[0].triangles);
    expect([stage.groups[1].keys, stage.groups[2], stage.race]).toEqual([
      BEFORE.groups[1].keys,
      BEFORE.groups[2],
      BEFORE.race,
    ]);
    expect(stage.groups[0].nameTable).toEqual(['FLOOR', 'null1', 'Cube']);
    expect([models, paths, warnings]).toEqual([
      ['FLOOR', '', 'LIFT', 'MIRROR', 'OWN_GOAL_G2', 'Cube'],
      [STAGE_PATH, GMA_PATH],
      [],
    ]);
  });

  test('loses what was removed, and gains copies under names of their own', async () => {
    const { stage, models, at } = await afterEdit(({ stage_group_0: ground, stage_group_1: lift, ...nodes }) => {
      remove(lift, nodes.LIFT);
      remove(ground, nodes.bumper, nodes.solid_cone);
      ground.children.push(
        { ...nodes.FLOOR, name: 'FLOOR.001', translation: [0, -3, -10] },
        { ...nodes.banana, name: 'banana_bunch.001', translation: [1, 2, 3] },
        { ...nodes.goal_green, name: 'goal_red' },
        createNode('bumper behind the wall'),
      );
    });
    const [ground, lift] = stage.groups;
    expect([lift.parts, lift.triangles, lift.nameTable, ground.cones]).toEqual([[], [], [], []]);
    expect(models).toEqual(['FLOOR', '', '', 'MIRROR', 'OWN_GOAL_G2', 'FLOOR.001']);
    expect(ground).toMatchObject({
      bananas: [{ kind: 0 }, { position: [1, 2, 3], kind: 1 }],
      goals: [{ flags: 0x4700 }, { flags: 0x5200, angles: [0, 0x6000, 0] }],
      bumpers: [{ position: [0, 0, 0] }],
    });
    expect(at().floorUnder([5, -2.5, -5])).toBeCloseTo(-3, 3);
  });

  test('takes an edited collision helper over what is drawn, and what is drawn for a deleted one', async () => {
    const { stage, at } = await afterEdit(({ collision_0, collision_1, stage_group_1, FLOOR }) => {
      collision_0.translation = [0, 1, 0];
      FLOOR.translation = [0, 4, 0];
      remove(stage_group_1, collision_1);
    });
    expect([at().floorUnder([3, 1.5, 3]), at().floorUnder([3, 4.5, 3])]).toEqual([expect.closeTo(1), undefined]);
    expect([stage.groups[0].triangles[0].flags, stage.groups[1].cellCounts]).toEqual([0x80, [16, 16]]);
  });

  test('follows its volumes, its fall-out height and a first group that is moved as a whole', async () => {
    const { stage, at } = await afterEdit(({ stage_group_0, solid_cylinder, fall_out_height }) => {
      stage_group_0.translation = [100, 0, 0];
      solid_cylinder.scale = [3, 4, 3];
      fall_out_height.translation[1] = -20;
    });
    expect(stage).toMatchObject({ fallOutY: -20 });
    expect(stage.groups[0]).toMatchObject({
      position: [0, 0, 0],
      keys: undefined,
      cylinders: [{ position: [101, 2, 9], radius: 3, height: 4, flags: 5 }],
    });
    expect([at().floorUnder([103, 0.5, 3]), at().floorUnder([3, 0.5, 3])]).toEqual([expect.closeTo(0), undefined]);
  });

  test('gets new keys for an edited motion, and keeps the group’s other records', async () => {
    const { stage, at } = await afterEdit(({ stage_group_1 }, { clips }) => {
      const channel = clips[0].channels.find(({ path }) => path === 'translation');
      channel.values = channel.values.map((value, at) => (at % 3 === 2 ? value + 6 : value));
      stage_group_1.translation[2] += 6;
    });
    for (const seconds of [0, 0.5, 1.5, 2.5, 3.5]) {
      const [x, y, z] = playStage(GAME[STAGE_PATH], seconds).bananas[1];
      expect(at(seconds).bananas[1]).toBeNear([x, y, z + 6], 0.01);
    }
    expect({ ...stage.groups[1], keys: undefined }).toEqual({ ...BEFORE.groups[1], keys: undefined });
  });

  test('repeats its old loop within a longer one', async () => {
    const { stage, at } = await afterEdit(({ goal_green }, { clips }) => {
      const path = [
        [5, 0, 1],
        [5, 8, 1],
      ];
      clips.push({ name: 'Action', channels: [linearChannel(goal_green, 'translation', Float32Array.of(0, 8), path)] });
    });
    expect([stage.firstSecond, stage.lastSecond, stage.groups.length]).toEqual([0, 8, 4]);
    expect([...at(6.5).goals[0], ...at(6.5).bananas[1]]).toBeNear(
      [5, 6.5, 1, ...playStage(GAME[STAGE_PATH], 2.5).bananas[1]],
      0.01,
    );
  });

  test('moves, removes and gains scenery, which is not solid, and never writes the background', async () => {
    const { stage, models, paths } = await afterEdit(({ scenery, JUN_SKY, JUN_BIRD }) => {
      JUN_SKY.translation = [1, 2, 3];
      remove(scenery, JUN_BIRD);
      scenery.children.push(cube('Cloud', [0, 9, 0]));
    });
    expect(stage.fixedScenery).toEqual([{ ...BEFORE.fixedScenery[0], position: [1, 2, 3] }, BEFORE.fixedScenery[1]]);
    expect(stage.tiltingScenery).toMatchObject([{ name: 'Cloud', position: [0, 9, 0], flags: 0x1f }]);
    expect([stage.groups, models.at(-1), paths]).toEqual([BEFORE.groups, 'Cloud', [STAGE_PATH, GMA_PATH]]);
  });

  test('may keep more than the limits allow if it had as many, but gain none', async () => {
    const stage = readStage(STAGE);
    stage.groups[0].goals = new Array(9).fill(stage.groups[0].goals[0]);
    const game = { ...GAME, [STAGE_PATH]: packed(writeStage(stage)) };
    expect((await write(await edited(undefined, {}, game), game)).stage.groups[0].goals).toHaveLength(9);
    const more = await edited((_, { roots }) => roots.push(createNode('goal')), {}, game);
    expect((await refusalOf(() => write(more, game))).code).toBe('STAGE_GAME_LIMIT');
  });

  test('keeps the turn of hidden scenery, which Blender forgets unless it has keys', async () => {
    const { stage } = await afterEdit(({ JUN_BIRD }) => Object.assign(JUN_BIRD, { rotation: [0, 0, 0, 1] }));
    expect(stage.tiltingScenery).toEqual(BEFORE.tiltingScenery);
  });

  test('says when only the vertex colours of a model have changed', async () => {
    const { warnings, paths } = await afterEdit(({ goal_green }) => {
      for (const part of goal_green.mesh.primitives) part.colors = [new Float32Array(16).fill(0.5)];
    });
    expect([warnings, paths]).toEqual([['STAGE_COLORS_CHANGED'], [STAGE_PATH, GMA_PATH]]);
  });

  test('warns of what it cannot take', async () => {
    const edits = {
      STAGE_EDIT_IGNORED: ({ stage_group_1 }) => stage_group_1.translation.fill(50),
      STAGE_OUT_OF_REACH: ({ start }) => start.translation.fill(-50),
      GMA_EXTRAS_IGNORED: (_, { extras }) => Object.assign(extras.stage, { definition: '?' }),
    };
    for (const [code, edit] of Object.entries(edits)) expect((await afterEdit(edit)).warnings).toEqual([code]);
  });

  test('without its extras goes by the names of its nodes and by the file that it replaces', async () => {
    const { stage, models, at } = await afterEdit((_, scene) => {
      for (const owner of [scene, ...allNodes(scene)]) Object.assign(owner, { extras: undefined, helper: undefined });
    });
    expect([stage.groups[1].keys, stage.groups[0].cones, stage.fixedScenery]).toEqual([
      BEFORE.groups[1].keys,
      BEFORE.groups[0].cones,
      BEFORE.fixedScenery,
    ]);
    expect([models.filter(Boolean), at().floorUnder([3, 0.5, 3])]).toEqual([
      ['FLOOR', 'LIFT', 'MIRROR', 'OWN_GOAL_G2'],
      expect.closeTo(0),
    ]);
  });

  test('under another number takes all its models along, and says when they or its background are not there', async () => {
    const scene = await edited();
    const beside = await write(scene, GAME, 'game/st021/STAGE021.lz');
    expect(beside.after['game/st021/st021.gma']).toEqualBytes(GAME[GMA_PATH]);
    expect(beside.warnings).toEqual(['STAGE_OTHER_BACKGROUND']);
    const alone = await write(scene, {});
    expect([alone.models, alone.warnings[0]]).toEqual([['FLOOR', '', 'LIFT', '', 'OWN_GOAL_G2'], 'STAGE_MODELS_LOST']);
    const copied = await convert(STAGE_PATH, 'game/st001/STAGE001.lz', { files: memoryFiles(GAME) });
    expect(copied.files.map(({ path }) => path.slice(11))).toEqual(['STAGE001.lz', 'st001.gma', 'st001.tpl']);
  });

  test('keeps NaomiLib models until one is edited, and then gets a GMA', async () => {
    const { [GMA_PATH]: _gma, 'game/st013/st013.tpl': _tpl, ...rest } = GAME;
    const game = {
      ...rest,
      'game/st013/st013_p.lz': NAOMI_FILES['st1_p.lz'],
      'game/st013/st013.lz': NAOMI_FILES['st1.lz'],
    };
    expect((await write(await edited(undefined, {}, game), game)).paths).toEqual([STAGE_PATH]);
    const { models, after } = await write(await edited(({ FLOOR }) => FLOOR.translation.fill(1), {}, game), game);
    expect([models[0], readTpl(after['game/st013/st013.tpl']).entries.length]).toEqual(['FLOOR', 4]);
  });

  test('does not grow when it is written again and again', async () => {
    let game = GAME;
    const sizes = [];
    for (const shade of [10, 90, 170]) {
      const image = imageFromPixels(
        'paint.png',
        paint(8, 8, () => [shade, 0, 0, 255]),
      );
      const material = createMaterial('paint', { textures: { baseColor: createTexture(image) } });
      const scene = await edited((_, { roots }) => roots.push(cube(`Cube${shade}`, [0, 5, 0], {}, material)));
      const { after, models } = await write(scene, game);
      game = after;
      sizes.push([models.length, readTpl(game['game/st013/st013.tpl']).entries.filter(({ data }) => data).length]);
    }
    expect(sizes).toEqual([
      [6, 4],
      [6, 4],
      [6, 4],
    ]);
  });

  test('replaces its GMA on the disk with no --force, and nothing else', async () => {
    const scene = await edited((_, { roots }) => roots.push(cube('Cube', [14, 3, 5])));
    const folder = scratchFolder({ ...GAME, 'edited.glb': (await save(scene, 'edited.glb')).files[0].bytes });
    expect(relicmesh(folder, 'convert', 'edited.glb', '-o', STAGE_PATH).status).toBe(0);
    const disk = diskFiles(folder);
    const changed = [];
    for (const path of filesIn(folder))
      if (GAME[path] && Buffer.compare(await disk.read(path), GAME[path])) changed.push(path);
    expect([changed, filesIn(folder).length]).toEqual([[STAGE_PATH, GMA_PATH], Object.keys(GAME).length + 1]);
  });
});

test('a stage’s GMA that is written alone warns when the definition falls out of step', async () => {
  const files = memoryFiles(GAME);
  const messagesAfter = async (edit) => {
    const scene = await throughGlb((await load(GMA_PATH, { files })).scene);
    edit(scene.roots);
    const found = (await save(scene, GMA_PATH, { files })).diagnostics.find(({ code }) => code === 'STAGE_OUT_OF_STEP');
    return found && [found.message, ...found.others].join(' ');
  };
  expect(await messagesAfter((roots) => roots[2].translation.fill(1))).toBeUndefined();
  expect(await messagesAfter((roots) => roots[0].translation.fill(1))).toMatch(/"FLOOR" has a new shape/);
  expect(await messagesAfter((roots) => roots.splice(1, 1, cube('Cube', [0, 0, 0])))).toMatch(
    /"LIFT" is gone.*"Cube" will not be drawn/,
  );
});

describeWith(['corpus'], 'real stages', () => {
  const files = diskFiles();

  test.each(corpusFiles('monkey-ball', /STAGE\d+\.lz$/))(
    '%s comes back through a GLB byte for byte',
    async (name) => {
      const path = corpusPath('monkey-ball', name);
      const glb = (await convert(path, 'a.glb', { files })).files[0].bytes;
      const back = await convert(glb, path, { files });
      expect(readLz(back.files[0].bytes).content).toEqualBytes(readLz(corpusBytes('monkey-ball', name)).content);
      expect([back.files.length, back.diagnostics]).toEqual([1, []]);
    },
    SLOW,
  );

  test(
    'stage 13 has floors on a raised platform and a new cube',
    async () => {
      const path = corpusPath('monkey-ball', 'smb1/st013/STAGE013.lz');
      const scene = await throughGlb((await load(path, { files })).scene);
      nodesByName(scene).get('MOT_STG013_A').translation[1] += 2;
      nodesByName(scene).get('goal_blue').translation[0] += 3;
      scene.roots.push(cube('Cube', [8, 1, 15]));
      const [{ bytes }] = (await save(await asBlenderDoes(scene), path, { files })).files;
      const original = corpusBytes('monkey-ball', 'smb1/st013/STAGE013.lz');
      for (const [seconds, x] of [
        [0, -9.5],
        [5, 9.5],
      ]) {
        expect(playStage(original, seconds).floorUnder([x, 0.5, -4])).toBeCloseTo(0, 2);
        expect(playStage(bytes, seconds).floorUnder([x, 2.5, -4])).toBeCloseTo(2, 2);
        expect(playStage(bytes, seconds).floorUnder([x, 0.5, -4])).toBeUndefined();
      }
      expect([playStage(bytes).floorUnder([8, 2.5, 15]), ...playStage(bytes).goals[0]]).toBeNear([2, 3, 0, -35], 1e-3);
    },
    SLOW,
  );
});
