// The `texture` option, as the page changes it.

import type { Scene } from 'relicmesh';
import { allMaterials, texturesOf } from 'relicmesh/scene';
import type { TextureChoice } from 'relicmesh/toolkit';
import { EVERY_MATERIAL, stemOf, texturesByTarget } from 'relicmesh/toolkit';

/** The choices with this image for the material of that number, or for every material. */
export function withImage(
  choice: TextureChoice | undefined,
  scene: Scene,
  path: string,
  number?: number,
): TextureChoice {
  if (number === undefined) return { [EVERY_MATERIAL]: path };
  const materials = allMaterials(scene);
  const { name } = materials[number];
  const others = materials.filter((_, i) => i !== number);
  // A name is easier to read than a number; but it also means every material and image that is called so.
  const taken = others.flatMap((other) => [other.name, ...texturesOf(other).map(({ image }) => image.name)]);
  const isClear =
    /^[^#*]/.test(name) && !taken.some((other) => stemOf(other).toLowerCase() === stemOf(name).toLowerCase());
  const { [`#${number}`]: _earlier, ...kept } = texturesByTarget(choice);
  return { ...kept, [isClear ? name : `#${number}`]: path };
}
