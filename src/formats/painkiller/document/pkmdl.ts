import { bitsOf } from '../../../core/binary/bytes.js';
import { checked, type Layout, list, struct } from '../../../core/binary/layout.js';
import { u8, u16 } from '../../../core/binary/layout-values.js';
import type { RecordReader, RecordWriter } from '../../../core/binary/records.js';
import { sumOf } from '../../../core/collections.js';
import type { DocumentOptions } from '../../../core/context.js';
import { plural } from '../../../core/diagnostics.js';
import { PAINKILLER } from '../codes.js';
import {
  type Container,
  type ContentLayouts,
  type MeshBody,
  meshBodyFields,
  readContainer,
  writeContainer,
} from './container.js';
import { MATRIX, NAME, type StoredName } from './fields.js';
import { ONE_UV_SET } from './mesh.js';

/** A skinned model. Every known file holds one object. */
export type PkmdlDocument = Container<PkmdlModel>;

export interface PkmdlModel {
  kind: 'AnimatedMesh';
  /** 1 in every known file: the number of skeletons or of roots. */
  unknown: number;
  /** Depth first: a bone's parent is the nearest earlier one that is still owed children. */
  bones: PkmdlBone[];
  meshes: PkmdlMesh[];
}

export interface PkmdlBone {
  name: StoredName;
  /** The bind pose, relative to the parent: 16 floats in the order of a glTF node's. */
  matrix: Float32Array;
  childCount: number;
}

/** The vertices are in the model's space, in the bind pose. */
export interface PkmdlMesh extends MeshBody {
  name: StoredName;
  skin: PkmdlSkin;
}

/** The weights of all vertices, one vertex after another. */
export interface PkmdlSkin {
  /** For each vertex, how many of `bones` and `weights` are its own. */
  counts: Uint32Array;
  bones: Uint16Array;
  weights: Float32Array;
}

export const PKMDL_CLASS = 'AnimatedMesh';
export const MAX_CHILDREN = 0xff;
/** A bone and its weight. */
const WEIGHT_SIZE = 6;

function readSkin(reader: RecordReader): PkmdlSkin {
  const counts = new Uint32Array(reader.count(4, 'weighted vertices'));
  const bones: number[] = [];
  const weightBits: number[] = [];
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
