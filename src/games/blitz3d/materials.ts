// How Blitz3D draws a surface, as a Scene's material.

import type { Reporter } from '../../core/diagnostics.js';
import { stemOf } from '../../core/files/paths.js';
import { linearColor } from '../../core/math/color.js';
import { scaled } from '../../core/math/vector.js';
import { combineBrushes, type FoundBrush, FX, PLAIN_BRUSH } from '../../formats/b3d/rules/brushes.js';
import { materialOfBrush } from '../../formats/b3d/rules/materials.js';
import { createMaterial, createTexture } from '../../scene/create.js';
import { storedNameOf } from '../../scene/materials/stored-names.js';
import type { Material } from '../../scene/types.js';
import type { Brush, Entity } from './types.js';

function inFull({ color, alpha, texture: _, textureName: _name, ...settings }: Brush): FoundBrush {
  return { ...PLAIN_BRUSH, ...settings, color: [...scaled(color, 1 / 255), alpha] };
}

/** The flags of the surface's brush, the entity's brush and EntityFX together. */
export function fxOf(brush: Brush, entity: Entity): number {
  return (brush.fx ?? 0) | (entity.brush?.fx ?? 0) | entity.fx;
}

/** The one texture of a .x or 3DS brush is loaded without its alpha. */
export function materialOf(brush: Brush, entity: Entity, report: Reporter): Material {
  const fx = fxOf(brush, entity);
  if (brush.layers || entity.brush) {
    return materialOfBrush({ ...combineBrushes(inFull(brush), entity.brush && inFull(entity.brush)), fx }, report);
  }
  const { color, alpha, texture, textureName } = brush;
  const stored = texture && textureName ? { storedAs: storedNameOf('x', textureName, texture) } : {};
  return createMaterial(texture ? stemOf(texture.name) : 'brush', {
    baseColor: [...linearColor(fx & FX.vertexColors ? [1, 1, 1] : color.map((value) => value / 255)), alpha],
    specular: [0, 0, 0],
    alphaMode: alpha < 1 || fx & FX.blended ? 'blend' : 'opaque',
    unlit: Boolean(fx & FX.fullBright),
    doubleSided: Boolean(fx & FX.doubleSided),
    textures: texture ? { baseColor: createTexture(texture, stored) } : {},
  });
}
