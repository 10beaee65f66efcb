// Quake II's .md2: one mesh, stored whole for every frame.
import { hasMagic } from '../../core/binary/bytes.js';
import { checked, type Layout, readAt, repeated, struct, type ValueOf } from '../../core/binary/layout.js';
import { numberList } from '../../core/binary/layout-lists.js';
import { bytes, fixedText, i32, u32, vec3 } from '../../core/binary/layout-values.js';
import { RecordReader } from '../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../core/context.js';
import { checkSize } from '../../core/limits.js';
import type { Vec3 } from '../../core/math/vector.js';
import { MD2 } from './codes.js';

const VERSION = 8;
const FRAME_HEAD_SIZE = 40;

/** Text has one character for each byte, and junk after its first NUL. Axes are right-handed, with Z up. */
export interface Md2Document {
  header: ValueOf<typeof HEADER>;
  skins: string[];
  /** In pixels of the header's skin. */
  uvs: Int16Array;
  /** For each triangle, three vertices and then three UVs. */
  triangles: Uint16Array;
  frames: Md2Frame[];
}

export interface Md2Frame {
  scale: Vec3;
  translation: Vec3;
  name: string;
  /** For each vertex, x, y, z and the number of a normal. */
  vertices: Uint8Array;
  padding: Uint8Array;
}

const HEADER = struct({
  magic: fixedText(4),
  version: checked(i32, MD2.BAD_FILE, (version) => (version === VERSION ? undefined : `${VERSION}`)),
  skinWidth: i32,
  skinHeight: i32,
  frameSize: u32,
  skinCount: u32,
  vertexCount: u32,
  uvCount: u32,
  triangleCount: u32,
  glWordCount: u32,
  frameCount: u32,
  skinsOffset: u32,
  uvsOffset: u32,
  trianglesOffset: u32,
  framesOffset: u32,
  glWordsOffset: u32,
  endOffset: u32,
});

/** The GL words are not read: they only repeat the triangles, as strips and fans. */
export function readMd2(file: Uint8Array, options: DocumentOptions = {}): Md2Document {
  const reader = new RecordReader(file, 'little', createContext(options));
  checkSize(file.length, 'The file', reader.context.limits);
  if (!hasMagic(file, 'IDP2')) reader.fail(MD2.BAD_FILE, 'The file does not start with "IDP2".');
  const header = reader.field('header', HEADER.read);
  const { frameSize, vertexCount, frameCount } = header;
  const padding = frameSize - FRAME_HEAD_SIZE - vertexCount * 4;
  if (padding < 0 && frameCount > 0)
    reader.fail(MD2.BAD_FILE, `A frame of ${frameSize} bytes cannot hold ${vertexCount} vertices.`);
  const frame = struct<Md2Frame>({
    scale: vec3,
    translation: vec3,
    name: fixedText(16),
    vertices: bytes(vertexCount * 4),
    padding: bytes(padding),
  });
  // The offset of an empty list may be anything.
  const section = <Value>(name: string, offset: number, layout: Layout<Value>): Value =>
    layout.size > 0 ? readAt(reader, offset, name, layout) : layout.blank();
  return {
    header,
    skins: section('skins', header.skinsOffset, repeated(fixedText(64), header.skinCount)),
    uvs: section('uvs', header.uvsOffset, numberList('i16s', 2, header.uvCount)),
    triangles: section('triangles', header.trianglesOffset, numberList('u16s', 6, header.triangleCount)),
    frames: section('frames', header.framesOffset, repeated(frame, frameCount)),
  };
}
