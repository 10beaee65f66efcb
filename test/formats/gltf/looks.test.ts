import { expect, test } from 'vitest';
import { readX } from '../../../src/formats/directx/index.js';
import { convert, decodeImage, load, save } from '../../../src/index.js';
import { allMaterials, imageFromPixels, pixelsOf } from '../../../src/scene/index.js';
import { sceneWith } from '../../support/features.js';
import { expectValidGlb, glbJson } from '../../support/gltf.js';

const materialOf = (scene) => allMaterials(scene)[0];

test('strengths and an infinite far plane go from glTF to glTF', async () => {
  const scene = sceneWith('cameras');
  const material = materialOf(scene);
  const { baseColor } = material.textures;
  Object.assign(material, { emissive: [1, 0.25, 0], emissiveStrength: 8, normalScale: 0.2, occlusionStrength: 0.3 });
  Object.assign(material.textures, { normal: baseColor, occlusion: baseColor });
  scene.roots[1].camera.zfar = undefined;
  const [first] = (await save(scene, 'a.glb')).files;
  const json = await expectValidGlb((await convert(first.bytes, 'b.glb')).files[0].bytes);
  expect(json.cameras[0].perspective).toEqual({ yfov: 1, znear: 0.5 });
  expect(json.materials[0]).toMatchObject({
    emissiveFactor: [1, 0.25, 0],
    extensions: { KHR_materials_emissive_strength: { emissiveStrength: 8 } },
    normalTexture: { scale: 0.2 },
    occlusionTexture: { strength: 0.3 },
  });
});

test.each([
  ['relicmesh', 1],
  ['Blender 4', 0],
])("a matte material's specular extension, written by %s, gives .x a highlight of %d", async (generator, level) => {
  const scene = sceneWith('specular');
  materialOf(scene).roughness = 1;
  const [{ bytes }] = (await save(scene, 'a.glb')).files;
  const signed = new Uint8Array(
    Buffer.from(
      Buffer.from(bytes).toString('latin1').replace('"generator":"relicmesh"', `"generator":"${generator}"`),
      'latin1',
    ),
  );
  const again = (await convert(signed, 'b.glb')).files[0].bytes;
  const colors = (item) =>
    item.type === 'Material' ? [...item.members.specularColor] : (item.children ?? []).flatMap(colors);
  expect(readX((await convert(again, 'a.x')).files[0].bytes).items.flatMap(colors)).toEqual([level, level, level]);
});

test.each([255, 128])(
  'an additive texture of alpha %d is clear where it is black, and comes back exactly',
  async (alpha) => {
    const data = Uint8Array.from({ length: 1024 }, (_, at) =>
      at % 4 === 3 ? alpha : ((at >> 2) * (1 + (at % 4))) % 256,
    );
    const scene = sceneWith('additive');
    materialOf(scene).textures.baseColor.image = imageFromPixels('star.png', { width: 16, height: 16, data });
    const [{ bytes }] = (await save(scene, 'a.glb')).files;
    const { images, bufferViews, textures, materials } = await expectValidGlb(bytes);
    const view =
      bufferViews[images[textures[materials[0].pbrMetallicRoughness.baseColorTexture.index].source].bufferView];
    const binary = bytes.subarray(bytes.length - glbJson(bytes).buffers[0].byteLength);
    const shown = await decodeImage(binary.subarray(view.byteOffset, view.byteOffset + view.byteLength));
    expect([shown.data[3], shown.data[85 * 4 + 3]]).toEqual([0, alpha]);
    const back = materialOf((await load(bytes)).scene);
    expect([back.textures.baseColor.image.name, back.layers, back.extras]).toEqual(['star.png', [], undefined]);
    expect((await pixelsOf(back.textures.baseColor.image)).data).toEqualBytes(data);
  },
);
