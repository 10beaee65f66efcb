// The vertex block, which is the same in MPK, DAT and PKMDL.
// Material runs: which of a mesh's triangles each one draws.

import type { Layout } from '../../../core/binary/layout.js';
import { columns, vectorList } from '../../../core/binary/layout-values.js';
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import { MAX_U16 } from './fields.js';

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

export interface Run {
  firstIndex: number;
  triangleCount: number;
}

/** A range of the index list, with the run that draws it if one does. */
export interface Span<Of extends Run> {
  run?: Of;
  start: number;
  end: number;
}

/** The runs where they say they are; undefined if they cannot be there. */
function statedSpans<Of extends Run>(runs: Of[], indexCount: number): Span<Of>[] | undefined {
  const spans = runs
    .map((run) => ({ run, start: run.firstIndex, end: run.firstIndex + run.triangleCount * 3 }))
    .sort((a, b) => a.start - b.start);
  const fits = ({ start, end }: Span<Of>, index: number): boolean =>
    start % 3 === 0 && end <= indexCount && start >= (spans[index - 1]?.end ?? 0);
  return spans.every(fits) ? spans : undefined;
}

/** For files whose offsets count something else, or have wrapped around their 16 bits. */
function successiveSpans<Of extends Run>(runs: Of[], indexCount: number, mesh: string, report: Reporter): Span<Of>[] {
  let next = 0;
  let hasOnlyWrapped = true;
  const spans = runs.map((run) => {
    const start = next;
    next += run.triangleCount * 3;
    hasOnlyWrapped &&= run.firstIndex === (start & MAX_U16) && next <= indexCount;
    return { run, start, end: Math.min(next, indexCount) };
  });
  if (hasOnlyWrapped) report.add(PAINKILLER.LIMIT_PASSED, `A material run of ${quote(mesh)} starts past index 65,535.`);
  else report.add(PAINKILLER.RUNS_MISPLACED, `The material runs of ${quote(mesh)} do not fit its triangles.`);
  return spans.filter(({ start, end }) => start < end);
}

/** Spans that cover every whole triangle once, in order. */
export function placeRuns<Of extends Run>(all: Of[], listLength: number, mesh: string, report: Reporter): Span<Of>[] {
  const indexCount = listLength - (listLength % 3);
  if (indexCount < listLength) report.add(PAINKILLER.TRIANGLES_DROPPED, `${quote(mesh)} ends in part of a triangle.`);
  const runs = all.filter(({ triangleCount }) => triangleCount > 0);
  if (runs.length < all.length) report.add(PAINKILLER.DATA_NOT_CONVERTED, `${quote(mesh)} has an empty material run.`);

  const spans: Span<Of>[] = [];
  const addGapUpTo = (end: number): void => {
    const start = spans.at(-1)?.end ?? 0;
    if (start === end) return;
    spans.push({ start, end });
    // A mesh with no materials at all is simply untextured.
    if (all.length === 0) return;
    const count = (end - start) / 3;
    report.add(PAINKILLER.TRIANGLES_UNCOVERED, `${quote(mesh)} has ${plural(count, 'triangle')} in no run.`, { count });
  };
  for (const span of statedSpans(runs, indexCount) ?? successiveSpans(runs, indexCount, mesh, report)) {
    addGapUpTo(span.start);
    spans.push(span);
  }
  addGapUpTo(indexCount);
  return spans;
}
