import { concatBytes } from '../../../core/bytes.js';
import { RecordWriter } from '../../../core/records.js';
import { GMA } from '../codes.js';
import { inFileOrder, paddingAfter } from '../sections.js';
import { XTPL_MAGIC } from '../sniff.js';
import { TPL_ENTRY, type TplDocument, XBOX_HEADER } from './types.js';

/** On the GameCube the padding counts 0, 1, 2 and so on. */
export function usualPadding(platform: TplDocument['platform'], tableEnd: number): Uint8Array {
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
