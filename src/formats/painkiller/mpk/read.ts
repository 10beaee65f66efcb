import { ByteReader } from '../../../core/byte-reader.js';
import { CORE } from '../../../core/codes.js';
import { plural, RelicmeshError, type Reporter } from '../../../core/diagnostics.js';
import { checkSize, createContext, type DocumentOptions } from '../../../core/limits.js';
import { PAINKILLER } from '../codes.js';
import { BOX_FLOATS, MATRIX_FLOATS, readIndices, readList, readName, readUnused } from '../fields.js';
import { SLOT_FLOATS, type Slot } from '../mesh/slots.js';
import { readVertices, VERTEX_LAYOUTS } from '../mesh/vertices.js';
import {
  END_MAGIC,
  FOOTER_SIZE,
  MESH_MAGIC,
  type MpkDocument,
  type MpkMaterial,
  type MpkMesh,
  VARIANT_MESH_MAGIC,
} from './types.js';

const SMALLEST_MATERIAL = 84;

/** Where each mesh starts, and where the table itself does. */
function readOffsetTable(bytes: Uint8Array): { offsets: Uint32Array; tableStart: number } {
  const reader = new ByteReader(bytes);
  reader.field = 'footer';
  const footer = Math.max(0, bytes.length - FOOTER_SIZE);
  const [count, magic] = reader.seek(footer).u32s(2);
  if (magic !== END_MAGIC) reader.seek(footer + 4).fail(PAINKILLER.BAD_MAGIC, 'The file does not end in 0xDEADBEEF.');
  const tableStart = footer - count * 4;
  if (tableStart < 0) {
    reader.seek(footer).fail(CORE.COUNT_TOO_LARGE, `The file has no room for ${plural(count, 'mesh', 'meshes')}.`);
  }
  return { offsets: reader.seek(tableStart).u32s(count), tableStart };
}

/** A level has thousands, and `f32s` gives each a buffer of its own. Only a NaN needs that, to keep its bits. */
function readTransform(reader: ByteReader): Float32Array {
  const transform = new Float32Array(SLOT_FLOATS);
  for (let at = 0; at < SLOT_FLOATS; at++) transform[at] = reader.f32();
  return transform.includes(Number.NaN) ? reader.seek(reader.offset - SLOT_FLOATS * 4).f32s(SLOT_FLOATS) : transform;
}

function readMaterial(reader: ByteReader, report: Reporter): MpkMaterial {
  const slot = (): Slot => ({ name: readName(reader, report), transform: readTransform(reader) });
  const [firstIndex, triangleCount] = [reader.u16(), reader.u16()];
  return { firstIndex, triangleCount, color: slot(), lightmap: slot(), blend: slot(), mask: slot() };
}

function readTriangles(reader: ByteReader, vertexCount: number): Uint16Array {
  const indices = readIndices(reader);
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] < vertexCount) continue;
    reader.seek(reader.offset - (indices.length - at) * 2);
    reader.fail(PAINKILLER.INDEX_OUT_OF_RANGE, `Vertex ${indices[at]} is used, but the mesh has ${vertexCount}.`);
  }
  return indices;
}

/** Reads a u32 that must be one of two values, and tells whether it is the second. */
function readChoice(reader: ByteReader, first: number, second: number, refuse: (found: number) => never): boolean {
  const value = reader.u32();
  if (value === first || value === second) return value === second;
  reader.seek(reader.offset - 4);
  return refuse(value);
}

function readMesh(reader: ByteReader, field: string, report: Reporter): MpkMesh {
  reader.field = field;
  const isVariant = readChoice(reader, MESH_MAGIC, VARIANT_MESH_MAGIC, () =>
    reader.fail(PAINKILLER.BAD_MAGIC, 'The mesh does not start with 0xDEAFBABE.'),
  );
  const [name, matrix] = [readName(reader, report), reader.f32s(MATRIX_FLOATS)];
  const hasTwoSets = readChoice(reader, 1, 2, (found) =>
    reader.fail(PAINKILLER.BAD_FIELD, `The mesh has ${plural(found, 'UV set')}, not 1 or 2.`),
  );
  reader.field = `${field}.vertices`;
  const twoSetLayout = isVariant ? VERTEX_LAYOUTS.withTangents : VERTEX_LAYOUTS.twoUvSets;
  const vertices = readVertices(reader, hasTwoSets ? twoSetLayout : VERTEX_LAYOUTS.oneUvSet);
  const box = reader.f32s(BOX_FLOATS);
  reader.field = `${field}.indices`;
  const indices = readTriangles(reader, vertices.positions.length / 3);
  const variant = isVariant && { isVariant, ...(hasTwoSets && { unknown: reader.u32() }) };
  const materials = readList(reader, `${field}.materials`, SMALLEST_MATERIAL, () => readMaterial(reader, report));
  return { name, matrix, vertices, box, indices, materials, ...variant };
}

/**
 * Reads the geometry of a level.
 *
 * ```ts
 * const names = readMpk(bytes).meshes.map((mesh) => mesh.name);
 * ```
 */
export function readMpk(bytes: Uint8Array, options?: DocumentOptions): MpkDocument {
  const { limits, report } = createContext(options);
  checkSize(bytes.length, 'The file', limits);
  const { offsets, tableStart } = readOffsetTable(bytes);
  const reader = new ByteReader(bytes.subarray(0, tableStart));
  const meshes = Array.from(offsets, (offset, index): MpkMesh => {
    if (offset < reader.offset || offset > tableStart) {
      const message = `Mesh ${index} is said to start at byte ${offset}, but ${reader.offset} is the next free one.`;
      const place = { offset: tableStart + index * 4, field: `offsets[${index}]` };
      throw new RelicmeshError(CORE.OFFSET_OUT_OF_RANGE, message, place);
    }
    const unused = readUnused(reader, offset, report);
    return { ...readMesh(reader, `meshes[${index}]`, report), ...(unused && { unused }) };
  });
  reader.field = '';
  const unused = readUnused(reader, tableStart, report);
  return { meshes, ...(unused && { unused }) };
}
