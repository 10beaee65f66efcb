import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { diskFiles } from '../../src/node/index.js';
import { colorsShown, imageFile, xNaming } from '../cli/fixtures.js';
import { relicmesh, scratchFolder } from '../support/command.js';

// Windows and macOS store every name as Unicode.
const onLinux = test.runIf(process.platform === 'linux');
const stored = (folder: string, path: string) =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')]);

onLinux('a model and its texture convert under names that are not UTF-8, also twice', async () => {
  const folder = scratchFolder();
  mkdirSync(stored(folder, 'm\xf6bel'));
  writeFileSync(stored(folder, 'm\xf6bel/\x8a\xf7.x'), xNaming('grün.png'));
  writeFileSync(stored(folder, 'm\xf6bel/gr\xfcn.png'), await imageFile('green'));
  for (const _ of [1, 2]) expect(relicmesh(folder, 'convert', '.', '--strict').status).toBe(0);
  expect(await colorsShown('möbel/机.glb', diskFiles(folder))).toBe('green');
});

onLinux('two files whose names read alike are both there', async () => {
  const folder = scratchFolder({ 'ü.x': 'new' });
  writeFileSync(stored(folder, '\xfc.x'), 'old');
  const files = diskFiles(folder);
  expect(await files.list('')).toEqual(['ü.x', '%FC.x']);
  expect(Buffer.from(await files.read('%FC.x')).toString()).toBe('old');
});
