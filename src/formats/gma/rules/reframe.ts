import { isRecord } from '../../../core/collections.js';
import { Reporter } from '../../../core/diagnostics.js';
import { invert, type Mat4, multiply } from '../../../core/math/matrix.js';
import { allNodes } from '../../../scene/traverse.js';
import type { Extras, Scene } from '../../../scene/types.js';
import { matrixFromRows, rowsOf } from '../document/layout.js';
import { type KeptBone, modelExtrasOf, sceneExtrasOf } from '../extras.js';

/** The only lengths in the extras are in the bones' matrices, which have to follow the joints to be known again. */
export function reframeGmaExtras(scene: Scene, change: Mat4): void {
  // What is wrong with the extras is reported by whoever writes a GMA of them.
  const quiet = new Reporter();
  const inverse = invert(change) as Mat4;
  const reframed = (bones: KeptBone[]): KeptBone[] =>
    bones.map(({ name, matrix }) => ({
      name,
      matrix: [...rowsOf(multiply(multiply(change, matrixFromRows(matrix)), inverse))],
    }));
  const update = (owner: { extras?: Extras }, changes: Extras): void => {
    const gma = owner.extras?.gma;
    if (isRecord(gma)) owner.extras = { ...owner.extras, gma: { ...gma, ...changes } };
  };
  for (const node of allNodes(scene)) {
    const { bones } = modelExtrasOf(node, quiet);
    if (bones.length > 0) update(node, { bones: reframed(bones) });
  }
  const { models } = sceneExtrasOf(scene, quiet);
  if (models)
    update(scene, { models: models.map((model) => ({ ...model, bones: model.bones && reframed(model.bones) })) });
}
