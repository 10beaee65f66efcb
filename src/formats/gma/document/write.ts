import { concatBytes } from '../../../core/binary/bytes.js';
import { RecordWriter } from '../../../core/binary/records.js';
import type { DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { GMA } from '../codes.js';
import { EMPTY_ENTRY, GMA_ENTRY, GMA_HEADER, GML_ENTRY, GML_HEADER } from './layout.js';
import { writeModel } from './model.js';
import { entryTableEnd, nameTableOf } from './read.js';
import { inFileOrder } from './sections.js';
import type { GmaDocument, GmaModel, GmaNameTable } from './types.js';

/** Where the name table and each model go. */
type Places = Map<GmaModel | GmaNameTable | null, { start: number; bytes: Uint8Array }>;

function writeGmaDirectory(writer: RecordWriter, document: GmaDocument, names: GmaNameTable, places: Places): void {
  const modelBase = entryTableEnd(document) + names.statedSize;
  GMA_HEADER.write(writer, { count: document.entries.length, modelBase });
  document.entries.forEach(({ model }, slot) => {
    const place = places.get(model);
    GMA_ENTRY.write(writer, { offset: place ? place.start - modelBase : EMPTY_ENTRY, nameOffset: names.offsets[slot] });
  });
}

function writeGmlDirectory(writer: RecordWriter, document: GmaDocument, names: GmaNameTable, places: Places): void {
  GML_HEADER.write(writer, {
    count: document.entries.length,
    namesOffset: places.get(names)?.start ?? 0,
    namesSize: names.statedSize,
    unknown0c: document.unknown0c ?? [0, 0, 0, 0, 0],
  });
  document.entries.forEach(({ model, unknown0c = 0, sizeDifference = 0 }, slot) => {
    const place = places.get(model);
    const size = (place?.bytes.length ?? 0) + sizeDifference;
    GML_ENTRY.write(writer, { offset: place?.start ?? EMPTY_ENTRY, size, nameOffset: names.offsets[slot], unknown0c });
  });
}

/** Writes a GMA or GML, as `document.container` says. An unedited document gives the bytes that it was read from. */
export function writeGma(document: GmaDocument, options: DocumentOptions = {}): Uint8Array {
  const { container, byteOrder, entries, gap = new Uint8Array() } = document;
  const models = inFileOrder(
    entries.map(({ model }) => model),
    document.order,
  );
  if (container === 'gcmf') {
    if (models.length !== 1)
      throw new RelicmeshError(GMA.DOES_NOT_FIT, `A bare GCMF is one model, not ${models.length}.`);
    return writeModel(models[0], byteOrder);
  }
  const names = nameTableOf(document, createContext(options).report);
  const places: Places = new Map();
  let start = entryTableEnd(document) + gap.length;
  for (const part of [...models.slice(0, names.modelsBefore), names, ...models.slice(names.modelsBefore)]) {
    const bytes = 'bytes' in part ? part.bytes : writeModel(part, byteOrder);
    places.set(part, { start, bytes });
    start += bytes.length;
  }
  const writer = new RecordWriter(byteOrder, GMA.DOES_NOT_FIT);
  (container === 'gma' ? writeGmaDirectory : writeGmlDirectory)(writer, document, names, places);
  return concatBytes([writer.finish(), gap, ...[...places.values()].map(({ bytes }) => bytes)]);
}
