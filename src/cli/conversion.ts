import { crc32 } from '../core/bytes.js';
import { groupBy } from '../core/collections.js';
import { Reporter } from '../core/diagnostics.js';
import { UniqueNames } from '../core/names.js';
import { fileNameOf, folderOf, joinPath, withoutExtension } from '../core/paths.js';
import type { Format } from '../formats/format.js';
import type { Options } from '../formats/table.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { runTasks, threadsFor } from '../node/pool.js';
import { filesOfRun, type Outcome, outcomeOf, runTask } from '../node/task.js';
import { FileWriter } from '../node/write.js';
import { mountOf, openEntry } from '../pipeline/archive.js';
import { convertOpened } from '../pipeline/convert.js';
import { extensionFor, isGltf, splitWrapper, targetOf } from '../pipeline/detect.js';
import { openInput } from '../pipeline/open.js';
import type { Batch } from './batch.js';
import { commit } from './commit.js';
import type { Flags } from './flags.js';
import { formatOfInput, type InputFile, optionsFor } from './inputs.js';
import { asUsage } from './status.js';

/** Gives each path the new extension. Those that would then meet keep their old one too: "a.x.glb", "a.mpk.glb". */
export function nameOutputs(paths: string[], extension: string, taken = new UniqueNames()): string[] {
  const stemOf = (path: string): string => withoutExtension(splitWrapper(path).inner);
  const namesakes = groupBy(paths, (path) => stemOf(path).toLowerCase());
  return paths.map((path) => {
    const differs = namesakes
      .get(stemOf(path).toLowerCase())
      ?.some((other) => other.toLowerCase() !== path.toLowerCase());
    return taken.take(differs ? path : stemOf(path), extension);
  });
}

/** One run of `convert`: it decides where each output goes, has it made, and writes it. */
export class Conversion {
  readonly #names = new UniqueNames();
  /** The checksum of each file that this run has made, by its lower-case path. */
  readonly #made = new Map<string, number>();
  readonly #inputs: string[];
  readonly #writer: FileWriter;

  constructor(
    private readonly flags: Flags,
    private readonly options: Options,
    private readonly batch: Batch,
    replaceFirst: boolean,
  ) {
    this.#inputs = [...(options.animations ?? []), ...(options.with ?? [])];
    this.#writer = new FileWriter({ force: flags.force, replaceFirst, inputs: this.#inputs });
  }

  async toFile(file: InputFile, output: string): Promise<void> {
    const input = file.path;
    this.#inputs.push(input);
    await this.#finish({ input }, output, (path) =>
      runTask({ input, output: path, options: optionsFor(file, this.options) }),
    );
  }

  async toFolder(files: InputFile[]): Promise<void> {
    const { flags, options, batch } = this;
    const to = flags.to ?? 'glb';
    const [target, extension] = asUsage(() => [targetOf('', to).format, extensionFor(to)] as const);
    const [models, archives]: InputFile[][] = [[], []];
    for (const file of files) {
      const format = await formatOfInput(file, options);
      if (!file.isNamed && !isConvertible(format, target)) batch.skipped++;
      else if (options.select === undefined && (await isTakenApart(format, target))) archives.push(file);
      else models.push(file);
    }
    for (const { path } of [...models, ...archives]) this.#inputs.push(path);
    const placeOf = (file: InputFile): string =>
      flags.output === undefined ? file.path : joinPath(toSourcePath(flags.output), file.relative);
    const outputs = nameOutputs(models.map(placeOf), extension, this.#names);
    const tasks = models.map((file, i) => ({
      input: file.path,
      output: outputs[i],
      options: { ...optionsFor(file, options), to },
    }));
    batch.total += tasks.length;
    let next = 0;
    for await (const outcome of runTasks(tasks, flags.jobs ?? threadsFor(models.map(({ size }) => size)))) {
      const task = tasks[next++];
      await this.#finish({ input: task.input }, task.output, (output) => runTask({ ...task, output }), outcome);
    }
    for (const file of archives) {
      const isAlone = files.length === 1 && flags.output !== undefined;
      await this.#convertEntries(file, isAlone ? folderOf(placeOf(file)) : withoutExtension(placeOf(file)), to);
    }
  }

  /** On the main thread, so that a large archive is read once. */
  async #convertEntries(found: InputFile, folder: string, to: string): Promise<void> {
    const { path: input, isNamed } = found;
    const disk = diskFiles('.', this.options);
    const { diagnostics } = await outcomeOf(async () => {
      const file = await openInput(input, { ...optionsFor(found, this.options), to, files: filesOfRun(this.options) });
      const archive = await mountOf(file);
      if (!archive?.models.length) {
        if (isNamed) await convertOpened(file, joinPath(folder, `model${extensionFor(to)}`));
        this.batch.skipped++;
        return { files: [], diagnostics: [] };
      }
      const outputs = nameOutputs(
        archive.models.map((entry) => joinPath(folder, entry)),
        extensionFor(to),
        this.#names,
      );
      this.batch.total += outputs.length;
      for (const [i, entry] of archive.models.entries()) {
        const convertEntry = async (output: string): Promise<Outcome> =>
          convertOpened(await openEntry(archive, entry, file.job, new Reporter()), output, disk);
        await this.#finish({ input, entry }, outputs[i], (output) => outcomeOf(() => convertEntry(output)));
      }
      return { files: [], diagnostics: file.job.report.diagnostics };
    });
    if (diagnostics.length > 0) this.batch.add(input, diagnostics);
  }

  /** Two models may bring different textures of one name. The later one then gets a folder of its own. */
  async #finish(
    source: { input: string; entry?: string },
    output: string,
    convertTo: (output: string) => Promise<Outcome>,
    ready?: Outcome,
  ): Promise<void> {
    let outcome = ready ?? (await convertTo(output));
    const sums = (): [string, number][] =>
      outcome.files.slice(1).map(({ path, bytes }) => [path.toLowerCase(), crc32(bytes)]);
    if (this.#made.size > 0 && sums().some(([path, sum]) => (this.#made.get(path) ?? sum) !== sum)) {
      outcome = await convertTo(joinPath(withoutExtension(output), fileNameOf(output)));
    }
    outcome = await commit(outcome, this.#writer);
    if (this.batch.total > 1) for (const [path, sum] of sums()) this.#made.set(path, sum);
    this.batch.add(source.input, outcome.diagnostics, {
      entry: source.entry,
      outputs: outcome.files.map(({ path }) => path),
    });
  }
}

function isConvertible(format: Format | undefined, target: Format): boolean {
  if (!format || (isGltf(format) && isGltf(target))) return false;
  return format.kind !== 'companion' || format === target;
}

/** An archive of files gives an output for each of its models, unless it is to stay such an archive. */
async function isTakenApart(format: Format | undefined, target: Format): Promise<boolean> {
  return format?.kind === 'archive' && (await format.load()) !== (await target.load());
}
