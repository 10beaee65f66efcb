import { quote } from '../../core/diagnostics.js';
import type { OutputFile } from '../../core/file-source.js';
import { stemOf } from '../../core/paths.js';
import { flattenScene } from '../../scene/bake.js';
import { SCENE } from '../../scene/codes.js';
import { createMaterial } from '../../scene/create.js';
import { innerNodeOf } from '../../scene/shear.js';
import { parentsOf, worldMatrices } from '../../scene/traverse.js';
import type { Material, Primitive, Scene, SceneNode } from '../../scene/types.js';
import type { WrittenFiles } from '../format.js';
import { namedTpl, parseTpl, tplBeside, tplOutput, tplStemsFor } from './companion.js';
import { type ModelExtras, modelExtrasOf, type SceneExtras, sceneExtrasOf } from './extras.js';
import { oneBoneRig, rigOf, type SceneTree } from './from/bones.js';
import { type LayerPlan, type MaterialPlan, MaterialPlanner, sparePlans } from './from/materials.js';
import { buildModel, type ModelSource } from './from/model.js';
import { entriesOf } from './from/slots.js';
import { placeTextures } from './from/textures.js';
import type { ModelKind } from './layout.js';
import { fileForGame, withGame } from './lz/codec.js';
import type { GmaJob } from './options.js';
import { isFilled } from './tpl/decode.js';
import type { TplDocument } from './tpl/types.js';
import { writeTpl } from './tpl/write.js';
import { writeGma } from './write.js';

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
    const [name, kind] = [outer.name || (node.mesh?.name ?? ''), kindFor(node, kept, job)];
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
  return [fileForGame(job, bytes), ...textures];
}
