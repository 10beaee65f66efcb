// Workers only convert. The main thread writes, so that a worker's end can leave no partial file.

import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { RelicmeshError } from '../core/diagnostics.js';
import { builtFile } from './built-files.js';
import { WORKER } from './codes.js';
import { type Outcome, runTask, type Task } from './task.js';

// A worker needs about as long to start and warm up as this much input takes to convert.
const BYTES_PER_WORKER = 4 * 2 ** 20;
// What a file costs beyond its bytes.
const BYTES_PER_FILE = 20_000;
const TASKS_AHEAD_PER_WORKER = 8;

/** How many threads are worth starting for inputs of these sizes. */
export function threadsFor(sizes: number[]): number {
  const work = sizes.reduce((sum, size) => sum + size + BYTES_PER_FILE, 0);
  return Math.max(1, Math.min(availableParallelism(), sizes.length, Math.floor(work / BYTES_PER_WORKER)));
}

async function runOn(pool: Tinypool, task: Task): Promise<Outcome> {
  try {
    return await pool.run(task);
  } catch (error) {
    const crash = new RelicmeshError(WORKER.CRASHED, `The worker failed: ${(error as Error).message}`);
    return { files: [], diagnostics: [crash.diagnostic] };
  }
}

/** Gives the outcomes in the order of the tasks, so that a run does not depend on which worker is faster. */
export async function* runTasks(tasks: readonly Task[], threads: number): AsyncGenerator<Outcome> {
  if (threads <= 1 || tasks.length <= 1) {
    for (const task of tasks) yield await runTask(task);
    return;
  }
  const { Tinypool } = await import('tinypool');
  const count = Math.min(threads, tasks.length);
  const pool = new Tinypool({
    filename: builtFile('command/worker.cjs').href,
    minThreads: count,
    maxThreads: count,
    // A worker that blocks between tasks never turns its event loop, and is about 4% slower.
    useAtomics: false,
  });
  try {
    const started: Promise<Outcome>[] = [];
    for (const task of tasks) {
      started.push(runOn(pool, task));
      if (started.length >= count * TASKS_AHEAD_PER_WORKER) yield await (started.shift() as Promise<Outcome>);
    }
    for (const outcome of started) yield await outcome;
  } finally {
    await pool.destroy();
  }
}
