// The options that give materials images, as the page changes them.

import type { LoadOptions, Scene } from 'relicmesh';
import { allMaterials, texturesOf } from 'relicmesh/scene';
import type { TextureChoice } from 'relicmesh/toolkit';
import { EVERY_MATERIAL, stemOf, texturesByTarget } from 'relicmesh/toolkit';
import type { Changes } from './recipe-draft.js';

export const MAP_OPTIONS = ['normalMap', 'specularMap', 'emissiveMap'] as const;
export type MapOption = (typeof MAP_OPTIONS)[number];

/** What an image is chosen for. By default, as the colour of every material. */
export interface ImageUse {
  material?: number;
  option?: MapOption;
}

export function withImage(options: LoadOptions, scene: Scene, path: string, { material, option }: ImageUse): Changes {
  const name = option ?? 'texture';
  // The images of surfaces would win over one for all.
  const surfaces = !option && material === undefined && options.surfaces && { surfaces: null };
  return { [name]: choiceWith(options[name], scene, path, material), ...surfaces };
}

/** The choices with this image for the material of that number, or for every material. */
function choiceWith(choice: TextureChoice | undefined, scene: Scene, path: string, number?: number): TextureChoice {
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
