import type { StoredName } from '../fields.js';
import type { Slots } from '../mesh/slots.js';
import type { Vertices } from '../mesh/vertices.js';

/** The geometry of a level. */
export interface MpkDocument {
  meshes: MpkMesh[];
  /** Bytes between the last mesh and the offset table. */
  unused?: Uint8Array;
}

export interface MpkMesh {
  /** Keywords in it, such as "trans" or "barrier", tell the game what the mesh is. */
  name: StoredName;
  /** 16 floats left over from the modelling tool. Never apply them: the positions are in world space already. */
  matrix: Float32Array;
  vertices: Vertices;
  /** The least x, y and z, then the greatest. */
  box: Float32Array;
  /** Clockwise triangles. */
  indices: Uint16Array;
  materials: MpkMaterial[];
  /** The mesh starts with 0xDEADBABE. With two UV sets it then has `vertices.tangents` and `unknown`. */
  isVariant?: boolean;
  unknown?: number;
  /** Bytes between the previous mesh and this one. */
  unused?: Uint8Array;
}

/** A run of triangles with its four textures. */
export interface MpkMaterial extends Slots {
  /** A place in `indices`: three times the triangles before the run. */
  firstIndex: number;
  triangleCount: number;
}

export const MESH_MAGIC = 0xdeafbabe;
export const VARIANT_MESH_MAGIC = 0xdeadbabe;
export const END_MAGIC = 0xdeadbeef;
