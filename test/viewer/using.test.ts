// The viewer's gallery, panels and dialogs, in Chromium.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { load, memoryFiles } from '../../src/index.js';
import { filesIn, ROOT, scratchFolder } from '../support/command.js';
import { expectValidGlb } from '../support/gltf.js';
import { corpusPath, describeWith } from '../support/outside.js';
import { measureScene } from '../support/scenes.js';
import { filesOf, plainTexture, RED, redSquare, sceneOf, square, swayingFlag } from '../three/fixtures.js';
import { staticHost } from '../three/host.js';
import { startViewer } from './command.js';
import { eventually, Picture, useBrowser } from './page.js';

describeWith(['chromium'], 'using the viewer', () => {
  const { view, visit } = useBrowser();

  test('in a folder of a static host it opens on the examples, and each has a thumbnail', async () => {
    const built = join(ROOT, 'dist/viewer');
    const { url, requests } = await staticHost(
      Object.fromEntries(filesIn(built).map((path) => [`tools/viewer/${path}`, readFileSync(join(built, path))])),
    );
    const viewer = await visit(`${url}tools/viewer/`, { viewport: { width: 1100, height: 900 } });
    expect((await viewer.picture()).share((red, _green, blue) => Math.abs(red - blue) > 40)).toBeGreaterThan(0.01);
    await eventually(() => viewer.page.locator('.thumbnail.waiting').count()).toBe(0);
    expect(await viewer.page.locator('img.thumbnail').count()).toBeGreaterThan(0);
    expect(await viewer.page.locator('.thumbnail.unreadable').count()).toBe(0);
    expect(requests.filter(({ found }) => !found)).toEqual([]);
  });

  test('it saves a valid GLB, a ZIP of several files, and a picture', async () => {
    const viewer = await view(await filesOf(swayingFlag(), 'flag.x'));
    const glb = await viewer.save('glb');
    expect(glb.name).toBe('flag.glb');
    expect(await expectValidGlb(glb.bytes)).toMatchObject({
      animations: [{ name: 'sway' }],
      images: [{ name: 'red.png' }],
    });
    const saves = [['x', { encoding: 'binary' }], ['mpk'], ['pkmdl'], ['gma', { lz: true, game: 'fzero' }], ['dgc']];
    const zips = {};
    for (const [format, options] of saves) {
      const zip = await viewer.save(format, options);
      Object.assign(zips, unzipSync(zip.bytes));
      const { scene, diagnostics } = await load(zip.name.replace(/\.zip$/, ''), {
        files: memoryFiles(unzipSync(zip.bytes)),
      });
      expect(measureScene(scene).area, format).toBeCloseTo(4);
      expect(
        diagnostics.filter(({ severity }) => severity !== 'info'),
        format,
      ).toEqual([]);
    }
    expect(new TextDecoder().decode(zips['flag.x'])).toMatch(/^xof 0303bin/);
    expect(Object.keys(zips)).toEqual(expect.arrayContaining(['red.png', 'flag.gma.lz', 'flag.tpl.lz']));
    expect(new Picture((await viewer.save('png')).bytes).redShare).toBeGreaterThan(0.15);
  });

  test('names that look like markup stay text', async () => {
    const name = '<img src=x onerror=alert(1)>';
    const scene = sceneOf(square(name, { textures: { baseColor: plainTexture(name, RED) } }));
    const viewer = await view(await filesOf(scene, 'page.glb'));
    await viewer.canvas().click();
    for (const title of ['Nodes', 'Materials']) expect(await (await viewer.panel(title)).innerText()).toContain(name);
    await viewer.pick('Open files', {
      name: `${name}.x`,
      mimeType: 'text/plain',
      buffer: Buffer.from(`xof 0303txt 0032\nMesh { "${name}" }`),
    });
    await viewer.settled(`${name}.x`);
    expect(await viewer.page.getByRole('alert').innerText()).toContain(`${name}.x cannot be read`);
    expect(await viewer.page.locator('img:not(.thumbnail)').count()).toBe(0);
  });

  test('a file that cannot be read says where and why, and the next still opens', async () => {
    const viewer = await view({
      'cut.x': 'xof 0303txt 0032\nMesh {\n 3; 0;',
      'save.dat': 'of another program',
      ...(await filesOf(swayingFlag(), 'flag.glb')),
    });
    expect(await viewer.page.getByRole('alert').innerText()).toMatch(/cut\.x cannot be read.*line 3/s);
    expect(await viewer.button('Save').isDisabled()).toBe(true);
    await eventually(() => viewer.entry('cut.x').innerText()).toContain('Cannot be read');
    await eventually(() => viewer.entry('save.dat').count()).toBe(0);
    await viewer.open('flag.glb');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
  });

  test('a missing texture is listed, and can be dropped in', async () => {
    const { 'red.png': texture, ...model } = await filesOf(swayingFlag(), 'flag.x');
    const viewer = await view(model);
    const issues = await viewer.panel('Issues');
    expect(await issues.innerText()).toMatch(/1 missing texture\s+red\.png/i);
    expect((await viewer.picture()).redShare).toBe(0);
    await viewer.drop(join(scratchFolder({ 'art/old/RED.PNG': texture }), 'art'));
    await eventually(() => issues.innerText()).not.toContain('red.png');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
  });

  test('a click selects a node, which can be framed and hidden', async () => {
    const viewer = await view(
      await filesOf(
        sceneOf(redSquare('small'), square('large', {}, { scale: [4, 4, 4], translation: [0, 0, -0.5] })),
        'two.glb',
      ),
    );
    const before = await viewer.picture();
    await viewer.canvas().click();
    const selected = viewer.page.getByRole('tree', { name: 'Nodes' }).getByRole('treeitem', { selected: true });
    expect(await selected.innerText()).toBe('small');
    await viewer.page.keyboard.press('f');
    await viewer.page.keyboard.press('Escape');
    expect((await viewer.picture()).redShare).toBeGreaterThan(before.redShare * 5);
    await viewer.canvas().click();
    await selected.getByRole('button', { name: 'Hide' }).click();
    expect((await viewer.picture()).redShare).toBe(0);
  });

  test('the keyboard orbits, zooms, flies and plays', async () => {
    const viewer = await view(await filesOf(swayingFlag(), 'flag.glb'));
    const { keyboard } = viewer.page;
    const redShare = async () => (await viewer.picture()).redShare;
    await viewer.canvas().focus();
    const start = await viewer.picture();
    await keyboard.press('ArrowLeft');
    expect((await viewer.picture()).changeFrom(start)).toBeGreaterThan(0.01);
    for (let i = 0; i < 4; i++) await keyboard.press('-');
    const far = await redShare();
    expect(far).toBeLessThan(start.redShare / 2);
    await keyboard.press('c');
    await keyboard.down('s');
    await eventually(redShare).toBeLessThan(far * 0.9);
    await keyboard.up('s');
    await keyboard.press('Space');
    await eventually(() => viewer.page.getByRole('slider').inputValue()).not.toBe('0');
  });

  test("the switch shows Blitz3D's reading, which has no skins", async () => {
    const viewer = await view(await filesOf(swayingFlag(), 'flag.x'));
    const info = await viewer.panel('Info');
    expect(await info.innerText()).toMatch(/Joints\s+2/);
    await viewer.button('Blitz3D').click();
    await eventually(() => info.innerText()).toMatch(/Joints\s+0/);
    await viewer.button('Faithful').click();
    await eventually(() => info.innerText()).toMatch(/Joints\s+2/);
  });

  test("the document unfolds down to the file's numbers", async () => {
    const viewer = await view(
      { 'a.x': 'xof 0303txt 0032\nMesh tri { 3; 0.1;0;0;, 0;7.25;0;, 1;0;0;; 1; 3;0,1,2;; }' },
      '',
      { viewport: { width: 1100, height: 700 } },
    );
    const panel = await viewer.panel('Document');
    for (const text of ['items', 'Mesh tri', 'members', 'vertices'])
      await panel.getByRole('treeitem').filter({ hasText: text }).last().click();
    await eventually(() => panel.innerText()).toMatch(/0\s+0\.1\s.*4\s+7\.25/s);
  });

  test.each(['picked', 'dropped'])(
    "a %s folder lists a GMA's models and an archive's LODs, and the search finds them",
    async (way) => {
      const pair = sceneOf(redSquare('GATE'), square('TOWER', {}, { translation: [3, 0, 0] }));
      const folder = scratchFolder({
        ...(await filesOf(swayingFlag(), 'a/flag.dgc')),
        ...(await filesOf(pair, 'b/stage.gma')),
      });
      const viewer = await view({});
      await (way === 'picked' ? viewer.pick('Open folder', folder) : viewer.drop(folder));
      await viewer.open('flag.dgc');
      await viewer.page.getByRole('searchbox').fill('.tlod');
      await viewer.page
        .getByRole('treeitem')
        .filter({ hasText: /\.TLOD/ })
        .click();
      await eventually(async () => (await viewer.panel('Info')).innerText()).toMatch(/Animations.*sway.*LOD/is);
      await viewer.page.getByRole('searchbox').fill('gate');
      await viewer.open('GATE');
      expect(await viewer.entry('TOWER').count()).toBe(0);
      expect(await (await viewer.panel('Info')).innerText()).toMatch(/Triangles\s+2\s/);
    },
  );

  test('of 2,000 files, only those in view get rows and thumbnails', async () => {
    const { 'a.glb': bytes } = await filesOf(sceneOf(redSquare()), 'a.glb');
    const viewer = await view(Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`m${i}.glb`, bytes])));
    const fetched = new Set();
    viewer.page.on('request', (request) => request.url().includes('file?') && fetched.add(request.url()));
    await viewer.page.getByRole('tree', { name: 'Models' }).press('End');
    await viewer.settled('m1999.glb');
    await viewer.entry('m1999.glb').locator('img').waitFor();
    const thumbnail = new Picture(await viewer.entry('m1999.glb').locator('img').screenshot());
    expect(thumbnail.redShare).toBeGreaterThan(0.2);
    expect(await viewer.page.getByRole('treeitem').count()).toBeLessThan(20);
    expect(fetched.size).toBeGreaterThan(0);
    expect(fetched.size).toBeLessThan(40);
  });

  test('a narrow, dark window has the gallery in a drawer, and nothing sticks out', async () => {
    const files = { ...(await filesOf(swayingFlag(), 'a.x')), ...(await filesOf(swayingFlag(), 'b.x')) };
    const viewer = await view(files, '', { viewport: { width: 360, height: 700 }, colorScheme: 'dark' });
    const darkShare = async () => (await viewer.picture()).share((...pixel) => Math.max(...pixel.slice(0, 3)) < 80);
    expect(await viewer.page.getByRole('searchbox').isVisible()).toBe(false);
    await viewer.button('Gallery').click();
    await viewer.open('b.x');
    expect(await darkShare()).toBeGreaterThan(0.4);
    await viewer.button('Light or dark').click();
    expect(await darkShare()).toBeLessThan(0.01);
    const edges = await viewer.page
      .locator('button:visible, select:visible')
      .evaluateAll((all) => all.map((element) => element.getBoundingClientRect().right));
    expect(Math.max(...edges)).toBeLessThanOrEqual(360);
  });

  describeWith(['corpus'], 'the TotemTech test archive', () => {
    test('a LOD shows its slots, and plays its animations and sounds', async () => {
      const viewer = await visit(await startViewer(corpusPath('totemtech/synthetic/LEVEL.DGC')));
      await viewer.open('ARM.TLOD');
      expect(await (await viewer.panel('Info')).innerText()).toMatch(/3 · Cylinder/);
      await viewer.button('Play HOP.TANIM').click();
      expect(await viewer.page.getByRole('combobox', { name: 'Clip' }).inputValue()).toBe('1');
      await viewer.button('Play BEEP.TSOUND').click();
      await eventually(() => viewer.page.locator('audio').evaluate(({ played }) => played.length)).toBe(1);
    });
  });
});
