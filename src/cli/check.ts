import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { optionsOf } from './flags.js';
import { findInputs } from './inputs.js';
import { reportRun } from './run.js';

export async function run(args: string[], flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const batch = new Batch(flags, { listsWarnings: true });
  await reportRun(await findInputs(args), options, flags, batch, (opened, report) => opened.check(report));
  return batch.finish('passed');
}
