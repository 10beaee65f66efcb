// The files that a stage or a course takes its models from. Those that many share are decoded once in a run.

import { sumOf } from '../../../../core/collections.js';
import { aboutFile, type Diagnostic, quote, Reporter } from '../../../../core/diagnostics.js';
import type { BoundedKind } from '../../../../core/files/cache.js';
import { refuseFailedDownload } from '../../../../core/files/failed-downloads.js';
import { describePath, type FoundFile, listFolder, spellingsOf } from '../../../../core/files/file-source.js';
import { extensionOf, fileNameOf, joinPath } from '../../../../core/files/paths.js';
import { recover } from '../../../../core/recover.js';
import { readLz } from '../../../../formats/gma/document/lz.js';
import { readGma } from '../../../../formats/gma/document/read.js';
import type { GmaDocument } from '../../../../formats/gma/document/types.js';
import { readNaomi } from '../../../../formats/gma/naomi/document/read.js';
import { naomiAsGma } from '../../../../formats/gma/naomi/to-scene.js';
import type { GmaJob } from '../../../../formats/gma/options.js';
import { LZ_EXTENSION, withoutLzExtension } from '../../../../formats/gma/rules/lz.js';
import { type NamedModel, namedModels } from '../../../../formats/gma/rules/names.js';
import { findAmong, gameFolders } from '../../../../formats/gma/rules/neighbours.js';
import { GMA_TPL, NAOMI_TPL, type TplSearch } from '../../../../formats/gma/rules/tpl-search.js';
import { STAGE } from '../../../../formats/gma/stage/codes.js';
import { modelsToScene } from '../../../../formats/gma/to-scene/index.js';
import { cloneScene } from '../../../../scene/clone.js';
import { allImages } from '../../../../scene/traverse.js';
import type { Scene } from '../../../../scene/types.js';
import { gmaNames } from '../rules/files.js';

const SHARED_MODELS: BoundedKind<Kept> = { mostBytes: 2 ** 27, sizeOf: ({ bytes }) => bytes };
/** How much more memory models take than their file. */
const GROWTH = 8;

export interface ModelFile extends FoundFile {
  document: GmaDocument;
  /** By their stored names. Of two with one name, the game takes the last. */
  models: Map<string, NamedModel>;
  isNaomi: boolean;
  search: TplSearch;
  /** For reading it and its TPL. */
  job: GmaJob;
  /** Other stages use it too, so it is never written. */
  isShared: boolean;
}

interface Kept {
  value: unknown;
  bytes: number;
  diagnostics: Diagnostic[];
}

/** Each job that takes a kept result gets its diagnostics too. */
async function keptForRun<Value>(
  { job, path, isShared }: Pick<ModelFile, 'job' | 'path' | 'isShared'>,
  key: unknown,
  work: (job: GmaJob) => Promise<[value: Value, bytes: number]>,
): Promise<Value> {
  const name = describePath(job.files, path);
  const run = async (): Promise<Kept> => {
    const report = new Reporter().forFile(name);
    const [value, bytes] = await aboutFile(name, () => work({ ...job, report }));
    return { value, bytes, diagnostics: report.diagnostics };
  };
  const { limits, options, cache } = job;
  const kept = await (isShared
    ? cache.bounded(SHARED_MODELS, [job.archive?.path, path, key, limits, options.textEncoding], run)
    : run());
  job.report.addAll(kept.diagnostics);
  return kept.value as Value;
}

export async function openModelFile(found: FoundFile, given: GmaJob, isShared: boolean): Promise<ModelFile> {
  const path = withoutLzExtension(found.path);
  const wrapperExtension = path === found.path ? '' : LZ_EXTENSION;
  const options = { ...given.options, tpl: isShared ? undefined : given.options.tpl };
  const job: GmaJob = { ...given, path, wrapperExtension, options, trace: undefined };
  const isNaomi = extensionOf(path) !== '.gma';
  const document = await keptForRun({ ...found, job, isShared }, 'document', async (own) => {
    refuseFailedDownload(found.bytes);
    const content = wrapperExtension ? readLz(found.bytes, own).content : found.bytes;
    return [isNaomi ? naomiAsGma(readNaomi(content, own), own.report) : readGma(content, own), content.length * GROWTH];
  });
  const models = new Map(namedModels(document, job).map((named) => [named.entry.name, named]));
  models.delete('');
  return { ...found, document, models, isNaomi, search: isNaomi ? NAOMI_TPL : GMA_TPL, job, isShared };
}

/** A file that is absent or damaged costs its models and no more. `paths` are its possible names. */
export async function findModelFile(job: GmaJob, paths: string[], isShared: boolean): Promise<ModelFile | undefined> {
  const folders = gameFolders(job).slice(0, isShared ? undefined : 1);
  const found = await findAmong(job, folders, isShared ? [...paths, ...paths.map(fileNameOf)] : paths);
  const reportAbsent = (path: string, why: string): undefined =>
    void job.report.add(STAGE.FILE_ABSENT, `${quote(path)} ${why}`, { subjects: [path] });
  if (!found) return reportAbsent(paths[0], 'was not found.');
  return recover(
    () => openModelFile(found, job, isShared),
    ({ message }) => reportAbsent(fileNameOf(found.path), `cannot be read: ${message}`),
  );
}

export function findBackground(job: GmaJob, stem: string): Promise<ModelFile | undefined> {
  return findModelFile(job, gmaNames(`bg/${stem}`), true);
}

/** Of the game's backgrounds, the one that has most of these names, if any has one. */
export async function guessBackground(job: GmaJob, names: string[]): Promise<string | undefined> {
  const stems = new Set<string>();
  for (const folder of gameFolders(job)) {
    for (const bg of await spellingsOf(job.files, folder, 'bg')) {
      for (const name of await listFolder(job.files, joinPath(folder, bg), ['.gma']))
        stems.add(/^(bg_.+)\.gma(\.lz)?$/i.exec(name)?.[1] ?? '');
    }
  }
  let best: { stem?: string; count: number } = { count: 0 };
  for (const stem of [...stems].filter(Boolean).sort()) {
    const file = await findBackground({ ...job, report: new Reporter() }, stem);
    const count = names.filter((name) => file?.models.has(name)).length;
    if (count > best.count) best = { stem, count };
  }
  return best.stem;
}

/** A scene with a node for each of these models of the file, in the order of their slots. */
export async function drawModels(file: ModelFile, wanted: Iterable<NamedModel>): Promise<Scene> {
  const models = [...wanted].sort((a, b) => a.slot - b.slot);
  const slots = models.map(({ slot }) => slot);
  const scene = await keptForRun(file, slots, async (job): Promise<[Scene, number]> => {
    const made = await modelsToScene(file.document, models, job, file.search);
    // Reading `data` would decode pixels whose PNG the run has already.
    const imageBytes = sumOf(allImages(made), ({ pixels }) => (pixels ? pixels.width * pixels.height * 4 : 0));
    return [made, imageBytes + file.bytes.length * GROWTH];
  });
  return cloneScene(scene);
}
