// A document's names are one character a byte. A Scene's are text.
import { UniqueNames } from '../../core/names.js';
import { stemOf } from '../../core/paths.js';
import { decodeText, encodeLatin1, guessEncoding } from '../../core/text.js';
import type { Job } from '../format.js';
import type { GmaDocument, GmaEntry, GmaModel } from './types.js';

export interface NamedModel {
  /** Unlike any other in the file. */
  name: string;
  slot: number;
  entry: GmaEntry;
  model: GmaModel;
}

export function textOfName(stored: string, { options }: Job): string {
  const bytes = encodeLatin1(stored);
  return decodeText(bytes, options.textEncoding ?? guessEncoding([bytes]));
}

export function namedModels({ container, entries }: GmaDocument, job: Job): NamedModel[] {
  const names = new UniqueNames();
  return entries.flatMap((entry, slot) => {
    if (!entry.model) return [];
    const fallback = container === 'gcmf' ? stemOf(job.path) : `model_${slot}`;
    return { name: names.take(textOfName(entry.name, job) || fallback), slot, entry, model: entry.model };
  });
}
