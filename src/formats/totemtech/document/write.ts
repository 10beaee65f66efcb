import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import { ByteWriter } from '../../../core/binary/byte-writer.js';
import { alignUp } from '../../../core/binary/bytes.js';
import type { Layout } from '../../../core/binary/layout.js';
import { RecordWriter } from '../../../core/binary/records.js';
import { maxOf } from '../../../core/collections.js';
import { createContext, type DocumentOptions } from '../../../core/context.js';
import { RelicmeshError } from '../../../core/diagnostics.js';
import { checkSize } from '../../../core/limits.js';
import { TOTEM } from '../codes.js';
import { BANNER_SIZE, CHUNK_HEADER_SIZE, CHUNK_UNIT, HEADER_SIZE, MAGIC, RECORD_HEADER_SIZE } from './container.js';
import { hexOf } from './names.js';
import { LAYOUTS, typeIdOf } from './records/index.js';
import type { DgcDocument, OpaqueResource, Resource } from './types.js';

interface FilledChunk {
  records: OpaqueResource[];
  used: number;
  junk?: Uint8Array;
}

/** The resource with its payload as bytes. `label` names it in an error. */
export function toRecord(resource: Resource, order: ByteOrder, label = hexOf(resource.id)): OpaqueResource {
  if (resource.type === 'opaque') return resource;
  const { type, id, shortId, data, nanBits } = resource;
  const layout: Layout<unknown> | undefined = LAYOUTS[type];
  if (!layout) throw new RelicmeshError(TOTEM.BAD_DOCUMENT, `${label} is of the unknown type ${type}.`);
  const writer = new RecordWriter(order, TOTEM.BAD_DOCUMENT, { nanBits });
  try {
    layout.write(writer, data);
  } catch (error) {
    if (!(error instanceof RelicmeshError)) throw error;
    throw new RelicmeshError(TOTEM.BAD_DOCUMENT, `In the ${type} ${label}, ${error.message}`, error.diagnostic.place);
  }
  return { type: 'opaque', typeId: typeIdOf(resource), id, shortId, payload: writer.finish() };
}

const sizeOf = ({ payload }: OpaqueResource): number => RECORD_HEADER_SIZE + payload.length;

/** One chunk, or as many as the records need. Their order is kept, since the first of a name wins. */
function fillChunks(records: OpaqueResource[], chunkSize: number, junk: Uint8Array): FilledChunk[] {
  let chunk: FilledChunk = { records: [], used: CHUNK_HEADER_SIZE, junk };
  const chunks = [chunk];
  for (const record of records) {
    if (chunk.used + sizeOf(record) > chunkSize) {
      chunk = { records: [], used: CHUNK_HEADER_SIZE };
      chunks.push(chunk);
    }
    chunk.records.push(record);
    chunk.used += sizeOf(record);
  }
  return chunks;
}

/** Junk ends where the room ends, so that it stays in place when what is before it grows or shrinks. */
function pad(writer: ByteWriter, room: number, junk: Uint8Array = new Uint8Array()): void {
  writer.reserve(Math.max(0, room - junk.length));
  writer.bytes(junk.subarray(Math.max(0, junk.length - room)));
}

/** Writes an archive. One that was read and not changed gives the same bytes. */
export function writeDgc(document: DgcDocument, options: DocumentOptions = {}): Uint8Array {
  const { byteOrder, banner, missingPadding = 0 } = document;
  if (!banner.startsWith(MAGIC) || banner.length > BANNER_SIZE) {
    const message = `The banner must start with "${MAGIC}" and have at most ${BANNER_SIZE} characters.`;
    throw new RelicmeshError(TOTEM.BAD_DOCUMENT, message, { field: 'banner' });
  }
  const records = document.chunks.map(({ resources }) => resources.map((resource) => toRecord(resource, byteOrder)));
  const needed = maxOf(records, (group) => CHUNK_HEADER_SIZE + maxOf(group, sizeOf));
  const chunkSize = needed > document.chunkSize ? alignUp(needed, CHUNK_UNIT) : document.chunkSize;
  const chunks = records.flatMap((group, index) => fillChunks(group, chunkSize, document.chunks[index].junk));
  const size = HEADER_SIZE + chunks.length * chunkSize;
  checkSize(size, 'The archive', createContext(options).limits);

  const writer = new ByteWriter(byteOrder, size).ascii(banner).align(BANNER_SIZE).u32(chunkSize);
  pad(writer, HEADER_SIZE - writer.length, document.junk);
  for (const chunk of chunks) {
    writer.u32(chunk.records.length);
    for (const record of chunk.records) {
      writer.u32(sizeOf(record)).u32(record.typeId).u32(record.id).u32(record.shortId).bytes(record.payload);
    }
    pad(writer, Math.max(0, chunkSize - chunk.used - (chunk === chunks.at(-1) ? missingPadding : 0)), chunk.junk);
  }
  return writer.finish();
}
