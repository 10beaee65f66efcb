// A brush as a material, for the faithful reading and for Blitz3D's own.

import { quote, type Reporter } from '../../../core/diagnostics.js';
import { stemOf } from '../../../core/files/paths.js';
import { linearColor } from '../../../core/math/color.js';
import { createMaterial, createTexture } from '../../../scene/create.js';
import { roughnessOfPower } from '../../../scene/materials/highlights.js';
import { storedNameOf } from '../../../scene/materials/stored-names.js';
import type { LayerRole, Material, Texture, Wrap } from '../../../scene/types.js';
import { B3D } from '../codes.js';
import type { Slot } from '../extras.js';
import {
  BRUSH_BLEND,
  type BrushLayer,
  type FoundBrush,
  FX,
  SHARPEST_POWER,
  scaleAcrossTurn,
  TEXTURE_BLEND,
  TEXTURE_FLAGS,
} from './brushes.js';

const BY_NORMAL = TEXTURE_FLAGS.sphere | TEXTURE_FLAGS.cube;

/** What a texture does when it is neither the base colour nor the lightmap. */
export function roleOf({ flags, blend }: Pick<BrushLayer, 'flags' | 'blend'>): LayerRole {
  if (flags & TEXTURE_FLAGS.cube) return 'other';
  if (flags & TEXTURE_FLAGS.sphere) {
    if (blend === TEXTURE_BLEND.multiply) return 'reflection-multiply';
    return blend === TEXTURE_BLEND.add ? 'reflection' : 'other';
  }
  if (blend === TEXTURE_BLEND.multiply || blend === TEXTURE_BLEND.double) return 'multiply';
  return blend === TEXTURE_BLEND.add ? 'add' : 'other';
}

function textureOf({ image, name, flags, position, scale, rotation }: BrushLayer): Texture {
  const wrap = (flag: number): Wrap => (flags & flag ? 'clamp' : 'repeat');
  const numbers = [...position, rotation, scale[0] - 1, scale[1] - 1];
  const isMoved = numbers.every(Number.isFinite) && numbers.some(Boolean);
  return createTexture(image, {
    uvSet: flags & TEXTURE_FLAGS.secondUvs ? 1 : 0,
    wrapU: wrap(TEXTURE_FLAGS.clampU),
    wrapV: wrap(TEXTURE_FLAGS.clampV),
    ...(name && { storedAs: storedNameOf('b3d', name, image) }),
    ...(isMoved && { transform: { offset: position, rotation, scale: scaleAcrossTurn(scale, rotation).scale } }),
  });
}

function alphaModeOf({ color, blend, fx, layers }: FoundBrush): Material['alphaMode'] {
  if (color[3] < 1 || fx & FX.blended || blend === BRUSH_BLEND.multiply || blend === BRUSH_BLEND.add) return 'blend';
  const use = TEXTURE_FLAGS.alpha | TEXTURE_FLAGS.masked;
  const counted = blend === 0 && layers.length > 1 ? [] : layers;
  if (counted.some((layer) => layer && (layer.flags & use) === TEXTURE_FLAGS.alpha)) return 'blend';
  return layers.some((layer) => layer && layer.flags & TEXTURE_FLAGS.masked) ? 'mask' : 'opaque';
}

function usesOf(layers: FoundBrush['layers']): Slot['use'][] {
  const isOnSet = (layer: BrushLayer | undefined, flag: number): layer is BrushLayer =>
    layer !== undefined &&
    layer.blend !== TEXTURE_BLEND.off &&
    (layer.flags & (BY_NORMAL | TEXTURE_FLAGS.secondUvs)) === flag;
  const base = layers.findIndex((layer) => isOnSet(layer, 0));
  const lightmap = layers.findIndex((layer) => isOnSet(layer, TEXTURE_FLAGS.secondUvs) && roleOf(layer) === 'multiply');
  return layers.map((_, slot) => (slot === base ? 'baseColor' : slot === lightmap ? 'lightmap' : 'layer'));
}

/** Whether a layer looks in the material as it does in the brush. */
function isExact(layer: BrushLayer, use: Slot['use'], hasLightmap: boolean): boolean {
  if (!scaleAcrossTurn(layer.scale, layer.rotation).isExact) return false;
  if (layer.blend === TEXTURE_BLEND.double) return hasLightmap && use !== 'layer';
  if (use === 'layer') return layer.blend === TEXTURE_BLEND.off || roleOf(layer) !== 'other';
  return layer.blend <= TEXTURE_BLEND.multiply;
}

export function materialOfBrush(brush: FoundBrush, report: Reporter): Material {
  const { color, shininess, blend, fx, layers } = brush;
  const uses = usesOf(layers);
  const base = layers[uses.indexOf('baseColor')];
  const lightmap = layers[uses.indexOf('lightmap')];
  const slots = layers.map((layer, slot) =>
    layer ? { use: uses[slot], flags: layer.flags, blend: layer.blend } : null,
  );
  const material = createMaterial(brush.name || (base ? stemOf(base.image.name) : 'brush'), {
    baseColor: [...linearColor(fx & FX.vertexColors ? [1, 1, 1] : color), color[3]],
    specular: linearColor([shininess, shininess, shininess]),
    roughness: roughnessOfPower(shininess * SHARPEST_POWER),
    alphaMode: alphaModeOf(brush),
    doubleSided: Boolean(fx & FX.doubleSided),
    // Other programs show and keep a lightmap only as the occlusion of a lit material.
    unlit: Boolean(fx & FX.fullBright) && !lightmap,
    textures: { ...(base && { baseColor: textureOf(base) }), ...(lightmap && { occlusion: textureOf(lightmap) }) },
    layers: layers.flatMap((layer, slot) =>
      layer && uses[slot] === 'layer' ? { ...textureOf(layer), role: roleOf(layer) } : [],
    ),
    extras: { b3d: { blend, fx, slots } },
  });
  if (lightmap) material.lightmapScale = [base?.blend, lightmap.blend].includes(TEXTURE_BLEND.double) ? 2 : 1;
  if (blend === BRUSH_BLEND.add) material.additive = true;
  if (blend === BRUSH_BLEND.multiply)
    report.add(B3D.LOOK_APPROXIMATED, `${quote(material.name)} multiplies what lies behind it.`);
  for (const [slot, layer] of layers.entries()) {
    if (!layer || isExact(layer, uses[slot], lightmap !== undefined)) continue;
    report.add(
      B3D.LOOK_APPROXIMATED,
      `${quote(material.name)} has ${quote(layer.image.name)} with blend ${layer.blend} and flags ${layer.flags}.`,
    );
  }
  return material;
}
