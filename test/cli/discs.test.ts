import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isoOf, rvzOf } from '../formats/disc/fixtures.js';
import { COMMAND, filesIn, needBuild, relicmesh, scratchFolder } from '../support/command.js';

const model = (size: number) =>
  Buffer.from(`xof 0303txt 0032\nMesh m { 3; 0;0;0;, ${size};0;0;, 0;1;0;; 1; 3;0,1,2;; }`);
const ISO = isoOf({ 'a.x': model(1), 'b.x': model(2), 'video.bin': new Uint8Array(2 ** 21).fill(1) });

test('a patch that is packed again loses the files that are as on the disc, until that is undone', () => {
  const folder = scratchFolder({ 'game.rvz': rvzOf(ISO) });
  const packWith = (a: number, b: number) => {
    writeFileSync(join(folder, 'game/files/a.x'), model(a));
    writeFileSync(join(folder, 'game/files/b.x'), model(b));
    expect(relicmesh(folder, 'pack', 'game', '-o', 'mod', '--to', 'riivolution')).toMatchObject({
      status: 0,
      stderr: '',
    });
    return filesIn(join(folder, 'mod/mod/files'));
  };
  expect(relicmesh(folder, 'extract', 'game.rvz', '-o', 'game').status).toBe(0);
  expect(relicmesh(folder, 'extract', 'game.rvz', '-o', 'game').status).toBe(0);
  expect(packWith(3, 4)).toEqual(['a.x', 'b.x']);
  expect(packWith(1, 5)).toEqual(['b.x']);
  relicmesh(folder, 'undo', 'mod');
  expect(readFileSync(join(folder, 'mod/mod/files/a.x'))).toEqual(model(3));
  expect(relicmesh(folder, 'extract', 'game.rvz', '-o', 'game').stderr).toContain('OUTPUT_EXISTS');
});

test('workers read a disc by range, and their lookups reach the ledger', () => {
  const folder = scratchFolder({ 'game.iso': ISO });
  const convert = () => relicmesh(folder, 'convert', 'game.iso', '-o', 'out', '--jobs', '2', '--max-bytes', '500000');
  expect(convert()).toMatchObject({ status: 0, stdout: expect.stringContaining('2 files converted') });
  writeFileSync(join(folder, 'game.iso'), Buffer.from(ISO).fill(model(3), 0x3000, 0x3000 + model(3).length));
  expect(convert().stdout).toContain('Up to date already: 1 file.');
});

test('converting a small .x loads no code for discs', () => {
  needBuild();
  const probe = "process.on('exit', () => console.error(JSON.stringify(Object.keys(require.cache))));";
  const folder = scratchFolder({ 'a.x': model(1), 'game.rvz': rvzOf(ISO), 'probe.cjs': probe });
  const readsDiscs = (...args: string[]) => {
    const { stderr } = spawnSync(process.execPath, ['-r', './probe.cjs', COMMAND, 'convert', ...args, '-o', 'a.glb'], {
      cwd: folder,
      encoding: 'utf8',
    });
    return JSON.parse(stderr).some((path) => /fzstd/.test(path) || /NOT_GAMECUBE/.test(readFileSync(path, 'utf8')));
  };
  expect([readsDiscs('a.x'), readsDiscs('game.rvz', '--select', 'a.x')]).toEqual([false, true]);
});
