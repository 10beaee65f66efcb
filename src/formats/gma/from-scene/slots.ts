// Games address models by slot, and some by name. This settles both for each model of a scene.
import { groupBy, maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/text/names.js';
import { weightedJoints } from '../../../scene/animation/rig.js';
import type { SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { GMA } from '../codes.js';
import { kindOf } from '../document/layout.js';
import { type FormerModel, isNameKept, type ModelExtras } from '../extras.js';
import { boneName, fixedJointName, type NamedModel, storedNameOf } from '../rules/names.js';

/** A node that becomes a model. */
export interface Candidate {
  name: string;
  node: SceneNode;
  kept: ModelExtras;
}

export interface SlottedModel extends Candidate {
  slot: number;
  storedName: string;
}

export interface SlotPlan {
  /** The models that the file has, and then those that the scene remembers. */
  formers: FormerModel[];
  /** New models follow this many slots, so that empty ones stay empty. */
  slotCount: number;
  /** The formers stay unless they are replaced, so a slot is not to be had by its number alone. */
  isMerge: boolean;
}

/** What the extras would say of a model that is in a file. */
export function formerOf({ name, slot, entry, model }: NamedModel): FormerModel {
  return {
    slot,
    name,
    storedName: entry.name,
    kind: kindOf(model),
    fixed: fixedJointName(name),
    bones: model.matrices.map((matrix, bone) => ({ name: boneName(name, bone), matrix: [...matrix] })),
  };
}

/** A copy made in an editor has the extras of its original, which is the one whose name has changed least. */
function nameChange({ name, kept }: Candidate): number {
  return name === kept.name ? 0 : isNameKept(name, kept.name) ? 1 : 2;
}

/** A mesh that was made anew has no extras, but its joints still tell whose skeleton it is weighted to. */
function withFormerBones({ node: { mesh, skin }, kept }: Candidate, formers: FormerModel[]): ModelExtras {
  if (!mesh || !skin || kept.bones.length > 0) return kept;
  const names = weightedJoints(mesh.primitives).map((joint) => skin.joints[joint].name);
  const owner = formers.find(({ bones = [] }) => bones.some((bone) => names.includes(bone.name)));
  return owner ? { ...kept, kind: owner.kind, bones: owner.bones ?? [], fixed: owner.fixed } : kept;
}

class SlotTable {
  readonly #placed = new Map<Candidate, SlottedModel>();
  readonly #taken = new Set<number>();
  readonly #names = new UniqueNames();
  readonly #formersBySlot: Map<number, FormerModel[]>;

  constructor(
    private readonly plan: SlotPlan,
    private readonly job: Job,
  ) {
    this.#formersBySlot = groupBy(plan.formers, ({ slot }) => slot);
  }

  fill(candidates: Candidate[]): SlottedModel[] {
    const { formers, slotCount, isMerge } = this.plan;
    const waiting = (): Candidate[] =>
      candidates.filter((candidate) => !this.#placed.has(candidate)).sort((a, b) => nameChange(a) - nameChange(b));
    for (const candidate of waiting()) this.#byNumber(candidate, false);
    const byName = groupBy(formers, ({ name }) => name);
    for (const candidate of waiting()) this.#byName(candidate, byName.get(candidate.name) ?? []);
    for (const candidate of waiting()) {
      const namesakes = formers.filter(({ name }) => isNameKept(candidate.name, name));
      // Among models that stay, "tree.001" is more likely a second tree than a new first one.
      if (!isMerge || isNameKept(candidate.name, candidate.kept.name)) this.#byName(candidate, namesakes);
    }
    for (const candidate of waiting()) this.#byNumber(candidate, true);

    for (const { slot, name } of isMerge ? formers : []) if (!this.#taken.has(slot)) this.#names.take(name);
    let next = Math.max(
      slotCount,
      maxOf(this.#taken, (slot) => slot + 1),
    );
    for (const candidate of waiting()) {
      const { name, kept } = candidate;
      if (kept.slot !== undefined)
        this.job.report.add(GMA.SLOT_TAKEN, `${quote(name)} went to slot ${next}, since ${kept.slot} is taken.`);
      this.#place(candidate, next++, {});
    }
    return candidates.map((candidate) => this.#placed.get(candidate) as SlottedModel);
  }

  /** In a merge the slot must hold this very model, or with `mayBeEmpty` none. */
  #byNumber(candidate: Candidate, mayBeEmpty: boolean): void {
    const { name, kept } = candidate;
    if (kept.slot === undefined || this.#taken.has(kept.slot)) return;
    const holder = this.#formersBySlot.get(kept.slot)?.[0];
    const isOwn = holder ? holder.name === kept.name || holder.name === name : mayBeEmpty;
    if (isOwn || !this.plan.isMerge) this.#place(candidate, kept.slot, isNameKept(name, kept.name) ? kept : {});
  }

  #byName(candidate: Candidate, namesakes: FormerModel[]): void {
    const former = namesakes.find(({ slot }) => !this.#taken.has(slot));
    if (!former) return;
    const kept = { ...candidate.kept, kind: candidate.kept.kind ?? former.kind };
    this.#place(candidate, former.slot, former, kept);
  }

  #place(
    candidate: Candidate,
    slot: number,
    given: Pick<ModelExtras, 'name' | 'storedName'>,
    kept = candidate.kept,
  ): void {
    const unique = this.#names.take(given.name ?? (candidate.name || 'model'));
    const storedName = given.storedName ?? storedNameOf(given.name ?? unique, this.job);
    this.#taken.add(slot);
    this.#placed.set(candidate, {
      ...candidate,
      slot,
      storedName,
      kept: withFormerBones({ ...candidate, kept }, this.plan.formers),
    });
  }
}

/** Each returns to its slot; one without takes that of the model whose name it has; the others follow the last slot. */
export function giveSlots(candidates: Candidate[], plan: SlotPlan, job: Job): SlottedModel[] {
  return new SlotTable(plan, job).fill(candidates);
}
