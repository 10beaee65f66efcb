// Workers only convert. The main thread writes, so that a worker's end can leave no partial file.

import { availableParallelism } from 'node:os';
import type { Tinypool } from 'tinypool';
import { groupBy, maxOf, sumOf } from '../core/collections.js';
import { RelicmeshError } from '../core/diagnostics.js';
import { isGameArchive } from '../pipeline/detect.js';
import type { Threads, WorkerSettings } from '../run/threads.js';
import type { Outcome, Task } from '../run/workspace.js';
import { failureOf } from '../run/workspace.js';
import { builtFile } from './built-files.js';
import { WORKER } from './codes.js';
import { statOf } from './stat.js';
import { setV8Flags } from './v8-flags.js';

// A worker needs about as long to start and warm up as this much input takes to convert.
const BYTES_PER_WORKER = 4 * 2 ** 20;
// V8 optimises each thread's code on a spare core. Only from about this much input on does a worker use that core better.
const BYTES_TO_FILL_ALL_CORES = 48 * 2 ** 20;
// What a file costs beyond its bytes.
const BYTES_PER_FILE = 20_000;
// A worker holds the archives that lie within the one whose entries it converts.
const MOST_ARCHIVE_BYTES = 2 ** 30;
// Most of a disc is padding, sound and video, which no worker reads.
const MOST_BYTES_PER_DISC_ENTRY = 2 ** 19;
const MOST_TASKS_IN_A_SHARE = 12;
const MOST_BYTES_IN_A_SHARE = 2 * 2 ** 20;
const SHARES_AHEAD_PER_WORKER = 3;

/** `size` is about how many bytes it reads. */
type SizedTask = Task & { size: number };

/** The assets of one file share its size. */
function withSizes(tasks: Task[]): SizedTask[] {
  const byFile = groupBy(tasks, ({ asset }) => asset.path);
  const sizes = new Map([...byFile.keys()].map((path) => [path, statOf(path)?.size ?? 0]));
  return tasks.map((task) => {
    const { path, entry } = task.asset;
    const size = (sizes.get(path) ?? 0) / (entry === undefined ? 1 : (byFile.get(path)?.length ?? 1));
    return { ...task, size: isGameArchive(path) ? Math.min(size, MOST_BYTES_PER_DISC_ENTRY) : size };
  });
}

const workOf = ({ size }: SizedTask): number => size + BYTES_PER_FILE;

/** How many workers to start: as many as were asked for, or else as are worth it. With none, the main thread converts. */
function workersFor(tasks: readonly SizedTask[], asked?: number): number {
  if (tasks.length <= 1) return 0;
  if (asked !== undefined) return Math.min(asked, tasks.length);
  const archives = groupBy(
    tasks.filter(({ asset }) => asset.entry !== undefined && !isGameArchive(asset.path)),
    ({ asset }) => asset.path,
  );
  const largest = maxOf(archives.values(), (entries) => sumOf(entries, ({ size }) => size));
  const work = sumOf(tasks, workOf);
  const worth = Math.min(work / BYTES_PER_WORKER, MOST_ARCHIVE_BYTES / largest);
  const cores = availableParallelism() - (work < BYTES_TO_FILL_ALL_CORES ? 1 : 0);
  const count = Math.min(cores, tasks.length, Math.floor(worth));
  return count > 1 ? count : 0;
}

/** Neighbours in a folder mostly share textures, so a worker gets a row of them, and does that work once. */
export function shareOut(tasks: readonly SizedTask[], workers: number): SizedTask[][] {
  const shares: SizedTask[][] = [];
  let left = sumOf(tasks, workOf);
  let room = 0;
  for (const task of tasks) {
    if (workOf(task) > room || shares[shares.length - 1].length >= MOST_TASKS_IN_A_SHARE) {
      // Shares shrink towards the end, so that the workers finish together.
      room = Math.min(MOST_BYTES_IN_A_SHARE, left / (workers * SHARES_AHEAD_PER_WORKER));
      shares.push([]);
    }
    shares[shares.length - 1].push(task);
    room -= workOf(task);
    left -= workOf(task);
  }
  return shares;
}

async function runOn(pool: Tinypool, tasks: Task[]): Promise<Outcome[]> {
  try {
    return await pool.run(tasks);
  } catch (error) {
    // One by one, so that only the file that caused it fails.
    if (tasks.length > 1) return (await Promise.all(tasks.map((task) => runOn(pool, [task])))).flat();
    const crash = new RelicmeshError(WORKER.CRASHED, `The worker failed: ${(error as Error).message}`);
    return [{ ...failureOf(crash), lookups: [], shownPaths: [] }];
  }
}

/** Gives the outcomes in the order of the tasks, so that a run does not depend on which worker is faster. */
async function* runOnWorkers(
  tasks: readonly SizedTask[],
  workers: number,
  settings: WorkerSettings,
): AsyncGenerator<Outcome, undefined> {
  const { Tinypool } = await import('tinypool');
  const pool = new Tinypool({
    filename: builtFile('command/worker.cjs').href,
    workerData: settings,
    minThreads: workers,
    maxThreads: workers,
    // A worker that blocks between tasks never turns its event loop, and is about 4% slower.
    useAtomics: false,
  });
  try {
    const started: Promise<Outcome[]>[] = [];
    for (const share of shareOut(tasks, workers)) {
      started.push(runOn(pool, share));
      if (started.length >= workers * SHARES_AHEAD_PER_WORKER) yield* await (started.shift() as Promise<Outcome[]>);
    }
    for (const outcomes of started) yield* await outcomes;
  } finally {
    await pool.destroy();
  }
}

/** `jobs` is the number of workers that the user asked for. */
export function startWorkers(tasks: Task[], settings: WorkerSettings, jobs?: number): ReturnType<Threads['start']> {
  const sized = withSizes(tasks);
  setV8Flags(sized.length, sumOf(sized, workOf));
  const workers = workersFor(sized, jobs);
  return workers > 0 ? runOnWorkers(sized, workers, settings) : undefined;
}
