// One file's work, as plain data both ways, so that it can run on the main thread or on a worker.

import { type Diagnostic, RelicmeshError } from '../core/diagnostics.js';
import type { OutputFile } from '../core/file-source.js';
import type { Options } from '../formats/table.js';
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

export function runTask({ input, output, options }: Task): Promise<Outcome> {
  const withDisk = { ...options, files: diskFiles('.', options) };
  return outcomeOf(async () => {
    if (output !== undefined) return (await import('../pipeline/convert.js')).convert(input, output, withDisk);
    return { files: [], diagnostics: await (await import('../pipeline/check.js')).check(input, withDisk) };
  });
}
