import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { MONKEY_FILES } from '../games/monkey-ball/game-fixtures.js';
import { COURSE_GAME, GAME } from '../games/monkey-ball/stage-fixtures.js';
import { describeWith } from '../support/outside.js';
import { eventually, useBrowser } from './page.js';

describeWith(['chromium'], 'a game in the viewer', () => {
  const { view } = useBrowser();

  test('has its stages, courses and monkeys as entries, and a stage plays, shows its records and is saved', async () => {
    const viewer = await view({ ...GAME, ...COURSE_GAME, ...MONKEY_FILES }, '', {
      viewport: { width: 1100, height: 1000 },
    });
    await viewer.entry('gor_l.gma').first().click();
    await viewer.button('Show GonGon').click();
    await viewer.settled('GonGon');
    for (const name of ['GonGon', 'COLI_COURSE24.lz', 'STAGE013.lz']) {
      await viewer.open(name);
      expect(await viewer.banner()).toBe('');
    }
    await viewer.button('Frame').click();
    const before = await viewer.picture();
    await viewer.button('Play').click();
    await eventually(async () => (await viewer.picture()).changeFrom(before)).toBeGreaterThan(0.001);
    await (await viewer.panel('Document')).getByRole('treeitem').filter({ hasText: 'fallOutY' }).first().waitFor();
    const zip = await viewer.save('stage');
    expect(Object.keys(unzipSync(zip.bytes))).toEqual(['STAGE013.lz', 'st013.gma', 'st013.tpl']);
  });
});
