// What becomes of files that are dropped on the viewer or change on the disk, in Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { GAME } from '../games/monkey-ball/stage-fixtures.js';
import { filesIn, scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { filesOf, RED, swayingFlag } from '../three/fixtures.js';
import { runViewer, startViewer } from './command.js';
import { BLUE, blueShare, door, png } from './door.js';
import { eventually, useBrowser } from './page.js';

describeWith(['chromium'], 'dropping on the viewer', () => {
  const { view, visit } = useBrowser();

  test('what does not fit is explained and leaves no trace, and a lone glTF or stage takes what it lacks', async () => {
    const [red, blue] = [await png(RED), await png(BLUE)];
    const viewer = await view({
      'fish/carp.x': door('carp.png'),
      'fish/koi.x': door('koi.png'),
      'art/far/koi.png': red,
    });
    const zip = zipSync({ 'a.x': Buffer.from(door('a.png')) });
    const others = scratchFolder({
      ...{ 'photos/koi.png': blue, 'skins/koi.png': blue, 'skins/carp.png': blue },
      ...{ 'ship.obj': 'mtllib ship.mtl\nv 0 0 0\n', 'mod.rar': 'Rar!\x1a\x07\0', 'notes.txt': 'Hello' },
      'cut.zip': zip.subarray(0, 20),
      ...(await filesOf(swayingFlag(), 'flag.gltf')),
      ...GAME,
    });
    const drop = (...names: string[]) =>
      viewer.drop(...names.map((name) => join(others, filesIn(others).find((path) => path.endsWith(name)) ?? name)));
    for (const [name, answer] of [
      ['photos', /Nothing fits/],
      ['ship.obj', /ship\.obj cannot be opened.*Wavefront OBJ.*Blender/],
      ['mod.rar', /mod\.rar cannot be opened.*7-Zip/],
      ['notes.txt', /notes\.txt cannot be opened.*no known format/],
      ['cut.zip', /cut\.zip cannot be opened\. \w+/],
    ]) {
      await drop(name);
      await eventually(viewer.banner).toMatch(answer);
    }
    await viewer.rereading(() => drop('skins'));
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.15);
    await viewer.open('koi.x');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.15);

    await drop('flag.gltf');
    await viewer.settled('flag.gltf');
    expect(await viewer.page.getByRole('alert').innerText()).toMatch(/flag\.bin.*Add files/s);
    await viewer.pick('Open files', join(others, 'flag.bin'));
    await eventually(() => viewer.button('Save').isEnabled()).toBe(true);

    await drop('STAGE013.lz');
    await viewer.settled('STAGE013.lz');
    expect(await viewer.banner()).toMatch(/st013\.gma.*st013\.tpl/);
    await viewer.rereading(() => drop('st013.gma', 'st013.tpl'));
    await viewer.settled('STAGE013.lz');
    expect(await viewer.banner()).not.toContain('st013');

    for (const name of ['flag.gltf', 'koi.x']) {
      await viewer.page.goBack();
      await viewer.settled(name);
      expect(await viewer.button('Save').isEnabled(), name).toBe(true);
    }
  });

  test('a row shows what was mended on the disk, and the page follows its server to another folder', async () => {
    const folder = scratchFolder({ 'a.x': door('wall.png'), 'b.x': 'xof 0303txt 0032\nMesh {' });
    const { url, stop } = await runViewer(folder);
    const viewer = await visit(url, { expectedError: /ERR_CONNECTION|ERR_EMPTY|Failed to fetch|404/ });
    await eventually(() => viewer.entry('b.x').innerText()).toContain('Cannot be read');
    writeFileSync(join(folder, 'b.x'), door('wall.png'));
    await viewer.open('b.x');
    await viewer.entry('b.x').locator('img').waitFor();
    expect(await viewer.entry('b.x').innerText()).not.toContain('Cannot be read');
    writeFileSync(join(folder, 'wall.png'), await png(RED));
    await viewer.open('a.x');
    await eventually(async () => (await viewer.picture()).redShare).toBeGreaterThan(0.15);
    await stop();
    await startViewer(scratchFolder({ 'c.x': door('none.png') }), '--port', new URL(url).port);
    await viewer.entry('b.x').click();
    await viewer.settled('c.x');
  });
});
