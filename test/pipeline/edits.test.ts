import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createContext } from '../../src/core/context.js';
import { convert, encodeImage, inspect, load, memoryFiles, save } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { cutClips } from '../../src/scene/animation/clips.js';
import { sampleChannel } from '../../src/scene/animation/pose.js';
import { allImages, allMaterials, allNodes, createNode, createScene, pixelsOf } from '../../src/scene/index.js';
import { ROOT, relicmesh } from '../support/command.js';
import { expectValidGlb, glbJson } from '../support/gltf.js';
import { imageFile, modelNaming } from '../support/porting.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../support/scenes.js';

const examples = diskFiles(join(ROOT, 'examples'));
const CARP = 'pond/models/carp.x';
const close = (values: number[]) => values.map((value) => expect.closeTo(value, 4));
const warningsOf = ({ diagnostics }) => codesOf(diagnostics.filter(({ severity }) => severity !== 'info'));

describe('clips', () => {
  test.each(['linear', 'step', 'cubic'])('%s keys, and morph keys, play as in the timeline', (interpolation) => {
    const node = createNode('n');
    const times = Float32Array.of(0.5, 1, 2, 3);
    const keys = (width: number) => {
      const length = times.length * width * (interpolation === 'cubic' ? 3 : 1);
      return { node, interpolation, times, values: Float32Array.from({ length }, (_, i) => Math.sin(i * 7)) };
    };
    const whole = { name: 'all', channels: [{ ...keys(3), path: 'translation' }], morphs: [keys(2)], frameRate: 10 };
    const ranges = { between: [7, 26], onKeys: [10, 20], around: [0, 40], pose: [15, 15] };
    const scene = createScene('', { roots: [node], clips: [whole] });
    cutClips(scene, ranges, 5, createContext());
    expect(scene.clips.map(({ name }) => name)).toEqual(Object.keys(ranges));
    for (const { name, channels, morphs } of scene.clips) {
      const [start, end] = ranges[name];
      expect([channels[0].times[0], channels[0].times.at(-1)]).toEqual(close([0, (end - start) / 5]));
      for (let frame = start; frame <= end; frame += 0.5) {
        const time = Math.fround((frame - start) / 5);
        expect(sampleChannel(channels[0], time)).toEqual(close(sampleChannel(whole.channels[0], frame / 10)));
        expect(sampleChannel(morphs[0], time)).toEqual(close(sampleChannel(whole.morphs[0], frame / 10)));
      }
    }
  });

  test('frames, seconds and a rate mean the same in a .x and in a GLB of it', async () => {
    const whole = (await load(CARP, { files: examples })).scene;
    const glb = (await save(whole, 'carp.glb')).files[0].bytes;
    for (const [input, options, seconds] of [
      [CARP, { clips: { leap: [41, 71] } }, 1],
      [CARP, { clips: { leap: [41, 71] }, ticksPerSecond: 15 }, 2],
      [CARP, { clips: { leap: [`${41 / 15}s`, `${71 / 15}s`] }, ticksPerSecond: 15 }, 2],
      [glb, { clips: { leap: [41, 71] } }, 1],
      [glb, { clips: { leap: [82, 142] }, ticksPerSecond: 60 }, 1],
    ]) {
      const { scene, diagnostics } = await load(input, { files: examples, ...options });
      expect(diagnostics).toEqual([]);
      expect(measureScene(scene, 0).box).toEqual(close(measureScene(whole, 41 / 30).box));
      expect(measureScene(scene, seconds).box).toEqual(close(measureScene(whole, 71 / 30).box));
    }
    const withoutRate = { ...whole, clips: whole.clips.map((clip) => ({ ...clip, frameRate: undefined })) };
    const [foreign] = (await save(withoutRate, 'carp.glb')).files;
    expect(warningsOf(await load(foreign.bytes, { clips: { leap: [41, 71] } }))).toEqual(['CLIP_RATE_ASSUMED']);
  });

  test('of several clips the longest or the named one is cut, and the others stay', async () => {
    const namesAfter = async (clips) =>
      (await load('directx/koi.x', { files: examples, clips })).scene.clips.map(({ name }) => name);
    expect(await namesAfter({ up: [0, 9] })).toEqual(['up', 'swim']);
    expect(await namesAfter({ leap: [0, 9, 'swim'] })).toEqual(['leap', 'leap_2']);
  });

  test('a range past the end or with no source is a warning, and a backward one an error', async () => {
    for (const clips of [{ a: [80, 89] }, { a: [0, 1, 'nod'] }]) {
      expect(warningsOf(await load(CARP, { files: examples, clips }))).toEqual(['CLIP_OUT_OF_RANGE']);
    }
    for (const range of [[5, 4], [-1, 4], [1, '2s'], [1], ['1', '2']]) {
      expect((await refusalOf(() => load(CARP, { files: examples, clips: { a: range } }))).code).toBe('BAD_OPTION');
    }
  });

  test('the flag repeats, and inspect prints frames', () => {
    const flags = ['--clip', 'swim=0-36', '--clip', 'rise=1.5-2s@timeline'];
    const { stdout } = relicmesh(join(ROOT, 'examples'), 'inspect', CARP, ...flags);
    expect(stdout).toMatch(/swim {2}1.2 s, .* frames 0-36 at 30 a second\n {2}rise {2}0.5 s, .* frames 0-15/);
  });
});

describe('texture', () => {
  const loadWith = async (names: string[], texture) => {
    const images = { 'a.png': await imageFile(1), 'T/New.png': await imageFile(2), 'T/other.png': await imageFile(3) };
    const result = await load('m.x', { files: memoryFiles({ 'm.x': modelNaming(...names), ...images }), texture });
    return [allMaterials(result.scene).map(({ textures }) => textures.baseColor?.image.name), warningsOf(result)];
  };

  test.each([
    [[], 't/new.tga', ['New.png'], []],
    [['a.png', 'lost.png', ''], 'T/New.png', ['New.png', 'New.png', 'New.png'], []],
    [['a.png', 'lost.png'], { M1: 'T/New.png' }, ['a.png', 'New.png'], []],
    [['a.png', 'lost.png'], { '#0': 'T/New.png' }, ['New.png', 'lost.png'], ['TEXTURE_MISSING']],
    [['a.tga', 'C:\\lost.png'], { 'a.tga': 'T/New.png', lost: 'T/other.png' }, ['New.png', 'other.png'], []],
    [['a.png', ''], { m0: 'T/New.png', '*': 'T/other.png' }, ['New.png', 'other.png'], []],
    [['a.png'], { m7: 'T/New.png' }, ['a.png'], ['TEXTURE_TARGET_MISSING']],
    [['a.png', ''], 'T/none.png', ['a.png', 'none.png'], ['TEXTURE_MISSING']],
  ])('%j with %j', async (names, texture, images, warnings) => {
    expect(await loadWith(names, texture)).toEqual([images, warnings]);
  });

  test.each([
    ['gma/islet.gma', 'islet.gma'],
    ['directx/koi.x', 'koi.x'],
    ['directx/koi.x', 'koi.pkmdl'],
    ['directx/koi.x', 'koi.dgc'],
    ['directx/koi.x', 'koi.glb'],
  ])('an image of %s, as %s, is replaced by name in that format', async (input, path) => {
    const made = (await convert(input, path, { files: examples })).files;
    const files = sourceOf([...made, { path: 'grey.png', bytes: await imageFile(132, 'png', 8) }]);
    const [{ name }] = allMaterials((await load(path, { files })).scene).flatMap(
      (m) => m.textures.baseColor?.image ?? [],
    );
    const changed = await convert(path, `out/${path}`, { files, texture: { [name]: 'grey.png' } });
    const { scene } = await load(`out/${path}`, { files: sourceOf(changed.files) });
    const pixels = await Promise.all(allImages(scene).map((image) => pixelsOf(image)));
    expect(pixels.filter((image) => image?.width === 8 && Math.abs(image.data[0] - 132) < 6)).toHaveLength(1);
  });
});

test('a colour key clears just that colour, and leaves no trace of it', async () => {
  const data = Uint8Array.of(9, 9, 9, 255, 255, 0, 255, 255, 255, 0, 255, 255, 254, 0, 255, 255);
  const files = memoryFiles({
    'm.x': modelNaming('a.bmp'),
    'a.bmp': await encodeImage({ width: 2, height: 2, data }, 'bmp'),
  });
  const [glb] = (await convert('m.x', 'm.glb', { files, colorKey: '#FF00ff' })).files;
  const [material] = allMaterials((await load(glb.bytes)).scene);
  const keyed = (await pixelsOf(material.textures.baseColor.image)).data;
  expect([material.alphaMode, ...keyed.filter((_, at) => at % 4 === 3)]).toEqual(['mask', 255, 0, 0, 255]);
  expect([...keyed.subarray(4, 7)]).toEqual([9, 9, 9]);
  expect(allMaterials((await load('m.x', { files, colorKey: '000000' })).scene)[0].alphaMode).toBe('opaque');
});

test('tint and nearest reach textured materials only', async () => {
  const files = memoryFiles({ 'm.x': modelNaming('a.png', ''), 'a.png': await imageFile(1) });
  const [textured, plain] = allMaterials((await load('m.x', { files, tint: false, nearest: true })).scene);
  expect(textured).toMatchObject({ baseColor: [1, 1, 1, 1], textures: { baseColor: { nearest: true } } });
  expect(plain.baseColor).toEqual([1, 0, 0, 1]);
});

test("a mesh with no material is white and not metal in glTF, and has none again in a game's format", async () => {
  const [glb] = (await convert(modelNaming(), 'm.glb')).files;
  const { baseColorFactor = [1, 1, 1, 1], metallicFactor } = glbJson(glb.bytes).materials[0].pbrMetallicRoughness;
  expect([baseColorFactor, metallicFactor]).toEqual([[1, 1, 1, 1], 0]);
  expect(new TextDecoder().decode((await convert(glb.bytes, 'm.x')).files[0].bytes)).not.toContain('Material default');
});

test.each([1, -2, 0])('static keeps the rest pose of a skin on a node of scale %d', async (scale) => {
  const { scene } = await load('directx/koi.x', { files: examples });
  const nodes = allNodes(scene);
  nodes.find(({ name }) => name === 'hip').rotation = [0, 0.6, 0, 0.8];
  nodes.find(({ skin }) => skin).scale = [scale, 1, 1];
  const [posed] = (await save(scene, 'koi.glb')).files;
  const [still] = (await convert(posed.bytes, 'still.glb', { static: true })).files;
  await expectValidGlb(still.bytes);
  const { counts, nodes: kept } = await inspect(still.bytes);
  expect(counts).toMatchObject({ skins: 0, clips: 0 });
  expect(kept.map(({ name }) => name)).not.toContain('hip');
  const [before, after] = await Promise.all(
    [posed, still].map(async ({ bytes }) => measureScene((await load(bytes)).scene)),
  );
  expect([...after.box, after.volume]).toEqual(close([...before.box, before.volume]));
});
