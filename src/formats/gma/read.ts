import { ByteReader } from '../../core/byte-reader.js';
import { hasMagic, viewOf } from '../../core/bytes.js';
import { CORE } from '../../core/codes.js';
import { getOrCreate } from '../../core/collections.js';
import { plural, RelicmeshError } from '../../core/diagnostics.js';
import { checkSize, createContext, type DocumentOptions } from '../../core/limits.js';
import { GMA } from './codes.js';
import { EMPTY_ENTRY, GMA_ENTRY, GMA_HEADER, GML_ENTRY, GML_HEADER } from './layout.js';
import { readModel } from './model.js';
import { isUsualNameTable } from './name-table.js';
import { readGap, readName, splitAt, unusualOrder } from './sections.js';
import { gmaFormOf } from './sniff.js';
import type { GmaDocument, GmaEntry, GmaModel, GmaNameTable } from './types.js';

/** The header and entry table of either container. Starts are absolute, and undefined in an empty slot. */
interface Directory {
  namesStart: number;
  namesSize: number;
  unknown0c?: number[];
  rows: { start?: number; nameOffset: number; size?: number; unknown0c?: number }[];
}

function readGmaDirectory(reader: ByteReader): Directory {
  const { count, modelBase } = GMA_HEADER.read(reader);
  const rows = GMA_ENTRY.readMany(reader, count, 'entries').map(({ offset, nameOffset }) => ({
    start: offset === EMPTY_ENTRY ? undefined : modelBase + offset,
    nameOffset,
  }));
  return { namesStart: reader.offset, namesSize: modelBase - reader.offset, rows };
}

function readGmlDirectory(reader: ByteReader): Directory {
  const { count, namesOffset, namesSize, unknown0c } = GML_HEADER.read(reader);
  const rows = GML_ENTRY.readMany(reader, count, 'entries').map(({ offset, ...row }) => ({
    start: offset === EMPTY_ENTRY ? undefined : offset,
    ...row,
  }));
  return { namesStart: namesOffset, namesSize, unknown0c, rows };
}

function readEntries({ rows, namesStart }: Directory, parts: Map<number, ByteReader>): GmaEntry[] {
  const names = parts.get(namesStart) as ByteReader;
  const models = new Map<ByteReader, GmaModel>();
  return rows.map(({ start, nameOffset, size, unknown0c }, slot) => {
    const gmlFields = (ownSize: number): Partial<GmaEntry> =>
      size === undefined ? {} : { unknown0c, sizeDifference: size - ownSize || undefined };
    if (start === undefined) return { name: '', model: null, ...gmlFields(0) };
    const part = parts.get(start) as ByteReader;
    names.field = `entries[${slot}].name`;
    part.field = `entries[${slot}].model`;
    const name = readName(names, namesStart + nameOffset);
    return { name, model: getOrCreate(models, part, () => readModel(part)), ...gmlFields(part.bytes.length - start) };
  });
}

function readArchive(reader: ByteReader, container: 'gma' | 'gml'): GmaDocument {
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
  const names = (parts.get(namesStart) as ByteReader).seek(namesStart);
  const nameTable: GmaNameTable = {
    bytes: names.copy(names.remaining),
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
  const [count, next] = [viewOf(bytes).getUint32(0), viewOf(bytes).getUint32(4)];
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
  checkSize(bytes.length, 'The file', createContext(options).limits);
  const form = gmaFormOf(bytes);
  if (!form) throw headerError(bytes);
  const reader = new ByteReader(bytes, form.byteOrder);
  if (form.container !== 'gcmf') return readArchive(reader, form.container);
  reader.field = 'entries[0].model';
  return { ...form, entries: [{ name: '', model: readModel(reader) }] };
}
