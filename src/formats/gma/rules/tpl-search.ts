// Finding the TPL that goes with a model, and placing the one that is written with it.

import { concatBytes, hashOfFile, hasMagic } from '../../../core/binary/bytes.js';
import { CORE } from '../../../core/codes.js';
import { areEqual, groupBy } from '../../../core/collections.js';
import { aboutFile, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { refuseFailedDownload } from '../../../core/files/failed-downloads.js';
import {
  baseNameOf,
  describePath,
  type FoundFile,
  findFile,
  foldName,
  listFolder,
  type OutputFile,
} from '../../../core/files/file-source.js';
import { extensionOf, fileNameOf, folderOf, joinPath, stemOf } from '../../../core/files/paths.js';
import { recover } from '../../../core/recover.js';
import type { SharedKind } from '../../../core/shared-memo.js';
import { GMA, TPL } from '../codes.js';
import { type ArcEntry, readArc } from '../document/arc.js';
import { type LzDocument, readLz } from '../document/lz.js';
import { ARC_MAGIC, looksLikeLz } from '../document/sniff.js';
import type { TplDocument } from '../document/tpl.js';
import { readTpl } from '../document/tpl.js';
import type { GmaJob, TplFile } from '../options.js';
import { LZ_EXTENSION, LZ_VARIANTS, type LzVariant, packLz, withoutLzExtension } from './lz.js';

const TPL_EXTENSION = '.tpl';

const UNPACKED: SharedKind<LzDocument> = {
  name: 'lz',
  mostBytes: 4 * 2 ** 20,
  sizeOf: ({ content }) => content.length,
  toBytes: ({ content, variant }) => concatBytes([content, Uint8Array.of(LZ_VARIANTS.indexOf(variant))]),
  fromBytes: (bytes) => ({ content: bytes.subarray(0, -1), variant: LZ_VARIANTS[bytes[bytes.length - 1]] }),
};

/** Many models share one packed TPL or archive. */
function unpackOnce(bytes: Uint8Array, job: GmaJob): LzDocument {
  const unpacked = job.cache.memo(UNPACKED);
  const key = `${hashOfFile(bytes)} ${job.limits.maxBytes}`;
  return unpacked.find(key) ?? unpacked.keep(key, readLz(bytes, job));
}

export function unpackTpl({ path, bytes }: FoundFile, job: GmaJob): TplFile {
  aboutFile(describePath(job.files, path), () => refuseFailedDownload(bytes));
  const stem = stemOf(withoutLzExtension(path));
  if (extensionOf(path) !== LZ_EXTENSION && !looksLikeLz(bytes)) return { path, bytes, stem };
  const { content, variant } = aboutFile(describePath(job.files, path), () => unpackOnce(bytes, job));
  return { path, bytes: content, stem, variant };
}

export function parseTpl({ path, bytes }: TplFile, job: GmaJob): TplDocument {
  return aboutFile(describePath(job.files, path), () => readTpl(bytes, job));
}

/** The TPLs of a U8 archive, by their names in lower case and without ".lz". */
export interface TplArchive {
  path: string;
  byName: Map<string, ArcEntry[]>;
}

/** The archive must be unpacked. */
export function readTplArchive({ path, bytes }: FoundFile, job: GmaJob): TplArchive {
  const { entries } = aboutFile(describePath(job.files, path), () => readArc(bytes, job));
  const nameOf = (entry: ArcEntry): string => fileNameOf(withoutLzExtension(entry.path)).toLowerCase();
  const tpls = entries.filter((entry) => nameOf(entry).endsWith(TPL_EXTENSION));
  return { path, byName: groupBy(tpls, nameOf) };
}

/** The first of these stems that the archive has a TPL for. Of several, one in the model's folder wins, then one at the top. */
export function tplOfArchive({ path, byName }: TplArchive, stems: string[], job: GmaJob): TplFile | undefined {
  const fitOf = (entry: ArcEntry): number => {
    const folder = joinPath('/', folderOf(entry.path));
    return folder === '/' || foldName(`/${folderOf(job.path)}`).endsWith(foldName(folder)) ? folder.length : 0;
  };
  for (const stem of stems) {
    const entries = byName.get((stem + TPL_EXTENSION).toLowerCase()) ?? [];
    const entry = entries.toSorted((a, b) => fitOf(b) - fitOf(a)).at(0);
    if (entry?.data) return unpackTpl({ path: joinPath(path, entry.path), bytes: entry.data }, job);
  }
  return undefined;
}

/** The file that the `tpl` option names, if it is given; or the model's TPL in the archive that it names. */
export async function namedTpl(job: GmaJob): Promise<TplFile | undefined> {
  const { tpl } = job.options;
  if (tpl === undefined) return undefined;
  const shown = quote(describePath(job.files, tpl));
  const bytes = await job.files.read(joinPath(tpl));
  if (!bytes) throw new RelicmeshError(CORE.FILE_NOT_FOUND, `There is no file ${shown}.`);
  const file = unpackTpl({ path: joinPath(tpl), bytes }, job);
  if (!hasMagic(file.bytes, ARC_MAGIC)) return file;
  const entry = tplOfArchive(readTplArchive(file, job), stemsOf(job.path), job);
  if (entry) return entry;
  throw new RelicmeshError(TPL.BAD_HEADER, `The archive ${shown} has no ${quote(stemOf(job.path) + TPL_EXTENSION)}.`);
}

/** The TPL of a stem in a folder. One that is packed as the model is comes first. */
export async function tplIn(job: GmaJob, folder: string, stem: string): Promise<TplFile | undefined> {
  for (const wrapper of new Set([job.wrapperExtension, '', LZ_EXTENSION])) {
    const file = await findFile(job.files, folder, stem + TPL_EXTENSION + wrapper);
    if (file) return unpackTpl(file, job);
  }
  return undefined;
}

export function tplBeside(job: GmaJob, stem: string): Promise<TplFile | undefined> {
  return tplIn(job, folderOf(job.path), stem);
}

/** "danc_02_emb" gives itself, "danc_02" and "danc". */
export function stemsOf(path: string): string[] {
  const parts = stemOf(path).split('_');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('_'));
}

/**
 * The stems of the TPLs that a model may use, likeliest first. Levels of detail share one:
 * bfalcon_02.gma uses bfalcon.tpl, or a numbered colour variant such as bfalcon_sv0.tpl.
 */
export async function* tplStemsFor({ files, path }: GmaJob): AsyncGenerator<string> {
  const stems = stemsOf(path);
  yield* stems;
  const variants = [...'cs'].flatMap((kind) => Array.from({ length: 10 }, (_, i) => `${stems.at(-1)}_${kind}v${i}`));
  for (const variant of variants) {
    const names = (await listFolder(files, folderOf(path), baseNameOf(variant))).map(withoutLzExtension);
    const name = names.find((each) => foldName(each) === foldName(variant + TPL_EXTENSION));
    if (name) yield stemOf(name);
  }
}

export async function findTpl(job: GmaJob): Promise<TplFile | undefined> {
  const named = await namedTpl(job);
  if (named) return named;
  for await (const stem of tplStemsFor(job)) {
    const file = await tplBeside(job, stem);
    if (file) return file;
  }
  return job.tplRules?.findElsewhere(job);
}

/** How a kind of model file comes by its TPL. */
export interface TplSearch {
  /** What the game calls that file. */
  nameFor(job: GmaJob): string;
  find(job: GmaJob): Promise<TplFile | undefined>;
}

export const GMA_TPL: TplSearch = { nameFor: ({ path }) => stemOf(path) + TPL_EXTENSION, find: findTpl };

/** That of NAME_p.lz is NAME.lz. */
export const NAOMI_TPL: TplSearch = {
  nameFor: ({ path }) => stemOf(path).replace(/_p$/i, '') + LZ_EXTENSION,
  async find(job): Promise<TplFile | undefined> {
    if (job.options.tpl !== undefined || !/_p$/i.test(stemOf(job.path))) return namedTpl(job);
    const name = NAOMI_TPL.nameFor(job);
    const file = await findFile(job.files, folderOf(job.path), name);
    return file && { ...unpackTpl(file, job), stem: stemOf(name) };
  },
};

/** A damaged TPL costs a model its textures, and no more: `read` then gives null, with a warning. */
export function unlessDamaged<Result>(job: GmaJob, read: () => Promise<Result>): Promise<Result | null> {
  return recover(read, (error) => {
    // Only a file that the user named can be absent.
    if (error.code === CORE.FILE_NOT_FOUND.code) throw error;
    const name = fileNameOf(withoutLzExtension(error.diagnostic.file ?? GMA_TPL.nameFor(job)));
    const { file } = error.diagnostic;
    const message = file ? `${quote(fileNameOf(file))} cannot be read: ${error.message}` : error.message;
    job.report.add(GMA.TPL_UNREADABLE, message, { subjects: [name] });
    return null;
  });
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
  const before = existing && isPacked && looksLikeLz(existing.bytes) ? unpackTpl(existing, job) : undefined;
  const isHeaderRight =
    job.options.game === undefined || (job.options.game === 'fzero') === (before?.variant === 'fzero');
  if (existing && areEqual((before ?? existing).bytes, bytes) && (!isPacked || isHeaderRight)) return [];
  const path = joinPath(folderOf(job.path), existing ? fileNameOf(existing.path) : name);
  return [{ path, bytes: isPacked ? packLz(bytes, job, variant) : bytes }];
}
