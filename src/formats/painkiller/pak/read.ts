import { inflate } from '#deflate';
import { hasMagic } from '../../../core/bytes.js';
import { CORE } from '../../../core/codes.js';
import { sumOf } from '../../../core/collections.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { struct } from '../../../core/layout.js';
import { u8, u32 } from '../../../core/layout-values.js';
import { checkSize, type Limits } from '../../../core/limits.js';
import type { RecordReader } from '../../../core/records.js';
import { decodeLatin1 } from '../../../core/text.js';
import { PAINKILLER } from '../codes.js';
import { openReader } from '../fields.js';
import { toggleScrambling } from './names.js';
import { type PackedArchive, type PackedEntry, type PakDocument, SMALLEST_ENTRY } from './types.js';

const EXTENT = struct({ offset: u32, size: u32, packedSize: u32 });

function readEntry(reader: RecordReader, index: number): PackedEntry {
  const name = reader.field('name', () =>
    decodeLatin1(toggleScrambling(reader.view(reader.count(1, 'characters')), index)),
  );
  const { offset, size, packedSize } = EXTENT.read(reader);
  if (offset + packedSize > reader.bytes.length) {
    reader.fail(CORE.OFFSET_OUT_OF_RANGE, `The data of ${quote(name)} lies outside the file.`);
  }
  return { name, size, offset, packed: reader.part(offset).field('packed', (data) => data.view(packedSize)) };
}

/** The entries share the memory of `bytes`. */
export function readDirectory(bytes: Uint8Array, options?: DocumentOptions): PackedArchive {
  const reader = openReader(bytes, options);
  const flag = reader.field('isCompressed', u8.read);
  if (flag > 1) {
    const found = hasMagic(bytes, 'PK') ? 'is a ZIP archive' : `starts with byte ${flag}`;
    reader.seek(0).fail(PAINKILLER.BAD_FIELD, `The file ${found}; a Painkiller archive starts with 0 or 1.`);
  }
  const entries = reader
    .seek(reader.field('directory', u32.read))
    .field('entries', () =>
      Array.from({ length: reader.count(SMALLEST_ENTRY, 'items') }, (_, index) =>
        reader.field(index, () => readEntry(reader, index)),
      ),
    );
  const archive = { isCompressed: flag === 1, entries };
  // Entries that share their data can claim far more than the file holds.
  if (sumOf(entries, ({ packed }) => packed.length) > bytes.length) checkUnpackedSize(archive, reader.context.limits);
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
  const archive = readDirectory(bytes, options);
  checkUnpackedSize(archive, limits);
  const entries = archive.entries.map((entry) => ({ name: entry.name, data: unpackEntry(archive, entry, limits) }));
  return { isCompressed: archive.isCompressed, entries };
}
