import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Blitz3D } from '../../../src/games/blitz3d/index.js';
import { convert, decodeImage, load, memoryFiles, type SaveOptions, type Scene, save } from '../../../src/index.js';
import { createMaterial, createNode, createPrimitive, createScene } from '../../../src/scene/create.js';
import { sequence } from '../../../src/scene/geometry/vertices.js';
import { allMaterials, allNodes, allPrimitives } from '../../../src/scene/traverse.js';
import { codesOf, measureScene, sourceOf } from '../../support/scenes.js';
import {
  clip,
  keys,
  loadX,
  material,
  materials,
  moved,
  pixelTga,
  solid,
  texture,
  transform,
  triangle,
  weights,
  xFile,
} from './fixtures.js';

async function throughX(scene: Scene, options: SaveOptions = {}) {
  const { files, diagnostics } = await save(scene, 'out/model.x', options);
  const back = (await load('out/model.x', { files: sourceOf(files) })).scene;
  return { back, files, text: new TextDecoder().decode(files[0].bytes), codes: codesOf(diagnostics) };
}
const sceneOf = async (...args: Parameters<typeof loadX>) => (await loadX(...args)).scene;
const shapeOf = (...args: Parameters<typeof measureScene>) => Object.values(measureScene(...args)).flat();

test("Blender's skinned, animated model has the same poses after .x", async () => {
  const { scene } = await load(readFileSync(new URL('../../fixtures/blender-arm.glb', import.meta.url)));
  const { back } = await throughX(scene);
  expect(back.clips.map(({ name }) => name)).toEqual(['bend', 'twist']);
  expect(shapeOf(scene, 0.5)).not.toBeNear(shapeOf(scene, 0), 0.1);
  for (const number of [0, 1])
    for (const time of [0, 0.21, 0.5, 0.9])
      expect(shapeOf(back, time, number)).toBeNear(shapeOf(scene, time, number), 1e-4);
});

test('mirrored and sheared frames, and a mesh used on both sides of a mirror, keep their shape', async () => {
  const scene = await sceneOf(`Frame a { ${transform('1,0,0 2,1,0 0,0,1')} ${solid()} }`);
  scene.roots.push(createNode('b', { scale: [-2, 1, 1], mesh: allNodes(scene)[1].mesh }));
  expect(shapeOf((await throughX(scene)).back)).toBeNear(shapeOf(scene));
});

test.each([false, true])('vertex data survives (tangents: %s)', async (hasTangents) => {
  const floats = (...values: number[]) => Float32Array.from([...values, ...values, ...values]);
  const scene = await sceneOf(triangle());
  const given = {
    uvs: [floats(0.25, 2), floats(-1, 0.5)],
    colors: [floats(0.5, 0.25, 1, 0.5)],
    tangents: hasTangents ? floats(0, 1, 0, -1) : undefined,
  };
  Object.assign(allPrimitives(scene)[0], given);
  const [{ uvs, colors, tangents = [] }] = allPrimitives((await throughX(scene)).back);
  expect([...uvs[0], ...uvs[1], ...colors[0], ...tangents]).toBeNear([
    ...given.uvs[0],
    ...given.uvs[1],
    ...given.colors[0],
    ...(given.tangents ?? []),
  ]);
});

test('names become legal and unique, the same in frames, skins and clips', async () => {
  const scene = await sceneOf(
    `Frame a {} Frame b { ${moved('3,0,0')} } Frame c {} ${triangle(weights('b', { 0: 1, 1: 1, 2: 1 }))} ${clip('c', 'b', keys(2, [[0, '5,0,0']]))}`,
  );
  ['2 Köpfe.L', '2 Köpfe.L', 'template'].forEach((name, i) => {
    scene.roots[i].name = name;
  });
  const { back, codes, text } = await throughX(scene);
  expect(
    allNodes(back)
      .slice(0, 3)
      .map(({ name }) => name),
  ).toEqual(['_2_Kopfe_L', '_2_Kopfe_L_2', '_template']);
  expect([measureScene(back).box[0], measureScene(back, 0).box[0]]).toEqual([3, 5]);
  expect(codes).toContain('X_NAMES_CHANGED');
  expect(text.replace(/\s/g, '')).toContain('XSkinMeshHeader{1;1;1;}');
});

test.each([
  ['step', [0, 0, 0, 4, 0, 0], 0],
  ['cubic', [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0], 0.625],
] as const)('a %s curve is resampled', async (interpolation, values, quarterWay) => {
  const scene = await sceneOf(triangle());
  scene.clips = [
    {
      name: 'c',
      channels: [
        {
          node: scene.roots[0],
          path: 'translation',
          interpolation,
          times: Float32Array.of(0, 1),
          values: Float32Array.from(values),
        },
      ],
    },
  ];
  const { back, codes } = await throughX(scene);
  expect([measureScene(back, 0.25).box[0], measureScene(back, 1).box[0]]).toBeNear([quarterWay, 4], 1e-3);
  expect(codes).toContain('X_KEYS_RESAMPLED');
});

describe('materials', () => {
  const EFFECT =
    'EffectInstance { "a.fx"; EffectParamString { "Normal"; "n.tga"; } EffectParamDWord { "k"; 3; } EffectParamFloats { "f"; 1; 0.5; } }';
  const MODEL = xFile(
    triangle(materials([0], `Material m { 1;0.5;0;0.5;; 30; 1;1;0;; 0;0;0.25;; ${texture('Skin.tga')} ${EFFECT} }`)),
  );
  const files = memoryFiles({ 'in.x': MODEL, 'Skin.tga': pixelTga(255, 0, 0), 'n.tga': pixelTga(0, 0, 255) });

  test('colours, effects and texture names come back through glTF', async () => {
    const glb = await convert('in.x', 'a.glb', { files });
    const written = await convert(glb.files[0].bytes, 'out/a.x');
    expect([
      written.files.map(({ path }) => path),
      written.diagnostics.filter(({ severity }) => severity !== 'info'),
    ]).toEqual([['out/a.x', 'out/Skin.tga', 'out/n.tga'], []]);
    const describe = async (path, source) => ({
      ...allMaterials((await load(path, { files: source })).scene)[0],
      textures: undefined,
    });
    expect(await describe('out/a.x', sourceOf(written.files))).toEqual(await describe('in.x', files));
  });

  test.each(['png', 'bmp', 'tga', 'dds'] as const)('textures are written as %s', async (imageFormat) => {
    const written = (await convert('in.x', 'out/a.x', { files, imageFormat })).files;
    expect(written[1].path).toBe(`out/Skin.${imageFormat}`);
    expect([...(await decodeImage(written[1].bytes)).data]).toEqual([255, 0, 0, 255]);
    expect(new TextDecoder().decode(written[0].bytes)).toContain(`"Skin.${imageFormat}"`);
  });

  test('a texture that is there already is left alone, and a name cannot leave the folder', async () => {
    const { scene } = await load('in.x', { files });
    expect((await save(scene, 'b.x', { files })).files.map(({ path }) => path)).toEqual(['b.x']);
    Object.assign(allMaterials(scene)[0].textures.baseColor?.image ?? {}, { name: '../../up.tga' });
    expect((await save(scene, 'out/b.x')).files[1].path).toBe('out/up.tga');
  });
});

describe('for Blitz3D', () => {
  async function inBlitz3d(scene: Scene) {
    const { files, codes } = await throughX(scene, { blitz3dSafe: true });
    const read = (blitz3d: 'mesh' | 'anim') => load('out/model.x', { files: sourceOf(files), blitz3d });
    return { read, codes, blitz: new Blitz3D(sourceOf(files)) };
  }

  test('a mirrored, moving frame looks the same there, and nothing is discarded', async () => {
    const turn = keys(0, [
      [0, '1,0,0,0'],
      [30, '0.8,0.2,0.4,0.4'],
    ]);
    const scene = await sceneOf(
      `Frame a { ${transform('1,0,0 0,0,1 0,1,0', '1,2,3')} Frame b { ${moved('1,1,0')} ${solid(materials([0], material()))} } } ${clip('c', 'b', turn)}`,
    );
    const { scene: seen, diagnostics } = await (await inBlitz3d(scene)).read('anim');
    expect(diagnostics).toEqual([]);
    expect(shapeOf(seen, 0.25)).toBeNear(shapeOf(scene, 0.5));
  });

  test('clips follow each other, and a skin is warned of', async () => {
    const slide = (name: string, frame: string) =>
      clip(
        name,
        frame,
        keys(2, [
          [0, '0,0,0'],
          [10, '4,0,0'],
        ]),
      );
    const { blitz, codes } = await inBlitz3d(
      await sceneOf(
        `Frame a {} Frame b {} ${triangle(weights('a', { 0: 1 }))} ${slide('one', 'a')} ${slide('two', 'b')}`,
      ),
    );
    const root = await blitz.loadAnimMesh('out/model.x');
    blitz.setAnimTime(root, 16);
    expect([
      blitz.animLength(root),
      blitz.findChild(root, 'a')?.position[0],
      blitz.findChild(root, 'b')?.position[0],
    ]).toEqual([21, 0, 2]);
    expect(codes).toContain('X_BLITZ3D_SKIN');
  });

  test('no surface passes 16-bit indices, even after LoadMesh has joined equal brushes', async () => {
    const primitive = createPrimitive(
      new Float32Array(90_000 * 3).map((_, at) => (at * 7) % 11),
      sequence(90_000),
      { material: createMaterial('m') },
    );
    const { blitz } = await inBlitz3d(
      createScene('big', { roots: [createNode('big', { mesh: { name: 'big', primitives: [primitive] } })] }),
    );
    const { surfaces } = await blitz.loadMesh('out/model.x');
    expect(surfaces.map(({ positions }) => positions.length / 3)).toEqual([65_535, 24_465]);
  });
});

describe('scale and up', () => {
  const MODEL = xFile(`Frame a { ${moved('0,0,2')} ${triangle()} } ${clip('c', 'a', keys(2, [[0, '0,0,3']]))}`);

  test('a Z-up file is turned on the way in, with its keys', async () => {
    const { scene } = await load(MODEL, { scale: 2, up: 'z' });
    expect([...measureScene(scene).box, ...measureScene(scene, 0).box]).toBeNear([
      0, -4, -2, 2, -4, 0, 0, -6, -2, 2, -6, 0,
    ]);
  });

  test('and turned back on the way out', async () => {
    const glb = (await convert(MODEL, 'a.glb', { scale: 2, up: 'z' })).files[0].bytes;
    const again = (await convert(glb, 'a.x', { scale: 0.5, up: 'z' })).files[0].bytes;
    expect(shapeOf((await load(again)).scene, 0)).toBeNear(shapeOf((await load(MODEL)).scene, 0));
  });
});
