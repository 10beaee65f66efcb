import { runOnWorkers, workersFor } from '../node/pool.js';
import { type Outcome, type Task, TaskRunner } from '../node/task.js';
import { ModelFinder, readRules } from '../run/assets.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { optionsOf } from './flags.js';
import { findInputs, formatOfInput } from './inputs.js';

async function* runHere(tasks: Task[], runner: TaskRunner): AsyncGenerator<Outcome> {
  for (const task of tasks) yield runner.run(task);
}

export async function run(args: string[], flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const { files, faults } = await findInputs(args);
  const batch = new Batch(flags, { listsWarnings: true });
  for (const { input, diagnostic } of faults) batch.add(input, [diagnostic]);
  const rules = await readRules(flags.recipe, options, batch);
  if (!rules) return batch.finish('passed');
  const runner = new TaskRunner({ limits: options.limits });
  const finder = new ModelFinder(rules, runner, batch, () => true);
  const tasks: Task[] = [];
  for (const file of files) {
    const format = await formatOfInput(file, options);
    if (!file.isNamed && !format) batch.passOver(file.path);
    for (const whole of file.isNamed || format ? finder.variantsOf(file, format) : []) {
      // An archive is checked as a whole, unless a recipe may give its models different options.
      const models = flags.recipe && format?.kind === 'archive' ? await finder.entriesOf(whole) : [whole];
      for (const { input, entry, options: own, size } of models) tasks.push({ input, entry, options: own, size });
    }
  }
  batch.total = tasks.length;
  const workers = workersFor(tasks, flags.jobs);
  let next = 0;
  for await (const { diagnostics } of workers > 0
    ? runOnWorkers(tasks, workers, runner.settings)
    : runHere(tasks, runner)) {
    const { input, entry } = tasks[next++];
    batch.add(input, diagnostics, { entry });
  }
  rules.finish();
  return batch.finish('passed');
}
