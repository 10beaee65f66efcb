// The game's lights as glTF's.
import { linearColor } from '../../../../core/math/color.js';
import { clamp, type Vec3 } from '../../../../core/math/vector.js';
import type { EntityTable } from '../../../../formats/painkiller/document/lua-values.js';
import { fullIntensity } from '../../../../scene/lights.js';
import type { Light } from '../../../../scene/types.js';
import { numberAt, vectorAt } from './classes.js';
import { RADIANS } from './placement.js';

/** By the game's `Type`. A light of type 0 is off. */
export const LIGHT_TYPES = [undefined, 'directional', 'point', 'spot'] as const;

/** A spot light has its full brightness within this share of its cone. */
const INNER_CONE = 0.8;
const LEAST_RANGE = 1e-3;

/** Older files call the range `Radius`. */
export const rangeKeyOf = (light: EntityTable): string => (typeof light.Radius === 'number' ? 'Radius' : 'Range');

/** From 0 to 1, and not linear. */
export function displayColorAt(object: EntityTable, key: string): Vec3 {
  return vectorAt(object, key).map((value) => clamp(value / 255, 0, 1)) as Vec3;
}

export function lightOf(object: EntityTable, mapScale: number): Light | undefined {
  const type = LIGHT_TYPES[numberAt(object, 'Type')];
  if (!type) return undefined;
  const range =
    type === 'directional' ? undefined : Math.max(LEAST_RANGE, numberAt(object, rangeKeyOf(object)) / mapScale);
  const outer = clamp(numberAt(object, 'ConeAngle') * RADIANS, 1e-3, Math.PI / 2);
  return {
    type,
    color: linearColor(displayColorAt(object, 'Color')),
    intensity: Math.max(0, numberAt(object, 'Intensity')) * fullIntensity(range),
    range,
    cone: type === 'spot' ? [INNER_CONE * outer, outer] : undefined,
  };
}

export function sunOf(level: EntityTable): Light {
  const color = linearColor(displayColorAt(level, 'DirLight.Color'));
  return {
    type: 'directional',
    color,
    intensity: Math.max(0, numberAt(level, 'DirLight.Intensity')) * fullIntensity(),
  };
}
