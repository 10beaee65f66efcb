// The commands agree with each other and with the manual on what they report.
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { diskFiles } from '../../src/node/index.js';
import { triangle, xFile } from '../formats/directx/fixtures.js';
import { filesIn, ROOT, relicmesh, scratchFolder } from '../support/command.js';
import { colorsShown, contentsOf, imageFile, xNaming } from './fixtures.js';

const recipe = (...rules: object[]) => JSON.stringify({ version: 1, rules });
const json = (folder: string, ...args: string[]) => JSON.parse(relicmesh(folder, ...args, '--json').stdout);
const codesIn = ({ results }) => results.flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code));

test("check and convert find the same in an archive's models, with a recipe or without", async () => {
  const folder = scratchFolder({
    'mod.zip': zipSync({ 'a.x': xNaming('wall.png') }),
    'unrelated/wall.png': await imageFile('red'),
    'r.json': recipe({ match: '**/a.x', scale: 2 }),
  });
  for (const flags of [[], ['--recipe', 'r.json']]) {
    const checked = codesIn(json(folder, 'check', 'mod.zip', ...flags));
    expect(checked).toContain('TEXTURE_MISSING');
    expect(codesIn(json(folder, 'convert', 'mod.zip', '-o', 'out', ...flags))).toEqual(checked);
  }
});

test('every missing texture is counted', () => {
  const names = Array.from({ length: 80 }, (_, i) => `lost${i}.png`);
  const folder = scratchFolder({ 'in/a.x': xNaming(...names), 'in/b.x': xNaming() });
  expect(json(folder, 'check', 'in').missingTextures.map(({ name }) => name)).toEqual(names);
  expect(relicmesh(folder, 'convert', 'in').stdout).toContain('80 textures missing');
});

test('--blitz3d leaves other formats alone, and looks in the root', async () => {
  const folder = scratchFolder({ 'game/models/a.x': xNaming('wall.png'), 'game/art/wall.png': await imageFile('red') });
  expect(json(folder, 'convert', join(ROOT, 'examples'), '--blitz3d', 'mesh', '-o', 'all').summary.failed).toBe(0);
  relicmesh(folder, 'convert', 'game/models/a.x', '--blitz3d', 'mesh', '--root', 'game', '-o', 'a.glb');
  expect(await colorsShown('a.glb', diskFiles(folder))).toBe('red');
});

test('a variant that is written in place does not multiply', () => {
  const folder = scratchFolder({
    'pond/carp.x': xNaming(),
    'pond/r.json': recipe({ match: '*.x', as: 'gold', scale: 2 }),
  });
  const run = () => [
    json(folder, 'convert', 'pond', '--recipe', 'pond/r.json', '--to', 'x', '-f').summary.failed,
    contentsOf(folder),
  ];
  const first = run();
  expect([run(), run(), filesIn(folder)]).toEqual([first, first, ['pond/carp.x', 'pond/gold.x', 'pond/r.json']]);
});

test('a guessed code page is reported, until one is named', () => {
  const name = String.fromCharCode(0xf1, 0xf2, 0xee, 0xeb);
  const folder = scratchFolder({ 'a.x': Buffer.from(`xof 0303txt 0032 Frame ${name} { ${triangle()} }`, 'latin1') });
  const { status, stderr } = relicmesh(folder, 'convert', 'a.x', '--strict');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/TEXT_ENCODING_GUESSED.*--text-encoding/s)]);
  const { nodes, diagnostics } = json(folder, 'inspect', 'a.x', '--text-encoding', 'windows-1251');
  expect([nodes[0].name, diagnostics.filter(({ severity }) => severity !== 'info')]).toEqual(['стол', []]);
});

test('an option that needs another is judged once the recipe has had its say', () => {
  const folder = scratchFolder({
    'a.x': xFile(triangle()),
    'blitz.json': recipe({ match: 'a.x', blitz3d: 'mesh' }),
    'fx.json': recipe({ match: 'a.x', entityFx: 2 }),
  });
  expect(codesIn(json(folder, 'check', 'a.x', '--recipe', 'blitz.json', '--entity-fx', '2'))).not.toContain(
    'OPTION_UNUSED',
  );
  expect(json(folder, 'check', 'a.x', '--recipe', 'fx.json').results[0].diagnostics).toContainEqual(
    expect.objectContaining({ code: 'OPTION_UNUSED', subjects: ['entityFx'] }),
  );
});

test('--clip with --static gets a note', () => {
  const { stderr } = relicmesh(
    join(ROOT, 'examples'),
    'check',
    'pond/models/carp.x',
    '--static',
    '--clip',
    'swim=0-36',
  );
  expect(stderr).toMatch(/OPTION_UNUSED.*\n.*clips had no effect/);
});

test("--textures-to the game's own folder of textures hides none of them", async () => {
  const folder = scratchFolder({
    'game/models/a.x': xNaming('textures/wall.png'),
    'game/textures/wall.png': await imageFile('red'),
    'game/icons/wall.png': await imageFile('blue'),
  });
  for (let run = 0; run < 2; run++) relicmesh(folder, 'convert', 'game', '-o', 'out', '--textures-to', 'game/textures');
  expect([await colorsShown('out/models/a.glb', diskFiles(folder)), filesIn(join(folder, 'game/textures'))]).toEqual([
    'red',
    ['wall.png'],
  ]);
});
