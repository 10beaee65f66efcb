// Builds dist/ from nothing, so that a removed source leaves no stale module in the package.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function run(tool, ...args) {
  execFileSync(process.execPath, [`node_modules/${tool}`, ...args], { cwd: root, stdio: 'inherit' });
}

rmSync(`${root}/dist`, { recursive: true, force: true });
try {
  run('typescript/bin/tsc');
} catch {
  process.exit(1);
}
chmodSync(`${root}/dist/cli/main.js`, 0o755);
