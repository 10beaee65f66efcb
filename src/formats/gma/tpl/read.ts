import { hasMagic, viewOf } from '../../../core/bytes.js';
import { areEqual } from '../../../core/collections.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { list } from '../../../core/layout.js';
import { checkSize } from '../../../core/limits.js';
import { RecordReader } from '../../../core/records.js';
import { TPL } from '../codes.js';
import { ALIGNMENT, splitAt, unusualOrder } from '../sections.js';
import { hasTplMark, XTPL_MAGIC } from '../sniff.js';
import { TPL_ENTRY, type TplDocument, type TplEntry, XBOX_HEADER } from './types.js';
import { usualPadding } from './write.js';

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
