// NODE, and the resources that are embedded in it.

import type { Fields, Layout, ValueOf } from '../../../../core/binary/layout.js';
import { list, repeated, struct, varying } from '../../../../core/binary/layout.js';
import { byteList, bytes, mat3, mat4, u16, u32, vec3, vec4 } from '../../../../core/binary/layout-values.js';
import { checkDepth } from '../../../../core/limits.js';
import { TOTEM } from '../../codes.js';
import { hashName, hexOf, typesById } from '../names.js';
import { MATERIAL, type Material } from './material.js';
import { TEXT, type Text } from './media.js';
import { id, SPHERE } from './shapes.js';

interface EmbeddedPayloads {
  MESHDATA: ValueOf<typeof MESH_DATA>;
  SURFACEDATAS: ValueOf<typeof SURFACE_DATA>;
  ROTSHAPEDATA: ValueOf<typeof BILLBOARD_DATA>;
  PARTICLESDATA: ValueOf<typeof PARTICLES_DATA>;
  LODDATA: ValueOf<typeof LOD_DATA>;
  SKEL: Skeleton;
  MATERIAL: Material;
  USERDEFINE: Text;
  NODE: Node;
}

/** For each type in `Payloads`, a resource with that type's payload. */
export type ResourceOf<Payloads, Type extends keyof Payloads = keyof Payloads> = {
  [Each in Type]: { type: Each; id: number; shortId: number; data: Payloads[Each] };
}[Type];

/** A resource inside another. It has no size, so one of an unknown type cannot be passed over. */
export type Embedded = ResourceOf<EmbeddedPayloads>;

const EMBEDDED_NAMES = struct({ id, shortId: id });
export const EMBEDDED: Layout<Embedded | undefined> = {
  size: 4,
  read(reader): Embedded | undefined {
    const typeId = reader.field('type', u32.read);
    if (typeId === 0) return undefined;
    const type = EMBEDDED_TYPES.get(typeId);
    if (!type) return reader.fail(TOTEM.RECORD_OPAQUE, `It embeds a resource of the unknown type ${hexOf(typeId)}.`);
    checkDepth(++reader.depth, reader.context.limits, () => reader.place);
    const embedded = {
      type,
      ...EMBEDDED_NAMES.read(reader),
      data: reader.field<unknown>('data', EMBEDDED_LAYOUTS[type].read),
    };
    reader.depth--;
    return embedded as Embedded;
  },
  write(writer, value): void {
    writer.u32(value ? hashName(value.type) : 0);
    if (!value) return;
    const layout: Layout<unknown> = EMBEDDED_LAYOUTS[value.type] ?? writer.refuse('of a type that can be embedded');
    EMBEDDED_NAMES.write(writer, value);
    writer.field('data', layout.write, value.data);
  },
  blank: () => undefined,
};

const INSTANCE = { flags: u32, sphere: SPHERE };

const MESH_DATA = struct(INSTANCE);
const SURFACE_DATA = struct({ ...INSTANCE, unknownItems: byteList(104), unknownList: list(u32), unknown: u32 });
const BILLBOARD_DATA = struct({ ...INSTANCE, unknown: bytes(34) });
const PARTICLES_DATA = struct({ ...INSTANCE, unknown: u16 });

export const LOD_DATA = struct({
  ...INSTANCE,
  /** One for each part of the LOD. An undefined one repeats the one before. */
  parts: list(EMBEDDED),
  unknown: bytes(100),
  node: id,
  lights: repeated(id, 2),
  unknownIds: list(id),
  unknownList: list(u32),
});

/** Rotation comes first, then scale, then translation: not glTF's order. */
const TRANSFORM = {
  translation: vec3,
  translationJunk: u32,
  /** As w, x, y, z. */
  rotation: vec4,
  scale: vec3,
};

/** Its links are the names of bones in the same skeleton. */
export type Bone = ValueOf<typeof BONE>;
export const BONE = struct({
  name: id,
  parent: id,
  firstChild: id,
  next: id,
  previous: id,
  userDefine: EMBEDDED,
  ...TRANSFORM,
  modelRotation: mat3,
  inverseModelRotation: mat3,
  local: mat4,
  model: mat4,
});

export type Skeleton = ValueOf<typeof SKELETON>;
export const SKELETON = struct({
  ...INSTANCE,
  bones: list(BONE),
  root: id,
  materials: list(EMBEDDED),
  boneSpheres: repeated(list(struct({ sphere: SPHERE, bone: id, name: id })), 3),
  parts: list(EMBEDDED),
  /** For each part, the bones that move it. */
  partBones: varying(({ parts }: { parts: unknown[] }) => repeated(list(id), parts.length)),
});

const LINKS = { parent: id, firstChild: id, previous: id, next: id, resource: id };

const PLACEMENT = {
  light: id,
  fog: id,
  userDefine: id,
  worldRotation: mat3,
  inverseWorldRotation: mat3,
  local: mat4,
  ...TRANSFORM,
  scaleJunk: u32,
  unknown: bytes(56),
  flags: u32,
  world: mat4,
  inverseWorld: mat4,
};

export const NODE_FLAGS = { alwaysLoaded: 0x1, skinned: 0x800 } as const;

export type Node = ValueOf<typeof NODE>;
export const NODE = struct({ ...LINKS, instance: EMBEDDED, ...PLACEMENT });

/** The two ends of a node, which can be read even when what lies between cannot. */
export const NODE_START = struct(LINKS);
export const NODE_END = struct(PLACEMENT);

const EMBEDDED_LAYOUTS: Fields<EmbeddedPayloads> = {
  MESHDATA: MESH_DATA,
  SURFACEDATAS: SURFACE_DATA,
  ROTSHAPEDATA: BILLBOARD_DATA,
  PARTICLESDATA: PARTICLES_DATA,
  LODDATA: LOD_DATA,
  SKEL: SKELETON,
  MATERIAL,
  USERDEFINE: TEXT,
  NODE,
};

const EMBEDDED_TYPES = typesById(Object.keys(EMBEDDED_LAYOUTS) as (keyof EmbeddedPayloads)[]);
