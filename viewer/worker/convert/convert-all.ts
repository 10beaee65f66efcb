// A whole library, through the run that the command uses.

import type { Diagnostic, OutputTarget, Recipe, RunConvertOptions } from 'relicmesh';
import { openRun } from 'relicmesh';
import type { ModelRef } from 'relicmesh/toolkit';
import { describeEngines, folderOf, joinPath, nameOfResult, Summary, warningKindsOf } from 'relicmesh/toolkit';
import { type Library, shownPath } from '../../library/library.js';
import { libraryFiles } from '../library-files.js';
import type { OnProgress } from '../progress.js';
import type { SaveRequest } from '../saving.js';
import { folderTarget } from './folder-target.js';
import { pickerOf } from './picks.js';

export interface ConvertRequest {
  recipe: Recipe;
  saving: SaveRequest;
  /** The rows of the gallery to convert; by default, all. */
  rows?: ModelRef[];
  /** Without one, the files go into a ZIP. */
  folder?: FileSystemDirectoryHandle;
}

export interface Finding {
  /** The files that it is about. */
  where: string;
  diagnostic: Diagnostic;
}

export interface ConvertReport {
  wasStopped: boolean;
  /** The command's summary, the counts last. */
  lines: string[];
  /** Every error, then each kind of warning once, then the notes that the command prints too. */
  findings: Finding[];
  /** Undefined where it would be empty or unfinished. */
  zip?: Blob;
}

/** No file of a library lies in a folder whose name starts with a dot, so no output has the path of an input. */
const OUTPUT_FOLDER = '.converted';

/** What the command would be given: the file, if there is just one, and else the folder. */
function rootOf({ only, files, added, root }: Library): string {
  const own = [...files.keys()].filter((path) => !added.has(path));
  return only ?? (root === '' && own.length === 1 ? own[0] : root);
}

function reportOf(summary: Summary, wasStopped: boolean): ConvertReport {
  const { lines, diagnostics } = summary.totals('converted');
  const ofFiles = summary.counted.flatMap(({ name, diagnostics: found }) =>
    found.map((diagnostic) => ({ where: name, diagnostic })),
  );
  const ofRun = wasStopped ? [] : diagnostics.map((diagnostic) => ({ where: 'All files', diagnostic }));
  const findings = [
    ...ofFiles.filter(({ diagnostic }) => diagnostic.severity === 'error'),
    ...warningKindsOf(summary.counted),
    ...ofRun.filter(({ diagnostic }) => diagnostic.severity !== 'info'),
    ...[...ofRun, ...ofFiles].filter(({ diagnostic }) => diagnostic.severity === 'info' && diagnostic.isImportant),
  ];
  return { wasStopped, lines: [...describeEngines(summary.engines), ...lines], findings };
}

/** What the worker gives a conversion. */
interface Setting {
  library: Library;
  signal: AbortSignal;
  onProgress: OnProgress;
}

async function convertInto(
  target: OutputTarget,
  output: string,
  { recipe, rows, saving: { to, ...saving } }: ConvertRequest,
  { library, signal, onProgress }: Setting,
): Promise<ConvertReport> {
  const summary = new Summary();
  const onResult: RunConvertOptions['onResult'] = (result, { done, total }) => {
    const name = nameOfResult(shownPath(library, result.input), result.entry);
    summary.total = total;
    summary.count(name, result.diagnostics, result);
    if (total > 0) onProgress({ text: `${done} of ${total}: ${name}`, fraction: done / total });
  };
  const ignore = (): void => {};
  const files = libraryFiles(library, ignore, ignore);
  const options = { ...saving, limits: library.options.limits, signal };
  const run = openRun({ files, root: rootOf(library), recipe, options });
  try {
    // With `picks`, a run removes no earlier model. It may be another game's, since a browser tells no file's whole path.
    summary.addRun(await run.convert({ target, output, to, picks: pickerOf(rows), onResult }));
    return reportOf(summary, false);
  } catch (error) {
    if (!signal.aborted) throw error;
    return reportOf(summary, true);
  }
}

export async function convertAll(request: ConvertRequest, setting: Setting): Promise<ConvertReport> {
  const output = joinPath(folderOf(setting.library.root), OUTPUT_FOLDER);
  if (request.folder) return convertInto(folderTarget(request.folder, output), output, request, setting);
  const target = new (await import('./zip-target.js')).ZipTarget(output);
  const report = await convertInto(target, output, request, setting);
  return report.wasStopped || target.isEmpty ? report : { ...report, zip: await target.close() };
}
