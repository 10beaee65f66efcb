// The GMA that a write is about to replace.
import { aboutFile, plural, quote, RelicmeshError, Reporter } from '../../../core/diagnostics.js';
import { describePath } from '../../../core/files/file-source.js';
import { fileNameOf } from '../../../core/files/paths.js';
import { GMA } from '../codes.js';
import { readLz } from '../document/lz.js';
import { readGma } from '../document/read.js';
import type { GmaDocument } from '../document/types.js';
import type { GmaJob } from '../options.js';
import type { NamedModel } from './names.js';

const MOST_NAMED = 200;

/** A file that is no sound GMA counts as none, unless its models are to be kept. */
export async function readReplaced(job: GmaJob, isKept: boolean): Promise<GmaDocument | undefined> {
  const path = job.path + job.wrapperExtension;
  const bytes = await job.files.read(path);
  if (!bytes?.length) return undefined;
  const quiet = { limits: job.limits, report: new Reporter() };
  try {
    return aboutFile(describePath(job.files, path), () =>
      readGma(job.wrapperExtension ? readLz(bytes, quiet).content : bytes, quiet),
    );
  } catch (error) {
    if (isKept || !(error instanceof RelicmeshError)) throw error;
    return undefined;
  }
}

export function reportRemoved(models: NamedModel[], { path, wrapperExtension, report }: GmaJob): void {
  const names = models.slice(0, MOST_NAMED).map(({ name }) => quote(name));
  const more = models.length > MOST_NAMED ? ' and more' : '';
  const file = quote(fileNameOf(path + wrapperExtension));
  if (models.length > 0)
    report.add(GMA.MODELS_REMOVED, `${file} loses ${plural(models.length, 'model')}: ${names.join(', ')}${more}.`);
}
