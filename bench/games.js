// Real games, beside an earlier commit and beside assimp; and a game's archives, made up.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writePak } from '../dist/formats/painkiller/index.js';
import { encodeImage, save } from '../dist/index.js';
import { allMaterials, createTexture } from '../dist/scene/index.js';
import { ASSIMP } from '../scripts/programs.js';
import { floorOf } from './floor.js';
import { commandOf, measure, node, ratio, relicmesh, show, table } from './measure.js';
import { makeScene } from './scene.js';

/** The folder of a build to compare with: `against` itself if it is one, else that commit, built below `folder`. */
function buildOf(against, folder) {
  if (existsSync(join(against, 'dist'))) return resolve(against);
  const clone = join(folder, 'earlier');
  if (existsSync(clone)) return clone;
  execFileSync('git', ['clone', '--quiet', fileURLToPath(new URL('..', import.meta.url)), clone]);
  execFileSync('git', ['checkout', '--quiet', against], { cwd: clone });
  execSync('npm ci --include=dev --ignore-scripts && npm run build', { cwd: clone, stdio: 'ignore' });
  return clone;
}

const isX = (path) => /\.x$/i.test(path);
export const showWhole = (result) => `${show(result)}, ${result.processor.toFixed(2)} s of processor`;

/** The earlier build's command. It reads no game's data, whether or not it has the flag for that. */
export function earlierCommand(against, folder) {
  const command = commandOf(buildOf(against, folder));
  const [program, ...args] = command('convert', '--help');
  const flags = execFileSync(program, args, { encoding: 'utf8' }).includes('--no-game-data') ? ['--no-game-data'] : [];
  return (...given) => command(...given, ...flags);
}

const NO_INPUT = '\nNo --input names a game, so the games are left out.';

export async function games({ inputs = [], against, folder, output, ...given }) {
  if (inputs.length === 0) return console.log(NO_INPUT);
  // A real game has a damaged file or two.
  const settings = { ...given, mayFail: true };
  const earlier = against && earlierCommand(against, folder);
  const compared = earlier ? [against, 'Processor time over theirs', 'Memory over theirs'] : [];
  const row = table(
    'Games, to GLB',
    'Input',
    'relicmesh, `--no-game-data`',
    'Floor',
    'Unchanged again: time over the first',
    'With game data: processor time over that without',
    ...compared,
  );
  for (const input of inputs) {
    const args = ['convert', input, '-o', output];
    const plain = relicmesh(...args, '--no-game-data');
    // The plain run comes last, and leaves its output for the unchanged one.
    const commands = [...(earlier ? [earlier(...args)] : []), relicmesh(...args), plain];
    const [ours, withData, theirs] = measure(commands, settings).reverse();
    const [again] = measure([plain], { runs: 1, mayFail: true });
    const ratios = theirs
      ? [showWhole(theirs), ratio(ours, theirs, 'processor'), ratio(ours, theirs, 'megabytes')]
      : [];
    const floor = `${(await floorOf(input, output, join(folder, 'floor'))).toFixed(2)} s`;
    row(basename(input), showWhole(ours), floor, ratio(again, ours), ratio(withData, ours, 'processor'), ...ratios);
  }
}

/** Each game's .x models without its images, so many `copies` over. */
export async function bare({ inputs = [], copies, folder, output, ...given }) {
  if (inputs.length === 0) return console.log(NO_INPUT);
  const settings = { ...given, mayFail: true };
  if (!ASSIMP) return console.log('\nassimp is not on PATH, so the models without images are left out.');
  const peerRow = table(
    `Games' .x models without images, ${copies} times over, beside \`assimp export\` on each, two at a time`,
    'Input',
    'relicmesh',
    'assimp',
    'Our time over theirs',
  );
  for (const [number, input] of inputs.entries()) {
    if (!statSync(input).isDirectory() || !readdirSync(input, { recursive: true }).some(isX)) continue;
    const models = join(folder, `bare${number}`);
    const filter = (path) => isX(path) || statSync(path).isDirectory();
    for (let copy = 0; copy < copies; copy++) cpSync(input, join(models, String(copy)), { recursive: true, filter });
    const [ours, theirs] = measure(
      [relicmesh('convert', models, '-o', output, '--no-game-data'), node('assimp-loop.js', models, output)],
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
