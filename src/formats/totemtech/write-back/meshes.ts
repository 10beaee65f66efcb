// A scene's meshes as the parts of the model that it replaces. The parts keep their number and names, since each node's
// skeleton has data for every part, and clips hide parts by name.

import { sumOf } from '../../../core/collections.js';
import { plural, quote } from '../../../core/diagnostics.js';
import type { Mat4 } from '../../../core/math/matrix.js';
import { posedSkin, weightedJoints } from '../../../scene/animation/rig.js';
import { isSameAfterBlender } from '../../../scene/blender-names.js';
import { flattenScene, transformPrimitive } from '../../../scene/geometry/bake.js';
import { withJoints } from '../../../scene/geometry/influences.js';
import { triangleCount, vertexCount } from '../../../scene/geometry/vertices.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Primitive, Scene, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { MESH } from '../document/records/mesh.js';
import { isSkinned } from '../document/records/shapes.js';
import type { TypedResource } from '../document/types.js';
import { type BuiltMesh, batchToMesh, MOST_ITEMS, toBatches, withStoredUvs } from '../from-scene/meshes.js';
import type { ModelBuilder } from '../to-scene/models.js';
import { SkinWeights } from '../to-scene/skins.js';
import { headerFollowing } from './bounds.js';
import { type ModelChanges, refuseEdit } from './changes.js';
import type { PlacedMaterials } from './materials.js';
import type { Part } from './model.js';
import { isSameSurface } from './same-surface.js';
import { boneAbove, type SkeletonFit, withLostScale } from './skeleton-fit.js';

/** A mesh of the scene in the bind pose. Its joints are the numbers of the fit's bones; the next stands for none. */
export interface GivenMesh {
  names: string[];
  primitives: Primitive[];
}

/** The name of the joint that `toScene` gives the vertices without weights. */
const ANCHOR = /_anchor(\.\d+)?$/;

export function givenMeshes(scene: Scene, fit: SkeletonFit, { archive }: ModelChanges): GivenMesh[] {
  const namesOf = (node: SceneNode): string[] => [node.mesh?.name ?? '', node.name];
  if (fit.bones.length === 0)
    return flattenScene(scene).map(({ node, primitives }) => ({ names: namesOf(node), primitives }));
  const numbers = new Map(fit.bones.map((bone, number) => [bone, number]));
  const numberOf = (node: SceneNode, isJoint: boolean): number => {
    const bone = boneAbove(node, fit);
    if (!bone && ANCHOR.test(node.name)) return fit.bones.length;
    if (!bone || (isJoint && bone.node !== node)) {
      const follows = archive.library.label((bone ?? fit.bones[0]).id);
      archive.job.report.add(
        TOTEM.SKELETON_KEPT,
        `${quote(node.name)} is no bone of the skeleton, so its vertices follow ${follows}.`,
      );
    }
    return bone ? (numbers.get(bone) as number) : 0;
  };
  return allNodes(scene).flatMap((node) => {
    const { mesh, skin } = node;
    if (!mesh) return [];
    const world = fit.worlds.get(node) as Mat4;
    const posed = skin ? posedSkin(node, fit.worlds) : mesh.primitives.map((part) => transformPrimitive(part, world));
    const bones = new Map(
      skin
        ? weightedJoints(posed).map((joint) => [joint, numberOf(skin.joints[joint], true)])
        : [[0, numberOf(node, false)]],
    );
    const primitives = posed.map((part) => ({
      ...part,
      influences: withJoints(skin && part.influences, vertexCount(part), (joint) => bones.get(joint) ?? 0),
    }));
    return { names: namesOf(node), primitives: primitives.map((part) => withLostScale(part, fit)) };
  });
}

/** A mesh goes to the part of its name; else to a part that has got none; else to the largest. */
export function assignMeshes(meshes: GivenMesh[], { model: { parts }, library }: ModelChanges): Map<Part, Primitive[]> {
  const assigned = new Map(parts.map((part): [Part, Primitive[]] => [part, []]));
  const isFree = (part: Part): boolean => assigned.get(part)?.length === 0;
  const give = (mesh: GivenMesh, candidates: Part[]): boolean => {
    assigned.get(candidates.find(isFree) ?? candidates[0])?.push(...mesh.primitives);
    return candidates.length > 0;
  };
  const namedAs = ({ names }: GivenMesh): Part[] =>
    parts.filter(({ resource }) => names.some((name) => isSameAfterBlender(name, library.names.stemOf(resource.id))));
  const sizeOf = (part: Part): number => sumOf(assigned.get(part) ?? [], triangleCount);
  for (const mesh of meshes.filter((each) => !give(each, namedAs(each))))
    give(
      mesh,
      parts.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
    );
  return assigned;
}

/** The materials of a part that a scene made without `with` lacks: those of other archives that it does not show. */
export function unseenMaterials(
  { resource }: Part,
  { sources }: PlacedMaterials,
  { library, archive }: ModelChanges,
): number[] {
  const seen = new Set(sources.values());
  const isOwn = (id: number): boolean => library.find(id)?.type === 'MATERIAL' && archive.holds(id);
  return resource.type === 'MESH'
    ? [...new Set(resource.data.materials)].filter((id) => !isOwn(id) && !seen.has(id))
    : [];
}

/** Whether the part draws these primitives already. */
export function isUnedited(
  part: Part,
  given: Primitive[],
  fit: SkeletonFit,
  { sources }: PlacedMaterials,
  builder: ModelBuilder,
  unseen: number[],
): boolean {
  const { library, materials } = builder.shared;
  const weights = part.skin && new SkinWeights(part.skin, library, builder.budget);
  const numbers = [
    ...(weights?.bones ?? []).map((id) => fit.bones.findIndex((bone) => bone.id === id)),
    fit.bones.length,
  ];
  const stored = builder.shapeOf(part.resource).map((shape) => {
    if (!weights) return shape.primitive;
    const primitive = weights.apply(part.index, shape);
    return {
      ...primitive,
      influences: withJoints(primitive.influences, vertexCount(primitive), (joint) => numbers[joint]),
    };
  });
  return isSameSurface(stored, given, (before, after) => {
    const source = sources.get(after);
    if (source !== undefined) return before === materials.material(source, part.resource.id);
    if (!after) return !before || unseen.some((id) => before === materials.material(id, part.resource.id));
    // What is left to compare by name is missing from the library, or belongs to a SURFACE.
    const names = before
      ? part.resource.type === 'MESH'
        ? []
        : [before.name]
      : unseen.map((id) => library.names.stemOf(id));
    return names.some((name) => isSameAfterBlender(after.name, name));
  });
}

export function meshOf({ resource }: Part, { library }: ModelChanges): TypedResource<'MESH'> {
  if (resource.type === 'MESH' && resource.data.corners.length === resource.data.strips.length) return resource;
  return refuseEdit(
    `${library.label(resource.id)} has changed, and only a MESH in the GameCube's layout of version 1.73 can be replaced.`,
    'Leave that part as it is.',
  );
}

/** The part's new MESH, and after it any more that its size calls for. Their materials are numbered from 0. */
export function buildPart(
  part: Part,
  primitives: Primitive[],
  materials: PlacedMaterials,
  changes: ModelChanges,
): BuiltMesh[] {
  const { data, id } = meshOf(part, changes);
  const { resources, sources } = materials;
  const rankOf = ({ material }: Primitive): number => data.materials.indexOf(sources.get(material) ?? 0) >>> 0;
  const ordered = primitives.toSorted((a, b) => rankOf(a) - rankOf(b));
  const batches = toBatches(ordered.map((each) => withStoredUvs(each, resources)));
  if (batches.length > 1 && !part.skin) {
    const most = `at most ${plural(MOST_ITEMS, 'vertex', 'vertices')} and as many triangles`;
    refuseEdit(`${changes.library.label(id)} holds ${most}.`, 'Make the mesh simpler.');
  }
  const built =
    batches.length > 0
      ? batches.map((batch) => batchToMesh(batch, resources))
      : [{ data: MESH.blank(), materials: [] }];
  return built.map((mesh, number) => ({
    ...mesh,
    data: {
      ...mesh.data,
      header: headerFollowing(data.header, [mesh.data.positions]),
      skinMaterials: isSkinned(data) ? mesh.data.strips.map(({ material }) => material) : [],
      collision: number === 0 ? data.collision : mesh.data.collision,
    },
  }));
}
