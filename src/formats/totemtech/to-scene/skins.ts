// A SKIN has only weights. Its bones are in the SKEL that each node which shows it embeds.
// The weights of a SKIN, which belong to the stored positions of its parts.

import { getOrCreate, maxOf } from '../../../core/collections.js';
import { plural } from '../../../core/diagnostics.js';
import type { Budget } from '../../../core/limits.js';
import { compose, identityMatrix, inverseOf, type Mat4, multiply } from '../../../core/math/matrix.js';
import type { FrameNodes } from '../../../scene/animation/shear.js';
import { anchorUnweighted, BYTES_PER_WEIGHT, buildInfluences } from '../../../scene/geometry/influences.js';
import type { Primitive, SceneNode } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { textOf } from '../document/records/media.js';
import type { Node, Skeleton } from '../document/records/node.js';
import type { TypedResource } from '../document/types.js';
import { walkForest } from '../rules/forest.js';
import { type Library, ofType } from '../rules/library.js';
import { composeGame, createGameFrame, fromStored, type KeyEffects } from '../rules/transform.js';
import type { SourcedPrimitive } from './meshes.js';

export interface Joint {
  node: SceneNode;
  inverseBindMatrix: Mat4;
}

export interface BuiltBone extends FrameNodes {
  /** The one that weights belong to, then the outer node if it is another. */
  joints: Joint[];
}

export function jointAt(node: SceneNode, model = identityMatrix()): Joint {
  return { node, inverseBindMatrix: inverseOf(model) };
}

/** The skeletons that a node embeds, by the id of their SKIN. */
export function skeletonsOfNode({ resource, instance }: Node, library: Library): Map<number, Skeleton> {
  if (instance?.type === 'SKEL') return new Map([[resource, instance.data]]);
  const skeletons = new Map<number, Skeleton>();
  const lod = library.find(resource);
  if (instance?.type !== 'LODDATA' || lod?.type !== 'LOD') return skeletons;
  let [latest] = instance.data.parts;
  for (const [index, part] of instance.data.parts.slice(0, lod.data.parts.length).entries()) {
    latest = part ?? latest;
    if (latest?.type === 'SKEL') skeletons.set(lod.data.parts[index], latest.data);
  }
  return skeletons;
}

/** For each SKIN, its skeleton in the first node or prefab of any archive that has one. */
export function findSkeletons(library: Library): Map<number, Skeleton> {
  const { all } = library;
  const prefabs = ofType(all, 'GAMEOBJ').flatMap(({ data }) => data.nodes.filter((node) => node?.type === 'NODE'));
  const nodes = [...ofType(all, 'NODE'), ...prefabs];
  return new Map(nodes.reverse().flatMap(({ data }) => [...skeletonsOfNode(data, library)]));
}

/** Hangs the bones below `holder`, in the bind pose. `keys` tells what animations will do to each. */
export function buildBones(
  { bones }: Skeleton,
  holder: SceneNode,
  keys: Map<number, KeyEffects>,
  library: Library,
): Map<number, BuiltBone> {
  const built = new Map<number, BuiltBone>();
  const linked = bones.map((bone) => ({ ...bone, id: bone.name }));
  walkForest(linked, library, (bone, parent?: { node: SceneNode; model: Mat4 }) => {
    const transform = fromStored(bone);
    const frame = createGameFrame(library.names.nameOf(bone.name), transform, keys.get(bone.name));
    // The game too makes the bind pose from these fields, not from the stored matrices.
    const above = parent?.model ?? identityMatrix();
    const model = multiply(above, composeGame(transform));
    const joints = [jointAt(frame.inner, model)];
    if (frame.outer !== frame.inner) joints.push(jointAt(frame.outer, multiply(above, compose(frame.outer))));
    const { userDefine } = bone;
    if (userDefine?.type === 'USERDEFINE') frame.outer.extras = { totemtech: { userDefine: textOf(userDefine.data) } };
    (parent?.node ?? holder).children.push(frame.outer);
    built.set(bone.name, { ...frame, joints });
    return { node: frame.inner, model };
  });
  return built;
}

type WeightsByPosition = Map<number, { joint: number; weight: number }[]>;

/** The joints are the bones that the skin names, and after them one for the vertices that have no weight. */
export class SkinWeights {
  readonly bones: number[];
  /** Whether any vertex needs that last joint. */
  needsAnchor = false;
  readonly #byPart = new Map<number, WeightsByPosition>();

  constructor(
    private readonly skin: TypedResource<'SKIN'>,
    private readonly library: Library,
    private readonly budget: Budget,
  ) {
    const joints = new Map<number, number>();
    for (const { bone, sections } of skin.data.groups) {
      const joint = getOrCreate(joints, bone, () => joints.size);
      for (const { part, positions } of sections) {
        const weights = getOrCreate(this.#byPart, part, (): WeightsByPosition => new Map());
        for (const { index, weight } of positions) {
          if (weight > 0 && weight < Infinity) getOrCreate(weights, index, () => []).push({ joint, weight });
        }
      }
    }
    this.bones = [...joints.keys()];
    const count = [...this.#byPart.keys()].filter((part) => part >= skin.data.parts.length).length;
    const message = `${library.label(skin.id)} has weights for ${plural(count, 'part')} that it lacks.`;
    library.context.report.add(TOTEM.DATA_IGNORED, message, { count });
  }

  /** A primitive of one of the skin's parts, with its influences. */
  apply(part: number, { primitive, sources }: SourcedPrimitive): Primitive {
    const lists = Array.from(sources, (position) => this.#byPart.get(part)?.get(position) ?? []);
    // Sorting each vertex's weights takes the square of their number.
    const width = 4 + maxOf(lists, ({ length }) => length);
    this.budget.spend(primitive.indices.byteLength + lists.length * width * (BYTES_PER_WEIGHT + width), 'The scene');
    const influences = buildInfluences(lists.length, (add) => {
      for (const [vertex, list] of lists.entries()) for (const { joint, weight } of list) add(vertex, joint, weight);
    });
    const count = anchorUnweighted(influences, this.bones.length);
    const message = `${this.library.label(this.skin.id)} has no weight for ${plural(count, 'vertex', 'vertices')}.`;
    this.library.context.report.add(TOTEM.VERTICES_UNWEIGHTED, message, { count });
    this.needsAnchor ||= count > 0;
    return { ...primitive, influences };
  }
}
