// The user's recipe in the viewer, in Chromium: nothing of it is lost, and a change is for one model.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { allImages } from '../../src/scene/index.js';
import { FPS_GAME } from '../games/fps-creator/fixtures.js';
import { relicmesh, scratchFolder } from '../support/command.js';
import { describeWith } from '../support/outside.js';
import { filesOf, RED, redSquare, sceneOf, swayingFlag } from '../three/fixtures.js';
import { startViewer } from './command.js';
import { BLUE, blueShare, door, png } from './door.js';
import { eventually, useBrowser, type ViewerPage } from './page.js';

const ROOMY = { viewport: { width: 1100, height: 900 } };

// It reads a model some twenty times.
const LONG = { timeout: 300_000 };

const OWN = `{
  "version": 1,
  "comment": "The pond",
  "rules": [
    // The rare one
    { "match": "**/carp.x", "as": "golden_carp", "texture": "art/gold.png" }
  ]
}
`;

async function toggle(viewer: ViewerPage, name: string) {
  const panel = await viewer.panel('Recipe');
  await viewer.rereading(() => panel.getByRole('checkbox', { name, exact: true }).click());
}

async function chooseImage(viewer: ViewerPage, name: string, control = 'Choose an image for all') {
  await viewer.panel('Recipe');
  await viewer.button(control).click();
  await viewer.rereading(() => viewer.page.getByRole('dialog').getByRole('treeitem').filter({ hasText: name }).click());
}

async function downloadRecipe(viewer: ViewerPage) {
  await viewer.panel('Recipe');
  const [download] = await Promise.all([
    viewer.page.waitForEvent('download'),
    viewer.button('Download recipe').click(),
  ]);
  return readFileSync(await download.path());
}

/** Converts the game, and gives the names of an output's images. */
function convert(game: string, recipe: string) {
  const out = scratchFolder();
  expect(relicmesh(game, 'convert', '.', '-o', out, '--recipe', recipe)).toMatchObject({ status: 0 });
  return async (path: string) => allImages((await load(readFileSync(join(out, path)))).scene).map(({ name }) => name);
}

describeWith(['chromium'], 'the recipe in the viewer', () => {
  const { view, visit } = useBrowser();

  test("a folder's recipe is in force, and a change is for the one model and survives a reload", LONG, async () => {
    const [red, blue] = [await png(RED), await png(BLUE)];
    const mod = zipSync({ 'Maps/chapel.x': Buffer.from(door('red.png')) });
    const game = scratchFolder({
      ...Object.fromEntries(['carp.x', 'duck[1].x', 'duck1.x'].map((name) => [name, door('red.png')])),
      ...(await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'town.gma')),
      ...{ 'a.zip': mod, 'b.zip': mod, 'recipe.json': OWN },
      ...{ 'art/red.png': red, 'art/gold.png': red, 'art/sea.png': blue, 'art/sky.png': blue },
    });
    const viewer = await visit(await startViewer(game), ROOMY);
    await viewer.settled('a.zip');
    await chooseImage(viewer, 'sea.png');
    await viewer.open('duck[1].x');
    await chooseImage(viewer, 'sea.png');
    await viewer.rereading(() => viewer.button('Blitz3D').click());
    await viewer.open('town.gma');
    for (const [model, image] of [
      ['GATE', 'sea.png'],
      ['town.gma', 'sky.png'],
      ['GATE', 'gold.png'],
    ]) {
      await viewer.entry(model).first().click();
      await viewer.settled(model);
      await chooseImage(viewer, image);
    }
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.1);
    await viewer.open('carp.x');
    expect(await viewer.button('Blitz3D').getAttribute('aria-pressed')).toBe('false');
    await chooseImage(viewer, 'sea.png');

    await viewer.page.reload();
    await viewer.settled('carp.x');
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.1);
    await viewer.open('golden_carp');
    expect((await viewer.picture()).redShare).toBeGreaterThan(0.1);
    const text = String(await downloadRecipe(viewer));
    expect(await viewer.page.getByRole('tabpanel').innerText()).toMatch(/duck.*Blitz3d: anim.*Root.*golden_carp/s);
    for (const line of OWN.split('\n')) expect(text).toContain(line);
    expect(text.match(/.*blitz3d.*/g)).toEqual([expect.stringContaining('duck')]);
    writeFileSync(join(game, 'recipe.json'), text);
    const imagesOf = convert(game, 'recipe.json');
    const expected = {
      'carp.glb': 'sea.png',
      'golden_carp.glb': 'gold.png',
      'duck[1].glb': 'sea.png',
      'duck1.glb': 'red.png',
      'a/Maps/chapel.glb': 'sea.png',
      'b/Maps/chapel.glb': 'red.png',
      'town.glb': 'sky.png',
      'GATE.glb': 'gold.png',
    };
    for (const [path, image] of Object.entries(expected)) expect(await imagesOf(path), path).toEqual([image]);
  });

  test('a recipe outside the game is read afresh, and its ZIP has the image that was added', async () => {
    const game = scratchFolder({ 'a.x': door('wall.png'), ...(await filesOf(swayingFlag(), 'b.x')) });
    const port = scratchFolder({ 'port.json': '{ "version": 1, "rules": [] }' });
    const recipe = join(port, 'port.json');
    const viewer = await visit(await startViewer(game, '--recipe', recipe), ROOMY);
    const { page } = viewer;
    const image = (buffer) => ({ name: 'wall.png', mimeType: 'image/png', buffer: Buffer.from(buffer) });
    const blue = await png(BLUE);
    await viewer.pick('Add files', image(blue.subarray(0, 40)));
    await eventually(viewer.banner).toContain('wall.png cannot be used');
    await viewer.rereading(() => viewer.pick('Add files', image(blue)));
    await page.reload();
    await viewer.settled('a.x');
    expect(blueShare(await viewer.picture())).toBeGreaterThan(0.1);
    const files = unzipSync(await downloadRecipe(viewer));
    expect(Object.keys(files)).toEqual(['port.json', 'recipe-images/wall.png']);
    cpSync(scratchFolder(files), port, { recursive: true });

    await page.reload();
    await viewer.settled('a.x');
    await viewer.open('b.x');
    const cut = async () => {
      await viewer.button('Mark the end of a clip').click();
      await page.getByRole('spinbutton', { name: 'Last frame' }).fill('5');
      await page.getByRole('textbox', { name: 'Name of the clip' }).fill('rise');
      await page.keyboard.press('Enter');
    };
    await viewer.rereading(cut);
    const questions: string[] = [];
    page.once('dialog', (dialog) => questions.push(dialog.message()) && dialog.dismiss());
    await cut();
    expect(questions).toEqual([expect.stringContaining('rise')]);
    expect(await page.getByRole('textbox', { name: 'Name of the clip' }).inputValue()).toBe('rise');
    writeFileSync(recipe, `// Edited meanwhile\n${readFileSync(recipe)}`);
    const text = String(await downloadRecipe(viewer));
    expect(text).toMatch(/^\/\/ Edited meanwhile.*a\.x.*b\.x.*rise/s);
    expect(text.match(/"root"/g)).toHaveLength(1);
    writeFileSync(recipe, text);
    expect(await convert(game, recipe)('a.glb')).toEqual(['wall.png']);
  });

  test("the game's rules show with their source, and can be overridden; a recipe can be picked", async () => {
    const viewer = await view({ ...FPS_GAME, 'sea.png': await png(BLUE) }, '', ROOMY);
    await viewer.entry('Guard.X').first().click();
    await viewer.settled('Guard.X');
    const panel = await viewer.panel('Recipe');
    expect(await panel.innerText()).toMatch(/\.fpe:\d+.*Texture: guard_1_D\.tga/s);
    await toggle(viewer, 'Texture from the game');
    expect(await panel.innerText()).not.toContain('For every material');
    await toggle(viewer, 'Texture from the game');
    expect(await panel.innerText()).toContain('0 models changed');
    await chooseImage(viewer, 'sea.png', 'Normal map');
    await panel.getByRole('spinbutton', { name: 'Degrees about Y' }).fill('90');
    await viewer.rereading(() => viewer.page.keyboard.press('Enter'));
    const pick = (text: string) =>
      viewer.pick('Open a recipe', { name: 'port.json', mimeType: 'application/json', buffer: Buffer.from(text) });
    await pick('{ "version": 1,\n"rules": [{ "mach": "x" }] }');
    await eventually(viewer.banner).toMatch(/port\.json cannot be opened.*line 2/s);
    await pick('{ "version": 1, "rules": [{ "match": "**/Guard.X", "as": "Statue", "static": true }] }');
    await viewer.open('Statue');
    expect(JSON.parse(String(await downloadRecipe(viewer))).rules.slice(1)).toEqual([
      { match: '**/Guard.X', as: 'Statue', static: true },
      {
        match: expect.stringMatching(/Guard\.X$/),
        variants: false,
        normalMap: expect.objectContaining({ '*': expect.stringContaining('sea.png') }),
        rotate: [0, 90, 0],
      },
    ]);
  });
});
