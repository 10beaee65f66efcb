// The command's record of its last conversion, by which it repeats the results without opening a file.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openRun } from '../../src/index.js';
import { diskFiles, stampOf, toSourcePath } from '../../src/node/disk.js';
import { diskTarget } from '../../src/node/index.js';
import { InputList } from '../../src/run/inputs.js';
import { imageFile, xNaming } from '../cli/fixtures.js';
import { scratchFolder } from '../support/command.js';

const RECORD = 'out/.relicmesh/last-run';

/** Converts as the command does, and notes the models that are read. */
async function port(folder: string, options = {}, target = diskTarget()) {
  const disk = diskFiles();
  const read = [];
  const note = (path) => path.endsWith('.x') && read.push(path);
  const files = { ...disk, read: (path) => disk.read(path).finally(() => note(path)) };
  const list = new InputList();
  await list.addFolder(disk, toSourcePath(join(folder, 'game')));
  const told = [];
  const { results } = await openRun({ files, inputs: list.inputs, options }).convert({
    target: { ...target, stampOf },
    output: toSourcePath(join(folder, 'out')),
    onResult: (result, progress) => told.push([result.input, progress]),
  });
  const remade = results.filter(({ wasUpToDate }) => !wasUpToDate).map(({ input }) => input.split('/').at(-1));
  return { results, told, read, remade };
}

async function game() {
  const folder = scratchFolder({
    'game/a.x': xNaming('wall.tga'),
    'game/b.x': xNaming('lost.png'),
    'game/damaged.x': 'xof 0303txt 0032 Mesh {',
    'game/art/wall.tga': await imageFile('red', 'tga'),
    'more/other.txt': '',
  });
  // A file as new as the run is not trusted.
  await setTimeout(30);
  return folder;
}

test('an unchanged run reads no model, and tells the same; the record has no path of the folder', async () => {
  const folder = await game();
  const first = await port(folder);
  writeFileSync(join(folder, 'notes.txt'), 'beside the game');
  const second = await port(folder);
  expect(second.read).toEqual([]);
  expect(second.told).toEqual(first.told);
  expect(second.results).toEqual(first.results.map((each) => ({ ...each, wasUpToDate: each.outputs[0] && true })));
  expect(readFileSync(join(folder, RECORD), 'utf8')).not.toContain(folder);
});

/** Changes the last byte, and keeps the size and the modification time. */
function editInPlace(path: string) {
  const { atime, mtime } = statSync(path);
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.with(-1, bytes.at(-1) ^ 1));
  utimesSync(path, atime, mtime);
}

test.each([
  ['a texture is edited in place', (at) => editInPlace(at('game/art/wall.tga')), ['a.x']],
  ['an output is deleted', (at) => rmSync(at('out/b.glb')), ['b.x']],
  ['an output is edited in place', (at) => editInPlace(at('out/a.glb')), ['a.x']],
  [
    'an image appears outside the game',
    async (at) => writeFileSync(at('more/lost.png'), await imageFile('red')),
    ['b.x'],
  ],
  ['the ledger is deleted', (at) => rmSync(at('out/.relicmesh/ledger.json')), ['a.x', 'b.x']],
  ['the record is damaged', (at) => editInPlace(at(RECORD)), []],
])('the ledger decides when %s', async (_, change, expected) => {
  const folder = await game();
  const options = { texturePaths: [toSourcePath(join(folder, 'more'))] };
  await port(folder, options);
  expect((await port(folder, options)).read).toEqual([]);
  await change((path) => join(folder, path));
  const { read, remade } = await port(folder, options);
  expect(read).not.toEqual([]);
  expect(remade).toEqual([...expected, 'damaged.x']);
});

test('other options are another conversion', async () => {
  const folder = await game();
  await port(folder);
  expect((await port(folder, { scale: 2 })).remade).toEqual(['a.x', 'b.x', 'damaged.x']);
});

test('a run is not recorded if a write failed, or an input changed while it ran', async () => {
  const blocked = await game();
  mkdirSync(join(blocked, 'out/a.glb'), { recursive: true });
  await port(blocked);
  const edited = await game();
  const disk = diskTarget();
  await port(edited, {}, { ...disk, finish: () => editInPlace(join(edited, 'game/art/wall.tga')) });
  expect([blocked, edited].map((folder) => existsSync(join(folder, RECORD)))).toEqual([false, false]);
});
