import { bitsOf } from '../../../core/bytes.js';
import { sumOf } from '../../../core/collections.js';
import type { DocumentOptions } from '../../../core/context.js';
import { plural } from '../../../core/diagnostics.js';
import type { Layout } from '../../../core/layout.js';
import { checked, list, struct } from '../../../core/layout.js';
import { u8, u16 } from '../../../core/layout-values.js';
import type { RecordReader, RecordWriter } from '../../../core/records.js';
import { PAINKILLER } from '../codes.js';
import type { ContentLayouts } from '../container/read.js';
import { meshBodyFields, readContainer, writeContainer } from '../container/read.js';
import { MATRIX, NAME } from '../fields.js';
import { ONE_UV_SET } from '../mesh/vertices.js';
import { PKMDL_CLASS, type PkmdlDocument, type PkmdlModel, type PkmdlSkin, WEIGHT_SIZE } from './types.js';

function readSkin(reader: RecordReader): PkmdlSkin {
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

function writeSkin(writer: RecordWriter, { counts, bones, weights }: PkmdlSkin): void {
  const total = sumOf(counts, (count) => count);
  if (bones.length !== total || weights.length !== total)
    writer.refuse(`${plural(total, 'bone')} and as many weights, as its counts say`);
  const weightBits = bitsOf(weights);
  writer.u32(counts.length);
  let at = 0;
  for (const count of counts) {
    writer.u32(count);
    for (const end = at + count; at < end; at++) writer.u16(bones[at]).u32(weightBits[at]);
  }
}

const SKIN: Layout<PkmdlSkin> = {
  size: 4,
  read: readSkin,
  write: writeSkin,
  blank: () => ({ counts: new Uint32Array(), bones: new Uint16Array(), weights: new Float32Array() }),
};

const VERTICES = checked(
  ONE_UV_SET,
  PAINKILLER.BAD_FIELD,
  ({ lightmapUvs }) => lightmapUvs && 'vertices with one UV set',
);

const CLASSES: ContentLayouts<PkmdlModel> = {
  [PKMDL_CLASS]: struct({
    unknown: u16,
    bones: list(struct({ name: NAME, matrix: MATRIX, childCount: u8 })),
    meshes: list(struct({ name: NAME, ...meshBodyFields(VERTICES), skin: SKIN })),
  }),
};

/** Reads a skinned model. Its clips are files of their own: see `readAni`. */
export function readPkmdl(bytes: Uint8Array, options?: DocumentOptions): PkmdlDocument {
  return readContainer(bytes, CLASSES, options);
}

/** Writes a skinned model. An unedited document gives the bytes that it was read from. */
export function writePkmdl(document: PkmdlDocument, options?: DocumentOptions): Uint8Array {
  return writeContainer(document, CLASSES, options);
}
