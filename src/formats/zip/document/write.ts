import * as zip from '@zip.js/zip.js';

/** The default date, so that the same files give the same bytes. */
const DATE = new Date(2000, 0, 1);

/** A plain ZIP, which any program opens. */
export async function writeZip(
  files: Iterable<[name: string, bytes: Uint8Array]>,
  date: Date = DATE,
): Promise<Uint8Array> {
  const options = { useWebWorkers: false, lastModDate: date, extendedTimestamp: false, dataDescriptor: false };
  const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter(), options);
  for (const [name, bytes] of files) await writer.add(name, new zip.Uint8ArrayReader(bytes));
  return writer.close();
}
