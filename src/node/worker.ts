import { workerData } from 'node:worker_threads';
import { openWorker, type WorkerSettings } from '../run/threads.js';
import type { Outcome, Task } from '../run/workspace.js';
import { diskFiles } from './disk.js';

// Tinypool puts its own data first.
const settings: WorkerSettings = workerData[1];
const perform = openWorker(diskFiles('.', settings), settings);

export default async function performAll(tasks: Task[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const task of tasks) outcomes.push(await perform(task));
  return outcomes;
}
