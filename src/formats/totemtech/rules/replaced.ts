// The archive that a write is about to replace.

import { Reporter } from '../../../core/diagnostics.js';
import { recover } from '../../../core/recover.js';
import type { Job } from '../../format.js';
import { refuseLoss } from '../../replace.js';
import { byteOrderOfPath, resourcesOf } from '../document/container.js';
import { readArchive } from '../document/read.js';
import type { DgcDocument, Resource } from '../document/types.js';
import { type Library, openLibrary } from './library.js';

const ADVICE = 'Give another output, or --force to lose them. To change a level, use relicmesh extract and pack.';

/** A file that is no sound archive counts as none. */
async function openReplaced(job: Job): Promise<Library | undefined> {
  const bytes = await job.files.read(job.path);
  const quiet = { ...job, options: { ...job.options, with: undefined }, report: new Reporter() };
  return bytes && recover(async () => openLibrary(readArchive(bytes, byteOrderOfPath(job.path), quiet), quiet));
}

/** Refuses to write `document` over an archive that has other resources, of those that `atRisk` picks. */
export async function refuseLostResources(
  document: DgcDocument,
  job: Job,
  atRisk: (replaced: Library) => Resource[] = ({ own }) => own,
): Promise<void> {
  const replaced = job.options.force ? undefined : await openReplaced(job);
  if (!replaced) return;
  const written = new Set(resourcesOf(document).map(({ id }) => id));
  const lost = atRisk(replaced).flatMap(({ id }) => (written.has(id) ? [] : replaced.names.nameOf(id)));
  refuseLoss(job, job.path, lost, 'resource', { advice: ADVICE, options: ['force'] });
}
