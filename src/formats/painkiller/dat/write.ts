import type { ByteWriter } from '../../../core/byte-writer.js';
import type { Reporter } from '../../../core/diagnostics.js';
import type { DocumentOptions } from '../../../core/limits.js';
import { writeContainer, writeMeshBody } from '../container/write.js';
import { BOX_FLOATS, MATRIX_FLOATS, sized, writeIndices, writeVectors } from '../fields.js';
import { type DatContent, type DatDocument, MESH_FLAG } from './types.js';

/** The classes have their fields in one order, and each leaves some out. */
function writeContent(writer: ByteWriter, content: DatContent, field: string, report: Reporter): void {
  if (content.kind === 'WorldMesh') {
    const { flags, vertices } = content;
    writer.u32(vertices.lightmapUvs ? flags & ~MESH_FLAG.oneUvSet : flags | MESH_FLAG.oneUvSet);
  }
  if ('box' in content) writer.array(sized(content.box, BOX_FLOATS, `${field}.box`));
  if ('positions' in content) writeVectors(writer, content.positions, 3, `${field}.positions`);
  if (content.kind === 'AntiPortal') writeIndices(writer, content.indices);
  if (content.kind === 'WorldMesh') {
    writer.array(sized(content.matrix, MATRIX_FLOATS, `${field}.matrix`));
    writeMeshBody(writer, content, field, report);
  }
}

/** Writes static meshes. An unedited document gives the bytes that it was read from. */
export function writeDat(document: DatDocument, options?: DocumentOptions): Uint8Array {
  return writeContainer(document, writeContent, options);
}
