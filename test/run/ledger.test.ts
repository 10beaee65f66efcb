// A run into a folder that earlier runs have written: it redoes only what changed, and equals a fresh run.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { memoryFiles, openRun, readRecipe } from '../../src/index.js';
import { diskFiles, diskTarget } from '../../src/node/index.js';
import { COLORS, colorsShown, contentsOf, glbShowing, imageFile, xNaming } from '../cli/fixtures.js';
import { filesIn, needBuild, relicmesh, scratchFolder } from '../support/command.js';

const LEDGER = 'out/.relicmesh/ledger.json';

function put(folder: string, path: string, content: string | Uint8Array) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

async function port(folder: string, { output = 'out', to = 'glb', rules = undefined, force = false, ...options } = {}) {
  const recipe = rules && { folder: 'game', rules };
  const run = openRun({ files: diskFiles(folder), root: 'game', recipe, options });
  return (await run.convert({ target: diskTarget(folder), output, to, force })).results;
}

const remade = (results) => results.filter(({ wasUpToDate }) => !wasUpToDate).map(({ input }) => input);
const errorsOf = (results) =>
  results.flatMap(({ diagnostics }) =>
    diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code),
  );

const game = async () =>
  scratchFolder({
    'game/models/a.x': xNaming('wall.png'),
    'game/models/b.x': xNaming('lost.png'),
    'game/art/deep/wall.png': await imageFile('red'),
  });

describe('a second run', () => {
  test('skips all, and reports the same', async () => {
    const folder = await game();
    const first = await port(folder);
    expect(first[1].diagnostics).toContainEqual(
      expect.objectContaining({ code: 'TEXTURE_MISSING', subjects: ['lost.png'] }),
    );
    expect(await port(folder)).toEqual(first.map((result) => ({ ...result, wasUpToDate: true })));
  });

  test.each([
    ['its file changes', 'game/models/a.x', () => xNaming('wall.png', 'wall.png'), ['game/models/a.x']],
    ['its texture changes', 'game/art/deep/wall.png', () => imageFile('blue'), ['game/models/a.x']],
    ['an image appears beside it', 'game/models/wall.tga', () => imageFile('blue', 'tga'), ['game/models/a.x']],
    ['a nearer image appears elsewhere', 'game/art/wall.png', () => imageFile('blue'), ['game/models/a.x']],
    ['its missing image appears', 'game/x/lost.png', () => imageFile('blue'), ['game/models/b.x']],
    ['it is new, and no other', 'game/models/c.x', () => xNaming(), ['game/models/c.x']],
    ['nothing that it uses changes: none', 'game/models/other.png', () => imageFile('blue'), []],
  ])('remakes a model when %s', async (_, path, content, expected) => {
    const folder = await game();
    await port(folder);
    put(folder, path, await content());
    const results = await port(folder);
    expect([remade(results), errorsOf(results)]).toEqual([expected, []]);
  });

  test("remakes a model when its rule changes, and all when relicmesh's version does", async () => {
    const folder = await game();
    await port(folder, { rules: [{ match: '**/a.x', scale: 2 }] });
    const rules = [{ match: '**/a.x', scale: 3 }];
    expect(remade(await port(folder, { rules }))).toEqual(['game/models/a.x']);
    put(folder, LEDGER, readFileSync(join(folder, LEDGER), 'utf8').replaceAll('"build":"', '"build":"old'));
    expect(remade(await port(folder, { rules }))).toHaveLength(2);
  });

  test('leaves an edited output alone, unless forced', async () => {
    const folder = await game();
    await port(folder);
    put(folder, 'out/models/a.glb', 'mine');
    expect([errorsOf(await port(folder)), readFileSync(join(folder, 'out/models/a.glb'), 'utf8')]).toEqual([
      ['OUTPUT_EXISTS'],
      'mine',
    ]);
    await port(folder, { force: true });
    expect(await colorsShown('out/models/a.glb', diskFiles(folder))).toBe('red');
  });

  test("removes a deleted model's output, but not that of a damaged one or of another run", async () => {
    const folder = await game();
    await port(folder, { to: 'b3d' });
    await port(folder);
    rmSync(join(folder, 'game/models/a.x'));
    put(folder, 'game/models/b.x', 'xof 0303txt 0032 Mesh {');
    await port(folder);
    expect(filesIn(join(folder, 'out/models'))).toEqual(['a.b3d', 'b.b3d', 'b.glb', 'wall.png']);
  });

  test.each(['', '{"version":1,"assets":[{}]}', '{"version":2}', undefined])(
    'with the ledger %j is a full run',
    async (damage) => {
      const folder = await game();
      const options = { texturesTo: 'out/tex' };
      await port(folder, options);
      const before = contentsOf(folder);
      if (damage === undefined) rmSync(join(folder, LEDGER));
      else put(folder, LEDGER, damage);
      expect([remade(await port(folder, options)).length, contentsOf(folder)]).toEqual([2, before]);
      put(folder, 'game/art/deep/wall.png', await imageFile('blue'));
      expect([errorsOf(await port(folder, options)), filesIn(join(folder, 'out/tex'))]).toEqual([[], ['wall.png']]);
    },
  );

  test('does not remove what a ledger lists outside its folder', async () => {
    const folder = await game();
    await port(folder);
    put(folder, 'mine.glb', readFileSync(join(folder, 'out/models/a.glb')));
    put(
      folder,
      LEDGER,
      readFileSync(join(folder, LEDGER), 'utf8').replace('"path":"models/a.glb"', '"path":"../mine.glb"'),
    );
    await port(folder);
    expect(existsSync(join(folder, 'mine.glb'))).toBe(true);
  });
});

describe('what a ledger lists', () => {
  test.each([
    ['the output folder', { output: 'game/models/made', texturesTo: 'game/models/made/tex' }],
    ['a folder of textures alone', { texturesTo: 'game/models/tex' }],
  ])('in %s is no texture of a later run', async (_, options) => {
    const folder = await game();
    await port(folder, options);
    put(folder, 'game/art/deep/wall.png', await imageFile('blue'));
    await port(folder, { output: 'other' });
    expect(await colorsShown('other/models/a.glb', diskFiles(folder))).toBe('blue');
  });

  test('is no input of a later run', async () => {
    const folder = await game();
    await port(folder, { output: 'game/made', to: 'b3d' });
    expect((await port(folder)).map(({ input }) => input)).toEqual(['game/models/a.x', 'game/models/b.x']);
  });

  test.each(['out', 'out/**/*.glb', 'out/models/a.glb'])(
    'is an input where the user asks for it, as %s',
    async (input) => {
      const folder = await game();
      relicmesh(folder, 'convert', 'game', '-o', 'out', '--textures-to', 'out/tex');
      const { results } = JSON.parse(relicmesh(folder, 'convert', input, '-o', 'back', '--to', 'x', '--json').stdout);
      expect(await colorsShown(results[0].outputs[0], diskFiles(folder))).toBe('red');
    },
  );

  test("stays the game's where it replaced a file of the game", async () => {
    const folder = await game();
    put(folder, 'game/edited/a.glb', await glbShowing('blue', 'paint'));
    const writeBack = (...flags: string[]) =>
      relicmesh(folder, 'convert', 'game/edited', '-o', 'game/models', '--to', 'x', ...flags);
    expect([writeBack().status, writeBack('-f').status]).toEqual([1, 0]);
    await port(folder);
    expect(await colorsShown('out/models/a.glb', diskFiles(folder))).toBe('blue');
    rmSync(join(folder, 'game/edited/a.glb'));
    writeBack();
    expect(await colorsShown('game/models/a.x', diskFiles(folder))).toBe('blue');
  });
});

test('a ledger holds no absolute path, moves with its folders, and is not packed', async () => {
  const folder = await game();
  const elsewhere = scratchFolder();
  const args = ['convert', join(folder, 'game'), '-o', join(folder, 'out'), '--json'];
  const first = JSON.parse(relicmesh(elsewhere, ...args).stdout);
  expect(first.results[1].diagnostics[0].message).toContain(folder);
  expect(readFileSync(join(folder, LEDGER), 'utf8')).not.toContain(folder);
  expect(JSON.parse(relicmesh(elsewhere, ...args).stdout)).toEqual({ ...first, upToDate: 2 });
  expect(JSON.parse(relicmesh(folder, 'convert', 'game', '-o', 'out', '--json').stdout).upToDate).toBe(2);
  relicmesh(folder, 'pack', 'out', '-o', 'out.pak');
  expect(
    JSON.parse(relicmesh(folder, 'extract', 'out.pak', '-o', 'back', '--json').stdout).results[0].outputs,
  ).toHaveLength(3);
});

test('a game on another drive than the output is remembered too', async () => {
  const stored = new Map([['D:/game/a.x', xNaming('lost.png')]]);
  const convert = async () => {
    const files = memoryFiles(stored);
    const target = {
      ...files,
      write: async (made) => made.map(({ path, bytes }) => stored.set(path, bytes)),
      remove: async () => {},
    };
    return (await openRun({ files, root: 'D:/game' }).convert({ target, output: 'C:/out' })).results;
  };
  const [first] = await convert();
  expect(new TextDecoder().decode(stored.get('C:/out/.relicmesh/ledger.json'))).not.toMatch(/[CD]:/i);
  expect(await convert()).toEqual([{ ...first, wasUpToDate: true }]);
});

test('a run lists and loads the assets of folders, archives and a recipe', async () => {
  const files = memoryFiles({
    'game/a.x': xNaming('wall.png'),
    'game/art/wall.png': await imageFile('red'),
    'game/mod.zip': zipSync({ 'b.x': xNaming(), 'c.x': xNaming() }),
  });
  const rules = [
    { match: 'a.x', as: 'big', scale: 2 },
    { match: 'c.x', skip: true },
  ];
  const recipe = readRecipe(new TextEncoder().encode(JSON.stringify({ version: 1, rules })), 'game/recipe.json');
  const run = openRun({ files, root: 'game', recipe });
  const assets = await run.assets();
  expect(assets.map(({ path, entry, variant }) => [path, entry ?? variant])).toEqual([
    ['game/a.x', undefined],
    ['game/a.x', 'big'],
    ['game/mod.zip', 'b.x'],
  ]);
  const loaded = await Promise.all(assets.map((asset) => run.load(asset)));
  expect(loaded.map(({ filesRead }) => filesRead.join())).toEqual([
    'game/a.x,game/art/wall.png',
    'game/a.x,game/art/wall.png',
    'game/mod.zip',
  ]);
});

describe('random edits between runs', () => {
  const color = fc.constantFrom(...Object.keys(COLORS));
  const stem = fc.constantFrom('skin', 'SKIN', 'wall');
  const place = fc.constantFrom('game', 'game/a', 'game/b');
  const step = fc.oneof(
    fc.record({ kind: fc.constantFrom('x', 'glb'), place, name: fc.constantFrom('m', 'n', 'o'), stem, color }),
    fc.record({ kind: fc.constant('image'), place, stem, color, format: fc.constantFrom('png', 'tga') }),
    fc.record({ kind: fc.constantFrom('delete source', 'delete output', 'edit output'), pick: fc.nat() }),
  );
  const history = fc.record({
    rounds: fc.array(fc.array(step, { minLength: 2, maxLength: 6 }), { minLength: 3, maxLength: 4 }),
    flags: fc.constantFrom(
      {},
      { texturesTo: 'out/tex' },
      { to: 'x' },
      { to: 'b3d' },
      { to: 'mpk' },
      { to: 'gma' },
      { to: 'gltf' },
    ),
  });

  async function apply(folder: string, { kind, place, name, stem, color, format, pick }, edited: Map<string, string>) {
    if (kind === 'x') return put(folder, `${place}/${name}.x`, xNaming(`${stem}.png`));
    if (kind === 'glb') return put(folder, `${place}/${name}.glb`, await glbShowing(color, stem));
    if (kind === 'image')
      return put(folder, `${place}/${stem.toLowerCase()}.${format}`, await imageFile(color, format));
    const paths = filesIn(folder).filter(
      (path) => path.startsWith(kind.endsWith('source') ? 'game/' : 'out/') && path !== 'game/readme.txt',
    );
    const path = paths[pick % paths.length];
    if (!path) return;
    edited.delete(path);
    if (kind !== 'edit output') return rmSync(join(folder, path));
    put(folder, path, 'mine');
    edited.set(path, btoa('mine'));
  }

  /** `run` converts the game of a folder into its "out", and gives the results. */
  const equalsFresh = (run) =>
    fc.asyncProperty(history, async ({ rounds, flags }) => {
      const folder = scratchFolder({ 'game/readme.txt': '' });
      const edited = new Map<string, string>();
      for (const steps of rounds) {
        for (const each of steps) await apply(folder, each, edited);
        const sources = contentsOf(join(folder, 'game'));
        const results = await run(folder, flags);
        expect(contentsOf(join(folder, 'game'))).toEqual(sources);
        expect(contentsOf(folder)).toMatchObject(Object.fromEntries(edited));
        expect(errorsOf(results).filter((code) => edited.size === 0 || code !== 'OUTPUT_EXISTS')).toEqual([]);
        // The user takes the edits away, and then nothing may tell the folder from a fresh one.
        for (const path of edited.keys()) rmSync(join(folder, path));
        const last = edited.size > 0 ? await run(folder, flags) : results;
        edited.clear();
        const fresh = scratchFolder(
          Object.fromEntries(
            Object.entries(sources).map(([path, text]) => [`game/${path}`, Buffer.from(text, 'base64')]),
          ),
        );
        const told = (all) => all.map(({ outputs, diagnostics }) => [outputs, diagnostics.map(({ code }) => code)]);
        expect(told(last)).toEqual(told(await port(fresh, flags)));
        expect(contentsOf(folder)).toEqual(contentsOf(fresh));
        if (run === port) expect(remade(await port(folder, flags))).toEqual([]);
      }
    });

  test('leave what a fresh run gives, and change no input or edited output', async () => {
    await fc.assert(equalsFresh(port), { numRuns: 150 });
  });

  test('do so on workers too', async () => {
    const byCommand = (folder: string, { to = 'glb', texturesTo }) => {
      const shared = texturesTo ? ['--textures-to', texturesTo] : [];
      const { stdout } = relicmesh(
        folder,
        'convert',
        'game',
        '-o',
        'out',
        '--to',
        to,
        '--jobs',
        '2',
        '--json',
        ...shared,
      );
      return JSON.parse(stdout).results.map((result) => ({
        ...result,
        outputs: result.outputs.map((path) => path.replaceAll('\\', '/')),
      }));
    };
    needBuild();
    await fc.assert(equalsFresh(byCommand), { numRuns: 8 });
  });
});
