import { getOrCreate, nodesUnder } from '../../core/collections.js';
import { plural, type Reporter } from '../../core/diagnostics.js';
import { identityMatrix, matrixAt } from '../../core/math/matrix.js';
import { SCENE } from '../codes.js';
import { createNode } from '../create.js';
import { buildInfluences, repairInfluences } from '../geometry/influences.js';
import { vertexCount } from '../geometry/vertices.js';
import { allNodes, allSkins } from '../traverse.js';
import type { Primitive, Scene, SceneNode, Skin } from '../types.js';
import { finiteOr } from './finite.js';

/** A node may be a skin's joint only once, so a second use gets a child that stands for it. */
function separateRepeatedJoints(skin: Skin): void {
  const seen = new Set<SceneNode>();
  skin.joints = skin.joints.map((joint) => {
    if (!seen.has(joint)) {
      seen.add(joint);
      return joint;
    }
    const standIn = createNode(`${joint.name}_again`);
    joint.children.push(standIn);
    return standIn;
  });
}

/** Puts the top nodes of any skin whose joints have several under one new node. */
function giveJointsOneRoot(scene: Scene, skins: Skin[]): void {
  const rootOf = new Map(scene.roots.flatMap((root) => nodesUnder([root]).map((node) => [node, root] as const)));
  const rootsOfSkins = skins.map((skin) => [...new Set(skin.joints.map((joint) => rootOf.get(joint) as SceneNode))]);
  const scattered = new Set(rootsOfSkins.filter((roots) => roots.length > 1).flat());
  if (scattered.size === 0) return;
  const skeleton = createNode('skeleton', { children: scene.roots.filter((root) => scattered.has(root)) });
  scene.roots = [skeleton, ...scene.roots.filter((root) => !scattered.has(root))];
}

export function repairSkins(scene: Scene, report: Reporter): void {
  const jointCounts = new Map<Primitive, number>();
  for (const node of allNodes(scene)) {
    const primitives = node.mesh?.primitives ?? [];
    if (!node.skin) continue;
    const { length } = node.skin.joints;
    if (length === 0 || !primitives.some((part) => part.influences)) node.skin = undefined;
    else
      for (const part of primitives)
        jointCounts.set(
          part,
          Math.min(
            length,
            getOrCreate(jointCounts, part, () => length),
          ),
        );
  }
  for (const primitive of allNodes(scene).flatMap((node) => node.mesh?.primitives ?? [])) {
    if (!jointCounts.has(primitive)) primitive.influences = undefined;
  }
  for (const [primitive, jointCount] of jointCounts) {
    const given = primitive.influences ?? buildInfluences(vertexCount(primitive), () => {});
    const { influences, repaired: count } = repairInfluences(given, jointCount);
    primitive.influences = influences;
    report.add(SCENE.WEIGHTS_REPAIRED, `The weights of ${plural(count, 'vertex', 'vertices')} do not sum to 1.`, {
      count,
    });
  }
  const skins = allSkins(scene);
  for (const skin of skins) {
    separateRepeatedJoints(skin);
    skin.inverseBindMatrices = skin.inverseBindMatrices.map((matrix) =>
      finiteOr(matrixAt(matrix), identityMatrix(), 'bind matrices', report),
    );
  }
  giveJointsOneRoot(scene, skins);
}
