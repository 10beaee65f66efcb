import { type Diagnostic, Reporter } from '../core/diagnostics.js';
import { bytesOfContent } from '../core/files/file-source.js';
import { attempt } from '../core/recover.js';
import type { OpenFile } from '../formats/format.js';
import { mountOf, openEntry, openModel } from './archive.js';
import type { Input, SourceOptions } from './input.js';
import { openInput } from './input.js';
import { sceneOf } from './load.js';
import { finishJob } from './options.js';
import type { LoadOptions } from './table.js';

async function checkOpened(file: OpenFile): Promise<void> {
  if ('toScene' in file.codec) await sceneOf(file);
  await file.codec.check?.(file.document, file.job);
}

/** Runs `work`, and gives the diagnostic of the error that it raised, if any. */
async function errorsOf(work: () => Promise<void>, file?: string): Promise<Diagnostic[]> {
  return (await attempt(work, ({ diagnostic }) => [{ ...(file && { file }), ...diagnostic }])) ?? [];
}

/** Everything that is wrong with a file, or with each model of an archive. Damage is a diagnostic here, not an exception. */
export function check(input: Input, options: LoadOptions & SourceOptions = {}): Promise<Diagnostic[]> {
  return checkFile(() => openInput(input, options));
}

export async function checkFile(open: () => Promise<OpenFile>): Promise<Diagnostic[]> {
  let report = new Reporter();
  const errors: Diagnostic[] = [];
  const checkAll = async (): Promise<void> => {
    const file = await open();
    report = file.job.report;
    await checkOpened(file);
    const archive = await mountOf(file);
    if (!archive || file.job.options.select !== undefined) {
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
