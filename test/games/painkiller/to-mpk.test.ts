import { describe, expect, test } from 'vitest';
import { readMpk } from '../../../src/formats/painkiller/index.js';
import { check, convert, decodeImage, memoryFiles, save } from '../../../src/index.js';
import { createMaterial, createTexture, imageFromPixels } from '../../../src/scene/create.js';
import { createHelperGroup, createHelperMaterial } from '../../../src/scene/geometry/helper-geometry.js';
import { allMaterials, allNodes } from '../../../src/scene/traverse.js';
import { codesOf, measureScene } from '../../support/scenes.js';
import { imageFile, mpk, mpkMesh, run, SQUARE, solidPixels, translation } from './fixtures.js';
import { grid, loadFrom, meshNode, pathsOf, sceneWith, square, throughGlb } from './helpers.js';

const texture = (name: string, parts = {}, rgba = [9, 9, 9, 255]) =>
  createTexture(imageFromPixels(name, solidPixels(rgba)), parts);
const textured = (name: string, parts = {}) =>
  createMaterial(name, { textures: { baseColor: texture(name) }, ...parts });
const twoSets = (material) => square({ material, uvs: [new Float32Array(8), new Float32Array(8).fill(0.5)] });

async function written(scene) {
  const { files, diagnostics } = await save(scene, 'a.mpk');
  const { meshes } = readMpk(files[0].bytes);
  return { meshes, files, names: meshes.map(({ name }) => name), codes: codesOf(diagnostics) };
}

describe('through a GLB', () => {
  const level = mpk(
    mpkMesh('zone_a', [run(0, 2, 'unseen')]),
    mpkMesh('twin', [run(0, 2, ['Wall.tga', 1, 2, 24, 36], 'idle', null, null)], { matrix: translation(1, 2, 3) }),
    mpkMesh('twin', []),
    mpkMesh('hill_trans', [run(0, 2, ['wall', 0.5, 0, 5, 5], ['light', 0, 0, 2, 2], ['clear', 0, 1, 3, 3], 'mask')], {
      uvSets: 2,
    }),
    mpkMesh('lost', [run(0, 2, ['gone', 0, 0, 7, 7], 'gone_L_0000', 'gone2', 'gone3')], { uvSets: 2 }),
    mpkMesh('unlit', [run(0, 2, 'notex')], { uvSets: 2 }),
    mpkMesh('urn_physdest', [run(0, 2, '../other/shard')]),
  );
  const game = async () => ({
    'Data/Maps/a.mpk': level,
    'Data/Textures/Levels/A/WALL.DDS': await imageFile('dds'),
    'Data/Textures/Levels/A/light.bmp': await imageFile('bmp', [9, 9, 9, 255], 5),
    'Data/Textures/Levels/A/clear.tga': await imageFile('tga', [255, 255, 255, 0]),
    'Data/Textures/Items/mask.tga': await imageFile('tga'),
    'Data/Textures/Levels/other/shard.dds': await imageFile('dds', [0, 0, 255, 255]),
  });

  test('a level comes back byte for byte, and no texture is written', async () => {
    const { files, diagnostics } = await throughGlb(await game());
    expect(pathsOf(files)).toEqual(['Data/Maps/a.mpk']);
    expect(files[0].bytes).toEqualBytes(level);
    expect(codesOf(diagnostics)).toEqual(['TEXTURE_MISSING', 'PK_LIGHTMAP_MISSING']);
  });

  test('a level under a new name gets the textures that it would not find', async () => {
    const { files } = await throughGlb(await game(), 'Data/Maps/b.mpk');
    expect(pathsOf(files.slice(1))).toEqual(
      ['WALL.DDS', 'light.dds', 'clear.dds'].map((name) => `Data/Textures/Levels/b/${name}`),
    );
  });

  test('an edited texture replaces the one in the game, and leaves that of another level alone', async () => {
    const source = await game();
    const { scene } = await loadFrom(source);
    const bases = allMaterials(scene).flatMap(({ textures }) => textures.baseColor ?? []);
    for (const { image } of bases.filter(({ image }) => image.bytes))
      Object.assign(image, { bytes: undefined, pixels: solidPixels([0, 255, 0, 255]) });
    const { files } = await save(scene, 'Data/Maps/a.mpk', { files: memoryFiles(source) });
    expect(pathsOf(files.slice(1))).toEqual(['Data/Textures/Levels/A/WALL.DDS', 'Data/Textures/Levels/A/shard.dds']);
    expect(readMpk(files[0].bytes).meshes.at(-1).materials[0].color.name).toBe('shard');
  });

  test('a stale collision cache is pointed out, but not for an unchanged level', async () => {
    const files = { 'Maps/a.mpk': mpk(mpkMesh('m', [])), 'Maps/MOPPCode/A.mpk/m4.mopp': new Uint8Array(1) };
    expect((await throughGlb(files)).diagnostics).toEqual([]);
    const { diagnostics } = await save(sceneWith(meshNode('m')), 'Maps/a.mpk', { files: memoryFiles(files) });
    expect(codesOf(diagnostics)).toEqual(['PK_COLLISION_CACHE_STALE']);
  });
});

describe('names', () => {
  const long = `${'x'.repeat(70)}_trans`;

  test.each([
    ['cut at 63 bytes', long.slice(0, 63), long],
    ['cut and numbered', `${long.slice(0, 59)}.001`, long],
    ['renamed', 'x', 'x_trans'],
  ])('a long one that was %s', async (_, inBlender, expected) => {
    const { scene } = await loadFrom({ 'a.mpk': mpk(mpkMesh(long, [])) });
    scene.roots[0].name = inBlender;
    expect((await written(scene)).names).toEqual([expected]);
  });

  test('are unique, ASCII and never empty', async () => {
    const { names, codes } = await written(sceneWith(...['a', 'A', 'é門', ''].map((name) => meshNode(name))));
    expect(names).toEqual(['a', 'A_2', 'e_', 'mesh']);
    expect(codes).toEqual(['PK_NAME_CHANGED']);
  });

  test('get the keywords of their materials, on a mesh for each kind', async () => {
    const kinds = [{}, { alphaMode: 'blend' }, { alphaMode: 'mask', doubleSided: true }];
    const node = meshNode(
      'house',
      kinds.map((kind, i) => square({ material: textured(`t${i}`, kind) })),
    );
    expect((await written(sceneWith(node))).names).toEqual(['house', 'house_trans', 'house_atest_2sided']);
  });

  test('decide what is hidden, with a warning where that may surprise', async () => {
    const invisible = square({ material: createHelperMaterial() });
    const helpers = createHelperGroup([meshNode('a_barrier', [invisible]), meshNode('collision', [invisible])]);
    const { names, codes } = await written(
      sceneWith(meshNode('monster', [square({ material: textured('skin') })]), helpers),
    );
    expect(names).toEqual(['monster', 'a_barrier']);
    expect(codes).toEqual(['PK_NAME_HIDES_MESH', 'PK_HELPER_UNNAMED']);
  });
});

describe('geometry', () => {
  test('has transforms baked in, mirrors included, and boxes computed', async () => {
    const { meshes } = await written(
      sceneWith(meshNode('m', [square({ normals: undefined })], { translation: [1, 0, 5], scale: [-2, 1, 1] })),
    );
    const [{ box, vertices, indices, materials }] = meshes;
    expect(box).toBeNear([-3, 0, 5, 1, 2, 5]);
    expect(vertices.normals[2]).toBe(1);
    const [a, b, c] = [...indices].map((index) => vertices.positions.subarray(index * 3));
    expect((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).toBeLessThan(0);
    expect(materials[0].color.name).toBe('notex');
  });

  test('of 300,000 triangles becomes legal meshes that all have the keywords', async () => {
    const [glb] = (await save(sceneWith(meshNode('sea_water', [grid(500, 300)]), meshNode('sea_water_2')), 'a.glb'))
      .files;
    const [{ bytes }] = (await convert(glb.bytes, 'a.mpk')).files;
    const { meshes } = readMpk(bytes);
    expect(new Set(meshes.map(({ name }) => name)).size).toBe(15);
    expect([...meshes.at(-1).indices, meshes.at(-1).name]).toEqual([...SQUARE.clockwise, 'sea_water_2']);
    expect(meshes.filter(({ name, indices }) => !name.startsWith('sea_water') || indices.length > 65_535)).toEqual([]);
    expect(await check(bytes)).toEqual([]);
    expect(measureScene((await loadFrom({ 'a.mpk': bytes })).scene)).toMatchObject({
      triangles: 300_002,
      area: 150_004,
    });
  });

  test('that was long in the game stays one mesh as long as every run starts within 16 bits', async () => {
    const long = { extras: { painkiller: { isLong: true } } };
    const [small, large] = [square(), grid(200, 150)];
    expect((await written(sceneWith(meshNode('m', [small, large], long)))).names).toEqual(['m']);
    expect((await written(sceneWith(meshNode('m', [large, small], long)))).names).toEqual(['m', 'm_2', 'm_3']);
  });
});

describe('materials', () => {
  test('an occlusion texture on a second UV set becomes the lightmap of a mesh of its own', async () => {
    const lit = (name: string) =>
      twoSets(createMaterial(name, { textures: { occlusion: texture(name, { uvSet: 1 }) } }));
    const { meshes } = await written(sceneWith(meshNode('m', [lit('day'), lit('night')])));
    expect(meshes.map(({ materials, vertices }) => [materials[0].lightmap.name, vertices.lightmapUvs[0]])).toEqual([
      ['day', 0.5],
      ['night', 0.5],
    ]);
  });

  test('occlusion on the first UV set is reported as lost', async () => {
    const { meshes, codes } = await written(
      sceneWith(meshNode('m', [square({ material: createMaterial('m', { textures: { occlusion: texture('ao') } }) })])),
    );
    expect([meshes[0].materials[0].lightmap.name, codes]).toEqual(['', ['FEATURE_DROPPED']]);
  });

  test('occlusion that shares an image with roughness becomes grey', async () => {
    const packed = texture('orm', { uvSet: 1 }, [255, 0, 0, 255]);
    const material = createMaterial('m', { textures: { occlusion: packed, metallicRoughness: packed } });
    const { files } = await written(sceneWith(meshNode('m', [twoSets(material)])));
    expect([...(await decodeImage(files[1].bytes)).data.subarray(0, 4)]).toEqual([255, 255, 255, 255]);
  });

  test('a mesh keeps its lightmap when the one run that named it is deleted', async () => {
    const { scene } = await loadFrom({
      'a.mpk': mpk(mpkMesh('m', [run(0, 1, 'a', 'light'), run(3, 1, 'b')], { uvSets: 2 })),
    });
    scene.roots[0].mesh.primitives.shift();
    expect((await written(scene)).meshes[0].materials.map(({ lightmap }) => lightmap.name)).toEqual(['light']);
  });

  test('a texture transform goes into the UVs', async () => {
    const baseColor = texture('t', { transform: { offset: [1, 0], rotation: 0, scale: [3, 4] } });
    const [mesh] = (
      await written(sceneWith(meshNode('m', [square({ material: createMaterial('m', { textures: { baseColor } }) })])))
    ).meshes;
    expect(mesh.vertices.uvs).toBeNear([1, 0, 4, 0, 4, 4, 1, 4]);
    expect(mesh.materials[0].color.transform).toBeNear([0, 0, 1, 1]);
  });

  test('a plain colour becomes a texture', async () => {
    const material = createMaterial('red', { baseColor: [1, 0, 0, 1] });
    const { files, codes } = await written(sceneWith(meshNode('m', [square({ material })])));
    expect([files[1].path, codes]).toEqual(['color_ff0000ff.dds', ['PK_COLOR_AS_TEXTURE']]);
    expect([...(await decodeImage(files[1].bytes)).data.subarray(0, 4)]).toEqual([255, 0, 0, 255]);
  });

  test('a new texture is a DDS with mipmaps, of a size and a name that the game takes', async () => {
    const baseColor = createTexture(imageFromPixels('壁 wall.001.png', solidPixels([1, 2, 3, 255], 30)));
    const { files, meshes } = await written(
      sceneWith(meshNode('m', [square({ material: createMaterial('m', { textures: { baseColor } }) })])),
    );
    expect([files[1].path, meshes[0].materials[0].color.name]).toEqual(['_ wall_001.dds', '_ wall_001']);
    const header = new DataView(files[1].bytes.buffer);
    expect([12, 16, 28].map((offset) => header.getUint32(offset, true))).toEqual([32, 32, 6]);
  });

  test.each([[null], [7], ['text'], [[1]], [{ name: 5, transform: [1e99, 0, 0, 0], shows: {} }]])(
    'extras of %j are passed over',
    async (junk) => {
      const scene = sceneWith(meshNode('m', [square({ material: textured('t') })]));
      const expected = (await written(scene)).files[0].bytes;
      const painkiller = Object.fromEntries(
        ['color', 'lightmap', 'mask', 'unlisted', 'matrix', 'name', 'role', 'order'].map((key) => [key, junk]),
      );
      for (const owner of [...allNodes(scene), ...allMaterials(scene)]) owner.extras = { painkiller };
      expect((await written(scene)).files[0].bytes).toEqualBytes(expected);
    },
  );
});
