// A whole library, through the run that the command uses.

import type { Asset, Diagnostic, FileSource, OutputTarget, Recipe, Run, RunConvertOptions } from 'relicmesh';
import { openRun } from 'relicmesh';
import type { ModelRef } from 'relicmesh/toolkit';
import {
  describeEngines,
  folderOf,
  joinPath,
  nameOfResult,
  Summary,
  warningKindsOf,
  withLooks,
} from 'relicmesh/toolkit';
import { type Library, shownPath } from '../../library/library.js';
import { libraryFiles } from '../library-files.js';
import { ModelReader } from '../model-reader.js';
import type { OnProgress } from '../progress.js';
import type { SaveRequest } from '../saving.js';
import { folderTarget } from './folder-target.js';
import { pickRows } from './picks.js';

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

/** What the worker gives a conversion. */
interface Setting {
  library: Library;
  signal: AbortSignal;
  onProgress: OnProgress;
}

/** No file of a library lies in a folder whose name starts with a dot, so no output has the path of an input. */
const OUTPUT_FOLDER = '.converted';

/** What the command would be given: the file, if there is just one, and else the folder. */
function rootOf({ only, files, added, root }: Library): string {
  const own = [...files.keys()].filter((path) => !added.has(path));
  return only ?? (root === '' && own.length === 1 ? own[0] : root);
}

function refOf({ path, entry, variant }: Asset): ModelRef {
  const parts = [entry, variant && `(look ${variant})`].filter(Boolean);
  return { path, select: parts.join('#') || undefined };
}

const ignore = (): void => {};

/** The files as the library has them at this time. */
const filesOf = (library: Library): FileSource => libraryFiles(library, ignore, ignore);

/** The server gives out a file beyond its list only once a model has asked for it. The reader adds those to the library. */
async function askServer(refs: ModelRef[], recipe: Recipe, { library, signal, onProgress }: Setting): Promise<void> {
  const reader = new ModelReader(library, ignore);
  for (const [done, ref] of refs.entries()) {
    signal.throwIfAborted();
    onProgress({ text: 'Looking for textures', fraction: done / refs.length });
    await reader.pathsReadBy(ref, recipe);
  }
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

async function convertInto(
  target: OutputTarget,
  output: string,
  { recipe: own, rows, saving: { to, ...saving } }: ConvertRequest,
  setting: Setting,
): Promise<ConvertReport> {
  const { library, signal, onProgress } = setting;
  const recipe = library.learnt ? withLooks(own, library.learnt, [...library.files.keys()]) : own;
  const summary = new Summary();
  const onResult: RunConvertOptions['onResult'] = (result, { done, total }) => {
    const name = nameOfResult(shownPath(library, result.input), result.entry);
    summary.total = total;
    summary.count(name, result.diagnostics, result);
    if (total > 0) onProgress({ text: `${done} of ${total}: ${name}`, fraction: done / total });
  };
  const options = { ...saving, limits: library.options.limits, signal };
  const runWith = (rules: Recipe): Run =>
    openRun({ files: filesOf(library), root: rootOf(library), recipe: rules, options });
  try {
    const assets = rows || library.needsUrl ? await runWith(recipe).assets() : [];
    // A file's row stands for its looks too.
    const looksOfRows = assets
      .filter(({ path, variant }) => variant && rows?.some((row) => row.path === path))
      .map(refOf);
    if (library.needsUrl) await askServer(rows ? [...rows, ...looksOfRows] : assets.map(refOf), own, setting);
    // With `picks`, a run removes no earlier model. It may be another game's, since a browser tells no file's whole path.
    const picked = rows ? await pickRows(rows, assets, filesOf(library), recipe) : { recipe, picks: () => true };
    summary.addRun(await runWith(picked.recipe).convert({ target, output, to, picks: picked.picks, onResult }));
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
