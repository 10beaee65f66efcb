import type { Layout, ValueOf } from '../../../../core/binary/layout.js';
import { repeated, struct } from '../../../../core/binary/layout.js';
import { f32, mat3, u8, u16, u32, vec2, vec3, vec4 } from '../../../../core/binary/layout-values.js';
import { type Curve, curve } from './animation.js';
import { id } from './shapes.js';

export const RENDER_FLAGS = { hidden: 1, clampU: 2, clampV: 4, colorBlend: 8 } as const;

export type Material = ValueOf<typeof MATERIAL>;
export const MATERIAL = struct({
  color: vec4,
  emission: vec3,
  /** 0 switches the reflection map off. */
  reflectionStrength: f32,
  /** The game draws with this, and not with the three fields after it. */
  uvMatrix: mat3,
  uvRotation: f32,
  uvOffset: vec2,
  uvScale: vec2,
  unknownFlags: u32,
  /** 1 hidden, 2 clamp U, 4 clamp V, 8 colour blend. */
  renderFlags: u32,
  unknownWord: u32,
  unknownByte: u8,
  texture: id,
  reflection: id,
});

function curveOf<Value>(value: Layout<Value>): Layout<Curve<{ frame: number; junk: number; value: Value }>> {
  return curve(struct({ frame: u16, junk: u16, value }));
}

export type MaterialAnimation = ValueOf<typeof MATERIAL_ANIMATION>;
export const MATERIAL_ANIMATION = struct({
  unknown: u8,
  seconds: f32,
  texture: curve(struct({ bitmap: id, frame: u16 })),
  scroll: curveOf(vec2),
  stretch: curveOf(vec2),
  rotation: curveOf(f32),
  color: curveOf(vec3),
  emission: curveOf(vec3),
  alpha: curveOf(f32),
  unknownCurves: repeated(curveOf(u32), 3),
  material: id,
});
