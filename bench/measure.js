// Whole processes: the median of several runs, with peak memory and processor time where GNU time is there to tell them.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const GNU_TIME =
  process.platform === 'linux' && existsSync('/usr/bin/time') ? ['/usr/bin/time', '-f', '\n%M %U %S'] : [];

export const node = (script, ...args) => [process.execPath, fileURLToPath(new URL(script, import.meta.url)), ...args];
export const commandOf =
  (root) =>
  (...args) => [process.execPath, join(root, 'dist/command/relicmesh.cjs'), ...args, '--quiet', '--force'];
export const relicmesh = commandOf(fileURLToPath(new URL('..', import.meta.url)));

/** On a shared machine the best time is luck, and the shorter command has more of it. */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function runOnce(command, mayFail) {
  const [program, ...args] = [...GNU_TIME, ...command];
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0 && !(mayFail && status === 1)) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
  const [kilobytes, user, system] = GNU_TIME.length > 0 ? stderr.trim().split('\n').at(-1).split(' ').map(Number) : [];
  return { seconds, processor: user + system, megabytes: kilobytes / 1024 };
}

/** The commands take turns, so that a busy moment of the machine does not fall on one alone. */
export function measure(commands, { runs, mayFail, before = () => {} }) {
  const results = commands.map(() => []);
  for (let run = 0; run < runs; run++) {
    commands.forEach((command, i) => {
      before();
      results[i].push(runOnce(command, mayFail));
    });
  }
  const middle = (all, key) => median(all.map((result) => result[key]));
  return results.map((all) => ({
    seconds: middle(all, 'seconds'),
    processor: middle(all, 'processor'),
    megabytes: middle(all, 'megabytes'),
  }));
}

export const show = ({ seconds, megabytes }) =>
  `${seconds.toFixed(2)} s${Number.isNaN(megabytes) ? '' : `, ${megabytes.toFixed(0)} MB`}`;
export const ratio = (a, b, key = 'seconds') => (a[key] / b[key]).toFixed(2);

/** Prints a Markdown table's head, and returns the function that prints a row. */
export function table(title, ...headings) {
  const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  row(...headings);
  console.log(`|${'---|'.repeat(headings.length)}`);
  return row;
}
