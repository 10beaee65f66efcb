// Turns the compiled modules into the command: a few CommonJS files, and their bytecode for this version of Node.
// Loaded one by one as ES modules, they take longer than a conversion.
import { chmodSync, copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { BundleLoader } from '../dist/cli/bundle-loader.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const bundle = (input) =>
  build({
    input,
    platform: 'node',
    external: (id) => /^[a-z@]/.test(id) && !isAbsolute(id) && id !== 'commander',
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: 'dist/command',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // BundleLoader offers `require` alone.
      dynamicImportInCjs: false,
      // Names stay, for stack traces and profiles.
      minify: { mangle: false, compress: true },
      codeSplitting: { groups: [{ name: 'shared', test: /dist.(core|scene).(?!deflate)/, minShareCount: 6 }] },
    },
  });

await bundle({ main: './dist/cli/main.js', worker: './dist/node/worker.js' });
await bundle({ relicmesh: './dist/cli/launch.js' });
chmodSync('dist/command/relicmesh.cjs', 0o755);
copyFileSync('node_modules/commander/LICENSE', 'dist/command/commander-license.txt');

// Only functions that have run have bytecode.
const output = mkdtempSync(join(tmpdir(), 'relicmesh-'));
const loader = new BundleLoader(resolve('dist/command'));
process.argv.splice(2, Infinity, 'convert', 'examples', '-o', output, '--jobs', '1', '--quiet');
process.on('exit', () => {
  loader.saveBytecode();
  rmSync(output, { recursive: true });
});
loader.require('./main.cjs');
