// Replacing one model of an archive by a scene. Records are stored from the bitmaps up, since a copy has a new id.

import type { Primitive, Scene } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { type Lod, type TableEntry, withConsistentFlags } from '../document/records/lod.js';
import type { Skin } from '../document/records/mesh.js';
import type { TypedResource } from '../document/types.js';
import { ModelBuilder, SharedParts } from '../to-scene/models.js';
import { headerAroundParts, withBounds } from './bounds.js';
import { type ArchiveChanges, ModelChanges, refuseEdit } from './changes.js';
import { type PlacedClips, placeClips } from './clips.js';
import { MaterialPlacer, type PlacedMaterials } from './materials.js';
import { assignMeshes, buildPart, givenMeshes, isUnedited, meshOf, unseenMaterials } from './meshes.js';
import { type Part, type Replaceable, storedModel } from './model.js';
import { fitSkeleton, reportMovedBones, type SkeletonFit } from './skeleton-fit.js';
import { editSkeletons, materialEdit, type SkeletonEdit, SkinEditor } from './skins.js';

class Replacement {
  readonly #builder: ModelBuilder;
  readonly #fit: SkeletonFit;
  readonly #placer: MaterialPlacer;
  readonly #editors = new Map<TypedResource<'SKIN'> | undefined, SkinEditor>();
  /** The id that each part of a LOD has after its change. */
  readonly #ids = new Map<number, number>();
  readonly #reshaped: Part[] = [];

  constructor(
    private readonly scene: Scene,
    private readonly changes: ModelChanges,
  ) {
    const { library, model, archive } = changes;
    const shared = new SharedParts(library, archive.job.options.surfaceSteps);
    this.#builder = new ModelBuilder(shared);
    this.#placer = new MaterialPlacer(changes, shared.materials);
    this.#fit = fitSkeleton(
      scene,
      model,
      model.skins.flatMap(({ id }) => shared.skeletons.get(id) ?? []),
      library,
    );
    const bones = this.#fit.bones.map(({ id }) => id);
    for (const skin of model.skins)
      this.#editors.set(skin, new SkinEditor(skin, bones, shared.skeletons.get(skin.id), changes));
  }

  #setPart({ resource, skin, index }: Part, id: number): void {
    if (skin) this.#editors.get(skin)?.setPart(index, id);
    else this.#ids.set(resource.id, id);
  }

  /** An unedited part may still have to name the copy of a material. */
  async #keepPart(part: Part, { edits }: PlacedMaterials): Promise<void> {
    const { resource } = part;
    if (resource.type !== 'MESH') return;
    const ids = new Map([...edits].map(([{ id }, edit]) => [id, edit.id]));
    const materials = resource.data.materials.map((id) => ids.get(id) ?? id);
    this.#setPart(part, await this.changes.store(resource, { ...resource.data, materials }));
  }

  async #rebuildPart(part: Part, primitives: Primitive[], materials: PlacedMaterials): Promise<void> {
    const { changes } = this;
    const { made } = changes.archive;
    const former = meshOf(part, changes);
    const editor = this.#editors.get(part.skin);
    const sources = new Map([...materials.edits].map(([{ id }, edit]) => [edit.id, id]));
    await this.#placer.addMissing(primitives, materials, unseenMaterials(part, materials, changes));
    this.#reshaped.push(part);
    const isRepeated = changes.model.parts.filter(({ resource }) => resource === former).length > 1;
    for (const [number, built] of buildPart(part, primitives, materials, changes).entries()) {
      const before = number === 0 ? former.data : undefined;
      const data =
        editor?.numberMaterials(
          built,
          built.materials.map(({ id }) => sources.get(id) ?? id),
          before,
        ) ?? built.data;
      const mesh = before
        ? { ...former, data, id: await changes.store(former, data, isRepeated) }
        : made.add('MESH', made.name('MESH', changes.library.names.stemOf(former.id)), data);
      const index = before ? part.index : (editor?.data.parts.length ?? 0);
      this.#setPart({ ...part, index }, mesh.id);
      editor?.setWeights(index, built, mesh, before);
    }
  }

  async #placeMeshes(): Promise<PlacedMaterials> {
    const { changes } = this;
    const label = changes.library.label(changes.model.top.id);
    const meshes = givenMeshes(this.scene, this.#fit, changes);
    if (meshes.length === 0) refuseEdit(`The scene has no triangles for ${label}.`, 'Export the mesh too.');
    if (changes.model.parts.length === 0)
      refuseEdit(`No archive has the parts of ${label}.`, TOTEM.REFERENCE_MISSING.advice);
    const materials = await this.#placer.place(meshes.flatMap(({ primitives }) => primitives));
    for (const [part, assigned] of assignMeshes(meshes, changes)) {
      const primitives = part.skin ? assigned : assigned.map((each) => ({ ...each, influences: undefined }));
      if (isUnedited(part, primitives, this.#fit, materials, this.#builder, unseenMaterials(part, materials, changes)))
        await this.#keepPart(part, materials);
      else await this.#rebuildPart(part, primitives, materials);
    }
    return materials;
  }

  #editedSkin(skin: TypedResource<'SKIN'>, { ids, added }: PlacedClips): Skin {
    const { archive, model } = this.changes;
    const { data } = this.#editors.get(skin) as SkinEditor;
    const isReshaped = this.#reshaped.some((part) => part.skin === skin);
    const joining = model.owner === skin ? added : [];
    const tables = data.tables ?? (joining.length > 0 ? { animations: [], sounds: [] } : undefined);
    return {
      ...data,
      header: isReshaped ? headerAroundParts(data.header, data.parts, archive) : data.header,
      tables: tables && { ...tables, animations: [...withIds(tables.animations, ids), ...joining] },
    };
  }

  #editedLod(stored: TypedResource<'LOD'>, lod: Lod, ids: PlacedClips['ids'], joining: TableEntry[]): Lod {
    const parts = lod.parts.map((id) => this.#ids.get(id) ?? id);
    const { header } = this.#reshaped.length > 0 ? withBounds(stored, { ...lod, parts }, this.changes.archive) : lod;
    const edited = {
      ...lod,
      header,
      parts,
      animations: lod.animations && withIds(lod.animations, ids),
      sounds: withIds(lod.sounds, ids),
    };
    if (joining.length === 0) return edited;
    const grown = { ...edited, animations: [...(edited.animations ?? []), ...joining] };
    return lod.animations ? grown : withConsistentFlags(grown);
  }

  async run(mayAddClips: boolean): Promise<void> {
    const { changes } = this;
    const { model, library, archive } = changes;
    reportMovedBones(this.#fit, library, archive.job.report);
    const materials = await this.#placeMeshes();
    const clips = await placeClips(this.scene, this.#fit, mayAddClips, changes);
    for (const skin of model.skins) this.#ids.set(skin.id, await changes.store(skin, this.#editedSkin(skin, clips)));
    const editsOf = (skin: TypedResource<'SKIN'>): SkeletonEdit[] => [
      materialEdit(materials),
      ...(this.#editors.get(skin)?.skeletonEdits ?? []),
    ];
    editSkeletons(new Map(model.skins.map((skin) => [skin.id, editsOf(skin)])), changes);
    for (const lod of model.lods)
      changes.update(lod, (data) => this.#editedLod(lod, data, clips.ids, lod === model.owner ? clips.added : []));
    await changes.reportOthers();
  }
}

function withIds(entries: TableEntry[], ids: Map<number, number>): TableEntry[] {
  return entries.map((entry) => ({ ...entry, id: ids.get(entry.id) ?? entry.id }));
}

/** The scene is in the model's own space, and may be changed. */
export function replaceModel(
  top: Replaceable,
  scene: Scene,
  archive: ArchiveChanges,
  mayAddClips: boolean,
): Promise<void> {
  return new Replacement(scene, new ModelChanges(storedModel(top, archive.library), archive)).run(mayAddClips);
}
