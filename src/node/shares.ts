// How many threads a run is worth, and how its tasks are divided among them.

import { availableParallelism } from 'node:os';
import { groupBy, maxOf, sumOf } from '../core/collections.js';
import { isGameArchive } from '../pipeline/detect.js';
import type { Task } from '../run/workspace.js';
import { statOf } from './stat.js';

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
export const SHARES_AHEAD_PER_THREAD = 3;

/** `size` is about how many bytes it reads. */
export type SizedTask = Task & { size: number };

/** The assets of one file share its size. */
export function withSizes(tasks: Task[]): SizedTask[] {
  const byFile = groupBy(tasks, ({ asset }) => asset.path);
  const sizes = new Map([...byFile.keys()].map((path) => [path, statOf(path)?.size ?? 0]));
  return tasks.map((task) => {
    const { path, entry } = task.asset;
    const size = (sizes.get(path) ?? 0) / (entry === undefined ? 1 : (byFile.get(path)?.length ?? 1));
    return { ...task, size: isGameArchive(path) ? Math.min(size, MOST_BYTES_PER_DISC_ENTRY) : size };
  });
}

export const workOf = ({ size }: SizedTask): number => size + BYTES_PER_FILE;

/** How many threads to share the tasks among: as many as were asked for, or else as are worth it. It may be none. */
export function threadsFor(tasks: readonly SizedTask[], asked?: number): number {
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

/** Neighbours in a folder mostly share textures, so a thread gets a row of them, and does that work once. */
export function shareOut(tasks: readonly SizedTask[], threads: number): SizedTask[][] {
  const shares: SizedTask[][] = [];
  let left = sumOf(tasks, workOf);
  let room = 0;
  for (const task of tasks) {
    if (workOf(task) > room || shares[shares.length - 1].length >= MOST_TASKS_IN_A_SHARE) {
      // Shares shrink towards the end, so that the threads finish together.
      room = Math.min(MOST_BYTES_IN_A_SHARE, left / (threads * SHARES_AHEAD_PER_THREAD));
      shares.push([]);
    }
    shares[shares.length - 1].push(task);
    room -= workOf(task);
    left -= workOf(task);
  }
  return shares;
}
