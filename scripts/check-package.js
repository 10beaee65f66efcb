// Takes the package as a stranger would: installed outside the checkout, from a tarball and from the last commit.
import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { unzipSync, zipSync } from 'fflate';
import { build, createLogger, preview } from 'vite';
import { compressGlb } from '../test/formats/gltf/compressed.js';
import { LUANTI_FILES } from '../test/games/luanti/mods.js';
import { launchChromium } from './programs.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const entryPoints = Object.keys(manifest.exports)
  .filter((key) => !key.endsWith('.json'))
  .map((key) => key.replace('.', 'relicmesh'));
const scratch = mkdtempSync(join(tmpdir(), 'relicmesh package ü-'));

// On Windows, npm and the commands of packages are batch files, which only a shell runs. Their scripts run anywhere.
const run = (cwd, script, ...args) =>
  execFileSync(process.execPath, [script, ...args], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const npm = process.env.npm_execpath ?? assert.fail('Start this with: npm run check-package');

function commandOf(project, name, command = name) {
  const folder = join(project, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, bin[command] ?? bin);
}

const importsOf = (names) =>
  names
    .map((name, i) => `import * as entry${i} from '${name}';\nconsole.log(Object.keys(entry${i}).join());\n`)
    .join('');

function install(name, source) {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }');
  const peers = ['three', '@types/three'].map((peer) => `${peer}@${manifest.devDependencies[peer]}`);
  run(project, npm, 'install', '--no-audit', '--no-fund', '--loglevel=error', source, ...peers);
  cpSync(join(root, 'examples'), join(project, 'examples'), { recursive: true });
  return project;
}

async function checkCommand(project) {
  const command = commandOf(project, 'relicmesh');
  run(project, npm, 'exec', '--no', '--', 'relicmesh', 'convert', 'examples', '-o', 'out', '--jobs', '2', '--quiet');
  assert(existsSync(join(project, 'out/directx/koi.glb')));
  run(project, command, 'blender-addon', '--quiet');
  assert('relicmesh/__init__.py' in unzipSync(readFileSync(join(project, 'relicmesh.zip'))));
  writeFileSync(join(project, 'mods.zip'), zipSync(LUANTI_FILES));
  run(project, command, 'convert', 'mods.zip', '-o', 'mods', '--quiet');
  assert(readdirSync(join(project, 'mods'), { recursive: true }).some((path) => path.endsWith('cow_spots_lime.glb')));
  const server = spawn(process.execPath, [command, 'view', 'out', '--no-open'], {
    cwd: project,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const [address] = /http:\/\/\S+/.exec(await once(server.stdout, 'data'));
    assert.match(await (await fetch(address)).text(), /<script/);
  } finally {
    server.kill();
  }
}

function checkImports(project) {
  for (const name of ['imports.js', 'imports.ts']) writeFileSync(join(project, name), importsOf(entryPoints));
  assert.equal(run(project, 'imports.js').split('\n').filter(Boolean).length, entryPoints.length);
  run(
    project,
    commandOf(root, 'typescript', 'tsc'),
    '--strict',
    '--noEmit',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    'imports.ts',
  );
}

/** The README's three.js example, a Draco file and every entry point but Node's, bundled with no configuration. */
async function checkBundle(project) {
  const [, example] = /```js\n([^`]*relicmesh\/three[^`]*)```/.exec(readFileSync(join(root, 'README.md'), 'utf8'));
  const ending = `
    const packed = await new RelicmeshLoader().loadAsync('draco.glb');
    const [plainMesh, packedMesh] = [model, packed].map(({ scene }) => scene.getObjectByProperty('isMesh', true));
    const radiusOf = ({ geometry }) => (geometry.computeBoundingSphere(), geometry.boundingSphere.radius);
    const mods = new Uint8Array(await (await fetch('mods.zip')).arrayBuffer());
    const looks = await entry0.openRun({ files: entry0.memoryFiles({ 'mods.zip': mods }), root: 'mods.zip' }).assets();
    document.title = [model.animations.length, (radiusOf(packedMesh) / radiusOf(plainMesh)).toFixed(2), looks.length].join();`;
  writeFileSync(
    join(project, 'page.js'),
    `${importsOf(entryPoints.filter((name) => name !== 'relicmesh/node'))}${example}${ending}`,
  );
  writeFileSync(join(project, 'index.html'), '<script type="module" src="page.js"></script>');
  cpSync(join(root, 'examples'), join(project, 'public/examples'), { recursive: true });
  const { glb } = await compressGlb(readFileSync(join(project, 'out/directx/koi.glb')), 'draco');
  writeFileSync(join(project, 'public/draco.glb'), glb);
  writeFileSync(join(project, 'public/mods.zip'), zipSync(LUANTI_FILES));
  const warnings = [];
  const config = {
    root: project,
    configFile: false,
    logLevel: 'warn',
    customLogger: { ...createLogger('warn'), warn: (text) => warnings.push(text) },
    build: { chunkSizeWarningLimit: 2000 },
    preview: { host: '127.0.0.1', port: 0 },
  };
  await build(config);
  // glTF-Transform, Draco's decoder and wasmoon name Node's modules in parts that no browser runs.
  assert.deepEqual(
    warnings.filter((text) => !/"[\w:]+" has been externalized.*(@gltf-transform.core|draco3dgltf|wasmoon)/.test(text)),
    [],
  );
  const [server, browser] = [await preview(config), await launchChromium()];
  try {
    const page = await browser.newPage();
    page.on('pageerror', console.error);
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction('document.title !== ""');
    assert.equal(await page.title(), '2,1.00,3');
  } finally {
    await Promise.all([browser.close(), server.close()]);
  }
}

try {
  run(root, npm, 'pack', '--loglevel=error', '--pack-destination', scratch);
  const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  run(root, commandOf(root, 'publint'), 'run', tarball, '--strict');
  run(root, commandOf(root, '@arethetypeswrong/cli', 'attw'), tarball, '--profile', 'esm-only');
  console.log('publint and attw pass.');
  for (const [name, source] of [
    ['tarball', tarball],
    ['git', `git+${pathToFileURL(root)}`],
  ]) {
    const project = install(name, source);
    await checkCommand(project);
    checkImports(project);
    await checkBundle(project);
    console.log(
      `From ${name}: the command converts and views, and ${entryPoints.length} entry points import with types and bundle.`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
