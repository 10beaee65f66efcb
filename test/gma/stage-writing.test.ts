import { describe, expect, test } from 'vitest';
import { createRandom } from '../../scripts/random.js';
import { readGma, readLz, readStage, readTpl, writeStage } from '../../src/formats/gma/index.js';
import { FORMATS } from '../../src/formats/table.js';
import { convert, load, memoryFiles, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { ALL_FEATURES, FEATURE_NAMES } from '../../src/scene/features.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
} from '../../src/scene/index.js';
import { countFeature } from '../../src/scene/losses.js';
import { clipDuration, sampleChannel } from '../../src/scene/pose.js';
import { linearChannel } from '../../src/scene/shear.js';
import { allMeshes, allNodes, nodesByName } from '../../src/scene/traverse.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { sceneWith } from '../support/features.js';
import { corpusBytes, corpusFiles, corpusPath, describeWith } from '../support/outside.js';
import { codesOf, refusalOf, sourceOf } from '../support/scenes.js';
import { playStage } from './ball.js';
import { NAOMI_FILES, packed } from './game-fixtures.js';
import { GAME, STAGE, STAGE_PATH } from './stage-fixtures.js';
import { paint, throughGlb } from './support.js';

const GMA_PATH = 'game/st013/st013.gma';
const BEFORE = readStage(STAGE);
const SLOW = 120_000;

/** Blender's own: 2 × 2 × 2 about its origin. */
function cube(name: string, translation: number[], parts = {}, material = createMaterial('Material')) {
  const positions = Float32Array.from({ length: 24 }, (_, at) => ((Math.floor(at / 3) >> (at % 3)) & 1) * 2 - 1);
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  const indices = Uint32Array.from(quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => Number(quad[corner]))));
  const primitives = [createPrimitive(positions, indices, { material, uvs: [new Float32Array(16)] })];
  return createNode(name, { translation, mesh: { name, primitives }, ...parts });
}

/** As Blender exports what it has imported: nodes by name, triangles in another order, and a key for each 24th of a second. */
function asBlenderDoes(scene) {
  for (const nodes of [scene.roots, ...allNodes(scene).map(({ children }) => children)])
    nodes.sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const part of allMeshes(scene).flatMap(({ primitives }) => primitives)) {
    const { indices } = part;
    part.indices = indices.map((_, at) => indices[indices.length - 3 - (at - (at % 3)) + ((at + 1) % 3)]);
  }
  for (const clip of scene.clips) {
    const times = Float32Array.from({ length: Math.floor(clipDuration(clip) * 24) + 1 }, (_, frame) => frame / 24);
    clip.channels = clip.channels.map((keys) =>
      linearChannel(
        keys.node,
        keys.path,
        times,
        Array.from(times, (time) => sampleChannel(keys, time)),
      ),
    );
  }
  return throughGlb(scene);
}

async function write(scene, game = GAME, path = STAGE_PATH, options = {}) {
  const { files, diagnostics } = await save(scene, path, { files: memoryFiles(game), ...options });
  const after = { ...game, ...Object.fromEntries(files.map((file) => [file.path, file.bytes])) };
  const gma = after[path.replace(/STAGE(\d+).lz/, 'st$1.gma')];
  return {
    after,
    paths: files.map((file) => file.path),
    stage: readStage(readLz(files[0].bytes).content),
    at: (seconds = 0) => playStage(files[0].bytes, seconds),
    models: gma && readGma(gma).entries.map(({ name }) => name),
    warnings: codesOf(diagnostics.filter(({ severity }) => severity === 'warning')),
  };
}

/** `edit` gets the nodes by name, and the scene. */
async function edited(edit = (_nodes, _scene) => {}, options = {}, game = GAME) {
  const scene = await throughGlb((await load(STAGE_PATH, { files: memoryFiles(game), ...options })).scene);
  edit(Object.fromEntries(nodesByName(scene)), scene);
  return asBlenderDoes(scene);
}

const afterEdit = async (edit, options = {}) => write(await edited(edit, options));
const remove = (parent, ...nodes) =>
  parent.children.splice(0, Infinity, ...parent.children.filter((node) => !nodes.includes(node)));
const markers = () => [
  createNode('Start', { translation: [0, 2, 0] }),
  createNode('goal.001', { translation: [0, 1, -1] }),
];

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

describe('a plain scene', () => {
  test('with a start and a goal is a new stage, in which each thing with keys moves', async () => {
    const mill = cube('start_mill', [10, 0, 0], {
      scale: [4, 1, 1],
      children: [createNode('banana', { translation: [1, 2, 0] })],
    });
    const turns = [0, 1, 2, 3, 4].map((quarter) => [
      0,
      Math.sin((quarter * Math.PI) / 4),
      0,
      Math.cos((quarter * Math.PI) / 4),
    ]);
    const clips = [
      { name: 'Action', channels: [linearChannel(mill, 'rotation', Float32Array.of(0, 1, 2, 3, 4), turns)] },
    ];
    const roots = [...markers(), cube('Floor', [0, 0, 0], { scale: [-3, 1, 3] }), mill];
    const { stage, at, paths, warnings } = await write(createScene('mine', { roots, clips }), {});
    expect([paths, warnings]).toEqual([[STAGE_PATH, GMA_PATH, 'game/st013/st013.tpl'], []]);
    expect(stage).toMatchObject({
      lastSecond: 4,
      fallOutY: expect.closeTo(-4),
      groups: [{ goals: [{ flags: 0x4200 }] }, {}],
    });
    expect(stage.groups[1].keys.map((keys) => keys.map(({ value }) => Math.round(value)))).toEqual([
      [],
      [0, 360],
      [],
      [],
      [],
      [],
    ]);
    expect([...at().start, ...at(1).bananas[0]]).toBeNear([0, 2, 0, 10, 2, -4], 1e-3);
    expect([at().floorUnder([2, 1.5, 2]), at(1).floorUnder([10, 1.5, 3]), at(0).floorUnder([10, 1.5, 3])]).toEqual([
      expect.closeTo(1),
      expect.closeTo(1),
      undefined,
    ]);
  });

  test('keeps the sky and the goal of the stage that it replaces, and none of its parts', async () => {
    const scene = createScene('mine', { roots: [...markers(), cube('Floor', [0, 0, 0])] });
    const { stage, models } = await write(scene);
    expect([stage.fixedScenery, stage.groups.length, models.filter(Boolean)]).toEqual([
      BEFORE.fixedScenery,
      1,
      ['MIRROR', 'OWN_GOAL_G2', 'Floor'],
    ]);
    expect((await write(scene, GAME, STAGE_PATH, { scenery: false })).stage.fixedScenery).toEqual([]);
  });

  test('is solid wherever it is drawn, at any slope and in every cell', async () => {
    const random = createRandom(18);
    const heightAt = (x, z) => 3 * Math.sin(x / 9) + z / 3;
    const corners = Array.from({ length: 40 }, (_, i) => {
      const x = (i % 8) * 12 + random();
      const z = (i >> 3) * 12;
      return [
        [x, z],
        [x + 9 * random(), z + 9],
        [x + 10, z + 3 * random()],
      ].map(([u, v]) => [u, heightAt(u, v), v]);
    });
    const primitives = [createPrimitive(Float32Array.from(corners.flat(2)), Uint32Array.from(corners.flat().keys()))];
    const played = (
      await write(
        createScene('a', { roots: [...markers(), createNode('Hills', { mesh: { name: '', primitives } })] }),
        {},
      )
    ).at();
    for (const triangle of corners) {
      for (const near of triangle) {
        const [x, y, z] = near.map(
          (value, axis) => 0.7 * value + 0.1 * (triangle[0][axis] + triangle[1][axis] + triangle[2][axis]),
        );
        expect(Math.abs(played.floorUnder([x, y + 0.5, z]) - y)).toBeLessThan(0.15);
      }
    }
  });

  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
  const strip = (count) => [
    createPrimitive(
      Float32Array.from(many(count * 9, (at) => (at * at) % 97)),
      Uint32Array.from(many(count * 3, (i) => i)),
    ),
  ];
  test.each([
    ['8 goals', () => many(8, () => createNode('goal'))],
    ['256 bananas', () => many(257, () => createNode('banana'))],
    ['128 objects', () => many(127, (i) => createNode(i % 2 ? 'bumper' : 'jamabar'))],
    ['128 parts', () => many(129, (i) => cube('Cube', [i, 0, 0]))],
    ['72 groups', () => many(73, (i) => createNode(`stage_group_${i}`))],
    ['32,768 collision triangles', () => [createNode('Big', { mesh: { name: '', primitives: strip(32_769) } })]],
    ['3,145,728 bytes', () => [createNode('Big', { mesh: { name: '', primitives: strip(22_000) } })]],
  ])(
    'with more than %s is refused, and told so',
    async (limit, nodes) => {
      const refusal = await refusalOf(() => save(createScene('a', { roots: [...markers(), ...nodes()] }), STAGE_PATH));
      expect(refusal).toMatchObject({
        code: 'STAGE_GAME_LIMIT',
        message: expect.stringContaining(`room for ${limit}`),
      });
    },
    SLOW,
  );

  test.each([0, 1])('that lacks marker %i is refused', async (lacking) => {
    const roots = markers().toSpliced(lacking, 1);
    expect((await refusalOf(() => save(createScene('a', { roots }), STAGE_PATH))).message).toContain(
      lacking ? '"goal"' : '"start"',
    );
  });

  const { holds } = FORMATS.find(({ id }) => id === 'stage');
  test.each(ALL_FEATURES)('keeps the feature %s if the row holds it, and otherwise reports it', async (feature) => {
    const scene = sceneWith(feature);
    const roots = feature === 'hiddenAtRest' ? [createNode('scenery', { children: scene.roots })] : scene.roots;
    const { files, diagnostics } = await save({ ...scene, roots: [...roots, ...markers()] }, STAGE_PATH);
    const back = (await load(STAGE_PATH, { files: sourceOf(files), helpers: feature === 'helpers' })).scene;
    const isReported = JSON.stringify(diagnostics).includes(`cannot hold ${FEATURE_NAMES[feature]} (`);
    if (holds.includes(feature)) expect([countFeature(back, feature) > 0, isReported]).toEqual([true, false]);
    else
      expect(isReported || codesOf(diagnostics).includes('GMA_ALPHA_CUT') || countFeature(back, feature) > 0).toBe(
        true,
      );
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
