// Only the main thread writes, so that a worker's end can leave no partial file. It also converts while it would wait.

import { setImmediate } from 'node:timers/promises';
import type { Tinypool } from 'tinypool';
import { sumOf } from '../core/collections.js';
import { RelicmeshError } from '../core/diagnostics.js';
import type { MainThread, Threads, WorkerSettings } from '../run/threads.js';
import { failureOf, type Outcome, type Task } from '../run/workspace.js';
import { builtFile } from './built-files.js';
import { WORKER } from './codes.js';
import { SHARES_AHEAD_PER_THREAD, type SizedTask, shareOut, threadsFor, withSizes, workOf } from './shares.js';
import { setV8Flags } from './v8-flags.js';

// A larger file may exhaust a thread's memory, which would end the whole run if that were the main thread.
const LARGEST_FOR_MAIN_THREAD = 16 * 2 ** 20;
// Finished shares wait in memory for those before them.
const MOST_SHARES_HELD_PER_THREAD = 6;
const SHARED_CACHE_BYTES = 32 * 2 ** 20;

/** Workers that survive a crash: only the file that caused it fails. */
class Workers {
  readonly #pool: Tinypool;
  /** For the tasks that a crashed worker had, one at a time. */
  #spare?: Tinypool;
  #isDestroyed = false;

  constructor(
    private readonly Pool: typeof Tinypool,
    private readonly settings: WorkerSettings,
    count: number,
    sharesEach: number,
  ) {
    this.#pool = this.#createPool(count, sharesEach);
  }

  async run(tasks: Task[]): Promise<Outcome[]> {
    try {
      return await this.#pool.run(tasks);
    } catch {
      if (this.#isDestroyed) return [];
      return (await Promise.all(tasks.map((task) => this.#runAlone(task)))).flat();
    }
  }

  async destroy(): Promise<void> {
    this.#isDestroyed = true;
    await Promise.all([this.#pool.destroy(), this.#spare?.destroy()]);
  }

  async #runAlone(task: Task): Promise<Outcome[]> {
    try {
      this.#spare ??= this.#createPool(1, 1);
      return await this.#spare.run([task]);
    } catch (error) {
      const crash = new RelicmeshError(WORKER.CRASHED, `The worker failed: ${(error as Error).message}`);
      return [{ ...failureOf(crash), lookups: [], shownPaths: [] }];
    }
  }

  #createPool(count: number, sharesEach: number): Tinypool {
    return new this.Pool({
      filename: builtFile('command/worker.cjs').href,
      workerData: this.settings,
      minThreads: count,
      maxThreads: count,
      concurrentTasksPerWorker: sharesEach,
      // A worker that blocks between tasks never turns its event loop, and is about 4% slower.
      useAtomics: false,
    });
  }
}

interface StartedShare {
  outcomes: Promise<Outcome[]> | Outcome[];
  isDone: boolean;
}

/** Gives the outcomes in the order of the tasks, so that a run does not depend on which thread is faster. */
async function* runOnThreads(
  shares: SizedTask[][],
  count: number,
  settings: WorkerSettings,
  main: MainThread,
  mainConverts: boolean,
): AsyncGenerator<Outcome, undefined> {
  const [{ Tinypool }, { SharedCache }] = await Promise.all([import('tinypool'), import('../core/shared-cache.js')]);
  const sharedMemory = SharedCache.createMemory(SHARED_CACHE_BYTES);
  main.cache.shared = new SharedCache(sharedMemory);
  const workerCount = mainConverts ? count - 1 : count;
  // A main thread that converts is slow to hand out shares, so each worker holds its next ones.
  const sharesEach = mainConverts ? SHARES_AHEAD_PER_THREAD : 1;
  const workers = new Workers(Tinypool, { ...settings, sharedMemory }, workerCount, sharesEach);
  const waiting = shares.toReversed();
  const started: StartedShare[] = [];
  let running = 0;
  const mayStart = (): boolean => waiting.length > 0 && started.length < count * MOST_SHARES_HELD_PER_THREAD;
  const feedWorkers = (): void => {
    for (; mayStart() && running < workerCount * SHARES_AHEAD_PER_THREAD; running++) {
      const outcomes = workers.run(waiting.pop() as Task[]);
      const share = { outcomes, isDone: false };
      started.push(share);
      outcomes.then(() => {
        share.isDone = true;
        running--;
        feedWorkers();
      });
    }
  };
  const convertHere = async (tasks: Task[]): Promise<void> => {
    const outcomes: Outcome[] = [];
    started.push({ outcomes, isDone: true });
    for (const task of tasks) {
      outcomes.push(await main.perform(task));
      // Lets the workers' messages in.
      await setImmediate();
    }
  };
  try {
    for (feedWorkers(); started.length > 0; feedWorkers()) {
      if (mainConverts && !started[0].isDone && mayStart()) await convertHere(waiting.pop() as Task[]);
      else yield* await (started.shift() as StartedShare).outcomes;
    }
  } finally {
    waiting.length = 0;
    await workers.destroy();
  }
}

/** `jobs` is the number of workers that the user asked for. */
export function startWorkers(
  tasks: Task[],
  settings: WorkerSettings,
  main: MainThread,
  jobs?: number,
): ReturnType<Threads['start']> {
  const sized = withSizes(tasks);
  setV8Flags(sized.length, sumOf(sized, workOf));
  const count = threadsFor(sized, jobs);
  const mainConverts = jobs === undefined && sized.every(({ size }) => size <= LARGEST_FOR_MAIN_THREAD);
  return count > 0 ? runOnThreads(shareOut(sized, count), count, settings, main, mainConverts) : undefined;
}
