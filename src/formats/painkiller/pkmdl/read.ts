import type { ByteReader } from '../../../core/byte-reader.js';
import type { Reporter } from '../../../core/diagnostics.js';
import type { DocumentOptions } from '../../../core/limits.js';
import { readContainer, readMeshBody } from '../container/read.js';
import { MATRIX_FLOATS, readList, readName } from '../fields.js';
import { PKMDL_CLASS, type PkmdlDocument, type PkmdlModel, type PkmdlSkin, WEIGHT_SIZE } from './types.js';

const SMALLEST_BONE = 69;
const SMALLEST_MESH = 44;

function readSkin(reader: ByteReader): PkmdlSkin {
  const counts = new Uint32Array(reader.count(4, 'weighted vertices'));
  const [bones, weightBits]: number[][] = [[], []];
  for (let vertex = 0; vertex < counts.length; vertex++) {
    counts[vertex] = reader.count(WEIGHT_SIZE, 'weights');
    for (let i = 0; i < counts[vertex]; i++) {
      bones.push(reader.u16());
      weightBits.push(reader.u32());
    }
  }
  return { counts, bones: new Uint16Array(bones), weights: new Float32Array(new Uint32Array(weightBits).buffer) };
}

function readModel(reader: ByteReader, report: Reporter): PkmdlModel {
  const { field } = reader;
  const unknown = reader.u16();
  const bones = readList(reader, `${field}.bones`, SMALLEST_BONE, () => ({
    name: readName(reader, report),
    matrix: reader.f32s(MATRIX_FLOATS),
    childCount: reader.u8(),
  }));
  const meshes = readList(reader, `${field}.meshes`, SMALLEST_MESH, (index) => {
    const [name, body] = [readName(reader, report), readMeshBody(reader, false, report)];
    reader.field = `${field}.meshes[${index}].skin`;
    return { name, ...body, skin: readSkin(reader) };
  });
  return { kind: PKMDL_CLASS, unknown, bones, meshes };
}

/** Reads a skinned model. Its clips are files of their own: see `readAni`. */
export function readPkmdl(bytes: Uint8Array, options?: DocumentOptions): PkmdlDocument {
  return readContainer(bytes, new Map([[PKMDL_CLASS, readModel]]), options);
}
