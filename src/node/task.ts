// One file's work, as plain data both ways, so that it can run on the main thread or on a worker.

import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import { type FileSource, type OutputFile, withCachedListings } from '../core/file-source.js';
import type { Options } from '../formats/table.js';
import { openInput } from '../pipeline/open.js';
import { diskFiles } from './disk.js';

/** Without an output, the input is only checked. */
export interface Task {
  input: string;
  output?: string;
  options: Options;
}

/** A failure is a diagnostic of severity "error", with no files. */
export interface Outcome {
  files: OutputFile[];
  diagnostics: Diagnostic[];
}

export async function outcomeOf(work: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    return { files: [], diagnostics: [error.diagnostic] };
  }
}

let threadFiles: FileSource | undefined;

/** The disk that all of a thread's tasks read from. Indexes and caches that last for a run are keyed on this object. */
export function filesOfRun(options: Pick<Options, 'limits'>): FileSource {
  threadFiles ??= withCachedListings(diskFiles('.', options));
  return threadFiles;
}

export function runTask({ input, output, options }: Task): Promise<Outcome> {
  const withDisk = { ...options, files: filesOfRun(options) };
  return outcomeOf(async () => {
    if (output === undefined)
      return { files: [], diagnostics: await (await import('../pipeline/check.js')).check(input, withDisk) };
    const { convertOpened } = await import('../pipeline/convert.js');
    // The writer must see what the run has written so far.
    return convertOpened(await openInput(input, withDisk), output, withCachedListings(diskFiles('.', options)));
  });
}
