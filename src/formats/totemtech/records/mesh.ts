import type { Layout, ValueOf } from '../../../core/layout.js';
import { list, optional, repeated, struct, varying } from '../../../core/layout.js';
import { byteList, f32, u8, u16, u32, vectorList } from '../../../core/layout-values.js';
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
