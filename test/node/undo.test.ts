import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { diskFiles, diskTarget, undo } from '../../src/node/index.js';
import { FORMATS } from '../../src/pipeline/table.js';
import { InputList } from '../../src/run/inputs.js';
import { openRun } from '../../src/run/run.js';
import { COLORS, contentsOf, glbShowing } from '../cli/fixtures.js';
import { scratchFolder } from '../support/command.js';

// A process that is killed makes a last change to the disk, perhaps half of one, and then no more.
const disk = vi.hoisted(() => ({ changesLeft: Number.POSITIVE_INFINITY }));
vi.mock('node:fs', async (original) => {
  const fs: Record<string, (...args: unknown[]) => unknown> = await original();
  const names = ['writeFileSync', 'appendFileSync', 'copyFileSync', 'renameSync', 'rmSync', 'rmdirSync'];
  const limited = names.map((name) => [
    name,
    (path, data, ...rest) => {
      if (disk.changesLeft-- > 0) return fs[name](path, data, ...rest);
      if (disk.changesLeft === -1 && name === 'copyFileSync') fs.writeFileSync(data, 'half');
      else if (disk.changesLeft === -1 && name.endsWith('FileSync')) fs[name](path, data.slice(0, data.length >> 1));
      throw new Error('The process is gone.');
    },
  ]);
  return { ...fs, ...Object.fromEntries(limited) };
});

const WRITABLE = FORMATS.filter(({ kind, holds, id }) => kind === 'model' && holds && !id.startsWith('gl'));
const placeOf = ({ id, stem, extensions }) => `game/${id}/${stem ? 'STAGE001' : 'model'}${extensions[0]}`;

async function convert(folder: string, input: string, output: string, to: string, force: boolean) {
  const [files, list, isFile] = [diskFiles(folder), new InputList(), input.endsWith('.glb')];
  if (isFile) list.addFile(input);
  else await list.addFolder(files, input);
  const run = openRun({ files, inputs: list.inputs, options: { to } });
  return run.convert({ target: diskTarget(folder), output, isFile, to, force });
}

test('undo --all gives a game back after any writes, also those that were cut off', async () => {
  const colors = Object.keys(COLORS);
  const scenes = await Promise.all(
    colors.map(async (color) => [`scenes/${color}.glb`, await glbShowing(color, 'wall', ['Start', 'Goal'])]),
  );
  const template = scratchFolder({ ...Object.fromEntries(scenes), 'game/red.x': 'The game has this file.' });
  for (const format of WRITABLE) await convert(template, 'scenes/white.glb', placeOf(format), format.id, false);
  const original = contentsOf(join(template, 'game'));
  expect(Object.keys(original)).toEqual(expect.arrayContaining(WRITABLE.map((each) => placeOf(each).slice(5))));

  const write = fc.record({
    format: fc.constantFrom(...WRITABLE),
    color: fc.constantFrom(...colors),
    kind: fc.constantFrom('replace', 'replace', 'add', 'batch'),
    force: fc.boolean(),
    cutAfter: fc.option(fc.nat(12), { freq: 2 }),
  });
  const replacedFormats = new Set();
  const property = fc.asyncProperty(fc.array(write, { minLength: 2, maxLength: 8 }), async (writes) => {
    const folder = scratchFolder();
    cpSync(template, folder, { recursive: true });
    await convert(folder, 'scenes/red.glb', 'game/red.x', 'x', false);
    for (const { format, color, kind, force, cutAfter } of writes) {
      const place = kind === 'add' ? placeOf(format).replace('game', 'game/new') : placeOf(format);
      const [input, output] = kind === 'batch' ? ['scenes', 'game'] : [`scenes/${color}.glb`, place];
      disk.changesLeft = cutAfter ?? Number.POSITIVE_INFINITY;
      const made = await convert(folder, input, output, format.id, force).catch((error) => {
        if (disk.changesLeft >= 0) throw error;
      });
      disk.changesLeft = Number.POSITIVE_INFINITY;
      if (made?.results.some(({ replaced }) => replaced)) replacedFormats.add(format);
    }
    expect((await undo(join(folder, 'game'), { all: true })).diagnostics).toEqual([]);
    expect(contentsOf(join(folder, 'game'))).toEqual(original);
    await expect(undo(join(folder, 'game'))).rejects.toMatchObject({ code: 'UNDO_NOTHING' });
    expect(readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.tmp'))).toEqual([]);
  });
  await fc.assert(property, { seed: 24, numRuns: 50 });
  expect(replacedFormats.size).toBe(WRITABLE.length);
});

test('a journal has no say outside its folder', async () => {
  const line = {
    version: 1,
    run: 1,
    output: '.',
    files: [{ path: '../notes.txt', after: '0'.repeat(64) }],
    folders: [],
  };
  const folder = scratchFolder({ 'notes.txt': 'mine', 'mod/.relicmesh/undo.jsonl': JSON.stringify(line) });
  await expect(undo(join(folder, 'mod'))).rejects.toMatchObject({ code: 'UNDO_JOURNAL_UNREADABLE' });
  expect(readFileSync(join(folder, 'notes.txt'), 'utf8')).toBe('mine');
});

test('a journal of version 1 is undone', async () => {
  const [before, after] = [
    'cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4',
    '11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437',
  ];
  const files = `[{"path":"a.x","before":"${before}","after":"${after}"},{"path":"t/a.png","after":"${after}"}]`;
  const folder = scratchFolder({ 'a.x': 'new', 't/a.png': 'new', [`.relicmesh/kept/${before}`]: 'old' });
  writeFileSync(
    join(folder, '.relicmesh/undo.jsonl'),
    `\n{"version":1,"run":1798673000000.5,"output":"a.x","files":${files},"folders":["t"]}`,
  );
  await undo(join(folder, 'a.x'));
  expect([readdirSync(folder), readFileSync(join(folder, 'a.x'), 'utf8')]).toEqual([['a.x'], 'old']);
});
