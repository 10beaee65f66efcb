import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { COMMAND } from '../support/command.js';

/** Runs `relicmesh view` until the test ends, and gives the address that it prints. */
export const startViewer = async (...args: string[]) => (await runViewer(...args)).url;

export async function runViewer(...args: string[]) {
  const child = spawn(process.execPath, [COMMAND, 'view', ...args, '--no-open'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  const url = /http:\S+/.exec(String(output))?.[0];
  if (!url) throw new Error(`The command gave no address, but ${output}.`);
  return { url, stop: () => child.kill() && once(child, 'exit') };
}
