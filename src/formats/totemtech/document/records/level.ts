// The small things that a level is furnished with.

import type { ValueOf } from '../../../../core/binary/layout.js';
import { list, repeated, struct, varying } from '../../../../core/binary/layout.js';
import {
  byteList,
  bytes,
  f32,
  i32,
  mat4,
  u8,
  u16,
  u32,
  vec2,
  vec3,
  vec4,
} from '../../../../core/binary/layout-values.js';
import { EMBEDDED } from './node.js';
import { HEADER, id } from './shapes.js';

export type Billboard = ValueOf<typeof BILLBOARD>;
export const BILLBOARD = struct({
  header: HEADER,
  centers: list(vec3),
  unknownItems: byteList(4),
  /** Top left and bottom right, from the centre. */
  corners: list(vec3),
  /** Clockwise from the top left. */
  uvs: list(vec2),
  materialAnimations: list(id),
  /** 0 turns about Y, 1 faces the camera. */
  mode: u16,
});

export type Spline = ValueOf<typeof SPLINE>;
export const SPLINE = struct({
  header: HEADER,
  points: list(vec3),
  segments: list(
    struct({
      from: u32,
      to: u32,
      fromHandle: u32,
      toHandle: u32,
      unknown: u32,
      length: f32,
      steps: repeated(struct({ from: vec3, to: vec3, length: f32 }), 8),
    }),
  ),
  unknown: vec4,
  length: f32,
});

const UNKNOWN_BYTE = { unknownByte: u8, junk: bytes(3) };

export type DirectionalLight = ValueOf<typeof DIRECTIONAL_LIGHT>;
export const DIRECTIONAL_LIGHT = struct({
  header: HEADER,
  unknown: vec4,
  color: vec3,
  /** Towards the light, in world space. */
  direction: vec3,
  ambient: vec3,
  ...UNKNOWN_BYTE,
  unknownVector: vec3,
});

export type PointLight = ValueOf<typeof POINT_LIGHT>;
export const POINT_LIGHT = struct({ header: HEADER, color: vec3, ...UNKNOWN_BYTE, innerRange: f32, outerRange: f32 });

export type Fog = ValueOf<typeof FOG>;
export const FOG = struct({
  header: HEADER,
  color: vec3,
  ...UNKNOWN_BYTE,
  translation: vec3,
  scale: vec3,
  rotation: vec4,
  matrices: repeated(mat4, 2),
});

export type CollisionVolume = ValueOf<typeof COLLISION_VOLUME>;
export const COLLISION_VOLUME = struct({
  header: HEADER,
  /** Each places a cube of side 1 about the origin. */
  boxes: list(struct({ matrix: mat4, inverse: mat4 })),
  unknown: bytes(8),
  nodes: repeated(id, 10),
  unknownNumbers: repeated(f32, 10),
  unknownIds: list(id),
  bitmaps: list(id),
  volumeClass: id,
  unknownWord: u32,
});

export type SkyBox = ValueOf<typeof SKY_BOX>;
export const SKY_BOX = struct({
  size: f32,
  materials: repeated(id, 6),
  corners: repeated(vec3, 8),
  uvs: repeated(vec2, 4),
});

export type Camera = ValueOf<typeof CAMERA>;
export const CAMERA = struct({ header: HEADER, fieldOfView: f32, unknown: u32, target: id });

export type Prefabs = ValueOf<typeof PREFABS>;
export const PREFABS = struct({ nodes: list(EMBEDDED) });

export type MaterialLibrary = ValueOf<typeof MATERIAL_LIBRARY>;
export const MATERIAL_LIBRARY = struct({ materialAnimations: list(id) });

const GRID = struct({
  unknownStart: bytes(24),
  columns: u32,
  rows: u32,
  unknownEnd: bytes(8),
  cells: varying(({ columns, rows }: { columns: number; rows: number }) => repeated(i32, columns * rows)),
  unknownItems: byteList(20),
});

/** Only the sizes of its fields are known. */
export type World = ValueOf<typeof WORLD>;
export const WORLD = struct({
  unknown: u32,
  firstLists: repeated(list(id), 3),
  firstId: id,
  grids: repeated(GRID, 3),
  embedded: list(EMBEDDED),
  lastLists: repeated(list(id), 3),
  lastIds: repeated(id, 2),
});
