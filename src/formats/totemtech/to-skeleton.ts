// A SKIN has only weights. Its bones are in the SKEL that each node which shows it embeds.
import { compose, identityMatrix, invert, type Mat4, multiply } from '../../core/matrix.js';
import type { FrameNodes } from '../../scene/shear.js';
import type { SceneNode } from '../../scene/types.js';
import { walkForest } from './forest.js';
import { type Library, ofType } from './library.js';
import { textOf } from './records/media.js';
import type { Node, Skeleton } from './records/node.js';
import { composeGame, createGameFrame, fromStored, type KeyEffects } from './transform.js';

export interface Joint {
  node: SceneNode;
  inverseBindMatrix: Mat4;
}

export interface BuiltBone extends FrameNodes {
  /** The one that weights belong to, then the outer node if it is another. */
  joints: Joint[];
}

export function jointAt(node: SceneNode, model = identityMatrix()): Joint {
  return { node, inverseBindMatrix: invert(model) ?? identityMatrix() };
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
