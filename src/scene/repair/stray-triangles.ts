import { defineCodes, plural, quote, type Reporter } from '../../core/diagnostics.js';

export const STRAYS = defineCodes('', {
  TRIANGLES_DROPPED: [
    'warning',
    'Triangles name vertices that their mesh lacks, and were left out.',
    'The file may be damaged. Look at the model for holes.',
  ],
});

/** The numbers of the triangles for whose three corners `isSound` holds. The others are reported. */
export function soundTriangles(
  triangleCount: number,
  isSound: (corner: number) => boolean,
  mesh: string,
  report: Reporter,
): Uint32Array {
  const kept = new Uint32Array(triangleCount);
  let length = 0;
  for (let at = 0; at < triangleCount; at++) {
    if (isSound(at * 3) && isSound(at * 3 + 1) && isSound(at * 3 + 2)) kept[length++] = at;
  }
  const count = triangleCount - length;
  report.add(STRAYS.TRIANGLES_DROPPED, `${quote(mesh)} has ${plural(count, 'such triangle')}.`, { count });
  return kept.subarray(0, length);
}

/** The same indices, without the triangles that name a vertex from `vertexCount` up. */
export function withoutStrays(indices: Uint32Array, vertexCount: number, mesh: string, report: Reporter): Uint32Array {
  const kept = soundTriangles(indices.length / 3, (corner) => indices[corner] < vertexCount, mesh, report);
  if (kept.length * 3 === indices.length) return indices;
  return new Uint32Array(kept.length * 3).map((_, at) => indices[kept[Math.floor(at / 3)] * 3 + (at % 3)]);
}
