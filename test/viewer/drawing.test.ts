// What the viewer draws, in Chromium.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryFiles, pack } from '../../src/index.js';
import { createHelperGroup, createHelperMaterial } from '../../src/scene/geometry/helper-geometry.js';
import { scratchFolder } from '../support/command.js';
import { corpusPath, describeWith } from '../support/outside.js';
import { filesOf, plainTexture, redSquare, sceneOf, square, swayingFlag } from '../three/fixtures.js';
import { startViewer } from './command.js';
import { useBrowser } from './page.js';

const EXTENSIONS = ['glb', 'gltf', 'x', 'mpk', 'dat', 'pkmdl', 'pkm', 'gma', 'gma.lz', 'dgc'];
const WITH_CLIPS = ['glb', 'gltf', 'x', 'pkmdl', 'dgc'];

async function flagAs(extension: string) {
  if (extension !== 'pkm') return filesOf(swayingFlag(), `flag.${extension}`);
  const files = memoryFiles(await filesOf(swayingFlag(), 'Data/Maps/flag.mpk'));
  return { 'flag.pkm': (await pack('Data', 'flag.pkm', { files })).files[0].bytes };
}

describeWith(['chromium'], 'what the viewer draws', () => {
  const { view, visit } = useBrowser();

  test.each(EXTENSIONS)(
    'the command shows a textured .%s, and scrubbing moves it if it has a clip',
    async (extension) => {
      const viewer = await view(await flagAs(extension), `flag.${extension}`);
      const start = await viewer.picture();
      expect(start.redShare).toBeGreaterThan(0.15);
      const slider = viewer.page.getByRole('slider', { name: 'Time' });
      expect(await slider.isVisible()).toBe(WITH_CLIPS.includes(extension));
      if (!WITH_CLIPS.includes(extension)) return;
      await slider.fill('1000');
      expect((await viewer.picture()).changeFrom(start)).toBeGreaterThan(0.05);
      await slider.fill('0');
      expect((await viewer.picture()).changeFrom(start)).toBe(0);
    },
  );

  test('the file picker shows each format, textured', async () => {
    const viewer = await view({});
    expect((await viewer.picture()).redShare).toBe(0);
    for (const extension of EXTENSIONS) {
      const files = await flagAs(extension);
      const folder = scratchFolder(files);
      await viewer.pick(
        'Open files',
        Object.keys(files).map((path) => join(folder, path)),
      );
      await viewer.settled(`flag.${extension}`);
      expect((await viewer.picture()).redShare, extension).toBeGreaterThan(0.15);
    }
  });

  test("a coloured lightmap tints a level, doubled by the level file's overbright", async () => {
    const textures = {
      baseColor: plainTexture('grey.png', [200, 200, 200, 255]),
      occlusion: plainTexture('light.png', [40, 80, 128, 255], { uvSet: 1 }),
    };
    const map = await filesOf(sceneOf(square('wall', { textures, lightmapScale: 1 })), 'Data/Maps/yard.mpk', {
      imageFormat: 'tga',
    });
    const level = { 'Data/Levels/yard/yard.CLevel': 'o.Map = "yard.mpk"\no.Overbright = true\n' };
    const viewer = await view({ ...map, ...level }, 'Data/Maps');
    expect((await viewer.picture()).middle).toBeNear([63, 125, 201], 6);
    await viewer.button('Lightmaps').click();
    expect((await viewer.picture()).middle).toBeNear([200, 200, 200], 2);
  });

  test('layers combine as the games combine them', async () => {
    const layer = (role: string, color: number[]) => ({ ...plainTexture(`${role}.png`, color, { uvSet: 1 }), role });
    const textures = { baseColor: plainTexture('base.png', [100, 100, 100, 255]) };
    const backdrop = square('backdrop', { unlit: true, baseColor: [0, 0, 0.2158, 1] }, { translation: [0, 0, -0.1] });
    const cases = {
      blend: [
        { layers: [layer('blend', [200, 0, 200, 255]), layer('blend-mask', [255, 128, 0, 255])] },
        [200, 50, 100],
      ],
      multiply: [{ layers: [layer('multiply', [255, 128, 0, 255])] }, [100, 50, 0]],
      add: [{ layers: [layer('add', [100, 0, 200, 255])] }, [200, 100, 255]],
      reflection: [{ layers: [layer('reflection', [0, 90, 20, 255])] }, [100, 190, 120]],
      mask: [{ alphaMode: 'blend', layers: [layer('alpha-mask', [64, 255, 255, 255])] }, [25, 25, 121]],
      additive: [{ alphaMode: 'blend', additive: true }, [100, 100, 228]],
      other: [{ layers: [layer('other', [0, 0, 0, 255])] }, [100, 100, 100]],
    };
    const files = {};
    for (const [name, [material]] of Object.entries(cases)) {
      Object.assign(
        files,
        await filesOf(sceneOf(backdrop, square(name, { unlit: true, textures, ...material })), `${name}.glb`),
      );
    }
    const viewer = await view(files);
    await viewer.button('Grid').click();
    for (const [name, [, expected]] of Object.entries(cases)) {
      await viewer.open(`${name}.glb`);
      expect((await viewer.picture()).middle, name).toBeNear(expected, 3);
    }
  });

  test('each toggle changes the picture, and changes it back', async () => {
    const scene = swayingFlag();
    scene.roots.push(createHelperGroup([square('zone', createHelperMaterial(), { translation: [0, 0, 0.5] })]));
    const viewer = await view(await filesOf(scene, 'flag.glb'));
    const plain = await viewer.picture();
    for (const name of ['Wireframe', 'Normals', 'Skeleton', 'Helpers']) {
      await viewer.button(name).click();
      expect((await viewer.picture()).changeFrom(plain), name).toBeGreaterThan(0);
      await viewer.button(name).click();
      expect((await viewer.picture()).changeFrom(plain), name).toBe(0);
    }
    expect(await viewer.button('Lightmaps').isDisabled()).toBe(true);
  });

  test('a sheet that faces away is shown from its other side', async () => {
    const viewer = await view(await filesOf(sceneOf(redSquare('back', { rotation: [0, 1, 0, 0] })), 'back.glb'));
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
  });

  test('fifty models in a row leave the counts of geometries and textures where they began', async () => {
    const [skinned, pair] = [
      await filesOf(swayingFlag(), 'a.glb'),
      await filesOf(sceneOf(redSquare('a'), redSquare('b')), 'b.glb'),
    ];
    const names = Array.from({ length: 51 }, (_, i) => `model${i}.glb`);
    const viewer = await view(
      Object.fromEntries(names.map((name, i) => [name, i % 2 ? pair['b.glb'] : skinned['a.glb']])),
    );
    for (const name of ['Wireframe', 'Normals', 'Skeleton']) await viewer.button(name).click();
    await viewer.picture();
    const counts = [await viewer.canvas().getAttribute('data-memory')];
    for (const [i, name] of names.slice(1).entries()) {
      if (i % 5 === 0) await viewer.canvas().click();
      await viewer.page.keyboard.press('j');
      await viewer.settled(name);
      counts.push(await viewer.canvas().getAttribute('data-memory'));
    }
    expect(counts[0]).toMatch(/^[1-9]\d* geometries, [1-9]\d* textures$/);
    expect(counts[1]).not.toBe(counts[0]);
    expect(counts).toEqual(names.map((_, i) => counts[i % 2]));
  });

  describeWith(['corpus'], 'real files', () => {
    test("dm_temp_blend.mpk is a disc that fades out, as in its author's picture", async () => {
      const viewer = await visit(await startViewer(corpusPath('painkiller/pkscripts/Data/Maps/dm_temp_blend.mpk')));
      await viewer.button('Grid').click();
      const disc = await viewer.picture();
      // The middle of the author's disc averages 127, 125, 117.
      const solid = disc.share((...pixel) => [127, 125, 117].every((mean, i) => Math.abs(pixel[i] - mean) < 15));
      const fading = disc.share((red) => red >= 145 && red < 190);
      // Selecting it tints the whole square, clear parts included.
      await viewer.canvas().click();
      const whole = (await viewer.picture()).changeFrom(disc);
      expect(solid / whole).toBeGreaterThan(0.05);
      expect(fading / whole).toBeGreaterThan(0.05);
      expect((solid + fading) / whole).toBeLessThan(0.5);
    });
  });
});
