// Material runs: which of a mesh's triangles each one draws.
import { plural, quote, type Reporter } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import { MAX_U16 } from '../fields.js';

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
  let [next, hasOnlyWrapped] = [0, true];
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
