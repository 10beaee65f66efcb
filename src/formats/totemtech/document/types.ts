// The documents. Each payload's type follows from its layout in records/.

import type { ByteOrder } from '../../../core/binary/byte-reader.js';
import type { NameEntry } from './names.js';
import type { Animation } from './records/animation.js';
import type * as level from './records/level.js';
import type { Lod } from './records/lod.js';
import type { Material, MaterialAnimation } from './records/material.js';
import type { Bitmap, Sound, Text } from './records/media.js';
import type { Mesh, Skin, Surface } from './records/mesh.js';
import type { Node, ResourceOf } from './records/node.js';

/** A DGC, DPS or DPC archive. */
export interface DgcDocument {
  byteOrder: ByteOrder;
  /** Such as "TotemTech Data v1.73 (c) …". The game refuses that of another version. */
  banner: string;
  /** The size of every chunk. It grows on writing when a record needs more. */
  chunkSize: number;
  /** What follows the chunk size in the header. */
  junk: Uint8Array;
  chunks: Chunk[];
  /** How many bytes of its last chunk's padding the file lacks. */
  missingPadding?: number;
}

/** Resources that no longer fit when it is written go on in new chunks after it. */
export interface Chunk {
  resources: Resource[];
  /** What fills the chunk after its last record. */
  junk: Uint8Array;
}

/** The payload of each type of resource that is understood. */
export interface Payloads {
  ANIMATION: Animation;
  BITMAP: Bitmap;
  CAMERA: level.Camera;
  COLLISIONVOL: level.CollisionVolume;
  GAMEOBJ: level.Prefabs;
  HFOG: level.Fog;
  LIGHT: level.DirectionalLight;
  LOD: Lod;
  MATERIAL: Material;
  MATERIALANIM: MaterialAnimation;
  MATERIALOBJ: level.MaterialLibrary;
  MESH: Mesh;
  NODE: Node;
  OMNI: level.PointLight;
  ROTSHAPE: level.Billboard;
  SKIN: Skin;
  SOUND: Sound;
  SPLINE: level.Spline;
  SURFACE: Surface;
  TXT: Text;
  USERDEFINE: Text;
  WARP: level.SkyBox;
  WORLD: level.World;
}

export type ResourceType = keyof Payloads;

/** `id` is the hash of its name, by which others refer to it; `shortId`, by which animations do, that of its short name. */
export type TypedResource<Type extends ResourceType = ResourceType> = ResourceOf<Payloads, Type> & {
  /** The bits of each NaN among its numbers, in order, since a JavaScript number cannot keep them. */
  nanBits?: number[];
};

/** A record of an unknown type, or one whose payload does not parse to exactly its end. */
export interface OpaqueResource {
  type: 'opaque';
  typeId: number;
  id: number;
  shortId: number;
  payload: Uint8Array;
}

export type Resource = TypedResource | OpaqueResource;

/** An NGC, NPS or NPC name table. */
export interface NgcDocument {
  entries: NameEntry[];
  lineEnd: '\r\n' | '\n';
  /** What follows the last entry, usually a NUL. */
  junk: Uint8Array;
}
