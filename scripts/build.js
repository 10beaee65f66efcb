// Builds dist/ from nothing, so that a removed source leaves no stale module in the package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

async function succeeds(tool, ...args) {
  const child = spawn(process.execPath, [`node_modules/${tool}`, ...args], { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

rmSync(`${root}/dist`, { recursive: true, force: true });
const results = await Promise.all([
  succeeds('typescript/bin/tsc'),
  succeeds('vite/bin/vite.js', 'build', '--config', 'viewer/vite.config.js'),
]);
if (results.includes(false)) process.exit(1);
chmodSync(`${root}/dist/cli/main.js`, 0o755);
