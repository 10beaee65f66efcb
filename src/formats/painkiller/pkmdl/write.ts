import type { ByteWriter } from '../../../core/byte-writer.js';
import { bitsOf } from '../../../core/bytes.js';
import { sumOf } from '../../../core/collections.js';
import type { Reporter } from '../../../core/diagnostics.js';
import type { DocumentOptions } from '../../../core/limits.js';
import { writeContainer, writeMeshBody } from '../container/write.js';
import { atMost, badDocument, MATRIX_FLOATS, sized, writeName } from '../fields.js';

import { MAX_CHILDREN, type PkmdlDocument, type PkmdlModel, type PkmdlSkin } from './types.js';

function writeSkin(writer: ByteWriter, skin: PkmdlSkin, field: string): void {
  const total = sumOf(skin.counts, (count) => count);
  const bones = sized(skin.bones, total, `${field}.bones`);
  const weightBits = bitsOf(sized(skin.weights, total, `${field}.weights`));
  writer.u32(skin.counts.length);
  let at = 0;
  for (const count of skin.counts) {
    writer.u32(count);
    for (const end = at + count; at < end; at++) writer.u16(bones[at]).u32(weightBits[at]);
  }
}

function writeModel(writer: ByteWriter, { unknown, bones, meshes }: PkmdlModel, field: string, report: Reporter): void {
  writer.u16(unknown).u32(bones.length);
  bones.forEach(({ name, matrix, childCount }, index) => {
    writeName(writer, name, report);
    writer.array(sized(matrix, MATRIX_FLOATS, `${field}.bones[${index}].matrix`));
    writer.u8(atMost(childCount, MAX_CHILDREN, `${field}.bones[${index}].childCount`));
  });
  writer.u32(meshes.length);
  meshes.forEach((mesh, index) => {
    const meshField = `${field}.meshes[${index}]`;
    if (mesh.vertices.lightmapUvs) throw badDocument(`${meshField}.vertices`, 'has two UV sets; a model takes one');
    writeName(writer, mesh.name, report);
    writeMeshBody(writer, mesh, meshField, report);
    writeSkin(writer, mesh.skin, `${meshField}.skin`);
  });
}

/** Writes a skinned model. An unedited document gives the bytes that it was read from. */
export function writePkmdl(document: PkmdlDocument, options?: DocumentOptions): Uint8Array {
  return writeContainer(document, writeModel, options);
}
