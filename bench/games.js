// Real games, beside an earlier commit and beside assimp; and a game's archives, made up.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writePak } from '../dist/formats/painkiller/index.js';
import { encodeImage, save } from '../dist/index.js';
import { allMaterials, createTexture } from '../dist/scene/index.js';
import { ASSIMP } from '../scripts/programs.js';
import { commandOf, measure, node, ratio, relicmesh, show, table } from './measure.js';
import { makeScene } from './scene.js';

/** The folder of a build to compare with: `against` itself if it is one, else that commit, built below `folder`. */
function buildOf(against, folder) {
  if (existsSync(join(against, 'dist'))) return resolve(against);
  const clone = join(folder, 'earlier');
  execFileSync('git', ['clone', '--quiet', fileURLToPath(new URL('..', import.meta.url)), clone]);
  execFileSync('git', ['checkout', '--quiet', against], { cwd: clone });
  execSync('npm ci --include=dev --ignore-scripts && npm run build', { cwd: clone, stdio: 'ignore' });
  return clone;
}

const isX = (path) => /\.x$/i.test(path);
const showWhole = (result) => `${show(result)}, ${result.processor.toFixed(2)} s of processor`;

export async function games({ inputs = [], against, folder, output, ...given }) {
  if (inputs.length === 0) return console.log('\nNo --input names a game, so the games are left out.');
  // A real game has a damaged file or two.
  const settings = { ...given, mayFail: true };
  const earlier = against && commandOf(buildOf(against, folder));
  const compared = earlier ? [against, 'Processor time over theirs', 'Memory over theirs'] : [];
  const row = table('Games, to GLB', 'Input', 'relicmesh', ...compared);
  for (const input of inputs) {
    const commands = [relicmesh, ...(earlier ? [earlier] : [])].map((command) =>
      command('convert', input, '-o', output),
    );
    const [ours, theirs] = measure(commands, settings);
    const ratios = theirs
      ? [showWhole(theirs), ratio(ours, theirs, 'processor'), ratio(ours, theirs, 'megabytes')]
      : [];
    row(basename(input), showWhole(ours), ...ratios);
  }
  if (!ASSIMP) return;
  const peerRow = table(
    'Their .x models without images, beside `assimp export` on each, two at a time',
    'Input',
    'relicmesh',
    'assimp',
    'Our time over theirs',
  );
  for (const [number, input] of inputs.entries()) {
    if (!statSync(input).isDirectory() || !readdirSync(input, { recursive: true }).some(isX)) continue;
    const bare = join(folder, `bare${number}`);
    cpSync(input, bare, { recursive: true, filter: (path) => isX(path) || statSync(path).isDirectory() });
    const [ours, theirs] = measure(
      [relicmesh('convert', bare, '-o', output), node('assimp-loop.js', bare, output)],
      settings,
    );
    peerRow(basename(input), `${ours.seconds.toFixed(2)} s`, `${theirs.seconds.toFixed(2)} s`, ratio(ours, theirs));
  }
}

/** Painkiller's Data folder: each model has a small texture of its own, in an archive of 150 MB. */
async function makeData(data, modelCount) {
  const models = [];
  const textures = [{ name: 'Models/others.bin', data: new Uint8Array(150e6) }];
  for (let seed = 0; seed < modelCount; seed++) {
    const scene = makeScene({ units: 1, side: 12, seed, isAnimated: false });
    for (const material of allMaterials(scene))
      material.textures.baseColor = createTexture({ name: `skin${seed}`, alpha: 'opaque' });
    models.push({ name: `model${seed}.pkmdl`, data: (await save(scene, 'model.pkmdl')).files[0].bytes });
    const pixels = {
      width: 128,
      height: 128,
      data: new Uint8Array(65_536).map((_, at) => (at % 4 === 3 ? 255 : at * seed)),
    };
    textures.push({ name: `Models/skin${seed}.dds`, data: await encodeImage(pixels, 'dds') });
  }
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, 'Models.pak'), writePak({ isCompressed: true, entries: models }));
  writeFileSync(join(data, 'Textures.pak'), writePak({ isCompressed: false, entries: textures }));
  return join(data, 'Models.pak');
}

export async function archives({ folder, output, ...settings }) {
  const inputs = [await makeData(join(folder, 'few/Data'), 5), await makeData(join(folder, 'many/Data'), 50)];
  const [few, many] = measure(
    inputs.map((input) => relicmesh('convert', input, '-o', output)),
    settings,
  );
  table(
    'Models.pak beside a Textures.pak of 150 MB',
    '5 models',
    '50 models',
    'Ratio',
  )(show(few), show(many), ratio(many, few));
}
