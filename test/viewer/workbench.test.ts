// Working on a whole game in the viewer, in Chromium: keeping one's place, changing models, bytes and triage.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { READABLE_TYPES } from '../../src/formats/totemtech/document/records/index.js';
import { readDgc, writeDgc } from '../../src/formats/totemtech/index.js';
import { createNode } from '../../src/scene/index.js';
import { relicmesh, scratchFolder } from '../support/command.js';
import { expectValidGlb } from '../support/gltf.js';
import { describeWith } from '../support/outside.js';
import { filesOf, plainTexture, RED, redSquare, sceneOf, square, swayingFlag } from '../three/fixtures.js';
import { runViewer, startViewer } from './command.js';
import { BLUE, blueShare, door, png } from './door.js';
import { eventually, Picture, useBrowser } from './page.js';

describeWith(['chromium'], 'the viewer as a workbench', () => {
  const { view, visit, newPage } = useBrowser();

  test('a game is textured from anywhere in it, and Back and reloading keep the place', async () => {
    const models = ['a/far/down/door.x', 'b/far/down/door.x', 'c/gate.x', 'c/hut.x'];
    const viewer = await view({
      ...Object.fromEntries(models.map((path) => [`meshes/${path}`, door('D:/work/wall.bmp')])),
      'textures/old/WALL.png': await png(RED),
    });
    const { page } = viewer;
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
    expect(new Picture(await viewer.entry('gate.x').locator('img').screenshot()).redShare).toBeGreaterThan(0.2);
    expect(await viewer.entry('door.x').locator('.place').allInnerTexts()).toEqual(['a', 'b']);
    await page.getByRole('searchbox').fill('c/');
    await viewer.open('gate.x');
    await viewer.open('hut.x');
    await page.reload();
    await viewer.settled('hut.x');
    expect(await page.getByRole('searchbox').inputValue()).toBe('c/');
    await page.goBack();
    await viewer.settled('gate.x');
    expect(await viewer.entry('gate.x').getAttribute('aria-selected')).toBe('true');
  });

  test('a lone model says what it lacks; added files keep their folders, and never throw it away', async () => {
    const [red, blue] = [await png(RED), await png(BLUE)];
    const viewer = await view({ 'door.x': door('castle/wall.dds') }, 'door.x');
    expect(await viewer.banner()).toMatch(/lacks 1 texture.*wall\.dds/);
    expect(await (await viewer.panel('Issues')).innerText()).not.toMatch(/--[a-z]/);
    await viewer.pick('Add textures', { name: 'other.png', mimeType: 'image/png', buffer: Buffer.from(blue) });
    await eventually(viewer.banner).toContain('does not ask for other.png');
    const zip = (files) => ({ name: 'art.zip', mimeType: 'application/zip', buffer: Buffer.from(zipSync(files)) });
    await viewer.pick('Add textures', zip({ 'read.txt': new Uint8Array(4) }));
    await eventually(viewer.banner).toContain('Nothing was added');
    await viewer.rereading(() => viewer.pick('Add textures', zip({ 'misc/wall.png': blue })));
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.15);
    const art = scratchFolder({ 'art/abbey/wall.dds': blue, 'art/castle/wall.dds': red, 'art/cave/wall.dds': blue });
    await viewer.rereading(() => viewer.drop(join(art, 'art')));
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
    expect(await viewer.banner()).toBe('');
  });

  test('a GMA asks for its TPL, and a model inside a ZIP has an address', async () => {
    const files = await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'town.gma');
    const viewer = await view({
      'a.gma': files['town.gma'],
      'b/pack.zip': zipSync({ ...files, 'door.x': Buffer.from(door('no.png')) }),
    });
    expect(await viewer.banner()).toMatch(/missing: a\.tpl\s+Add files/);
    await viewer.page.getByRole('searchbox').fill('zip tower');
    await viewer.open('TOWER');
    await viewer.page.reload();
    await viewer.settled('TOWER');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
  });

  test("a click shows that wall's material, and a saved picture has no tint", async () => {
    const wall = (name: string, color: number[]) =>
      square(name, { textures: { baseColor: plainTexture(`${name}.png`, color) } });
    const [back, front] = [wall('back', RED), wall('front', BLUE)];
    const [part] = front.mesh.primitives;
    back.mesh.primitives.push({ ...part, positions: part.positions.map((value, i) => (i % 3 === 2 ? 0.1 : value)) });
    const viewer = await view(await filesOf(sceneOf(back), 'map.glb'));
    const before = await viewer.picture();
    await viewer.canvas().click();
    expect(await viewer.page.locator('.details').innerText()).toMatch(/Clicked on\s+front\s+front\.png/);
    expect(await (await viewer.panel('Materials')).getByRole('treeitem', { selected: true }).innerText()).toMatch(
      /^front/,
    );
    expect(blueShare(await viewer.picture())).toBeLessThan(0.01);
    expect(new Picture((await viewer.save('png')).bytes).middle).toEqual(before.middle);
    await viewer.button('Save').click();
    await viewer.page.getByRole('textbox', { name: 'Name' }).fill('map.glb');
    await viewer.page.locator('input[value=glb]').check();
    const [saved] = await Promise.all([viewer.page.waitForEvent('download'), viewer.button('Download').click()]);
    expect(saved.suggestedFilename()).toBe('map.glb');
  });

  test('the page outlives its server', async () => {
    const folder = scratchFolder({ 'a.x': door('wall.png'), 'b.x': door('wall.png'), 'wall.png': await png(RED) });
    const { url, stop } = await runViewer(folder);
    const viewer = await visit(url, { expectedError: /ERR_CONNECTION|ERR_EMPTY|Failed to fetch/ });
    await stop();
    await viewer.entry('b.x').click();
    await eventually(() => viewer.page.getByRole('alert').innerText()).toContain('The server has stopped');
    await startViewer(folder, '--port', new URL(url).port);
    await viewer.settled('b.x');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);
  });

  test('the other reading keeps the time and what is hidden, and keys reach the stage after a click', async () => {
    const scene = swayingFlag();
    scene.roots.push(createNode('post', { children: [square('sign', {}, { translation: [0, 0, -1] })] }));
    const viewer = await view(await filesOf(scene, 'flag.x', { ticksPerSecond: 60 }));
    const { page } = viewer;
    const sign = (await viewer.panel('Nodes')).getByRole('treeitem').filter({ hasText: 'sign' });
    await sign.getByRole('button', { name: 'Hide' }).click();
    await page.getByRole('slider').fill('500');
    await viewer.rereading(() => viewer.button('Blitz3D').click());
    expect(await page.locator('.clock .seconds').innerText()).toMatch(/^0\.50 /);
    expect(await sign.getByRole('button', { name: 'Show' }).count()).toBe(1);
    // Blitz3D's reading has plain frames and no skin.
    await viewer.button('Skeleton').click();
    await page.keyboard.press('Space');
    await viewer.button('Pause').waitFor();
    await page.keyboard.press('Space');
    expect(await viewer.button('Skeleton').getAttribute('aria-pressed')).toBe('true');
    await viewer.panel('Info');
    const start = await viewer.picture();
    await page.keyboard.down('w');
    await eventually(async () => (await viewer.picture()).changeFrom(start)).toBeGreaterThan(0.2);
    await page.keyboard.up('w');
  });

  test('the gallery filters by format and state, and says when more may come', async () => {
    const viewer = await view({
      'a.x': door('gone.png'),
      'b.x': 'xof 0303txt 0032\nMesh {',
      ...(await filesOf(swayingFlag(), 'c.glb')),
      ...(await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'z.gma')),
    });
    const { page } = viewer;
    let release: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route(/z\.gma/, (route) => held.then(() => route.continue()));
    await page.reload();
    const status = () => page.getByRole('navigation').getByRole('status').innerText();
    await page.getByRole('searchbox').fill('tower');
    await eventually(status).toContain('More may come');
    release();
    await viewer.entry('TOWER').waitFor();
    await page.getByRole('searchbox').fill('');
    const names = () => page.locator('.entries .name').allInnerTexts();
    for (const [state, name] of [
      ['Animated', 'c.glb'],
      ['Missing textures', 'a.x'],
      ['Failed', 'b.x'],
    ]) {
      await page.getByRole('combobox', { name: 'Show only' }).selectOption(state);
      await eventually(async () => [await status(), await names()]).toEqual(['', [name]]);
    }
    await page.getByRole('combobox', { name: 'Format' }).selectOption('glb');
    await eventually(status).toBe('Nothing matches.');
    await page.getByRole('combobox', { name: 'Show only' }).selectOption('');
    expect(await names()).toEqual(['c.glb']);
  });

  test("a recipe made by eye gives the page's own GLB through the command, and opens again", async () => {
    const { 'red.png': red, 'flag.x': flag } = await filesOf(swayingFlag(), 'flag.x', { ticksPerSecond: 20 });
    const game = scratchFolder({
      'models/flag.x': flag,
      'models/gate.x': door('red.png'),
      'art/red.png': red,
      'art/sea.png': await png(BLUE),
    });
    const viewer = await visit(await startViewer(game), { viewport: { width: 1100, height: 640 } });
    const { page } = viewer;
    for (const [name, from, to] of [
      ['rise', '250', '500'],
      ['fall', '500', '1000'],
    ]) {
      await page.getByRole('slider').fill(from);
      await page.keyboard.press('[');
      await page.getByRole('slider').fill(to);
      await viewer.button('Mark the end of a clip').click();
      await page.keyboard.type(name);
      await viewer.rereading(() => page.keyboard.press('Enter'));
    }
    await viewer.panel('Materials');
    await viewer.button('Choose an image').click();
    await viewer.rereading(() => page.getByRole('dialog').getByRole('treeitem').filter({ hasText: 'sea.png' }).click());
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.1);
    await viewer.panel('Recipe');
    for (const name of [/^Tint/, 'Nearest filtering'])
      await viewer.rereading(() => page.getByRole('checkbox', { name }).click());
    const saved = { flag: (await viewer.save('glb')).bytes };
    expect(await expectValidGlb(saved.flag)).toMatchObject({
      animations: [{ name: 'rise' }, { name: 'fall' }],
      samplers: [{ magFilter: 9728 }],
    });

    await viewer.open('gate.x');
    const row = await (await viewer.panel('Materials')).getByRole('treeitem').boundingBox();
    const elsewhere = join(scratchFolder({ 'paint.png': await png([0, 0, 255, 255]) }), 'paint.png');
    await viewer.rereading(() => viewer.dropAt({ x: row.x + 100, y: row.y + 20 }, elsewhere));
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.1);
    await viewer.panel('Recipe');
    await viewer.rereading(() => page.getByRole('checkbox', { name: 'Color key' }).click());
    expect(blueShare(await viewer.picture())).toBe(0);
    saved.gate = (await viewer.save('glb')).bytes;

    const [download] = await Promise.all([page.waitForEvent('download'), viewer.button('Download recipe').click()]);
    const files = unzipSync(readFileSync(await download.path()));
    expect(JSON.parse(Buffer.from(files['recipe.json']).toString()).rules).toEqual([
      { match: '**', root: '.' },
      {
        match: 'models/flag.x',
        clips: { rise: [5, 10], fall: [10, 20] },
        texture: { flag_2: 'art/sea.png' },
        tint: false,
        nearest: true,
      },
      { match: 'models/gate.x', texture: { wood: 'recipe-images/paint.png' }, colorKey: '0000ff' },
    ]);
    cpSync(scratchFolder(files), game, { recursive: true });
    const out = scratchFolder();
    expect(relicmesh(game, 'convert', 'models', '-o', out, '--recipe', 'recipe.json')).toMatchObject({ status: 0 });
    for (const name of ['flag', 'gate'])
      expect(readFileSync(join(out, `${name}.glb`)).equals(saved[name]), name).toBe(true);

    const again = await visit(await startViewer(join(game, 'models/flag.x'), '--recipe', join(game, 'recipe.json')));
    expect((await again.save('glb')).bytes.equals(saved.flag)).toBe(true);
  });

  test('a field lights its bytes, a byte names its field, and a record that does not parse says where', async () => {
    const { 'flag.dgc': sound } = await filesOf(swayingFlag(), 'flag.dgc');
    const document = readDgc(sound);
    const chunkSize = sound.subarray(256, 260);
    // A bitmap's record that ends after two of its fields and a half.
    document.chunks[0].resources.unshift({
      type: 'opaque',
      typeId: [...READABLE_TYPES].find(([, type]) => type === 'BITMAP')[0],
      id: 1,
      shortId: 1,
      payload: new Uint8Array(10),
    });
    const viewer = await view({ 'a.dgc': writeDgc(document) }, '', { viewport: { width: 1100, height: 700 } });
    const panel = await viewer.panel('Document');
    const caption = () => panel.getByRole('status').innerText();
    const lit = () => panel.locator('.codes .lit').allInnerTexts();
    await panel.getByRole('treeitem').filter({ hasText: 'chunkSize' }).click();
    await eventually(async () => (await lit()).join('')).toBe(Buffer.from(chunkSize).toString('hex'));
    await panel.getByRole('textbox').fill('2060');
    await viewer.page.keyboard.press('Enter');
    await eventually(caption).toMatch(/chunks\[0\]\.resources\[0\]\.id\s+4 bytes at 0x80c/);
    await panel.locator('.codes [data-offset="2064"]').click();
    await eventually(() => panel.getByRole('treeitem', { selected: true }).innerText()).toMatch(/^shortId\s+1$/);
    await panel.getByRole('combobox').selectOption({ index: 1 });
    await eventually(caption).toMatch(/after 8 of the record's 10 bytes\. Expected 4 more bytes, but found 2/);
    await eventually(lit).toHaveLength(8);
  });

  test('at 390 px the drawer keeps the focus, and closes for Escape and for a result', async () => {
    const viewer = await view({ 'a.x': door('a.png'), 'b.x': door('b.png') }, '', {
      viewport: { width: 390, height: 700 },
    });
    const { page } = viewer;
    await page.keyboard.press('/');
    for (let i = 0; i < 6; i++) {
      await page.keyboard.press('Tab');
      expect(await page.evaluate(() => document.activeElement.closest('main, aside'))).toBe(null);
    }
    await page.getByRole('searchbox').press('Escape');
    expect(await page.getByRole('searchbox').isVisible()).toBe(false);
    await page.keyboard.press('/');
    await page.keyboard.type('b.x');
    await page.keyboard.press('Enter');
    await viewer.settled('b.x');
    expect(await page.getByRole('searchbox').isVisible()).toBe(false);
  });

  test('without WebGL the page says so', async () => {
    const page = await newPage();
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    await page.goto(await startViewer());
    expect(await page.getByRole('alert').innerText()).toContain('no WebGL 2');
    await page.close();
  });
});
