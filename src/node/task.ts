// One model's work, as plain data both ways, so that it can run on the main thread or on a worker.

import { RelicmeshError, Reporter } from '../core/diagnostics.js';
import { type FileSource, withCachedListings } from '../core/files/file-source.js';
import { joinPath } from '../core/files/paths.js';
import { OutputPlan } from '../core/output-plan.js';
import { type MountedArchive, mountOf, openEntry } from '../pipeline/archive.js';
import { PIPELINE } from '../pipeline/codes.js';
import { type OpenFile, openInput } from '../pipeline/open.js';
import { type LoggedFiles, type ReportedDraft, withReadLog } from '../pipeline/site.js';
import type { Options } from '../pipeline/table.js';
import { diskFiles } from './disk.js';

/** What all tasks of a run have in common. */
export interface RunSettings extends Pick<Options, 'limits'> {
  /** A folder that the run fills, and in which it must not find textures. */
  hidden?: string;
}

/** Without an output, the input is only checked. */
export interface Task {
  input: string;
  /** The model, if the input is an archive. */
  entry?: string;
  output?: string;
  /** The output folder, if the output mirrors the input's place in it. */
  tree?: string;
  options: Options;
  /** About how many bytes it reads. */
  size: number;
}

/** A failure is a diagnostic of severity "error", with no files. */
export interface Outcome extends ReportedDraft {
  /** The files that were read for it. */
  inputs?: string[];
}

export async function outcomeOf(work: () => Promise<Partial<Outcome>>): Promise<Outcome> {
  try {
    return { files: [], kept: [], diagnostics: [], ...(await work()) };
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    return { files: [], kept: [], diagnostics: [error.diagnostic] };
  }
}

/** The search below a root walks by `entries`. A path that a model spells out still leads into the folder. */
function hiding(disk: FileSource, hidden: string): FileSource {
  return {
    ...disk,
    entries: async (folder) => (joinPath(folder) === joinPath(hidden) ? [] : ((await disk.entries?.(folder)) ?? [])),
  };
}

/** Runs the tasks of one thread. They read through one FileSource, on which the run's indexes and caches are keyed. */
export class TaskRunner {
  /** The disk as the outputs' folders were when they were first listed. */
  readonly listed: FileSource;
  readonly #logged: LoggedFiles;
  /** A worker does not know the run's plan, so the main thread checks its outcomes against that. */
  readonly #emptyPlan = new OutputPlan();
  /** The entries of an archive come in a row, so it is opened once for them all. */
  #last?: { input: string; file: OpenFile; archive: MountedArchive };

  constructor(readonly settings: RunSettings) {
    const disk = diskFiles('.', settings);
    this.listed = withCachedListings(disk);
    this.#logged = withReadLog(settings.hidden === undefined ? disk : hiding(disk, settings.hidden));
  }

  async openArchive(input: string, options: Options): Promise<{ file: OpenFile; archive: MountedArchive }> {
    if (this.#last?.input !== input) {
      this.#last = undefined;
      const file = await openInput(input, { ...options, files: this.#logged.files });
      const archive = await mountOf(file);
      if (!archive)
        throw new RelicmeshError(PIPELINE.NOT_POSSIBLE, `A file of ${file.format.title} is no archive of files.`);
      this.#last = { input, file, archive };
    }
    return this.#last;
  }

  async run(task: Task, plan?: OutputPlan): Promise<Outcome> {
    const { output } = task;
    const outcome = await outcomeOf(() =>
      output === undefined ? this.#check(task) : this.#convert(task, output, plan),
    );
    return { ...outcome, inputs: [...new Set(this.#logged.log.splice(0))] };
  }

  async #check({ input, entry, options }: Task): Promise<Partial<Outcome>> {
    const { check } = await import('../pipeline/check.js');
    if (entry === undefined) return { diagnostics: await check(input, { ...options, files: this.#logged.files }) };
    const { files, folder } = (await this.openArchive(input, options)).archive;
    return { diagnostics: await check(joinPath(folder, entry), { root: folder, ...options, files }) };
  }

  async #convert(task: Task, output: string, plan = this.#emptyPlan): Promise<Outcome> {
    const { draftOutput } = await import('../pipeline/convert.js');
    // The writer must see what the run has written so far.
    const existing = withCachedListings(diskFiles('.', this.settings));
    return draftOutput(await this.#open(task), output, existing, plan, { listed: this.listed, tree: task.tree });
  }

  async #open({ input, entry, options }: Task): Promise<OpenFile> {
    if (entry === undefined) return openInput(input, { ...options, files: this.#logged.files });
    const { file, archive } = await this.openArchive(input, options);
    return openEntry(archive, entry, { ...file.job, options }, new Reporter(), options.select);
  }
}
