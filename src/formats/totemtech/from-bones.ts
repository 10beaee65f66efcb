import { quote } from '../../core/diagnostics.js';
import { compose, identityMatrix, type Mat4, multiply, type Transform } from '../../core/matrix.js';
import { multiplyQuats, type Quat } from '../../core/quaternion.js';
import { vec3At } from '../../core/vector.js';
import { CHANNEL_PATHS } from '../../scene/pose.js';
import type { BindPose } from '../../scene/rig.js';
import { areAlike } from '../../scene/rig.js';
import type { Channel, ChannelPath, SceneNode } from '../../scene/types.js';
import { TOTEM } from './codes.js';
import { linkForest } from './forest.js';
import type { NewResources } from './new-resources.js';
import { BONE, type Bone } from './records/node.js';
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
} from './transform.js';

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
