// The game animates only the bones of a skin, so every mesh of a rig becomes a skinned one.

import { nodesUnder } from '../../../core/collections.js';
import { quote } from '../../../core/diagnostics.js';
import { compose, identityMatrix, type Mat4, multiply, type Transform } from '../../../core/math/matrix.js';
import { multiplyQuats, type Quat } from '../../../core/math/quaternion.js';
import { vec3At } from '../../../core/math/vector.js';
import { CHANNEL_PATHS } from '../../../scene/animation/pose.js';
import {
  areAlike,
  type BindPose,
  blendsJoints,
  findBindPose,
  posedSkin,
  type Rig,
  worldsOf,
} from '../../../scene/animation/rig.js';
import { transformPrimitive } from '../../../scene/geometry/bake.js';
import { rigidInfluences } from '../../../scene/geometry/influences.js';
import { turnedOver } from '../../../scene/geometry/sides.js';
import { vertexCount } from '../../../scene/geometry/vertices.js';
import type { Channel, ChannelPath, Mesh, Primitive, SceneNode, Skin } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { BONE, type Bone } from '../document/records/node.js';
import { linkForest } from '../rules/forest.js';
import {
  composeGame,
  decomposeGame,
  isUniform,
  type KeyEffects,
  orderMatters,
  rotationMatrices,
  splitForGame,
  splitMatrixForGame,
  toStored,
} from '../rules/transform.js';
import type { NewResources } from './new-resources.js';

/** A mesh in the space of its rig, in the bind pose. Its influences index `joints`. */
export interface BoundMesh extends Mesh {
  joints: SceneNode[];
}

/** A rig's bind pose and its meshes. Without an animation to bring a skin to its resting pose, that is the bind pose. */
export function bindRig(
  { top, skinned, isMirrored }: Rig,
  channels: Map<SceneNode, Channel[]>,
): BindPose & { meshes: BoundMesh[] } {
  const isAnimated = nodesUnder([top]).some((node) => channels.has(node));
  const pose = findBindPose([top], isAnimated ? skinned.filter(blendsJoints) : []);
  const worlds = worldsOf(pose);
  const meshes = skinned.map(
    (node): BoundMesh => ({
      name: (node.mesh as Mesh).name,
      joints: (node.skin as Skin).joints,
      // A NODE that mirrors turns the faces of all that it shows, which joints do not.
      primitives: posedSkin(node, worlds).map((part) => (isMirrored ? turnedOver(part) : part)),
    }),
  );
  for (const [node, { world }] of pose.nodes) {
    if (!node.mesh || node.skin) continue;
    const weigh = (part: Primitive): Primitive => ({
      ...transformPrimitive(part, world),
      influences: rigidInfluences(vertexCount(part)),
    });
    meshes.push({ name: node.mesh.name || node.name, joints: [node], primitives: node.mesh.primitives.map(weigh) });
  }
  return { ...pose, meshes };
}

/** A bone, and the node of the scene that it stands for. */
export interface PlannedBone {
  id: number;
  parent: number;
  node: SceneNode;
  /** Those of the node's channels that it plays. */
  paths: readonly ChannelPath[];
  bind: Transform;
  /** Set where the node rests away from the bind pose, so that every animation has to put it there. */
  rest?: Transform;
}

const SPLIT_PATHS: ChannelPath[][] = [['translation', 'rotation'], ['scale']];

function effectsOf(channels: Channel[]): KeyEffects {
  const stretches = ({ path, values }: Channel): boolean =>
    path === 'scale' && values.some((_, at) => at % 3 === 0 && !isUniform(vec3At(values, at)));
  return { turn: channels.some(({ path }) => path === 'rotation'), stretch: channels.some(stretches) };
}

/** One bone; or where the game's order cannot give the node's matrices, one that moves and rotates around one that scales. */
function transformsOf(
  node: SceneNode,
  local: Mat4,
  channels: Channel[],
): Pick<PlannedBone, 'paths' | 'bind' | 'rest'>[] {
  const isAtRest = areAlike(local, compose(node));
  const whole = isAtRest ? undefined : decomposeGame(local);
  const isSplit = orderMatters(node, effectsOf(channels)) || !(isAtRest || whole);
  const rests = splitForGame(node, isSplit);
  const binds = whole && !isSplit ? [whole] : splitMatrixForGame(local);
  return rests.map((rest, index) => ({
    paths: isSplit ? SPLIT_PATHS[index] : CHANNEL_PATHS,
    ...(isAtRest ? { bind: rest } : { bind: binds[index], rest }),
  }));
}

/** Parents first. Of the bones of one node, the last is the one that its children and weights belong to. */
export function planBones({ nodes }: BindPose, channels: Map<SceneNode, Channel[]>, made: NewResources): PlannedBone[] {
  const innermost = new Map<SceneNode | undefined, number>();
  const bones: PlannedBone[] = [];
  for (const [node, { parent, local }] of nodes) {
    transformsOf(node, local, channels.get(node) ?? []).forEach((transforms, index) => {
      const id = made.nameBone(index === 0 ? node.name : `${node.name}_scale`);
      bones.push({ id, parent: innermost.get(index === 0 ? parent : node) ?? 0, node, ...transforms });
      innermost.set(node, id);
    });
  }
  const moved = bones.find(({ rest }) => rest);
  if (moved) made.report.add(TOTEM.REST_POSE_CHANGED, `${quote(moved.node.name)} rests away from its bind pose.`);
  return bones;
}

export function storeBones(planned: PlannedBone[]): Bone[] {
  const bones = new Map<number, Bone>();
  const rotations = new Map<number, Quat>();
  for (const { id, parent, bind } of planned) {
    const local = composeGame(bind);
    const model = multiply(bones.get(parent)?.model ?? identityMatrix(), local);
    const rotation = multiplyQuats(rotations.get(parent) ?? [0, 0, 0, 1], bind.rotation);
    const [modelRotation, inverseModelRotation] = rotationMatrices(rotation);
    rotations.set(id, rotation);
    bones.set(id, {
      ...BONE.blank(),
      name: id,
      parent,
      ...toStored(bind),
      modelRotation,
      inverseModelRotation,
      local,
      model,
    });
  }
  linkForest(bones);
  return [...bones.values()];
}
