import { describe, expect, test } from 'vitest';
import { readAni, readPkmdl, writeAni, writePkmdl } from '../../../src/formats/painkiller/index.js';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { linearChannel } from '../../../src/scene/animation/shear.js';
import { createNode } from '../../../src/scene/create.js';
import { buildInfluences } from '../../../src/scene/geometry/influences.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { ani, body, bone, bytes, IDENTITY, pkmdl, SQUARE, skin, str, translation } from './fixtures.js';
import { loadFrom, materialOf, meshNode, nodeNamed, pathsOf, sceneWith, square, throughGlb } from './helpers.js';

const BONES = [
  bone('ROOOT', IDENTITY, 2),
  bone('spine', translation(0, 1, 0), 1),
  bone('head', translation(0, 1, 0), 0),
  bone('tail', translation(0, 0, -1), 0),
];
const mesh = (weights: Uint8Array) =>
  bytes(str('monster_2sided'), body({ runs: [['Models/Skin.tga', 0, 2]], list: SQUARE.counterClockwise }), weights);
const MESH = mesh(
  skin(
    [[0, 1]],
    [[0, 1]],
    [
      [2, 0.75],
      [0, 0.25],
    ],
    [[2, 1]],
  ),
);
const MODEL = pkmdl(BONES, [MESH]);
// The spine grows by 4 in a tenth of a second, and the keys start late.
const STRETCH = ani(0.15, {
  spine: [
    [5, translation(0, 1, 0)],
    [5.05, translation(0, 3, 0)],
    [5.1, translation(0, 5, 0)],
  ],
});
const FILES = { 'Models/hero.pkmdl': MODEL, 'Models/HERO.stretch.ani': STRETCH };
const modelIn = (file: Uint8Array) => readPkmdl(file).objects[0].content;

/** The scene of a scene's PKMDL and its clips. */
async function writtenAndRead(scene) {
  const { files, diagnostics } = await save(scene, 'a.pkmdl');
  return { ...(await load('a.pkmdl', { files: sourceOf(files) })), files, codes: codesOf(diagnostics) };
}

describe('the documents', () => {
  test('have the bones, weights and keys, and are written back byte for byte', () => {
    const { bones, meshes } = modelIn(MODEL);
    expect(bones.map(({ name, childCount, matrix }) => [name, childCount, matrix[13]])).toEqual([
      ['ROOOT', 2, 0],
      ['spine', 1, 1],
      ['head', 0, 1],
      ['tail', 0, 0],
    ]);
    expect(Object.values(meshes[0].skin).map((values) => [...values])).toEqual([
      [1, 1, 2, 1],
      [0, 0, 2, 0, 2],
      [1, 1, 0.75, 0.25, 1],
    ]);
    const { duration, tracks } = readAni(STRETCH);
    expect([duration, ...tracks[0].times, tracks[0].matrices[16 + 13]]).toBeNear([0.15, 5, 5.05, 5.1, 3]);
    expect(writePkmdl(structuredClone(readPkmdl(MODEL)))).toEqualBytes(MODEL);
    expect(writeAni(structuredClone(readAni(STRETCH)))).toEqualBytes(STRETCH);
  });

  test('are refused when they are cut short anywhere', async () => {
    for (const [file, read] of [
      [MODEL, readPkmdl],
      [STRETCH, readAni],
    ] as const) {
      for (let size = 0; size < file.length; size++) {
        expect((await refusalOf(() => read(file.subarray(0, size)))).place.offset).toBeLessThanOrEqual(size);
      }
    }
  });
});

describe('the scene', () => {
  test('has the tree of bones, the triangles as stored, and the clips beside the model', async () => {
    const { scene } = await loadFrom(FILES);
    const childrenOf = (name: string) => nodeNamed(scene, name).children.map((child) => child.name);
    expect([childrenOf('ROOOT'), childrenOf('spine')]).toEqual([['spine', 'tail'], ['head']]);
    expect([...nodeNamed(scene, 'monster_2sided').mesh.primitives[0].indices]).toEqual(SQUARE.counterClockwise);
    expect(materialOf(scene, 'monster_2sided')).toMatchObject({ doubleSided: true, alphaMode: 'opaque' });
    expect(scene.clips.map(({ name }) => name)).toEqual(['stretch']);
    expect(measureScene(scene).box).toBeNear([0, 0, 0, 2, 2, 0]);
    expect(measureScene(scene, 0.05).box).toBeNear([0, 0, 0, 2, 4, 0], 1e-3);
  });

  test("passes over another model's clips, a damaged one and a track without a bone", async () => {
    const { scene, diagnostics } = await loadFrom({
      ...FILES,
      'Models/hero.big.pkmdl': MODEL,
      'Models/hero.big.walk.ani': STRETCH,
      'Models/heroine.walk.ani': STRETCH,
      'Models/hero.broken.ani': STRETCH.subarray(0, 50),
      'Models/hero.idle.2.ani': ani(1, { head: [[0, IDENTITY]], wing: [[0, IDENTITY]] }),
    });
    expect(scene.clips.map(({ name }) => name)).toEqual(['stretch', 'idle.2']);
    expect(codesOf(diagnostics)).toEqual(['PK_NEIGHBOUR_UNREADABLE', 'TEXTURE_MISSING', 'CLIP_TARGET_MISSING']);
  });

  test('of a clip is its model, or bare nodes that can be added to one', async () => {
    expect(measureScene((await loadFrom(FILES, 'Models/HERO.stretch.ani')).scene, 0.1).box[4]).toBeCloseTo(6);
    const { scene } = await loadFrom({ 'a.pkmdl': MODEL, 'clips/b.grow.ani': STRETCH }, 'a.pkmdl', {
      animations: ['clips/b.grow.ani'],
    });
    expect([scene.clips[0].name, measureScene(scene, 0.1).box[4]]).toEqual(['grow', expect.closeTo(6)]);
  });

  test('leaves out weights of bones that are not there', async () => {
    const { scene, diagnostics } = await loadFrom({ 'a.pkmdl': pkmdl(BONES, [mesh(skin([[9, 1]]))]) });
    expect(codesOf(diagnostics)).toContain('PK_WEIGHTS_MISFIT');
    expect(measureScene(scene).area).toBe(4);
  });

  test('is refused when the bones nest too deeply', async () => {
    const options = { limits: { maxDepth: 2 } };
    expect((await refusalOf(() => loadFrom(FILES, undefined, options))).code).toBe('LIMIT_EXCEEDED');
  });
});

describe('through a GLB', () => {
  test('a model comes back as it was, and a clip gets a key for every bone and frame', async () => {
    const { files } = await throughGlb(FILES, 'out/hero.pkmdl');
    expect(pathsOf(files)).toEqual(['out/hero.pkmdl', 'out/hero.stretch.ani']);
    expect(files[0].bytes).toEqualBytes(MODEL);
    const { duration, tracks } = readAni(files[1].bytes);
    expect(tracks.map((track) => track.bone)).toEqual(['ROOOT', 'spine', 'head', 'tail']);
    expect([duration, ...tracks[3].times, ...tracks[1].matrices.subarray(32)]).toBeNear([
      0.15,
      0,
      0.05,
      0.1,
      ...translation(0, 5, 0),
    ]);
  });

  test('nine weights on a vertex survive', async () => {
    const nine = Array.from({ length: 9 }, (_, index) => [index, (9 - index) / 45]);
    const bones = nine.map(([index]) => bone(`b${index}`, IDENTITY, index < 8 ? 1 : 0));
    const { files } = await throughGlb({ 'a.pkmdl': pkmdl(bones, [mesh(skin(nine, [[0, 1]], [[0, 1]], [[0, 1]]))]) });
    expect(modelIn(files[0].bytes).meshes[0].skin.weights).toBeNear([...nine.map(([, weight]) => weight), 1, 1, 1]);
  });

  test('sheared bones and keys survive, also without a mesh', async () => {
    const sheared = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1];
    const model = pkmdl([bone('ROOOT', IDENTITY, 1), bone('spine', sheared, 0)], []);
    const { files } = await throughGlb({ 'a.pkmdl': model, 'a.lean.ani': ani(1, { ROOOT: [[0, sheared]] }) });
    const { bones } = modelIn(files[0].bytes);
    expect(bones.map(({ name }) => name)).toEqual(['ROOOT', 'spine']);
    expect(bones[1].matrix).toBeNear(sheared);
    expect(readAni(files[1].bytes).tracks[0].matrices).toBeNear(sheared);
  });

  test('one clip can be written alone', async () => {
    const files = { ...FILES, 'Models/hero.idle.ani': ani(1, { head: [[0, IDENTITY]] }) };
    const result = await throughGlb(files, 'out/hero.idle.ani');
    expect(readAni(result.files[0].bytes).tracks[2].matrices).toBeNear(IDENTITY);
    expect(codesOf(result.diagnostics)).toEqual(['FEATURE_DROPPED']);
    const still = memoryFiles({ 'a.pkmdl': MODEL });
    expect((await refusalOf(() => convert('a.pkmdl', 'a.ani', { files: still }))).code).toBe('PK_NO_CLIP');
  });
});

describe('from other scenes', () => {
  const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
  const turning = (node) => ({
    name: 'a/turn',
    channels: [linearChannel(node, 'rotation', Float32Array.of(0, 1), [[0, 0, 0, 1], QUARTER_TURN])],
  });

  function expectSameMotion(scene, expected) {
    for (const time of [0, 0.5, 1]) {
      const [got, wanted] = [scene, expected].map((one) => measureScene(one, time));
      expect([...got.box, got.area, got.volume]).toBeNear([...wanted.box, wanted.area, wanted.volume], 1e-4);
    }
  }

  test('rigid parts move with bones of their own, and the rest stays still', async () => {
    const arm = meshNode('arm', [square()], { translation: [3, 0, 1] });
    const source = {
      ...sceneWith(meshNode('base'), createNode('mirror', { scale: [-2, 1, 1], children: [arm] })),
      clips: [turning(arm)],
    };
    const { scene, files, codes } = await writtenAndRead(source);
    expect(modelIn(files[0].bytes).bones.map(({ name }) => name)).toEqual(['ROOOT', 'arm']);
    expect([files[1].path, readAni(files[1].bytes).tracks[0].times.length]).toEqual(['a.a_turn.ani', 31]);
    expect(codes).toEqual(['PK_BONES_ADDED', 'PK_KEYS_RESAMPLED', 'PK_NAME_CHANGED']);
    expectSameMotion(scene, source);
  });

  test('a skin that rests in another pose than it was bound in moves as it did', async () => {
    const tip = createNode('tip', { translation: [0, 1, 0], rotation: QUARTER_TURN });
    const hip = createNode('hip', { children: [tip] });
    const influences = buildInfluences(4, (add) => {
      for (let at = 0; at < 8; at++) add(at >> 1, at & 1, 0.5);
    });
    const rig = { name: 'rig', joints: [hip, tip], inverseBindMatrices: [IDENTITY, translation(0, -1, 0)] };
    const roots = [
      createNode('Armature', { scale: [3, 3, 3], children: [hip] }),
      meshNode('body', [square({ influences })], { skin: rig }),
    ];
    const source = { ...sceneWith(...roots), clips: [turning(tip)] };
    const { scene, files, codes } = await writtenAndRead(source);
    expect(modelIn(files[0].bytes).bones.map(({ name }) => name)).toEqual(['ROOOT', 'hip', 'tip']);
    expect(codes).toContain('PK_BIND_POSE_USED');
    expectSameMotion(scene, source);
  });

  test('a bone with more than 255 children gets bones in between', async () => {
    const children = Array.from({ length: 300 }, (_, index) => createNode(`leaf${index}`));
    const { files } = await writtenAndRead(sceneWith(createNode('root', { children })));
    expect(
      modelIn(files[0].bytes)
        .bones.map(({ childCount }) => childCount)
        .filter(Boolean),
    ).toEqual([1, 2, 255, 45]);
  });
});
