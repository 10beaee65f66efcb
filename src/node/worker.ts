import { workerData } from 'node:worker_threads';
import { openWorker, type WorkerSettings } from '../run/threads.js';
import type { Outcome, Task } from '../run/workspace.js';
import { diskFiles } from './disk.js';

// Tinypool puts its own data first.
const settings: WorkerSettings = workerData[1];
const perform = openWorker(diskFiles('.', settings), settings);

let turn: Promise<unknown> = Promise.resolve();

async function performAll(tasks: Task[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const task of tasks) outcomes.push(await perform(task));
  return outcomes;
}

/** Shares that come together are done one after another, so that each task's lookups are told apart. */
export default function performInTurn(tasks: Task[]): Promise<Outcome[]> {
  const outcomes = turn.then(() => performAll(tasks));
  turn = outcomes.catch(() => {});
  return outcomes;
}
