// The library's run, from a command's arguments to its report.

import { attempt } from '../core/recover.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { startWorkers } from '../node/pool.js';
import { createJob } from '../pipeline/input.js';
import { readFile } from '../pipeline/open.js';
import type { Options } from '../pipeline/table.js';
import type { Inputs } from '../run/inputs.js';
import type { Recipe } from '../run/recipe.js';
import { openRun, type Run, type RunCheckOptions, type RunResult } from '../run/run.js';
import type { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { leaveSignalsToSystem } from './commit.js';

export async function recipeAt(given: string, options: Options): Promise<Recipe> {
  const path = toSourcePath(given);
  const { readRecipe } = await import('../run/recipe.js');
  return readRecipe(await readFile(createJob(path, { files: diskFiles('.', options) })), path);
}

/** Does `work` with a run over the inputs, and tells its results to the batch. A faulty recipe stops it. */
export async function reportRun(
  inputs: Inputs,
  options: Options,
  { recipe: path, jobs }: CommandFlags,
  batch: Batch,
  work: (run: Run, report: RunCheckOptions) => Promise<RunResult>,
): Promise<void> {
  const recipe =
    path === undefined
      ? undefined
      : await attempt(
          () => recipeAt(path, options),
          ({ diagnostic }) => batch.add(path, [diagnostic]),
        );
  if (path !== undefined && !recipe) return;
  const run = openRun({
    files: diskFiles('.', options),
    inputs,
    recipe: recipe ?? undefined,
    options,
    workingFolder: toSourcePath('.'),
    threads: { start: (...work) => startWorkers(...work, jobs), beforeWork: leaveSignalsToSystem },
  });
  const result = await work(run, {
    onResult({ input, diagnostics: found, ...rest }, { total }): void {
      batch.total = total;
      batch.add(input, found, rest);
    },
  });
  batch.addRun(result);
}
