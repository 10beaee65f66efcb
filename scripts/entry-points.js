import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('../', import.meta.url);
const { name, exports } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));

/** Aliases for Vite, by which the viewer's imports of the package's entry points lead to their source. */
export const ENTRY_POINT_ALIASES = Object.entries(exports)
  .filter(([, path]) => path.endsWith('.js'))
  .map(([entry, path]) => ({
    find: new RegExp(`^${name}${entry.slice(1)}$`),
    replacement: fileURLToPath(new URL(path.replace('dist', 'src').replace(/js$/, 'ts'), root)),
  }));
