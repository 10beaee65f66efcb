// Finding the TPL that goes with a model, and placing the one that is written with it.

import { CORE } from '../../../core/codes.js';
import { areEqual } from '../../../core/collections.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { describePath, type FoundFile, findFile, listFolder, type OutputFile } from '../../../core/file-source.js';
import { extensionOf, fileNameOf, folderOf, joinPath, stemOf } from '../../../core/paths.js';
import { readLz } from '../document/lz.js';
import { looksLikeLz } from '../document/sniff.js';
import type { TplDocument } from '../document/tpl.js';
import { readTpl } from '../document/tpl.js';
import type { GmaJob } from '../options.js';
import { LZ_EXTENSION, type LzVariant, packLz, withoutLzExtension } from './lz.js';

const TPL_EXTENSION = '.tpl';

/** A TPL file, with its bytes unpacked. */
export interface TplFile extends FoundFile {
  stem: string;
  /** Set when it was packed. */
  variant?: LzVariant;
}

function unpack({ path, bytes }: FoundFile, job: GmaJob): TplFile {
  const stem = stemOf(withoutLzExtension(path));
  if (extensionOf(path) !== LZ_EXTENSION && !looksLikeLz(bytes)) return { path, bytes, stem };
  const { content, variant } = aboutFile(describePath(job.files, path), () => readLz(bytes, job));
  return { path, bytes: content, stem, variant };
}

export function parseTpl({ path, bytes }: TplFile, job: GmaJob): TplDocument {
  return aboutFile(describePath(job.files, path), () => readTpl(bytes, job));
}

/** The file that the `tpl` option names, if it is given. */
export async function namedTpl(job: GmaJob): Promise<TplFile | undefined> {
  const { tpl } = job.options;
  if (tpl === undefined) return undefined;
  const bytes = await job.files.read(joinPath(tpl));
  if (!bytes) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file ${quote(describePath(job.files, tpl))}.`);
  return unpack({ path: joinPath(tpl), bytes }, job);
}

/** The TPL of a stem in the model's folder. One that is packed as the model is comes first. */
export async function tplBeside(job: GmaJob, stem: string): Promise<TplFile | undefined> {
  for (const wrapper of new Set([job.wrapperExtension, '', LZ_EXTENSION])) {
    const file = await findFile(job.files, folderOf(job.path), stem + TPL_EXTENSION + wrapper);
    if (file) return unpack(file, job);
  }
  return undefined;
}

/** "danc_02_emb" gives itself, "danc_02" and "danc". */
function stemsOf(path: string): string[] {
  const parts = stemOf(path).split('_');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('_'));
}

/**
 * The stems of the TPLs that a model may use, likeliest first. F-Zero's machines share one among their levels of
 * detail: bfalcon_02.gma uses bfalcon.tpl, or a numbered colour variant such as bfalcon_sv0.tpl.
 */
export async function tplStemsFor({ files, path }: GmaJob): Promise<string[]> {
  const stems = stemsOf(path);
  const shortest = stems[stems.length - 1].toLowerCase();
  const names = (await listFolder(files, folderOf(path))).map(withoutLzExtension);
  const isVariant = (stem: string): boolean => /^(.*)_[cs]v\d$/i.exec(stem)?.[1].toLowerCase() === shortest;
  return [
    ...stems,
    ...names
      .filter((name) => extensionOf(name) === TPL_EXTENSION)
      .map(stemOf)
      .filter(isVariant)
      .sort(),
  ];
}

export async function findTpl(job: GmaJob): Promise<TplFile | undefined> {
  let file = await namedTpl(job);
  for (const stem of file ? [] : await tplStemsFor(job)) file ??= await tplBeside(job, stem);
  return file;
}

/** The name of the packed TPL of NaomiLib's NAME_p.lz, without ".lz". */
export function naomiTplStem({ path }: GmaJob): string {
  return stemOf(path).replace(/_p$/i, '');
}

export async function findNaomiTpl(job: GmaJob): Promise<TplFile | undefined> {
  const named = await namedTpl(job);
  if (named || naomiTplStem(job) === stemOf(job.path)) return named;
  const file = await findFile(job.files, folderOf(job.path), naomiTplStem(job) + LZ_EXTENSION);
  return file && unpack(file, job);
}

/** The TPL to write beside the job's model, packed if that is. There is none when the file is there already. */
export async function tplOutput(
  job: GmaJob,
  stem: string,
  bytes: Uint8Array,
  variant?: LzVariant,
): Promise<OutputFile[]> {
  const name = stem + TPL_EXTENSION + job.wrapperExtension;
  const existing = await findFile(job.files, folderOf(job.path), name);
  const isPacked = job.wrapperExtension !== '';
  const before = existing && isPacked && looksLikeLz(existing.bytes) ? unpack(existing, job) : undefined;
  const isHeaderRight =
    job.options.game === undefined || (job.options.game === 'fzero') === (before?.variant === 'fzero');
  if (existing && areEqual((before ?? existing).bytes, bytes) && (!isPacked || isHeaderRight)) return [];
  const path = joinPath(folderOf(job.path), existing ? fileNameOf(existing.path) : name);
  return [{ path, bytes: isPacked ? packLz(bytes, job, variant) : bytes }];
}
