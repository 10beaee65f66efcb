import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { ENTRY_POINT_ALIASES } from '../scripts/entry-points.js';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Every file in a family's folder below examples/. The rest there are scripts and their notes. */
function listExamples() {
  return readdirSync(ROOT, { withFileTypes: true })
    .filter(({ name }) => name === 'examples')
    .flatMap(({ name }) => readdirSync(join(ROOT, name), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .filter((path) => /^examples\/(?!make\/)[^/]+\//.test(path))
    .sort();
}

/** Ships the examples, with the Listing that the page opens on. */
const examples = {
  name: 'examples',
  generateBundle() {
    const emit = (fileName, source) => this.emitFile({ type: 'asset', fileName, source });
    const paths = listExamples();
    for (const path of paths) emit(path, readFileSync(join(ROOT, path)));
    emit('listing.json', JSON.stringify({ name: 'Examples', root: 'examples', paths, urlPrefix: '' }));
  },
};

/** Vite's list of licences leaves out what only a worker imports. */
const workerLicense = {
  name: 'worker-license',
  generateBundle() {
    const source = readFileSync(join(ROOT, 'node_modules/wasmoon/LICENSE'));
    this.emitFile({ type: 'asset', fileName: 'wasmoon-license.txt', source });
  },
};

/** When an import fails, Vite's helper tells `window`. A worker has none, and would raise that in place of the cause. */
const importErrors = {
  name: 'import-errors',
  renderChunk: (code) =>
    code.includes('vite:preloadError') ? code.replace('window.dispatchEvent', 'self.dispatchEvent') : null,
};

export default defineConfig({
  root: join(ROOT, 'viewer'),
  base: './',
  logLevel: 'warn',
  plugins: [examples, workerLicense, importErrors],
  // wasmoon names these modules of Node in parts that no browser runs.
  worker: { format: 'es', rolldownOptions: { external: ['module', 'url'] } },
  resolve: {
    alias: [
      ...ENTRY_POINT_ALIASES,
      { find: '#code-pages', replacement: join(ROOT, 'src/core/text/code-pages-portable.ts') },
      { find: '#deflate', replacement: join(ROOT, 'src/core/binary/deflate-portable.ts') },
      { find: '#lua-worker', replacement: join(ROOT, 'src/core/lua/worker-portable.ts') },
      { find: '#wasm', replacement: join(ROOT, 'src/core/wasm-portable.ts') },
    ],
  },
  build: {
    outDir: join(ROOT, 'dist/viewer'),
    emptyOutDir: true,
    license: { fileName: 'licenses.txt' },
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // The worker is a second entry, so that it shares three.js and the library with the page. It has no document
    // to preload into.
    modulePreload: false,
    rolldownOptions: {
      input: { page: join(ROOT, 'viewer/index.html'), worker: join(ROOT, 'viewer/worker/main.ts') },
      output: { entryFileNames: ({ name }) => (name === 'worker' ? 'worker.js' : 'assets/[name]-[hash].js') },
      // glTF-Transform's Node half is never called in a browser.
      external: [/^node:/],
    },
  },
});
