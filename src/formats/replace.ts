// The rule for a write that replaces a file of several models.

import { CORE } from '../core/codes.js';
import { type DiagnosticKind, listSome, plural, quote, RelicmeshError } from '../core/diagnostics.js';
import { fileNameOf } from '../core/files/paths.js';
import type { Job } from './format.js';

const MOST_NAMED = 8;

export const WITHOUT_MERGE = { advice: 'Give another output, or --force to lose them.', options: ['force'] };

/**
 * Refuses to replace the file at `path`, unless the job has `force` or nothing is `lost`. `lost` are the names of
 * what that file has, the output lacks, and the scene did not come from; `noun` says what one of them is.
 * `remedies` replace the usual advice, for a format that has no `merge`.
 */
export function refuseLoss(
  { options, refusals }: Pick<Job, 'options' | 'refusals'>,
  path: string,
  lost: string[],
  noun = 'model',
  remedies: Partial<Pick<DiagnosticKind, 'advice' | 'options'>> = {},
): void {
  if (options.force || lost.length === 0) return;
  const what = `${plural(lost.length, noun)} that the input did not come from`;
  const message = `${quote(fileNameOf(path))} would lose ${what}: ${listSome(lost.map(quote), MOST_NAMED)}.`;
  const error = new RelicmeshError({ ...CORE.OUTPUT_WOULD_LOSE, ...remedies }, message);
  error.diagnostic.subjects = [...new Set(lost)];
  if (!refusals) throw error;
  refusals.push(error);
}
