import { Reporter } from '../../core/diagnostics.js';
import { isCommon } from '../../formats/gma/document/layout.js';
import { materialExtrasOf } from '../../formats/gma/extras.js';
import type { Presentation } from '../../scene/presentation.js';
import { allMaterials, allNodes } from '../../scene/traverse.js';
import type { Material, Scene } from '../../scene/types.js';
import { NODE_NAMES } from '../monkey-ball/stage/rules/objects.js';

/** Only machines take textures from the TPL that they all share. */
const isOfMachine = (material: Material): boolean =>
  materialExtrasOf(material, new Reporter())?.layers.some(({ layer }) => isCommon(layer)) === true;

/** For a machine, or a course. */
export function present(scene: Scene): Presentation | undefined {
  if (scene.extras?.gma) return allMaterials(scene).some(isOfMachine) ? { front: [0, 0, -1] } : undefined;
  const scenery = allNodes(scene).find(({ name, mesh }) => name === NODE_NAMES.background && !mesh);
  return scenery && allMaterials(scene).some(({ extras }) => extras?.gma) ? { scenery } : undefined;
}
