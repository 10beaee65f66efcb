// npm run bench [-- SECTION…] [--runs N] [--input GAME…] [--against COMMIT|FOLDER] [--copies N].
// docs/internals/benchmark.md gives the method and the figures.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { save } from '../dist/index.js';
import { writeFiles } from '../dist/node/index.js';
import { ASSIMP, TASKSET } from '../scripts/programs.js';
import { archives, bare, earlierCommand, games, showWhole } from './games.js';
import { measure, node, ratio, relicmesh, show, table } from './measure.js';
import { makeScene } from './scene.js';
import { textures } from './textures.js';

const folder = mkdtempSync(join(tmpdir(), 'relicmesh-bench-'));
const OUTPUT = join(folder, 'out');
const GLB = join(OUTPUT, 'result.glb');
const sizeOf = (path) => `${(statSync(path).size / 1e6).toFixed(1)} MB`;
// An output that is there already, and equal, would not be written again.
const clearOutput = () => rmSync(OUTPUT, { recursive: true, force: true });

async function saved(name, scene) {
  const path = join(folder, name);
  await writeFiles((await save(scene, path)).files, { force: true });
  return path;
}

/** The crowd that takes about so many megabytes in this format. */
async function savedOfSize(name, megabytes, shape = {}) {
  const [{ bytes }] = (await save(makeScene({ ...shape, units: 4 }), name)).files;
  return saved(name, makeScene({ ...shape, units: Math.ceil((4 * megabytes * 1e6) / bytes.length) }));
}

/** A program that imports a file with the assimp installed under RELICMESH_ASSIMP6, if that is set. */
function buildAssimp6() {
  const prefix = process.env.RELICMESH_ASSIMP6;
  if (!prefix) return undefined;
  const source = fileURLToPath(new URL('assimp-import.c', import.meta.url));
  const program = join(folder, 'assimp-import');
  const libraries = join(prefix, 'lib');
  execFileSync('cc', [
    source,
    '-o',
    program,
    `-I${join(prefix, 'include')}`,
    `-L${libraries}`,
    `-Wl,-rpath,${libraries}`,
    '-lassimp',
  ]);
  return program;
}

async function peers(settings) {
  const [small, large] = [await savedOfSize('small.x', 5), await savedOfSize('large.x', 50)];
  const theirs = join(folder, 'theirs.glb');
  const rows = [
    [large, 'assimp 6, import alone', [buildAssimp6(), large]],
    [large, '`assimp info -r`, import alone', [ASSIMP, 'info', large, '-r', '-s']],
    [small, '`assimp export`, to GLB', [ASSIMP, 'export', small, theirs, '-fglb2']],
    [small, 'assimpjs, to GLB', node('assimpjs.js', small, theirs)],
  ];
  if (!ASSIMP) console.log('assimp is not on PATH, so its rows are left out.');
  const row = table(
    'Text .x to GLB, beside the peers',
    'Input',
    'relicmesh',
    'Peer',
    'Its time and memory',
    'Our time over theirs',
  );
  for (const [input, name, command] of rows.filter(([, , [program]]) => program)) {
    const [ours, peer] = measure([relicmesh('convert', input, '-o', GLB), command], settings);
    row(sizeOf(input), show(ours), name, show(peer), ratio(ours, peer));
  }
}

async function writer({ against, ...settings }) {
  const units = 4;
  const [{ bytes }] = (await save(makeScene({ units }), 'a.x')).files;
  const input = await saved('writer.glb', makeScene({ units: Math.ceil((units * 60e6) / bytes.length) }));
  const commands = [relicmesh, ...(against ? [earlierCommand(against, folder)] : [])];
  const [ours, theirs] = measure(
    commands.map((command) => command('convert', input, '-o', join(OUTPUT, 'result.x'))),
    settings,
  );
  const row = table('GLB to 60 MB of text .x', 'relicmesh', ...(theirs ? [against, 'Processor time over theirs'] : []));
  row(showWhole(ours), ...(theirs ? [showWhole(theirs), ratio(ours, theirs, 'processor')] : []));
}

const FORMATS = [
  ['text .x', 'x', []],
  ['binary .x', 'x', ['--encoding', 'binary']],
  ['bzip .x', 'x', ['--encoding', 'bzip']],
  ['B3D', 'b3d', []],
  ['MPK', 'mpk', []],
  ['DAT', 'dat', []],
  ['PKMDL', 'pkmdl', []],
  ['GMA', 'gma', []],
  ['GMA in .lz', 'gma.lz', []],
  ['DGC', 'dgc', []],
];

async function formats(settings) {
  const sources = [await saved('1.glb', makeScene({ units: 6 })), await saved('10.glb', makeScene({ units: 60 }))];
  const row = table(
    'Each format, at one and ten times the size',
    'Conversion',
    'Game file at 10×',
    '1×',
    '10×',
    'Time ratio',
    'Memory ratio',
  );
  for (const [name, extension, flags] of FORMATS) {
    const natives = sources.map((source) => `${source}.${extension}`);
    const write = (outputs) => sources.map((source, i) => relicmesh('convert', source, '-o', outputs[i], ...flags));
    measure(write(natives), { runs: 1 });
    const directions = [
      [`${name} to GLB`, natives.map((native) => relicmesh('convert', native, '-o', GLB))],
      [`GLB to ${name}`, write(sources.map(() => join(OUTPUT, `result.${extension}`)))],
    ];
    for (const [title, commands] of directions) {
      const [one, ten] = measure(commands, settings);
      row(title, sizeOf(natives[1]), show(one), show(ten), ratio(ten, one), ratio(ten, one, 'megabytes'));
    }
  }
}

async function level(settings) {
  const input = await savedOfSize('level.mpk', 14, { isAnimated: false, bones: 2 });
  const [ours, bare] = measure([relicmesh('convert', input, '-o', GLB), [process.execPath, '-e', '0']], settings);
  const row = table('A Painkiller level without textures, to GLB', 'Input', 'relicmesh', "Node's bare start", 'Ratio');
  row(sizeOf(input), show(ours), show(bare), ratio(ours, bare));
}

async function manyModels(settings) {
  for (let seed = 0; seed < 1000; seed++)
    await saved(`models/${seed}.x`, makeScene({ units: 1, side: 12 + (seed % 37), seed }));
  const withJobs = (jobs) => relicmesh('convert', join(folder, 'models'), '-o', OUTPUT, '--jobs', jobs);
  const rows = [
    ['`--jobs 2`', withJobs('2')],
    ['`--jobs 1`, with Node compiling and collecting on another core', withJobs('1')],
    ...(TASKSET ? [['`--jobs 1`, held to one core', [TASKSET, '-c', '0', ...withJobs('1')]]] : []),
  ];
  const results = measure(
    rows.map(([, command]) => command),
    settings,
  );
  const row = table('A folder of 1,000 text .x models, to GLB', 'Run', 'Time and memory', 'Over `--jobs 2`');
  for (const [i, [name]] of rows.entries()) row(name, show(results[i]), ratio(results[i], results[0]));
}

const SUITES = { games, bare, archives, peers, writer, formats, level, folder: manyModels, textures };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    input: { type: 'string', multiple: true },
    against: { type: 'string' },
    copies: { type: 'string', default: '7' },
  },
});
console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}, the median of ${values.runs} runs.`,
);
try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES))
    await SUITES[name]({
      runs: Number(values.runs),
      before: clearOutput,
      inputs: values.input,
      against: values.against,
      copies: Number(values.copies),
      folder,
      output: OUTPUT,
    });
} finally {
  rmSync(folder, { recursive: true });
}
