import type { Diagnostic } from '../core/diagnostics.js';
import type { LoadOptions } from '../formats/options.js';
import { type SceneSummary, summarizeScene } from '../scene/summary.js';
import type { Json } from '../scene/types.js';
import { mountOf, openModel } from './archive.js';
import { sceneOf } from './load.js';
import { type Input, type OpenFile, openInput, type SourceOptions } from './open.js';

/** The parts of a SceneSummary are there when the file has one model, or one is selected. */
export interface Inspection extends Partial<SceneSummary> {
  /** The id of the format. */
  format: string;
  title: string;
  /** The id of the wrapper that it came in. */
  wrapper?: string;
  /** Facts that only this format has. */
  details: Record<string, Json>;
  /** The names that `select` takes. */
  models: string[];
  diagnostics: Diagnostic[];
}

export async function modelNamesOf(file: OpenFile): Promise<string[]> {
  return mountOf(file)?.models ?? (await file.codec.listModels?.(file.document, file.job)) ?? [];
}

/** Tells what is in a file. */
export async function inspect(input: Input, options: LoadOptions & SourceOptions = {}): Promise<Inspection> {
  const file = await openInput(input, options);
  const { format, codec, document, job } = file;
  const archive = mountOf(file);
  const hasScene = archive ? options.select !== undefined || archive.main !== undefined : codec.toScene !== undefined;
  return {
    format: format.id,
    title: format.title,
    wrapper: file.wrapper?.format.id,
    details: (await codec.describe?.(document, job)) ?? {},
    models: await modelNamesOf(file),
    ...(hasScene && summarizeScene(await sceneOf(await openModel(file)))),
    diagnostics: job.report.diagnostics,
  };
}
