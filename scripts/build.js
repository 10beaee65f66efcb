// Builds dist/ from nothing, so that a removed source leaves no stale module in the package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

async function succeeds(...args) {
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

rmSync(`${root}/dist`, { recursive: true, force: true });
const results = await Promise.all([
  succeeds('node_modules/typescript/bin/tsc').then(
    async (isCompiled) =>
      isCompiled && (await succeeds('scripts/bundle-command.js')) && succeeds('scripts/recipe-schema.js'),
  ),
  succeeds('node_modules/vite/bin/vite.js', 'build', '--config', 'viewer/vite.config.js'),
]);
if (results.includes(false)) process.exit(1);
