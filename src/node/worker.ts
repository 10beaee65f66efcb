import { workerData } from 'node:worker_threads';
import { createQueue } from '../core/collections.js';
import { openWorker, type WorkerSettings } from '../run/threads.js';
import type { Outcome, Task } from '../run/workspace.js';
import { diskFiles } from './disk.js';

// Tinypool puts its own data first.
const settings: WorkerSettings = workerData[1];
const perform = openWorker(diskFiles('.', settings), settings);

/** Shares that come together are done one after another, so that each task's lookups are told apart. */
const enqueue = createQueue();

export default function performAll(tasks: Task[]): Promise<Outcome[]> {
  return enqueue(async () => {
    const outcomes: Outcome[] = [];
    for (const task of tasks) outcomes.push(await perform(task));
    return outcomes;
  });
}
