import type { Diagnostic } from '../core/diagnostics.js';
import { attempt } from '../core/recover.js';
import { hasSeverity } from '../run/summary/summary.js';

export const EXIT = { done: 0, failed: 1, usage: 2 };

/** Arguments that parse, but make no sense together. */
export class UsageError extends Error {}

/** Raises a wrong `--to` or output name as wrong usage, before any work is done. */
export function asUsage<Result>(work: () => Result): Result {
  return attempt(work, ({ message }) => {
    throw new UsageError(`${message} See the formats in --help.`);
  }) as Result;
}

export function statusOf(diagnostics: readonly Diagnostic[], strict = false): number {
  return hasSeverity(diagnostics, 'error') || (strict && hasSeverity(diagnostics, 'warning')) ? EXIT.failed : EXIT.done;
}
