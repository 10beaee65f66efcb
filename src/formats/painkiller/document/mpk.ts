import { adapted, checked, list, struct, varying, when } from '../../../core/binary/layout.js';
import { floats, indexList, u16, u32 } from '../../../core/binary/layout-values.js';
import type { RecordReader } from '../../../core/binary/records.js';
import { CORE } from '../../../core/codes.js';
import type { DocumentOptions } from '../../../core/context.js';
import { plural, RelicmeshError } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import { BOX, MATRIX, NAME, openReader, openWriter, readUnused, type StoredName } from './fields.js';
import { ONE_UV_SET, TWO_UV_SETS, type Vertices, WITH_TANGENTS } from './mesh.js';
import { SLOT_FLOATS, type Slot, type Slots } from './slots.js';

/** The geometry of a level. */
export interface MpkDocument {
  meshes: MpkMesh[];
  /** Bytes between the last mesh and the offset table. */
  unused?: Uint8Array;
}

export interface MpkMesh {
  /** Keywords in it, such as "trans" or "barrier", tell the game what the mesh is. */
  name: StoredName;
  /** 16 floats left over from the modelling tool. Never apply them: the positions are in world space already. */
  matrix: Float32Array;
  vertices: Vertices;
  /** The least x, y and z, then the greatest. */
  box: Float32Array;
  /** Clockwise triangles. */
  indices: Uint16Array;
  materials: MpkMaterial[];
  /** The mesh starts with 0xDEADBABE. With two UV sets it then has `vertices.tangents` and `unknown`. */
  isVariant?: boolean;
  unknown?: number;
  /** Bytes between the previous mesh and this one. */
  unused?: Uint8Array;
}

/** A run of triangles with its four textures. */
export interface MpkMaterial extends Slots {
  /** A place in `indices`: three times the triangles before the run. */
  firstIndex: number;
  triangleCount: number;
}

const MESH_MAGIC = 0xdeafbabe;
const VARIANT_MESH_MAGIC = 0xdeadbabe;
const END_MAGIC = 0xdeadbeef;

const SLOT = struct<Slot>({ name: NAME, transform: floats(SLOT_FLOATS) });
const MATERIAL = struct<MpkMaterial>({
  firstIndex: u16,
  triangleCount: u16,
  color: SLOT,
  lightmap: SLOT,
  blend: SLOT,
  mask: SLOT,
});

interface MeshStart {
  magic: number;
  uvSets: number;
  vertices: Vertices;
}

const hasTangents = ({ magic, uvSets }: MeshStart): boolean => magic === VARIANT_MESH_MAGIC && uvSets === 2;

function findStrayIndex(indices: Uint16Array, { vertices }: MeshStart): number {
  const count = vertices.positions.length / 3;
  for (let at = 0; at < indices.length; at++) if (indices[at] >= count) return at;
  return -1;
}

const TRIANGLES = checked(
  indexList,
  PAINKILLER.INDEX_OUT_OF_RANGE,
  (indices, mesh: MeshStart) => {
    const stray = indices[findStrayIndex(indices, mesh)];
    return stray === undefined ? undefined : `indices below ${mesh.vertices.positions.length / 3}, but one is ${stray}`;
  },
  (indices, mesh) => indexList.size + 2 * findStrayIndex(indices, mesh),
);

const MESH = adapted(
  struct({
    magic: checked(u32, PAINKILLER.BAD_MAGIC, (magic) =>
      magic === MESH_MAGIC || magic === VARIANT_MESH_MAGIC ? undefined : '0xDEAFBABE, with which a mesh starts',
    ),
    name: NAME,
    matrix: MATRIX,
    uvSets: checked(u32, PAINKILLER.BAD_FIELD, (count) =>
      count === 1 || count === 2 ? undefined : `1 or 2 UV sets, not ${count}`,
    ),
    vertices: varying((mesh: MeshStart) =>
      hasTangents(mesh) ? WITH_TANGENTS : mesh.uvSets === 2 ? TWO_UV_SETS : ONE_UV_SET,
    ),
    box: BOX,
    indices: TRIANGLES,
    unknown: when(hasTangents, u32),
    materials: list(MATERIAL),
  }),
  ({ magic, uvSets: _uvSets, unknown, ...mesh }): MpkMesh => ({
    ...mesh,
    ...(magic === VARIANT_MESH_MAGIC && { isVariant: true }),
    ...(unknown !== undefined && { unknown }),
  }),
  (mesh) => {
    const start = {
      ...mesh,
      magic: mesh.isVariant ? VARIANT_MESH_MAGIC : MESH_MAGIC,
      uvSets: mesh.vertices?.lightmapUvs ? 2 : 1,
    };
    return { ...start, unknown: hasTangents(start) ? (mesh.unknown ?? 0) : undefined };
  },
);

const FOOTER = struct({ count: u32, magic: u32 });

/** Where each mesh starts, and where the table itself does. */
function readOffsetTable(reader: RecordReader): { offsets: Uint32Array; tableStart: number } {
  const footer = Math.max(0, reader.bytes.length - FOOTER.size);
  const { count, magic } = FOOTER.read(reader.seek(footer));
  if (magic !== END_MAGIC) reader.seek(footer + 4).fail(PAINKILLER.BAD_MAGIC, 'The file does not end in 0xDEADBEEF.');
  const tableStart = footer - count * 4;
  if (tableStart < 0) {
    reader.seek(footer).fail(CORE.COUNT_TOO_LARGE, `The file has no room for ${plural(count, 'mesh', 'meshes')}.`);
  }
  const offsets = reader.seek(tableStart).field('offsets', () => reader.u32s(count));
  return { offsets, tableStart };
}

/**
 * Reads the geometry of a level.
 *
 * ```ts
 * const names = readMpk(bytes).meshes.map((mesh) => mesh.name);
 * ```
 */
export function readMpk(bytes: Uint8Array, options?: DocumentOptions): MpkDocument {
  const file = openReader(bytes, options);
  const { offsets, tableStart } = file.seek(bytes.length).field('footer', readOffsetTable);
  const reader = file.part(0, tableStart);
  const meshes = Array.from(offsets, (offset, index): MpkMesh => {
    if (offset < reader.offset || offset > tableStart) {
      const message = `Mesh ${index} is said to start at byte ${offset}, but ${reader.offset} is the next free one.`;
      const place = { offset: tableStart + index * 4, field: `offsets[${index}]` };
      throw new RelicmeshError(CORE.OFFSET_OUT_OF_RANGE, message, place);
    }
    return reader.fieldAt(['meshes', index], () => {
      const before = readUnused(reader, offset);
      return { ...MESH.read(reader), ...before };
    });
  });
  return { meshes, ...readUnused(reader) };
}

/** Writes the geometry of a level. An unedited document gives the bytes that it was read from. */
export function writeMpk({ meshes, unused }: MpkDocument, options?: DocumentOptions): Uint8Array {
  const writer = openWriter(options);
  const offsets = Uint32Array.from(meshes, (mesh, index) => {
    if (mesh.unused) writer.bytes(mesh.unused);
    const offset = writer.length;
    writer.field(`meshes[${index}]`, MESH.write, mesh);
    return offset;
  });
  if (unused) writer.bytes(unused);
  return writer.array(offsets).u32(meshes.length).u32(END_MAGIC).finish();
}
