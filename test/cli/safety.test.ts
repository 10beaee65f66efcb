// Whatever goes wrong, no partial file is left, and the message says what happened.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../src/node/index.js';
import { triangle, xFile } from '../formats/directx/fixtures.js';
import { COMMAND, filesIn, relicmesh, scratchFolder } from '../support/command.js';
import { expectValidGlb } from '../support/gltf.js';
import { refusalOf } from '../support/scenes.js';

const models = (count: number, triangles = 1) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/${i}.x`, xFile(triangle().repeat(triangles))]));

test('when one file of several cannot be written, none is, and new folders go again', async () => {
  const folder = scratchFolder({ blocker: '' });
  const files = ['new/deep/a', 'blocker/b'].map((path) => ({ path: join(folder, path), bytes: Uint8Array.of(1) }));
  expect((await refusalOf(() => writeFiles(files))).code).toBe('OUTPUT_FAILED');
  expect(readdirSync(folder)).toEqual(['blocker']);
});

test('an aborted write leaves the old file', async () => {
  const folder = scratchFolder({ a: 'old' });
  const abort = new AbortController();
  const writing = writeFiles([{ path: join(folder, 'a'), bytes: Uint8Array.of(1) }], {
    force: true,
    signal: abort.signal,
  });
  abort.abort(new Error('stop'));
  await expect(writing).rejects.toThrow('stop');
  expect([readdirSync(folder), readFileSync(join(folder, 'a'), 'utf8')]).toEqual([['a'], 'old']);
});

test('a worker that runs out of memory fails its own file, and no other', () => {
  const folder = scratchFolder({ ...models(3), 'in/huge.x': xFile('Frame{}'.repeat(1_500_000)) });
  const args = ['--max-old-space-size=64', COMMAND, 'convert', 'in', '-o', 'out', '--jobs', '2', '-q'];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  expect(stderr).toMatch(/^error WORKER_CRASHED {2}in.huge\.x\n/);
  expect([status, filesIn(join(folder, 'out'))]).toEqual([1, ['0.glb', '1.glb', '2.glb']]);
});

describe.runIf(process.platform !== 'win32')('on POSIX', () => {
  test('a write that runs out of room keeps the old file', () => {
    const folder = scratchFolder({ ...models(1, 200), 'out/0.glb': 'old' });
    const script = 'ulimit -f 8; exec "$0" "$1" convert in/0.x -o out/0.glb';
    const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, COMMAND], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(stderr).toMatch(/^error OUTPUT_FAILED.*\n.*larger than the system allows/);
    expect([status, filesIn(join(folder, 'out')), readFileSync(join(folder, 'out/0.glb'), 'utf8')]).toEqual([
      1,
      ['0.glb'],
      'old',
    ]);
  });

  test('a read-only folder is named', () => {
    const folder = scratchFolder(models(1));
    chmodSync(folder, 0o555);
    // Root may write anywhere, so it hands over to an ordinary user once the code is loaded.
    const script = `const { writeFiles } = await import(process.argv[1]); if (process.getuid() === 0) process.setuid(65534);
      await writeFiles([{ path: 'a.glb', bytes: Uint8Array.of(1) }]).catch((error) => console.log(error.message));`;
    const { stdout } = spawnSync(
      process.execPath,
      ['--input-type=module', '-e', script, join(COMMAND, '../../node/index.js')],
      { cwd: folder, encoding: 'utf8' },
    );
    chmodSync(folder, 0o755);
    expect([stdout, filesIn(folder)]).toEqual(['"a.glb" cannot be written: permission is denied.\n', ['in/0.x']]);
  });

  test.each(['1', '2'])('an interrupt on %s threads leaves only whole files', async (jobs) => {
    const folder = scratchFolder({ ...models(300, 50), 'out/keep': '' });
    const watcher = watch(join(folder, 'out'));
    const child = spawn(process.execPath, [COMMAND, 'convert', 'in', '-o', 'out', '-q', '--jobs', jobs], {
      cwd: folder,
    });
    await once(watcher, 'change');
    watcher.close();
    child.kill('SIGINT');
    const [[message], [status]] = await Promise.all([once(child.stderr, 'data'), once(child, 'exit')]);
    expect([status, String(message)]).toEqual([130, expect.stringContaining('Interrupted')]);
    for (const name of filesIn(join(folder, 'out')).filter((name) => name !== 'keep'))
      await expectValidGlb(readFileSync(join(folder, 'out', name)));
  });
});

describe('limits, from both sides', () => {
  const nested = (depth: number) => xFile(`${'Frame f {'.repeat(depth)}${'}'.repeat(depth)}`);

  test('nesting', () => {
    const folder = scratchFolder({ 'fits.x': nested(512), 'over.x': nested(513), 'far.x': nested(100_000) });
    expect(
      ['fits.x', 'over.x', 'far.x'].map((name) => /LIMIT_EXCEEDED/.test(relicmesh(folder, 'convert', name).stderr)),
    ).toEqual([false, true, true]);
    for (const output of ['a.glb', 'a.x'])
      expect(relicmesh(folder, 'convert', 'far.x', '-o', output, '--max-depth', '100000').status).toBe(0);
  });

  test('input and unpacked size', () => {
    const folder = scratchFolder(models(1, 100));
    relicmesh(folder, 'convert', 'in/0.x', '-o', 'plain.x');
    relicmesh(folder, 'convert', 'in/0.x', '-o', 'packed.x', '--encoding', 'tzip');
    const { length } = readFileSync(join(folder, 'plain.x'));
    const statuses = (name: string, size: number) =>
      [size, size - 1].map((limit) => relicmesh(folder, 'check', name, '--max-bytes', String(limit)).status);
    expect([statuses('plain.x', length), statuses('packed.x', length - 16)]).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });
});
