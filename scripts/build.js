// Builds dist/ from nothing, so that a removed source leaves no stale module in the package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const root = fileURLToPath(new URL('..', import.meta.url));

async function succeeds(tool, ...args) {
  const child = spawn(process.execPath, [`node_modules/${tool}`, ...args], { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

/** Node takes longer to load 150 ES modules than to convert a model, so the command is a few CommonJS files. */
async function bundleCommand() {
  await build({
    cwd: root,
    input: { relicmesh: 'dist/cli/main.js', worker: 'dist/node/worker.js' },
    platform: 'node',
    external: (id) => /^[a-z@]/.test(id) && !isAbsolute(id) && !id.startsWith('dist/'),
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: 'dist/command',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // Names stay, for stack traces and profiles.
      minify: { mangle: false, compress: true },
      codeSplitting: { groups: [{ name: 'shared', test: /dist.(core|scene).(?!deflate)/, minShareCount: 6 }] },
    },
  });
  chmodSync(`${root}/dist/command/relicmesh.cjs`, 0o755);
}

rmSync(`${root}/dist`, { recursive: true, force: true });
const results = await Promise.all([
  succeeds('typescript/bin/tsc'),
  succeeds('vite/bin/vite.js', 'build', '--config', 'viewer/vite.config.js'),
]);
if (results.includes(false)) process.exit(1);
await bundleCommand();
