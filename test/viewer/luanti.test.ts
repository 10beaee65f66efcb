// Lua in a worker, in Chromium and under the page's Content-Security-Policy.
import { expect, test } from 'vitest';
import { LUANTI_FILES } from '../games/luanti/mods.js';
import { scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { useBrowser } from './page.js';

describeWith(['chromium'], "a Luanti game in the viewer's own worker", () => {
  const { view } = useBrowser();

  test('its models wear their skins, though one mod hangs', async () => {
    const hanging = { 'zoo/mod.conf': '', 'zoo/init.lua': 'string.find(("a"):rep(5000), ".-.-.-.-.-b")' };
    const viewer = await view({});
    await viewer.pick('Open folder', scratchFolder({ ...LUANTI_FILES, ...hanging }));
    await viewer.open('cow.b3d');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.02);
  });
});
