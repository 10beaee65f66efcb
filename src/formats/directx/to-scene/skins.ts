import type { Context } from '../../../core/context.js';
import { plural, quote } from '../../../core/diagnostics.js';
import { identityMatrix } from '../../../core/math/matrix.js';
import { mirrorMatrix } from '../../../scene/geometry/handedness.js';
import { type AddWeight, anchorUnweighted, buildInfluences } from '../../../scene/geometry/influences.js';
import type { Influences, SceneNode, Skin } from '../../../scene/types.js';
import { X } from '../codes.js';
import type { Floats, ObjectIndex } from '../document/objects.js';
import { describeObject } from '../document/read-values.js';
import type { XObject } from '../document/types.js';
import type { FrameTree } from './frames.js';

const MOST_JOINTS = 65_535;

/** Returns whether all are for vertices that the mesh has. */
function addWeights(
  vertices: Uint32Array,
  weights: Floats,
  joint: number,
  vertexCount: number,
  add: AddWeight,
): boolean {
  let areSound = true;
  for (let i = 0; i < vertices.length; i++) {
    if (vertices[i] < vertexCount) add(vertices[i], joint, weights[i]);
    else areSound = false;
  }
  return areSound;
}

/** Undefined for a mesh that no bone moves. `holder` gives the node that vertices without a weight follow. */
export function convertSkin(
  mesh: XObject,
  holder: () => SceneNode,
  { tree, index, limits, report }: Context & { tree: FrameTree; index: ObjectIndex },
): { skin: Skin; influences: Influences } | undefined {
  const vertexCount = mesh.members.nVertices as number;
  const skin: Skin = { name: mesh.name ?? '', joints: [], inverseBindMatrices: [] };
  const bones = index.children(mesh, 'SkinWeights').filter(({ members }) => {
    const name = members.transformNodeName as string;
    const frame = index.first('Frame', { name });
    const joint = frame && tree.nodes.get(frame)?.[0].inner;
    if (!joint || skin.joints.length === MOST_JOINTS) {
      report.add(X.BONE_MISSING, `${describeObject(mesh)} has weights for ${quote(name)}.`);
      return false;
    }
    skin.joints.push(joint);
    skin.inverseBindMatrices.push(mirrorMatrix(members.matrixOffset as Floats));
    return true;
  });
  if (!bones.some(({ members }) => members.nWeights !== 0)) return undefined;

  let hasStrays = false;
  const visit = (add: AddWeight): void => {
    for (const [joint, { members }] of bones.entries()) {
      if (!addWeights(members.vertexIndices as Uint32Array, members.weights as Floats, joint, vertexCount, add))
        hasStrays = true;
    }
  };
  const influences = buildInfluences(vertexCount, visit, limits);
  if (hasStrays) report.add(X.DATA_IGNORED, `${describeObject(mesh)} has weights for vertices that it lacks.`);

  const count = anchorUnweighted(influences, bones.length);
  if (count > 0) {
    skin.joints.push(holder());
    skin.inverseBindMatrices.push(identityMatrix());
    report.add(
      X.VERTICES_UNWEIGHTED,
      `${describeObject(mesh)} has ${plural(count, 'vertex', 'vertices')} with no weight.`,
      { count },
    );
  }
  return { skin, influences };
}
