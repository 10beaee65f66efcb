import { ByteWriter } from '../../core/byte-writer.js';
import { areEqual } from '../../core/collections.js';
import type { Reporter } from '../../core/diagnostics.js';
import { encodeLatin1 } from '../../core/text.js';
import { GMA_ENTRY, GMA_HEADER, GML_ENTRY, GML_HEADER } from './layout.js';
import { nameAt, paddingAfter } from './sections.js';
import type { GmaDocument, GmaNameTable } from './types.js';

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

export function isUsualNameTable(table: GmaNameTable, document: GmaDocument): boolean {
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
