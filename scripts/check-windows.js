// Runs the built command's main jobs in Windows' Node under Wine. RELICMESH_WINDOWS_NODE names that node.exe.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';
import { readPak, writePak } from 'relicmesh/painkiller';
import { compressGlb, encodeWebp } from '../test/formats/gltf/compressed.js';
import { WINDOWS_NODE, WINE } from './programs.js';

if (!WINE || !WINDOWS_NODE) {
  console.error(`This needs wine on PATH, and RELICMESH_WINDOWS_NODE set to a node.exe, such as that of:
  micromamba create -y -p DIR --platform win-64 -c conda-forge nodejs=20.20.0`);
  process.exit(1);
}

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = fs.mkdtempSync(join(tmpdir(), 'relicmesh-windows-'));
/** What Windows knows as R:. */
const drive = join(scratch, 'drive');
const GAME = 'My Game (2004) [GOG]';
const env = {
  ...process.env,
  WINEPREFIX: join(scratch, 'wine'),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=;winemenubuilder.exe=',
  LC_ALL: 'C.UTF-8',
};

/** Node cannot use Wine's pipes, so its output goes through files. */
function wine(folder, ...args) {
  const logs = ['stdout', 'stderr'].map((name) => join(scratch, name));
  const handles = logs.map((path) => fs.openSync(path, 'w'));
  const { status } = spawnSync(WINE, args, { cwd: join(drive, folder), env, stdio: ['ignore', ...handles] });
  for (const handle of handles) fs.closeSync(handle);
  const [stdout, stderr] = logs.map((path) => fs.readFileSync(path, 'utf8'));
  return { status, stdout, stderr };
}

const relicmesh = (folder, ...args) =>
  wine(folder, WINDOWS_NODE, `Z:${join(root, 'dist/command/relicmesh.cjs')}`, ...args);

/** The JSON of a command that must pass with no warning. */
function succeed(folder, ...args) {
  const { status, stdout, stderr } = relicmesh(
    folder,
    ...args,
    '--json',
    ...(args[0] === 'inspect' ? [] : ['--strict']),
  );
  assert.equal(status, 0, `relicmesh ${args.join(' ')}\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

const bytesAt = (path) => fs.readFileSync(join(drive, path));
const imagesOf = (glb) => JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12))).images;

function put(path, content) {
  fs.mkdirSync(dirname(join(drive, path)), { recursive: true });
  fs.writeFileSync(join(drive, path), content);
}

function putExample(example, path) {
  put(path, fs.readFileSync(join(root, 'examples', example)));
}

const JOBS = {
  "a file in a drive's root finds its companions"() {
    for (const example of ['directx/koi.x', 'directx/koi.png', 'gma/islet.gma', 'gma/islet.tpl'])
      putExample(example, example.split('/')[1]);
    succeed(GAME, 'convert', 'R:\\koi.x', 'R:\\islet.gma');
    for (const name of ['koi.glb', 'islet.glb']) assert(imagesOf(bytesAt(name)).length > 0);
  },

  'a game converts on workers with shared textures, and again with no change'() {
    for (let run = 0; run < 2; run++) {
      const { summary } = succeed(
        '',
        'convert',
        GAME,
        '-o',
        'Ausgabe ü',
        '--textures-to',
        'r:\\Ausgabe ü\\tex',
        '-j',
        '2',
      );
      assert.deepEqual(summary, { succeeded: 2, warned: 0, failed: 0, skipped: 1 });
    }
    assert.equal(imagesOf(bytesAt('Ausgabe ü/Models (old)/carp.glb'))[0].uri, '../tex/KOI.png');
  },

  'globs work below a folder with brackets'() {
    const count = (folder, glob) => succeed(folder, 'check', glob).summary.succeeded;
    assert.equal(count('', `${GAME}\\**\\*.X`), 2);
    assert.equal(count('', `R:\\${GAME}\\*\\koi.x`) + count(GAME, '**/koi.x'), 2);
    assert.equal(succeed('', 'check', '*\\Models (old)\\*.x').summary.succeeded, 1);
  },

  'a recipe finds its models and textures'() {
    put(
      `${GAME}/port.json`,
      '{ "version": 1, "rules": [{ "match": "models/*.x", "as": "{name}_still", "texture": "art/koi.png" }] }',
    );
    const { results } = succeed('', 'convert', GAME, '-o', 'ported', '--recipe', `${GAME}\\port.json`);
    assert(results.some(({ outputs }) => outputs[0] === 'ported\\models\\koi_still.glb'));
  },

  'an input is known under another spelling, and other files need --force and can be restored'() {
    const before = bytesAt(`${GAME}/models/koi.x`);
    const write = (output, ...flags) =>
      relicmesh(GAME, 'convert', 'models\\koi.x', '--scale', '2', '-o', output, ...flags);
    assert.match(write(`r:/${GAME}/MODELS/KOI.X`, '--force').stderr, /OUTPUT_IS_INPUT/);
    assert.deepEqual(bytesAt(`${GAME}/models/koi.x`), before);
    put('old/koi.glb', 'old');
    assert.match(write('R:\\old').stderr, /OUTPUT_EXISTS/);
    assert.equal(write('R:\\old', '--force').status, 0);
    succeed('', 'undo', 'r:\\OLD');
    assert.deepEqual(fs.readdirSync(join(drive, 'old')), ['koi.glb']);
    assert.equal(String(bytesAt('old/koi.glb')), 'old');
  },

  'a model goes back into each game'() {
    for (const output of ['koi.x', 'Data\\Models\\koi.pkmdl', 'koi.gma.lz']) {
      assert.equal(relicmesh('', 'convert', 'koi.glb', '-o', `back\\${output}`).status, 0);
      const { counts, diagnostics } = succeed('', 'inspect', `back\\${output}`);
      assert(counts.triangles > 0 && !diagnostics.some(({ code }) => code.endsWith('_MISSING')), output);
    }
  },

  async 'a ZIP opens, and the decoders that are WebAssembly load'() {
    const { glb } = await compressGlb(bytesAt('koi.glb'), 'draco');
    const webp = await encodeWebp({ width: 1, height: 1, data: Uint8Array.of(9, 9, 9, 255) });
    put('mod.zip', zipSync({ 'mod\\packed.glb': glb, 'mod\\koi.x': bytesAt('koi.x'), 'mod\\koi.webp': webp }));
    const { status, stdout } = relicmesh('', 'convert', 'mod.zip', '-o', 'unzipped', '--to', 'gma', '--json');
    const { summary, missingTextures } = JSON.parse(stdout);
    assert.deepEqual([status, summary.succeeded, missingTextures], [0, 2, []]);
  },

  'reserved names are extracted, and come back on pack'() {
    const names = ['aux.dds', 'con/nul', 'what?.txt'];
    put('odd.pak', writePak({ isCompressed: true, entries: names.map((name) => ({ name, data: Buffer.from(name) })) }));
    succeed('', 'extract', 'odd.pak', '-o', 'odd');
    assert.equal(String(bytesAt('odd/_aux.dds')), 'aux.dds');
    put('odd/._aux.dds', 'litter');
    succeed('', 'pack', 'odd', '-o', 'again.pak');
    const files = readPak(bytesAt('again.pak')).entries.filter(({ name }) => !name.endsWith('/'));
    assert.deepEqual(
      files.map(({ name, data }) => [name, String(Buffer.from(data))]),
      names.map((name) => [name, name]),
    );
  },
};

try {
  putExample('directx/koi.x', `${GAME}/models/koi.x`);
  putExample('directx/koi.x', `${GAME}/Models (old)/carp.x`);
  putExample('directx/koi.png', `${GAME}/art/KOI.PNG`);
  assert.equal(wine('', 'winecfg', '-v', 'win10').status, 0, 'Wine does not start.');
  fs.symlinkSync(drive, join(env.WINEPREFIX, 'dosdevices/r:'));
  for (const [title, job] of Object.entries(JOBS)) {
    await job();
    console.log(`On Windows, ${title}.`);
  }
} finally {
  // Wine writes to its folder until its server has left.
  spawnSync('wineserver', ['--wait'], { env });
  fs.rmSync(scratch, { recursive: true, force: true });
}
