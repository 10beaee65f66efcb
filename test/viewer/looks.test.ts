import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FPS_GAME, tga } from '../games/fps-creator/fixtures.js';
import { scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { startViewer } from './command.js';
import { useBrowser } from './page.js';

describeWith(['chromium'], "a game's looks in the viewer", () => {
  const { view, visit } = useBrowser();

  test('one model has them too, with its game as the root', async () => {
    const game = scratchFolder(FPS_GAME);
    const viewer = await visit(await startViewer(join(game, 'Files/entitybank/people/Guard.X'), '--root', game));
    await (await viewer.panel('Materials')).getByText('guard_1_D.tga').first().waitFor();
    await viewer.open('Guard_Captain');
    await (await viewer.panel('Materials')).getByText('guard_2_D2.tga').first().waitFor();
    expect(await viewer.banner()).toBe('');
  });

  test('a model wears its usual look, and lists the others', async () => {
    const viewer = await view({ ...FPS_GAME, 'Files/entitybank/people/guard_2_D2.tga': tga(0, 255, 0) });
    await viewer.entry('Guard.X').first().click();
    await viewer.settled('Guard.X');
    await (await viewer.panel('Materials')).getByText('guard_1_D.tga').first().waitFor();
    await viewer.open('Guard_Captain');
    await (await viewer.panel('Materials')).getByText('guard_2_D2.tga').first().waitFor();
    expect((await viewer.picture()).share((red, green) => green > 2 * red)).toBeGreaterThan(0.005);
    await viewer.open('Cell.fps');
    expect(await viewer.banner()).toBe('');
  });
});
