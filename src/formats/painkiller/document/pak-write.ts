import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { deflate } from '../../../core/binary/deflate-portable.js';
import { sumOf } from '../../../core/collections.js';
import type { Context, DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { encodeLatin1 } from '../../../core/text/text.js';
import { PAINKILLER } from '../codes.js';
import {
  foldersAbove,
  HEADER_SIZE,
  isFolderName,
  type PackedArchive,
  type PackedEntry,
  type PakDocument,
  type PakEntry,
  SMALLEST_ENTRY,
  sortKeyOf,
  toggleScrambling,
} from './pak.js';

// The game's tools use stock zlib at this level, and so their archives come out again byte for byte.
const LEVEL = 1;
const MAX_OFFSET = 0xffff_ffff;

export function writePacked({ isCompressed, entries }: PackedArchive, { limits, report }: Context): Uint8Array {
  const directoryOffset = HEADER_SIZE + sumOf(entries, ({ packed }) => packed.length);
  const fileSize = directoryOffset + 4 + sumOf(entries, ({ name }) => SMALLEST_ENTRY + name.length);
  checkSize(fileSize, 'The archive', limits);
  if (fileSize > MAX_OFFSET) throw new RelicmeshError(PAINKILLER.BAD_DOCUMENT, 'An archive holds at most 4 GiB.');
  const writer = new ByteWriter('little', fileSize).u8(isCompressed ? 1 : 0).u32(directoryOffset);
  const offsets = entries.map(({ packed }) => writer.bytes(packed).length - packed.length);
  writer.u32(entries.length);
  entries.forEach(({ name, size, packed }, index) => {
    const scrambled = toggleScrambling(encodeLatin1(name, report), index);
    writer.u32(scrambled.length).bytes(scrambled).u32(offsets[index]).u32(size).u32(packed.length);
  });
  return writer.finish();
}

function packEntry({ name, data }: PakEntry, isCompressed: boolean): PackedEntry {
  return {
    name,
    size: data.length,
    packed: isCompressed && !isFolderName(name) ? deflate(data, { level: LEVEL }) : data,
  };
}

/** The archive with these files put in, and those of the `removed` names taken out. The others keep their packed bytes. */
export function withEntries(
  { isCompressed, entries }: PackedArchive,
  files: PakEntry[],
  removed: string[],
  { limits }: Context,
): PackedArchive {
  const keyOf = (name: string): string => sortKeyOf(name.replaceAll('\\', '/'));
  const gone = new Set([...removed, ...files.map(({ name }) => name)].map(keyOf));
  const kept = entries.filter(({ name }) => !gone.has(keyOf(name)));
  const present = new Set(kept.map(({ name }) => keyOf(name)));
  for (const file of files) {
    const folders = foldersAbove(file.name, limits).map((name) => ({ name, data: new Uint8Array() }));
    for (const entry of [...folders, file].filter(({ name }) => !present.has(keyOf(name)))) {
      present.add(keyOf(entry.name));
      kept.push(packEntry(entry, isCompressed));
    }
  }
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return { isCompressed, entries: kept.sort((a, b) => compare(keyOf(a.name), keyOf(b.name))) };
}

/** Writes a PAK or PKM, with its entries in the order given. */
export function writePak({ isCompressed, entries }: PakDocument, options?: DocumentOptions): Uint8Array {
  const packedEntries = entries.map((entry) => packEntry(entry, isCompressed));
  return writePacked({ isCompressed, entries: packedEntries }, createContext(options));
}
