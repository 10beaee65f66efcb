// From a mesh or a rig to a LOD, and to what a node must embed in order to show it.

import { getOrCreate } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import type { Rig } from '../../../scene/animation/rig.js';
import { SCENE } from '../../../scene/codes.js';
import { forEachWeight } from '../../../scene/geometry/influences.js';
import { extremesOf } from '../../../scene/geometry/vertices.js';
import type { Mesh, Scene, SceneNode } from '../../../scene/types.js';
import { stemOfName } from '../document/names.js';
import { LOD, type TableEntry, withConsistentFlags } from '../document/records/lod.js';
import { SKIN, type Skin } from '../document/records/mesh.js';
import { type Embedded, SKELETON } from '../document/records/node.js';
import { ANIMATED_SUBTYPE, HEADER_KINDS } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import type { LodExtras } from '../extras.js';
import { lodsInExtras, nodeExtras } from '../extras.js';
import type { AnimationMaker } from './clips.js';
import type { MaterialResources } from './materials.js';
import { type BuiltMesh, batchToMesh, headerAround, toBatches } from './meshes.js';
import type { NewResources } from './new-resources.js';
import { bindRig, type PlannedBone, planBones, storeBones } from './skins.js';

export interface Model {
  lod: TypedResource<'LOD'>;
  /** The MESHDATA or the SKEL of the LOD's one part. */
  partData: Embedded;
}

interface SkinPart extends BuiltMesh {
  resource: TypedResource<'MESH'>;
  /** The bone of each joint that its influences index. */
  bones: number[];
}

type Section = Skin['groups'][number]['sections'][number];

/** A part's weights, by bone. */
export function sectionsOf({ influences, bones }: Omit<SkinPart, 'resource'>, part: number): Map<number, Section> {
  const sections = new Map<number, Section>();
  for (const kind of ['positions', 'normals'] as const) {
    if (!influences) continue;
    forEachWeight(influences[kind], (index, joint, weight) => {
      getOrCreate(sections, bones[joint], () => ({ part, positions: [], normals: [] }))[kind].push({ index, weight });
    });
  }
  return sections;
}

export class ModelMaker {
  readonly #lodExtras: Map<string, LodExtras>;
  readonly #staticModels = new Map<Mesh, Model[]>();

  constructor(
    scene: Scene,
    private readonly materials: MaterialResources,
    private readonly animations: AnimationMaker,
    private readonly made: NewResources,
  ) {
    this.#lodExtras = new Map(lodsInExtras(scene, made.report).lods.map((lod) => [lod.name ?? '', lod]));
  }

  /** One model, or several for a mesh that is too large for one MESH. */
  ofMesh(mesh: Mesh, holder: SceneNode): Model[] {
    const { made } = this;
    const name = mesh.name || holder.name;
    return getOrCreate(this.#staticModels, mesh, () =>
      toBatches(mesh.primitives).map((batch) => {
        const part = made.add('MESH', made.name('MESH', name), batchToMesh(batch, this.materials).data);
        return { lod: this.#makeLod(name, part, holder), partData: this.#meshData(part) };
      }),
    );
  }

  ofRig(rig: Rig, name: string, holder?: SceneNode): Model {
    const { made } = this;
    const pose = bindRig(rig, this.animations.channels);
    const bones = planBones(pose, this.animations.channels, made);
    const boneIds = new Map(bones.map(({ node, id }) => [node, id]));
    let materialCount = 0;
    const parts = pose.meshes.flatMap((mesh) =>
      toBatches(mesh.primitives).map((batch): SkinPart => {
        const built = batchToMesh(batch, this.materials, materialCount);
        materialCount += built.materials.length;
        const resource = made.add('MESH', made.name('MESH', mesh.name), built.data);
        return { ...built, resource, bones: mesh.joints.map((joint) => boneIds.get(joint) as number) };
      }),
    );
    const { skin, partData } = this.#makeSkin(rig.skinned[0]?.skin?.name || name, parts, bones);
    return { lod: this.#makeLod(name, skin, holder, this.animations.animate(bones)), partData };
  }

  #meshData(mesh: TypedResource<'MESH'>): Embedded {
    return this.made.embed('MESHDATA', mesh, { flags: 0, sphere: mesh.data.header.sphere });
  }

  #makeSkin(
    name: string,
    parts: SkinPart[],
    bones: PlannedBone[],
  ): { skin: TypedResource<'SKIN'>; partData: Embedded } {
    const { made } = this;
    const sections = parts.map(sectionsOf);
    const groups = new Map(bones.map(({ id }): [number, Section[]] => [id, []]));
    for (const [bone, section] of sections.flatMap((byBone) => [...byBone])) groups.get(bone)?.push(section);
    const corners = extremesOf(parts.map(({ data }) => data.positions));
    const header = headerAround(corners, 'SKIN', ANIMATED_SUBTYPE);
    const skin = made.add('SKIN', made.name('SKIN', name), {
      ...SKIN.blank(),
      header,
      parts: parts.map(({ resource }) => resource.id),
      groups: [...groups].flatMap(([bone, sections]) => (sections.length > 0 ? { bone, sections } : [])),
    });
    const partData = made.embed('SKEL', skin, {
      ...SKELETON.blank(),
      sphere: header.sphere,
      bones: storeBones(bones),
      root: bones[0].id,
      materials: parts.flatMap((part) =>
        part.materials.map((material) => made.embed('MATERIAL', material, material.data)),
      ),
      parts: parts.map(({ resource }) => this.#meshData(resource)),
      partBones: sections.map((byBone) => [...byBone.keys()]),
    });
    return { skin, partData };
  }

  /** If `holder` showed a LOD in an archive, the new one has its name and volumes. */
  #makeLod(
    name: string,
    part: TypedResource<'MESH' | 'SKIN'>,
    holder?: SceneNode,
    animations?: TableEntry[],
  ): TypedResource<'LOD'> {
    const { made } = this;
    const former = nodeExtras(holder).resource;
    const extras = former === undefined ? undefined : this.#lodExtras.get(former);
    if (extras?.sounds.length) {
      made.report.add(
        SCENE.FEATURE_DROPPED,
        `The sounds of ${quote(former ?? '')} are not in the scene, and not written.`,
      );
    }
    const { header } = part.data;
    const lod = LOD.blank();
    const ids = extras && former ? made.name('LOD', stemOfName(former), former) : made.name('LOD', name);
    return made.add(
      'LOD',
      ids,
      withConsistentFlags({
        ...lod,
        header: { ...header, kind: HEADER_KINDS.LOD, subtype: 0 },
        // Slot 16 is set in every known LOD.
        slots: extras?.slots ?? { sphere16: header.sphere },
        unknown18: extras?.unknown18 ?? lod.unknown18,
        parts: [part.id],
        animations,
      }),
    );
  }
}
