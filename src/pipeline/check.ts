import { type Diagnostic, RelicmeshError, Reporter } from '../core/diagnostics.js';
import type { LoadOptions } from '../formats/options.js';
import { mountOf, openEntry, openModel } from './archive.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';

async function checkOpened(file: OpenFile): Promise<void> {
  if (file.codec.toScene) await sceneOf(file);
  await file.codec.check?.(file.document, file.job);
}

/** Runs `work`, and gives the diagnostic of the error that it raised, if any. */
async function errorsOf(work: () => Promise<void>, file?: string): Promise<Diagnostic[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    return [{ ...(file && { file }), ...error.diagnostic }];
  }
}

/** Everything that is wrong with a file, or with each model of an archive. Damage is a diagnostic here, not an exception. */
export async function check(input: Input, options: LoadOptions & SourceOptions = {}): Promise<Diagnostic[]> {
  let report = new Reporter();
  const errors: Diagnostic[] = [];
  const checkAll = async (): Promise<void> => {
    const file = await openInput(input, options);
    report = file.job.report;
    await checkOpened(file);
    const archive = mountOf(file);
    if (!archive) return;
    if (options.select !== undefined) return checkOpened(await openModel(file));
    for (const name of archive.models) {
      errors.push(
        ...(await errorsOf(
          async () => checkOpened(await openEntry(archive, name, file.job, report.forFile(name))),
          name,
        )),
      );
    }
  };
  return [...(await errorsOf(checkAll)), ...errors, ...report.diagnostics];
}
