// Builds dist/. Files are replaced where they stand and stale ones removed last, so commands that are running go on.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const SOURCES = ['src', 'viewer', 'scripts', 'examples', 'package.json', 'package-lock.json', 'tsconfig.json'];
// Both lie in the one folder of dist/ that the package leaves out.
const started = join(root, 'dist/cli/build-started');
const finished = join(root, 'dist/cli/build-finished');

const timeOf = (path) => statSync(path).mtimeMs;

function pathsFrom(path) {
  const below = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : [];
  return [path, ...below.map((name) => join(path, name))];
}

function isUpToDate() {
  if (!existsSync(finished)) return false;
  const sources = SOURCES.map((name) => join(root, name)).filter(existsSync);
  return sources.flatMap(pathsFrom).every((path) => timeOf(path) <= timeOf(started));
}

async function succeeds(...args) {
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}

// npx runs the "prepare" script of a clone, and hides what it prints.
if (process.env.npm_command === 'exec' && process.env.npm_lifecycle_event === 'prepare' && isUpToDate())
  process.exit(0);

console.error('Building dist/');
mkdirSync(join(root, 'dist/cli'), { recursive: true });
rmSync(finished, { force: true });
writeFileSync(started, 'started\n');
const results = await Promise.all([
  succeeds('node_modules/typescript/bin/tsc').then(
    async (isCompiled) =>
      isCompiled && (await succeeds('scripts/bundle-command.js')) && succeeds('scripts/recipe-schema.js'),
  ),
  succeeds('node_modules/vite/bin/vite.js', 'build', '--config', 'viewer/vite.config.js', '--no-emptyOutDir'),
]);
if (results.includes(false)) process.exit(1);

// A removed source must leave no module in the package. On Windows a copy keeps its old time, but not that of its change.
const isStale = (stats) => stats.isFile() && Math.max(stats.mtimeMs, stats.ctimeMs) < timeOf(started);
for (const path of pathsFrom(join(root, 'dist'))) if (isStale(statSync(path))) rmSync(path);
writeFileSync(finished, 'finished\n');
