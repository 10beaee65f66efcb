import { diskFiles, toSourcePath } from '../node/disk.js';
import { FileWriter } from '../node/write.js';
import { pack } from '../pipeline/pack.js';
import type { SaveResult } from '../pipeline/save.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { commit } from './commit.js';
import { optionsOf } from './flags.js';

export async function run(folder: string, flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const output = toSourcePath(flags.output as string);
  const make = (): Promise<SaveResult> =>
    pack(toSourcePath(folder), output, {
      ...options,
      force: flags.force,
      files: diskFiles('.', options),
      streams: true,
    });
  const writer = new FileWriter({ force: flags.force });
  const { files, replaced, diagnostics } = await commit(make, writer, { output, replaceFirst: true });
  const batch = new Batch(flags);
  batch.add(folder, diagnostics, { outputs: files.map(({ path }) => path), replaced });
  return batch.finish('done');
}
