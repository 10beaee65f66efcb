import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../support/command.js';

test('a slice of the fuzzer finds no fault', () => {
  const { stdout, stderr } = spawnSync(process.execPath, ['test/fuzz/run.js', '--cases', '1500'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  expect(stdout + stderr).toMatch(/^1500 cases on \d+ samples: [1-9]\d+ accepted, [1-9]\d+ refused, 0 faults/);
});
