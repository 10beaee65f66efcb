import { describe, expect, test } from 'vitest';
import { readLz } from '../../../src/formats/gma/index.js';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { diskFiles } from '../../../src/node/index.js';
import { clipDuration, poseAt } from '../../../src/scene/animation/pose.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { worldMatrices } from '../../../src/scene/traverse.js';
import { BIG, GMA } from '../../formats/gma/fixtures.js';
import { expectValidGlb } from '../../support/gltf.js';
import { corpusJson, corpusPath, describeWith } from '../../support/outside.js';
import { codesOf, refusalOf } from '../../support/scenes.js';
import { MONKEY_FILES, packed } from './game-fixtures.js';

const PATH = 'ape/gor_l.gma';
const filesWith = (changes) =>
  memoryFiles(Object.entries({ ...MONKEY_FILES, ...changes }).filter(([, bytes]) => bytes));
const loadMonkey = (options = {}, changes = {}) =>
  load(PATH, { files: filesWith(changes), character: true, ...options });
const clipNames = async (motions) =>
  (await loadMonkey({ character: undefined, motions })).scene.clips.map(({ name }) => name);

function posed(scene, seconds: number, clip = scene.clips[0]) {
  const worlds = worldMatrices(scene, poseAt(clip, seconds));
  const joints = Object.fromEntries([...worlds].map(([{ name }, matrix]) => [name, matrix.slice(12, 15)]));
  const firstVertices = flattenScene(scene, worlds).map(({ node, primitives }) => [node.name, primitives[0].positions]);
  return { joints, vertices: Object.fromEntries(firstVertices) };
}

describe('a monkey', () => {
  test('is its finest parts on one skin, with its own body motions as clips', async () => {
    const { scene, diagnostics } = await loadMonkey();
    const parts = scene.roots.filter(({ mesh }) => mesh);
    expect(parts.map(({ mesh }) => mesh.name).join(' ')).toBe('GOR_1000_c_hara FACE EYE EAR_L EAR_R HAND_L HAND_R');
    expect([new Set(parts.map(({ skin }) => skin)).size, parts[0].mesh.primitives[0].indices.length]).toEqual([1, 6]);
    expect(scene.clips.map((clip) => [clip.name, clip.frameRate])).toEqual([
      ['GOR_STRIDE', 60],
      ['GOR_STAND', 60],
    ]);
    expect([scene.clips.map(clipDuration), diagnostics]).toEqual([[1, Math.fround(1 / 60)], []]);
    await expectValidGlb((await save(scene, 'a.glb')).files[0].bytes);
  });

  test('rests as its body is stored', async () => {
    const [{ primitives }] = flattenScene((await loadMonkey()).scene);
    expect([...primitives[0].positions.subarray(0, 3)]).toBeNear([10, 1, 0]);
  });

  test('bends its limbs to their targets, and stretches those that cannot reach', async () => {
    const { joints } = posed((await loadMonkey()).scene, 0);
    expect(joints.head).toBeNear([0, 1, 0]);
    expect([...joints.forearm_L, ...joints.hand_L]).toBeNear([1.8, -1.4, -1, 5, 1, -1]);
    expect([...joints.shin_R, ...joints.foot_R]).toBeNear([2.4, -2.8, 1, 0, -6, 1]);
    expect(joints.hand_R).toBeNear([7, 1, 1]);
  });

  test('carries its ears and hands, and turns its feet and toes further than their joints', async () => {
    const { vertices } = posed((await loadMonkey()).scene, 0);
    const vertex = (name: string, number = 0) => [...vertices[name].subarray(3 * number, 3 * number + 3)];
    expect([...vertex('EAR_L'), ...vertex('EAR_R')]).toBeNear([-0.19, 1, 0.15, 0.19, 1, 0.15]);
    expect(vertex('HAND_L')).toBeNear([5, 1, -1]);
    const shin = Math.atan2(-3.2, -2.4);
    const along = (degrees: number, [x, y]: number[]) => {
      const angle = shin + (degrees * Math.PI) / 180;
      return [x + Math.cos(angle), y + Math.sin(angle), 1];
    };
    expect(vertex('GOR_1000_c_hara')).toBeNear(along(67, [0, -6]));
    expect(vertex('GOR_1000_c_hara', 3)).toBeNear(along(67 + 21.5, along(0, [0, -6])));
  });

  test('follows Hermite curves whose slopes are per 30 frames', async () => {
    const { scene } = await loadMonkey();
    expect([0, 0.5, 1].map((seconds) => posed(scene, seconds).joints.root[0])).toBeNear([0, 3.5, 6]);
  });

  test('is told by its body whatever the file is called', async () => {
    const { scene } = await load('mine.gma', { files: filesWith({ 'mine.gma': MONKEY_FILES[PATH] }), character: true });
    expect(scene.roots.at(-1).name).toBe('GonGon');
  });
});

test('motions are picked by name, in any case, with * for any text', async () => {
  expect(await clipNames('*stride')).toEqual(['GOR_STRIDE']);
  expect(await clipNames(['GOR_STAND', 'g*_S*'])).toEqual(['GOR_STAND', 'GOR_STRIDE']);
  expect(await clipNames('APE_STRIDE')).toEqual(['APE_STRIDE']);
  for (const name of ['GOR_ST', 'GOR_TE_FIST', 'GOR_STAND*D'])
    expect((await refusalOf(() => clipNames(name))).code).toBe('MONKEY_MOTION_NOT_FOUND');
});

test('without the option a note tells of it, and another file is converted as usual', async () => {
  expect(codesOf((await loadMonkey({ character: false })).diagnostics)).toEqual(['MONKEY_IN_PARTS']);
  const { scene, diagnostics } = await load(GMA, { character: true });
  expect([scene.roots.length, codesOf(diagnostics)]).toEqual([2, expect.arrayContaining(['MONKEY_UNKNOWN'])]);
});

test('a file that is missing or damaged is named', async () => {
  expect((await loadMonkey({}, { 'motdat.lz': null })).diagnostics).toMatchObject([
    { message: expect.stringMatching(/motdat.lz/) },
  ]);
  expect((await refusalOf(() => loadMonkey({}, { 'motskl.bin': null }))).code).toBe('MONKEY_SKELETON_MISSING');
  const circle = MONKEY_FILES['motskl.bin'].with(-1, 0);
  expect(await refusalOf(() => loadMonkey({}, { 'motskl.bin': circle }))).toMatchObject({
    code: 'MONKEY_DAMAGED',
    file: 'motskl.bin',
  });
});

test('motions that are too long for the limit are refused before they are worked out', async () => {
  const { content } = readLz(MONKEY_FILES['motdat.lz']);
  content.set(BIG.u16(65_535));
  const work = () => loadMonkey({ limits: { maxBytes: 2 ** 24 } }, { 'motdat.lz': packed(content) });
  expect((await refusalOf(work)).code).toBe('LIMIT_EXCEEDED');
});

test('an assembled monkey does not replace the parts, but may replace itself', async () => {
  const { scene } = await loadMonkey();
  expect((await refusalOf(() => save(scene, PATH, { files: filesWith({}) }))).code).toBe('MONKEY_ASSEMBLED');
  const write = (changes) => convert(PATH, 'out.gma', { files: filesWith(changes), character: true });
  const [{ bytes }] = (await write({})).files;
  expect((await write({ 'out.gma': bytes })).files[0].bytes).toEqualBytes(bytes);
});

describeWith(['corpus'], 'real monkeys', () => {
  const JOINTS = { 0: 'root', 5: 'head', 10: 'hand_L', 15: 'hand_R', 21: 'foot_R', 26: 'foot_L' };

  test.each(['smb1/ape/boy_h.gma.lz', 'smb1/ape/gor_h.gma.lz'])(
    'the joints of %s are where the game has them',
    async (name) => {
      const { motions } = corpusJson('monkey-ball/expected.json').monkeys[name];
      const options = { files: diskFiles(), motions: motions.map((motion) => motion.name) };
      const { scene } = await load(corpusPath('monkey-ball', name), options);
      for (const [clip, { poses }] of motions.entries()) {
        for (const { frame, joints } of poses) {
          const shown = posed(scene, (frame - 1) / 60, scene.clips[clip]).joints;
          for (const joint of Object.keys(joints))
            expect(Math.hypot(...shown[JOINTS[joint]].map((value, i) => value - joints[joint][i]))).toBeLessThan(0.002);
        }
      }
    },
  );
});
