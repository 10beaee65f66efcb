// Reading a ZIP with zip.js, within the limits.

import * as zip from '@zip.js/zip.js';
import { CORE } from '../../../core/codes.js';
import { sumOf } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { quote, RelicmeshError } from '../../../core/diagnostics.js';
import { PIECE_SIZE, type RangedFile, readRange } from '../../../core/files/ranges.js';
import type { TextEncoding } from '../../../core/text/text.js';
import { ZIP } from '../codes.js';
import { Allowance, type Work } from './allowance.js';
import { namesOf } from './names.js';

export interface ZipEntry {
  /** As stored: it may have backslashes, or lead outside. */
  name: string;
  isLink: boolean;
  unpack(): Promise<Uint8Array>;
}

/** Where a ZIP's bytes came from. */
interface Origin {
  allowance: Allowance;
  /** How much of the outermost file each of its bytes takes. */
  density: number;
  /** How many ZIPs are around it. */
  depth: number;
}

// Opening an archive and listing an entry take time, which is counted as so many bytes.
const ARCHIVE_COST = 2 ** 18;
const ENTRY_COST = 2 ** 12;
const ENTRY_HEADERS_SIZE = 76;
const METHOD_NAMES = new Map([
  [1, 'Shrink'],
  [6, 'Implode'],
  [12, 'BZip2'],
  [14, 'LZMA'],
  [93, 'Zstandard'],
  [95, 'XZ'],
  [98, 'PPMd'],
]);

/** By the bytes of each unpacked entry, so that one which is itself a ZIP shares the allowance of the outermost. */
const origins = new WeakMap<Uint8Array, Origin>();

class RangeReader extends zip.Reader<RangedFile> {
  constructor(private readonly file: RangedFile) {
    super(file);
    this.size = file.size;
  }

  /** Each read is a lookup, and may be a request, so they are fewer and longer than zip.js would make them. */
  override createReadable(options?: zip.CreateReadableOptions): ReadableStream<Uint8Array> {
    return super.createReadable({ ...options, chunkSize: PIECE_SIZE });
  }

  override async readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    const start = Math.max(0, Math.min(offset, this.size));
    // zip.js takes each result to start its buffer.
    return new Uint8Array(await readRange(this.file, start, Math.min(length, this.size - start), 'A part of the ZIP'));
  }
}

function toError(error: unknown, subject: string, method = 0): RelicmeshError {
  if (error instanceof RelicmeshError) return error;
  const { message } = error as Error;
  switch (message) {
    case zip.ERR_ENCRYPTED:
    case zip.ERR_UNSUPPORTED_ENCRYPTION:
    case zip.ERR_ENCRYPTED_CENTRAL_DIRECTORY:
      return new RelicmeshError(ZIP.ENCRYPTED, `${subject} is encrypted.`);
    case zip.ERR_SPLIT_ZIP_FILE:
      return new RelicmeshError(ZIP.UNSUPPORTED, `${subject} is one part of a split archive.`);
    case zip.ERR_UNSUPPORTED_COMPRESSION:
      return new RelicmeshError(
        ZIP.UNSUPPORTED,
        `${subject} is packed with ${METHOD_NAMES.get(method) ?? `method ${method}`}.`,
      );
    case zip.ERR_EOCDR_NOT_FOUND:
      return new RelicmeshError(ZIP.DAMAGED, `${subject} has no directory at its end, so it is probably cut short.`);
    default:
      return new RelicmeshError(ZIP.DAMAGED, `${subject} does not unpack (${message || 'its data is damaged'}).`);
  }
}

async function inflateEntry(entry: zip.FileEntry, subject: string): Promise<Uint8Array> {
  const bytes = new Uint8Array(entry.uncompressedSize);
  let size = 0;
  const write = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > bytes.length) throw new RelicmeshError(ZIP.DAMAGED, `${subject} is longer than declared.`);
    bytes.set(chunk, size - chunk.length);
  };
  try {
    await entry.getData(new WritableStream({ write }));
  } catch (error) {
    throw toError(error, subject, entry.compressionMethod);
  }
  if (size < bytes.length) throw new RelicmeshError(ZIP.DAMAGED, `${subject} is shorter than declared.`);
  return bytes;
}

/** An entry counts once, however many models read it. */
function unpackerOf(
  entry: zip.FileEntry,
  name: string,
  { allowance, density, depth }: Origin,
  unread: Work,
): ZipEntry['unpack'] {
  const subject = `The entry ${quote(name)}`;
  const packedSize = entry.compressedSize * density;
  const size = entry.uncompressedSize;
  let isCounted = false;
  return async () => {
    if (entry.encrypted) throw new RelicmeshError(ZIP.ENCRYPTED, `${subject} is encrypted.`);
    if (!isCounted) {
      allowance.spend({ unpackedSize: size, packedSize }, unread, subject);
      unread.unpackedSize -= size;
      unread.packedSize -= packedSize;
      isCounted = true;
    }
    const bytes = await inflateEntry(entry, subject);
    origins.set(bytes, { allowance, density: Math.min(1, packedSize / bytes.length), depth: depth + 1 });
    return bytes;
  };
}

async function listFiles(file: Uint8Array | RangedFile, { allowance, density }: Origin): Promise<zip.FileEntry[]> {
  const reader = new zip.ZipReader('read' in file ? new RangeReader(file) : new zip.Uint8ArrayReader(file), {
    useWebWorkers: false,
    checkSignature: true,
    strictness: 'tolerant',
  });
  const files: zip.FileEntry[] = [];
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      allowance.charge(
        { unpackedSize: ENTRY_COST, packedSize: ENTRY_HEADERS_SIZE * density },
        "A ZIP's list of entries",
      );
      if (!entry.directory) files.push(entry);
    }
  } catch (error) {
    throw toError(error, 'The ZIP');
  }
  return files;
}

/** The files of a ZIP, each unpacked when it is asked for. */
export async function readZip(
  file: Uint8Array | RangedFile,
  { limits, report }: Context,
  encoding?: TextEncoding,
): Promise<ZipEntry[]> {
  const nested = 'read' in file ? undefined : origins.get(file);
  // Real downloads nest once or twice, so a deeper archive costs more.
  nested?.allowance.charge({ unpackedSize: ARCHIVE_COST * nested.depth ** 2, packedSize: 0 }, 'A ZIP within ZIPs');
  const origin = nested ?? { allowance: new Allowance(limits), density: 1, depth: 0 };
  const files = await listFiles(file, origin);
  const packedSize = sumOf(files, ({ compressedSize }) => compressedSize);
  if (packedSize > ('read' in file ? file.size : file.length)) {
    const message = "The ZIP's entries take more bytes than it has: it is damaged, or they overlap as in a ZIP bomb.";
    throw new RelicmeshError(CORE.LIMIT_EXCEEDED, message);
  }
  const unread = {
    unpackedSize: sumOf(files, ({ uncompressedSize }) => uncompressedSize),
    packedSize: packedSize * origin.density,
  };
  const names = namesOf(files, encoding, report);
  return files.map((entry, i) => ({
    name: names[i],
    isLink: entry.symlink,
    unpack: unpackerOf(entry, names[i], origin, unread),
  }));
}
