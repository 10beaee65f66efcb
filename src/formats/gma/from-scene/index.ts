// A scene as a GMA: all of the file, or some models among those that it has.

import { maxOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { createMaterial } from '../../../scene/create.js';
import type { Material, Primitive, Scene } from '../../../scene/types.js';
import type { WrittenFiles } from '../../format.js';
import { GMA } from '../codes.js';
import { isCommon } from '../document/layout.js';
import { type TplDocument, writeTpl } from '../document/tpl.js';
import { isFilled } from '../document/tpl-decode.js';
import type { GmaDocument, GmaEntry, GmaModel } from '../document/types.js';
import { writeGma } from '../document/write.js';
import { type SceneExtras, sceneExtrasOf } from '../extras.js';
import type { GmaJob } from '../options.js';
import { withFzeroPools } from '../rules/fzero-pools.js';
import { fileForGame, withGame } from '../rules/lz.js';
import { type NamedModel, namedModels, withNames } from '../rules/names.js';
import { readReplaced, reportRemoved } from '../rules/replaced.js';
import { namedTpl, parseTpl, tplBeside, tplOutput, tplStemsFor } from '../rules/tpl-search.js';
import { type MaterialPlan, MaterialPlanner, sparePlans } from './materials.js';
import { had } from './meshes.js';
import { buildModel, type ModelSource } from './model.js';
import { formerOf, giveSlots, type SlottedModel } from './slots.js';
import { SceneModels } from './sources.js';
import { placeTextures, type SlotsInUse } from './textures.js';

type BuiltModel = SlottedModel & { model: GmaModel };

async function planMaterials(sources: ModelSource[], job: GmaJob): Promise<Map<Material | undefined, MaterialPlan>> {
  const planner = new MaterialPlanner(job);
  const plans = new Map<Material | undefined, MaterialPlan>();
  for (const { material } of sources.flatMap(({ primitives }) => primitives)) {
    if (!plans.has(material)) plans.set(material, await planner.plan(material ?? createMaterial('default')));
  }
  return plans;
}

/** The model's own stem; or that of a shared TPL beside the output, if the scene came with it or joins models that use it. */
async function tplStemFor(kept: SceneExtras, isMerge: boolean, job: GmaJob): Promise<string> {
  for await (const stem of tplStemsFor(job)) {
    if (!(await tplBeside(job, stem))) continue;
    return isMerge || stem.toLowerCase() === kept.tpl?.toLowerCase() ? stem : stemOf(job.path);
  }
  return stemOf(job.path);
}

function slotsInUse(before: NamedModel[], models: SlottedModel[]): SlotsInUse {
  const replaced = new Set(models.map(({ slot }) => slot));
  const texturesOf = (isReplaced: boolean): Set<number> =>
    new Set(
      before
        .filter(({ slot }) => replaced.has(slot) === isReplaced)
        .flatMap(({ model }) => model.layers.flatMap((layer) => (isCommon(layer) ? [] : layer.texture))),
    );
  return { byOthers: texturesOf(false), byReplaced: texturesOf(true) };
}

/** Whether a new model lacks matrices that the game's animations of the old one rely on. */
function losesMatrices({ model, kept }: BuiltModel, { matrices }: GmaModel): boolean {
  return kept.bones.length > 0
    ? model.matrices.length < matrices.length
    : matrices.length > 0 && String(model.matrices) !== String(matrices);
}

function reportLost(before: NamedModel[], models: BuiltModel[], { isMerge, kept }: GmaTarget, job: GmaJob): void {
  const bySlot = new Map(models.map((built) => [built.slot, built]));
  const names = new Set(models.map(({ storedName }) => storedName));
  const removed: NamedModel[] = [];
  for (const old of before) {
    const successor = bySlot.get(old.slot);
    const isInherited = successor && (successor.storedName === old.entry.name || successor.kept.name === old.name);
    if (!isInherited && !isMerge && !names.has(old.entry.name)) removed.push(old);
    if (isInherited && losesMatrices(successor, old.model)) {
      const counts = `${plural(successor.model.matrices.length, 'matrix', 'matrices')} in place of its ${old.model.matrices.length}`;
      job.report.add(GMA.MATRICES_REPLACED, `${quote(old.name)} gets ${counts}.`);
    }
  }
  reportRemoved(removed, job, kept.models);
}

function entriesOf(models: BuiltModel[], staying: GmaEntry[], slotCount: number): GmaEntry[] {
  const length = Math.max(
    slotCount,
    maxOf(models, ({ slot }) => slot + 1),
  );
  const entries = Array.from({ length }, (_, slot): GmaEntry => staying[slot] ?? { name: '', model: null });
  for (const { slot, storedName, model, kept } of models)
    entries[slot] = { name: storedName, model, unknown0c: kept.unknown0c ?? staying[slot]?.unknown0c };
  return entries;
}

/** A material in this list means that its tangents were written, and a base texture that its alpha was. */
function storedOf(plan: MaterialPlan): object[] {
  const { material, layers, isKept } = plan;
  const base = isKept || layers.some(({ isCut }) => isCut) ? material.textures.baseColor : undefined;
  return [...(had(plan, 'normalFrame') ? [material] : []), ...(base ? [base] : [])];
}

/** The GMA and the TPL that a scene is written into. */
export interface GmaTarget {
  kept: SceneExtras;
  replaced?: GmaDocument;
  /** The models of `replaced` stay, but for those that the scene has too. */
  isMerge: boolean;
  tpl?: TplDocument;
  /** The header of an .lz does not tell the two Monkey Balls apart, so this is never taken from there. */
  namedGame: GmaJob['options']['game'];
  /** A game's own changes to how a material is stored. */
  adjust?(plan: MaterialPlan): void;
}

export interface BuiltGma {
  document: GmaDocument;
  /** Undefined when there is none to write. */
  tpl?: TplDocument;
  models: BuiltModel[];
  stored: Set<object>;
}

export async function buildGma(
  scene: Scene,
  container: 'gma' | 'gml',
  target: GmaTarget,
  job: GmaJob,
): Promise<BuiltGma> {
  const { kept, replaced, isMerge } = target;
  const base = isMerge ? replaced : undefined;
  const before = replaced ? namedModels(replaced, job) : [];
  const slotCount = base?.entries.length ?? kept.slots ?? 0;
  const formers = [...before.map(formerOf), ...(isMerge ? [] : (kept.models ?? []))];
  const sceneModels = new SceneModels(scene, { ...job, options: { ...job.options, game: target.namedGame } });
  const slotted = giveSlots(sceneModels.candidates, { formers, slotCount, isMerge }, job);
  const sources = slotted.map((model) => sceneModels.sourceOf(model));

  const plans = await planMaterials(sources, job);
  for (const plan of plans.values()) target.adjust?.(plan);
  const layers = [
    ...[...plans.values()].flatMap((plan) => plan.layers),
    ...slotted.flatMap((each) => sparePlans(each.kept)),
  ];
  const littleEndian = base ? base.byteOrder === 'little' : kept.littleEndian;
  const existing = target.tpl ?? { platform: littleEndian ? 'xbox' : 'gamecube', entries: [] };
  const tpl = await placeTextures(layers, existing, base ? {} : kept, job, base && slotsInUse(before, slotted));
  const planOf = ({ material }: Primitive): MaterialPlan => plans.get(material) as MaterialPlan;
  const models = slotted.map((model, i) => ({ ...model, model: buildModel(sources[i], planOf, job) }));
  return {
    document: {
      ...(base?.container === container ? base : { unknown0c: kept.unknown0c }),
      container,
      byteOrder: littleEndian ? 'little' : 'big',
      entries: entriesOf(models, base ? withNames(base, job) : [], slotCount),
    },
    // An empty TPL would only stand in the way of the one that a textured model came without.
    tpl: (layers.length > 0 || base) && !tpl.entries.some(isFilled) ? undefined : tpl,
    models,
    stored: new Set([...[...plans.values()].flatMap(storedOf), ...models.map(({ node }) => node)]),
  };
}

export async function sceneToGma(scene: Scene, container: 'gma' | 'gml', given: GmaJob): Promise<WrittenFiles> {
  const { options, report } = given;
  const kept = sceneExtrasOf(scene, report);
  const wantsMerge = Boolean(options.merge || kept.partial);
  const replaced = await readReplaced(given, wantsMerge);
  const isMerge = wantsMerge && replaced !== undefined;
  const job = await withGame(given, isMerge ? undefined : kept.lz);
  const stem = await tplStemFor(kept, isMerge, job);
  const file = (await namedTpl(job)) ?? (await tplBeside(job, stem));
  const target = { kept, replaced, isMerge, tpl: file && parseTpl(file, job), namedGame: options.game };
  const { document, tpl, models, stored } = await buildGma(scene, container, target, job);
  reportLost(replaced ? namedModels(replaced, job) : [], models, target, job);

  const bytes = writeGma(options.game === 'fzero' ? withFzeroPools(document, report) : document, job);
  const textures = tpl ? await tplOutput(job, stem, writeTpl(tpl), file?.variant) : [];
  // Whoever asks for a merge asks for the TPL to change, and it then loses nothing that other models show.
  const attached = isMerge && options.merge && !options.tpl;
  return [{ ...fileForGame(job, bytes), stored }, ...textures.map((each) => (attached ? { ...each, attached } : each))];
}
