// What DAT and PKMDL share: a table of strings, a table of objects, and the body of a mesh.
import type { StoredName } from '../fields.js';
import type { Vertices } from '../mesh/vertices.js';

export interface Container<Content> {
  /** The file's own name, then the names of classes and objects. */
  strings: StoredName[];
  objects: ContainerObject<Content>[];
  /** Bytes after the last object. */
  unused?: Uint8Array;
}

export interface ContainerObject<Content> {
  /** The first field of the object's row in the table; 0 in every known file. */
  unknown: number;
  /** The place in `strings` of the object's class, which must be that of `content`. */
  classIndex: number;
  /** A place in `strings`. The name that counts is `name`. */
  nameIndex: number;
  name: StoredName;
  content: Content | UnknownContent;
  /** Bytes after the content; for an unknown class, all that follows the name. */
  unused?: Uint8Array;
}

export interface UnknownContent {
  kind: 'unknown';
}

export interface MeshBody {
  /** Empty in every known file. */
  unknownName: StoredName;
  /** For a mesh with two UV sets. Empty or "notex" means none. */
  lightmap: StoredName;
  /** In a PKMDL, a normal map in object space. Empty or "notex" means none. */
  normalMap: StoredName;
  materials: BodyMaterial[];
  /** Triangles: clockwise in a DAT, counter-clockwise in a PKMDL. */
  indices: Uint16Array;
  /** A triangle strip, which replaces `indices` unless it is empty. */
  strip: Uint16Array;
  vertices: Vertices;
  /** Eight floats an item; normally empty. */
  tangents: Float32Array;
}

/** A run of triangles with one texture. */
export interface BodyMaterial {
  texture: StoredName;
  firstIndex: number;
  triangleCount: number;
}

export const TANGENT_FLOATS = 8;
