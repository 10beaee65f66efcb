// A material's 3 × 3 matrix: u′ = m0·u + m3·v + m6, and v′ = m1·u + m4·v + m7.
import type { UvTransform } from '../../scene/types.js';

export function hasUvShear([ux, uy, , vx, vy]: number[]): boolean {
  return Math.abs(ux * vx + uy * vy) > 1e-5 * Math.hypot(ux, uy) * Math.hypot(vx, vy);
}

/** Undefined for a matrix that changes nothing, or that shears. */
export function toUvTransform(matrix: number[]): UvTransform | undefined {
  const [ux, uy, , vx, vy, , offsetU, offsetV] = matrix;
  const isIdentity = ux === 1 && vy === 1 && [uy, vx, offsetU, offsetV].every((value) => value === 0);
  if (isIdentity || hasUvShear(matrix)) return undefined;
  const scaleU = Math.hypot(ux, uy);
  const rotation = scaleU > 0 ? Math.atan2(0 - uy, ux) : Math.atan2(vx, vy);
  return { offset: [offsetU, offsetV], rotation, scale: [scaleU, vx * Math.sin(rotation) + vy * Math.cos(rotation)] };
}

export function toUvMatrix({ offset, rotation, scale }: UvTransform): number[] {
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  return [cosine * scale[0], 0 - sine * scale[0], 0, sine * scale[1], cosine * scale[1], 0, ...offset, 1];
}

export function applyUvMatrix(m: number[], uvs: Float32Array): Float32Array {
  const moved = new Float32Array(uvs.length);
  for (let at = 0; at < uvs.length; at += 2) {
    moved[at] = m[0] * uvs[at] + m[3] * uvs[at + 1] + m[6];
    moved[at + 1] = m[1] * uvs[at] + m[4] * uvs[at + 1] + m[7];
  }
  return moved;
}

/** Undefined for a matrix that flattens the UVs. */
export function invertUvMatrix([ux, uy, , vx, vy, , u, v]: number[]): number[] | undefined {
  const factor = 1 / (ux * vy - uy * vx);
  if (!Number.isFinite(factor)) return undefined;
  const [a, b, c, d] = [vy * factor, -uy * factor, -vx * factor, ux * factor];
  return [a, b, 0, c, d, 0, -(a * u + c * v), -(b * u + d * v), 1];
}
