import { describe, expect, test } from 'vitest';
import { decodeImage, save } from '../../../src/index.js';
import { clipDuration } from '../../../src/scene/animation/pose.js';
import { allMaterials, allMeshes, allPrimitives } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import {
  clip,
  IDENTITY_AXES,
  keys,
  loadX,
  material,
  materials,
  matrix,
  moved,
  pixelTga,
  solid,
  square,
  texture,
  transform,
  triangle,
  weights,
  xFile,
} from './fixtures.js';

/** Every scene here must also make valid glTF. */
async function convert(...args: Parameters<typeof loadX>) {
  const { scene, diagnostics } = await loadX(...args);
  const json = await expectValidGlb((await save(scene, 'out.glb')).files[0].bytes);
  return {
    scene,
    json,
    codes: codesOf(diagnostics),
    primitive: allPrimitives(scene)[0],
    material: allMaterials(scene)[0],
  };
}
const bits = (...values: number[]) => [...new Uint32Array(Float32Array.from(values).buffer)];
const QUARTER = Math.SQRT1_2;

describe('frames', () => {
  test('Z is mirrored, and faces stay outward', async () => {
    const { box, volume } = measureScene((await convert(`Frame a { ${moved('1,2,3')} ${solid()} }`)).scene);
    expect([...box, volume]).toBeNear([1, 2, -4, 2, 3, -3, 1 / 6]);
  });

  test('under a mirroring frame, the faces that Direct3D shows are the front', async () => {
    const insideOut = solid().replace(/3;(\d),(\d),(\d)/g, '3;$1,$3,$2');
    const { box, volume } = measureScene(
      (await convert(`Frame a { ${transform('-1,0,0 0,1,0 0,0,1')} ${insideOut} }`)).scene,
    );
    expect([...box, volume]).toBeNear([-1, 0, -1, 0, 1, 0, 1 / 6]);
  });

  test('a mesh under a sheared frame keeps its shape', async () => {
    const { box, volume } = measureScene(
      (await convert(`Frame a { ${transform('1,0,0 2,1,0 0,0,1', '0,0,1')} Frame b { ${solid()} } }`)).scene,
    );
    expect([...box, volume]).toBeNear([0, 0, -2, 2, 1, -1, 1 / 6]);
  });

  test('a flat frame is valid', async () => {
    expect(
      measureScene((await convert(`Frame a { ${transform('2,0,0 0,0,0 0,0,1')} ${solid()} }`)).scene).box,
    ).toBeNear([0, 0, -1, 2, 0, 0]);
  });

  test('a mesh used by reference from two frames is one mesh, drawn twice', async () => {
    const { scene } = await convert(`Frame a { { tri } } Frame b { ${moved('5,0,0')} { tri } } ${triangle()}`);
    expect(allMeshes(scene)).toHaveLength(1);
    expect(measureScene(scene)).toMatchObject({ triangles: 2, box: [0, 0, 0, 6, 1, 0] });
  });

  test('references by GUID, in any letter case', async () => {
    const guid = (digit: string) => `<${digit.repeat(8)}-0000-0000-0000-000000000000>`;
    const mesh = triangle(materials([0], `{ ${guid('B')} }`), '').replace('{', `{ ${guid('a')}`);
    const body = `${material('1;0;0;1').replace('{', `{ ${guid('b')}`)} ${mesh} Frame { ${guid('c')} { ${guid('A')} } }`;
    const found = await convert(body + clip('c', guid('c'), keys(2, [[0, '7,0,0']])));
    expect(found.material.baseColor).toEqual([1, 0, 0, 1]);
    expect(measureScene(found.scene, 0)).toMatchObject({ triangles: 1, box: [7, 0, 0, 8, 1, 0] });
  });

  test('keys that references use over and over are refused', async () => {
    const block = `AnimationKey K { 2; 1000; ${'0;3;0,0,0;;,'.repeat(1000)} }`;
    const body = `Frame A {} ${block} AnimationSet { Animation { {A} ${'{K}'.repeat(1000)} } }`;
    expect((await refusalOf(() => loadX(body, { limits: { maxBytes: 1e6 } }))).code).toBe('LIMIT_EXCEEDED');
  });

  test('a circle of references is cut, and a doubling chain refused', async () => {
    expect((await convert(`Frame a { { b } ${triangle()} } Frame b { { a } }`)).codes).toContain(
      'X_REFERENCE_UNRESOLVED',
    );
    const chain = Array.from({ length: 60 }, (_, i) => `Frame f${i} { { f${i + 1} } { f${i + 1} } }`);
    expect((await refusalOf(() => loadX(chain.join('\n')))).code).toBe('LIMIT_EXCEEDED');
  });

  test('a file with no geometry converts, with a warning', async () => {
    expect((await convert('Frame a { Mesh { 0;; 0;; } }')).codes).toContain('NO_GEOMETRY');
  });
});

describe('meshes', () => {
  test('a polygon is a reversed fan, with generated normals', async () => {
    const { primitive } = await convert('Mesh { 4; 0;0;0;, 0;1;0;, 1;1;0;, 1;0;0;; 1; 4;0,1,2,3;; }');
    const corners = [...primitive.indices].flatMap((index) => [
      ...primitive.positions.subarray(index * 3, index * 3 + 2),
    ]);
    expect(corners).toEqual([0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1]);
    expect(primitive.normals?.subarray(0, 3)).toBeNear([0, 0, 1]);
  });

  test('a vertex splits where its corners have different normals, and a zero normal is mended', async () => {
    const { primitive } = await convert(square('MeshNormals { 2; 2;0;0;, 0;0;0;; 2; 3;0,0,0;, 3;1,1,1;; }'));
    expect(primitive.normals).toBeNear([1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1]);
  });

  test('colours go to the vertex that they name, as linear values', async () => {
    const { primitive } = await convert(triangle('MeshVertexColors { 1; 2;1;0.5;0;0.25;;; }'));
    expect(primitive.colors[0]).toBeNear([1, 1, 1, 1, 1, 0.21404, 0, 0.25, 1, 1, 1, 1]);
  });

  test('DeclData gives normals, tangents, UVs and colours', async () => {
    const record = [...bits(0, 0, -1, 1, 0, 0, 0, -1, 0, 0.25, 0.75), 0x80ff0000, 0x3c003800];
    const elements = '2;0;3;0;, 2;0;6;0;, 2;0;7;0;, 1;0;5;0;, 4;0;10;0;, 15;0;5;1;;';
    const { primitive } = await convert(triangle(`DeclData { 6; ${elements} 39; ${[record, record, record]}; }`));
    const { normals = [], tangents = [], uvs, colors } = primitive;
    const firsts = [
      normals.slice(0, 3),
      tangents.slice(0, 4),
      uvs[0].slice(0, 2),
      uvs[1].slice(0, 2),
      colors[0].slice(0, 4),
    ];
    expect(firsts.flatMap((values) => [...values])).toBeNear([
      0,
      0,
      1,
      1,
      0,
      0,
      1,
      0.25,
      0.75,
      0.5,
      1,
      1,
      0,
      0,
      128 / 255,
    ]);
  });

  test('FVFData adds a UV set after the first', async () => {
    const { primitive } = await convert(
      triangle(`MeshTextureCoords { 3; 0;0;, 0;1;, 1;0;; } FVFData { 258; 6; ${bits(1, 2, 3, 4, 5, 6)}; }`),
    );
    expect(primitive.uvs.map((set) => [...set])).toEqual([
      [0, 0, 1, 0, 0, 1],
      [1, 2, 5, 6, 3, 4],
    ]);
  });

  test('one material index stands for all faces, and one out of range keeps its faces', async () => {
    expect(
      allPrimitives((await convert(square(materials([0], material())))).scene).map(({ indices }) => indices.length),
    ).toEqual([6]);
    const { scene, codes } = await convert(square(materials([0, 5], material())));
    expect(allPrimitives(scene).map((part) => part.material?.name === 'default')).toEqual([false, true]);
    expect(codes).toContain('X_MATERIAL_MISSING');
  });

  test('a wrong count of materials is reported, and those that are there are used', async () => {
    const { scene, codes } = await convert(square(`MeshMaterialList { 1; 2; 0,1;; ${material()} ${material()} }`));
    expect(allPrimitives(scene)).toHaveLength(2);
    expect(codes).toContain('X_COUNT_CORRECTED');
  });
});

describe('materials', () => {
  const textured = (name: string) => triangle(materials([0], material('1;1;1;1', texture(name))));

  test('colour, alpha, specular and emission', async () => {
    const found = (await convert(triangle(materials([0], 'Material m { 1;0.5;0;0.5;; 30; 1;1;0;; 0;0;1;; }'))))
      .material;
    expect(found).toMatchObject({
      name: 'm',
      alphaMode: 'blend',
      roughness: 0.5,
      specular: [1, 1, 0],
      emissive: [0, 0, 1],
    });
    expect(found.baseColor).toBeNear([1, 0.21404, 0, 0.5]);
    expect((await convert(triangle(materials([0], material('1;1;1;0'))))).material).toMatchObject({
      baseColor: [1, 1, 1, 1],
      alphaMode: 'opaque',
    });
  });

  test('of materials with one name, a reference means the nearest before it', async () => {
    const use = (color: string) => material(color, '', 'm') + triangle(materials([0], '{ m }'));
    expect(
      allMaterials((await convert(use('1;0;0;1') + use('0;1;0;1'))).scene).map(({ baseColor }) => baseColor[0]),
    ).toEqual([1, 0]);
  });

  test.each([
    ['skin.tga', 'models/SKIN.TGA'],
    ['..\\\\Tex\\new\\skin.tga', 'tex/new/skin.tga'],
    ['C:\\work\\art\\skin.tga', 'models/skin.tga'],
    ['skin.psd', 'models/skin.tga'],
    ['skin', 'models/skin.tga'],
    ['skin.tga', 'shared/skin.tga'],
    ['skin.tga*shine.sph', 'models/skin.tga'],
  ])('the texture %s is found at %s, and embedded as PNG', async (name, path) => {
    const { material: found, json } = await convert(
      textured(name),
      { texturePaths: ['shared'] },
      { [path]: pixelTga(1, 2, 3) },
    );
    expect([...(await decodeImage(found.textures.baseColor?.image.bytes as Uint8Array)).data]).toEqual([1, 2, 3, 255]);
    expect(json.images[0].mimeType).toBe('image/png');
  });

  test('an absolute path is never opened, and what is no image is never embedded', async () => {
    const files = { '/secret/key.tga': pixelTga(1, 2, 3), 'models/notes.txt': xFile('') };
    for (const name of ['/secret/key.tga', 'notes.txt'])
      expect((await convert(textured(name), {}, files)).json.images).toBeUndefined();
  });

  test('a missing texture says where it was looked for, and keeps its name', async () => {
    const { diagnostics } = await loadX(textured('gone.bmp'));
    expect(diagnostics.find(({ code }) => code === 'TEXTURE_MISSING')?.message).toBe('"gone.bmp" is not in "models".');
    expect(
      JSON.parse((await convert(textured('gone.bmp'))).json.materials[0].extras.relicmesh).missingTextures,
    ).toEqual({ baseColor: 'gone.bmp' });
  });

  test('the pixels set the alpha mode', async () => {
    expect((await convert(textured('a.tga'), {}, { 'models/a.tga': pixelTga(9, 9, 9, 128) })).material.alphaMode).toBe(
      'blend',
    );
  });

  test('effect parameters name textures', async () => {
    const effect =
      'EffectInstance { "a.fx"; EffectParamString { "g_txNormal"; "n.tga"; } EffectParamString { "DiffuseMap"; "d.tga"; } }';
    const { textures } = (await convert(triangle(materials([0], material('1;1;1;1', effect))))).material;
    expect([textures.baseColor?.image.name, textures.normal?.image.name]).toEqual(['d.tga', 'n.tga']);
  });
});

describe('skins', () => {
  test("bones place the mesh through their offsets, and the mesh's frame does not", async () => {
    const skin = weights('bone', { 0: 1, 1: 1, 2: 1 }, matrix(IDENTITY_AXES, '0,-1,0'));
    const { scene } = await convert(
      `Frame bone { ${moved('0,3,2')} } Frame holder { ${moved('9,9,9')} ${triangle(skin)} }`,
    );
    expect(measureScene(scene).box).toBeNear([0, 2, -2, 1, 3, -2]);
  });

  test('six weights all count, scaled to sum to 1', async () => {
    const bones = [0, 1, 2, 3, 4, 5];
    const frames = bones.map((bone) => `Frame b${bone} { ${moved(`${bone},0,0`)} }`).join('');
    const { scene, json } = await convert(
      frames + triangle(bones.map((bone) => weights(`b${bone}`, { 0: 0.5, 1: 0.5, 2: 0.5 })).join('')),
    );
    expect(json.meshes[0].primitives[0].attributes).toHaveProperty('WEIGHTS_1');
    expect(measureScene(scene).box).toBeNear([2.5, 0, 0, 3.5, 1, 0]);
  });

  test('a vertex whose only bone is missing follows the frame of its mesh', async () => {
    const skin = weights('bone', { 0: 1, 1: 1 }) + weights('gone', { 2: 1 });
    const { scene, codes } = await convert(`Frame bone { } Frame holder { ${moved('4,0,0')} ${triangle(skin)} }`);
    expect(measureScene(scene).box).toBeNear([0, 0, 0, 5, 1, 0]);
    expect(codes).toEqual(expect.arrayContaining(['X_BONE_MISSING', 'X_VERTICES_UNWEIGHTED']));
  });
});

describe('clips', () => {
  const MODEL = `Frame a { ${triangle()} }`;
  const slide = (...times: number[]) =>
    clip(
      'walk',
      'a',
      keys(
        2,
        times.map((time) => [time, `${time},0,0`]),
      ),
    );

  test('a rotation key is conjugated, and need not be of unit length', async () => {
    // As row vectors, (w, 0, 0, -w) takes X to Y.
    const { scene } = await convert(MODEL + clip('turn', 'a', keys(0, [[0, '0.5,0,0,-0.5']])));
    expect(scene.clips[0].channels[0].values).toBeNear([0, 0, QUARTER, QUARTER]);
    expect(measureScene(scene, 0).box).toBeNear([-1, 0, 0, 0, 1, 0]);
  });

  test.each([3, 4])('matrix keys of type %i may mirror and shear', async (type) => {
    const at = (axes: string) => matrix(axes, '0,0,1').replace(';;', '');
    const body =
      MODEL +
      clip(
        'c',
        'a',
        keys(type, [
          [0, at('-2,0,0 0,1,0 0,0,1')],
          [1, at('-1,0,0 3,1,0 0,0,1')],
        ]),
      );
    const { scene } = await convert(body, { ticksPerSecond: 1 });
    expect([...measureScene(scene, 0).box, ...measureScene(scene, 1).box]).toBeNear([
      -2, 0, -1, 0, 1, -1, -1, 0, -1, 3, 1, -1,
    ]);
  });

  test.each([
    ['declared', `AnimTicksPerSecond { 20; } ${slide(10, 40)}`, {}, [0.5, 2]],
    [
      'the last before its set',
      `AnimTicksPerSecond { 5; } AnimTicksPerSecond { 20; } ${slide(10, 40)} AnimTicksPerSecond { 7; }`,
      {},
      [0.5, 2],
    ],
    ['overridden', `AnimTicksPerSecond { 20; } ${slide(10, 40)}`, { ticksPerSecond: 10 }, [1, 4]],
    ['inferred from wide steps', slide(0, 80, 4800), {}, [0, 1 / 60, 1]],
    ['inferred from narrow steps', slide(0, 1, 2, 30), {}, [0, 1 / 30, 2 / 30, 1]],
    ['given, with times unsorted and negative', slide(4, -1, 2, 2), { ticksPerSecond: 2 }, [0, 1, 2]],
  ])('the rate is %s', async (how, body, options, times) => {
    const { scene, codes } = await convert(MODEL + body, options);
    expect(scene.clips[0].channels[0].times).toBeNear(times);
    expect(codes.includes('X_RATE_GUESSED')).toBe(how.startsWith('inferred'));
  });

  test("another file's clips are added by frame name; alone, it keeps them on nodes of its own", async () => {
    const { scene } = await convert(
      MODEL,
      { animations: ['walk.x'], ticksPerSecond: 1 },
      { 'walk.x': xFile(slide(0, 4)) },
    );
    expect(measureScene(scene, 3).box).toBeNear([3, 0, 0, 4, 1, 0]);
    const alone = (await convert(slide(0, 30))).scene;
    expect([alone.roots[0].name, alone.clips[0].name, clipDuration(alone.clips[0])]).toEqual(['a', 'walk', 1]);
  });
});
