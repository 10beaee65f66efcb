import { sep } from 'node:path';
import { extensionOf } from '../core/paths.js';
import { toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import { formatsWithExtension, targetOf } from '../pipeline/detect.js';
import { Batch } from './batch.js';
import { handleInterrupts } from './commit.js';
import { Conversion } from './conversion.js';
import type { Flags } from './flags.js';
import { optionsOf } from './flags.js';
import { findInputs, type InputFile } from './inputs.js';
import { asUsage, UsageError } from './status.js';

/** The output is a folder if it is one, ends in a slash, or has no extension; or if there are many inputs. */
function namesOneFile({ output, to }: Flags, args: string[], files: InputFile[]): boolean {
  if (output === undefined || output.endsWith('/') || output.endsWith(sep) || statOf(output)?.isDirectory())
    return false;
  const isFormat = formatsWithExtension(output).length > 0;
  if (isFormat && files.length > 1) throw new UsageError('Several inputs need a folder as the output.');
  if (files.length !== 1) return false;
  const isOneNamed = args.length === 1 && files[0].isNamed;
  if (!isFormat && !(isOneNamed && extensionOf(output) !== '')) return false;
  if (!formatsWithExtension(output).some(({ kind }) => kind === 'wrapper')) asUsage(() => targetOf(output, to));
  return true;
}

export async function run(args: string[], flags: Flags): Promise<number> {
  const options = optionsOf(flags);
  const { files, faults } = await findInputs(args);
  const isOneFile = namesOneFile(flags, args, files);
  const batch = new Batch(flags);
  const conversion = new Conversion(flags, options, batch, isOneFile);
  handleInterrupts();
  for (const { input, diagnostic } of faults) batch.add(input, [diagnostic]);
  if (isOneFile) await conversion.toFile(files[0], toSourcePath(flags.output as string));
  else await conversion.toFolder(files);
  return batch.finish('converted');
}
