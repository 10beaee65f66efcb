// From the input files to the models that a run works on: archives are taken apart, and a recipe gives each its options.

import type { Batch } from '../cli/batch.js';
import type { InputFile } from '../cli/inputs.js';
import { groupBy } from '../core/collections.js';
import { Reporter } from '../core/diagnostics.js';
import { joinPath, relativePath } from '../core/files/paths.js';
import type { Format } from '../formats/format.js';
import { selectedNames } from '../formats/select.js';
import { isSenior } from '../formats/seniority.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { outcomeOf, type Task, type TaskRunner } from '../node/task.js';
import { type MountedArchive, openModel } from '../pipeline/archive.js';
import { formatsWithExtension, splitWrapper } from '../pipeline/detect.js';
import { createJob, forkJob, type OpenFile, readFile } from '../pipeline/open.js';
import type { Options } from '../pipeline/table.js';
import type { Variant } from './recipe.js';

export interface Model extends Task {
  file: InputFile;
  /** Of the entry, if it is one. */
  format?: Format;
  /** Of the archive that it is an entry of. */
  archiveFormat?: Format;
  /** The name of a recipe's further variant. */
  as?: string;
}

/** A recipe in use. */
export interface Rules {
  variantsOf(path: string): Variant[];
  /** Warns of the rules that no model so far has matched. */
  finish(): void;
}

/** Without a recipe, each model is made once with the flags' options. Undefined if the recipe is faulty. */
export async function readRules(given: string | undefined, options: Options, batch: Batch): Promise<Rules | undefined> {
  if (given === undefined) return { variantsOf: () => [{ options }], finish: () => undefined };
  const { readRecipe, unmatchedRules, variantsOf } = await import('./recipe.js');
  const path = toSourcePath(given);
  const asked: string[] = [];
  let rules: Rules | undefined;
  const { diagnostics } = await outcomeOf(async () => {
    const recipe = readRecipe(await readFile(createJob(path, { files: diskFiles('.', options) })), path);
    rules = {
      variantsOf: (model) => {
        asked.push(model);
        return variantsOf(recipe, model, options);
      },
      finish: () => batch.addToRun(unmatchedRules(recipe, asked)),
    };
    return {};
  });
  if (!rules) batch.add(path, diagnostics);
  return rules;
}

export class ModelFinder {
  constructor(
    private readonly rules: Rules,
    private readonly runner: TaskRunner,
    private readonly batch: Batch,
    /** Whether the run has a use for a file or entry of this format. */
    private readonly takes: (format: Format | undefined) => boolean,
  ) {}

  /** A file as a whole, once for each variant. Its textures are sought all through the folder that it was found in. */
  variantsOf(file: InputFile, format?: Format): Model[] {
    const { path: input, root, size } = file;
    const variants = this.rules.variantsOf(input);
    if (variants.length === 0) this.batch.passOver(input);
    return variants.map(({ as, options }) => ({
      input,
      file,
      format,
      size,
      as,
      options: { ...(root && { root }), ...options },
    }));
  }

  /** An archive's models: all, or those that a repeated `select` names. One selected model stands for the archive. */
  async entriesOf(whole: Model): Promise<Model[]> {
    const wishes = selectedNames(whole.options);
    if (wishes.length === 1 || (wishes.length > 0 && whole.as)) return [whole];
    if (whole.as) return [];
    let models: Model[] = [];
    const { diagnostics } = await outcomeOf(async () => {
      const { file, archive } = await this.runner.openArchive(whole.input, whole.options);
      if (archive.models.length === 0) {
        if (whole.file.isNamed || archive.faults.length > 0) await openModel(file);
        this.batch.passOver(whole.input);
        return {};
      }
      const selected = wishes.length > 0 ? await selectEntries(file, archive, wishes) : undefined;
      const entries = selected ?? new Map(this.#takenEntries(archive, whole.file).map((entry) => [entry, undefined]));
      const size = whole.size / entries.size;
      models = [...entries].flatMap(([entry, select]) =>
        this.#variantsOfEntry({ ...whole, size }, archive, entry, select),
      );
      if (selected?.size === 1) models = [whole];
      return { diagnostics: file.job.report.diagnostics };
    });
    if (diagnostics.length > 0) this.batch.add(whole.input, diagnostics);
    return models;
  }

  #takenEntries({ entries, models, nested, format }: MountedArchive, { isNamed }: InputFile): string[] {
    const wanted = models.filter((entry) => this.takes(formatOfEntry(entry) ?? format));
    // Whoever names an archive that holds only glTF files means those.
    const taken = new Set(isNamed && wanted.length === 0 ? models : wanted);
    // What else a game's own archive holds is no news. A ZIP is like a folder.
    if (!isSenior(format))
      for (const entry of entries) if (!taken.has(entry) && !nested.has(entry)) this.batch.passOver(entry);
    return [...taken];
  }

  #variantsOfEntry(whole: Model, archive: MountedArchive, entry: string, select?: string[]): Model[] {
    const variants = this.rules.variantsOf(joinPath(archive.folder, entry));
    if (variants.length === 0) this.batch.passOver(entry);
    return variants.map(({ as, options }) => ({
      ...whole,
      entry,
      as,
      format: formatOfEntry(entry),
      archiveFormat: archive.format,
      options: { ...whole.options, ...options, ...(whole.options.select !== undefined && { select }) },
    }));
  }
}

function formatOfEntry(entry: string): Format | undefined {
  return formatsWithExtension(splitWrapper(entry).inner)[0];
}

/** The entries that the wishes mean, each with the models that are selected within it. */
async function selectEntries(
  file: OpenFile,
  { folder }: MountedArchive,
  wishes: string[],
): Promise<Map<string, string[] | undefined>> {
  const chosen: { entry: string; models: string[] }[] = [];
  for (const select of wishes) {
    const job = forkJob(file.job, { report: new Reporter(), options: { ...file.job.options, select } });
    const { path, wrapperExtension, options } = (await openModel({ ...file, job })).job;
    chosen.push({ entry: relativePath(folder, path + wrapperExtension) as string, models: selectedNames(options) });
  }
  return new Map(
    [...groupBy(chosen, ({ entry }) => entry)].map(([entry, all]) => [
      entry,
      all.some(({ models }) => models.length === 0) ? undefined : all.flatMap(({ models }) => models),
    ]),
  );
}
