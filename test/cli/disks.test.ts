// What real disks hold: litter, links, odd names. scripts/check-windows.js tries the same under Windows' Node.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderOf, relativePath } from '../../src/core/files/paths.js';
import { readPak, writePak } from '../../src/formats/painkiller/index.js';
import { extract, memoryFiles, pack } from '../../src/index.js';
import { triangle, xFile } from '../formats/directx/fixtures.js';
import { COMMAND, filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { sourceOf } from '../support/scenes.js';

const MODEL = xFile(triangle());
const filesOfPak = (bytes: Uint8Array) => readPak(bytes).entries.filter(({ name }) => !name.endsWith('/'));
const packed = (folder: string) => filesOfPak(readFileSync(join(folder, 'a.pak'))).map(({ name }) => name);

test("macOS's litter is passed over", () => {
  const folder = scratchFolder({ 'in/a.x': MODEL, 'in/._a.x': 'icon', 'in/.DS_Store': '', 'in/__MACOSX/b.x': 'icon' });
  for (const input of ['in', 'in/**/*.x']) {
    const { summary } = JSON.parse(relicmesh(folder, 'check', input, '--json').stdout);
    expect(summary).toEqual({ succeeded: 1, warned: 0, failed: 0, skipped: 0 });
  }
  relicmesh(folder, 'pack', 'in', '-o', 'a.pak');
  expect(packed(folder)).toEqual(['a.x']);
});

test('brackets in the name of a folder are no pattern', () => {
  const folder = scratchFolder({ 'Game (2004) [GOG]/data (old)/a.x': MODEL });
  for (const glob of ['Game (2004) [GOG]/**/*.x', '*/data (old)/*.x', '**/*.@(x|mpk)'])
    expect(relicmesh(folder, 'check', glob).stdout, glob).toBe('1 file passed, 0 failed.\n');
});

test('paths stay on their drive', () => {
  expect([folderOf('C:/a.x'), folderOf('C:')]).toEqual(['C:', 'C:/..']);
  const ways = [
    ['C:/Out/a', 'c:/out/tex'],
    ['C:/a', 'D:/a'],
    ['//host/one', '//host/two'],
    ['/Out', '/out'],
    ['..', 'a'],
    ['', 'a'],
  ];
  expect(ways.map(([from, to]) => relativePath(from, to))).toEqual([
    '../tex',
    undefined,
    undefined,
    '../out',
    undefined,
    'a',
  ]);
});

test('names that Windows refuses are extracted under others, and come back', async () => {
  const names = ['aux.dds', 'CON/a?.txt', '_aux.dds'];
  const pak = writePak({ isCompressed: true, entries: names.map((name, i) => ({ name, data: Uint8Array.of(i) })) });
  const { files } = await extract('a.pak', 'out', { files: memoryFiles({ 'a.pak': pak }) });
  expect(files.slice(1).map(({ path }) => path)).toEqual(['out/_aux_2.dds', 'out/_CON/a_.txt', 'out/_aux.dds']);
  const [again] = (await pack('out', 'b.pak', { files: sourceOf(files) })).files;
  expect(filesOfPak(again.bytes).map(({ name, data }) => [name, data[0]])).toEqual(names.map((name, i) => [name, i]));
});

describe.runIf(process.platform !== 'win32')('on POSIX', () => {
  test('pack follows a link to a folder, but not a loop, and fails on one that leads nowhere', () => {
    const folder = scratchFolder({ 'in/sub/a': '1', 'elsewhere/b': '2' });
    symlinkSync('..', join(folder, 'in/sub/up'));
    symlinkSync('../elsewhere', join(folder, 'in/linked'));
    symlinkSync('../in/sub', join(folder, 'elsewhere/back'));
    expect(relicmesh(folder, 'pack', 'in', '-o', 'a.pak').stderr).toContain('OUTPUT_LINK_LOOP');
    expect(packed(folder)).toEqual(['linked/b', 'linked/back/a', 'sub/a']);
    symlinkSync('gone', join(folder, 'in/dangling'));
    expect(relicmesh(folder, 'pack', 'in', '-o', 'b.pak').stderr).toMatch(/^error FILE_UNREADABLE.*\n.*dangling/);
  });

  test.each(['in/sub', 'in/sub/b'])('pack fails if it cannot read %s', (closed) => {
    const folder = scratchFolder({ 'in/a': '1', 'in/sub/b': '2' });
    chmodSync(folder, 0o755);
    chmodSync(join(folder, closed), 0);
    // Root may read anything, so it hands over to an ordinary user once the code is loaded.
    const script = `const [{ pack, memoryFiles }, { diskFiles }] = await Promise.all(process.argv.slice(1).map((path) => import(path)));
      await pack('in', 'a.pak', { files: memoryFiles({ 'in/a': Uint8Array.of(1) }) });
      if (process.getuid() === 0) process.setuid(65534);
      await pack('in', 'a.pak', { files: diskFiles() }).catch((error) => console.log(error.message));`;
    const modules = ['../../index.js', '../../node/index.js'].map((path) => join(COMMAND, path));
    const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script, ...modules], {
      cwd: folder,
      encoding: 'utf8',
    });
    chmodSync(join(folder, closed), 0o755);
    expect(stdout).toBe(`"${closed}" cannot be read: permission is denied.\n`);
  });

  // Reading this file never returns to the event loop, like the longest conversion.
  const ENDLESS = `const fs = require('fs'), { readFileSync } = fs;
    fs.readFileSync = (path, ...rest) => {
      if (!String(path).endsWith('endless.x')) return readFileSync(path, ...rest);
      fs.writeSync(1, 'busy');
      for (;;);
    };`;

  test.each([[['in/endless.x']], [['in']], [['in', '--jobs', '2']]])(
    'Ctrl-C ends a busy conversion of %j',
    async (args) => {
      const folder = scratchFolder({ 'in/a.x': MODEL, 'in/endless.x': MODEL, 'endless.cjs': ENDLESS });
      const child = spawn(process.execPath, ['-r', './endless.cjs', COMMAND, 'convert', ...args, '-q'], {
        cwd: folder,
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      await once(child.stdout, 'data');
      child.kill('SIGINT');
      const [status, signal] = await once(child, 'exit');
      expect(['SIGINT', 130]).toContain(signal ?? status);
      expect(filesIn(join(folder, 'in')).filter((name) => name !== 'a.glb')).toEqual(['a.x', 'endless.x']);
    },
  );
});
