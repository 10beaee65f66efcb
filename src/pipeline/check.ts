import { type Diagnostic, RelicmeshError, Reporter } from '../core/diagnostics.js';
import { bytesOfContent } from '../core/files/file-source.js';
import { mountOf, openEntry, openModel } from './archive.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';
import { finishJob } from './options.js';
import type { LoadOptions } from './table.js';

async function checkOpened(file: OpenFile): Promise<void> {
  if ('toScene' in file.codec) await sceneOf(file);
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
    const archive = await mountOf(file);
    if (!archive || options.select !== undefined) {
      const model = await openModel(file);
      if (archive) await checkOpened(model);
      return void finishJob(model.job);
    }
    for (const content of archive.contents.values()) await bytesOfContent(content);
    for (const name of archive.models) {
      const checkEntry = async (): Promise<void> => {
        const entry = await openEntry(archive, name, file.job, report.forFile(name));
        await checkOpened(entry);
        for (const option of entry.job.optionsTaken) file.job.optionsTaken.add(option);
      };
      errors.push(...(await errorsOf(checkEntry, name)));
    }
    finishJob(file.job);
  };
  return [...(await errorsOf(checkAll)), ...errors, ...report.diagnostics];
}
