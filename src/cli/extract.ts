import { extract } from '../pipeline/extract.js';
import type { Flags } from './flags.js';
import { runSingleJob } from './single-job.js';

export function run(archive: string, flags: Flags): Promise<number> {
  return runSingleJob(extract, archive, flags, { replaceFirst: false });
}
