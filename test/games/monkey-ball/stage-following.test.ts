import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readGma } from '../../../src/formats/gma/index.js';
import { cornersOf } from '../../../src/games/monkey-ball/stage/rules/collision.js';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { createNode, createPrimitive, createScene } from '../../../src/scene/index.js';
import { nodesByName } from '../../../src/scene/traverse.js';
import { relicmesh, scratchFolder } from '../../support/command.js';
import { NAOMI_FILES, packed } from './game-fixtures.js';
import { GAME, STAGE, STAGE_PATH } from './stage-fixtures.js';
import { cube, edited, GMA_PATH, markers, remove, write } from './stage-support.js';

/** A node whose mesh has these quads, each with vertices of its own. */
function quads(name, ...all) {
  const indices = Uint32Array.from(all.flatMap((_, quad) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner)));
  return createNode(name, { mesh: { name, primitives: [createPrimitive(Float32Array.from(all.flat(2)), indices)] } });
}
const floor = (from, to, y = 0) => [
  [from, y, 0],
  [from, y, 4],
  [to, y, 4],
  [to, y, 0],
];
const wall = (height) => [
  [0, 0, 0],
  [4, 0, 0],
  [4, height, 0],
  [0, height, 0],
];
const gameOf = async (...nodes) => (await write(createScene('a', { roots: [...markers(), ...nodes] }), {})).after;

// ROAD is drawn finer than its collision, and has a sign above it that is not solid. A wall and a floor are invisible.
// LEFT and RIGHT share one quad of collision.
const game = await gameOf(
  quads('ROAD', floor(0, 2), floor(2, 4), floor(0, 4, 6)),
  quads('PAINT', floor(1, 2, 0.01)),
  quads('TREE', floor(0, 4, 3)),
  quads('LEFT', floor(20, 22)),
  quads('RIGHT', floor(22, 26)),
  quads('collision', floor(0, 4), wall(5), floor(10, 14), floor(20, 26)),
);
const before = (await write(await edited(undefined, {}, game), game)).stage.groups[0].triangles;
const after = async (edit, options = {}) => write(await edited(edit, options, game), game);
const INVISIBLE = before.slice(2, 6);

/** At which of some heights there is a floor, for each x. */
const floorsOf = ({ at }, ...xs) =>
  xs.map((x) => [0, 1, 3, 4, 6, 7].filter((y) => Math.abs(at().floorUnder([x, y + 0.4, 1]) - y) < 0.01));

function moveVertices({ mesh }, move) {
  for (const { positions } of mesh.primitives)
    for (let at = 0; at < positions.length; at += 3) positions.set(move([...positions.subarray(at, at + 3)]), at);
}

describe('a stage’s collision', () => {
  test('stays when parts that are not solid are moved, reshaped, copied or deleted', async () => {
    const { stage } = await after(({ stage_group_0: group, TREE, PAINT }) => {
      TREE.translation[1] += 0.01;
      moveVertices(TREE, ([x, y, z]) => [x, y + x * z, z]);
      group.children.push({ ...TREE, name: 'TREE.001', translation: [9, 0, 0] });
      remove(group, PAINT);
    });
    expect(stage.groups[0].triangles).toEqual(before);
  });

  test.each([
    ['moved', ({ ROAD }) => ROAD.translation.splice(1, 1, 1), [1]],
    ['mirrored', ({ ROAD }) => Object.assign(ROAD, { translation: [4, 1, 0], scale: [-1, 1, 1] }), [1]],
    ['moved with its transform applied', ({ ROAD }) => moveVertices(ROAD, ([x, y, z]) => [x, y + 1, z]), [1]],
    ['deleted', ({ stage_group_0, ROAD }) => remove(stage_group_0, ROAD), []],
    ['renamed as not solid', ({ ROAD }) => Object.assign(ROAD, { name: 'ROAD_nocoli' }), []],
    ['copied', ({ ROAD }, { roots }) => roots.push({ ...ROAD, name: 'ROAD.001', translation: [0, 1, 0] }), [0, 1]],
  ])('follows a part that is %s, and keeps what is invisible', async (_, edit, heights) => {
    for (const options of [{}, { helpers: false }]) {
      const result = await after(edit, options);
      const { triangles } = result.stage.groups[0];
      expect([floorsOf(result, 1, 3), triangles.length]).toEqual([[heights, heights], 6 + 2 * heights.length]);
      expect(triangles).toEqual(expect.arrayContaining(INVISIBLE));
    }
  });

  test('changes only where a part is reshaped, and what was not solid of it stays so', async () => {
    const result = await after(({ ROAD }) => moveVertices(ROAD, ([x, y, z]) => [x === 4 ? 8 : x, y, z]));
    expect(floorsOf(result, 1, 3, 7, 9, 11)).toEqual([[0], [0], [0], [], [0]]);
    expect(result.stage.groups[0].triangles).toEqual(expect.arrayContaining(before.slice(2)));
  });

  test('is cut up where it runs across a part that moves and one that stays', async () => {
    const result = await after(({ LEFT }) => LEFT.translation.splice(1, 1, 1));
    expect(floorsOf(result, 20.5, 21.5, 22.5, 25.5)).toEqual([[1], [1], [0], [0]]);
  });

  test('goes along into the group of a part that gets keys', async () => {
    const { stage } = await after(({ ROAD }, { clips }) => {
      const path = [
        [0, 0, 0],
        [0, 4, 0],
      ];
      clips.push({ name: 'Action', channels: [linearChannel(ROAD, 'translation', Float32Array.of(0, 2), path)] });
    });
    expect(stage.groups.map(({ triangles }) => triangles)).toEqual([before.slice(2), before.slice(0, 2)]);
  });

  test('takes along the triangles that simplify a part’s edge', async () => {
    const rim = [
      [0, 0, 0],
      [4, 0, 0],
      [4, 0.25, 0],
      [0, 0.25, 0],
    ];
    const own = await gameOf(quads('ROAD', floor(0, 4)), quads('collision', floor(0, 4), rim));
    const { stage } = await write(await edited(({ ROAD }) => ROAD.translation.splice(1, 1, 3), {}, own), own);
    const lowest = stage.groups[0].triangles.map((each) => Math.min(...cornersOf(each).map(([, y]) => y)));
    expect(lowest).toBeNear([3, 3, 3, 3], 1e-3);
  });

  test('gains a new part and a new mesh named collision, but no part named NOCOLI', async () => {
    const added = [cube('Cube', [40, 0, 1]), cube('Bush_NOCOLI', [50, 0, 1]), quads('collision.001', floor(60, 64))];
    expect(floorsOf(await after((_, { roots }) => roots.push(...added)), 40, 50, 61)).toEqual([[1], [], [0]]);
  });

  test('follows a part although the helper was edited elsewhere', async () => {
    const result = await after(({ ROAD, collision_0 }) => {
      ROAD.translation[1] += 1;
      moveVertices(collision_0, ([x, y, z]) => [x, x > 9 && x < 15 ? 3 : y, z]);
    });
    expect(floorsOf(result, 1, 11)).toEqual([[1], [3]]);
  });

  test('is the same when a scene is written again over what it changed', async () => {
    const scene = await edited(({ stage_group_0, ROAD }) => remove(stage_group_0, ROAD), {}, game);
    const first = await write(scene, game);
    const second = await write(scene, first.after);
    expect([second.stage, second.warnings]).toEqual([first.stage, []]);
  });

  test('follows by the GMA for a scene that carries no meshes, and says when that has changed too', async () => {
    const scene = await edited(({ stage_group_0, ROAD }) => remove(stage_group_0, ROAD), {}, game);
    scene.extras.stage.meshes = undefined;
    const first = await write(scene, game);
    expect([first.stage.groups[0].triangles, first.warnings]).toEqual([before.slice(2), []]);
    expect((await write(scene, first.after)).warnings).toEqual(['STAGE_SHAPE_UNKNOWN']);
  });
});

describe('vertex colours', async () => {
  const painted = quads('ROAD', floor(0, 2), floor(2, 4), floor(4, 6), floor(6, 8));
  const [part] = painted.mesh.primitives;
  part.colors = [Float32Array.from({ length: 64 }, (_, at) => (at % 4 === 3 ? 1 : ((at * 7) % 64) / 64))];
  const own = await gameOf(painted);

  /** Blender 3.4 gives vertex n the colour of corner n. */
  function shuffle({ primitives: [part] }) {
    const [colors] = part.colors;
    part.colors = [colors.map((_, at) => colors[part.indices[at >> 2] * 4 + (at % 4)])];
  }
  const cornerColors = async (files) => {
    const { scene } = await load(STAGE_PATH, { files: memoryFiles(files) });
    const [{ positions, colors, indices }] = nodesByName(scene).get('ROAD').mesh.primitives;
    return new Set(
      Array.from(indices, (v) => `${positions[3 * v]} ${positions[3 * v + 2]} ${colors[0].subarray(4 * v, 4 * v + 4)}`),
    );
  };
  const afterColors = async (edit) => write(await edited(({ ROAD }) => edit(ROAD), {}, own), own);

  test('that Blender only shuffled change no file, and come back on a moved part', async () => {
    const { paths, warnings } = await afterColors(({ mesh }) => shuffle(mesh));
    expect([paths, warnings]).toEqual([[STAGE_PATH], []]);
    const moved = await afterColors((node) => {
      shuffle(node.mesh);
      node.translation[1] += 1;
    });
    expect([moved.paths.length, await cornerColors(moved.after)]).toEqual([2, await cornerColors(own)]);
  });

  test('come back on the stage’s own goal model', async () => {
    const paint = ({ goal_green: { mesh } }) =>
      Object.assign(mesh.primitives[0], { colors: [part.colors[0].slice(0, 16)] });
    const { after } = await write(await edited(paint));
    const scene = await edited(({ goal_green }) => shuffle(goal_green.mesh), {}, after);
    expect((await write(scene, after)).paths).toEqual([STAGE_PATH]);
  });

  test('come back on a part that has lost faces', async () => {
    const { after } = await afterColors(({ mesh }) => {
      mesh.primitives[0].indices = mesh.primitives[0].indices.slice(6);
      shuffle(mesh);
    });
    const all = await cornerColors(own);
    const left = [...(await cornerColors(after))];
    expect([left.length, left.filter((corner) => !all.has(corner))]).toEqual([12, []]);
  });

  test('that were painted are written, though with a colour that the mesh had', async () => {
    const { paths } = await afterColors(({ mesh }) => mesh.primitives[0].colors[0].copyWithin(0, 20, 24));
    expect(paths).toEqual([STAGE_PATH, GMA_PATH]);
  });
});

describe('the files of a stage', () => {
  test('keep their bytes when it is unedited, however they were packed and laid out', async () => {
    const { [GMA_PATH]: gma, ...rest } = GAME;
    const padded = packed(Uint8Array.from([...STAGE, 0, 0, 0, 0, 0]));
    const files = { ...rest, [`${GMA_PATH}.lz`]: packed(gma), [STAGE_PATH]: padded };
    const { after, paths } = await write(await edited(undefined, {}, files), files);
    expect(paths).toEqual([STAGE_PATH]);
    expect(after[STAGE_PATH]).toEqualBytes(padded);
  });

  test('are replaced by those of another stage only with --force', async () => {
    const other = (
      await write(createScene('b', { roots: [...markers(), cube('Cube', [0, 0, 0])] }), {}, 'game/st014/STAGE014.lz')
    ).after;
    const { scene } = await load('game/st014/STAGE014.lz', { files: memoryFiles(other) });
    const folder = scratchFolder({ ...GAME, ...other, 'b.glb': (await save(scene, 'b.glb')).files[0].bytes });
    const bytesAt = (path) => readFileSync(join(folder, path));
    for (const input of ['b.glb', 'game/st014/STAGE014.lz']) {
      expect(relicmesh(folder, 'convert', input, '-o', STAGE_PATH).stderr).toContain('OUTPUT_EXISTS');
      for (const path of [STAGE_PATH, GMA_PATH]) expect(bytesAt(path)).toEqualBytes(GAME[path]);
    }
    expect(relicmesh(folder, 'convert', 'b.glb', '-o', STAGE_PATH, '--force').status).toBe(0);
    expect(bytesAt(GMA_PATH)).toEqualBytes(other['game/st014/st014.gma']);
  });

  test('get NaomiLib models as a GMA where the game would draw the GMA that is there', async () => {
    const files = memoryFiles({
      ...GAME,
      'game/st014/STAGE014.lz': GAME[STAGE_PATH],
      'game/st014/st014_p.lz': NAOMI_FILES['st1_p.lz'],
      'game/st014/st014.lz': NAOMI_FILES['st1.lz'],
    });
    const written = (await convert('game/st014/STAGE014.lz', STAGE_PATH, { files })).files;
    const { bytes, attached } = written.find(({ path }) => path === GMA_PATH);
    const names = readGma(bytes).entries.map(({ name }) => name);
    expect([names.includes('FLOOR'), names.includes('LIFT'), attached]).toEqual([true, false, false]);
  });

  test('get a warning under a number that the game treats specially, unless the stage had it', async () => {
    const path = 'game/st092/STAGE092.lz';
    const { warnings, after } = await write(await edited(undefined, {}, game), game, path);
    const { scene } = await load(path, { files: memoryFiles(after) });
    expect([warnings, (await write(scene, after, path)).warnings]).toEqual([['STAGE_SPECIAL_NUMBER'], []]);
  });
});
