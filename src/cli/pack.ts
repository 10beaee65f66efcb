import { pack } from '../pipeline/pack.js';
import type { Flags } from './flags.js';
import { runSingleJob } from './single-job.js';

export function run(folder: string, flags: Flags): Promise<number> {
  return runSingleJob(pack, folder, flags, { replaceFirst: true });
}
