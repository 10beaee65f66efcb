// Games address models by slot, and some by name. Both come back from the extras.
import { maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/names.js';
import { decodeLatin1, encodeText } from '../../../core/text.js';
import type { Job } from '../../format.js';
import { GMA } from '../codes.js';
import { isNameKept, type ModelExtras } from '../extras.js';
import { textOfName } from '../names.js';
import type { GmaEntry, GmaModel } from '../types.js';

export interface BuiltModel {
  /** Of its node. */
  name: string;
  model: GmaModel;
  kept: ModelExtras;
}

const LONGEST_NAME = 200;

/** Equal names were told apart with "_2" on the way out. */
function hasKeptName({ name, kept }: BuiltModel, job: Job): boolean {
  const given = kept.name && textOfName(kept.name, job);
  return isNameKept(name, given) || isNameKept(name.replace(/_\d+$/, ''), given);
}

/** Models that have a slot return to it. The others follow the last slot, so that empty ones stay empty. */
export function entriesOf(models: BuiltModel[], slotCount: number, job: Job): GmaEntry[] {
  const length = Math.max(
    slotCount,
    maxOf(models, ({ kept }) => (kept.slot ?? -1) + 1),
  );
  const entries: GmaEntry[] = Array.from({ length }, () => ({ name: '', model: null }));
  const names = new UniqueNames();
  const newName = ({ name }: BuiltModel): string => {
    const text = names.take(name.replaceAll('\0', '_').slice(0, LONGEST_NAME) || 'model');
    return decodeLatin1(encodeText(text, job.options.textEncoding, job.report));
  };

  // A copy made in an editor has the extras of its original, which is the one whose name is untouched.
  const rank = (built: BuiltModel): number => (built.name === built.kept.name ? 0 : hasKeptName(built, job) ? 1 : 2);
  for (const built of models.toSorted((a, b) => rank(a) - rank(b))) {
    const { model, kept } = built;
    const slot = kept.slot === undefined || entries[kept.slot].model ? entries.length : kept.slot;
    const isMoved = kept.slot !== undefined && slot !== kept.slot;
    if (isMoved)
      job.report.add(GMA.SLOT_TAKEN, `${quote(built.name)} went to slot ${slot}, since ${kept.slot} is taken.`);
    const keptName = !isMoved && hasKeptName(built, job) ? kept.name : undefined;
    if (keptName) names.take(keptName);
    entries[slot] = { name: keptName ?? newName(built), model, unknown0c: kept.unknown0c };
  }
  return entries;
}
