import { runTasks, threadsFor } from '../node/pool.js';
import { Batch } from './batch.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';
import { findInputs, formatOfInput, type InputFile, optionsFor } from './inputs.js';

export async function run(args: string[], flags: Flags): Promise<number> {
  const options = optionsOf(flags);
  const { files, faults } = await findInputs(args);
  const batch = new Batch(flags);
  for (const { input, diagnostic } of faults) batch.add(input, [diagnostic]);
  const known: InputFile[] = [];
  for (const file of files) if (file.isNamed || (await formatOfInput(file, options))) known.push(file);
  batch.skipped = files.length - known.length;
  batch.total = known.length;

  const tasks = known.map((file) => ({ input: file.path, options: optionsFor(file, options) }));
  let next = 0;
  for await (const { diagnostics } of runTasks(tasks, flags.jobs ?? threadsFor(known.map(({ size }) => size)))) {
    batch.add(tasks[next++].input, diagnostics);
  }
  return batch.finish('passed');
}
