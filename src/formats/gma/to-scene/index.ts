import { getOrCreate } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import type { Mat4 } from '../../../core/math/matrix.js';
import { createNode, createScene } from '../../../scene/create.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { GMA } from '../codes.js';
import { kindOf, MODEL_FLAG, NO_LAYER, rowsOf, shapesOf } from '../document/layout.js';
import type { GmaDocument, GmaLayer, GmaModel, GmaShape } from '../document/types.js';
import { type FormerModel, type ModelExtras, type SceneExtras, storeModelExtras } from '../extras.js';
import { variantAt } from '../rules/lz.js';
import { type NamedModel, namedModels, selectModels } from '../rules/names.js';
import type { TplSearch } from '../rules/tpl-search.js';
import { ShapeMaterials } from './materials.js';
import { primitivesOfShapes } from './meshes.js';
import { bindMatricesOf, buildSkeleton } from './skeleton.js';
import { TextureBank } from './textures.js';

/** What a model draws. Slots that share a model share this. */
interface Drawing extends Pick<SceneNode, 'mesh' | 'skin'> {
  skeleton?: SceneNode;
  extras: ModelExtras;
}

class ModelConverter {
  /** Of the models so far. */
  readonly formers: FormerModel[] = [];
  readonly #materials: ShapeMaterials;
  readonly #drawings = new Map<GmaModel, Drawing>();

  constructor(
    private readonly bank: TextureBank,
    private readonly job: Job,
  ) {
    this.#materials = new ShapeMaterials(bank, job.report);
  }

  /** The model's node, and beside it the root of its joints: glTF wants a skinned mesh at the top. */
  nodesOf(named: NamedModel): SceneNode[] {
    const { name, slot, entry, model } = named;
    const isFirstUse = !this.#drawings.has(model);
    const { mesh, skin, skeleton, extras: shared } = getOrCreate(this.#drawings, model, () => this.#draw(named));
    const own = {
      slot,
      name,
      storedName: entry.name === name ? undefined : entry.name,
      unknown0c: entry.unknown0c || undefined,
    };
    const extras = storeModelExtras({ ...own, ...shared, ...(!isFirstUse && { bones: [], spareLayers: [] }) });
    const skeletal = skeleton && isFirstUse && { kind: shared.kind, fixed: shared.fixed, bones: shared.bones };
    this.formers.push({ slot, name, storedName: own.storedName, ...skeletal });
    return [createNode(name, { mesh, skin, extras }), ...(skeleton && isFirstUse ? [skeleton] : [])];
  }

  #draw(named: NamedModel): Drawing {
    const { name, model } = named;
    const { report } = this.job;
    const kind = kindOf(model);
    const matrices = kind === 'skin' || kind === 'stitching' ? bindMatricesOf(model, name, report) : undefined;
    const usedLayers = new Set<GmaLayer>();
    const primitives = this.#primitives(named, matrices, usedLayers);
    const extras: ModelExtras = {
      kind,
      sixteenBit: (Boolean(model.flags & MODEL_FLAG.SIXTEEN_BIT) && model.pool?.layout !== 'short') || undefined,
      statesOffsets: (kind === 'effective' && model.pool?.weights !== null) || undefined,
      bones: [],
      spareLayers: model.layers.filter((layer) => !usedLayers.has(layer)).map((layer) => this.bank.keep(layer)),
    };
    const mesh = primitives.length > 0 ? { name, primitives } : undefined;
    if (!matrices || !mesh) {
      if (model.matrices.length > 0) report.add(GMA.DATA_IGNORED, `${quote(name)} has matrices that move nothing.`);
      return { mesh, extras };
    }
    const boneCount = model.matrices.length;
    const hasFixedJoint =
      boneCount === 0 || primitives.some(({ influences }) => influences?.joints.includes(boneCount));
    const { root, skin } = buildSkeleton(named, matrices, hasFixedJoint, report);
    const bones = model.matrices.map((_, bone) => ({
      name: skin.joints[bone].name,
      matrix: [...rowsOf(matrices[bone])],
    }));
    return { mesh, skin, skeleton: root, extras: { ...extras, fixed: skin.joints.at(boneCount)?.name, bones } };
  }

  #primitives({ name, model }: NamedModel, matrices: Mat4[] | undefined, usedLayers: Set<GmaLayer>): Primitive[] {
    const { job } = this;
    const geometry = primitivesOfShapes(model, name, matrices, job);
    return shapesOf(model).flatMap((shape, number) => {
      const primitive = geometry[number];
      if (!primitive?.indices.length) {
        job.report.add(GMA.EMPTY_SHAPE, `Shape ${number} of ${quote(name)} has no triangles.`);
        return [];
      }
      const layers = this.#layersOf(shape, model, name);
      for (const layer of layers) usedLayers.add(layer);
      const look = { style: shape, translucent: number >= model.opaqueShapes.length, layers, uvs: primitive.uvs };
      return { ...primitive, material: this.#materials.materialFor(`${name}_${number}`, look) };
    });
  }

  /** Up to the first that is missing, since each reads the UV set of its place. */
  #layersOf({ layers, layerCount }: GmaShape, model: GmaModel, name: string): GmaLayer[] {
    const named = layers.slice(0, layerCount);
    const end = named.findIndex((index) => index >= model.layers.length);
    if (end >= 0 && named[end] !== NO_LAYER) {
      this.job.report.add(GMA.DATA_IGNORED, `${quote(name)} uses layer ${named[end]}, which it lacks.`);
    }
    return named.slice(0, end < 0 ? undefined : end).map((index) => model.layers[index]);
  }
}

/** A node for each of these models of the document. */
export async function modelsToScene(
  document: GmaDocument,
  models: NamedModel[],
  job: Job,
  search?: TplSearch,
): Promise<Scene> {
  const bank = await TextureBank.open(
    models.flatMap(({ model }) => model.layers),
    job,
    search,
  );
  const converter = new ModelConverter(bank, job);
  const roots = models.flatMap((model) => converter.nodesOf(model));
  const isPart = models.length < document.entries.filter(({ model }) => model).length;
  const gma: SceneExtras = {
    slots: document.entries.length,
    models: converter.formers,
    partial: isPart || undefined,
    littleEndian: document.byteOrder === 'little' || undefined,
    lz: await variantAt(job),
    unknown0c: document.unknown0c,
    ...bank.finish(isPart),
  };
  return createScene(stemOf(job.path), { roots, extras: { gma } });
}

export function gmaToScene(document: GmaDocument, job: Job, search?: TplSearch): Promise<Scene> {
  return modelsToScene(document, selectModels(namedModels(document, job), job), job, search);
}
