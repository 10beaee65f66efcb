import { dataOf } from '../../../core/binary/layout.js';
import { groupBy, sumOf } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { createPrimitive } from '../../../scene/create.js';
import { buildInfluences } from '../../../scene/geometry/influences.js';
import { withoutStrays } from '../../../scene/repair/stray-triangles.js';
import type { Influences, Primitive } from '../../../scene/types.js';
import { B3D } from '../codes.js';
import type { B3dBone, B3dMesh, B3dVertices } from '../document.js';

function uvSetsOf({ uvSets, uvSize, vertices: { positions, uvs } }: B3dVertices): Float32Array[] {
  return Array.from({ length: uvSize > 0 ? uvSets : 0 }, (_, set) => {
    const pairs = new Float32Array((positions.length / 3) * 2);
    for (let at = 0, from = set * uvSize; at < pairs.length; at += 2, from += uvSets * uvSize) {
      pairs[at] = uvs[from];
      pairs[at + 1] = uvSize > 1 ? uvs[from + 1] : 0;
    }
    return pairs;
  });
}

/**
 * A mesh's vertices as they are stored, with no triangles; the triangles of each surface, with its brush number; and the
 * places of the surfaces that have none. Blitz3D makes a surface of each brush, and Irrlicht one of each TRIS chunk.
 */
export function geometryOf(
  mesh: B3dMesh,
  name: string,
  report: Reporter,
  surfaceBy: 'brush' | 'chunk' = 'brush',
): { whole: Primitive; triangles: [brush: number, indices: Uint32Array][]; empty: number[] } {
  const [stored, ...others] = dataOf(mesh.chunks, 'VRTS');
  report.add(B3D.DATA_IGNORED, `${quote(name)} has more than one list of vertices.`, { count: others.length });
  const { positions = new Float32Array(), normals, colors } = stored?.vertices ?? {};
  const whole = createPrimitive(positions, new Uint32Array(), {
    normals: normals?.length ? normals : undefined,
    uvs: stored ? uvSetsOf(stored) : [],
    colors: colors?.length ? [colors] : [],
  });
  const triangles: [number, Uint32Array][] = [];
  const empty: number[] = [];
  for (const lists of groupBy(dataOf(mesh.chunks, 'TRIS'), (list) =>
    surfaceBy === 'brush' ? list.brush : list,
  ).values()) {
    const joined = new Uint32Array(sumOf(lists, ({ indices }) => indices.length));
    let corner = 0;
    for (const { indices } of lists) {
      joined.set(indices, corner);
      corner += indices.length;
    }
    const sound = withoutStrays(joined, positions.length / 3, name, report);
    if (sound.length > 0) triangles.push([lists[0].brush, sound]);
    else empty.push(triangles.length + empty.length);
  }
  return { whole, triangles, empty };
}

/** Bone n is joint n. A vertex with one entry follows that bone wholly, whatever its weight. */
export function influencesOf(
  bones: B3dBone[],
  vertexCount: number,
  name: string,
  { limits, report }: Context,
): Influences {
  const entries = new Uint32Array(vertexCount);
  let strays = 0;
  for (const { vertices } of bones) {
    for (const vertex of vertices) {
      if (vertex >= 0 && vertex < vertexCount) entries[vertex]++;
      else strays++;
    }
  }
  report.add(B3D.REFERENCE_IGNORED, `${quote(name)} has ${plural(strays, 'weight')} for vertices that it lacks.`, {
    count: strays,
  });
  const count = sumOf(bones, ({ weights }) => weights.reduce((sum, weight) => sum + Number(weight < 0), 0));
  report.add(B3D.DATA_IGNORED, `${quote(name)} has ${plural(count, 'negative weight')}.`, { count });
  return buildInfluences(
    vertexCount,
    (add) => {
      for (const [joint, { vertices, weights }] of bones.entries()) {
        for (let at = 0; at < vertices.length; at++) {
          const vertex = vertices[at];
          if (vertex >= 0 && vertex < vertexCount) add(vertex, joint, entries[vertex] === 1 ? 1 : weights[at]);
        }
      }
    },
    limits,
  );
}
