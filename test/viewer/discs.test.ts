import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isoOf, rvzOf } from '../formats/disc/fixtures.js';
import { GAME } from '../games/monkey-ball/stage-fixtures.js';
import { scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { startViewer } from './command.js';
import { useBrowser } from './page.js';

const files = Object.entries(GAME).map(([path, bytes]) => [path.replace('game/', 'test/'), bytes]);
const DISC = rvzOf(isoOf({ ...Object.fromEntries(files.sort()), 'video.bin': new Uint8Array(2 ** 22).fill(1) }));

describeWith(['chromium'], 'a disc in the viewer', () => {
  const { visit } = useBrowser();

  test('shows its stage, from the server by range and from a dropped file', async () => {
    // The disc is larger than this limit, so it cannot have been read whole.
    const url = await startViewer(scratchFolder({ 'served.rvz': DISC }), '--max-bytes', '3000000');
    const viewer = await visit(url);
    const showsStage = async (disc: string) => {
      await viewer.settled(disc);
      await viewer.page.getByPlaceholder('Search').first().fill('STAGE013');
      await viewer.open('STAGE013.lz');
      expect(await viewer.banner()).toBe('');
      expect(await viewer.button('Save').isEnabled()).toBe(true);
    };
    await showsStage('served.rvz');
    await viewer.drop(join(scratchFolder({ 'dropped.rvz': DISC }), 'dropped.rvz'));
    await showsStage('dropped.rvz');
  });
});
