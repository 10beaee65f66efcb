// The SKIN of a model whose meshes have changed, and what each skeleton must know of them. Bones never change.

import { areEqual, getOrCreate } from '../../../core/collections.js';
import { sequence } from '../../../scene/geometry/vertices.js';
import { TOTEM } from '../codes.js';
import type { Mesh, Skin } from '../document/records/mesh.js';
import type { Embedded, Node, Skeleton } from '../document/records/node.js';
import { isSkinned } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import type { BuiltMesh } from '../from-scene/meshes.js';
import { sectionsOf } from '../from-scene/models.js';
import { ofType } from '../rules/library.js';
import { skeletonsOfNode } from '../to-scene/skins.js';
import { type ModelChanges, refuseEdit } from './changes.js';
import type { PlacedMaterials } from './materials.js';

export type SkeletonEdit = (skeleton: Skeleton) => Skeleton;

/** Gathers the changed parts of one SKIN. */
export class SkinEditor {
  data: Skin;
  readonly skeletonEdits: SkeletonEdit[] = [];
  /** How many copies of materials its skeleton has, with those that are added. */
  #materialCount: number;

  /** `bones` are the ids that the joints of the meshes stand for. */
  constructor(
    private readonly skin: TypedResource<'SKIN'>,
    private readonly bones: number[],
    skeleton: Skeleton | undefined,
    private readonly changes: ModelChanges,
  ) {
    this.data = skin.data;
    this.#materialCount = skeleton?.materials.length ?? 0;
  }

  /**
   * The strips of a skin number their materials in one run through all its parts, as the skeleton's copies do.
   * A part that has its former materials keeps their numbers. `sources` are the ids that its materials had.
   */
  numberMaterials({ data, materials }: BuiltMesh, sources: number[], former?: Mesh): Mesh {
    if (!isSkinned(data)) return data;
    const isAsBefore = former !== undefined && sources.every((id, slot) => id === former.materials[slot]);
    let first =
      former?.strips.reduce((least, { material }) => Math.min(least, material), former.strips[0]?.material ?? 0) ?? 0;
    if (!isAsBefore && this.#materialCount > 0) {
      const missing = materials.find(({ id }) => !this.changes.archive.find(id));
      if (missing)
        refuseEdit(
          `The skeleton needs a copy of ${this.changes.library.label(missing.id)}, which is not at hand.`,
          'Convert the GLB over the archive, with --with.',
        );
      const start = former && this.data.parts.length === 1 ? first : this.#materialCount;
      const copies = materials.map((material) => this.changes.archive.made.embed('MATERIAL', material, material.data));
      this.skeletonEdits.push((skeleton) => ({
        ...skeleton,
        materials: [...skeleton.materials.slice(0, start), ...copies],
      }));
      [first, this.#materialCount] = [start, start + copies.length];
    }
    const strips = data.strips.map((strip) => ({ ...strip, material: first + strip.material }));
    const known = new Map(
      isAsBefore ? former.strips.map(({ material }, strip) => [material, former.skinMaterials[strip]]) : [],
    );
    return { ...data, strips, skinMaterials: strips.map(({ material }) => known.get(material) ?? material) };
  }

  /** Makes `id` the part of this number, which may be the next after the last. */
  setPart(part: number, id: number): void {
    const parts = [...this.data.parts];
    parts[part] = id;
    this.data = { ...this.data, parts };
  }

  /** The lists at a SKIN's end are thought to index the positions and the normals of each part. */
  #listsFor(part: number, { positions, normals }: Mesh, former: Mesh): Skin['unknownLists'] {
    const { library, archive } = this.changes;
    const [counts, formerCounts] = [
      [positions, normals],
      [former.positions, former.normals],
    ].map((both) => both.map(({ length }) => length / 3));
    const isByPart = this.skin.data.unknownLists.length === this.skin.data.parts.length;
    return this.data.unknownLists.map((lists, index) => {
      if (isByPart && index !== part) return lists;
      return lists.map((list, kind) => {
        if (list.length === 0) return list;
        if (areEqual(list, sequence(formerCounts[kind]))) return [...sequence(counts[kind])];
        const kept = list.filter((item) => item < counts[kind]);
        archive.job.report.add(
          TOTEM.LAYOUT_GUESSED,
          `${library.label(this.skin.id)} has a list of unknown use, which may not fit its new mesh.`,
        );
        return kept;
      });
    });
  }

  /** `former` is undefined for a part that is new. */
  setWeights(part: number, built: BuiltMesh, mesh: TypedResource<'MESH'>, former?: Mesh): void {
    const sections = sectionsOf({ ...built, bones: [...this.bones, 0] }, part);
    sections.delete(0);
    const groups = this.data.groups.map((group) => ({
      ...group,
      sections: group.sections.filter((each) => each.part !== part),
    }));
    const byBone = new Map(groups.map((group) => [group.bone, group]));
    for (const [bone, section] of sections) {
      const group = getOrCreate(byBone, bone, () => groups[groups.push({ bone, sections: [] }) - 1]);
      group.sections = [...group.sections, section].sort((a, b) => a.part - b.part);
    }
    const unknownLists = former ? this.#listsFor(part, built.data, former) : this.data.unknownLists;
    this.data = { ...this.data, groups, unknownLists };
    const instance = former
      ? undefined
      : this.changes.archive.made.embed('MESHDATA', mesh, { flags: 0, sphere: mesh.data.header.sphere });
    this.skeletonEdits.push((skeleton) => {
      const isNext = instance !== undefined && skeleton.parts.length === part;
      const partBones = (isNext ? [...skeleton.partBones, []] : skeleton.partBones).map((bones, index) =>
        index === part ? [...bones, ...[...sections.keys()].filter((bone) => !bones.includes(bone))] : bones,
      );
      return { ...skeleton, parts: isNext ? [...skeleton.parts, instance] : skeleton.parts, partBones };
    });
  }
}

/** A skeleton's copy of a material takes the edits of that material. */
export function materialEdit({ edits }: PlacedMaterials): SkeletonEdit {
  const editCopy = (copy: Embedded | undefined): Embedded | undefined => {
    if (copy?.type !== 'MATERIAL') return copy;
    const [, edit] = [...edits].find(([{ id, shortId }]) => id === copy.id || shortId === copy.shortId) ?? [];
    return { ...copy, data: { ...copy.data, ...edit?.fields } };
  };
  return (skeleton) => ({ ...skeleton, materials: skeleton.materials.map(editCopy) });
}

/** Applies each SKIN's edits to its skeleton in every node and prefab that shows the model. */
export function editSkeletons(editsBySkin: Map<number, SkeletonEdit[]>, changes: ModelChanges): void {
  const { library, model } = changes;
  const tops = new Set([model.top, ...model.lods].map(({ id }) => id));
  const editNode = (node: Node): Node => {
    if (!tops.has(node.resource)) return node;
    const skins = new Map([...skeletonsOfNode(node, library)].map(([skin, skeleton]) => [skeleton, skin]));
    const edit = (embedded: Embedded | undefined): Embedded | undefined => {
      if (embedded?.type === 'LODDATA')
        return { ...embedded, data: { ...embedded.data, parts: embedded.data.parts.map(edit) } };
      if (embedded?.type !== 'SKEL') return embedded;
      const edits = editsBySkin.get(skins.get(embedded.data) ?? 0) ?? [];
      return { ...embedded, data: edits.reduce((skeleton, change) => change(skeleton), embedded.data) };
    };
    return { ...node, instance: edit(node.instance) };
  };
  const editPrefab = (prefab: Embedded | undefined): Embedded | undefined =>
    prefab?.type === 'NODE' ? { ...prefab, data: editNode(prefab.data) } : prefab;
  for (const resource of ofType(library.all, 'NODE'))
    if (tops.has(resource.data.resource)) changes.update(resource, editNode);
  for (const resource of ofType(library.all, 'GAMEOBJ'))
    changes.update(resource, ({ nodes }) => ({ nodes: nodes.map(editPrefab) }));
}
