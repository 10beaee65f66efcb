// The Save dialog and the Document tab, in Chromium.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { runViewer } from './command.js';
import { eventually, useBrowser } from './page.js';

const example = (path: string) => readFileSync(join(ROOT, 'examples', path));
const REEF = { 'REEF.DGC': example('totemtech/REEF.DGC'), 'REEF.NGC': example('totemtech/REEF.NGC') };

describeWith(['chromium'], 'Save and the Document tab', () => {
  const { view, visit } = useBrowser();

  test('what came of saving is in view, with no idle note or choice, and a stopped server is named', async () => {
    const { url, stop } = await runViewer(
      scratchFolder({ 'koi.x': example('directx/koi.x'), 'koi.png': example('directx/koi.png') }),
    );
    const viewer = await visit(url, { viewport: { width: 1280, height: 800 }, expectedError: /Failed to load|ERR_/ });
    const dialog = viewer.page.getByRole('dialog', { name: 'Save as' });
    const outcome = dialog.getByRole('status');
    const saveAs = async (format: string, said: RegExp) => {
      await dialog.locator(`input[value=${format}]`).check();
      await viewer.button('Download').click();
      await eventually(() => outcome.innerText()).toMatch(said);
      const [inner, outer] = await Promise.all([outcome.boundingBox(), dialog.boundingBox()]);
      expect(inner.y).toBeGreaterThanOrEqual(outer.y);
      expect(inner.y + Math.min(inner.height, 400)).toBeLessThanOrEqual(outer.y + outer.height);
    };
    await viewer.button('Save').click();
    await saveAs('x', /Saved koi\.x/);
    expect(await outcome.innerText()).not.toContain('OPTION_UNUSED');
    await saveAs('gma', /Saved koi\.gma[\s\S]*warning/i);
    expect(await dialog.locator('.save-options [name]').count()).toBeGreaterThan(0);
    expect(await dialog.locator('[name=merge]').count()).toBe(0);
    await stop();
    await saveAs('b3d', /Nothing was saved\s+The server has stopped/);
  });

  test("a LOD's record is shown by name and can be sought, and a damaged archive has a row and its sound chunks", async () => {
    const damaged = Buffer.from(REEF['REEF.DGC']).fill(0xff, 2052, 2056);
    const viewer = await view(
      { ...REEF, 'SIZE.DGC': damaged, 'WORD.DGC': Buffer.from(REEF['REEF.DGC']).fill(0, 0, 9) },
      '',
      { viewport: { width: 1100, height: 900 } },
    );
    await viewer.open('JELLY.TLOD');
    const panel = await viewer.panel('Document');
    const rows = async () => (await panel.getByRole('treeitem').allInnerTexts()).join('\n');
    await eventually(() => panel.getByRole('treeitem', { selected: true }).innerText()).toContain('LOD JELLY.TLOD');
    await eventually(rows).toMatch(/^id\s+JELLY\.TLOD$/m);
    await panel.getByRole('searchbox').fill('mesh coral');
    await eventually(rows).toMatch(/^\d+\s+MESH CORAL\.TMESH/);
    await panel.getByRole('searchbox').press('Enter');
    await panel.getByRole('searchbox').fill('');
    await eventually(() => panel.getByRole('treeitem', { selected: true }).getAttribute('aria-level')).toBe('4');

    await viewer.page.getByRole('combobox', { name: 'Show only' }).selectOption('failed');
    await eventually(() => viewer.entry('WORD.DGC').innerText()).toContain('Cannot be read');
    await viewer.open('SIZE.DGC');
    await eventually(() => panel.getByRole('status').innerText()).toContain('Reading stopped at 0x804');
    await panel.getByRole('searchbox').fill('LOD');
    await eventually(rows).toMatch(/LOD 0x[\dA-F]{8}/);
  });
});
