// Lists that are longer or shorter than their counts, as a faulty exporter or an edit by hand leaves them.
// A count is corrected only where the values fall into whole items. Anything else is damage.
import type { ValueRun } from './scanner.js';
import { KEY_WIDTHS } from './templates.js';
import type { XObject } from './types.js';

export interface Recount {
  /** What the list holds, in the singular. */
  item: string;
  declared: number;
  found: number;
  kept: number;
}

/** Corrects the count in the run, if it can. `mesh` has the members of the object around it. */
type Recounter = (run: ValueRun, mesh: XObject['members']) => Recount | undefined;

// How far a vertex count is looked for, before the face count is blamed.
const NEAR_COUNTS = [-4, -3, -2, -1, 1, 2, 3, 4];
const MATRIX_SIZE = 16;

function setCount(run: ValueRun, at: number, item: string, found: number, kept = found): Recount | undefined {
  const declared = run.numbers[at];
  if (!(at < run.count && Number.isInteger(declared) && Number.isInteger(found) && found >= 0)) return undefined;
  run.numbers[at] = kept;
  return { item, declared, found, kept };
}

/** For a list of items of one size that ends its object, with its count at `at`. */
function lastList(at: number, itemSize: number, item: string): Recounter {
  return (run) => setCount(run, at, item, (run.count - at - 1) / itemSize);
}

/** UVs past the count are kept as far as the mesh has vertices for them. */
const recountUvs: Recounter = (run, { nVertices = 0 }) => {
  const found = Math.floor((run.count - 1) / 2);
  const recount = setCount(run, 0, 'UV', found, Math.min(found, Math.max(run.numbers[0], nVertices as number)));
  if (recount) run.count = 1 + recount.kept * 2;
  return recount;
};

const recountKeys: Recounter = (run) => {
  const width = KEY_WIDTHS[run.numbers[0]];
  for (let at = 3; at < run.count; at += 2 + width) if (run.numbers[at] !== width) return undefined;
  return setCount(run, 1, 'key', (run.count - 2) / (2 + width));
};

/** The number of faces from `start` to the end of the run; NaN unless all are whole and use only `bound` vertices. */
function countFaces({ numbers, count }: ValueRun, start: number, bound: number): number {
  let faces = 0;
  for (let at = start; at < count; faces++) {
    const size = numbers[at++];
    if (!Number.isInteger(size) || size < 3 || at + size > count) return Number.NaN;
    for (const end = at + size; at < end; at++) if (!(numbers[at] < bound)) return Number.NaN;
  }
  return faces > 0 ? faces : Number.NaN;
}

/** The count of a mesh's vertices with which its faces would be whole. It stays an error: a lost vertex shifts every face. */
export function recountVertices(run: ValueRun): Recount | undefined {
  const declared = run.numbers[0];
  const found = NEAR_COUNTS.map((offset) => declared + offset).find(
    (count) => count > 0 && countFaces(run, 2 + count * 3, Number.POSITIVE_INFINITY) === run.numbers[1 + count * 3],
  );
  return found === undefined ? undefined : { item: 'vertex', declared, found, kept: found };
}

const recountFaces: Recounter = (run) => {
  const vertices = run.numbers[0];
  // Surplus faces can pass for further vertices; but those would be used, which `countFaces` refuses.
  if ((recountVertices(run)?.found ?? vertices) < vertices) return undefined;
  return setCount(run, 1 + vertices * 3, 'face', countFaces(run, 2 + vertices * 3, vertices));
};

/** The normals' faces are as many and as long as the mesh's, which tells where the normals end. */
const recountNormals: Recounter = (run, { nFaces, faces = [] }) => {
  const normals = (run.count - 2 - (faces as Uint32Array).length) / 3;
  const facesAfter = (count: number): number => countFaces(run, 2 + count * 3, Number.POSITIVE_INFINITY);
  const areNormalsWrong = normals !== run.numbers[0] && run.numbers[1 + normals * 3] === nFaces;
  const hasMoreFaces = normals > run.numbers[0] && countFaces(run, 2 + run.numbers[0] * 3, run.numbers[0]) > 0;
  if (areNormalsWrong && !hasMoreFaces && facesAfter(normals) === nFaces) return setCount(run, 0, 'normal', normals);
  return setCount(run, 1 + run.numbers[0] * 3, 'face', facesAfter(run.numbers[0]));
};

/** Vertices and weights share one count. Where the two lists differ, a vertex's number turns up as a weight. */
const recountWeights: Recounter = (run) => {
  const found = (run.count - 2 - MATRIX_SIZE) / 2;
  const weights = run.numbers.subarray(2 + found, 2 + found * 2);
  return weights.some((weight) => weight >= 2) ? undefined : setCount(run, 1, 'weight', found);
};

/** By the template's name in lower case. */
export const RECOUNTERS: ReadonlyMap<string, Recounter> = new Map([
  ['animationkey', recountKeys],
  ['decldata', (run, mesh) => lastList(1 + run.numbers[0] * 4, 1, 'value')(run, mesh)],
  ['fvfdata', lastList(1, 1, 'value')],
  ['mesh', recountFaces],
  ['meshmateriallist', lastList(1, 1, 'face')],
  ['meshnormals', recountNormals],
  ['meshtexturecoords', recountUvs],
  ['meshvertexcolors', lastList(0, 5, 'colour')],
  ['skinweights', recountWeights],
]);
