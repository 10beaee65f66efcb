import { quote, type Reporter } from '../../../core/diagnostics.js';
import { hasShear } from '../../../core/math/decompose.js';
import { identityMatrix, invert, type Mat4, multiply } from '../../../core/math/matrix.js';
import { createFrameNodes } from '../../../scene/animation/shear.js';
import { createNode } from '../../../scene/create.js';
import type { SceneNode, Skin } from '../../../scene/types.js';
import { GMA } from '../codes.js';
import { matrixFromRows } from '../document/layout.js';
import type { GmaModel } from '../document/types.js';
import { boneName, fixedJointName } from '../rules/names.js';

const ROOT = -1;

/** Each bone's bind matrix, and after them the identity, for vertices that belong to no bone. */
export function bindMatricesOf(model: GmaModel, name: string, report: Reporter): Mat4[] {
  const matrices = model.matrices.map(matrixFromRows).map((matrix, bone) => {
    if (invert(matrix)?.every((value) => Number.isFinite(Math.fround(value)))) return matrix;
    report.add(GMA.BAD_BONE, `Matrix ${bone} of ${quote(name)} cannot be inverted.`);
    return identityMatrix();
  });
  return [...matrices, identityMatrix()];
}

function parentTableOf({ matrices, pool }: GmaModel, name: string, report: Reporter): number[] {
  const parents = matrices.map(() => ROOT);
  pool?.parents?.forEach((parent, bone) => {
    let above = parent;
    while (above >= 0 && above < parents.length && above !== bone) above = parents[above];
    if (above >= 0) report.add(GMA.BAD_PARENT, `Bone ${bone} of ${quote(name)} has the parent ${parent}.`);
    else if (parent >= 0) parents[bone] = parent;
  });
  return parents;
}

/**
 * A joint for each bone, and with `hasFixedJoint` a last one that stands for model space. The node above them is no
 * joint itself, since Blender makes one armature of all the skins whose top joint is at the top of the scene.
 */
export function buildSkeleton(
  { model, name }: { model: GmaModel; name: string },
  matrices: Mat4[],
  hasFixedJoint: boolean,
  report: Reporter,
): { root: SceneNode; skin: Skin } {
  const root = createNode(`${name}_root`);
  const inverses = matrices.map((matrix) => invert(matrix) as Mat4);
  const parents = parentTableOf(model, name, report);
  const frames = parents.map((parent, bone) => {
    const local = parent === ROOT ? matrices[bone] : multiply(inverses[parent], matrices[bone]);
    return createFrameNodes(boneName(name, bone), local, hasShear(local));
  });
  parents.forEach((parent, bone) => {
    (parent === ROOT ? root : frames[parent].inner).children.push(frames[bone].outer);
  });
  const fixed = hasFixedJoint ? [createNode(fixedJointName(name))] : [];
  root.children.push(...fixed);
  const joints = [...frames.map(({ inner }) => inner), ...fixed];
  return { root, skin: { name, joints, inverseBindMatrices: inverses.slice(0, joints.length) } };
}
