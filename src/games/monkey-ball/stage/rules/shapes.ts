// Telling whether a mesh has been reshaped, whatever an editor did to the order of its vertices and triangles.
import { crc32 } from '#deflate';
import { bytesOf, contentKey } from '../../../../core/binary/bytes.js';
import type { RunCache } from '../../../../core/files/cache.js';
import { type Vec3, vec3At } from '../../../../core/math/vector.js';
import { kindOfFacts } from '../../../../core/shared-memo.js';
import { encodeText } from '../../../../core/text/text.js';
import { lookUp } from '../../../../scene/geometry/vertices.js';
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

const stepsOf = (value: number): number => Math.round(value * STEPS_A_UNIT);

export const pointKey = (point: Vec3): string => `${stepsOf(point[0])},${stepsOf(point[1])},${stepsOf(point[2])}`;

/** `key` is the same from whichever corner a triangle starts, and is read from corner `first`. Undefined for a line. */
export function identify(corners: Corners): { key: string; first: number } | undefined {
  const keys = corners.map(pointKey);
  if (new Set(keys).size < 3) return undefined;
  const first = keys.indexOf(keys.toSorted()[0]);
  return { key: [0, 1, 2].map((step) => keys[(first + step) % 3]).join(' '), first };
}

/** The keys of the distinct points, sorted, and the triangles as places in that list. */
function sortedPoints(primitives: Primitive[]): { keys: string[]; corners: Uint32Array[] } {
  const ofVertices = primitives.map(({ positions }) => {
    const own: string[] = [];
    for (let at = 0; at < positions.length; at += 3) own.push(pointKey(vec3At(positions, at)));
    return own;
  });
  const keys = [...new Set(ofVertices.flat())].sort();
  const places = new Map<string, number>();
  for (let place = 0; place < keys.length; place++) places.set(keys[place], place);
  const corners = primitives.map(({ indices }, part) =>
    lookUp(new Uint32Array(ofVertices[part].map((key) => places.get(key) as number)), indices),
  );
  return { keys, corners };
}

/**
 * Of the positions and the winding alone: the CRC of the triangles' distinct keys, sorted, one to a line. Extras store
 * it, so it must not change. Sorting the points first spares making and comparing a string for each triangle.
 */
export function shapeChecksum(primitives: Primitive[]): number {
  const { keys, corners } = sortedPoints(primitives);
  // For each point, the triangles that start there, with their other two corners in one number.
  const starting = keys.map((): number[] => []);
  for (const list of corners) {
    for (let at = 0; at < list.length; at += 3) {
      const a = list[at];
      const b = list[at + 1];
      const c = list[at + 2];
      if (a === b || b === c || a === c) continue;
      if (a < b && a < c) starting[a].push(b * keys.length + c);
      else if (b < c) starting[b].push(c * keys.length + a);
      else starting[c].push(a * keys.length + b);
    }
  }
  const lines: string[] = [];
  starting.forEach((rests, first) => {
    rests.sort((a, b) => a - b);
    for (let i = 0; i < rests.length; i++) {
      if (i > 0 && rests[i] === rests[i - 1]) continue;
      lines.push(`${keys[first]} ${keys[Math.floor(rests[i] / keys.length)]} ${keys[rests[i] % keys.length]}`);
    }
  });
  return crc32(encodeText(lines.join('\n')));
}

const CHECKSUMS = kindOfFacts<number>('shape');

/** As `shapeChecksum`, worked out once in a run for a mesh that many stages show. */
export function sharedShapeChecksum(primitives: Primitive[], cache: RunCache): number {
  const known = cache.memo(CHECKSUMS);
  const arrays = primitives.flatMap(({ positions, indices }) => [bytesOf(positions), bytesOf(indices)]);
  const key = arrays.map(contentKey).join();
  return known.find(key) ?? known.keep(key, shapeChecksum(primitives));
}
