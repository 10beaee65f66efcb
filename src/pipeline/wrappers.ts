import { Reporter } from '../core/diagnostics.js';
import type { OutputFile } from '../core/files/file-source.js';
import { attempt } from '../core/recover.js';
import type { Job, WrapperFormat } from '../formats/format.js';

/** Packers differ, so a wrapper keeps the bytes of the file that it replaces if both hold the same. */
export async function keepWrapper(file: OutputFile, wrapper: WrapperFormat | undefined, job: Job): Promise<OutputFile> {
  const replaced = wrapper && (await job.files.read(file.path));
  if (!wrapper || !replaced) return file;
  const codec = await wrapper.load();
  const quiet: Job = { ...job, report: new Reporter(), trace: undefined };
  const isSame = attempt(() => codec.holdsSame?.(codec.read(replaced, quiet), codec.read(file.bytes, quiet)));
  return isSame ? { ...file, bytes: replaced } : file;
}
