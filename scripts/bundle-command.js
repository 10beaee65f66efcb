// Turns the compiled modules into the command: a few CommonJS files.
// Loaded one by one as ES modules, they take longer than a conversion.
import { chmodSync, copyFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { plainBindings } from './plain-bindings.js';
import { stampBuild } from './stamp-build.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Of these the command needs a small part at every start.
const BUNDLED = ['commander', 'valibot'];
// The bundler hands on the whole of an ES module that it requires as the default export, which is all that these have.
const isBundled = (id) => BUNDLED.includes(id) || id.startsWith('@jsquash/');

const bundle = (input) =>
  build({
    input,
    platform: 'node',
    external: (id) => /^[a-z@]/.test(id) && !isAbsolute(id) && !isBundled(id),
    plugins: [plainBindings],
    checks: { ineffectiveDynamicImport: false },
    output: {
      dir: 'dist/command',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // `require` is quicker than `import()`.
      dynamicImportInCjs: false,
      // Names stay, for stack traces and profiles.
      minify: { mangle: false, compress: true },
      codeSplitting: {
        groups: [{ name: 'shared', test: /dist.(core|scene|textures).(?!.*deflate|json)/, minShareCount: 6 }],
      },
    },
  });

stampBuild();
await bundle({ relicmesh: './dist/cli/launch.js', worker: './dist/node/worker.js' });
chmodSync('dist/command/relicmesh.cjs', 0o755);
copyFileSync('node_modules/commander/LICENSE', 'dist/command/commander-license.txt');
copyFileSync('node_modules/valibot/LICENSE.md', 'dist/command/valibot-license.txt');
copyFileSync('node_modules/@jsquash/jpeg/LICENSE', 'dist/command/jsquash-license.txt');
