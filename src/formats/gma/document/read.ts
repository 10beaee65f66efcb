import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { hasMagic, viewOf } from '../../../core/binary/bytes.js';
import { readRecords } from '../../../core/binary/layout.js';
import { RecordReader } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import { areEqual, getOrCreate } from '../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { plural, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { encodeLatin1 } from '../../../core/text/text.js';
import { GMA } from '../codes.js';
import { EMPTY_ENTRY, GMA_ENTRY, GMA_HEADER, GML_ENTRY, GML_HEADER } from './layout.js';
import { readModel } from './model.js';
import { nameAt, paddingAfter, readGap, readName, splitAt, unusualOrder } from './sections.js';
import { gmaFormOf } from './sniff.js';
import type { GmaDocument, GmaEntry, GmaModel, GmaNameTable } from './types.js';

export function entryTableEnd({ container, entries }: GmaDocument): number {
  const [header, entry] = container === 'gml' ? [GML_HEADER, GML_ENTRY] : [GMA_HEADER, GMA_ENTRY];
  return header.size + entry.size * entries.length;
}

/** The names in entry order, then at least one more zero, as the games' own files have them. */
function usualNameTable(document: GmaDocument, report?: Reporter): GmaNameTable {
  const writer = new ByteWriter();
  const offsets = document.entries.map(({ name, model }) => {
    const offset = model ? writer.length : 0;
    if (model) writer.bytes(encodeLatin1(name, report)).u8(0);
    return offset;
  });
  const { length } = writer.u8(0);
  writer.reserve(paddingAfter(entryTableEnd(document) + (document.gap?.length ?? 0) + length));
  const statedSize = document.container === 'gml' ? length : writer.length;
  return { bytes: writer.finish(), offsets, statedSize, modelsBefore: 0 };
}

function isUsualNameTable(table: GmaNameTable, document: GmaDocument): boolean {
  const usual = usualNameTable(document);
  const isPlacedAlike = table.statedSize === usual.statedSize && table.modelsBefore === 0;
  return isPlacedAlike && areEqual(table.bytes, usual.bytes) && table.offsets.every((at, i) => at === usual.offsets[i]);
}

/** The table that the document came with if that still holds its names; else the usual one. */
export function nameTableOf(document: GmaDocument, report: Reporter): GmaNameTable {
  const { nameTable: kept, entries } = document;
  const fits =
    kept?.offsets.length === entries.length &&
    entries.every(({ name, model }, i) => !model || nameAt(kept.bytes, kept.offsets[i]) === name);
  return fits ? kept : usualNameTable(document, report);
}

/** The header and entry table of either container. Starts are absolute, and undefined in an empty slot. */
interface Directory {
  namesStart: number;
  namesSize: number;
  unknown0c?: number[];
  rows: { start?: number; nameOffset: number; size?: number; unknown0c?: number }[];
}

function readGmaDirectory(reader: RecordReader): Directory {
  const { count, modelBase } = GMA_HEADER.read(reader);
  const rows = readRecords(reader, 'entries', GMA_ENTRY, count).map(({ offset, nameOffset }) => ({
    start: offset === EMPTY_ENTRY ? undefined : modelBase + offset,
    nameOffset,
  }));
  return { namesStart: reader.offset, namesSize: modelBase - reader.offset, rows };
}

function readGmlDirectory(reader: RecordReader): Directory {
  const { count, namesOffset, namesSize, unknown0c } = GML_HEADER.read(reader);
  const rows = readRecords(reader, 'entries', GML_ENTRY, count).map(({ offset, ...row }) => ({
    start: offset === EMPTY_ENTRY ? undefined : offset,
    ...row,
  }));
  return { namesStart: namesOffset, namesSize, unknown0c, rows };
}

function readEntries({ rows, namesStart }: Directory, parts: Map<number, RecordReader>): GmaEntry[] {
  const names = parts.get(namesStart) as RecordReader;
  const models = new Map<RecordReader, GmaModel>();
  return rows.map(({ start, nameOffset, size, unknown0c }, slot) => {
    const gmlFields = (ownSize: number): Partial<GmaEntry> =>
      size === undefined ? {} : { unknown0c, sizeDifference: size - ownSize || undefined };
    if (start === undefined) return { name: '', model: null, ...gmlFields(0) };
    const part = parts.get(start) as RecordReader;
    const name = names.fieldAt(['entries', slot, 'name'], () => readName(names, namesStart + nameOffset));
    const model = getOrCreate(models, part, () => part.fieldAt(['entries', slot, 'model'], readModel));
    return { name, model, ...gmlFields(part.bytes.length - start) };
  });
}

function readArchive(reader: RecordReader, container: 'gma' | 'gml'): GmaDocument {
  const directory = container === 'gma' ? readGmaDirectory(reader) : readGmlDirectory(reader);
  const { namesStart, namesSize, unknown0c, rows } = directory;
  const starts = rows.map(({ start }) => start);
  const parts = splitAt(reader, [namesStart, ...starts.filter((start) => start !== undefined)]);
  const places = [...parts.keys()];
  const document: GmaDocument = {
    container,
    byteOrder: reader.order,
    entries: readEntries(directory, parts),
    unknown0c,
    order: unusualOrder(starts),
    gap: readGap(reader, places[0]),
  };
  const names = (parts.get(namesStart) as RecordReader).seek(namesStart);
  const nameTable: GmaNameTable = {
    bytes: names.field('nameTable', () => names.copy(names.remaining)),
    offsets: rows.map(({ nameOffset }) => nameOffset),
    statedSize: namesSize,
    modelsBefore: places.indexOf(namesStart),
  };
  return isUsualNameTable(nameTable, document) ? document : { ...document, nameTable };
}

function headerError(bytes: Uint8Array): RelicmeshError {
  const refuse = (message: string, kind = GMA.BAD_HEADER): RelicmeshError =>
    new RelicmeshError(kind, message, { offset: 0 });
  if (hasMagic(bytes, 'GMAD')) return refuse("This is a Garry's Mod add-on, which only shares the extension.");
  if (bytes.length < GMA_HEADER.size)
    return refuse(`The file has only ${plural(bytes.length, 'byte')}.`, CORE.FILE_CUT_SHORT);
  const count = viewOf(bytes).getUint32(0);
  const next = viewOf(bytes).getUint32(4);
  const entries = plural(count, 'entry', 'entries');
  return GMA_HEADER.size + count * GMA_ENTRY.size > next
    ? refuse(`The header is not that of a GMA: its table of ${entries} would run past its data, at byte ${next}.`)
    : refuse(`The header names ${entries}, but no GCMF model stands where the first should.`);
}

/**
 * Reads a GMA or GML model archive, told apart by content. Unpack an .lz file with `readLz` first.
 *
 * ```ts
 * const names = readGma(bytes).entries.map((entry) => entry.name);
 * ```
 */
export function readGma(bytes: Uint8Array, options: DocumentOptions = {}): GmaDocument {
  const context = createContext(options);
  checkSize(bytes.length, 'The file', context.limits);
  const form = gmaFormOf(bytes);
  if (!form) throw headerError(bytes);
  const reader = new RecordReader(bytes, form.byteOrder, context);
  if (form.container !== 'gcmf') return readArchive(reader, form.container);

  return { ...form, entries: [{ name: '', model: reader.fieldAt(['entries', 0, 'model'], readModel) }] };
}
