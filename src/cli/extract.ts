import { groupBy } from '../core/collections.js';
import { fileNameOf, folderOf, foldPath, joinPath } from '../core/files/paths.js';
import { OutputPlan } from '../core/output-plan.js';
import { UniqueNames } from '../core/text/names.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { outcomeOf } from '../node/task.js';
import { FileWriter } from '../node/write.js';
import { splitWrapper } from '../pipeline/detect.js';
import { extract } from '../pipeline/extract.js';
import { checkNoClash } from '../pipeline/site.js';
import type { Options } from '../pipeline/table.js';
import { stemOfPlace } from '../run/outputs/model-names.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { commit, leaveSignalsToSystem } from './commit.js';
import { optionsOf } from './flags.js';
import { findInputs, formatOfInput, type InputFile, isInOutputFolder } from './inputs.js';

async function hasParts(file: InputFile, options: Options): Promise<boolean> {
  const codec = await (await formatOfInput(file, options))?.load();
  return codec !== undefined && ('mount' in codec || 'extract' in codec);
}

/** Each archive gets a folder of its name; "a.pak" and "a.tpl" get "a_pak" and "a_tpl". A packed file is only unpacked. */
async function foldersFor(
  files: InputFile[],
  output: string,
  options: Options,
  batch: Batch,
): Promise<Map<InputFile, string>> {
  const folders = new Map<InputFile, string>();
  const archives = new Set<InputFile>();
  for (const file of files) {
    const isEarlierOutput = isInOutputFolder(file, output);
    if (!isEarlierOutput && (await hasParts(file, options))) archives.add(file);
    if (archives.has(file) || file.isNamed || (!isEarlierOutput && splitWrapper(file.path).wrapper))
      folders.set(file, folderOf(joinPath(output, file.relative)));
    else batch.passOver(file.path);
  }
  const names = new UniqueNames();
  for (const namesakes of groupBy(archives, ({ relative }) => foldPath(stemOfPlace(relative))).values()) {
    for (const file of namesakes) {
      const name = fileNameOf(file.relative);
      const own = namesakes.length > 1 ? name.replaceAll('.', '_') : stemOfPlace(name);
      folders.set(file, names.take(joinPath(folders.get(file) as string, own)));
    }
  }
  return folders;
}

export async function run(args: string[], flags: CommandFlags): Promise<number> {
  const options = optionsOf(flags);
  const { files, faults } = await findInputs(args);
  const batch = new Batch(flags);
  for (const { input, diagnostic } of faults) batch.add(input, [diagnostic]);
  const output = toSourcePath(flags.output as string);
  const isOneNamed = args.length === 1 && files[0]?.isNamed;
  const folders = isOneNamed ? new Map([[files[0], output]]) : await foldersFor(files, output, options, batch);
  const writer = new FileWriter({
    force: flags.force,
    inputs: [...[...folders.keys()].map(({ path }) => path), ...(options.with ?? [])],
  });
  const plan = new OutputPlan();
  batch.total = folders.size;
  for (const [{ path }, folder] of folders) {
    await leaveSignalsToSystem();
    const disk = diskFiles('.', options);
    const made = await outcomeOf(async () => {
      const draft = { ...(await extract(path, folder, { ...options, files: disk })), kept: [] };
      checkNoClash(draft, disk, plan);
      return draft;
    });
    const outcome = await commit(made, writer);
    if (folders.size > 1) plan.accept(outcome);
    batch.add(path, outcome.diagnostics, { outputs: outcome.files.map((file) => file.path) });
  }
  return batch.finish('done');
}
