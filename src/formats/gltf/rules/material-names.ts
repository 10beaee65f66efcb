// Godot keeps one material of each name, and Blender renames namesakes. So each has a name of its own in a glTF, and
// reading gives back the one that it had.
import * as v from 'valibot';
import type { Reporter } from '../../../core/diagnostics.js';
import { extrasReader } from '../../../core/json.js';
import { UniqueNames } from '../../../core/text/names.js';
import { isSameAfterBlender, isTooLongForBlender } from '../../../scene/blender-names.js';
import { allMaterials } from '../../../scene/traverse.js';
import type { Material, Scene } from '../../../scene/types.js';
import { unlessEmpty } from '../extras.js';

const renamedExtras = extrasReader('renamed', { from: v.optional(v.string()), to: v.optional(v.string()) });

/** Each material as it is to be written. The first of each name keeps that name. */
export function withUniqueNames(scene: Scene): Map<Material, Material> {
  const materials = allMaterials(scene);
  const firsts = new Map(materials.toReversed().map((material) => [material.name, material]));
  firsts.delete('');
  const names = new UniqueNames();
  for (const name of firsts.keys()) names.take(name);
  const rename = (material: Material): Material => {
    const from = material.name;
    const to = firsts.get(from) === material ? from : names.take(from || 'material');
    if (to === from && !isTooLongForBlender(to)) return material;
    return { ...material, name: to, extras: { ...material.extras, renamed: { from, to } } };
  };
  return new Map(materials.map((material) => [material, rename(material)]));
}

/** A material that the user has renamed keeps its new name. */
export function restoreMaterialNames(scene: Scene, report: Reporter): void {
  for (const material of allMaterials(scene)) {
    const { renamed, ...others } = material.extras ?? {};
    if (renamed === undefined) continue;
    const { from, to } = renamedExtras(material, report);
    if (from !== undefined && to !== undefined && isSameAfterBlender(material.name, to)) material.name = from;
    material.extras = unlessEmpty(others);
  }
}
