import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compose, invert } from '../../../src/core/math/matrix.js';
import { normalizedQuat } from '../../../src/core/math/quaternion.js';
import { readDgc, readNgc } from '../../../src/formats/totemtech/index.js';
import { check, load, save } from '../../../src/index.js';
import { poseAt } from '../../../src/scene/animation/pose.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
  missingImage,
} from '../../../src/scene/create.js';
import { flattenScene } from '../../../src/scene/geometry/bake.js';
import { buildInfluences } from '../../../src/scene/geometry/influences.js';
import { allImages, allMaterials, allNodes, worldMatrices } from '../../../src/scene/traverse.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { idOf, LEVEL } from './bytes.js';
import { filesOf, messagesOf, nodeNamed, problemsOf, resourceNamed, resourcesIn, throughGlb } from './support.js';

const triangle = (parts = {}) =>
  createPrimitive(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 1), Uint32Array.of(0, 1, 2), parts);
const meshNode = (name: string, parts = {}, primitive = triangle()) =>
  createNode(name, { mesh: { name, primitives: [primitive] }, ...parts });
const channel = (node, path, times, values, interpolation = 'linear') => ({
  node,
  path,
  interpolation,
  times: new Float32Array(times),
  values: new Float32Array(values.flat()),
});

async function roundTrip(scene, options = {}, path = 'NEW.DGC') {
  const { files, diagnostics } = await save(scene, path, options);
  const source = sourceOf(files);
  return {
    files,
    source,
    diagnostics,
    document: readDgc(files[0].bytes),
    scene: (await load(path, { files: source })).scene,
  };
}

/** The sum of the drawn corners and of their squares, which neither their order nor their grouping changes. */
function momentsOf(scene, seconds?: number) {
  const worlds = worldMatrices(scene, seconds === undefined ? undefined : poseAt(scene.clips[0], seconds));
  const sums = [0, 0, 0, 0, 0, 0];
  const primitives = flattenScene(scene, worlds).flatMap((placed) => placed.primitives);
  for (const { positions, indices } of primitives) {
    for (let at = 0; at < indices.length * 3; at++) {
      const value = positions[indices[Math.floor(at / 3)] * 3 + (at % 3)];
      sums[at % 3] += value;
      sums[3 + (at % 3)] += value * value;
    }
  }
  return sums.map((sum, index) => (index < 3 ? sum : Math.sqrt(sum)));
}

function sliding(values, times = [0, 1], interpolation = 'linear') {
  const node = meshNode('box');
  return createScene('s', {
    roots: [node],
    clips: [{ name: 'slide', channels: [channel(node, 'translation', times, values, interpolation)] }],
  });
}

test.each(['NEW.DGC', 'new.dps'])('%s is whole, named, and says that it is no level', async (path) => {
  const { files, source, document, diagnostics } = await roundTrip(sliding([0, 0, 0, 1, 0, 0]), {}, path);
  expect(files.map((file) => file.path)).toEqual([path, path.replace('.D', '.N').replace('.d', '.n')]);
  expect(document.byteOrder).toBe(path === 'NEW.DGC' ? 'big' : 'little');
  expect(
    resourcesIn(document)
      .map(({ type }) => type)
      .sort(),
  ).toEqual(['ANIMATION', 'LOD', 'MATERIAL', 'MESH', 'NODE', 'SKIN']);
  const listed = readNgc(files[1].bytes).entries.map(({ id }) => id);
  expect(listed).toEqual(
    expect.arrayContaining(resourcesIn(document).flatMap(({ type, id, shortId }) => [idOf(type), id, shortId])),
  );
  expect(await check(path, { files: source })).toEqual([]);
  expect(codesOf(diagnostics)).toEqual(['TOTEM_NOT_PLAYABLE', 'FEATURE_DROPPED']);
  expect(diagnostics[1]).toMatchObject({ message: expect.stringContaining('single-sided'), others: [] });
});

test('an archive comes back through glTF with its names, symbols, events and poses', async () => {
  const { scene: first } = await throughGlb(filesOf(LEVEL));
  first.extras.totemtech.lods[0].slots.sphere2 = { center: [1, 2, 3], radius: 4 };
  const { scene, document, diagnostics } = await roundTrip(first);
  expect(scene.extras.totemtech.animations).toEqual(first.extras.totemtech.animations);
  expect(resourceNamed(document, 'FLAG.TLOD').data.slots.sphere2).toEqual({ center: [1, 2, 3], radius: 4 });
  expect(resourceNamed(document, 'FLAG.T3DNODE').data.resource).toBe(idOf('FLAG.TLOD'));
  expect(messagesOf(diagnostics, 'FEATURE_DROPPED')).toEqual([expect.stringContaining('sounds')]);
  for (const clip of [0, 1])
    expect(measureScene(scene, 0.3, clip).box).toBeNear(measureScene(first, 0.3, clip).box, 1e-3);
});

test('extras of the wrong type are reported and passed over', async () => {
  const scene = sliding([0, 0, 0, 1, 0, 0]);
  scene.roots.push(meshNode('b', { extras: { totemtech: { flags: -1, name: 5, resource: 'A' } } }));
  const animations = [{ clip: 'slide', symbols: ['Moonwalk'], events: [{ bone: 'box', frame: 1e9 }] }, null];
  scene.extras = { totemtech: { animations, lods: [{ name: 'A', slots: { sphere1: { radius: 'big' } } }] } };
  expect(problemsOf((await roundTrip(scene)).diagnostics)).toMatchObject([
    { code: 'TOTEM_EXTRAS_IGNORED', count: 7 },
    { code: 'FEATURE_DROPPED' },
  ]);
});

describe('poses', () => {
  const between = (low: number, high: number) =>
    fc.integer({ min: low * 8, max: high * 8 }).map((eighths) => eighths / 8);
  const vector = (item) => fc.tuple(item, item, item);
  const anyScale = fc.oneof(fc.constant([1, 1, 1]), vector(fc.constantFrom(0.5, 1, 1.5, -1)));
  const anyRotation = fc.tuple(between(-1, 1), between(-1, 1), between(-1, 1), between(0.25, 1)).map(normalizedQuat);
  const anyTransform = fc.record({ translation: vector(between(-2, 2)), rotation: anyRotation, scale: anyScale });
  const anyNode = fc.record({
    rest: anyTransform,
    end: anyTransform,
    binds: fc.tuple(anyTransform, anyTransform),
    parent: fc.nat(3),
    path: fc.constantFrom('', 'translation', 'rotation', 'scale'),
    isDrawn: fc.boolean(),
  });

  test('are the same for any tree, with mirrors, shear, moving parts and skins that disagree on the bind pose', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(anyNode, { minLength: 2, maxLength: 4 }), fc.nat(2), async (specs, skinCount) => {
        const scene = createScene('s');
        const nodes = specs.map(({ rest, isDrawn }) =>
          (isDrawn ? meshNode : createNode)('same', structuredClone(rest)),
        );
        for (const [index, { parent }] of specs.entries())
          (parent < index ? nodes[parent].children : scene.roots).push(nodes[index]);
        for (let which = 0; which < skinCount; which++) {
          const inverseBindMatrices = specs.slice(-2).map(({ binds }) => invert(compose(binds[which])));
          const influences = buildInfluences(3, (add) => [
            add(0, 0, 1),
            add(1, 0, 0.25),
            add(1, 1, 0.75),
            add(2, 1, 1),
          ]);
          const skin = { name: '', joints: nodes.slice(-2), inverseBindMatrices };
          scene.roots.push(meshNode('skin', { skin }, triangle({ influences })));
        }
        const channels = specs.flatMap(({ path, rest, end }, index) =>
          path ? channel(nodes[index], path, [0, 1], [rest[path], end[path]]) : [],
        );
        if (channels.length > 0) scene.clips = [{ name: 'clip', channels }];
        const { scene: back } = await roundTrip(scene);
        for (const seconds of channels.length > 0 ? [0, 0.3, 1] : [undefined]) {
          expect(momentsOf(back, seconds)).toBeNear(momentsOf(scene, seconds), 0.1);
        }
      }),
      { numRuns: 60 },
    );
  });

  test.each([
    ['a step', sliding([0, 0, 0, 2, 0, 0], [0, 1], 'step')],
    ['a cubic curve', sliding([0, 0, 0, 0, 0, 0, 6, 0, 0, -3, 0, 0, 1, 0, 0, 0, 0, 0], [0, 2], 'cubic')],
    ['a rise too steep for one tangent', sliding([-30, 0, 0, 30, 0, 0])],
    ['a late start', sliding([1, 0, 0, 2, 0, 0], [0.5, 1])],
    ['a single key', sliding([3, 0, 0], [0])],
    ['keys between frames', sliding([0, 0, 0, 1, 0, 0], [0.005, 0.91])],
  ])('follow %s', async (_, scene) => {
    const { scene: back } = await roundTrip(scene);
    for (const seconds of [0, 0.2, 0.7, 0.99, 1.5])
      expect(measureScene(back, seconds).box).toBeNear(measureScene(scene, seconds).box, 2e-3);
  });

  test('come with the angles that the game interpolates by', async () => {
    const scene = sliding([0, 0, 0], [0]);
    const turns = [
      [0, 0, 0, 1],
      [0, 0, 0, 1],
      [0, 0.6, 0, 0.8],
      [1, 0, 0, 0],
    ];
    scene.clips[0].channels = [channel(scene.roots[0], 'rotation', [0, 1, 2, 3], turns)];
    const { keys } = resourcesIn((await roundTrip(scene)).document).find(({ type }) => type === 'ANIMATION').data
      .boneTracks[0].rotation;
    expect(keys[2]).toMatchObject({ frame: 120, value: [0, 19_200, 0, 25_600] });
    expect(keys.flatMap(({ angle, inverseSine }) => [angle, inverseSine])).toBeNear([
      0,
      0,
      Math.acos(0.8),
      1 / 0.6,
      2.5 * Math.PI,
      1,
      0,
      0,
    ]);
  });

  test('that are out of range name the farthest key, and a scale at which all fit', async () => {
    const scene = sliding([0, 0, 0, 40, 0, 0]);
    scene.clips.push({
      name: 'far',
      channels: [channel(scene.roots[0], 'translation', [0, 2], [0, 0, 0, 0, -100, 0])],
    });
    const { code, message } = await refusalOf(() => roundTrip(scene));
    expect(code).toBe('TOTEM_KEY_OUT_OF_RANGE');
    expect(message).toMatch(/At 2 s, the translation of "box" in "far" reaches 100.*--scale 0\.25/);
    expect((await roundTrip(scene, { scale: 0.25 })).scene.clips).toHaveLength(2);
    expect(await refusalOf(() => roundTrip(sliding([0, 0, 0, 1, 0, 0], [0, 600])))).toMatchObject({
      code: 'TOTEM_CLIP_TOO_LONG',
    });
  });
});

test('a mesh too large for one MESH is split, and one used twice is stored once', async () => {
  const positions = Float32Array.from({ length: 11_000 * 9 }, (_, at) =>
    at % 9 === 3 || at % 9 === 7 ? 1 : at % 3 === 2 ? Math.floor(at / 9) : 0,
  );
  const large = meshNode(
    'large',
    {},
    createPrimitive(
      positions,
      Uint32Array.from({ length: 33_000 }, (_, at) => at),
    ),
  );
  const { scene, document } = await roundTrip(
    createScene('s', { roots: [large, createNode('again', { mesh: large.mesh })] }),
  );
  expect(measureScene(scene).triangles).toBe(22_000);
  expect(
    resourcesIn(document)
      .filter(({ type }) => type === 'MESH')
      .map(({ data }) => data.positions.length / 3),
  ).toEqual([32_766, 234]);
});

test('names become legal and unique, and what is lost is reported', async () => {
  const light = { type: 'point', color: [1, 1, 1], intensity: 1 };
  const roots = ['Forêt', 'a>"b"\n', '頭', '腕', 'x.001', 'X.001'].map((name) => createNode(name, { light }));
  const { scene, diagnostics } = await roundTrip(createScene('s', { roots }));
  expect(allNodes(scene).map(({ name }) => name)).toEqual(['Foret', 'a__b__', '_', '__2', 'x.001', 'X.001_2']);
  expect(codesOf(diagnostics)).toEqual(['TOTEM_NAMES_CHANGED', 'TOTEM_NOT_PLAYABLE', 'FEATURE_DROPPED']);
  expect((await roundTrip(createScene('empty'))).scene.roots).toEqual([]);
});

describe('textures', () => {
  const imageOf = (width: number, height: number, colorAt) =>
    imageFromPixels('wall.png', {
      width,
      height,
      data: Uint8Array.from(Array.from({ length: width * height }, (_, at) => colorAt(at)).flat()),
    });
  const textured = (image, parts = {}, texture = {}) => {
    const material = createMaterial('wall', { textures: { baseColor: createTexture(image, texture) }, ...parts });
    return createScene('s', { roots: [meshNode('a', {}, triangle({ material }))] });
  };
  const bitmapIn = (document) => resourcesIn(document).find(({ type }) => type === 'BITMAP').data;

  test.each([
    [1, imageOf(8, 8, (at) => [at % 2 ? 255 : 0, 0, 0, 255])],
    [2, imageOf(8, 8, (at) => [(at % 16) * 17, (at >> 4) * 17, 0, 146])],
    [8, imageOf(4, 4, () => [255, 4, 0, 255])],
    [12, imageOf(8, 8, (at) => [at, 1, 2, 3 + at])],
  ])('take the smallest exact format, here %i', async (format, image) => {
    const { scene, document } = await roundTrip(textured(image));
    expect(bitmapIn(document).format).toBe(format);
    expect(allImages(scene)[0].pixels.data).toEqualBytes(image.pixels.data);
  });

  test('are resized to powers of two, and take the format that is asked for', async () => {
    const scene = textured(imageOf(30, 3, () => [9, 99, 199, 255]));
    const { document, diagnostics } = await roundTrip(scene, { textureFormat: 'cmpr' });
    expect(bitmapIn(document)).toMatchObject({ width: 32, height: 8, format: 14, packedSize: 128 });
    expect(codesOf(diagnostics)).toEqual(expect.arrayContaining(['TOTEM_IMAGE_CHANGED', 'TOTEM_COLORS_ROUNDED']));
    expect(await refusalOf(() => roundTrip(scene, { textureFormat: 'i4' }))).toMatchObject({ code: 'BAD_OPTION' });
  });

  test('keep their sampling, and their material its look', async () => {
    const transform = { offset: [0.25, 0.5], rotation: 0.5, scale: [2, 3] };
    const image = imageOf(4, 4, (at) => [0, 0, 0, at < 8 ? 0 : 255]);
    const source = textured(
      image,
      { alphaMode: 'mask', baseColor: [0.2, 0.4, 0.6, 1] },
      { wrapV: 'clamp', nearest: true, transform },
    );
    const [material] = allMaterials((await roundTrip(source)).scene);
    const { offset, rotation, scale } = material.textures.baseColor.transform;
    expect(material).toMatchObject({
      alphaMode: 'mask',
      textures: { baseColor: { wrapU: 'repeat', wrapV: 'clamp', nearest: true } },
    });
    expect([...material.baseColor, ...offset, rotation, ...scale]).toBeNear([0.2, 0.4, 0.6, 1, 0.25, 0.5, 0.5, 2, 3]);
  });

  test('that are missing keep their names', async () => {
    const { scene } = await roundTrip(textured(missingImage('gone.bmp')));
    expect(nodeNamed(scene, 'a').mesh.primitives[0].material.textures.baseColor.image).toEqual(
      missingImage('gone.TGA'),
    );
  });
});
