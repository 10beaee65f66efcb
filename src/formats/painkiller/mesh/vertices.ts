// The vertex block, which is the same in MPK, DAT and PKMDL.

import type { Layout } from '../../../core/layout.js';
import { columns, vectorList } from '../../../core/layout-values.js';

/** Positions and normals are right-handed with Y up, and UVs start at the top left: all as in glTF. */
export interface Vertices {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** The second UV set, for the lightmap and the blend mask. */
  lightmapUvs?: Float32Array;
  /** With two UV sets: one unused float a vertex. Zeros by default. */
  padding?: Float32Array;
  /** Six floats a vertex, only in the MPK variant with 64-byte vertices. */
  tangents?: Float32Array;
  /** The separate list of normals, where the vertices hold their own and it is not empty all the same. */
  spareNormals?: Float32Array;
}

/** Interleaved vertices with these numbers of floats, then a list of normals that goes into `listed`. */
function vertexBlock(
  widths: Partial<Record<keyof Vertices, number>>,
  listed: 'normals' | 'spareNormals',
): Layout<Vertices> {
  const rows = columns(widths as Record<keyof Vertices, number>);
  const normals = vectorList(3);
  return {
    size: rows.size + normals.size,
    read(reader): Vertices {
      const vertices = rows.read(reader);
      const list = reader.field(listed, normals.read);
      if (listed === 'normals' || list.length > 0) vertices[listed] = list;
      return vertices;
    },
    write(writer, vertices): void {
      rows.write(writer, vertices as Required<Vertices>);
      writer.field(listed, normals.write, vertices[listed] ?? normals.blank());
    },
    blank: () => ({ ...rows.blank(), normals: normals.blank() }),
  };
}

export const ONE_UV_SET = vertexBlock({ positions: 3, normals: 3, uvs: 2 }, 'spareNormals');
export const TWO_UV_SETS = vertexBlock({ positions: 3, padding: 1, uvs: 2, lightmapUvs: 2 }, 'normals');
export const WITH_TANGENTS = vertexBlock(
  { positions: 3, uvs: 2, lightmapUvs: 2, tangents: 6, normals: 3 },
  'spareNormals',
);
