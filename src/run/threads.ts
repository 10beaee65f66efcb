// Work on other threads. The run decides and writes on its own thread, so its result does not depend on theirs.

import type { RunCache } from '../core/files/cache.js';
import { bytesOfContent, type FileSource } from '../core/files/file-source.js';
import { SharedCache } from '../core/shared-cache.js';
import { OutputView } from './outputs/view.js';
import { type Outcome, type Task, Workspace, type WorkspaceSettings } from './workspace.js';

/** What a worker is told once. It is plain data. */
export interface WorkerSettings extends WorkspaceSettings {
  hashesReads?: boolean;
  /** The run's earlier outputs, which writers must not see; and those that it will write, which searches must not. */
  ownOutputs?: string[];
  newOutputs?: string[];
  /** That of the run's `SharedCache`. */
  sharedMemory?: SharedArrayBuffer;
}

type Perform = (task: Task) => Promise<Outcome>;

/** The run's own thread. Its outcomes are checked as those of a worker are, so it may do any task early. */
export interface MainThread {
  cache: RunCache;
  perform: Perform;
}

export interface Threads {
  /** The outcomes in the order of the tasks. Undefined if the work is too little for workers. */
  start(tasks: Task[], settings: WorkerSettings, main: MainThread): AsyncGenerator<Outcome, undefined> | undefined;
  /** Is called before work that may hold the run's own thread for long. */
  beforeWork(): Promise<void>;
}

/** A worker's side: it gives outcomes as plain data. */
export function openWorker(files: FileSource, settings: WorkerSettings): Perform {
  const workspace = new Workspace(files, settings);
  const view = new OutputView(files, settings.ownOutputs ?? [], workspace.cache);
  workspace.cache.hashesReads = settings.hashesReads ?? false;
  workspace.cache.shared = settings.sharedMemory && new SharedCache(settings.sharedMemory);
  workspace.earlier.add(settings.newOutputs ?? []);
  return async (task) => {
    const outcome = await workspace.perform(task, view.now());
    for (const wish of outcome.wishes) wish.content &&= await bytesOfContent(wish.content);
    return outcome;
  };
}
