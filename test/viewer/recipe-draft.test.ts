// The page's recipe, without a browser.
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { memoryFiles, readRecipe, variantsOf } from '../../src/index.js';
import { ModelBrowser } from '../../src/toolkit.js';
import { pickedLibrary, withOwnRecipe } from '../../viewer/library/library.js';
import { openRecipe } from '../../viewer/library/opened-recipe.js';
import { recipeDownload } from '../../viewer/library/recipe-download.js';
import { RecipeDraft } from '../../viewer/library/recipe-draft.js';
import { filesOf, redSquare, sceneOf } from '../three/fixtures.js';

const recipeText = (...rules: object[]) => JSON.stringify({ version: 1, rules });
const libraryOf = (files: object, more = {}) =>
  withOwnRecipe({
    ...pickedLibrary(new Map(Object.entries(files).map(([path, bytes]) => [`game/${path}`, new File([bytes], path)]))),
    ...more,
  });
const plain = (path: string) => ({ ref: { path }, path, hasVariants: false, learnt: [] });
const optionsIn = (draft: RecipeDraft, path: string) =>
  variantsOf(readRecipe(Buffer.from(draft.text), 'game/recipe.json'), path).map(({ options }) => options);

test('downloading and opening again gives the same file, with flags too', async () => {
  const more = { options: { nearest: true, blitz3d: 'anim', root: 'game' } };
  const first = new RecipeDraft(await libraryOf({ 'a.x': '', 'b.rmesh': '' }, more));
  first.change(plain('game/a.x'), { nearest: false });
  const again = new RecipeDraft(await libraryOf({ 'a.x': '', 'b.rmesh': '', 'recipe.json': first.text }, more));
  expect(again.text).toBe(first.text);
  again.change(plain('game/a.x'), { nearest: false });
  expect(again.text).toBe(first.text);
  const own = `// Mine\n${recipeText({ match: '*.x', scale: 2 })}`;
  expect(new RecipeDraft(await libraryOf({ 'a.x': '', 'recipe.json': own })).text).toBe(own);
});

test('an edited recipe wins over what was downloaded, but not over later changes', async () => {
  const draft = new RecipeDraft(await libraryOf({ 'a.x': '' }));
  draft.change(plain('game/a.x'), { scale: 2 });
  draft.noteDownload();
  expect(draft.isUnsaved).toBe(false);
  const edited = draft.text.replace('"scale":2', '"scale":5');
  draft.change(plain('game/a.x'), { nearest: true });
  expect(draft.isUnsaved).toBe(true);
  const reloaded = async (files) => optionsIn(new RecipeDraft(await libraryOf(files), draft.state), 'game/a.x');
  expect(await reloaded({ 'a.x': '' })).toMatchObject([{ scale: 2, nearest: true }]);
  expect(await reloaded({ 'a.x': '', 'recipe.json': edited })).toMatchObject([{ scale: 5, nearest: true }]);
});

test('a change that takes back nothing leaves no rule', async () => {
  const draft = new RecipeDraft(await libraryOf({ 'a.x': '' }));
  draft.change(plain('game/a.x'), { blitz3d: 'anim' });
  draft.change(plain('game/a.x'), { blitz3d: null });
  expect(draft.edits).toEqual([]);
});

test('an added file gives way to one that comes to the disk, unless it was added over that', async () => {
  const draft = new RecipeDraft(await libraryOf({ 'a.x': '', 'old.png': '' }));
  const paths = ['game/old.png', 'game/new.png'];
  draft.addFiles(new Map(paths.map((path) => [path, new File(['x'], path)])));
  draft.noteUse(new Set(paths));
  const later = draft.on(await libraryOf({ 'a.x': '', 'old.png': '', 'new.png': '' }));
  expect([...later.attachments.keys()]).toEqual(['game/old.png']);
});

test('a faulty recipe is not replaced by the download', async () => {
  const draft = new RecipeDraft(await libraryOf({ 'a.x': '', 'recipe.json': '{ "version": 1, "rules": [{' }));
  expect(draft.library.recipe.fault.place).toMatchObject({ line: 1 });
  expect((await recipeDownload(draft)).name).toBe('new-recipe.json');
});

test('a companion beside a model is in the ZIP of a recipe that lies elsewhere', async () => {
  const recipe = openRecipe('ports/mine.json', Buffer.from(recipeText()));
  const draft = new RecipeDraft({ ...(await libraryOf({ 'a.gma': '' })), recipe });
  draft.addFiles(new Map(['game/a.tpl', 'game/spare.tpl'].map((path) => [path, new File(['x'], path)])));
  draft.noteUse(new Set(['game/a.tpl']));
  const { name, blob } = await recipeDownload(draft);
  expect(name).toBe('mine.zip');
  expect(Object.keys(unzipSync(new Uint8Array(await blob.arrayBuffer())))).toEqual(['ports/mine.json', 'game/a.tpl']);
});

test("a loose file's change leaves an archive's namesake alone, and an entry's variant is a row that selects", async () => {
  const town = await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'town.gma');
  const own = recipeText({ match: 'town.gma', archive: 'mod.zip', as: 'high', select: ['TOWER'], scale: 3 });
  const files = { ...town, 'mod.zip': zipSync(town), 'recipe.json': Buffer.from(own) };
  const browser = new ModelBrowser(memoryFiles(Object.entries(files).map(([path, bytes]) => [`game/${path}`, bytes])));
  const draft = new RecipeDraft(await libraryOf(files));
  const open = (path: string, select?: string) => browser.open({ path: `game/${path}`, select }, draft.recipe);
  draft.change({ ...(await open('town.gma')).target, ref: { path: 'game/town.gma' } }, { nearest: true });
  expect((await open('town.gma')).file.job.options.nearest).toBe(true);
  expect((await open('mod.zip')).file.job.options.nearest).toBeUndefined();
  const [row, ...others] = (await browser.modelsIn('game/mod.zip', draft.recipe)).models;
  expect([row, ...others].map(({ name }) => name)).toEqual(['high', 'GATE', 'TOWER']);
  const { file, target } = await open('mod.zip', row.select);
  expect(file.job.options).toMatchObject({ select: ['TOWER'], scale: 3 });
  expect(target).toMatchObject({ path: 'game/town.gma', archive: 'game/mod.zip', as: 'high' });
});

test("an archive's entries can be listed before the models in them are read", async () => {
  const town = await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'town.gma');
  const browser = new ModelBrowser(memoryFiles({ 'mod.zip': zipSync({ ...town, 'copy.gma': town['town.gma'] }) }));
  const list = async (opensEntries: boolean) => {
    const { models, isPartial } = await browser.modelsIn('mod.zip', { folder: '', rules: [] }, opensEntries);
    return [models.map(({ name }) => name).join(' '), isPartial];
  };
  expect(await list(false)).toEqual(['town.gma copy.gma', true]);
  expect(await list(true)).toEqual(['town.gma GATE TOWER copy.gma GATE TOWER', false]);
});

test("a file's model keeps the look that it is shown with when it gets a change of its own", async () => {
  const files = await filesOf(sceneOf(redSquare('GATE'), redSquare('TOWER')), 'town.gma');
  const browser = new ModelBrowser(memoryFiles(Object.entries(files).map(([path, bytes]) => [`game/${path}`, bytes])));
  const draft = new RecipeDraft(await libraryOf(files));
  const change = async (select: string | undefined, changes: object) => {
    const ref = { path: 'game/town.gma', select };
    draft.change({ ...(await browser.open(ref, draft.recipe)).target, ref }, changes);
  };
  await change('GATE', { nearest: true });
  await change(undefined, { scale: 2 });
  await change('TOWER', { tint: false });
  expect(optionsIn(draft, 'game/town.gma')).toEqual([
    { root: 'game', scale: 2 },
    { root: 'game', select: 'GATE', nearest: true },
    { root: 'game', select: 'TOWER', scale: 2, tint: false },
  ]);
  expect((await browser.modelsIn('game/town.gma', draft.recipe)).models.map(({ name }) => name)).toEqual([
    'GATE',
    'TOWER',
  ]);
});
