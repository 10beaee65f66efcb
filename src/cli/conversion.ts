import { extensionOf, fileNameOf, folderOf, foldPath, joinPath } from '../core/files/paths.js';
import { OutputPlan } from '../core/output-plan.js';
import { IMAGE_EXTENSIONS } from '../image/formats.js';
import { runOnWorkers, workersFor } from '../node/pool.js';
import { statOf } from '../node/stat.js';
import { type Outcome, outcomeOf, type Task, type TaskRunner } from '../node/task.js';
import { FileWriter, wouldChange } from '../node/write.js';
import { pathsInOptions } from '../pipeline/options.js';
import { OUTPUT } from '../pipeline/output-codes.js';
import { checkNoClash, withSharedTextures } from '../pipeline/site.js';
import { stemOfPlace } from '../run/outputs/model-names.js';
import type { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { commit, leaveSignalsToSystem } from './commit.js';

export interface OutputTask extends Task {
  output: string;
  /** The output was named with -o, and so is replaced without --force. */
  isNamed?: boolean;
  /** Set if a file that may be the user's own has the output's name: where to write, should that file differ. */
  otherwise?: string;
}

/** One run of `convert`: it has each output made, fits it into the run's plan, and writes it. */
export class Conversion {
  readonly #plan: OutputPlan;
  readonly #writer: FileWriter;

  constructor(
    private readonly flags: CommandFlags,
    private readonly runner: TaskRunner,
    private readonly batch: Batch,
    private readonly tasks: OutputTask[],
  ) {
    this.#plan = new OutputPlan(tasks.length > 1 ? 'batch' : 'one model');
    this.#writer = new FileWriter({ force: flags.force });
  }

  async run(): Promise<void> {
    const { tasks } = this;
    this.batch.total = tasks.length;
    // A writer may be asked to update the file that `tpl` names. Where that is read, it becomes an input like any other.
    this.#noteInputs(tasks.flatMap(({ input, options }) => [input, ...pathsInOptions({ ...options, tpl: undefined })]));
    // A file that would be replaced beside an output may yet be read for a later model, so such outputs wait.
    const waiting: OutputTask[] = [];
    for await (const [task, outcome] of this.#outcomesOf(tasks)) {
      const replaces = (): boolean => outcome.files.slice(1).some((file) => !file.attached && wouldChange(file));
      if (this.flags.force && task !== tasks.at(-1) && task.options.texturesTo === undefined && replaces())
        waiting.push(task);
      else await this.#finish(task, outcome);
    }
    for await (const [task, outcome] of this.#outcomesOf(waiting)) await this.#finish(task, outcome);
  }

  #noteInputs(paths: string[] = []): void {
    this.#plan.noteInputs(paths);
    this.#writer.protect(paths);
  }

  async #runHere(task: Task): Promise<Outcome> {
    await leaveSignalsToSystem();
    const outcome = await this.runner.run(task, this.#plan);
    this.#noteInputs(outcome.inputs);
    return outcome;
  }

  async *#outcomesOf(tasks: OutputTask[]): AsyncGenerator<[OutputTask, Outcome]> {
    const workers = workersFor(tasks, this.flags.jobs);
    if (workers === 0) {
      for (const task of tasks) yield [task, await this.#runHere(task)];
      return;
    }
    let next = 0;
    for await (const outcome of runOnWorkers(tasks, workers, this.runner.settings)) {
      const task = tasks[next++];
      this.#noteInputs(outcome.inputs);
      yield [task, this.#overlooksPlan(task, outcome) ? await this.#runHere(task) : outcome];
    }
  }

  /** A worker knows only the disk, as it was a moment ago. */
  #overlooksPlan({ options }: Task, outcome: Outcome): boolean {
    const plan = this.#plan;
    const meetsAnother = ({ path }: { path: string }): boolean =>
      plan.isInput(path) ||
      plan.namesakesOf(path).some((other) => isImage(other.path) && foldPath(other.path) !== foldPath(path));
    const textures = outcome.files.filter(({ path }) => isImage(path));
    return options.texturesTo === undefined && (textures.some(meetsAnother) || plan.clashOf(outcome) !== undefined);
  }

  /** The first place in which a model harms no other. That may be a folder of its own. */
  async #placed(task: OutputTask, given: Outcome): Promise<Outcome> {
    if (task.otherwise && given.files.length > 0 && wouldChange(given.files[0])) {
      const other = { ...task, output: task.otherwise, otherwise: undefined };
      return this.#placed(other, await this.#runHere(other));
    }
    const share = (outcome: Outcome): Promise<Outcome> =>
      withSharedTextures(outcome, { files: this.runner.listed, options: task.options }, this.#plan);
    const outcome = await share(given);
    const ownFolder = joinPath(stemOfPlace(task.output), fileNameOf(task.output));
    const moves = this.#plan.scope === 'batch' && !task.isNamed && this.#isCrowded(outcome, task.output, ownFolder);
    return moves ? share(await this.#runHere({ ...task, output: ownFolder, tree: undefined })) : outcome;
  }

  #isCrowded(outcome: Outcome, output: string, ownFolder: string): boolean {
    const lacksTexture = outcome.diagnostics.some(({ code }) => code === OUTPUT.TEXTURE_NOT_COPIED.code);
    if (lacksTexture || this.#plan.clashOf(outcome)) return true;
    // A model stays where an earlier run put it. A new one moves aside, so that its texture files keep their names.
    const rivals = outcome.rivals?.filter((path) => folderOf(path) === folderOf(output)) ?? [];
    if (rivals.length === 0 || statOf(output)) return false;
    return statOf(ownFolder) !== undefined || rivals.some((path) => this.#plan.at(path));
  }

  async #finish(task: OutputTask, given: Outcome): Promise<void> {
    const placed = await outcomeOf(async () => {
      const outcome = await this.#placed(task, given);
      checkNoClash(outcome, this.runner.listed, this.#plan);
      return outcome;
    });
    const outcome = await commit(placed, this.#writer, task.isNamed);
    if (this.#plan.scope === 'batch') this.#plan.accept(outcome);
    this.batch.add(task.input, outcome.diagnostics, {
      entry: task.entry,
      outputs: outcome.files.map(({ path }) => path),
    });
  }
}

const isImage = (path: string): boolean => IMAGE_EXTENSIONS.has(extensionOf(path));
