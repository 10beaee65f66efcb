import type { Diagnostic } from '../core/diagnostics.js';
import type { OpenFile } from '../formats/format.js';
import { type SceneSummary, summarizeScene } from '../scene/summary.js';
import type { Json } from '../scene/types.js';
import { mountOf, openModel } from './archive.js';
import type { Input, SourceOptions } from './input.js';
import { openInput } from './input.js';
import { sceneOf } from './load.js';
import { finishJob } from './options.js';
import type { LoadOptions } from './table.js';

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
  const { codec, document, job } = file;
  return (await mountOf(file))?.models ?? ('toScene' in codec ? await codec.listModels?.(document, job) : []) ?? [];
}

/** Tells what is in a file. */
export async function inspect(input: Input, options: LoadOptions & SourceOptions = {}): Promise<Inspection> {
  const file = await openInput(input, options);
  const { format, codec, document, job } = file;
  const archive = await mountOf(file);
  const hasScene = archive ? options.select !== undefined || archive.main !== undefined : 'toScene' in codec;
  const model = hasScene ? await openModel(file) : undefined;
  return {
    format: format.id,
    title: format.title,
    wrapper: file.wrapper?.format.id,
    details: (await codec.describe?.(document, job)) ?? {},
    models: await modelNamesOf(file),
    ...(model && summarizeScene(await sceneOf(model))),
    diagnostics: finishJob(model?.job ?? job),
  };
}
