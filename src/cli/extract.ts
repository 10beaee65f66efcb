import { groupBy } from '../core/collections.js';
import { fileNameOf, folderOf, foldPath, joinPath } from '../core/files/paths.js';
import { UniqueNames } from '../core/text/names.js';
import { ZIP } from '../formats/zip/codes.js';
import { diskFiles, toSourcePath } from '../node/disk.js';
import { FileWriter } from '../node/write.js';
import { splitWrapper, withoutExtensions } from '../pipeline/detect.js';
import { extract } from '../pipeline/extract.js';
import { createJob } from '../pipeline/input.js';
import { identify } from '../pipeline/open.js';
import type { Options } from '../pipeline/table.js';
import { type InputFile, isNamed } from '../run/inputs.js';
import { isInOutputFolder } from '../run/outputs/destinations.js';
import { OutputPlan, plannedFiles } from '../run/outputs/plan.js';
import { Batch } from './batch.js';
import type { CommandFlags } from './command-flags.js';
import { commit } from './commit.js';
import { optionsOf } from './flags.js';
import { findInputs } from './inputs.js';

async function hasParts(file: InputFile, { limits }: Options): Promise<boolean> {
  const codec = await (await identify(createJob(file.path, { limits, files: diskFiles('.', { limits }) })))?.load();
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
    if (archives.has(file) || isNamed(file) || (!isEarlierOutput && splitWrapper(file.path).wrapper))
      folders.set(file, folderOf(joinPath(output, file.relative)));
    else batch.passOver(file.path);
  }
  const names = new UniqueNames();
  for (const namesakes of groupBy(archives, ({ relative }) => foldPath(withoutExtensions(relative))).values()) {
    for (const file of namesakes) {
      const name = fileNameOf(file.relative);
      const own = namesakes.length > 1 ? name.replaceAll('.', '_') : withoutExtensions(name);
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
  const isOneNamed = args.length === 1 && files.length === 1 && isNamed(files[0]);
  const folders = isOneNamed ? new Map([[files[0], output]]) : await foldersFor(files, output, options, batch);
  const writer = new FileWriter({
    force: flags.force,
    inputs: [...[...folders.keys()].map(({ path }) => path), ...(options.with ?? [])],
  });
  const plan = new OutputPlan();
  batch.total = folders.size;
  for (const [file, folder] of folders) {
    const { path } = file;
    const disk = diskFiles('.', options);
    const outcome = await commit(
      async () => {
        const made = await extract(path, folder, { ...options, files: disk, streams: true });
        if (folders.size > 1) plan.checkFree(plannedFiles(made.files), disk);
        return made;
      },
      writer,
      { output },
    );
    if (!isNamed(file) && outcome.diagnostics.some(({ code }) => code === ZIP.ENCRYPTED.code)) {
      batch.passOver(path);
      continue;
    }
    if (folders.size > 1) plan.reserve(plannedFiles(outcome.files));
    batch.add(path, outcome.diagnostics, {
      outputs: outcome.files.map((written) => written.path),
      replaced: outcome.replaced,
    });
  }
  return batch.finish('done');
}
