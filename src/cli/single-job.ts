import type { Options } from '../formats/table.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { type Outcome, outcomeOf } from '../node/task.js';
import { FileWriter } from '../node/write.js';
import { extract } from '../pipeline/extract.js';
import type { SourceOptions } from '../pipeline/open.js';
import { pack } from '../pipeline/pack.js';
import { Batch } from './batch.js';
import { commit, handleInterrupts } from './commit.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';

type Make = (input: string, output: string, options: Options & SourceOptions) => Promise<Outcome>;

/** Runs a command that makes files from one input, and returns its exit status. */
async function runSingleJob(
  make: Make,
  input: string,
  flags: Flags,
  { replaceFirst }: { replaceFirst: boolean },
): Promise<number> {
  const options = optionsOf(flags);
  handleInterrupts();
  const made = await outcomeOf(() =>
    make(toSourcePath(input), toSourcePath(flags.output ?? '.'), { ...options, files: diskFiles('.', options) }),
  );
  const { files, diagnostics } = await commit(
    made,
    new FileWriter({ force: flags.force, replaceFirst, inputs: [input] }),
  );
  const batch = new Batch(flags);
  batch.add(input, diagnostics, { outputs: files.map(({ path }) => path) });
  return batch.finish('done');
}

export function runExtract(archive: string, flags: Flags): Promise<number> {
  return runSingleJob(extract, archive, flags, { replaceFirst: false });
}

export function runPack(folder: string, flags: Flags): Promise<number> {
  return runSingleJob(pack, folder, flags, { replaceFirst: true });
}
