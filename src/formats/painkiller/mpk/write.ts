import { ByteWriter } from '../../../core/byte-writer.js';
import type { Reporter } from '../../../core/diagnostics.js';
import { createContext, type DocumentOptions } from '../../../core/limits.js';
import { atMost, BOX_FLOATS, MATRIX_FLOATS, MAX_U16, sized, writeIndices, writeName } from '../fields.js';
import { SLOT_FLOATS, SLOT_NAMES } from '../mesh/slots.js';
import { VERTEX_LAYOUTS, writeVertices } from '../mesh/vertices.js';
import {
  END_MAGIC,
  MESH_MAGIC,
  type MpkDocument,
  type MpkMaterial,
  type MpkMesh,
  VARIANT_MESH_MAGIC,
} from './types.js';

function writeMaterial(writer: ByteWriter, material: MpkMaterial, field: string, report: Reporter): void {
  writer.u16(atMost(material.firstIndex, MAX_U16, `${field}.firstIndex`));
  writer.u16(atMost(material.triangleCount, MAX_U16, `${field}.triangleCount`));
  for (const slot of SLOT_NAMES) {
    writeName(writer, material[slot].name, report);
    writer.array(sized(material[slot].transform, SLOT_FLOATS, `${field}.${slot}.transform`));
  }
}

function writeMesh(writer: ByteWriter, mesh: MpkMesh, field: string, report: Reporter): void {
  const { isVariant, vertices } = mesh;
  const hasTwoSets = vertices.lightmapUvs !== undefined;
  const twoSetLayout = isVariant ? VERTEX_LAYOUTS.withTangents : VERTEX_LAYOUTS.twoUvSets;
  writer.u32(isVariant ? VARIANT_MESH_MAGIC : MESH_MAGIC);
  writeName(writer, mesh.name, report);
  writer.array(sized(mesh.matrix, MATRIX_FLOATS, `${field}.matrix`)).u32(hasTwoSets ? 2 : 1);
  writeVertices(writer, vertices, hasTwoSets ? twoSetLayout : VERTEX_LAYOUTS.oneUvSet, `${field}.vertices`);
  writer.array(sized(mesh.box, BOX_FLOATS, `${field}.box`));
  writeIndices(writer, mesh.indices);
  if (isVariant && hasTwoSets) writer.u32(mesh.unknown ?? 0);
  writer.u32(mesh.materials.length);
  for (const [index, material] of mesh.materials.entries()) {
    writeMaterial(writer, material, `${field}.materials[${index}]`, report);
  }
}

/** Writes the geometry of a level. An unedited document gives the bytes that it was read from. */
export function writeMpk({ meshes, unused }: MpkDocument, options?: DocumentOptions): Uint8Array {
  const { report } = createContext(options);
  const writer = new ByteWriter();
  const offsets = Uint32Array.from(meshes, (mesh, index) => {
    if (mesh.unused) writer.bytes(mesh.unused);
    const offset = writer.length;
    writeMesh(writer, mesh, `meshes[${index}]`, report);
    return offset;
  });
  if (unused) writer.bytes(unused);
  return writer.array(offsets).u32(meshes.length).u32(END_MAGIC).finish();
}
