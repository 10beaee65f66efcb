import { inflate } from '#deflate';
import { hasMagic } from '../../../core/binary/bytes.js';
import { struct } from '../../../core/binary/layout.js';
import { u8, u32 } from '../../../core/binary/layout-values.js';
import type { RecordReader } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import { sumOf } from '../../../core/collections.js';
import { type Context, createContext, type DocumentOptions } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { type RangedFile, readRange, readStart } from '../../../core/files/ranges.js';
import { checkDepth, checkSize, type Limits } from '../../../core/limits.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import { PAINKILLER } from '../codes.js';
import { openReader } from './fields.js';

/** A PAK or PKM archive. */
export interface PakDocument {
  /** Whether every file is a zlib stream, or every file is stored as it is. */
  isCompressed: boolean;
  /** The game's own archives are in the order of their upper-cased names. */
  entries: PakEntry[];
}

export interface PakEntry {
  /** With "/" between its parts. A folder's ends in "/". It is untrusted: it may hold "..". */
  name: string;
  /** Unpacked; empty for a folder. */
  data: Uint8Array;
}

/** An archive with its files still packed, so that one of thousands can be had at little cost. */
export interface PackedArchive<Packed = Uint8Array> {
  isCompressed: boolean;
  entries: PackedEntry<Packed>[];
}

/** An entry's bytes in a large archive, which are read when they are asked for. */
export interface UnreadBytes {
  length: number;
  read(): Promise<Uint8Array>;
}

export type OpenedArchive = PackedArchive<Uint8Array | UnreadBytes>;

export interface PackedEntry<Packed = Uint8Array> {
  name: string;
  /** When unpacked. */
  size: number;
  /** Where `packed` lay in the file that it was read from. */
  offset?: number;
  packed: Packed;
}

/** The flag for compression, and the offset of the directory. */
export const HEADER_SIZE = 5;
/** A name's length, and the offset and two sizes of its data. */
export const SMALLEST_ENTRY = 16;

/** Scrambles the name of the `index`-th entry, or unscrambles it. */
export function toggleScrambling(name: Uint8Array, index: number): Uint8Array {
  return name.map((byte, at) => byte ^ (2 * (name.length + at) + (name.length % 5) + index));
}

export function isFolderName(name: string): boolean {
  return /[\\/]$/.test(name);
}

/** The game's tools sort and compare names in ASCII upper case, which puts "_" after the letters. */
export function sortKeyOf(name: string): string {
  return name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}

/** The names of the folder entries that lead to an entry: "a/" and "a/b/" for "a/b/c" and for "a/b/". */
export function foldersAbove(name: string, limits: Limits): string[] {
  const slashes = [...name.matchAll(/\//g)];
  checkDepth(slashes.length, limits);
  return slashes.map(({ index }) => name.slice(0, index + 1));
}

const EXTENT = struct({ offset: u32, size: u32, packedSize: u32 });

/** Gives the bytes at a place in the file. */
type TakeBytes<Packed> = (offset: number, length: number, name: string) => Packed;

function readEntry<Packed>(
  reader: RecordReader,
  index: number,
  fileSize: number,
  take: TakeBytes<Packed>,
): PackedEntry<Packed> {
  const name = reader.field('name', () =>
    decodeLatin1(toggleScrambling(reader.view(reader.count(1, 'characters')), index)),
  );
  const { offset, size, packedSize } = EXTENT.read(reader);
  if (offset + packedSize > fileSize) {
    reader.fail(CORE.OFFSET_OUT_OF_RANGE, `The data of ${quote(name)} lies outside the file.`);
  }
  return { name, size, offset, packed: take(offset, packedSize, name) };
}

function readHeader(reader: RecordReader): { isCompressed: boolean; directory: number } {
  const flag = reader.field('isCompressed', u8.read);
  if (flag > 1) {
    const found = hasMagic(reader.bytes, 'PK') ? 'is a ZIP archive' : `starts with byte ${flag}`;
    reader.seek(0).fail(PAINKILLER.BAD_FIELD, `The file ${found}; a Painkiller archive starts with 0 or 1.`);
  }
  return { isCompressed: flag === 1, directory: reader.field('directory', u32.read) };
}

function readEntries<Packed extends { length: number }>(
  reader: RecordReader,
  fileSize: number,
  take: TakeBytes<Packed>,
): PackedEntry<Packed>[] {
  const entries = reader.field('entries', () =>
    Array.from({ length: reader.count(SMALLEST_ENTRY, 'items') }, (_, index) =>
      reader.field(index, () => readEntry(reader, index, fileSize, take)),
    ),
  );
  // Entries that share their data can claim far more than the file holds.
  if (sumOf(entries, ({ packed }) => packed.length) > fileSize) checkUnpackedSize({ entries }, reader.context.limits);
  return entries;
}

/** The entries share the memory of `bytes`. */
export function readDirectory(bytes: Uint8Array, options?: DocumentOptions): PackedArchive {
  const reader = openReader(bytes, options);
  const { isCompressed, directory } = readHeader(reader);
  const take: TakeBytes<Uint8Array> = (offset, length) =>
    reader.part(offset).field('packed', (data) => data.view(length));
  return { isCompressed, entries: readEntries(reader.seek(directory), bytes.length, take) };
}

/** As `readDirectory`, for a file that is read by range. */
export async function openDirectory(file: RangedFile, context: Context): Promise<PackedArchive<UnreadBytes>> {
  const { isCompressed, directory } = readHeader(openReader(await readStart(file, HEADER_SIZE), context));
  const rest = await readRange(file, directory, Math.max(4, file.size - directory), 'The directory');
  const take: TakeBytes<UnreadBytes> = (offset, length, name) => ({
    length,
    read: () => readRange(file, offset, length, quote(name)),
  });
  return { isCompressed, entries: readEntries(openReader(rest, context), file.size, take) };
}

/** The entry with its bytes read. */
export async function loadEntry({ packed, ...entry }: OpenedArchive['entries'][number]): Promise<PackedEntry> {
  return { ...entry, packed: 'read' in packed ? await packed.read() : packed };
}

export function unpackEntry({ isCompressed }: PackedArchive<unknown>, entry: PackedEntry, limits: Limits): Uint8Array {
  const { name, size, offset, packed } = entry;
  const place = { offset, field: name };
  checkSize(size, quote(name), limits, place);
  const data = isCompressed && packed.length > 0 ? inflate(packed, { maxSize: size, place }) : new Uint8Array(packed);
  if (data.length === size) return data;
  const message = `${quote(name)} has ${plural(data.length, 'byte')}, but the directory says ${size}.`;
  throw new RelicmeshError(PAINKILLER.BAD_FIELD, message, place);
}

/** Refuses an archive that is too large to unpack all at once. */
export function checkUnpackedSize({ entries }: Pick<PackedArchive<unknown>, 'entries'>, limits: Limits): void {
  checkSize(
    sumOf(entries, ({ size }) => size),
    'The unpacked archive',
    limits,
  );
}

/** Reads a PAK or PKM and unpacks all of it. To get single files of a large one, use `openArchive` of `relicmesh`. */
export function readPak(bytes: Uint8Array, options?: DocumentOptions): PakDocument {
  const { limits } = createContext(options);
  const archive = readDirectory(bytes, options);
  checkUnpackedSize(archive, limits);
  const entries = archive.entries.map((entry) => ({ name: entry.name, data: unpackEntry(archive, entry, limits) }));
  return { isCompressed: archive.isCompressed, entries };
}
