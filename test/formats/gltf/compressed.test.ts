import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { convert, decodeImage, encodeImage, load, memoryFiles } from '../../../src/index.js';
import { allImages } from '../../../src/scene/index.js';
import { twoBlockJpeg } from '../../image/fixtures.js';
import { COMMAND, ROOT, scratchFolder } from '../../support/command.js';
import { expectValidGlb } from '../../support/gltf.js';
import { codesOf, measureScene, refusalOf } from '../../support/scenes.js';
import { material, materials, texture, triangle, xFile } from '../directx/fixtures.js';
import { compressGlb, encodeWebp } from './compressed.js';

const glb = (await convert(readFileSync(join(ROOT, 'examples/directx/koi.x')), 'koi.glb')).files[0].bytes;
const PIXELS = { width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 9, 200, 128) };
const webp = await encodeWebp(PIXELS);
const fileOf = (json: object) => Buffer.from(JSON.stringify(json));

async function edited(method: string, edit: (json) => void) {
  const { files } = await compressGlb(glb, method);
  const json = JSON.parse(Buffer.from(files.get('a.gltf')).toString());
  edit(json);
  return load(fileOf(json), { path: 'a.gltf', files: memoryFiles(files) });
}

describe('geometry', () => {
  test.each(['draco', 'meshopt', 'meshopt-filters'])('a skinned model packed by %s moves as it did', async (method) => {
    const { scene, diagnostics } = await load((await compressGlb(glb, method)).glb);
    const packed = measureScene(scene, 0.4);
    const plain = measureScene((await load(glb)).scene, 0.4);
    expect([...packed.box, packed.area, packed.volume]).toBeNear([...plain.box, plain.area, plain.volume], 0.01);
    expect(codesOf(diagnostics)).not.toContain('GLTF_NOT_CARRIED');
  });

  test("meshopt's fallback file need not be there, and its extension may be Khronos's", async () => {
    const { scene } = await edited('meshopt', (json) => {
      json.buffers.at(-1).uri = 'absent.bin';
      Object.assign(json, JSON.parse(JSON.stringify(json).replaceAll('EXT_meshopt', 'KHR_meshopt')));
    });
    expect(measureScene(scene).triangles).toBe(464);
  });

  const packing = (json) => json.bufferViews.find((view) => view.extensions).extensions.EXT_meshopt_compression;
  const dracoOf = (json) => json.meshes[0].primitives[0].extensions.KHR_draco_mesh_compression;
  test.each([
    ['meshopt', 'a huge count', (json) => (packing(json).count = 3e9), 'LIMIT_EXCEEDED'],
    ['meshopt', 'an odd stride', (json) => (packing(json).byteStride = 3), 'GLTF_DAMAGED'],
    ['meshopt', 'a cut stream', (json) => (packing(json).byteLength = 5), 'GLTF_DAMAGED'],
    ['draco', 'a cut stream', (json) => (json.bufferViews[dracoOf(json).bufferView].byteLength = 50), 'GLTF_DAMAGED'],
    ['draco', 'an absent attribute', (json) => (dracoOf(json).attributes.POSITION = 99), 'GLTF_DAMAGED'],
  ])('%s with %s is refused', async (method, _, edit, code) => {
    expect((await refusalOf(() => edited(method, edit))).code).toBe(code);
  });
});

/** A triangle whose texture has this image through this extension, and perhaps a plain one too. */
function textured(extension: string, ...images: Uint8Array[]) {
  const uri = (bytes: Uint8Array) => `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
  const corners = new Uint8Array(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0).buffer);
  return fileOf({
    asset: { version: '2.0' },
    extensionsUsed: [extension],
    extensionsRequired: images.length > 1 ? [] : [extension],
    buffers: [{ byteLength: 36, uri: uri(corners) }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    accessors: ['VEC3', 'VEC2'].map((type) => ({ bufferView: 0, type, componentType: 5126, count: 3 })),
    images: images.map((bytes) => ({ name: 'skin.webp', uri: uri(bytes) })),
    textures: [{ source: images.length > 1 ? 1 : undefined, extensions: { [extension]: { source: 0 } } }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    nodes: [{ mesh: 0 }],
  });
}

describe('images', () => {
  const KTX2 = Buffer.from('\xabKTX 20\xbb\r\n\x1a\n', 'latin1');

  test('a WebP comes out as PNG, in a GLB and beside other formats', async () => {
    const source = textured('EXT_texture_webp', webp);
    const [{ bytes }] = (await convert(source, 'a.glb')).files;
    expect((await expectValidGlb(bytes)).images).toMatchObject([{ mimeType: 'image/png' }]);
    expect(await decodeImage(allImages((await load(bytes)).scene)[0].bytes as Uint8Array)).toEqual(PIXELS);
    expect((await convert(source, 'a.x')).files.at(-1)?.path).toMatch(/^skin.*\.png$/);
  });

  test('a KTX2 gives way to its fallback, in silence', async () => {
    const png = await encodeImage(PIXELS, 'png');
    const { scene, diagnostics } = await load(textured('KHR_texture_basisu', KTX2, png));
    expect(allImages(scene)[0].bytes).toEqualBytes(png);
    expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  test('a KTX2 without one is a warning, and the geometry converts', async () => {
    const { files, diagnostics } = await convert(textured('KHR_texture_basisu', KTX2), 'a.glb');
    expect((await expectValidGlb(files[0].bytes)).meshes).toHaveLength(1);
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ severity: 'warning', message: expect.stringContaining('KTX2') }),
    );
  });
});

test('the command loads each decoder only for a file that needs it', async () => {
  const folder = scratchFolder({
    'spy.cjs': "process.on('exit', () => console.log(Object.keys(require.cache).join()));",
    'a.x': xFile(triangle(materials([0], material('1;1;1;1', texture('a.jpg'))))),
    'a.jpg': twoBlockJpeg(),
    'plain.glb': glb,
    'draco.glb': (await compressGlb(glb, 'draco')).glb,
    'meshopt.glb': (await compressGlb(glb, 'meshopt')).glb,
    'webp.gltf': textured('EXT_texture_webp', webp),
  });
  const librariesFor = (input: string) => {
    const args = ['-r', './spy.cjs', COMMAND, 'convert', input, '-o', `out/${input}.glb`, '--quiet'];
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
    expect(status).toBe(0);
    return [...new Set(stdout.match(/zip\.js|draco3d|meshoptimizer|webp_dec|mozjpeg|exodus/g))];
  };
  expect(['a.x', 'plain.glb', 'draco.glb', 'meshopt.glb', 'webp.gltf'].map(librariesFor)).toEqual([
    [],
    [],
    ['draco3d'],
    ['meshoptimizer'],
    ['webp_dec'],
  ]);
});
