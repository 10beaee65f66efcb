import { describe, expect, test } from 'vitest';
import { linearToSrgb, srgbToLinear } from '../../src/core/math/color.js';
import { convert, load, memoryFiles, save } from '../../src/index.js';
import {
  createMaterial,
  createNode,
  createPrimitive,
  createScene,
  createTexture,
  imageFromPixels,
  missingImage,
} from '../../src/scene/create.js';
import { pixelsOf } from '../../src/scene/materials/images.js';
import { allImages, allPrimitives } from '../../src/scene/traverse.js';
import { expectValidGlb } from '../support/gltf.js';
import { refusalOf, sourceOf } from '../support/scenes.js';

const BAKE = { lightmaps: 'bake' };
const CLAMPED = { uvSet: 1, wrapU: 'clamp', wrapV: 'clamp' };

/** `greyAt` takes u and v, and gives a display value from 0 to 255. */
function picture(name: string, greyAt: (u: number, v: number) => number, alpha = 255, size = 32) {
  const data = new Uint8Array(size * size * 4).map((_, at) =>
    at % 4 === 3
      ? alpha
      : Math.round(greyAt((((at >> 2) % size) + 0.5) / size, (Math.floor(at / 4 / size) + 0.5) / size)),
  );
  return imageFromPixels(name, { width: size, height: size, data });
}

const pool = (u: number, v: number) => 20 + 100 * Math.exp(-((u - 0.7) ** 2 + (v - 0.4) ** 2) * 12);

const lightmapped = (light, parts = {}, texel = 100) =>
  createMaterial('wall', {
    lightmapScale: 2,
    textures: {
      baseColor: createTexture(picture('wall.png', () => texel)),
      occlusion: createTexture(typeof light === 'function' ? picture('light.png', light) : light, CLAMPED),
    },
    ...parts,
  });

/** A unit square of `cells` by `cells`, whose x and y are its UVs. */
function square(material, cells = 4) {
  const uvs = [];
  const indices = [];
  for (let y = 0; y <= cells; y++) {
    for (let x = 0; x <= cells; x++) {
      const at = uvs.push([x / cells, y / cells]) - 1;
      if (x < cells && y < cells) indices.push(at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1);
    }
  }
  const set = Float32Array.from(uvs.flat());
  return createPrimitive(Float32Array.from(uvs.flatMap((uv) => [...uv, 0])), Uint32Array.from(indices), {
    normals: Float32Array.from(uvs.flatMap(() => [0, 0, 1])),
    uvs: [set, set],
    material,
  });
}

const nodeOf = (name: string, primitive, parts = {}) =>
  createNode(name, { mesh: { name, primitives: [primitive] }, ...parts });
const sceneWith = (material, cells?) => createScene('room', { roots: [nodeOf('floor', square(material, cells))] });
const trianglesIn = (scene) => allPrimitives(scene).reduce((sum, { indices }) => sum + indices.length / 3, 0);

async function baked(scene) {
  const { files } = await save(scene, 'room.glb', BAKE);
  await expectValidGlb(files[0].bytes);
  return (await load('room.glb', { files: sourceOf(files) })).scene;
}

/** The display value that a plain glTF viewer draws at x and y, for textures of one grey. */
async function drawnAt(scene, x: number, y: number) {
  let drawn = Number.NaN;
  for (const { positions, indices, colors, material } of allPrimitives(scene)) {
    for (let at = 0; at < indices.length; at += 3) {
      const corners = [...indices.subarray(at, at + 3)];
      const offsets = corners.map((vertex) => [positions[vertex * 3] - x, positions[vertex * 3 + 1] - y]);
      const areas = offsets.map((_, i) => {
        const [p, q] = [offsets[(i + 1) % 3], offsets[(i + 2) % 3]];
        return p[0] * q[1] - p[1] * q[0];
      });
      if (areas.some((area) => area < 0)) continue;
      const channel = (k: number) =>
        corners.reduce((sum, vertex, i) => sum + colors[0][vertex * 4 + k] * areas[i], 0) /
        (areas[0] + areas[1] + areas[2]);
      const { data } = await pixelsOf(material.textures.baseColor.image);
      const color = 255 * linearToSrgb(srgbToLinear(data[0] / 255) * channel(0) * material.baseColor[0]);
      const alpha = (channel(3) * data[3]) / 255;
      drawn = material.alphaMode === 'blend' ? drawn * (1 - alpha) + color * alpha : color;
      break;
    }
  }
  return drawn;
}

/** What a texel shows under a doubled lightmap. */
const lit = (texel: number, light: number) =>
  255 * linearToSrgb(srgbToLinear(texel / 255) * srgbToLinear(light / 255) * 2 ** 2.2);

describe('baking lightmaps', () => {
  test('gives unlit materials that show the light, on at most eight times the triangles', async () => {
    const scene = await baked(sceneWith(lightmapped(pool)));
    expect(allPrimitives(scene)).toMatchObject([{ material: { unlit: true }, uvs: [expect.anything()] }]);
    expect(allImages(scene).map(({ name }) => name)).toEqual(['wall.png']);
    expect(trianglesIn(scene)).toBeGreaterThan(64);
    expect(trianglesIn(scene)).toBeLessThanOrEqual(32 * 8);
    for (const [x, y] of [
      [0.63, 0.38],
      [0.87, 0.61],
      [0.4, 0.13],
      [0.1, 0.9],
    ])
      expect(Math.abs((await drawnAt(scene, x, y)) - lit(100, pool(x, y)))).toBeLessThan(3);
  });

  test('divides no face under even light, and keeps to the limit under noise', async () => {
    expect(trianglesIn(await baked(sceneWith(lightmapped(() => 90))))).toBe(32);
    const count = trianglesIn(
      await baked(
        sceneWith(
          lightmapped((u, v) => (u * 7919 + v * v * 104_729) % 255),
          2,
        ),
      ),
    );
    expect([count > 56, count <= 64]).toEqual([true, true]);
  });

  test('opens no crack, also towards a mesh with no lightmap', async () => {
    const scene = sceneWith(lightmapped((u, v) => 60 + 50 * Math.sin(v * 20) * u));
    scene.roots.push(nodeOf('beside', square(createMaterial('plain')), { translation: [1, 0, 0] }));
    const result = await baked(scene);
    const edges = new Set<string>();
    for (const { translation, mesh } of result.roots) {
      const [{ positions, indices }] = mesh.primitives;
      const placeAt = (at: number) => [positions[indices[at] * 3] + translation[0], positions[indices[at] * 3 + 1]];
      for (let at = 0; at < indices.length; at++)
        edges.add(JSON.stringify([placeAt(at), placeAt(at % 3 === 2 ? at - 2 : at + 1)]));
    }
    const open = [...edges].map((edge) => JSON.parse(edge)).filter(([p, q]) => !edges.has(JSON.stringify([q, p])));
    const isOnRim = ([p, q]) => (p[0] === q[0] && p[0] % 2 === 0) || (p[1] === q[1] && p[1] % 1 === 0);
    expect(open.filter((edge) => !isOnRim(edge))).toEqual([]);
    expect(result.roots[1].mesh.primitives[0].indices.length).toBeGreaterThan(32 * 3);
    expect(result.roots[1].mesh.primitives[0].material.unlit).toBe(false);
  });

  test('keeps light that is brighter than white, in a brighter copy of the texture', async () => {
    const light = (u: number) => 40 + 210 * u;
    const scene = await baked(sceneWith(lightmapped(light)));
    expect(allImages(scene).map(({ name }) => name)).toEqual(['wall_baked.png']);
    for (const x of [0.1, 0.52, 0.93])
      expect(Math.abs((await drawnAt(scene, x, 0.3)) - lit(100, light(x)))).toBeLessThan(3);
    expect(await drawnAt(scene, 0.93, 0.3)).toBeGreaterThan(170);
  });

  test('keeps the shadows of a pale texture, whose brighter copy is clipped', async () => {
    const light = (u: number) => 30 + 220 * u;
    const scene = await baked(sceneWith(lightmapped(light, {}, 220)));
    for (const x of [0.1, 0.3, 0.9])
      expect(Math.abs((await drawnAt(scene, x, 0.3)) - lit(220, light(x)))).toBeLessThan(4);
  });

  test('draws a blend layer as far as its mask says, and twice only where both textures show', async () => {
    const layers = [
      { ...createTexture(picture('moss.png', () => 200, 10)), role: 'blend' },
      {
        ...createTexture(
          picture('mask.png', (u) => 255 * Math.min(1, Math.max(0, (u - 0.3) / 0.4))),
          CLAMPED,
        ),
        role: 'blend-mask',
      },
    ];
    const scene = await baked(sceneWith(lightmapped(() => 100, { layers })));
    const [under, over] = [lit(100, 100), lit(200, 100)];
    for (const [x, wanted] of [
      [0.1, under],
      [0.51, under + (over - under) * 0.525],
      [0.9, over],
    ])
      expect(Math.abs((await drawnAt(scene, x, 0.3)) - wanted)).toBeLessThan(3);
    const overlay = allPrimitives(scene).find(({ material }) => material.alphaMode === 'blend');
    expect(overlay.positions.filter((x, at) => at % 3 === 0 && (x < 0.25 || x > 0.75))).toHaveLength(0);
    expect(allPrimitives(scene).flatMap(({ material }) => material.layers)).toEqual([]);
    expect(trianglesIn(scene)).toBeLessThanOrEqual(32 * 8);
  });

  test("fades a see-through surface out where the mask's alpha picks a clear layer", async () => {
    const mask = picture('mask.png', () => 0);
    for (let texel = 0; texel < 32 * 32; texel++) mask.pixels.data[texel * 4 + 3] = texel % 32 < 16 ? 0 : 255;
    const layers = [
      { ...createTexture(picture('clear.png', () => 255, 0)), role: 'blend' },
      { ...createTexture(mask, CLAMPED), role: 'blend-mask' },
    ];
    const parts = allPrimitives(await baked(sceneWith(lightmapped(() => 100, { layers, alphaMode: 'blend' }))));
    expect(parts).toHaveLength(1);
    const [{ positions, colors }] = parts;
    const alphasAt = (x: number) =>
      new Set(colors[0].filter((_, at) => at % 4 === 3 && positions[(at >> 2) * 3] === x));
    expect([alphasAt(0.25), alphasAt(0.75)]).toEqual([new Set([1]), new Set([0])]);
  });

  test('multiplies in the tint, the vertex colours and a second lightmap', async () => {
    const layers = [
      {
        ...createTexture(
          picture('shade.png', () => 188),
          CLAMPED,
        ),
        role: 'multiply',
      },
    ];
    const scene = sceneWith(lightmapped(() => 255, { layers, lightmapScale: 1, baseColor: [0.5, 1, 1, 1] }, 255));
    allPrimitives(scene)[0].colors = [new Float32Array(25 * 4).fill(0.8)];
    expect(srgbToLinear((await drawnAt(await baked(scene), 0.3, 0.6)) / 255)).toBeCloseTo(0.5 * 0.8 * 0.5, 2);
  });

  test('leaves a surface whose lightmap is missing at full brightness', async () => {
    const scene = await baked(sceneWith(lightmapped(missingImage('gone.png'))));
    expect(await drawnAt(scene, 0.3, 0.6)).toBeCloseTo(100);
  });

  test('changes neither the given scene, nor one with no lightmaps', async () => {
    const scene = sceneWith(lightmapped(pool));
    const before = structuredClone(scene);
    await baked(scene);
    expect(scene).toEqual(before);
    const plain = sceneWith(createMaterial('plain'));
    expect((await save(plain, 'a.glb', BAKE)).files).toEqual((await save(plain, 'a.glb')).files);
  });
});

describe('a baked scene, written over the file that has the lightmaps', () => {
  test.each(['room.b3d', 'Data/Maps/room.mpk', 'Data/Levels/DM_Room/DM_Room.CLevel', 'DM_Room.pkm'])(
    '%s',
    async (path) => {
      const written = (await save(sceneWith(lightmapped(pool)), path)).files;
      const [glb] = (await convert(path, 'baked.glb', { files: sourceOf(written), ...BAKE })).files;
      const files = memoryFiles([...written, glb].map((file) => [file.path, file.bytes]));
      expect(await refusalOf(() => convert('baked.glb', path, { files }))).toMatchObject({
        code: 'OUTPUT_WOULD_LOSE',
        message: expect.stringContaining('1 lightmap'),
      });
      expect((await convert('baked.glb', path, { files, force: true })).files.length).toBeGreaterThan(0);
    },
  );
});
