// The one neutral model, in glTF's conventions: right-handed, Y up, counter-clockwise, linear colours, seconds.
// Parts refer to each other directly. Typed arrays may be shared, so they are replaced and never changed in place.
import type { Mat4, Transform } from '../core/math/matrix.js';
import type { Vec2, Vec3, Vec4 } from '../core/math/vector.js';
import type { AlphaUse, RgbaImage } from '../image/rgba.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json | undefined };

/** What a game needs and glTF lacks, under the name of its format. It travels in `extras.relicmesh`. */
export type Extras = Record<string, Json | undefined>;

/** The custom properties that a user has set in an editor: all of glTF's `extras` but `relicmesh`. */
export type Properties = Record<string, Json>;

export interface Scene {
  name: string;
  roots: SceneNode[];
  clips: Clip[];
  extras?: Extras;
  properties?: Properties;
}

export interface SceneNode extends Transform {
  name: string;
  children: SceneNode[];
  mesh?: Mesh;
  /** With a skin, the joints place the mesh and this node's own transform does not. */
  skin?: Skin;
  /** The weights of its mesh's morph targets, in place of the mesh's own. */
  weights?: number[];
  light?: Light;
  camera?: Camera;
  /** This node and all below it are zones, portals or volumes that the game does not draw. */
  helper?: boolean;
  extras?: Extras;
  properties?: Properties;
}

export interface Mesh {
  name: string;
  primitives: Primitive[];
  /** The weight of each morph target at rest; 0 by default. */
  weights?: number[];
  targetNames?: string[];
}

/** Indexed triangles with one material. */
export interface Primitive {
  positions: Float32Array;
  normals?: Float32Array;
  /** Four numbers a vertex: a direction, and the side of the bitangent. */
  tangents?: Float32Array;
  /** Sets of two numbers a vertex, with the origin at the image's top left. */
  uvs: Float32Array[];
  /** Sets of linear RGBA. The first multiplies the base colour. */
  colors: Float32Array[];
  influences?: Influences;
  /** Every primitive of a mesh has as many. */
  targets?: MorphTarget[];
  indices: Uint32Array;
  material?: Material;
}

/** What a weight of 1 adds to a primitive's vertices: three numbers a vertex in each. */
export interface MorphTarget {
  positions?: Float32Array;
  normals?: Float32Array;
  tangents?: Float32Array;
}

/** For each vertex, `width` indices into the skin's joints, and their weights. */
export interface Influences {
  /** A multiple of 4. Unused places have weight 0. */
  width: number;
  joints: Uint16Array;
  weights: Float32Array;
}

export interface Skin {
  name: string;
  joints: SceneNode[];
  inverseBindMatrices: Mat4[];
}

/** The colour of the `specular` texture multiplies the material's `specular`. */
export type TextureSlot = 'baseColor' | 'emissive' | 'normal' | 'occlusion' | 'metallicRoughness' | 'specular';

export interface Material {
  name: string;
  baseColor: Vec4;
  emissive: Vec3;
  /** Multiplies `emissive`, for light brighter than white. */
  emissiveStrength?: number;
  metallic: number;
  roughness: number;
  /** The tint of highlights, where the source has one. */
  specular?: Vec3;
  /** `specular` tints glTF's faint reflection of 4%, and is not the colour of a game's highlight. */
  physicalSpecular?: boolean;
  /** How strongly the normal map and the occlusion map apply; 1 by default. */
  normalScale?: number;
  occlusionStrength?: number;
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  doubleSided: boolean;
  unlit: boolean;
  textures: Partial<Record<TextureSlot, Texture>>;
  /** Textures that glTF has no slot for, in the order in which they apply. */
  layers: TextureLayer[];
  /** Set when the occlusion texture is a coloured lightmap: it multiplies the display colour, times this. */
  lightmapScale?: number;
  /** The surface is added to what lies behind it. */
  additive?: boolean;
  extras?: Extras;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** An image, and how a material samples it. */
export interface Texture {
  image: SceneImage;
  uvSet: number;
  wrapU: Wrap;
  wrapV: Wrap;
  nearest: boolean;
  transform?: UvTransform;
  /** @internal */
  storedAs?: StoredName;
}

/** @internal How a game's model referred to a texture. */
export interface StoredName {
  /** The id of the model's format. */
  format: string;
  /** With its folders, such as "data\textures\wall.bmp". */
  name: string;
  /** The file that was found for it, with the name's folders if it lay in those. Absent if none was. */
  file?: string;
  /** Of the image as it was read. One with another hash may have been edited. */
  hash?: string;
}

/** As KHR_texture_transform: scale, then rotation, then offset. */
export interface UvTransform {
  offset: Vec2;
  rotation: number;
  scale: Vec2;
}

/**
 * - `blend` replaces the base colour as far as `blend-mask` says, channel by channel, alpha included.
 * - `multiply` and `add` combine with the colour so far.
 * - `alpha-mask` multiplies alpha by its red channel.
 * - `reflection` is a sphere map, looked up by the normal and added.
 * - `reflection-multiply` is a sphere map that multiplies the colour.
 * - `other` is kept, but not drawn.
 */
export type LayerRole =
  'blend' | 'blend-mask' | 'multiply' | 'add' | 'alpha-mask' | 'reflection' | 'reflection-multiply' | 'other';

export interface TextureLayer extends Texture {
  role: LayerRole;
}

/** An image with neither `bytes` nor `pixels` was not found, and only its name is known. */
export interface SceneImage {
  /** The name that it came with, such as "skin.dds". */
  name: string;
  /** A PNG, JPEG, BMP, TGA or DDS file. */
  bytes?: Uint8Array;
  /** For an image that was no file of its own. */
  pixels?: RgbaImage;
  alpha: AlphaUse;
  /** Where it was found. */
  path?: string;
}

export interface Clip {
  name: string;
  channels: Channel[];
  morphs?: MorphChannel[];
  /** How many of the file's own frames or ticks make a second, where it counts in them. */
  frameRate?: number;
}

/** Keys for the weights of a node's morph targets. `values` has a number for each target where a channel's has a vector. */
export type MorphChannel = Omit<Channel, 'path'>;

export type ChannelPath = keyof Transform;

export interface Channel {
  node: SceneNode;
  path: ChannelPath;
  interpolation: 'linear' | 'step' | 'cubic';
  times: Float32Array;
  /** Three or four numbers a key. Cubic keys have three times as many: tangent in, value, tangent out. */
  values: Float32Array;
}

/** As KHR_lights_punctual. It shines along its node's -Z. */
export interface Light {
  type: 'directional' | 'point' | 'spot';
  color: Vec3;
  intensity: number;
  range?: number;
  /** The inner and outer angle of a spot light's cone. */
  cone?: Vec2;
}

/** It looks along its node's -Z. */
export type Camera =
  | { type: 'perspective'; yfov: number; aspectRatio?: number; znear: number; zfar?: number }
  | { type: 'orthographic'; xmag: number; ymag: number; znear: number; zfar: number };
