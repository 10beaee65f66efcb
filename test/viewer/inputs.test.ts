// ZIPs and the decoders that are WebAssembly, in Chromium.
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { allImages } from '../../src/scene/index.js';
import { pixelsOf } from '../../src/scene/materials/images.js';
import { material, materials, square, texture, xFile } from '../formats/directx/fixtures.js';
import { compressGlb, encodeWebp } from '../formats/gltf/compressed.js';
import { twoBlockJpeg } from '../image/fixtures.js';
import { relicmesh, scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { filesOf, RED, swayingFlag } from '../three/fixtures.js';
import { useBrowser } from './page.js';

const painted = (image: string) => xFile(square(materials([0, 0], material('1;1;1;1', texture(image)))));

describeWith(['chromium'], 'what the viewer opens', () => {
  const { view } = useBrowser();

  test('Draco, meshopt, WebP, a code page, and a ZIP in a ZIP', async () => {
    const { 'flag.glb': glb } = await filesOf(swayingFlag(), 'flag.glb');
    const webp = await encodeWebp({ width: 1, height: 1, data: Uint8Array.from(RED) });
    const models = {
      'draco.glb': (await compressGlb(glb, 'draco')).glb,
      'meshopt.glb': (await compressGlb(glb, 'meshopt')).glb,
      'webp.x': painted('red.webp'),
      'japanese.x': Buffer.from(Buffer.from(painted('?.webp')).toString().replace('?', '\x96\x7b'), 'latin1'),
      'mod.zip': zipSync({ 'inner.zip': zipSync(await filesOf(swayingFlag(), 'flag.x')) }),
    };
    const viewer = await view({ ...models, 'red.webp': webp, '本.webp': webp });
    for (const name of Object.keys(models)) {
      await viewer.open(name);
      expect((await viewer.picture()).redShare, name).toBeGreaterThan(0.03);
    }
  });

  test("a JPEG that only libjpeg decodes reaches a game's texture", async () => {
    const viewer = await view({ 'a.x': painted('a.jpg'), 'a.jpg': twoBlockJpeg({ stray: [1, 2, 3] }) }, 'a.x');
    const { scene } = await load((await viewer.save('gma')).bytes);
    const pixels = await pixelsOf(allImages(scene)[0]);
    expect(pixels).toMatchObject({ width: 16, height: 8 });
    expect([pixels?.data[1], pixels?.data[61]]).toBeNear([136, 120], 4);
  });

  test.each(['x', 'gltf', 'mpk', 'pkmdl', 'gma', 'dgc'])(
    'the ZIP that it saved of a %s, as the command does',
    async (format) => {
      const viewer = await view(await filesOf(swayingFlag(), 'flag.x'));
      const { name, bytes } = await viewer.save(format);
      const folder = scratchFolder({ [name]: bytes });
      expect(relicmesh(folder, 'convert', name, '-o', 'back.glb', '--strict')).toMatchObject({ status: 0 });
      await viewer.drop(`${folder}/${name}`);
      await viewer.settled(name);
      expect((await viewer.picture()).redShare).toBeGreaterThan(0.03);
    },
  );
});
