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
  HEADER_SIZE,
  isFolderName,
  type PackedArchive,
  type PakDocument,
  SMALLEST_ENTRY,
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

/** Writes a PAK or PKM, with its entries in the order given. */
export function writePak({ isCompressed, entries }: PakDocument, options?: DocumentOptions): Uint8Array {
  const packedEntries = entries.map(({ name, data }) => ({
    name,
    size: data.length,
    packed: isCompressed && !isFolderName(name) ? deflate(data, { level: LEVEL }) : data,
  }));
  return writePacked({ isCompressed, entries: packedEntries }, createContext(options));
}
