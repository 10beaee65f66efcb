// The vertex block, which is the same in MPK, DAT and PKMDL.
import type { ByteReader } from '../../../core/byte-reader.js';
import type { ByteWriter } from '../../../core/byte-writer.js';
import { readVectors, sized, writeVectors } from '../fields.js';
import { readColumn, readRows, writeColumn } from '../rows.js';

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

interface Layout {
  /** The attributes of one vertex, each with its number of floats. */
  columns: [attribute: keyof Vertices, width: number][];
  /** What the list after the vertices holds. */
  list: 'normals' | 'spareNormals';
}

export const VERTEX_LAYOUTS = {
  oneUvSet: {
    columns: [
      ['positions', 3],
      ['normals', 3],
      ['uvs', 2],
    ],
    list: 'spareNormals',
  },
  twoUvSets: {
    columns: [
      ['positions', 3],
      ['padding', 1],
      ['uvs', 2],
      ['lightmapUvs', 2],
    ],
    list: 'normals',
  },
  withTangents: {
    columns: [
      ['positions', 3],
      ['uvs', 2],
      ['lightmapUvs', 2],
      ['tangents', 6],
      ['normals', 3],
    ],
    list: 'spareNormals',
  },
} satisfies Record<string, Layout>;

const strideOf = ({ columns }: Layout): number => columns.reduce((stride, [, width]) => stride + width, 0);

export function readVertices(reader: ByteReader, layout: Layout): Vertices {
  const stride = strideOf(layout);
  const rows = readRows(reader, stride, 'vertices');
  const vertices: Partial<Vertices> = {};
  let start = 0;
  for (const [attribute, width] of layout.columns) {
    vertices[attribute] = readColumn(rows, stride, start, width);
    start += width;
  }
  const list = readVectors(reader, 3, 'normals');
  if (layout.list === 'normals' || list.length > 0) vertices[layout.list] = list;
  return vertices as Vertices;
}

export function writeVertices(writer: ByteWriter, vertices: Vertices, layout: Layout, field: string): void {
  const [count, stride] = [Math.floor(vertices.positions.length / 3), strideOf(layout)];
  const rows = new Float32Array(count * stride);
  let start = 0;
  for (const [attribute, width] of layout.columns) {
    const column = vertices[attribute];
    if (column) writeColumn(rows, stride, start, width, sized(column, count * width, `${field}.${attribute}`));
    start += width;
  }
  writer.u32(count).array(rows);
  writeVectors(writer, vertices[layout.list] ?? new Float32Array(), 3, `${field}.${layout.list}`);
}
