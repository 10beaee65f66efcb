// Work on other threads. The run decides and writes on its own thread, so its result does not depend on theirs.

import { bytesOfContent, type FileSource } from '../core/files/file-source.js';
import { OutputView } from './outputs/view.js';
import { type Outcome, type Task, Workspace, type WorkspaceSettings } from './workspace.js';

/** What a worker is told once. It is plain data. */
export interface WorkerSettings extends WorkspaceSettings {
  hashesReads?: boolean;
  /** The run's earlier outputs, which writers must not see; and those that it will write, which searches must not. */
  ownOutputs?: string[];
  newOutputs?: string[];
}

export interface Threads {
  /** The outcomes in the order of the tasks. Undefined if the work is too little for workers. */
  start(tasks: Task[], settings: WorkerSettings): AsyncGenerator<Outcome, undefined> | undefined;
  /** Is called before work that may hold the run's own thread for long. */
  beforeWork(): Promise<void>;
}

/** A worker's side: it gives outcomes as plain data. */
export function openWorker(files: FileSource, settings: WorkerSettings): (task: Task) => Promise<Outcome> {
  const workspace = new Workspace(files, settings);
  const view = new OutputView(files, settings.ownOutputs ?? [], workspace.cache);
  workspace.cache.hashesReads = settings.hashesReads ?? false;
  workspace.earlier.add(settings.newOutputs ?? []);
  return async (task) => {
    const outcome = await workspace.perform(task, view.now());
    for (const wish of outcome.wishes) wish.content &&= await bytesOfContent(wish.content);
    return outcome;
  };
}
