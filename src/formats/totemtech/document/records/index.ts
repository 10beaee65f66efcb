import type { Fields } from '../../../../core/binary/layout.js';
import { hashName, hexOf, typesById } from '../names.js';
import type { Payloads, Resource, ResourceType } from '../types.js';
import { ANIMATION } from './animation.js';
import * as level from './level.js';
import { LOD } from './lod.js';
import { MATERIAL, MATERIAL_ANIMATION } from './material.js';
import { BITMAP, SOUND, TEXT } from './media.js';
import { MESH, SKIN, SURFACE } from './mesh.js';
import { NODE } from './node.js';

export const LAYOUTS: Fields<Payloads> = {
  ANIMATION,
  BITMAP,
  CAMERA: level.CAMERA,
  COLLISIONVOL: level.COLLISION_VOLUME,
  GAMEOBJ: level.PREFABS,
  HFOG: level.FOG,
  LIGHT: level.DIRECTIONAL_LIGHT,
  LOD,
  MATERIAL,
  MATERIALANIM: MATERIAL_ANIMATION,
  MATERIALOBJ: level.MATERIAL_LIBRARY,
  MESH,
  NODE,
  OMNI: level.POINT_LIGHT,
  ROTSHAPE: level.BILLBOARD,
  SKIN,
  SOUND,
  SPLINE: level.SPLINE,
  SURFACE,
  TXT: TEXT,
  USERDEFINE: TEXT,
  WARP: level.SKY_BOX,
  WORLD: level.WORLD,
};

export const READABLE_TYPES = typesById(Object.keys(LAYOUTS) as ResourceType[]);
/** With those whose layout nobody has published. */
export const KNOWN_TYPES = typesById([...READABLE_TYPES.values(), 'CAMERAZONE', 'OCCLUDER', 'PARTICLES', 'RTC']);

export function typeIdOf(resource: Resource): number {
  return resource.type === 'opaque' ? resource.typeId : hashName(resource.type);
}

/** The type that the record claims, whether or not it could be read. */
export function typeNameOf(resource: Resource): string {
  return resource.type === 'opaque' ? (KNOWN_TYPES.get(resource.typeId) ?? hexOf(resource.typeId)) : resource.type;
}
