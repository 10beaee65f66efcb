// Telling whether a mesh has been reshaped, whatever an editor did to the order of its vertices and triangles.
import { crc32 } from '../../../../core/binary/bytes.js';
import { type Vec3, vec3At } from '../../../../core/math/vector.js';
import { encodeLatin1 } from '../../../../core/text/text.js';
import type { Primitive } from '../../../../scene/types.js';

export type Corners = [Vec3, Vec3, Vec3];

const STEPS_A_UNIT = 1024;

export function trianglesOf(primitives: Primitive[]): Corners[] {
  return primitives.flatMap(({ positions, indices }) =>
    Array.from(
      { length: indices.length / 3 },
      (_, i) => [0, 1, 2].map((corner) => vec3At(positions, indices[3 * i + corner] * 3)) as Corners,
    ),
  );
}

export const pointKey = (point: Vec3): string => point.map((value) => Math.round(value * STEPS_A_UNIT)).join();

/** `key` is the same from whichever corner a triangle starts, and is read from corner `first`. Undefined for a line. */
export function identify(corners: Corners): { key: string; first: number } | undefined {
  const keys = corners.map(pointKey);
  if (new Set(keys).size < 3) return undefined;
  const first = keys.indexOf(keys.toSorted()[0]);
  return { key: [0, 1, 2].map((step) => keys[(first + step) % 3]).join(' '), first };
}

/** Of the positions and the winding alone. */
export function shapeChecksum(primitives: Primitive[]): number {
  const keys = new Set(trianglesOf(primitives).flatMap((corners) => identify(corners)?.key ?? []));
  return crc32(encodeLatin1([...keys].sort().join('\n')));
}
