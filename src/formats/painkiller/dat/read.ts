import type { ByteReader } from '../../../core/byte-reader.js';
import type { Reporter } from '../../../core/diagnostics.js';
import type { DocumentOptions } from '../../../core/limits.js';
import { readContainer, readMeshBody } from '../container/read.js';
import { BOX_FLOATS, MATRIX_FLOATS, readIndices, readVectors } from '../fields.js';
import { type DatContent, type DatDocument, MESH_FLAG } from './types.js';

function readWorldMesh(reader: ByteReader, report: Reporter): DatContent {
  const [flags, box, matrix] = [reader.u32(), reader.f32s(BOX_FLOATS), reader.f32s(MATRIX_FLOATS)];
  return { kind: 'WorldMesh', flags, box, matrix, ...readMeshBody(reader, !(flags & MESH_FLAG.oneUvSet), report) };
}

function readZone(reader: ByteReader): DatContent {
  return { kind: 'Zone', box: reader.f32s(BOX_FLOATS) };
}

function readPortal(reader: ByteReader): DatContent {
  return { kind: 'Portal', box: reader.f32s(BOX_FLOATS), positions: readVectors(reader, 3, 'corners') };
}

function readAntiPortal(reader: ByteReader): DatContent {
  return { kind: 'AntiPortal', positions: readVectors(reader, 3, 'vertices'), indices: readIndices(reader) };
}

const READERS = new Map([
  ['WorldMesh', readWorldMesh],
  ['Zone', readZone],
  ['Portal', readPortal],
  ['AntiPortal', readAntiPortal],
]);

/** Reads the static meshes of an item or a level. */
export function readDat(bytes: Uint8Array, options?: DocumentOptions): DatDocument {
  return readContainer(bytes, READERS, options);
}
