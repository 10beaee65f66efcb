import {
  type Layout,
  list,
  optional,
  repeated,
  struct,
  type ValueOf,
  varying,
  when,
} from '../../../../core/binary/layout.js';
import { byteList, bytes, f32, u8, u16, u32, vec2, vec3, vectorList } from '../../../../core/binary/layout-values.js';
import { TABLE } from './lod.js';
import { BOX, CYLINDER, HEADER, type Header, id, isSkinned, SPHERE } from './shapes.js';

export interface Strip {
  /** Into the positions. */
  indices: number[];
  material: number;
  /** 2 when the first triangle is counter-clockwise, else 1. */
  order: number;
}

const strips = (order: Layout<number>): Layout<Strip[]> => list(struct({ indices: list(u16), material: u32, order }));

const VERTICES = { header: HEADER, positions: vectorList(3), uvs: vectorList(2), normals: vectorList(3) };

const FACES = {
  strips: strips(u32),
  /** For a skinned mesh, what the game puts in place of each strip's material. */
  skinMaterials: varying((mesh: { header: Header; strips: Strip[] }) =>
    repeated(u32, isSkinned(mesh) ? mesh.strips.length : 0),
  ),
  /** For each strip, the UV and the normal at each of its indices. PS2 meshes have none. */
  corners: list(list(struct({ uv: u16, normal: u16 }))),
  materials: list(id),
};

export type Mesh = ValueOf<typeof MESH>;
export const MESH = struct({
  ...VERTICES,
  ...FACES,
  collision: struct({ spheres: list(SPHERE), boxes: list(BOX), cylinders: list(CYLINDER) }),
  unknownVectors: vectorList(4),
  /** A permutation of the strips. */
  drawOrder: list(u32),
});

/** As much as is understood of a PS2 mesh, and of one of version 1.75. */
export const PS2_MESH_START = struct({ ...VERTICES, ...FACES });
export const LATER_MESH_START = struct({ ...VERTICES, strips: strips(u8) });

const WEIGHTS = list(struct({ index: u32, weight: f32 }));

/** The weights of a character. Its bones are in the SKEL of each NODE that shows it. */
export type Skin = ValueOf<typeof SKIN>;
export const SKIN = struct({
  header: HEADER,
  /** MESHes or SURFACEs. */
  parts: list(id),
  unknownItems: byteList(8),
  groups: list(struct({ bone: id, sections: list(struct({ part: u16, positions: WEIGHTS, normals: WEIGHTS })) })),
  tables: optional(struct({ animations: TABLE, sounds: TABLE })),
  unknownLists: list(repeated(list(u32), 2)),
});

export type Patch = ValueOf<typeof PATCH>;
const PATCH = struct({
  uvs: repeated(vec2, 4),
  unknownVectors: repeated(vec3, 4),
  normals: repeated(u16, 4),
  edges: repeated(u16, 4),
  /** Bit `2 << e` reverses edge `e`. */
  flags: u32,
  unknown: bytes(36),
  materialAnimation: id,
});

const COLLISION_GRID = struct({
  unknownItems: byteList(6),
  unknownList: list(u16),
  bitCount: u32,
  bits: varying(({ bitCount }: { bitCount: number }) => repeated(u32, bitCount > 0 ? (bitCount >>> 5) + 1 : 0)),
  unknown: bytes(88),
});

/** Bicubic Bézier patches, each given by its four edges. */
export type Surface = ValueOf<typeof SURFACE>;
export const SURFACE = struct({
  header: HEADER,
  points: vectorList(3),
  unknownItems: repeated(byteList(24), 2),
  patches: list(PATCH),
  edges: list(struct({ from: u16, to: u16, fromHandle: u16, toHandle: u16 })),
  normals: vectorList(3),
  unknownLargeItems: byteList(104),
  unknownShorts: list(u16),
  unknownSmallItems: byteList(24),
  collisionGrid: when((surface: { header: Header }) => !isSkinned(surface), optional(COLLISION_GRID)),
  unknownWords: list(u32),
});
