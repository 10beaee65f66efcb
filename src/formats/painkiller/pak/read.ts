import { inflate } from '#deflate';
import { ByteReader } from '../../../core/byte-reader.js';
import { hasMagic } from '../../../core/bytes.js';
import { CORE } from '../../../core/codes.js';
import { sumOf } from '../../../core/collections.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize, createContext, type DocumentOptions, type Limits } from '../../../core/limits.js';
import { decodeLatin1 } from '../../../core/text.js';
import { PAINKILLER } from '../codes.js';
import { readList } from '../fields.js';
import { toggleScrambling } from './names.js';
import { type PackedArchive, type PackedEntry, type PakDocument, SMALLEST_ENTRY } from './types.js';

function readEntry(reader: ByteReader, index: number): PackedEntry {
  const name = decodeLatin1(toggleScrambling(reader.view(reader.count(1, 'characters')), index));
  const [offset, size, packedSize] = [reader.u32(), reader.u32(), reader.u32()];
  if (offset + packedSize > reader.bytes.length) {
    reader.fail(CORE.OFFSET_OUT_OF_RANGE, `The data of ${quote(name)} lies outside the file.`);
  }
  return { name, size, offset, packed: reader.bytes.subarray(offset, offset + packedSize) };
}

/** The entries share the memory of `bytes`. */
export function readDirectory(bytes: Uint8Array, limits: Limits): PackedArchive {
  checkSize(bytes.length, 'The file', limits);
  const reader = new ByteReader(bytes);
  const flag = reader.u8();
  if (flag > 1) {
    const found = hasMagic(bytes, 'PK') ? 'is a ZIP archive' : `starts with byte ${flag}`;
    reader.seek(0).fail(PAINKILLER.BAD_FIELD, `The file ${found}; a Painkiller archive starts with 0 or 1.`);
  }
  const entries = readList(reader.seek(reader.u32()), 'entries', SMALLEST_ENTRY, (index) => readEntry(reader, index));
  const archive = { isCompressed: flag === 1, entries };
  // Entries that share their data can claim far more than the file holds.
  if (sumOf(entries, ({ packed }) => packed.length) > bytes.length) checkUnpackedSize(archive, limits);
  return archive;
}

export function unpackEntry({ isCompressed }: PackedArchive, entry: PackedEntry, limits: Limits): Uint8Array {
  const { name, size, offset, packed } = entry;
  const place = { offset, field: name };
  checkSize(size, quote(name), limits, place);
  const data = isCompressed && packed.length > 0 ? inflate(packed, { maxSize: size, place }) : new Uint8Array(packed);
  if (data.length === size) return data;
  const message = `${quote(name)} has ${plural(data.length, 'byte')}, but the directory says ${size}.`;
  throw new RelicmeshError(PAINKILLER.BAD_FIELD, message, place);
}

/** Refuses an archive that is too large to unpack all at once. */
export function checkUnpackedSize({ entries }: PackedArchive, limits: Limits): void {
  checkSize(
    sumOf(entries, ({ size }) => size),
    'The unpacked archive',
    limits,
  );
}

/** Reads a PAK or PKM and unpacks all of it. To get single files of a large one, use `openArchive` of `relicmesh`. */
export function readPak(bytes: Uint8Array, options?: DocumentOptions): PakDocument {
  const { limits } = createContext(options);
  const archive = readDirectory(bytes, limits);
  checkUnpackedSize(archive, limits);
  const entries = archive.entries.map((entry) => ({ name: entry.name, data: unpackEntry(archive, entry, limits) }));
  return { isCompressed: archive.isCompressed, entries };
}
