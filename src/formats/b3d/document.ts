// Blitz3D's .b3d: a tree of chunks. The layout is that of the engine's loader (blitz-research/blitz3d).
import { hasMagic } from '../../core/binary/bytes.js';
import {
  type Chunk,
  checked,
  chunk,
  type Fields,
  type Layout,
  repeated,
  struct,
  untilEnd,
  varying,
} from '../../core/binary/layout.js';
import { numberedColumns, rowsToEnd, triangleList } from '../../core/binary/layout-lists.js';
import { columns, f32, fixedText, i32, terminatedText, vec2, vec3, vec4 } from '../../core/binary/layout-values.js';
import { RecordReader, RecordWriter } from '../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../core/context.js';
import { checkSize } from '../../core/limits.js';
import type { Vec2, Vec3, Vec4 } from '../../core/math/vector.js';
import { B3D } from './codes.js';

export const MAGIC = 'BB3D';
export const MOST_LAYERS = 8;
export const VERTEX_FLAGS = { normals: 1, colors: 2 };
export const KEY_FLAGS = { positions: 1, scales: 2, rotations: 4 };

/** Text has one character for each byte. Axes are left-handed, and the number -1 names nothing. */
export interface B3dDocument {
  version: number;
  chunks: B3dChunk[];
  /** Bytes within the outermost chunk that are too few for another. */
  rest?: Uint8Array;
  /** Bytes after the outermost chunk. */
  trailing?: Uint8Array;
  /** The bits of each NaN among the plain numbers, in file order. */
  nanBits?: number[];
}

export type B3dChunk = Chunk<{ TEXS: B3dTexture[]; BRUS: B3dBrushes; NODE: B3dNode }, string>;
export type B3dNodeChunk = Chunk<NodeContents, string>;
export type B3dMeshChunk = Chunk<{ VRTS: B3dVertices; TRIS: B3dTriangles }, string>;

interface NodeContents {
  NODE: B3dNode;
  MESH: B3dMesh;
  BONE: B3dBone;
  KEYS: B3dKeys;
  ANIM: B3dAnimation;
  SEQS: B3dSequence;
}

export interface B3dTexture {
  file: string;
  flags: number;
  blend: number;
  position: Vec2;
  scale: Vec2;
  /** In radians. */
  rotation: number;
}

export interface B3dBrushes {
  layerCount: number;
  brushes: B3dBrush[];
}

export interface B3dBrush {
  name: string;
  color: Vec4;
  shininess: number;
  blend: number;
  fx: number;
  /** `layerCount` numbers of textures, counted through all TEXS chunks. */
  textures: number[];
}

export interface B3dNode {
  name: string;
  position: Vec3;
  scale: Vec3;
  /** w, x, y, z: the conjugate of the usual quaternion. */
  rotation: Vec4;
  chunks: B3dNodeChunk[];
}

export interface B3dMesh {
  brush: number;
  chunks: B3dMeshChunk[];
}

export interface B3dVertices {
  /** 1 for normals, 2 for colours. */
  flags: number;
  uvSets: number;
  /** Numbers in one set, for one vertex. */
  uvSize: number;
  /** An array that the fields above rule out is empty. `uvs` has each vertex's sets together. */
  vertices: Record<'positions' | 'normals' | 'colors' | 'uvs', Float32Array>;
}

export interface B3dTriangles {
  brush: number;
  indices: Uint32Array;
}

/** The vertices are those of the nearest MESH above. */
export interface B3dBone {
  vertices: Int32Array;
  weights: Float32Array;
}

export interface B3dKeys {
  /** 1 for positions, 2 for scales, 4 for rotations. The other arrays are empty. */
  flags: number;
  keys: { frames: Int32Array } & Record<keyof typeof KEY_FLAGS, Float32Array>;
}

export interface B3dAnimation {
  flags: number;
  frames: number;
  framesPerSecond: number;
}

/** A named range of frames: an extension, which the engines skip. */
export interface B3dSequence {
  name: string;
  first: number;
  last: number;
  flags: number;
}

const FRAMING = { tag: fixedText(4), sizeCountsHeader: false };

const upTo = (most: number): Layout<number> =>
  checked(i32, B3D.BAD_FILE, (value) => (value >= 0 && value <= most ? undefined : `from 0 to ${most}`));

const TEXTURE = struct<B3dTexture>({
  file: terminatedText,
  flags: i32,
  blend: i32,
  position: vec2,
  scale: vec2,
  rotation: f32,
});

const BRUSHES = struct<B3dBrushes>({
  layerCount: upTo(MOST_LAYERS),
  brushes: varying(({ layerCount }: B3dBrushes) =>
    untilEnd(
      struct<B3dBrush>({
        name: terminatedText,
        color: vec4,
        shininess: f32,
        blend: i32,
        fx: i32,
        textures: repeated(i32, layerCount),
      }),
    ),
  ),
});

const VERTICES = struct<B3dVertices>({
  flags: i32,
  uvSets: upTo(8),
  uvSize: upTo(4),
  vertices: varying(({ flags, uvSets, uvSize }: B3dVertices) => {
    const normals = flags & VERTEX_FLAGS.normals ? 3 : 0;
    const colors = flags & VERTEX_FLAGS.colors ? 4 : 0;
    return columns({ positions: 3, normals, colors, uvs: uvSets * uvSize }, rowsToEnd);
  }),
});

/** By the flags' low three bits. Some exporters write a chunk for every key. */
const KEY_ROWS = Array.from({ length: 8 }, (_, flags) => {
  const width = (kind: keyof typeof KEY_FLAGS, size: number): number => (flags & KEY_FLAGS[kind] ? size : 0);
  return numberedColumns(
    'frames',
    { positions: width('positions', 3), scales: width('scales', 3), rotations: width('rotations', 4) },
    rowsToEnd,
  );
});

const MESH_CONTENTS = { VRTS: VERTICES, TRIS: struct<B3dTriangles>({ brush: i32, indices: triangleList(rowsToEnd) }) };

const NODE: Layout<B3dNode> = struct<B3dNode>({
  name: terminatedText,
  position: vec3,
  scale: vec3,
  rotation: vec4,
  chunks: untilEnd(chunk<string, NodeContents>(FRAMING, () => NODE_CONTENTS)),
});

const NODE_CONTENTS: Fields<NodeContents> = {
  NODE,
  MESH: struct<B3dMesh>({ brush: i32, chunks: untilEnd(chunk(FRAMING, () => MESH_CONTENTS)) }),
  BONE: numberedColumns('vertices', { weights: 1 }, rowsToEnd),
  KEYS: struct<B3dKeys>({ flags: i32, keys: varying(({ flags }: B3dKeys) => KEY_ROWS[flags & 7]) }),
  ANIM: struct<B3dAnimation>({ flags: i32, frames: i32, framesPerSecond: f32 }),
  SEQS: struct<B3dSequence>({ name: terminatedText, first: i32, last: i32, flags: i32 }),
};

const FILE_CONTENTS = { TEXS: untilEnd(TEXTURE), BRUS: BRUSHES, NODE };

// The hundreds are the major version, which alone would change the layout.
const BODY = struct<Pick<B3dDocument, 'version' | 'chunks'>>({
  version: upTo(99),
  chunks: untilEnd(chunk(FRAMING, () => FILE_CONTENTS)),
});

/** Reads a .b3d file. `writeB3d` gives the same bytes back. */
export function readB3d(bytes: Uint8Array, options: DocumentOptions = {}): B3dDocument {
  const reader = new RecordReader(bytes, 'little', createContext(options));
  checkSize(bytes.length, 'The file', reader.context.limits);
  if (!hasMagic(bytes, MAGIC)) reader.fail(B3D.BAD_FILE, `The file does not start with "${MAGIC}".`);
  reader.field('tag', FRAMING.tag.read);
  const body = reader.part(reader.skip(reader.field('size', () => reader.u32())), reader.offset);
  const document: B3dDocument = BODY.read(body);
  if (body.remaining > 0) document.rest = body.field('rest', () => body.copy(body.remaining));
  if (reader.remaining > 0) document.trailing = reader.field('trailing', () => reader.copy(reader.remaining));
  if (reader.nanBits.length > 0) document.nanBits = reader.nanBits;
  return document;
}

export function writeB3d(document: B3dDocument, { report }: DocumentOptions = {}): Uint8Array {
  const { rest = new Uint8Array(), trailing = new Uint8Array(), nanBits } = document;
  const writer = new RecordWriter('little', B3D.BAD_DOCUMENT, { report, nanBits });
  const sizeAt = writer.ascii(MAGIC).reserve(4);
  BODY.write(writer, document);
  writer.bytes(rest).patchU32(sizeAt, writer.length - sizeAt - 4);
  return writer.bytes(trailing).finish();
}
