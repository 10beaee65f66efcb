import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { relicmesh, scratchFolder } from '../support/command.js';
import { contentsOf, glbShowing, xNaming } from './fixtures.js';

async function modder() {
  const scenes = ['red', 'green', 'blue'].map(async (color) => [`${color}.glb`, await glbShowing(color, color)]);
  const folder = scratchFolder({ ...Object.fromEntries(await Promise.all(scenes)), 'game/hero.x': xNaming() });
  const run = (...args: string[]) => relicmesh(folder, ...args);
  const write = (color: string) => run('convert', `${color}.glb`, '-o', 'game/hero.x');
  return { folder, run, write, game: () => contentsOf(join(folder, 'game')) };
}

test('the command names what it replaced, and undo takes the write back with its added files', async () => {
  const { folder, run, write, game } = await modder();
  const original = game();
  const hero = join('game', 'hero.x');
  expect(write('red').stdout).toContain(`Replaced ${hero}\nTo take this back: relicmesh undo "${hero}"`);
  expect(JSON.parse(run('undo', 'game/hero.x', '--json').stdout)).toMatchObject({
    restored: [hero],
    removed: [join('game', 'red.png')],
  });
  expect([game(), readdirSync(join(folder, 'game'))]).toEqual([original, ['hero.x']]);
  expect(run('undo', 'game/hero.x')).toMatchObject({ status: 1, stderr: expect.stringContaining('UNDO_NOTHING') });
});

test('the original and the last version are kept, and no others', async () => {
  const { folder, run, write, game } = await modder();
  const original = game();
  const [, second] = ['red', 'green', 'blue'].map((color) => write(color) && game());
  expect(readdirSync(join(folder, 'game/.relicmesh/kept'))).toHaveLength(2);
  run('undo', 'game');
  expect(game()).toEqual(second);
  expect([run('undo', 'game').stderr, game()]).toEqual([expect.stringContaining('UNDO_VERSION_NOT_KEPT'), second]);
  run('undo', 'game', '--all');
  expect(game()).toEqual(original);
});

test('a file that has changed since stays, with the textures that came with it', async () => {
  const { folder, run, write, game } = await modder();
  write('red');
  writeFileSync(join(folder, 'game/hero.x'), 'edited in another tool');
  const edited = game();
  expect([run('undo', 'game', '--all').stderr, game()]).toEqual([expect.stringContaining('UNDO_FILE_CHANGED'), edited]);
  expect(readdirSync(join(folder, 'game/.relicmesh/kept'))).toHaveLength(1);
});

test('a run that replaces nothing, or only the glTF that -o names, keeps nothing', async () => {
  const { folder, run } = await modder();
  run('convert', 'red.glb', '-o', 'new.x');
  for (const [i, output] of ['green.glb', 'a.gltf', 'a.gltf'].entries())
    expect(run('convert', 'game/hero.x', '-o', output, '--scale', `${i + 2}`).status).toBe(0);
  expect(existsSync(join(folder, '.relicmesh'))).toBe(false);
});

test('a forced batch is taken back as a whole, with its ledger', async () => {
  const folder = scratchFolder({
    'in/a.x': xNaming(),
    'in/b/b.x': xNaming(),
    'in/c.x': xNaming(),
    'out/c.glb': 'mine',
  });
  expect(JSON.parse(relicmesh(folder, 'convert', 'in', '-o', 'out', '-f', '--json').stdout).results).toContainEqual(
    expect.objectContaining({ replaced: [join('out', 'c.glb')] }),
  );
  relicmesh(folder, 'undo', 'out');
  expect([readdirSync(join(folder, 'out')), readFileSync(join(folder, 'out/c.glb'), 'utf8')]).toEqual([
    ['c.glb'],
    'mine',
  ]);
});

test('pack, and extract under --force, can be undone', () => {
  const folder = scratchFolder({ 'mod/a.txt': 'first', 'mod.pak': 'old archive' });
  relicmesh(folder, 'pack', 'mod', '-o', 'mod.pak');
  writeFileSync(join(folder, 'mod/a.txt'), 'second');
  const edited = contentsOf(join(folder, 'mod'));
  expect(relicmesh(folder, 'extract', 'mod.pak', '-o', 'mod', '--force').stdout).toContain('Replaced');
  relicmesh(folder, 'undo', 'mod');
  relicmesh(folder, 'undo', 'mod.pak');
  expect([contentsOf(join(folder, 'mod')), readFileSync(join(folder, 'mod.pak'), 'utf8')]).toEqual([
    edited,
    'old archive',
  ]);
});
