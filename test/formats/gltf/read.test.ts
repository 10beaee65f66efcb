import { describe, expect, test } from 'vitest';
import { convert, load, memoryFiles, save } from '../../../src/index.js';
import { createMaterial, createTexture, imageFromPixels, missingImage } from '../../../src/scene/create.js';
import { allMaterials, allPrimitives } from '../../../src/scene/traverse.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, measureScene, refusalOf, sourceOf } from '../../support/scenes.js';
import { loadX, pixelTga, triangle } from '../directx/fixtures.js';

const TYPES = new Map<unknown, number>([
  [Int8Array, 5120],
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Float32Array, 5126],
]);
const CORNERS = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);

/** A .gltf of one mesh, in which each array is a buffer, a view and an accessor of the same number. */
function gltf(arrays: [ArrayBufferView, string, object?][], parts: object = {}, primitive: object = {}) {
  const bytesOf = (array: ArrayBufferView) => Buffer.from(array.buffer);
  const width = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
  return {
    asset: { version: '2.0' },
    buffers: arrays.map(([array]) => ({
      byteLength: array.byteLength,
      uri: `data:application/octet-stream;base64,${bytesOf(array).toString('base64')}`,
    })),
    bufferViews: arrays.map(([{ byteLength }], buffer) => ({ buffer, byteLength })),
    accessors: arrays.map(([array, type, more], bufferView) => ({
      bufferView,
      type,
      componentType: TYPES.get(array.constructor),
      count: (array as Uint8Array).length / width[type],
      ...more,
    })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, mode: 5, ...primitive }] }],
    nodes: [{ mesh: 0 }],
    ...parts,
  };
}
const fileOf = (json: object) => Buffer.from(JSON.stringify(json, null, 1));

async function read(json: object, files = {}) {
  const { scene, diagnostics } = await load(fileOf(json), { path: 'in/a.gltf', files: memoryFiles(files) });
  await expectValidGlb((await save(scene, 'a.glb')).files[0].bytes);
  return { scene, codes: codesOf(diagnostics), primitive: allPrimitives(scene)[0] };
}

describe('accessors and topology', () => {
  test.each([
    ['strip', 5, [0, 1, 2, 1, 3, 2]],
    ['fan', 6, [1, 2, 0, 2, 3, 0]],
  ])('a %s', async (_, mode, indices) => {
    expect([...(await read(gltf([[CORNERS, 'VEC3']], {}, { mode }))).primitive.indices]).toEqual(indices);
  });

  test('interleaved and quantised', async () => {
    const json = gltf(
      [[Int16Array.of(0, 0, 0, 7, 32767, 0, 0, 7, 0, -32768, 0, 7), 'VEC3', { count: 3, normalized: true }]],
      { extensionsRequired: ['KHR_mesh_quantization'] },
    );
    Object.assign(json.bufferViews[0], { byteStride: 8 });
    expect((await read(json)).primitive.positions).toBeNear([0, 0, 0, 1, 0, 0, 0, -1, 0]);
  });

  test('sparse', async () => {
    const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 2 } };
    const json = gltf([
      [CORNERS, 'VEC3', { sparse }],
      [Uint8Array.of(3), 'SCALAR'],
      [Float32Array.of(5, 6, 7), 'VEC3'],
    ]);
    expect(measureScene((await read(json)).scene).box).toEqual([0, 0, 0, 5, 6, 7]);
  });

  test('instances, and a sheared matrix', async () => {
    const node = {
      mesh: 0,
      matrix: [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1],
      extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } },
    };
    const json = gltf(
      [
        [CORNERS, 'VEC3'],
        [Float32Array.of(0, 0, 0, 0, 0, 4), 'VEC3'],
      ],
      { nodes: [node], extensionsUsed: ['EXT_mesh_gpu_instancing'] },
    );
    const { triangles, box } = measureScene((await read(json)).scene);
    expect([triangles, ...box]).toBeNear([4, 0, 0, 0, 3, 1, 4]);
  });
});

test('external buffers and images, with a texture transform that .x gets baked in', async () => {
  const baseColorTexture = { index: 0, extensions: { KHR_texture_transform: { offset: [0.5, 0], scale: [2, 2] } } };
  const parts = {
    materials: [{ pbrMetallicRoughness: { baseColorTexture } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'my%20skin.tga' }],
    extensionsUsed: ['KHR_texture_transform'],
  };
  const json = gltf(
    [
      [CORNERS, 'VEC3'],
      [new Float32Array(8).fill(1), 'VEC2'],
    ],
    parts,
    { attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 },
  );
  json.buffers[0].uri = 'data/Corners.bin';
  const { scene } = await read(json, {
    'in/data/corners.bin': new Uint8Array(CORNERS.buffer),
    'in/my skin.tga': pixelTga(1, 2, 3),
  });
  const { files } = await save(scene, 'b.x');
  expect(files[1].path).toBe('my skin.tga');
  expect(allPrimitives((await load(files[0].bytes)).scene)[0].uvs[0].subarray(0, 2)).toBeNear([2.5, 2]);
});

test('a .gltf reads the same however an editor saved it', async () => {
  const text = fileOf(gltf([[CORNERS, 'VEC3']])).toString();
  const saved = [
    Buffer.from(`\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n')}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ];
  for (const bytes of saved)
    expect((await convert(bytes, 'a.glb')).files[0].bytes).toEqualBytes(
      (await convert(Buffer.from(text), 'a.glb')).files[0].bytes,
    );
});

test('what cannot be carried is a warning', async () => {
  for (const primitive of [{ targets: [{ COLOR_0: 0 }] }, { mode: 1 }]) {
    expect((await read(gltf([[CORNERS, 'VEC3']], {}, primitive))).codes).toContain('GLTF_NOT_CARRIED');
  }
});

test('a required extension that we cannot decode is named, with the way round it', async () => {
  const { message, advice } = await refusalOf(() => read(gltf([], { extensionsRequired: ['ACME_voxels'] })));
  expect(message + advice).toMatch(/ACME_voxels.*without that extension/);
});

test.each([
  ['an accessor past its view', gltf([[CORNERS, 'VEC3', { count: 4e9 }]])],
  ['a huge accessor of zeros', gltf([[CORNERS, 'VEC3', { count: 8e7, bufferView: undefined }]])],
  [
    'an index past the vertices',
    gltf(
      [
        [CORNERS, 'VEC3'],
        [Uint8Array.of(0, 1, 9), 'SCALAR'],
      ],
      {},
      { indices: 1 },
    ),
  ],
  ['a circle of nodes', gltf([[CORNERS, 'VEC3']], { nodes: [{ children: [1] }, { children: [0] }] })],
  ['a list that is none', gltf([[CORNERS, 'VEC3']], { materials: 7 })],
])('%s is damage', async (_, json) => {
  expect((await refusalOf(() => read(json))).code).toBe('GLTF_DAMAGED');
});

describe('extras.relicmesh', () => {
  test.each(['a.glb', 'ä b.gltf'])('carries what glTF lacks through %s', async (path) => {
    const { scene } = await loadX(triangle());
    const image = imageFromPixels('mask.png', { width: 1, height: 1, data: Uint8Array.of(1, 2, 3, 255) });
    const parts = { additive: true, lightmapScale: 2, extras: { game: { flags: 3 } } };
    const textures = {
      baseColor: createTexture(missingImage('gone.dds')),
      occlusion: createTexture(image, { uvSet: 1, wrapU: 'clamp' }),
    };
    allPrimitives(scene)[0].material = createMaterial('m', {
      ...parts,
      textures,
      layers: [{ ...createTexture(image), role: 'blend-mask' }],
    });
    Object.assign(scene.roots[0], { helper: true, extras: { game: { slot: 4 } } });
    const back = (await load(path, { files: sourceOf((await save(scene, path)).files) })).scene;
    expect(back.roots[0]).toMatchObject({ helper: true, extras: { game: { slot: 4 } } });
    const [material] = allMaterials(back);
    expect(material).toMatchObject({
      ...parts,
      textures: { baseColor: { image: { name: 'gone.dds' } }, occlusion: { uvSet: 1, wrapU: 'clamp' } },
      layers: [{ role: 'blend-mask' }],
    });
    expect(material.layers[0].image).toBe(material.textures.occlusion?.image);
  });

  test('a broken value gives defaults, and a file from Blender without any gets a hint', async () => {
    expect(
      (await read(gltf([[CORNERS, 'VEC3']], { nodes: [{ mesh: 0, extras: { relicmesh: '{oops' } }] }))).codes,
    ).toEqual(['GLTF_EXTRAS_UNREADABLE']);
    expect(
      (await read(gltf([[CORNERS, 'VEC3']], { asset: { version: '2.0', generator: 'Khronos glTF Blender I/O' } })))
        .codes,
    ).toEqual(['GLTF_NO_EXTRAS']);
  });
});

test("a sparse accessor's offset does not apply to its indices and values", async () => {
  const sparse = { count: 1, indices: { bufferView: 1, componentType: 5121 }, values: { bufferView: 2 } };
  const { primitive } = await read(
    gltf([
      [CORNERS, 'VEC3', { byteOffset: 12, count: 3, sparse }],
      [Uint8Array.of(2), 'SCALAR'],
      [Float32Array.of(7, 8, 9), 'VEC3'],
    ]),
  );
  expect([...primitive.positions]).toEqual([1, 0, 0, 0, 1, 0, 7, 8, 9]);
});

describe('the accessors of keys', () => {
  const TIMES = Float32Array.of(0, 1, 2, 3);
  const clip = (input: number, output: number, path = 'translation') => ({
    animations: [{ samplers: [{ input, output }], channels: [{ sampler: 0, target: { node: 0, path } }] }],
  });

  test('may be shared with a mesh, or come before its own', async () => {
    const arrays: Parameters<typeof gltf>[0] = [
      [TIMES, 'SCALAR'],
      [CORNERS, 'VEC3'],
    ];
    const { scene } = await load(fileOf(gltf(arrays, clip(0, 1), { attributes: { POSITION: 1 } })), { path: 'a.gltf' });
    expect(scene.clips[0].channels[0]).toMatchObject({ times: TIMES, values: CORNERS });
    expect(allPrimitives(scene)[0].positions).toEqual(CORNERS);
  });

  test('may be integers between plain floats', async () => {
    const turns = Int8Array.of(0, 0, 0, 127, 127, 0, 0, 0, 0, 127, 0, 0, 0, 0, 127, 0);
    const arrays: Parameters<typeof gltf>[0] = [
      [CORNERS, 'VEC3'],
      [turns, 'VEC4', { normalized: true }],
      [TIMES, 'SCALAR'],
    ];
    const { scene } = await load(fileOf(gltf(arrays, clip(2, 1, 'rotation'))), { path: 'a.gltf' });
    expect(scene.clips[0].channels[0]).toMatchObject({
      times: TIMES,
      values: Float32Array.from(turns, (n) => n / 127),
    });
  });

  test.each([
    ['an accessor that is missing', clip(1, 2)],
    ['a channel without a target', { animations: [{ samplers: [], channels: [{ sampler: 0 }] }] }],
    ['samplers that are no list', { animations: [{ samplers: 3, channels: [] }] }],
  ])('%s is refused', async (_, parts) => {
    const file = fileOf(
      gltf(
        [
          [CORNERS, 'VEC3'],
          [TIMES, 'SCALAR'],
        ],
        parts,
      ),
    );
    await expect(load(file, { path: 'a.gltf' })).rejects.toMatchObject({ code: 'GLTF_DAMAGED' });
  });
});
