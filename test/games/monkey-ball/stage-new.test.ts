import { describe, expect, test } from 'vitest';
import { createRandom } from '../../../scripts/random.js';
import { load, save } from '../../../src/index.js';
import { FORMATS } from '../../../src/pipeline/table.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { ALL_FEATURES, FEATURE_NAMES } from '../../../src/scene/features.js';
import { createNode, createPrimitive, createScene } from '../../../src/scene/index.js';
import { countFeature } from '../../../src/scene/losses.js';
import { sceneWith } from '../../support/features.js';
import { codesOf, refusalOf, sourceOf } from '../../support/scenes.js';
import { GAME, STAGE_PATH } from './stage-fixtures.js';
import { BEFORE, cube, GMA_PATH, markers, SLOW, write } from './stage-support.js';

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
