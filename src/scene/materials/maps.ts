// Normal, specular and emissive maps that a game's code binds to a model.

import { createTexture } from '../create.js';
import type { Material, SceneImage } from '../types.js';

export type MapSlot = 'normal' | 'specular' | 'emissive';

/** A rougher surface has no highlight for a specular map to shape. */
const ROUGHEST_SPECULAR = 0.5;

/** The map is sampled as the colour texture is, and applies in full. */
export function setMap(material: Material, slot: MapSlot, image: SceneImage): void {
  const { storedAs: _storedAs, ...sampling } = material.textures.baseColor ?? createTexture(image);
  material.textures[slot] = { ...sampling, image };
  if (slot === 'emissive') material.emissive = [1, 1, 1];
  if (slot !== 'specular') return;
  material.specular = [1, 1, 1];
  material.physicalSpecular = true;
  material.roughness = Math.min(material.roughness, ROUGHEST_SPECULAR);
}
