import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { ENTRY_POINT_ALIASES } from './scripts/entry-points.js';

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

// These suites run what the build makes.
const NEED_A_BUILD = ['test/cli/**', 'test/viewer/**', 'test/fuzz/**', 'test/docs.test.ts'];

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      ...ENTRY_POINT_ALIASES,
      { find: '#deflate', replacement: source('core/binary/deflate-node.ts') },
      { find: '#code-pages', replacement: source('core/text/code-pages-node.ts') },
      { find: '#lua-worker', replacement: source('core/lua/worker-node.ts') },
      { find: '#wasm', replacement: source('core/wasm-node.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: mode === 'unit' ? NEED_A_BUILD : [],
    setupFiles: ['test/support/setup.ts'],
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
