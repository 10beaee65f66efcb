import { clamp, type Vec3, vec3At } from './vector.js';

/** Old games store display (sRGB) values; the Scene's factors and vertex colours are linear. Both are 0 to 1. */
export function srgbToLinear(value: number): number {
  if (value >= 1) return 1;
  return value > 0.04045 ? ((value + 0.055) / 1.055) ** 2.4 : clamp(value, 0, 1) / 12.92;
}

export function linearToSrgb(value: number): number {
  if (value >= 1) return 1;
  return value > 0.0031308 ? 1.055 * value ** (1 / 2.4) - 0.055 : clamp(value, 0, 1) * 12.92;
}

/** The first three channels of a stored colour, as a factor. */
export function linearColor(color: ArrayLike<number>): Vec3 {
  return vec3At(color, 0).map(srgbToLinear) as Vec3;
}
