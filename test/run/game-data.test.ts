import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { Reporter } from '../../src/core/diagnostics.js';
import { FPS_CREATOR_GAME } from '../../src/games/fps-creator/game.js';
import { memoryFiles, openRun } from '../../src/index.js';
import { diskFiles, diskTarget } from '../../src/node/index.js';
import { ModelBrowser } from '../../src/run/browser.js';
import { GameFinder } from '../../src/run/game-data/finder.js';
import { learnGame } from '../../src/run/game-data/learn.js';
import { rulesOfLooks } from '../../src/run/game-data/rules.js';
import { variantsInGame } from '../../src/run/recipe.js';
import { FPS_GAME, fields } from '../games/fps-creator/fixtures.js';
import { LUANTI_FILES } from '../games/luanti/mods.js';
import { SAMPLE_FILES } from '../support/blitz3d-files.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { codesOf } from '../support/scenes.js';

const GUARD = 'Files/entitybank/people/Guard.X';
const SKIN = 'Files/entitybank/people/guard_2_D2.tga';

afterEach(() => vi.restoreAllMocks());

const look = (options, rest = {}) => ({ model: 'cow.x', options, source: { file: 'a.lua', line: 3 }, ...rest });
const rulesOf = (looks, report = new Reporter()) => rulesOfLooks(looks, new Set(['cow.x']), report);

test('equal looks are merged, and the others get telling names that differ', () => {
  const rules = rulesOf([
    look({ texture: 't/cow_brown.png', tint: false }),
    look({ tint: false, texture: 't/cow_brown.png' }, { name: 'twin' }),
    look({ texture: 't/white.png' }, { isUsual: true }),
    look({ texture: 't/red.png' }, { name: 'bull' }),
    look({ texture: 't/blue.png' }, { name: 'bull' }),
    look({ scale: 2 }, { name: 'mobs:{name}' }),
    look({ scale: 3 }),
  ]);
  expect(rules.map(({ as }) => as)).toEqual([
    undefined,
    'cow_brown',
    'cow_red',
    'cow_blue',
    'cow_mobs__name_',
    'cow_2',
  ]);
  expect(rules[0]).toEqual({ match: 'cow.x', comment: 'a.lua:3', texture: 't/white.png', fromGame: true });
});

test('a look keeps no option that is ill-formed, writes a file or leads out of the game', () => {
  const report = new Reporter();
  const options = { scale: -1, texturesTo: 'x', texture: 'a/../../own.png', normalMap: '/own.png', tint: false };
  const [rule] = rulesOf([look(options, { isUsual: true }), look({ tint: false }, { model: '../own.x' })], report);
  expect(Object.keys(rule)).toEqual(['match', 'comment', 'tint', 'fromGame']);
  expect(report.diagnostics).toMatchObject([{ code: 'GAME_DATA_UNREADABLE', count: 4, file: 'a.lua' }]);
});

test('a model has at most 256 looks', () => {
  const report = new Reporter();
  const looks = Array.from({ length: 300 }, (_, i) => look({ scale: i + 2 }, { isUsual: true }));
  expect(rulesOf(looks, report)).toHaveLength(256);
  expect(codesOf(report.diagnostics)).toEqual(['GAME_DATA_STOPPED']);
});

test("the user's recipe and flags win, and are not marked as the game's", () => {
  const looks = [look({ surfaces: ['t/a.png'], scale: 2, tint: false }, { isUsual: true }), look({ nearest: true })];
  const learnt = { folder: 'game', rules: rulesOf(looks) };
  const recipe = (rule) => ({ folder: '', rules: [{ match: '**/*.x', ...rule }] });
  expect(variantsInGame(learnt, recipe({ texture: 'my/b.png' }), 'game/cow.x', { scale: 3 })).toEqual([
    { options: { texture: 'my/b.png', scale: 3, tint: false, fromGame: ['tint'] } },
    { as: 'cow_2', options: { texture: 'my/b.png', scale: 3, nearest: true, fromGame: ['nearest'] } },
  ]);
  expect(variantsInGame(learnt, recipe({ skip: true }), 'game/cow.x')).toEqual([]);
  expect(variantsInGame(learnt, recipe({ gameData: false }), 'game/cow.x')).toEqual([{ options: { gameData: false } }]);
});

test("looks that the user's options make equal share a file", () => {
  const learnt = { folder: '', rules: rulesOf([look({ texture: 't/a.png' }), look({ texture: 't/b.png' })]) };
  expect(variantsInGame(learnt, undefined, 'cow.x')).toHaveLength(3);
  expect(variantsInGame(learnt, undefined, 'cow.x', { texture: 't/c.png' })).toEqual([
    { options: { texture: 't/c.png' } },
  ]);
});

test('a reader sees only its game, as clean text, and keeps its looks when time runs out', async () => {
  const utf16 = new Uint8Array(Buffer.from('\ufeffa\r\nb', 'utf16le'));
  const files = memoryFiles({ 'own.txt': utf16, 'game/A.txt': utf16, 'game/huge.txt': new Uint8Array(2 ** 23 + 1) });
  const site = { path: 'game', folder: 'game', files, paths: ['A.txt', 'huge.txt', 'cow.x'] };
  let texts: unknown[] = [];
  const read = async ({ readText, timeLeft }) => {
    texts = [await readText('.\\a.TXT'), await readText('../own.txt'), await readText('huge.txt')];
    expect(timeLeft()).toBeGreaterThan(0);
    // A busy machine lets time pass without giving the reader any.
    vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
    expect(timeLeft()).toBeGreaterThan(0);
    const { user, system } = process.cpuUsage();
    vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: user + 4_001_000, system });
    expect(timeLeft()).toBe(0);
    return [look({ scale: 2 })];
  };
  const reader = { engine: 'Test', isScript: () => true, load: async () => read };
  const { recipe, diagnostics, record } = await learnGame(site, [reader], { store: { files, folder: 'out' } });
  expect(texts).toEqual(['a\nb', undefined, undefined]);
  expect(codesOf(diagnostics)).toEqual(['GAME_DATA_STOPPED', 'GAME_DATA_STOPPED']);
  expect([recipe.rules.length, record]).toEqual([1, undefined]);
});

test('a game is recognised in an archive, and not with gameData: false', async () => {
  const files = memoryFiles({ 'game.zip': zipSync(FPS_GAME) });
  const run = openRun({ files, root: 'game.zip' });
  const captain = (await run.assets()).find(({ variant }) => variant);
  expect((await run.load(captain)).scene.roots).not.toEqual([]);
  expect(captain).toMatchObject({ entry: GUARD, variant: 'Guard_Captain', options: { texture: SKIN } });
  const plain = await openRun({ files, root: 'game.zip', options: { gameData: false } }).assets();
  expect(plain.filter(({ variant, options }) => variant || options.texture)).toEqual([]);
});

test('a model that is selected in an archive has its usual look', async () => {
  const files = memoryFiles({ 'game.zip': zipSync(FPS_GAME) });
  const [asset] = await openRun({ files, root: 'game.zip', options: { select: 'Guard.X' } }).assets();
  expect(asset.options).toMatchObject({ select: 'Guard.X', scale: 0.5 });
});

test.each([
  ['game/farm/models/cow.b3d', { root: 'game' }, []],
  ['game/farm/models/pig.b3d', { root: 'game' }, ['pig.png']],
  ['game', {}, ['pig.png', 'hen.b3d']],
  ['game.zip', { select: 'cow.b3d' }, []],
  ['game.zip', { select: 'pig.b3d' }, ['pig.png']],
  ['game.zip', {}, ['pig.png', 'hen.b3d']],
])('converting %s with %j tells only of the entities that it takes', async (root, options, missing) => {
  const script = ['pig', 'hen'].map(
    (name) => `core.register_entity("${name}", { mesh = "${name}.b3d", textures = { "${name}.png" } })`,
  );
  const game = {
    ...LUANTI_FILES,
    'farm/models/pig.b3d': LUANTI_FILES['farm/models/cow.b3d'],
    'wild/init.lua': new TextEncoder().encode(script.join('\n')),
  };
  const inFolder = Object.entries(game).map(([path, bytes]) => [`game/${path}`, bytes]);
  const folder = scratchFolder({ ...Object.fromEntries(inFolder), 'game.zip': zipSync(game) });
  // The second run has what the first recorded.
  for (const _ of [1, 2]) {
    const run = openRun({ files: diskFiles(folder), root, options });
    const { diagnostics } = await run.convert({ target: diskTarget(folder), output: 'out' });
    expect(diagnostics.flatMap(({ subjects }) => subjects)).toEqual(missing);
  }
});

test('rooms get their props', async () => {
  const assets = await openRun({ files: memoryFiles(SAMPLE_FILES) }).assets();
  expect(assets.filter(({ options }) => options.props).map(({ path }) => path)).toEqual(['room.rmesh']);
});

test('the scripts are read again only when one changes', async () => {
  const folder = scratchFolder(FPS_GAME);
  const load = vi.spyOn(FPS_CREATOR_GAME.data, 'load');
  const convert = async () => {
    const run = openRun({ files: diskFiles(folder), root: 'Files' });
    const { results, engines } = await run.convert({ target: diskTarget(folder), output: 'out' });
    expect(engines).toEqual(['FPS Creator']);
    return results.filter(({ wasUpToDate }) => !wasUpToDate).map(({ outputs }) => outputs[0]);
  };
  expect(await convert()).toHaveLength(4);
  expect(await convert()).toEqual([]);
  expect(load).toHaveBeenCalledTimes(1);
  writeFileSync(join(folder, 'Files/entitybank/people/Guard.fpe'), fields('model = guard.x', 'scale = 70'));
  expect(await convert()).toEqual(['out/entitybank/people/Guard.glb']);
  expect(load).toHaveBeenCalledTimes(2);
});

test('the recipe that is written gives the same files, and is not replaced unasked', () => {
  const folder = scratchFolder(FPS_GAME);
  const { stdout, stderr } = relicmesh(folder, 'convert', 'Files', '-o', 'plain');
  expect(stdout + stderr).toMatch(/Game data read: FPS Creator\.[\s\S]*With UVs but no texture: 1 model\./);
  expect(relicmesh(folder, 'recipe', 'Files', '-o', 'port/r.json').status).toBe(0);
  const text = readFileSync(join(folder, 'port/r.json'), 'utf8');
  expect(JSON.parse(text).rules[0]).toMatchObject({ match: `../${GUARD}`, comment: 'entitybank/people/Guard.fpe:2' });
  relicmesh(folder, 'convert', 'Files', '-o', 'told', '--recipe', 'port/r.json', '--no-game-data');
  const modelsIn = (out) =>
    filesIn(join(folder, out)).flatMap((path) =>
      path.endsWith('.glb') ? [[path, readFileSync(join(folder, out, path))]] : [],
    );
  expect(modelsIn('told')).toHaveLength(4);
  expect(modelsIn('told')).toEqual(modelsIn('plain'));
  writeFileSync(join(folder, 'port/r.json'), `${text}// mine`);
  expect(relicmesh(folder, 'recipe', 'Files', '-o', 'port/r.json').status).not.toBe(0);
  expect(readFileSync(join(folder, 'port/r.json'), 'utf8')).toMatch(/mine$/);
});

test("one model gets its looks from --root, but none on the way to a game's format", () => {
  const folder = scratchFolder(FPS_GAME);
  const made = (...args) =>
    JSON.parse(relicmesh(folder, 'convert', GUARD, '--json', ...args).stdout).results.map(({ outputs }) => outputs[0]);
  expect(made('-o', 'a.glb', '--root', 'Files')).toEqual(['a.glb', 'Guard_Captain.glb']);
  expect(made('-o', 'b.b3d', '--root', 'Files')).toEqual(['b.b3d']);
});

test("the viewer's browser lists the further looks, and opens each with its rules", async () => {
  const recipe = { folder: '', rules: [{ match: '**', root: 'Files' }] };
  const browser = new ModelBrowser(memoryFiles(FPS_GAME), { games: new GameFinder({}) });
  const [{ select, name }, ...others] = await browser.looksOf(GUARD, recipe);
  expect([name, others]).toEqual(['Guard_Captain', []]);
  expect((await browser.open({ path: GUARD, select }, recipe)).file.job.options).toMatchObject({ texture: SKIN });
  expect((await browser.open({ path: GUARD }, recipe)).file.job.options).toMatchObject({ scale: 0.5 });
});
