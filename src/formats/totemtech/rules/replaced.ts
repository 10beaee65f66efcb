// The archive that a write is about to replace.

import { Reporter } from '../../../core/diagnostics.js';
import { recover } from '../../../core/recover.js';
import type { Job } from '../../format.js';
import { refuseLoss } from '../../replace.js';
import { byteOrderOfPath, resourcesOf } from '../document/container.js';
import { readArchive } from '../document/read.js';
import type { DgcDocument, Resource } from '../document/types.js';
import { type Library, openLibrary } from './library.js';

const ADVICE = "Give --merge to replace only the LOD of the scene's name, another output, or --force to lose them.";

/** A file that is no sound archive counts as none. */
export async function readReplaced(job: Job): Promise<DgcDocument | undefined> {
  const bytes = await job.files.read(job.path);
  return bytes && recover(() => readArchive(bytes, byteOrderOfPath(job.path), { ...job, report: new Reporter() }));
}

async function openReplaced(job: Job): Promise<Library | undefined> {
  const document = await readReplaced(job);
  const quiet = { ...job, options: { ...job.options, with: undefined }, report: new Reporter() };
  return document && recover(() => openLibrary(document, quiet));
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
  refuseLoss(job, job.path, lost, 'resource', { advice: ADVICE, options: ['merge', 'force'] });
}
