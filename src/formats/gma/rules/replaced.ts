// The GMA that a write is about to replace.

import { aboutFile, listSome, plural, quote, Reporter } from '../../../core/diagnostics.js';
import { describePath } from '../../../core/files/file-source.js';
import { fileNameOf } from '../../../core/files/paths.js';
import { recover } from '../../../core/recover.js';
import { refuseLoss } from '../../replace.js';
import { GMA } from '../codes.js';
import { readLz } from '../document/lz.js';
import { readGma } from '../document/read.js';
import type { GmaDocument } from '../document/types.js';
import type { FormerModel } from '../extras.js';
import type { GmaJob } from '../options.js';
import type { NamedModel } from './names.js';

const MOST_NAMED = 200;

/** A file that is no sound GMA counts as none, unless its models are to be kept. */
export async function readReplaced(job: GmaJob, isKept: boolean): Promise<GmaDocument | undefined> {
  const path = job.path + job.wrapperExtension;
  const bytes = await job.files.read(path);
  if (!bytes?.length) return undefined;
  const quiet = { limits: job.limits, report: new Reporter() };
  const read = (): GmaDocument =>
    aboutFile(describePath(job.files, path), () =>
      readGma(job.wrapperExtension ? readLz(bytes, quiet).content : bytes, quiet),
    );
  return isKept ? read() : recover(read);
}

/** `sources` are the models that the scene came from. Only those may go without `force`: the user has deleted them. */
export function reportRemoved(models: NamedModel[], job: GmaJob, sources: FormerModel[] = []): void {
  const { path, wrapperExtension, report } = job;
  const known = new Set(sources.map(({ slot, name }) => `${slot} ${name}`));
  const unknown = models.flatMap(({ slot, name }) => (known.has(`${slot} ${name}`) ? [] : name));
  refuseLoss(job, path + wrapperExtension, unknown);
  const subjects = models.map(({ name }) => name);
  const lost = `${plural(models.length, 'model')}: ${listSome(subjects.map(quote), MOST_NAMED)}`;
  if (models.length > 0)
    report.add(GMA.MODELS_REMOVED, `${quote(fileNameOf(path + wrapperExtension))} loses ${lost}.`, { subjects });
}
