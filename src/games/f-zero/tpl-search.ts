// Where F-Zero GX keeps TPLs. Its machines take their digits, grilles and highlights from one TPL that they all share.

import { hashOfFile, hasMagic } from '../../core/binary/bytes.js';
import { sumOf } from '../../core/collections.js';
import { isInReach, MOST_FOLDERS_ABOVE } from '../../core/files/boundary.js';
import type { BoundedKind } from '../../core/files/cache.js';
import { findFile, listFolder } from '../../core/files/file-source.js';
import { folderOf, joinPath } from '../../core/files/paths.js';
import type { ModelCodec } from '../../formats/format.js';
import { ARC_MAGIC } from '../../formats/gma/document/sniff.js';
import type { GmaLayer } from '../../formats/gma/document/types.js';
import type { GmaJob, TplFile, TplRules } from '../../formats/gma/options.js';
import {
  readTplArchive,
  stemsOf,
  type TplArchive,
  tplIn,
  tplOfArchive,
  unpackTpl,
} from '../../formats/gma/rules/tpl-search.js';

const COMMON_STEM = 'carcmntex';

const LIGHT_DIGITS = [1, 3, 4, 6, 8, 9, 10, 11, 12, 13];
const DARK_DIGITS = [2, 47, 5, 7, 42, 43, 44, 45, 46, 14];
/** Runs of numbers, each with the slot of its first. */
const RUNS = [
  { first: 31, last: 42, slot: 30 },
  { first: 51, last: 51, slot: 0 },
  { first: 61, last: 75, slot: 15 },
  { first: 76, last: 80, slot: 52 },
  { first: 81, last: 84, slot: 48 },
];

/** Undefined for a texture that the game draws as it runs. */
function commonSlotOf({ texture }: GmaLayer): number | undefined {
  if (texture <= 2 * DARK_DIGITS.length) return (texture % 2 ? LIGHT_DIGITS : DARK_DIGITS)[(texture - 1) >> 1];
  const run = RUNS.find(({ first, last }) => texture >= first && texture <= last);
  return run && run.slot + texture - run.first;
}

/** The model's folder, those above it, and the game's. */
function foldersAround(job: GmaJob): string[] {
  const { root } = job.options;
  const folders = [folderOf(job.path)];
  while (folders.length <= MOST_FOLDERS_ABOVE) folders.push(folderOf(folders[folders.length - 1]));
  const inReach = folders.filter((folder, i) => i === 0 || isInReach(job, folder));
  return [...new Set(root === undefined ? inReach : [...inReach, joinPath(root)])];
}

const TPL_ARCHIVES: BoundedKind<TplArchive | undefined> = {
  mostBytes: 32 * 2 ** 20,
  sizeOf: (archive) => sumOf([...(archive?.byName.values() ?? [])].flat(), ({ data }) => data?.length ?? 0),
};

/** Undefined for a file that is no U8 archive. Hundreds of models look into the same few. */
function openArchive(job: GmaJob, folder: string, name: string): Promise<TplArchive | undefined> {
  const key = [job.archive?.path, job.options.root, folder, name, job.limits];
  return job.cache.bounded(TPL_ARCHIVES, key, async () => {
    const found = await findFile(job.files, folder, name);
    if (!found) return undefined;
    // The models of other archives find the same file, each through files of its own.
    return job.cache.bounded(TPL_ARCHIVES, [found.path, hashOfFile(found.bytes), job.limits], async () => {
      const file = unpackTpl(found, job);
      return hasMagic(file.bytes, ARC_MAGIC) ? readTplArchive(file, job) : undefined;
    });
  });
}

/** Looks into the U8 archives in these folders whose names fit `pattern`. */
async function tplInArchives(
  job: GmaJob,
  folders: string[],
  pattern: RegExp,
  stems: string[],
): Promise<TplFile | undefined> {
  for (const folder of folders) {
    const names = (await listFolder(job.files, folder, ['.arc'])).filter(
      (name) => /\.arc(\.lz)?$/i.test(name) && pattern.test(name),
    );
    for (const name of names.sort()) {
      const archive = await openArchive(job, folder, name);
      const file = archive && tplOfArchive(archive, stems, job);
      if (file) return file;
    }
  }
  return undefined;
}

/** The shared TPL lies in the game's vehicle folder, loose and in the archive of the selection screen. */
async function findCommonTpl(job: GmaJob): Promise<TplFile | undefined> {
  const folders = foldersAround(job).flatMap((folder) => [folder, joinPath(folder, 'vehicle')]);
  for (const folder of folders) {
    const file = await tplIn(job, folder, COMMON_STEM);
    if (file) return file;
  }
  return tplInArchives(job, folders, /^vehicle_sel\./i, [COMMON_STEM]);
}

const TPL_RULES: TplRules = {
  // Some models are in one archive and their TPLs in another, as face_gma.arc and face_tpl.arc.
  findElsewhere: (job) => tplInArchives(job, foldersAround(job), /tpl/i, stemsOf(job.path)),
  common: { stem: COMMON_STEM, slotOf: commonSlotOf, find: findCommonTpl },
};

export const withRules = (job: GmaJob): GmaJob => ({ ...job, tplRules: TPL_RULES });

export function withTplRules(codec: ModelCodec): ModelCodec {
  const { toScene, rewrite } = codec;
  return {
    ...codec,
    toScene: (document, job) => toScene(document, withRules(job)),
    rewrite: rewrite && ((document, job, source) => rewrite(document, job, withRules(source))),
  };
}
