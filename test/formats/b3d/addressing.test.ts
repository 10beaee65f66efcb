// What a game's code addresses by number: frames and surfaces.
import { describe, expect, test } from 'vitest';
import { readB3d } from '../../../src/formats/b3d/index.js';
import { convert, load, save } from '../../../src/index.js';
import { allMaterials, allNodes } from '../../../src/scene/index.js';
import { cornersOf } from '../../games/blitz3d/support.js';
import { b3d } from '../../support/blitz3d-files.js';

const { node, triangle, bone, keys, anim, brush, brushes, chunk } = b3d;
const to = async (bytes, path, options?) => (await convert(bytes, path, options)).files[0].bytes;
const chunksOf = ({ chunks = [] }, wanted: string) =>
  chunks.flatMap(({ tag, data }) => (tag === wanted ? [data] : chunksOf(data ?? {}, wanted)));
const BRUSHES = brushes(1, ...['a', 'b', 'c'].map((name) => brush(name, [-1])));

function surfacesOf(bytes) {
  const document = readB3d(bytes);
  const [{ brushes: all }] = chunksOf(document, 'BRUS');
  return chunksOf(document, 'TRIS').map(({ brush, indices }) => (indices.length > 0 ? all[brush].name : 'empty'));
}

describe('surfaces', () => {
  test('that share a brush stay apart, each with a material of its own', async () => {
    const glb = await to(b3d.file(BRUSHES, node('sign', {}, triangle([0, 1, 0]))), 'a.glb');
    expect(allMaterials((await load(glb)).scene)).toHaveLength(3);
    expect(surfacesOf(await to(glb, 'a.b3d'))).toEqual(['a', 'b', 'a']);
  });

  test('with no triangles keep their place', async () => {
    const [vertices, full] = [triangle([]).subarray(8), triangle([1]).subarray(-24)];
    const file = b3d.file(BRUSHES, node('sign', {}, chunk('MESH', vertices, chunk('TRIS', new Uint8Array(4)), full)));
    expect(surfacesOf(await to(await to(file, 'a.glb'), 'a.b3d'))).toEqual(['empty', 'b']);
  });

  test.each([
    ['still', []],
    ['skinned', [node('arm', {}, bone([0, 1]), keys(1, [1, 0, 0, 0], [5, 1, 0, 0]))]],
  ])('of a %s model keep their order when an editor sorts the nodes', async (_, bones) => {
    const parts = [node('z', {}, triangle([0])), node('y', {}, triangle([1]), bones), node('x', {}, triangle([2]))];
    const { scene } = await load(await to(b3d.file(BRUSHES, node('root', {}, parts)), 'a.glb'));
    for (const { children } of allNodes(scene)) children.sort((a, b) => a.name.localeCompare(b.name));
    expect(surfacesOf((await save(scene, 'a.b3d')).files[0].bytes)).toEqual(['a', 'b', 'c']);
  });
});

describe('frames', () => {
  const turns = keys(4, [1, 1, 0, 0, 0], [9, Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
  const arm = node('arm', {}, bone([0, 1], [1, 1], [2, 1]), keys(1, [1, 0, 0, 0], [3, 4, 0, 0], [9, 0, 0, 0]), turns);
  const file = b3d.file(node('a', {}, triangle(), anim(8, 15), arm));

  test('a node has one KEYS chunk, which moves it as the separate ones did', async () => {
    const built = await to(await to(file, 'a.glb'), 'a.b3d');
    expect(chunksOf(readB3d(built), 'KEYS').map(({ flags, keys }) => [flags, ...keys.frames])).toEqual([[7, 1, 3, 9]]);
    const [before, after] = [(await load(file)).scene, (await load(built)).scene];
    for (const frame of [2, 3, 6]) expect(cornersOf(after, frame / 15)).toBeNear(cornersOf(before, frame / 15), 1e-4);
  });

  test("Irrlicht's frame of a B3D key is its tick in a .x, and back", async () => {
    const x = await to(await to(file, 'a.glb'), 'a.x', { irrlichtSafe: true });
    const [{ frameRate, channels }] = (await load(x)).scene.clips;
    const { times } = channels.find(({ path }) => path === 'translation');
    expect([frameRate, ...times.map((time) => time * 15)]).toBeNear([15, 0, 2, 8]);
    const back = readB3d(await to(await to(x, 'a.glb'), 'a.b3d'));
    expect([chunksOf(back, 'ANIM')[0].framesPerSecond, ...chunksOf(back, 'KEYS')[0].keys.frames]).toEqual([
      15, 1, 3, 9,
    ]);
  });
});
