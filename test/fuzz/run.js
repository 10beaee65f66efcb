// npm run fuzz [-- --cases N --from N --jobs N --kinds x,zip,pcx --only PATTERN]. --kinds takes the kinds of samples.js,
// and --only a pattern for paths. With the same two, a case is repeated by --from NUMBER --cases 1.
// With RELICMESH_CORPUS set, real files are mutated too. The first file of each kind of fault is saved in out/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { setV8Flags } from '../../dist/node/v8-flags.js';
import { createPicker, makeCase } from './case.js';
import { collectSamples } from './samples.js';

const CAP = { megabytes: 300, seconds: 10 };

const text = (fallback) => ({ type: 'string', default: String(fallback) });
const { values } = parseArgs({
  options: { cases: text(20_000), from: text(0), jobs: text(availableParallelism()), kinds: text(''), only: text('') },
});
const [cases, first, jobs] = [values.cases, values.from, values.jobs].map(Number);
setV8Flags(cases, Infinity);
const all = await collectSamples(process.env.RELICMESH_CORPUS);
const known = [...new Set(all.map(({ kind }) => kind))].sort();
const wanted = values.kinds ? values.kinds.split(',') : known;
const samples = all.filter(({ kind, target }) => wanted.includes(kind) && new RegExp(values.only, 'i').test(target));
if (samples.length === 0 || !wanted.every((kind) => known.includes(kind))) {
  console.error(`No sample fits. The kinds are: ${known.join(', ')}.`);
  process.exit(2);
}
const faults = new Map();

function record({ number, fault }) {
  const [message, place] = [fault.split('\n')[0], /\n\s+at .*dist.*/.exec(fault)?.[0] ?? ''];
  const { sample, bytes } = makeCase(createPicker(samples), number);
  const kind = message.replace(/\d+/g, 'n') + (place || sample.target.replace(/.*\./, ''));
  faults.set(kind, (faults.get(kind) ?? 0) + 1);
  if (faults.get(kind) > 1) return;
  mkdirSync('out/fuzz', { recursive: true });
  writeFileSync(`out/fuzz/${number}-${basename(sample.target)}`, bytes);
  console.log(`Case ${number}, of ${sample.target}: ${fault.split('\n').slice(0, 4).join('\n')}`);
}

/** Resolves with the case at which the worker had to be ended, if any. */
function runWorker(from, state) {
  Atomics.store(state, 0, -1);
  const workerData = { samples, from, to: first + cases, step: jobs, state, mostBufferBytes: CAP.megabytes * 2 ** 20 };
  const worker = new Worker(new URL('worker.js', import.meta.url), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: CAP.megabytes },
  });
  let [seen, seconds, fault] = [-1, 0, undefined];
  // Ticks are counted, so that time in which the machine slept is not held against a case.
  const watchdog = setInterval(() => {
    const current = Atomics.load(state, 0);
    seconds = current >= 0 && current === seen ? seconds + 1 : 0;
    seen = current;
    if (seconds < CAP.seconds) return;
    fault = `it took over ${CAP.seconds} s`;
    worker.terminate();
  }, 1000);
  worker.on('message', record).on('error', (error) => {
    fault = String(error.stack);
  });
  return new Promise((resolve) => {
    worker.on('exit', () => {
      clearInterval(watchdog);
      resolve(fault && { number: Math.max(from, Atomics.load(state, 0)), fault });
    });
  });
}

async function runShare(job) {
  const state = new Int32Array(new SharedArrayBuffer(12));
  for (let end = await runWorker(first + job, state); end; end = await runWorker(end.number + jobs, state)) record(end);
  return state;
}

const states = await Promise.all(Array.from({ length: jobs }, (_, job) => runShare(job)));
const total = (index) => states.reduce((sum, state) => sum + state[index], 0);
const failed = cases - total(1) - total(2);
console.log(
  `${cases} cases on ${samples.length} samples: ${total(1)} accepted, ${total(2)} refused, ${failed} faults of ${faults.size} kinds.`,
);
process.exitCode = failed > 0 ? 1 : 0;
