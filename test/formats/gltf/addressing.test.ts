// The frames of clips and the names of materials, through glTF and through what Blender makes of it.
import { describe, expect, test } from 'vitest';
import { load, memoryFiles, save } from '../../../src/index.js';
import { allMaterials, clipDuration, createMaterial, createNode, createScene } from '../../../src/scene/index.js';
import { codesOf } from '../../support/scenes.js';
import { square } from '../../three/fixtures.js';

/** Saves the scene as glTF, lets `edit` change the JSON, and loads that. */
async function through(scene, edit = (_json) => {}) {
  const [model, ...others] = (await save(scene, 'a.gltf')).files;
  const json = JSON.parse(new TextDecoder().decode(model.bytes));
  edit(json);
  const files = [['a.gltf', new TextEncoder().encode(JSON.stringify(json))], ...others.map((f) => [f.path, f.bytes])];
  return { json, ...(await load('a.gltf', { files: memoryFiles(files) })) };
}

describe('materials', () => {
  const NAMES = ['wall', 'wall', 'wall_2', ''];
  const sceneOf = (names) => {
    const roots = names.map((_, i) => square(`part${i}`));
    for (const [i, { mesh }] of roots.entries()) mesh.primitives[0].material = createMaterial(names[i]);
    return createScene('a', { roots });
  };
  const namesIn = (materials) => materials.map(({ name }) => name);

  test('have unique names in the file, and their own when it is read', async () => {
    const { json, scene } = await through(sceneOf(NAMES));
    expect(namesIn(json.materials)).toEqual(['wall', 'wall_3', 'wall_2', 'material']);
    expect(allMaterials(scene).map(({ name, extras }) => extras ?? name)).toEqual(NAMES);
  });

  test("a user's new name stays, and Blender's does not", async () => {
    const long = 'n'.repeat(70);
    const { scene } = await through(sceneOf(['a', 'a', 'a', long]), ({ materials }) => {
      for (const [i, name] of ['a', 'moss', 'a_3.001', long.slice(0, 63)].entries()) materials[i].name = name;
    });
    expect(namesIn(allMaterials(scene))).toEqual(['a', 'moss', 'a', long]);
  });
});

describe('clips', () => {
  /** A bone that is at x = `xs[n]` at `times[n]`. */
  function moving(times: number[], xs: number[], frameRate?: number) {
    const node = createNode('bone');
    const body = square('body');
    body.skin = { name: '', joints: [node], inverseBindMatrices: [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]] };
    const weights = new Float32Array(16).map((_, at) => Number(at % 4 === 0));
    body.mesh.primitives[0].influences = { width: 4, joints: new Uint16Array(16), weights };
    const keys = { times: Float32Array.from(times), values: Float32Array.from(xs.flatMap((x) => [x, 0, 0])) };
    const channels = [{ node, path: 'translation', interpolation: 'linear', ...keys }];
    return createScene('a', { roots: [node, body], clips: [{ name: 'walk', channels, frameRate }] });
  }
  /** Frames 1 to `last` at 60 a second, as Blender 3.4 exports `count` samples of them at 24. */
  async function afterBlender(count: number, lastX: number, last = 9) {
    const { json } = await through(moving([1 / 60, 5 / 60, last / 60], [0, 3, lastX], 60));
    const xs = [...Array(count).keys()];
    const times = xs.map((key) => 1 / 60 + key / 24);
    return through(moving(times, xs), (exported) => {
      exported.asset.generator = 'Khronos glTF Blender I/O v3.4.50';
      exported.scenes[0].extras = json.scenes[0].extras;
    });
  }

  test('keep their rate', async () => {
    const { scene } = await through(moving([0, 1], [0, 1], 15));
    expect([scene.clips[0].frameRate, scene.extras]).toEqual([15, undefined]);
  });

  test.each([
    ['a loop', 0, 0],
    ['another clip', 7, 3],
  ])('%s has its length and timing again after Blender', async (_, lastX, expected) => {
    const { scene, diagnostics } = await afterBlender(4, lastX);
    const [{ times, values }] = scene.clips[0].channels;
    expect([...times.map((time) => time * 60), values.at(-3)]).toBeNear([1, 2.5, 5, 7.5, 9, expected], 1e-4);
    expect(codesOf(diagnostics)).toEqual(['GLTF_FRAMES_SKIPPED']);
  });

  test('a last frame that Blender lost to rounding comes back', async () => {
    expect(clipDuration((await afterBlender(4, 0, 11)).scene.clips[0])).toBeNear(11 / 60);
  });

  test('a clip that the user has shortened stays so', async () => {
    expect(clipDuration((await afterBlender(3, 0)).scene.clips[0])).toBeNear(2 / 24);
  });
});
