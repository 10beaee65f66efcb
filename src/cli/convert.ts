import { sep } from 'node:path';
import { extensionOf } from '../core/files/paths.js';
import { toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import { formatsWithExtension, targetOf } from '../pipeline/detect.js';
import { type InputFile, isNamed } from '../run/inputs.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { guardedTarget } from './commit.js';
import { optionsOf } from './flags.js';
import { findInputs } from './inputs.js';
import { reportRun } from './run.js';
import { asUsage, UsageError } from './status.js';

/** The output is a folder if it is one, ends in a slash, or has no extension; or if there are many inputs. */
function namesOneFile({ output, to }: CommandFlags, args: string[], files: InputFile[]): boolean {
  if (output === undefined || output.endsWith('/') || output.endsWith(sep) || statOf(output)?.isDirectory())
    return false;
  const isFormat = formatsWithExtension(output).length > 0;
  if (isFormat && files.length > 1) throw new UsageError('Several inputs need a folder as the output.');
  if (files.length !== 1) return false;
  const isOneNamed = args.length === 1 && isNamed(files[0]);
  if (!isFormat && !(isOneNamed && extensionOf(output) !== '')) return false;
  if (!formatsWithExtension(output).some(({ kind }) => kind === 'wrapper')) asUsage(() => targetOf(output, to));
  return true;
}

export async function run(args: string[], flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const inputs = await findInputs(args);
  const { to, force } = flags;
  const isFile = namesOneFile(flags, args, inputs.files);
  if (!isFile) asUsage(() => targetOf('', to ?? 'glb'));
  const output = flags.output === undefined ? undefined : toSourcePath(flags.output);
  const batch = new Batch(flags);
  await reportRun(inputs, options, flags, batch, (opened, report) =>
    opened.convert({ ...report, target: guardedTarget(), output, isFile, to, force }),
  );
  return batch.finish('converted');
}
