// What a game's code addresses by number: ticks and surfaces.
import { expect, test } from 'vitest';
import { convert, load, save } from '../../../src/index.js';
import { createNode, createScene } from '../../../src/scene/index.js';

const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
async function throughGltf(body: string, options?) {
  const [glb] = (await convert(new TextEncoder().encode(`xof 0303txt 0032\n${body}`), 'a.glb')).files;
  return (await convert(glb.bytes, 'a.x', options)).files[0].bytes;
}
const material = (name: string) => `Material ${name} { 1;1;1;1;; 0; 0;0;0;; 0;0;0;; }`;
const mesh = (faces: number[], names: string[]) =>
  `Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; ${faces.length}; ${faces.map(() => '3;0,1,2;')};
    MeshMaterialList { ${names.length}; ${faces.length}; ${faces}; ${names.map(material).join(' ')} } }`;
const materialsIn = (bytes) => [...decode(bytes).matchAll(/^\s*Material (\w*) ?\{/gm)].map(([, name]) => name);

test('namesakes keep their names, and an unused material its place', async () => {
  const written = await throughGltf(mesh([0, 2], ['skin', 'spare', 'skin']));
  expect(materialsIn(written)).toEqual(['skin', '', 'skin']);
  expect(decode(written)).toMatch(/MeshMaterialList \{\s*3;\s*2;\s*0,\s*2;/);
});

test('meshes keep their order in the file', async () => {
  const [a, b, c] = ['a', 'b', 'c'].map((name) => mesh([0], [name]));
  expect(materialsIn(await throughGltf(`Frame top { Frame inner { ${a} } ${b} ${c} }`))).toEqual(['a', 'b', 'c']);
});

test('sets that share a timeline keep their ticks for Irrlicht', async () => {
  const set = (name, first, last) =>
    `AnimationSet ${name} { Animation { { arm } AnimationKey { 2; 2; ${first};3;0,0,0;;, ${last};3;1,0,0;;; } } }`;
  const body = `Frame arm { } AnimTicksPerSecond { 20; } ${set('walk', 0, 10)} ${set('run', 11, 30)}`;
  const { clips } = (await load(await throughGltf(body, { irrlichtSafe: true }))).scene;
  expect(clips.flatMap(({ channels }) => [...channels[0].times].map((time) => time * 20))).toBeNear([0, 10, 11, 30]);
});

test.each([
  ['linear', 7 / 24, 24],
  ['linear', 0.123, 4800],
  ['step', 7 / 24, 4800],
])('a %s key at %f s, in a model with no rate, gives %i ticks a second', async (interpolation, time, rate) => {
  const node = createNode('arm');
  const keys = { interpolation, times: Float32Array.of(0, time), values: Float32Array.of(0, 0, 0, 1, 0, 0) };
  const clips = [{ name: 'slide', channels: [{ node, path: 'translation', ...keys }] }];
  const [{ bytes }] = (await save(createScene('a', { roots: [node], clips }), 'a.x')).files;
  expect((await load(bytes)).scene.clips[0].frameRate).toBe(rate);
});
