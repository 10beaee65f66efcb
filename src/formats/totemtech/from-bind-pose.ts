// glTF gives each joint of each skin a bind matrix of its own. The game has only one pose, that of the skeleton.

import { compose, identityMatrix, invert, type Mat4, multiply } from '../../core/matrix.js';
import { jointMatrices, skinPrimitive, transformPrimitive } from '../../scene/bake.js';
import { createNode, createScene } from '../../scene/create.js';
import { forEachWeight, rigidInfluences } from '../../scene/influences.js';
import { nodesUnder, worldMatrices } from '../../scene/traverse.js';
import type { Channel, Influences, Mesh, Primitive, SceneNode, Skin } from '../../scene/types.js';
import { vertexCount } from '../../scene/vertices.js';
import type { Rig } from './from-rigs.js';
import { areAlike } from './transform.js';

/** A mesh in the space of its rig, in the bind pose. Its influences index `joints`. */
export interface BoundMesh extends Mesh {
  joints: SceneNode[];
}

export interface BindPose {
  /** For each node of the rig, parents first: its parent, and its matrix within that. */
  nodes: Map<SceneNode, { parent?: SceneNode; local: Mat4 }>;
  meshes: BoundMesh[];
}

const invertible = (matrix: Mat4, fallback: Mat4): Mat4 => (invert(matrix) ? matrix : fallback);

function weightedJoints({ primitives }: Mesh): number[] {
  const used = new Set<number>();
  for (const { influences } of primitives) forEachWeight(influences as Influences, (_, joint) => used.add(joint));
  return [...used].sort((a, b) => a - b);
}

/**
 * Claims in `binds` the matrices that a skin needs of its joints, placed so that one of them stays where it is.
 * Where another skin needs a joint elsewhere, this one gets a new child of that joint instead.
 */
function bindSkin(mesh: Mesh, skin: Skin, binds: Map<SceneNode, Mat4>, rests: Map<SceneNode, Mat4>): BoundMesh {
  const joints = [...skin.joints];
  const restOf = (joint: number): Mat4 => rests.get(skin.joints[joint]) as Mat4;
  const used = weightedJoints(mesh);
  const fixed = used.find((joint) => binds.has(joints[joint])) ?? used[0];
  const place = multiply(binds.get(joints[fixed]) ?? restOf(fixed), skin.inverseBindMatrices[fixed]);
  const toRig = invertible(place, identityMatrix());
  for (const joint of used) {
    const wanted = multiply(toRig, invert(skin.inverseBindMatrices[joint]) ?? identityMatrix());
    const claimed = binds.get(joints[joint]);
    if (claimed && areAlike(claimed, wanted)) continue;
    if (claimed) {
      joints[joint] = createNode(`${joints[joint].name}_${mesh.name}`);
      skin.joints[joint].children.push(joints[joint]);
    }
    binds.set(joints[joint], wanted);
  }
  return { name: mesh.name, joints, primitives: mesh.primitives.map((part) => transformPrimitive(part, toRig)) };
}

/** Without an animation to bring a skin to its resting pose, that pose goes into the vertices. */
function bindAtRest({ name, primitives }: Mesh, skin: Skin, rests: Map<SceneNode, Mat4>): BoundMesh {
  const matrices = jointMatrices(skin, rests);
  return { name, joints: skin.joints, primitives: primitives.map((part) => skinPrimitive(part, matrices)) };
}

/** A mesh that moves with one node is a skin with one joint. */
function bindRigid({ name, primitives }: Mesh, node: SceneNode, bind: Mat4): BoundMesh {
  const weigh = (part: Primitive): Primitive => ({
    ...transformPrimitive(part, bind),
    influences: rigidInfluences(vertexCount(part)),
  });
  return { name: name || node.name, joints: [node], primitives: primitives.map(weigh) };
}

/** The one pose in which all the rig's meshes are undeformed. It may add nodes to the rig. */
export function findBindPose({ top, skinned }: Rig, channels: Map<SceneNode, Channel[]>): BindPose {
  const rests = worldMatrices(createScene('', { roots: [top] }));
  const binds = new Map<SceneNode, Mat4>();
  const isAnimated = [...rests.keys()].some((node) => channels.has(node));
  const meshes = skinned.map(({ mesh, skin }) =>
    isAnimated ? bindSkin(mesh as Mesh, skin as Skin, binds, rests) : bindAtRest(mesh as Mesh, skin as Skin, rests),
  );
  const nodes: BindPose['nodes'] = new Map();
  const parents = new Map<SceneNode, SceneNode>();
  for (const node of nodesUnder([top])) {
    const parent = parents.get(node);
    const above = (parent && binds.get(parent)) ?? identityMatrix();
    const claimed = binds.get(node);
    // A bone that rests at a scale of 0 could not be undone by an inverse bind matrix.
    const local = claimed
      ? multiply(invert(above) ?? identityMatrix(), claimed)
      : invertible(compose(node), compose({ ...node, scale: [1, 1, 1] }));
    const bind = claimed ?? multiply(above, local);
    binds.set(node, bind);
    nodes.set(node, { parent, local });
    for (const child of node.children) parents.set(child, node);
    if (node.mesh && !node.skin) meshes.push(bindRigid(node.mesh, node, bind));
  }
  return { nodes, meshes };
}
