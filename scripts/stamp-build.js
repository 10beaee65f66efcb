// Gives the compiled library the name by which a ledger tells it from any other relicmesh.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const root = new URL('../', import.meta.url);
const { version, dependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const hash = createHash('sha256').update(JSON.stringify(dependencies));
const paths = readdirSync(new URL('src', root), { recursive: true }).map((path) => path.replaceAll('\\', '/'));
for (const path of paths.filter((name) => name.endsWith('.ts')).sort())
  hash.update(readFileSync(new URL(`src/${path}`, root)));

export const BUILD = `${version}+${hash.digest('hex').slice(0, 12)}`;

export function stampBuild() {
  writeFileSync(new URL('dist/run/version.js', root), `export const BUILD = '${BUILD}';\n`);
}
