// Irrlicht, whose readers Luanti uses, as a second reader of what we write. For suites that need 'irrlicht'.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { IRRLICHT_PROBE } from './outside.js';

/**
 * Call it in a suite's body; the probe is built once for that suite. The function that it returns gives `triangles`,
 * `joints`, `frames`, and at a frame `bboxMin` and `bboxMax`, in the file's own axes.
 */
export function useIrrlicht() {
  let folder: string;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'relicmesh-'));
    execFileSync('g++', [IRRLICHT_PROBE, '-o', join(folder, 'probe'), '-I/usr/include/irrlicht', '-lIrrlicht']);
  }, 120_000);
  afterAll(() => rmSync(folder, { recursive: true }));
  return ({ path, bytes }: { path: string; bytes: Uint8Array }, frame = 0) => {
    writeFileSync(join(folder, path), bytes);
    const printed = execFileSync(join(folder, 'probe'), [path, String(frame)], { cwd: folder, encoding: 'utf8' });
    // Irrlicht prints its version first.
    return JSON.parse(printed.slice(printed.indexOf('{')));
  };
}
