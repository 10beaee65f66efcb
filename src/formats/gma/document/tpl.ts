import { concatBytes, hasMagic, viewOf } from '../../../core/binary/bytes.js';
import { list, struct } from '../../../core/binary/layout.js';
import { u16, u32 } from '../../../core/binary/layout-values.js';
import { RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { areEqual } from '../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { checkSize } from '../../../core/limits.js';
import { GMA, TPL } from '../codes.js';
import { ALIGNMENT, inFileOrder, paddingAfter, splitAt, unusualOrder } from './sections.js';
import { hasTplMark, XTPL_MAGIC } from './sniff.js';

/** Amusement Vision's TPL, which is not Nintendo's. */
export interface TplDocument {
  /** `xbox` is Super Monkey Ball Deluxe's XTPL. */
  platform: 'gamecube' | 'xbox';
  /** Layers address textures by their place in this list. */
  entries: TplEntry[];
  /** The numbers of the entries in the order of their data, where that is not their own. */
  order?: number[];
  /** What follows the entry table, where that is not the usual padding. */
  gap?: Uint8Array;
}

export interface TplEntry {
  /** The GameCube's number for the texel format, in the low five bits. */
  format: number;
  width: number;
  height: number;
  /** The image and its mipmaps. */
  levels: number;
  /** The bytes 12 34, as a number in the file's byte order. */
  mark: number;
  /** All the levels as they are stored, up to the next texture. Null in an empty slot. */
  data: Uint8Array | null;
  /** In an XTPL this describes the data, and the fields above are left over from the GameCube. */
  xbox?: XboxHeader;
}

export interface XboxHeader {
  /** 0x0C is DXT1, 0x0E DXT3, and 0x1A intensity and alpha. */
  format: number;
  width: number;
  height: number;
  levels: number;
  /** 1 when the data is compressed. */
  packed: number;
  unpackedSize: number;
  /** 16 more than the compressed size; 0 when not compressed. */
  packedSize: number;
  unknown1c: number;
}

const TPL_ENTRY = struct({
  format: u32,
  offset: u32,
  width: u16,
  height: u16,
  levels: u16,
  mark: u16,
});

const XBOX_HEADER = struct<XboxHeader>({
  format: u32,
  width: u32,
  height: u32,
  levels: u32,
  packed: u32,
  unpackedSize: u32,
  packedSize: u32,
  unknown1c: u32,
});

/** On the GameCube the padding counts 0, 1, 2 and so on. */
function usualPadding(platform: TplDocument['platform'], tableEnd: number): Uint8Array {
  return new Uint8Array(paddingAfter(tableEnd)).map((_, i) => (platform === 'xbox' ? 0 : i));
}

/** Writes a TPL or XTPL. An unedited document gives the bytes that it was read from. */
export function writeTpl({ platform, entries, order, gap }: TplDocument): Uint8Array {
  const table =
    platform === 'xbox'
      ? new RecordWriter('little', GMA.DOES_NOT_FIT).ascii(XTPL_MAGIC)
      : new RecordWriter('big', GMA.DOES_NOT_FIT);
  const tableEnd = table.u32(entries.length).length + entries.length * TPL_ENTRY.size;
  const body = new RecordWriter(table.order, GMA.DOES_NOT_FIT).bytes(gap ?? usualPadding(platform, tableEnd));
  const headers = new Map(entries.map(({ data, xbox }) => [data, xbox]));
  const offsets = new Map<Uint8Array | null, number>();
  for (const data of inFileOrder(
    entries.map((entry) => entry.data),
    order,
  )) {
    const header = headers.get(data);
    offsets.set(data, tableEnd + body.length);
    if (header) XBOX_HEADER.write(body, header);
    body.bytes(data);
  }
  for (const entry of entries) TPL_ENTRY.write(table, { ...entry, offset: offsets.get(entry.data) ?? 0 });
  return concatBytes([table.finish(), body.finish()]);
}

const NINTENDO_MAGIC = '\x00\x20\xaf\x30';
const COUNT_SIZE = 4;

/** The games never read the entries' marks, so a table without them counts too if data follows right after it. */
function hasEntryTable(bytes: Uint8Array): boolean {
  if (bytes.length < COUNT_SIZE || hasTplMark(bytes)) return true;
  const view = viewOf(bytes);
  const tableEnd = COUNT_SIZE + view.getUint32(0) * TPL_ENTRY.size;
  const followsTable = (offset: number): boolean => offset >= tableEnd && offset <= tableEnd + ALIGNMENT;
  if (tableEnd > bytes.length) return false;
  for (let at = COUNT_SIZE; at < tableEnd; at += TPL_ENTRY.size) if (followsTable(view.getUint32(at + 4))) return true;
  return followsTable(bytes.length);
}

function checkHeader(reader: RecordReader): void {
  if (hasMagic(reader.bytes, NINTENDO_MAGIC)) {
    reader.fail(TPL.BAD_HEADER, "This is Nintendo's TPL, another format with the same extension.");
  }
  if (!hasEntryTable(reader.bytes)) {
    const message = 'The file has no table of textures. It may be bare texels, as fonts and stage previews are';
    reader.fail(TPL.BAD_HEADER, `${message}, whose size and format only the game knows.`);
  }
}

/** Reads a TPL, or Deluxe's XTPL. The texels stay as they are stored. */
export function readTpl(bytes: Uint8Array, options: DocumentOptions = {}): TplDocument {
  const context = createContext(options);
  checkSize(bytes.length, 'The file', context.limits);
  const platform = hasMagic(bytes, XTPL_MAGIC) ? 'xbox' : 'gamecube';
  const reader = new RecordReader(bytes, platform === 'xbox' ? 'little' : 'big', context);
  if (platform === 'xbox') reader.skip(XTPL_MAGIC.length);
  else checkHeader(reader);
  const rows = reader.field('entries', list(TPL_ENTRY).read);

  const starts = rows.map(({ offset }) => offset || undefined);
  const slots = new Map(starts.map((start, slot) => [start, slot]));
  const contents = new Map<number, Pick<TplEntry, 'data' | 'xbox'>>();
  for (const [start, part] of splitAt(
    reader,
    starts.filter((offset) => offset !== undefined),
  )) {
    const readContent = (): Pick<TplEntry, 'data' | 'xbox'> => ({
      ...(platform === 'xbox' && { xbox: part.field('xbox', XBOX_HEADER.read) }),
      data: part.field('data', () => part.copy(part.remaining)),
    });
    contents.set(start, part.fieldAt(['entries', slots.get(start) as number], readContent));
  }
  const [firstStart = bytes.length] = contents.keys();
  const padding = usualPadding(platform, reader.offset);
  const gap = reader.copy(firstStart - reader.offset);
  return {
    platform,
    entries: rows.map(({ offset, ...row }) => ({ ...row, data: null, ...contents.get(offset) })),
    order: unusualOrder(starts),
    gap: areEqual(gap, padding) ? undefined : gap,
  };
}
