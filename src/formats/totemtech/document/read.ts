import { type ByteOrder, ByteReader } from '../../../core/binary/byte-reader.js';
import { hasMagic } from '../../../core/binary/bytes.js';
import type { Layout } from '../../../core/binary/layout.js';
import { struct } from '../../../core/binary/layout.js';
import { u32 } from '../../../core/binary/layout-values.js';
import { RecordReader } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import type { Context, DocumentOptions } from '../../../core/context.js';
import { createContext } from '../../../core/context.js';
import { plural, quote, RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize, type Limits } from '../../../core/limits.js';
import { recover } from '../../../core/recover.js';
import { decodeLatin1 } from '../../../core/text/text.js';
import { TOTEM } from '../codes.js';
import {
  BANNER_SIZE,
  CHUNK_HEADER_SIZE,
  CHUNK_UNIT,
  HEADER_SIZE,
  MAGIC,
  RECORD_HEADER_SIZE,
  resourcesOf,
} from './container.js';
import { Names } from './names.js';
import { KNOWN_TYPES, LAYOUTS, READABLE_TYPES, typeNameOf } from './records/index.js';
import type { Chunk, DgcDocument, NgcDocument, OpaqueResource, Resource, TypedResource } from './types.js';

export interface ReadDgcOptions extends DocumentOptions {
  /** The archive's name table, so that warnings can give names rather than ids. */
  names?: NgcDocument;
  /** For an archive whose content does not tell, such as an empty one. Big by default. */
  byteOrder?: ByteOrder;
}

/** Reads the payload of a record, or gives the error that says why it does not fit its type's layout. */
function parsePayload(record: OpaqueResource, reader: RecordReader): Resource | RelicmeshError {
  const { typeId, id, shortId } = record;
  const type = READABLE_TYPES.get(typeId);
  if (!type) return record;

  const parse = (): TypedResource => {
    const data = (LAYOUTS[type] as Layout<unknown>).read(reader);

    if (reader.remaining > 0) reader.fail(TOTEM.RECORD_OPAQUE, `Its fields leave ${plural(reader.remaining, 'byte')}.`);
    const { nanBits } = reader;
    return { type, id, shortId, data, ...(nanBits.length > 0 && { nanBits }) } as TypedResource;
  };
  return recover(parse, (error) => error);
}

function payloadReader({ payload }: OpaqueResource, order: ByteOrder, limits: Limits): RecordReader {
  return new RecordReader(payload, order, createContext({ limits }));
}

/** The record with a typed payload if that parses to exactly its end; else opaque, in memory of its own. */
export function parseRecord(
  record: OpaqueResource,
  order: ByteOrder,
  limits: Limits,
  reader = payloadReader(record, order, limits),
): Resource {
  const parsed = parsePayload(record, reader);
  const isOpaque = parsed === record || parsed instanceof RelicmeshError;
  return isOpaque ? { ...record, payload: new Uint8Array(record.payload) } : parsed;
}

/** Warns of each record that should have been readable and is not. An offset counts from the payload's start. */
export function reportOpaque(resources: Resource[], order: ByteOrder, names: Names, context: Context): void {
  for (const resource of resources) {
    if (resource.type !== 'opaque') continue;
    const fault = parsePayload(resource, payloadReader(resource, order, context.limits));
    const record = `The ${typeNameOf(resource)} ${quote(names.nameOf(resource.id))}`;
    if (fault instanceof RelicmeshError) {
      const { offset, field } = fault.diagnostic.place ?? {};
      const where = `at byte ${offset} of its payload${field ? ` (${field})` : ''}`;
      context.report.add(TOTEM.RECORD_OPAQUE, `${record} does not parse, ${where}. ${fault.message}`);
    } else if (!KNOWN_TYPES.has(resource.typeId)) {
      context.report.add(TOTEM.RECORD_OPAQUE, `${record} is of an unknown type.`);
    }
  }
}

/** Nothing states the byte order, so each is scored by how much sense it makes of the first record. */
function scoreByteOrder(bytes: Uint8Array, order: ByteOrder): number {
  const reader = new ByteReader(bytes, order);
  const chunkSize = reader.seek(BANNER_SIZE).u32();
  const isWholeChunks = (bytes.length - HEADER_SIZE) % chunkSize === 0;
  if (bytes.length < HEADER_SIZE + CHUNK_HEADER_SIZE + RECORD_HEADER_SIZE) return Number(isWholeChunks);
  const size = reader.seek(HEADER_SIZE + CHUNK_HEADER_SIZE).u32();
  const fitsChunk = size >= RECORD_HEADER_SIZE && size <= chunkSize - CHUNK_HEADER_SIZE;
  return 4 * Number(KNOWN_TYPES.has(reader.u32())) + 2 * Number(fitsChunk) + Number(isWholeChunks);
}

const RECORD_NAMES = struct({ typeId: u32, id: u32, shortId: u32 });

function readRecord(reader: RecordReader, chunkEnd: number): Resource {
  const room = chunkEnd - reader.offset;
  const size = reader.field('size', u32.read);
  if (size < RECORD_HEADER_SIZE || size > room) {
    const message = `A record claims ${plural(size, 'byte')}; it needs ${RECORD_HEADER_SIZE}, and its chunk has ${room} left.`;
    reader.seek(reader.offset - 4).fail(TOTEM.BAD_CHUNK, message);
  }
  const names = RECORD_NAMES.read(reader);
  return reader.field('data', () => {
    const payload = reader.payload(size - RECORD_HEADER_SIZE);
    return parseRecord(
      { type: 'opaque', ...names, payload: payload.bytes },
      reader.order,
      reader.context.limits,
      payload,
    );
  });
}

function readChunk(reader: RecordReader, chunkSize: number): Chunk {
  const end = reader.offset + chunkSize;
  const resources = reader.field('resources', () =>
    Array.from({ length: reader.count(RECORD_HEADER_SIZE, 'records') }, (_, index) =>
      reader.field(index, () => readRecord(reader, end)),
    ),
  );
  return { resources, junk: reader.field('junk', () => reader.copy(Math.min(end - reader.offset, reader.remaining))) };
}

function checkMagic(bytes: Uint8Array): void {
  if (hasMagic(bytes, MAGIC)) return;
  const found = bytes.length === 0 ? 'is empty' : `starts with ${quote(decodeLatin1(bytes.subarray(0, 16)))}`;
  throw new RelicmeshError(TOTEM.BAD_HEADER, `The file ${found}; an archive starts with "${MAGIC}".`, { offset: 0 });
}

function readHeader(bytes: Uint8Array, preferred: ByteOrder, context: Context): [RecordReader, DgcDocument] {
  const padded = new ByteReader(bytes).view(BANNER_SIZE);
  const banner = decodeLatin1(padded, 0, padded.findLastIndex((byte) => byte !== 0) + 1);
  const other = preferred === 'big' ? 'little' : 'big';
  const byteOrder = scoreByteOrder(bytes, other) > scoreByteOrder(bytes, preferred) ? other : preferred;
  const reader = new RecordReader(bytes, byteOrder, context);
  reader.field('banner', () => reader.skip(BANNER_SIZE));
  const chunkSize = reader.field('chunkSize', u32.read);
  if (chunkSize < CHUNK_HEADER_SIZE && (chunkSize > 0 || bytes.length > HEADER_SIZE)) {
    reader.seek(BANNER_SIZE).fail(TOTEM.BAD_CHUNK, `Chunks of ${plural(chunkSize, 'byte')} can hold nothing.`);
  }
  const junk = reader.field('junk', () => reader.copy(HEADER_SIZE - reader.offset));
  return [reader, { byteOrder, banner, chunkSize, junk, chunks: [] }];
}

/** As `readDgc`, but silent about opaque records: their names may not be at hand yet. */
export function readArchive(bytes: Uint8Array, preferred: ByteOrder = 'big', context = createContext()): DgcDocument {
  checkSize(bytes.length, 'The file', context.limits);
  checkMagic(bytes);
  const [reader, document] = readHeader(bytes, preferred, context);
  const { chunks, chunkSize } = document;
  while (reader.remaining > 0) {
    chunks.push(reader.fieldAt(['chunks', chunks.length], () => readChunk(reader, chunkSize)));
  }
  const missingPadding = HEADER_SIZE + chunks.length * chunkSize - bytes.length;
  if (missingPadding === 0) return document;
  const message = `The last chunk lacks ${plural(missingPadding, 'byte')} of its padding.`;
  // Without one whole chunk, nothing shows that the chunk size is right.
  if (chunks.length === 1) reader.fail(CORE.FILE_CUT_SHORT, message);
  context.report.add(TOTEM.PADDING_MISSING, message, { place: { offset: bytes.length } });
  return { ...document, missingPadding };
}

/** The records before the first that cannot be read. The rest is junk. */
function readDamagedChunk(reader: RecordReader, chunkSize: number): Chunk {
  const end = Math.min(reader.offset + chunkSize, reader.bytes.length);
  const resources: Resource[] = [];
  reader.field('resources', () => {
    const count = reader.attempt(() => reader.u32()) ?? 0;
    while (resources.length < count) {
      const record = reader.attempt(() => reader.field(resources.length, () => readRecord(reader, end)));
      if (!record) break;
      resources.push(record);
    }
  });
  return { resources, junk: reader.field('junk', () => reader.copy(end - reader.offset)) };
}

/** All that can be read of an archive that `readArchive` refuses. Chunks have one size, so damage to one spoils no other. */
export function readDamagedArchive(
  bytes: Uint8Array,
  preferred: ByteOrder = 'big',
  context = createContext(),
): DgcDocument {
  const [reader, document] = readHeader(bytes, preferred, context);
  const { chunks } = document;
  // A damaged size must not make a chunk of every few bytes.
  const chunkSize = document.chunkSize < CHUNK_UNIT ? bytes.length : document.chunkSize;
  while (reader.remaining > 0) {
    chunks.push(reader.fieldAt(['chunks', chunks.length], () => readDamagedChunk(reader, chunkSize)));
  }
  return document;
}

/**
 * Reads a DGC, DPS or DPC archive. A payload that does not parse to exactly its end stays opaque, with a warning.
 *
 * ```ts
 * const lods = readDgc(bytes).chunks.flatMap((chunk) => chunk.resources).filter(({ type }) => type === 'LOD');
 * ```
 */
export function readDgc(bytes: Uint8Array, options: ReadDgcOptions = {}): DgcDocument {
  const context = createContext(options);
  const document = readArchive(bytes, options.byteOrder, context);
  reportOpaque(resourcesOf(document), document.byteOrder, new Names(options.names?.entries), context);
  return document;
}
