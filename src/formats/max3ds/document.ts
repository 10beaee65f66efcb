// 3D Studio's .3ds: a tree of chunks. A chunk's number means the same wherever it stands.
import { hasMagic } from '../../core/binary/bytes.js';
import {
  adapted,
  type Chunk,
  chunk,
  type Fields,
  type Layout,
  list,
  repeated,
  struct,
  untilEnd,
  varying,
} from '../../core/binary/layout.js';
import { numberList } from '../../core/binary/layout-lists.js';
import { bytes, f32, i16, i32, terminatedText, u8, u16, u32, vec3, vec4 } from '../../core/binary/layout-values.js';
import { RecordReader } from '../../core/binary/records.js';
import { createContext, type DocumentOptions } from '../../core/context.js';
import { checkSize } from '../../core/limits.js';
import type { Vec3, Vec4 } from '../../core/math/vector.js';
import { MAX3DS } from './codes.js';

/** Text has one character for each byte. Axes are right-handed, with Z up. */
export interface Max3dsDocument {
  chunks: Max3dsChunk[];
}

/** The tag of a chunk that is not known is its number, such as "0x4165". */
export type Max3dsChunk = Chunk<Contents, string>;

export interface Key<Value> {
  frame: number;
  /** Its low five bits say which of tension, continuity, bias, ease to and ease from stand in `spline`. */
  mask: number;
  spline: number[];
  value: Value;
}

export interface Track<Value> {
  flags: number;
  unused: Uint8Array;
  keys: Key<Value>[];
}

export interface Contents {
  version: number;
  color: Vec3;
  colorBytes: Vec3;
  gammaColorBytes: Vec3;
  gammaColor: Vec3;
  percent: number;
  share: number;

  editor: Max3dsChunk[];
  object: { name: string; chunks: Max3dsChunk[] };
  mesh: Max3dsChunk[];
  /** In world space. */
  vertices: Float32Array;
  /** Three corners and the edges' flags for each face. */
  faces: { corners: Uint16Array; chunks: Max3dsChunk[] };
  faceMaterial: { name: string; faces: Uint16Array };
  uvs: Float32Array;
  smoothing: Uint32Array;
  /** Three axes and the origin. */
  matrix: Vec3[];
  light: { position: Vec3; chunks: Max3dsChunk[] };
  /** The angles are of the whole cone, in degrees. */
  spot: { target: Vec3; hotspot: number; falloff: number };
  lightOff: object;
  /** `roll` is in degrees and `lens` in millimetres. */
  camera: { position: Vec3; target: Vec3; roll: number; lens: number };

  material: Max3dsChunk[];
  materialName: string;
  diffuse: Max3dsChunk[];
  specular: Max3dsChunk[];
  shininess: Max3dsChunk[];
  shineStrength: Max3dsChunk[];
  transparency: Max3dsChunk[];
  selfIllumination: Max3dsChunk[];
  twoSided: object;
  additive: object;
  diffuseMap: Max3dsChunk[];
  specularMap: Max3dsChunk[];
  opacityMap: Max3dsChunk[];
  reflectionMap: Max3dsChunk[];
  bumpMap: Max3dsChunk[];
  secondMap: Max3dsChunk[];
  shininessMap: Max3dsChunk[];
  selfIlluminationMap: Max3dsChunk[];
  diffuseMask: Max3dsChunk[];
  secondMask: Max3dsChunk[];
  opacityMask: Max3dsChunk[];
  bumpMask: Max3dsChunk[];
  shininessMask: Max3dsChunk[];
  specularMask: Max3dsChunk[];
  selfIlluminationMask: Max3dsChunk[];
  reflectionMask: Max3dsChunk[];
  mapFile: string;
  mapTiling: number;
  mapScaleU: number;
  mapScaleV: number;
  mapOffsetU: number;
  mapOffsetV: number;
  mapDegrees: number;

  keyframer: Max3dsChunk[];
  timeline: { revision: number; name: string; length: number };
  ambientNode: Max3dsChunk[];
  objectNode: Max3dsChunk[];
  cameraNode: Max3dsChunk[];
  cameraTargetNode: Max3dsChunk[];
  lightNode: Max3dsChunk[];
  spotTargetNode: Max3dsChunk[];
  spotNode: Max3dsChunk[];
  nodeId: number;
  nodeHeader: { name: string; flags: number; moreFlags: number; parent: number };
  instanceName: string;
  pivot: Vec3;
  positionTrack: Track<Vec3>;
  /** Radians and an axis: each key turns on from the one before. */
  rotationTrack: Track<Vec4>;
  scaleTrack: Track<Vec3>;
  fovTrack: Track<number>;
  rollTrack: Track<number>;
  colorTrack: Track<Vec3>;
  morphTrack: Track<string>;
  hideTrack: Track<object>;
}

export const SPLINE_BITS = [1, 2, 4, 8, 16];
const SPLINES = Array.from({ length: 32 }, (_, mask) => repeated(f32, SPLINE_BITS.filter((bit) => mask & bit).length));

function track<Value>(value: Layout<Value>): Layout<Track<Value>> {
  const spline = varying(({ mask }: Key<Value>) => SPLINES[mask & 31]);
  return struct<Track<Value>>({
    flags: u16,
    unused: bytes(8),
    keys: list(struct<Key<Value>>({ frame: i32, mask: u16, spline, value })),
  });
}

const TAG = adapted(
  u16,
  (id): string => TAGS.get(id) ?? `0x${id.toString(16).padStart(4, '0')}`,
  (tag): number => KINDS[tag as keyof Contents]?.[0] ?? Number(tag),
);
const CHUNK: Layout<Max3dsChunk> = chunk<string, Contents>({ tag: TAG, sizeCountsHeader: true }, () => CONTENTS);

/** Passes over the headers of size 0 with which some exporters end a list, and says whether a chunk follows. */
function hasChunk(reader: RecordReader): boolean {
  const ahead = reader.part(reader.offset);
  while (ahead.remaining >= CHUNK.size) {
    ahead.u16();
    if (ahead.u32() !== 0) return true;
  }
  reader.seek(ahead.offset);
  return false;
}

/** The chunks that start before `end`. */
function readChunks(reader: RecordReader, end = Number.POSITIVE_INFINITY): Max3dsChunk[] {
  const chunks: Max3dsChunk[] = [];
  while (reader.offset + CHUNK.size <= end && hasChunk(reader)) chunks.push(reader.field(chunks.length, CHUNK.read));
  return chunks;
}

const CHUNKS: Layout<Max3dsChunk[]> = { ...untilEnd(CHUNK), read: (reader) => readChunks(reader) };

/** Exporters are careless with the sizes of small settings, so one that does not fit ends its list and spoils no more. */
const SETTINGS: Layout<Max3dsChunk[]> = {
  ...CHUNKS,
  read(reader): Max3dsChunk[] {
    const chunks: Max3dsChunk[] = [];
    while (hasChunk(reader)) {
      const next = reader.attempt(() => reader.field(chunks.length, CHUNK.read));
      if (!next) {
        reader.context.report.add(MAX3DS.CHUNK_SKIPPED, `${reader.remaining} bytes are no chunks.`, {
          place: reader.place,
        });
        break;
      }
      chunks.push(next);
    }
    return chunks;
  },
};

const FLAG = struct<object>({});
const BYTE_COLOR = repeated<number, Vec3>(u8, 3);

const KINDS: { [Tag in keyof Contents]: [id: number, layout: Layout<Contents[Tag]>] } = {
  version: [0x0002, u16],
  color: [0x0010, vec3],
  colorBytes: [0x0011, BYTE_COLOR],
  gammaColorBytes: [0x0012, BYTE_COLOR],
  gammaColor: [0x0013, vec3],
  percent: [0x0030, i16],
  share: [0x0031, f32],

  editor: [0x3d3d, CHUNKS],
  object: [0x4000, struct({ name: terminatedText, chunks: CHUNKS })],
  mesh: [0x4100, CHUNKS],
  vertices: [0x4110, numberList('f32s', 3, u16)],
  faces: [0x4120, struct({ corners: numberList('u16s', 4, u16), chunks: SETTINGS })],
  faceMaterial: [0x4130, struct({ name: terminatedText, faces: numberList('u16s', 1, u16) })],
  uvs: [0x4140, numberList('f32s', 2, u16)],
  smoothing: [0x4150, numberList('u32s', 1, 'to the end')],
  matrix: [0x4160, repeated(vec3, 4)],
  light: [0x4600, struct({ position: vec3, chunks: SETTINGS })],
  spot: [0x4610, struct({ target: vec3, hotspot: f32, falloff: f32 })],
  lightOff: [0x4620, FLAG],
  camera: [0x4700, struct({ position: vec3, target: vec3, roll: f32, lens: f32 })],

  material: [0xafff, SETTINGS],
  materialName: [0xa000, terminatedText],
  diffuse: [0xa020, SETTINGS],
  specular: [0xa030, SETTINGS],
  shininess: [0xa040, SETTINGS],
  shineStrength: [0xa041, SETTINGS],
  transparency: [0xa050, SETTINGS],
  selfIllumination: [0xa084, SETTINGS],
  twoSided: [0xa081, FLAG],
  additive: [0xa083, FLAG],
  diffuseMap: [0xa200, SETTINGS],
  specularMap: [0xa204, SETTINGS],
  opacityMap: [0xa210, SETTINGS],
  reflectionMap: [0xa220, SETTINGS],
  bumpMap: [0xa230, SETTINGS],
  secondMap: [0xa33a, SETTINGS],
  shininessMap: [0xa33c, SETTINGS],
  selfIlluminationMap: [0xa33d, SETTINGS],
  diffuseMask: [0xa33e, SETTINGS],
  secondMask: [0xa340, SETTINGS],
  opacityMask: [0xa342, SETTINGS],
  bumpMask: [0xa344, SETTINGS],
  shininessMask: [0xa346, SETTINGS],
  specularMask: [0xa348, SETTINGS],
  selfIlluminationMask: [0xa34a, SETTINGS],
  reflectionMask: [0xa34c, SETTINGS],
  mapFile: [0xa300, terminatedText],
  mapTiling: [0xa351, u16],
  mapScaleU: [0xa354, f32],
  mapScaleV: [0xa356, f32],
  mapOffsetU: [0xa358, f32],
  mapOffsetV: [0xa35a, f32],
  mapDegrees: [0xa35c, f32],

  keyframer: [0xb000, CHUNKS],
  timeline: [0xb00a, struct({ revision: u16, name: terminatedText, length: u32 })],
  ambientNode: [0xb001, SETTINGS],
  objectNode: [0xb002, SETTINGS],
  cameraNode: [0xb003, SETTINGS],
  cameraTargetNode: [0xb004, SETTINGS],
  lightNode: [0xb005, SETTINGS],
  spotTargetNode: [0xb006, SETTINGS],
  spotNode: [0xb007, SETTINGS],
  nodeId: [0xb030, u16],
  nodeHeader: [0xb010, struct({ name: terminatedText, flags: u16, moreFlags: u16, parent: u16 })],
  instanceName: [0xb011, terminatedText],
  pivot: [0xb013, vec3],
  positionTrack: [0xb020, track(vec3)],
  rotationTrack: [0xb021, track(vec4)],
  scaleTrack: [0xb022, track(vec3)],
  fovTrack: [0xb023, track(f32)],
  rollTrack: [0xb024, track(f32)],
  colorTrack: [0xb025, track(vec3)],
  morphTrack: [0xb026, track(terminatedText)],
  hideTrack: [0xb029, track(FLAG)],
};

const TAGS = new Map(Object.entries(KINDS).map(([tag, [id]]) => [id, tag]));
const CONTENTS = Object.fromEntries(
  Object.entries(KINDS).map(([tag, [, layout]]) => [tag, layout]),
) as Fields<Contents>;

export function read3ds(file: Uint8Array, options: DocumentOptions = {}): Max3dsDocument {
  const reader = new RecordReader(file, 'little', createContext(options));
  checkSize(file.length, 'The file', reader.context.limits);
  if (!hasMagic(file, 'MM')) reader.fail(MAX3DS.BAD_FILE, 'The file does not start with the chunk 0x4d4d.');
  reader.field('tag', u16.read);
  const size = reader.field('size', u32.read);
  // Some exporters count the outermost header twice, or not at all. A file that lacks more than that is cut short.
  const isWhole = Math.abs(size - file.length) <= CHUNK.size;
  const end = isWhole ? file.length : size;
  reader.part(reader.offset).skip(end - CHUNK.size);
  const body = reader.part(reader.offset, end + CHUNK.size);
  return { chunks: body.field('chunks', () => readChunks(body, end)) };
}
