// Games address models by slot, and some by name. Both come back from the extras.
import { maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/names.js';
import type { Job } from '../../format.js';
import { GMA } from '../codes.js';
import { isNameKept, type ModelExtras } from '../extras.js';
import { storedNameOf } from '../names.js';
import type { GmaEntry, GmaModel } from '../types.js';

export interface BuiltModel {
  /** Of its node. */
  name: string;
  model: GmaModel;
  kept: ModelExtras;
}

/** A copy made in an editor has the extras of its original, which is the one whose name has changed least. */
function nameChange({ name, kept }: BuiltModel): number {
  return name === kept.name ? 0 : isNameKept(name, kept.name) ? 1 : 2;
}

/** Models that have a slot return to it. The others follow the last slot, so that empty ones stay empty. */
export function entriesOf(models: BuiltModel[], slotCount: number, job: Job): GmaEntry[] {
  const length = Math.max(
    slotCount,
    maxOf(models, ({ kept }) => (kept.slot ?? -1) + 1),
  );
  const entries: GmaEntry[] = Array.from({ length }, () => ({ name: '', model: null }));
  const names = new UniqueNames();
  for (const built of models.toSorted((a, b) => nameChange(a) - nameChange(b))) {
    const { model, kept } = built;
    const slot = kept.slot === undefined || entries[kept.slot].model ? entries.length : kept.slot;
    const isMoved = kept.slot !== undefined && slot !== kept.slot;
    if (isMoved)
      job.report.add(GMA.SLOT_TAKEN, `${quote(built.name)} went to slot ${slot}, since ${kept.slot} is taken.`);
    const keptName = !isMoved && isNameKept(built.name, kept.name) ? kept.name : undefined;
    const unique = names.take(keptName ?? (built.name || 'model'));
    const name = (keptName === undefined ? undefined : kept.storedName) ?? storedNameOf(keptName ?? unique, job);
    entries[slot] = { name, model, unknown0c: kept.unknown0c };
  }
  return entries;
}
