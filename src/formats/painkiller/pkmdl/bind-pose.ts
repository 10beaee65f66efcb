// A PKMDL has one pose, in which its vertices lie and from which its inverse bind matrices follow.
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { compose, invert, isIdentity, type Mat4, multiply } from '../../../core/matrix.js';
import { jointMatrices } from '../../../scene/bake.js';
import { allSkins, parentsOf, worldMatrices } from '../../../scene/traverse.js';
import type { Scene, SceneNode, Skin } from '../../../scene/types.js';
import { PAINKILLER } from '../codes.js';

const SAME_POSE_TOLERANCE = 1e-3;

/** Where the joints stood when the skin was bound, with the first left in place. Empty if they stand there at rest. */
function boundJoints(skin: Skin, rest: Map<SceneNode, Mat4>): [SceneNode, Mat4][] {
  const deformations = jointMatrices(skin, rest);
  const [placement] = deformations;
  const undo = invert(placement);
  if (!undo || deformations.every((matrix) => isIdentity(multiply(undo, matrix), SAME_POSE_TOLERANCE))) return [];
  return skin.joints.flatMap((joint, index): [SceneNode, Mat4][] => {
    const bound = invert(skin.inverseBindMatrices[index]);
    return bound ? [[joint, multiply(placement, bound)]] : [];
  });
}

/**
 * The world matrices of the pose to store. A model without clips keeps its look at rest. One with clips is stored as it
 * was bound, because a vertex between two bones cannot be bound again in another pose and still move as it did.
 */
export function storedPose(scene: Scene, report: Reporter): Map<SceneNode, Mat4> {
  const rest = worldMatrices(scene);
  const bound = new Map(
    scene.clips.length > 0
      ? allSkins(scene)
          .reverse()
          .flatMap((skin) => boundJoints(skin, rest))
      : [],
  );
  if (bound.size === 0) return rest;
  report.add(PAINKILLER.BIND_POSE_USED, `${quote(scene.name)} is stored in its bind pose.`);
  const [parents, worlds] = [parentsOf(scene), new Map<SceneNode, Mat4>()];
  for (const [node, atRest] of rest) {
    const parent = worlds.get(parents.get(node) as SceneNode);
    worlds.set(node, bound.get(node) ?? (parent ? multiply(parent, compose(node)) : atRest));
  }
  return worlds;
}
