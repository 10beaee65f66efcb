// The manifest of an extracted folder, and how `pack` tells that a file has changed.
import * as v from 'valibot';
import { crc32 } from '../../../core/binary/bytes.js';
import { extensionOf } from '../../../core/files/paths.js';
import { parseJsonFile, wholeNumber } from '../../../core/json.js';
import type { Limits } from '../../../core/limits.js';
import { encodeText } from '../../../core/text/text.js';
import { decodeImage } from '../../../image/codec.js';

export const PADDING_FILE = 'padding.bin';
export const NAME_TABLE_FILE = 'names.txt';

const count = v.optional(wholeNumber(), 0);

/** A file, and its fingerprint when it was extracted. One that the user has added has none. */
const LISTED_FILE = v.object({ file: v.string(), fingerprint: v.optional(wholeNumber()) });

/** Its own file has the payload. A type or a name may be a hexadecimal id. */
const RECORD = v.object({
  type: v.string(),
  name: v.string(),
  shortName: v.string(),
  ...LISTED_FILE.entries,
  editable: v.optional(LISTED_FILE),
});

export const MANIFEST = v.object({
  byteOrder: v.pipe(v.string(), v.toLowerCase(), v.picklist(['big', 'little'])),
  banner: v.string(),
  chunkSize: count,
  /** Each padding is a number of bytes. They lie end to end in the padding file. */
  headerPadding: count,
  missingPadding: v.optional(wholeNumber()),
  chunks: v.array(v.object({ padding: count, records: v.array(RECORD) })),
});

export type ListedFile = v.InferOutput<typeof LISTED_FILE>;
export type ManifestRecord = v.InferOutput<typeof RECORD>;
export type Manifest = v.InferOutput<typeof MANIFEST>;

/** A checksum of what a file says, so that one which was only saved again counts as unchanged. */
export async function fingerprintOf(path: string, bytes: Uint8Array, limits: Limits): Promise<number> {
  if (extensionOf(path) === '.json') return crc32(encodeText(JSON.stringify(parseJsonFile(bytes, path))));
  if (extensionOf(path) !== '.png') return crc32(bytes);
  const { width, data } = await decodeImage(bytes, limits);
  // Editors discard the colour of a clear pixel.
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) data.fill(0, at, at + 3);
  return (crc32(data) ^ width) >>> 0;
}
