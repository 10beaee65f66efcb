import type { Vec3 } from '../core/math/vector.js';
import { scaled } from '../core/math/vector.js';
import { factsOfPixels } from '../image/codec.js';
import type { RgbaImage } from '../image/rgba.js';
import type { Material, Primitive, Scene, SceneImage, SceneNode, Texture } from './types.js';

export function createScene(name: string, parts: Partial<Scene> = {}): Scene {
  return { name, roots: [], clips: [], ...parts };
}

export function createNode(name: string, parts: Partial<SceneNode> = {}): SceneNode {
  return { name, translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1], children: [], ...parts };
}

export function createPrimitive(
  positions: Float32Array,
  indices: Uint32Array,
  parts: Partial<Primitive> = {},
): Primitive {
  return { positions, indices, uvs: [], colors: [], ...parts };
}

/** White, matt and opaque. */
export function createMaterial(name: string, parts: Partial<Material> = {}): Material {
  return {
    name,
    baseColor: [1, 1, 1, 1],
    emissive: [0, 0, 0],
    metallic: 0,
    roughness: 1,
    alphaMode: 'opaque',
    alphaCutoff: 0.5,
    doubleSided: false,
    unlit: false,
    textures: {},
    layers: [],
    ...parts,
  };
}

export function createTexture(image: SceneImage, parts: Partial<Texture> = {}): Texture {
  return { image, uvSet: 0, wrapU: 'repeat', wrapV: 'repeat', nearest: false, ...parts };
}

export function imageFromPixels(name: string, pixels: RgbaImage): SceneImage {
  return { name, pixels, alpha: factsOfPixels(pixels).alpha };
}

export function missingImage(name: string): SceneImage {
  return { name, alpha: 'opaque' };
}

/** The alpha mode that a material's own alpha and its base image call for. */
export function alphaModeFor(alpha: number, image?: SceneImage): Material['alphaMode'] {
  if (alpha < 1 || image?.alpha === 'blended') return 'blend';
  return image?.alpha === 'cutout' ? 'mask' : 'opaque';
}

/** The specular colour that makes a game's fixed-function lighting look most like the material. */
export function highlightColor({ specular, physicalSpecular, roughness }: Material): Vec3 {
  return specular && !physicalSpecular ? specular : scaled(specular ?? [1, 1, 1], 0.25 * (1 - roughness) ** 2);
}
