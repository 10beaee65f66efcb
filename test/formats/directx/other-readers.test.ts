// What the readers of other programs need of a .x file.
import { describe, expect, test } from 'vitest';
import { readX } from '../../../src/formats/directx/index.js';
import { convert, load, save } from '../../../src/index.js';
import { createNode, createPrimitive, createScene } from '../../../src/scene/index.js';
import { measureDrawn } from '../../support/drawn.js';
import { quad } from '../../support/features.js';
import { useIrrlicht } from '../../support/irrlicht.js';
import { corpusBytes, corpusJson, describeWith } from '../../support/outside.js';
import { refusalOf } from '../../support/scenes.js';

const part = (name: string, primitive = quad(null)) => createNode(name, { mesh: { name, primitives: [primitive] } });

function twoClips(seconds = 1) {
  const node = part('door');
  const slide = (name: string, ...end: number[]) => ({
    name,
    channels: [
      {
        node,
        path: 'translation',
        interpolation: 'linear',
        times: Float32Array.of(0, seconds),
        values: Float32Array.of(0, 0, 0, ...end),
      },
    ],
  });
  return createScene('a', { roots: [node], clips: [slide('right', 4, 0, 0), slide('up', 0, 6, 0)] });
}

describe('binary .x', () => {
  const text = new TextEncoder().encode('xof 0302txt 0064\nMesh { 3; 0;0;0;, 1;0;0;, 0;1;0;; 1; 3;0,1,2;; }');
  const rewritten = async (bytes: Uint8Array, options: object) => (await convert(bytes, 'a.x', options)).files[0].bytes;

  test.each(['binary', 'bzip'])('from text that says 64 has 32-bit floats as %s', async (encoding) => {
    expect(readX(await rewritten(text, { encoding })).floatBits).toBe(32);
  });

  test('has 64-bit floats when asked, and keeps them', async () => {
    const wide = await rewritten(text, { encoding: 'binary', float: 64 });
    expect(readX(await rewritten(wide, { encoding: 'bzip' })).floatBits).toBe(64);
    expect(readX(await rewritten(text, {})).floatBits).toBe(64);
  });
});

test.each([
  ['shift-jis', 2],
  ['utf-8', 3],
])("a name in %s fits Blitz3D's 80 bytes, with its number", async (textEncoding, bytesEach) => {
  const scene = createScene('a', { roots: [part('猫'.repeat(60)), part('猫'.repeat(61))] });
  const { files } = await save(scene, 'a.x', { textEncoding, blitz3dSafe: true });
  const kept = '猫'.repeat(Math.floor(70 / bytesEach));
  const { roots } = (await load(files[0].bytes, { textEncoding })).scene;
  expect(roots.map(({ name }) => name)).toEqual([kept, `${kept}_2`]);
});

describe('irrlichtSafe', () => {
  test.each([
    [1, ['"right" is frames 0 to 30, at 30 a second.', '"up" is frames 31 to 61, at 30 a second.']],
    [7 / 24, ['"right" is frames 0 to 7, at 24 a second.', '"up" is frames 8 to 15, at 24 a second.']],
  ])('puts clips of %f s end to end, at a rate that has their keys', async (seconds, told) => {
    const { diagnostics } = await save(twoClips(seconds), 'a.x', { irrlichtSafe: true });
    const { message, others } = diagnostics.find(({ code }) => code === 'X_IRRLICHT_FRAMES');
    expect([message, ...others]).toEqual(told);
  });

  test('refuses the compressed encodings', async () => {
    const { code } = await refusalOf(() => save(twoClips(), 'a.x', { irrlichtSafe: true, encoding: 'bzip' }));
    expect(code).toBe('BAD_OPTION');
  });
});

describeWith(['irrlicht'], 'Irrlicht, given what irrlichtSafe writes', () => {
  const ask = useIrrlicht();
  const written = async (scene, options = {}) =>
    (await save(scene, 'a.x', { irrlichtSafe: true, ...options })).files[0];

  test.each(['text', 'binary'])('reaches the second clip, as %s', async (encoding) => {
    const file = await written(twoClips(), { encoding });
    expect(ask(file).frames).toBe(61);
    expect(ask(file, 15).bboxMin).toBeNear([2, 0, 0], 1e-4);
    expect(ask(file, 46).bboxMin).toBeNear([0, 3, 0], 1e-4);
  });

  test('draws the whole of a mesh with more than 65,535 vertices', async () => {
    const count = 66_000;
    const positions = new Float32Array(count * 3).map(
      (_, at) => [Math.floor(at / 6), Math.floor(at / 3) % 2, 0][at % 3],
    );
    const indices = new Uint32Array(count).map((_, at) => at);
    const scene = createScene('a', { roots: [part('fence', createPrimitive(positions, indices))] });
    const { triangles, bboxMax } = ask(await written(scene, { encoding: 'binary' }));
    expect([triangles, bboxMax[0]]).toEqual([count / 3, count / 2 - 1]);
  });

  describeWith(['corpus'], 'and a real skinned model', () => {
    const animated = Object.entries(corpusJson('x/expected.json')).filter(
      ([, { bones, animations, triangles }]) => bones && animations && triangles,
    );
    test.each(animated.map(([name]) => name))('poses %s as three.js does', async (name) => {
      const { scene } = await load(corpusBytes('x', name));
      scene.clips.length = 1;
      const glb = (await save(scene, 'a.glb')).files[0].bytes;
      const file = await written(scene, { ticksPerSecond: 30, encoding: 'binary' });
      const frame = Math.floor(ask(file).frames / 3);
      const { bboxMin: min, bboxMax: max } = ask(file, frame);
      const { box, size } = await measureDrawn(glb, frame / 30);
      expect([min[0], min[1], -max[2], max[0], max[1], -min[2]].map((value) => value / size)).toBeNear(
        box.map((value) => value / size),
        0.01,
      );
    });
  });
});
