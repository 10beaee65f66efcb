// A scene as a GMA. Games address models by slot, and some by name; both come back from the extras.

import { maxOf } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import type { OutputFile } from '../../../core/file-source.js';
import { UniqueNames } from '../../../core/names.js';
import { stemOf } from '../../../core/paths.js';
import { flattenScene } from '../../../scene/bake.js';
import { SCENE } from '../../../scene/codes.js';
import { createMaterial } from '../../../scene/create.js';
import { innerNodeOf } from '../../../scene/shear.js';
import { parentsOf, worldMatrices } from '../../../scene/traverse.js';
import type { Material, Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { Job, WrittenFiles } from '../../format.js';
import { GMA } from '../codes.js';
import type { ModelKind } from '../document/layout.js';
import { type TplDocument, writeTpl } from '../document/tpl.js';
import { isFilled } from '../document/tpl-decode.js';
import type { GmaEntry, GmaModel } from '../document/types.js';
import { writeGma } from '../document/write.js';
import { isNameKept, type ModelExtras, modelExtrasOf, type SceneExtras, sceneExtrasOf } from '../extras.js';
import { fileForGame, withGame } from '../game/lz.js';
import { storedNameOf } from '../game/names.js';
import { namedTpl, parseTpl, tplBeside, tplOutput, tplStemsFor } from '../game/tpl-search.js';
import type { GmaJob } from '../options.js';
import { type LayerPlan, type MaterialPlan, MaterialPlanner, sparePlans } from './materials.js';
import { had } from './meshes.js';
import { buildModel, type ModelSource } from './model.js';
import { oneBoneRig, rigOf, type SceneTree } from './skins.js';
import { placeTextures } from './textures.js';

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

function kindFor({ mesh, skin }: SceneNode, kept: ModelExtras, { options }: GmaJob): ModelKind {
  if (!mesh) return kept.kind ?? 'basic';
  if (options.gmaModel) return options.gmaModel;
  if (skin) return kept.kind === 'stitching' ? 'stitching' : 'skin';
  return kept.kind === 'effective' ? 'effective' : 'basic';
}

/** Every node with a mesh is a model, and so is one that was a model with no shapes. */
function modelSources(scene: Scene, job: GmaJob): ModelSource[] {
  const tree: SceneTree = { worlds: worldMatrices(scene), parents: parentsOf(scene) };
  const placed = new Map(flattenScene(scene, tree.worlds).map(({ node, primitives }) => [node, primitives]));
  const inner = new Set([...tree.worlds.keys()].map(innerNodeOf));
  return [...tree.worlds.keys()].flatMap((outer): ModelSource | [] => {
    const node = innerNodeOf(outer) ?? outer;
    const kept = modelExtrasOf(outer, job.report);
    if (inner.has(outer) || (!node.mesh && kept.slot === undefined)) return [];
    const name = outer.name || (node.mesh?.name ?? '');
    const kind = kindFor(node, kept, job);
    const { mesh, skin } = node;
    const primitives = (placed.get(node) ?? []).map(
      (primitive): Primitive => ({ ...primitive, influences: undefined }),
    );
    if (kind !== 'skin' && kind !== 'stitching') {
      if (skin) job.report.add(SCENE.FEATURE_DROPPED, `A ${kind} model cannot hold the skin of ${quote(name)}.`);
      return { name, kind, kept, primitives };
    }
    if (!skin || !mesh) return { name, kind, kept, ...oneBoneRig(primitives) };
    return {
      name,
      kind,
      kept,
      ...rigOf({ name, skin, primitives: mesh.primitives, kept }, kind === 'stitching', tree, job.report),
    };
  });
}

async function planMaterials(sources: ModelSource[], job: GmaJob): Promise<Map<Material | undefined, MaterialPlan>> {
  const planner = new MaterialPlanner(job);
  const plans = new Map<Material | undefined, MaterialPlan>();
  for (const { material } of sources.flatMap(({ primitives }) => primitives)) {
    if (!plans.has(material)) plans.set(material, await planner.plan(material ?? createMaterial('default')));
  }
  return plans;
}

/** The model's own stem; or that of the shared TPL that it came with, if the output lies beside that and would use it. */
async function tplStemFor(kept: SceneExtras, job: GmaJob): Promise<string> {
  for (const stem of await tplStemsFor(job)) {
    if (await tplBeside(job, stem)) return stem.toLowerCase() === kept.tpl?.toLowerCase() ? stem : stemOf(job.path);
  }
  return stemOf(job.path);
}

/** Sets each layer's slot, and gives the TPL if there is one to write. */
async function writeTextures(layers: LayerPlan[], kept: SceneExtras, job: GmaJob): Promise<OutputFile[]> {
  const stem = await tplStemFor(kept, job);
  const file = (await namedTpl(job)) ?? (await tplBeside(job, stem));
  const blank: TplDocument = { platform: kept.littleEndian ? 'xbox' : 'gamecube', entries: [] };
  const tpl = await placeTextures(layers, file ? parseTpl(file, job) : blank, kept, job);
  // An empty TPL would only stand in the way of the one that a textured model came without.
  if (layers.length > 0 && !tpl.entries.some(isFilled)) return [];
  return tplOutput(job, stem, writeTpl(tpl), file?.variant);
}

export async function sceneToGma(scene: Scene, container: 'gma' | 'gml', given: GmaJob): Promise<WrittenFiles> {
  const kept = sceneExtrasOf(scene, given.report);
  const job = await withGame(given, kept.lz);
  const sources = modelSources(scene, job);
  const plans = await planMaterials(sources, job);
  const spares = sources.flatMap((source) => sparePlans(source.kept));
  const textures = await writeTextures([...[...plans.values()].flatMap(({ layers }) => layers), ...spares], kept, job);
  const planOf = ({ material }: Primitive): MaterialPlan => plans.get(material) as MaterialPlan;
  const models = sources.map((source) => ({ ...source, model: buildModel(source, planOf, job) }));
  const entries = entriesOf(models, kept.slots ?? 0, job);
  const bytes = writeGma(
    { container, byteOrder: kept.littleEndian ? 'little' : 'big', entries, unknown0c: kept.unknown0c },
    job,
  );
  // Only a shape that had tangents in the game gets them back.
  const stored = new Set(
    [...plans.values()].filter((plan) => had(plan, 'normalFrame')).map(({ material }) => material),
  );
  return [{ ...fileForGame(job, bytes), stored }, ...textures];
}
