export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Vec4 = [x: number, y: number, z: number, w: number];

/** NaN gives `low`. */
export function clamp(value: number, low: number, high: number): number {
  return Number.isNaN(value) ? low : Math.min(Math.max(value, low), high);
}

/** The three numbers from `offset` on. */
export function vec3At(values: ArrayLike<number>, offset: number): Vec3 {
  return [values[offset], values[offset + 1], values[offset + 2]];
}

export function vec4At(values: ArrayLike<number>, offset: number): Vec4 {
  return [values[offset], values[offset + 1], values[offset + 2], values[offset + 3]];
}

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scaled(v: Vec3, factor: number): Vec3 {
  return [v[0] * factor, v[1] * factor, v[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function lengthOf(v: Vec3): number {
  return Math.sqrt(dot(v, v));
}

/** A vector with no direction gives `fallback`. */
export function normalized(v: Vec3, fallback: Vec3 = [0, 0, 0]): Vec3 {
  const length = lengthOf(v);
  return length > 0 && Number.isFinite(length) ? scaled(v, 1 / length) : fallback;
}

/** Some unit vector at a right angle to the unit vector `v`. */
export function perpendicularTo(v: Vec3): Vec3 {
  return normalized(cross(v, Math.abs(v[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]), [0, 1, 0]);
}

export function lerp(a: Vec3, b: Vec3, share: number): Vec3 {
  return add(a, scaled(subtract(b, a), share));
}
