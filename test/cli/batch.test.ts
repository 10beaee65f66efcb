// A whole game in one run: shared textures, recipes, names, archives and the report.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { convert, load, memoryFiles } from '../../src/index.js';
import { diskFiles } from '../../src/node/index.js';
import { shareOut } from '../../src/node/shares.js';
import { nameModels } from '../../src/run/outputs/names.js';
import { allImages } from '../../src/scene/index.js';
import { triangle, xFile } from '../formats/directx/fixtures.js';
import { filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { glbJson } from '../support/gltf.js';
import { measureScene, sourceOf } from '../support/scenes.js';
import { colorsShown, contentsOf, glbShowing, imageFile, xNaming } from './fixtures.js';

const MODEL = xFile(triangle());

describe('--textures-to', () => {
  test.each([[[]], [['--jobs', '2']]])('writes each distinct image once, with %j', async (flags) => {
    const folder = scratchFolder({
      'game/1/a.x': xNaming('my wall.tga'),
      'game/1/my wall.tga': await imageFile('red', 'tga'),
      'game/2/b.x': xNaming('my wall.tga', 'alias.tga', 'lost.bmp'),
      'game/2/my wall.tga': await imageFile('blue', 'tga'),
      'game/2/alias.tga': await imageFile('red', 'tga'),
    });
    const run = () => relicmesh(folder, 'convert', 'game', '-o', 'out', '--textures-to', 'out/tex', ...flags).status;
    expect(run()).toBe(0);
    const [red, blue, ...more] = filesIn(join(folder, 'out/tex'));
    expect([red, blue, more]).toEqual(['my wall.png', expect.stringMatching(/^my wall_\w{6}\.png$/), []]);
    const { images } = glbJson(readFileSync(join(folder, 'out/2/b.glb')));
    expect(images.map(({ uri }) => uri)).toEqual([blue, red, 'lost.png'].map((name) => encodeURI(`../tex/${name}`)));
    expect(await colorsShown('out/2/b.glb', diskFiles(folder))).toBe('blue,red,none');
    const made = contentsOf(folder);
    expect([run(), contentsOf(folder)]).toEqual([0, made]);
  });

  test("a missing image is not given another model's", async () => {
    const files = { '1/a.x': xNaming('skin.png'), '1/skin.png': await imageFile('red'), '2/b.x': xNaming('skin.png') };
    for (const inputs of [
      ['1/a.x', '2/b.x'],
      ['2/b.x', '1/a.x'],
    ]) {
      const folder = scratchFolder(files);
      relicmesh(folder, 'convert', ...inputs, '-o', 'out', '--textures-to', 'out/tex');
      const shown = ['out/a.glb', 'out/b.glb'].map((path) => colorsShown(path, diskFiles(folder)));
      expect(await Promise.all(shown)).toEqual(['red', 'none']);
    }
  });

  test('in the library, a .gltf keeps its .bin, and its images their names', async () => {
    const files = memoryFiles({ 'a.x': xNaming('skin.tga'), 'skin.tga': await imageFile('red', 'tga') });
    const made = await convert('a.x', 'out/a.gltf', { files, texturesTo: 'images' });
    expect(made.files.map(({ path }) => path)).toEqual(['out/a.gltf', 'out/a.bin', 'images/skin.png']);
    const { scene } = await load('out/a.gltf', { files: sourceOf(made.files) });
    expect(allImages(scene)).toMatchObject([{ name: 'skin.tga', path: 'images/skin.png' }]);
  });
});

describe('the report', () => {
  const game = async () =>
    scratchFolder({
      'in/a.x': xNaming('lost.png', 'skin.bmp'),
      'in/b.x': xNaming('LOST.png', 'gone.png'),
      'in/skin.png': await imageFile('red'),
      'in/1.xyz': '',
      'in/2.XYZ': '',
    });

  test('tells each kind of warning once, what is missing and what was passed over', async () => {
    const { stdout, stderr } = relicmesh(await game(), 'convert', 'in', '-o', 'out', '--float', '64');
    expect(stderr.match(/^\w+ \w+/gm)).toEqual(['warning TEXTURE_MISSING', 'info OPTION_UNUSED']);
    expect(stderr).toContain('a.x and 1 more file');
    expect(stdout.split('\n').slice(-4, -1)).toEqual([
      '2 textures missing: lost.png (2 models), gone.png.',
      'Passed over: 2 .xyz, 1 .png.',
      '2 files converted (2 with warnings), 0 failed, 3 passed over.',
    ]);
  });

  test('--verbose tells all for each file, and --json has it too', async () => {
    const folder = await game();
    const { stderr } = relicmesh(folder, 'convert', 'in', '-o', 'out', '--verbose');
    expect([stderr.match(/TEXTURE_MISSING/g).length, stderr.includes('info TEXTURE_SUBSTITUTED')]).toEqual([2, true]);
    expect(JSON.parse(relicmesh(folder, 'check', 'in', '--json').stdout)).toMatchObject({
      missingTextures: [
        { name: 'lost.png', models: 2 },
        { name: 'gone.png', models: 1 },
      ],
      passedOver: { '.xyz': 2, '.png': 1 },
    });
  });

  test('converting nothing is a warning', () => {
    const folder = scratchFolder({ 'in/notes.txt': '' });
    expect(relicmesh(folder, 'convert', 'in')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('OUTPUT_NOTHING'),
    });
    expect(relicmesh(folder, 'convert', 'in', '--strict').status).toBe(1);
  });
});

describe('--recipe', () => {
  const recipe = (...rules: object[]) => JSON.stringify({ version: 1, rules });
  const RULES = recipe(
    { match: '**/a.x', scale: 2 },
    { match: '**/a.x', as: 'big', scale: 4 },
    { match: '**/b.x', skip: true },
    { match: 'nothing.x', scale: 3 },
  );

  test.each([
    ['a folder', 'in', { 'in/a.x': MODEL, 'in/b.x': MODEL }],
    ['an archive', 'in.zip', { 'in.zip': zipSync({ 'a.x': MODEL, 'b.x': MODEL }) }],
  ])('gives the models of %s their options and variants', async (_, input, files) => {
    const folder = scratchFolder({ ...files, 'a.x': MODEL, 'port.json': RULES });
    const { stderr } = relicmesh(folder, 'convert', input, '-o', 'out', '--recipe', 'port.json');
    expect([filesIn(join(folder, 'out')), stderr.match(/No model matches \S+/g)]).toEqual([
      ['a.glb', 'big.glb'],
      ['No model matches "nothing.x"'],
    ]);
    const areaOf = async (path: string) => measureScene((await load(path, { files: diskFiles(folder) })).scene).area;
    const plain = await areaOf('a.x');
    expect([await areaOf('out/a.glb'), await areaOf('out/big.glb')]).toBeNear([4 * plain, 16 * plain]);
    const { summary, diagnostics } = JSON.parse(
      relicmesh(folder, 'check', input, '--recipe', 'port.json', '--json').stdout,
    );
    expect([summary, diagnostics[0].count]).toEqual([{ succeeded: 2, warned: 0, failed: 0, skipped: 1 }, 1]);
  });

  test('a faulty one stops the run', () => {
    const folder = scratchFolder({ 'a.x': MODEL, 'port.json': recipe({ match: 'a.x', scael: 2 }) });
    const { status, stderr } = relicmesh(folder, 'convert', 'a.x', '--recipe', 'port.json');
    expect([status, stderr.includes('scael'), filesIn(folder)]).toEqual([1, true, ['a.x', 'port.json']]);
  });
});

test('inputs that would share the name of an output all keep their extension', () => {
  const namesOf = (...places: string[]) =>
    nameModels(
      places.map((place) => ({ place })),
      '.glb',
    );
  expect(namesOf('a.b3d', 'a.x', 'b.b3d')).toEqual(['a.b3d.glb', 'a.x.glb', 'b.glb']);
  expect(namesOf('a.3ds', 'a.b3d')).toEqual(['a.3ds.glb', 'a.b3d.glb']);
  expect(namesOf('a.b3d', 'a.mpk', 'A.x')).toEqual(['a.b3d.glb', 'a.mpk.glb', 'A.x.glb']);
});

test('a worker gets rows of neighbours, and shorter ones at the end', () => {
  const tasks = Array.from({ length: 200 }, (_, i) => ({ input: `${i}.x`, options: {}, size: 1000 }));
  const shares = shareOut(tasks, 2);
  expect([shares.flat(), shares[0].length, shares.at(-1).length]).toEqual([tasks, 12, 1]);
});

test('a run that is large enough for every core gives what one worker does', async () => {
  const padding = new TextEncoder().encode(`//${'-'.repeat(2 ** 20)}\n`);
  const game = { 'game/a.tga': await imageFile('red', 'tga'), 'game/b.tga': await imageFile('blue', 'tga') };
  for (let i = 0; i < 50; i++)
    game[`game/${i % 7}/${i}.x`] = Buffer.concat([xNaming(`${'abc'[i % 3]}.tga`, 'a.tga'), padding]);
  const folder = scratchFolder(game);
  const [all, one] = [[], ['--jobs', '1']].map((flags, i) => {
    const output = join(folder, `${i}`);
    const { results } = JSON.parse(relicmesh(folder, 'convert', 'game', '-o', output, '--json', ...flags).stdout);
    const ledger = readFileSync(join(output, '.relicmesh/ledger.json'), 'utf8');
    return [results.map(({ diagnostics }) => diagnostics), contentsOf(output), ledger];
  });
  expect(Object.keys(all[1])).toHaveLength(50);
  expect(all).toEqual(one);
});

describe('archives', () => {
  const zip = async () =>
    zipSync({ 'a.x': xNaming('skin.png'), 'deep/b.x': MODEL, 'aux.x': MODEL, 'art/skin.png': await imageFile('red') });

  test('their entries convert on workers too', async () => {
    const folder = scratchFolder({ 'mod.zip': await zip() });
    expect(relicmesh(folder, 'convert', 'mod.zip', '-o', 'out', '--jobs', '2').status).toBe(0);
    expect(filesIn(join(folder, 'out'))).toEqual(['_aux.glb', 'a.glb', 'deep/b.glb']);
    expect(await colorsShown('out/a.glb', diskFiles(folder))).toBe('red');
  });

  test('a repeated --select converts each entry into the folder', async () => {
    const folder = scratchFolder({ 'mod.zip': await zip() });
    expect(relicmesh(folder, 'convert', 'mod.zip', '-o', 'out', '--select', 'a', '--select', 'b.x').status).toBe(0);
    expect(filesIn(join(folder, 'out'))).toEqual(['a.glb', 'deep/b.glb']);
  });

  test('extract takes a folder, and gives each its own', async () => {
    const [model, tpl] = (await convert(await glbShowing('red'), 'in/mod.gma.lz')).files;
    const small = zipSync({ 'a.txt': MODEL });
    const folder = scratchFolder({
      'in/mod.zip': small,
      'in/sub/one.zip': small,
      'in/a.x': MODEL,
      [model.path]: model.bytes,
      [tpl.path]: tpl.bytes,
    });
    for (let run = 0; run < 2; run++) expect(relicmesh(folder, 'extract', 'in', '-o', 'in/out').status).toBe(0);
    expect(filesIn(join(folder, 'in/out'))).toEqual([
      'mod.gma',
      'mod_tpl_lz/000.png',
      'mod_tpl_lz/original.bin',
      'mod_tpl_lz/relicmesh.json',
      'mod_zip/a.txt',
      'sub/one/a.txt',
    ]);
  });
});

test('a batch goes on after a model is refused for its size', () => {
  const copies = (name: string, inner: string) => `Frame ${name} { ${`Frame { {${inner}} }`.repeat(8)} }`;
  const levels = Array.from({ length: 9 }, (_, i) => copies(`f${i + 1}`, `f${i}`));
  const folder = scratchFolder({ 'in/a.x': xFile(`Frame f0 { ${triangle()} }${levels.join('')}`), 'in/b.x': MODEL });
  const { status, stderr } = relicmesh(folder, 'convert', 'in', '-o', 'out', '--to', 'mpk', '--max-bytes', '1000000');
  expect([status, stderr.split(' ')[1], filesIn(join(folder, 'out'))]).toEqual([1, 'LIMIT_EXCEEDED', ['b.mpk']]);
});
