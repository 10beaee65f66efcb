import { sep } from 'node:path';
import {
  extensionOf,
  folderOf,
  foldPath,
  isBelow,
  joinPath,
  portablePath,
  withoutExtension,
} from '../core/files/paths.js';
import type { Format } from '../formats/format.js';
import { toSourcePath } from '../node/disk.js';
import { statOf } from '../node/stat.js';
import { TaskRunner } from '../node/task.js';
import { extensionFor, formatsWithExtension, isGltf, targetOf } from '../pipeline/detect.js';
import type { Options } from '../pipeline/table.js';
import { type Model, ModelFinder, readRules } from '../run/assets.js';
import { nameOutputs, stemOfPlace } from '../run/outputs/model-names.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { Conversion, type OutputTask } from './conversion.js';
import { optionsOf } from './flags.js';
import { findInputs, formatOfInput, type InputFile, isInOutputFolder } from './inputs.js';
import { asUsage, UsageError } from './status.js';

/** The output is a folder if it is one, ends in a slash, or has no extension; or if there are many inputs. */
function namesOneFile({ output, to }: CommandFlags, args: string[], files: InputFile[]): boolean {
  if (output === undefined || output.endsWith('/') || output.endsWith(sep) || statOf(output)?.isDirectory())
    return false;
  const isFormat = formatsWithExtension(output).length > 0;
  if (isFormat && files.length > 1) throw new UsageError('Several inputs need a folder as the output.');
  if (files.length !== 1) return false;
  const isOneNamed = args.length === 1 && files[0].isNamed;
  if (!isFormat && !(isOneNamed && extensionOf(output) !== '')) return false;
  if (!formatsWithExtension(output).some(({ kind }) => kind === 'wrapper')) asUsage(() => targetOf(output, to));
  return true;
}

function isConvertible(format: Format | undefined, target: Format): boolean {
  if (!format || (isGltf(format) && isGltf(target))) return false;
  return format.kind !== 'companion' || format === target;
}

/** An archive of files gives an output for each of its models, unless it is to stay such an archive. */
async function isTakenApart(format: Format | undefined, target: Format): Promise<boolean> {
  return format?.kind === 'archive' && (await format.load()) !== (await target.load());
}

function toTask({ input, entry, options, size }: Model, output: string): OutputTask {
  return { input, entry, options, size, output };
}

/** A recipe's further variants go beside the output. */
function tasksForFile(models: Model[], output: string): OutputTask[] {
  const extension = output.slice(stemOfPlace(output).length);
  return models.map((model) =>
    model.as
      ? toTask(model, joinPath(folderOf(output), model.as + extension))
      : { ...toTask(model, output), isNamed: true },
  );
}

/** Chooses among the files that a folder or glob found, and gives each model its output. */
class FolderRun {
  readonly #to: string;
  readonly #target: Format;
  readonly #output?: string;

  constructor(
    { to = 'glb', output }: CommandFlags,
    private readonly files: InputFile[],
    private readonly batch: Batch,
  ) {
    this.#to = to;
    this.#target = asUsage(() => targetOf('', to).format);
    this.#output = output === undefined ? undefined : toSourcePath(output);
  }

  takes = (format: Format | undefined): boolean => isConvertible(format, this.#target);

  /** An output folder within the game's is not searched for textures, unless the game has models there itself. */
  get hiddenFolder(): string | undefined {
    const output = this.#output;
    if (output === undefined || !this.files.some(({ root }) => root && isBelow(root, output))) return undefined;
    const isGamesModel = (format: Format): boolean =>
      format.kind === 'model' && format !== this.#target && !isGltf(format);
    const holdsModels = this.files.some(
      (file) => formatsWithExtension(file.path).some(isGamesModel) && isInOutputFolder(file, output),
    );
    return holdsModels ? undefined : output;
  }

  async tasks(finder: ModelFinder, options: Options): Promise<OutputTask[]> {
    const { taken, bystanders } = await this.#choose(options);
    const loose: Model[] = [];
    const entries: Model[][] = [];
    for (const [file, format] of taken) {
      for (const model of finder.variantsOf(file, format)) {
        if (await isTakenApart(format, this.#target)) entries.push(await finder.entriesOf(model));
        else loose.push(model);
      }
    }
    const models = [...loose, ...entries.flat()].map((model) => ({ ...model, place: this.#placeOfModel(model) }));
    const extension = extensionFor(this.#to);
    return nameOutputs(models, extension).map((output, i) => ({
      ...toTask({ ...models[i], options: { ...models[i].options, to: this.#to } }, output),
      tree: this.#output,
      otherwise: bystanders.has(foldPath(output)) ? models[i].place + extension : undefined,
    }));
  }

  /** A file that lies among the outputs and has their format may be one of an earlier run, and is no input. */
  async #choose(options: Options): Promise<{ taken: Map<InputFile, Format | undefined>; bystanders: Set<string> }> {
    const taken = new Map<InputFile, Format | undefined>();
    const inPlace: InputFile[] = [];
    for (const file of this.files) {
      const format = await formatOfInput(file, options);
      const isLikeOutput = !file.isNamed && format === this.#target;
      const isPassedOver =
        (!file.isNamed && !this.takes(format)) || (isLikeOutput && isInOutputFolder(file, this.#output));
      if (isPassedOver) this.batch.passOver(file.path);
      else taken.set(file, format);
      const ownOutput = isLikeOutput && stemOfPlace(this.#placeOf(file)) + extensionFor(this.#to);
      if (!isPassedOver && ownOutput && foldPath(ownOutput) === foldPath(file.path)) inPlace.push(file);
    }
    // If there are only such files, the user means them, and is told that they cannot replace themselves.
    const bystanders = inPlace.length < taken.size ? inPlace : [];
    for (const file of bystanders) if (taken.delete(file)) this.batch.passOver(file.path);
    return { taken, bystanders: new Set(bystanders.map(({ path }) => foldPath(path))) };
  }

  #placeOf(file: InputFile): string {
    return this.#output === undefined ? file.path : joinPath(this.#output, file.relative);
  }

  #placeOfModel({ file, entry }: Model): string {
    const place = this.#placeOf(file);
    if (entry === undefined) return place;
    const isAlone = this.files.length === 1 && this.#output !== undefined;
    return joinPath(isAlone ? folderOf(place) : withoutExtension(place), portablePath(entry));
  }
}

export async function run(args: string[], flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const { files, faults } = await findInputs(args);
  const batch = new Batch(flags);
  const folderRun = namesOneFile(flags, args, files) ? undefined : new FolderRun(flags, files, batch);
  for (const { input, diagnostic } of faults) batch.add(input, [diagnostic]);
  const rules = await readRules(flags.recipe, options, batch);
  if (!rules) return batch.finish('converted');
  const runner = new TaskRunner({ limits: options.limits, hidden: folderRun?.hiddenFolder });
  const finder = new ModelFinder(rules, runner, batch, (format) => folderRun?.takes(format) ?? true);
  const tasks = folderRun
    ? await folderRun.tasks(finder, options)
    : tasksForFile(finder.variantsOf(files[0]), toSourcePath(flags.output as string));
  await new Conversion(flags, runner, batch, tasks).run();
  rules.finish();
  return batch.finish('converted');
}
