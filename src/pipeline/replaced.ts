// Looking into the file that a write is about to replace.

import { describePath, type FileSource } from '../core/files/file-source.js';
import { foldPath } from '../core/files/paths.js';
import { attempt } from '../core/recover.js';
import type { Job, OpenFile } from '../formats/format.js';
import { refuseLoss, WITHOUT_MERGE } from '../formats/replace.js';
import { mountOf } from './archive.js';
import { createJob } from './input.js';
import { openBytes } from './open.js';
import { declaredOptions } from './options.js';

/** Undefined if there is no such file, or it is empty or cannot be read. */
export async function replacedBytes({ files, path }: Job): Promise<Uint8Array | undefined> {
  const bytes = await attempt(() => files.read(path));
  return bytes?.length ? bytes : undefined;
}

/** Opens bytes as if they stood at `path` among the output's files, with none of the options that change a scene. */
export function openAmongOutputs(bytes: Uint8Array, path: string, job: Job, select?: string[]): Promise<OpenFile> {
  const declared = declaredOptions();
  const plain = Object.entries(job.options).filter(([name]) => !declared.get(name)?.needsScene);
  // A source of its own has a cache of its own, so that nothing found for the input is taken for the output's.
  const { files: source } = job;
  const files: FileSource = {
    read: (wanted) => source.read(wanted),
    list: source.list?.bind(source),
    entries: source.entries?.bind(source),
    search: source.search?.bind(source),
    describe: (wanted) => describePath(source, wanted),
  };
  return openBytes(bytes, createJob(path, { ...Object.fromEntries(plain), select, files }));
}

/** Refuses to replace an archive that has other entries than these. */
export async function refuseLostEntries(entries: string[], job: Job): Promise<void> {
  const bytes = job.options.force ? undefined : await replacedBytes(job);
  const replaced = bytes && (await attempt(async () => mountOf(await openAmongOutputs(bytes, job.path, job))));
  const written = new Set(entries.map(foldPath));
  const lost = replaced?.entries.filter((entry) => !written.has(foldPath(entry))) ?? [];
  refuseLoss(job, job.path, lost, 'file', WITHOUT_MERGE);
}
