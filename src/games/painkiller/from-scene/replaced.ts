// The DAT or PKMDL that a write is about to replace.

import type { DocumentOptions } from '../../../core/context.js';
import { Reporter } from '../../../core/diagnostics.js';
import { recover } from '../../../core/recover.js';
import type { Job } from '../../../formats/format.js';
import type { Container } from '../../../formats/painkiller/document/container.js';
import { textOf } from '../../../formats/painkiller/document/fields.js';
import { refuseLoss, WITHOUT_MERGE } from '../../../formats/replace.js';

type Reader = (bytes: Uint8Array, options: DocumentOptions) => Container<{ kind: string }>;

/** No scene has the objects of an unknown class, so a file that is built from one would lose them. */
export async function refuseLostObjects(read: Reader, job: Job): Promise<void> {
  const bytes = await job.files.read(job.path);
  const replaced = bytes && recover(() => read(bytes, { limits: job.limits, report: new Reporter() }));
  const lost = replaced?.objects.flatMap(({ name, content }) => (content.kind === 'unknown' ? textOf(name) : []));
  refuseLoss(job, job.path, lost ?? [], 'object', WITHOUT_MERGE);
}
