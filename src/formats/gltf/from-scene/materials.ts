import type { GLTF } from '@gltf-transform/core';
import { getOrCreate } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { withoutExtension } from '../../../core/files/paths.js';
import { clamp } from '../../../core/math/vector.js';
import { UniqueNames } from '../../../core/text/names.js';
import { isMissing, toWebImage } from '../../../scene/materials/images.js';
import { withSamePicture } from '../../../scene/materials/stored-names.js';
import type { Extras, Json, Material, SceneImage, Texture, TextureLayer } from '../../../scene/types.js';
import { NEAREST, NEAREST_MIPMAP_NEAREST, WRAP_MODES } from '../document/types.js';
import type { BufferBuilder } from '../document/write.js';
import { packExtras } from '../extras.js';
import { ImageLinks } from './image-links.js';

/** One of glTF's top-level arrays: each part is described once, and referred to by its index. */
export class IndexedList<Part, Description> {
  readonly #descriptions: Description[] = [];
  readonly #indices = new Map<Part, number>();

  constructor(private readonly describe: (part: Part) => Description) {}

  indexOf(part: Part): number {
    return getOrCreate(this.#indices, part, () => this.#descriptions.push(this.describe(part)) - 1);
  }

  get items(): Description[] | undefined {
    return unlessNone(this.#descriptions);
  }
}

/** glTF forbids empty arrays. */
export function unlessNone<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Undefined when the numbers are glTF's default, which then need not be written. */
export function unlessDefault(values: number[], ...defaults: number[]): number[] | undefined {
  return values.every((value, i) => value === defaults[i]) ? undefined : values;
}

const finite = (value: number | undefined, low = -1e30, high = 1e30): number | undefined =>
  value === undefined ? undefined : clamp(value, low, high);

type Extensions = Record<string, unknown>;
/** Notes which extensions are in use, and gives back those that have a value. */
export type UseExtensions = (extensions: Extensions) => Extensions | undefined;

/** Describes materials with their textures, samplers and images. */
export class MaterialWriter {
  readonly materials = new IndexedList((material: Material) => this.#describe(material));
  // Keyed by their JSON, so that equal ones are shared.
  readonly #textures = new IndexedList((json: string): GLTF.ITexture => JSON.parse(json));
  readonly #samplers = new IndexedList((json: string): GLTF.ISampler => JSON.parse(json));
  readonly #images: GLTF.IImage[] = [];
  readonly #imageIndices = new Map<SceneImage, number>();
  /** Each image as the file that the glTF holds. */
  readonly #written = new Map<SceneImage, SceneImage>();

  constructor(private readonly useExtensions: UseExtensions) {}

  get json(): Pick<GLTF.IGLTF, 'materials' | 'textures' | 'samplers' | 'images'> {
    const { items: materials } = this.materials;
    return {
      materials,
      textures: this.#textures.items,
      samplers: this.#samplers.items,
      images: unlessNone(this.#images),
    };
  }

  /** Names are made unique, since the extras refer to images by name. */
  async addImages(images: SceneImage[], store: BufferBuilder | ImageLinks, context: Context): Promise<void> {
    const names = new UniqueNames();
    for (const image of images) {
      const file = await toWebImage(image, context);
      const place =
        store instanceof ImageLinks
          ? { uri: store.add(image.name, file) }
          : file && { mimeType: file.mimeType, bufferView: store.addView(file.bytes) };
      if (!place) continue;
      const stem = withoutExtension(image.name);
      const name = names.take(stem, image.name.slice(stem.length));
      this.#imageIndices.set(image, this.#images.length);
      this.#written.set(image, { name, bytes: file?.bytes, alpha: image.alpha });
      this.#images.push({ name, ...place });
    }
  }

  #textureInfo(texture: Texture | undefined): GLTF.ITextureInfo | undefined {
    if (!texture || !this.#imageIndices.has(texture.image)) return undefined;
    const filters = texture.nearest && { magFilter: NEAREST, minFilter: NEAREST_MIPMAP_NEAREST };
    const wraps = { wrapS: WRAP_MODES[texture.wrapU], wrapT: WRAP_MODES[texture.wrapV] };
    const sampler = this.#samplers.indexOf(JSON.stringify({ ...filters, ...wraps }));
    const { offset = [], rotation = 0, scale = [] } = texture.transform ?? {};
    const isUsable = [...offset, rotation, ...scale].every(Number.isFinite);
    return {
      index: this.#textures.indexOf(JSON.stringify({ sampler, source: this.#imageIndices.get(texture.image) })),
      texCoord: texture.uvSet || undefined,
      extensions: this.useExtensions({ KHR_texture_transform: isUsable ? texture.transform : undefined }),
    };
  }

  #storedName(texture: Texture): Json | undefined {
    const { storedAs } = withSamePicture(texture, this.#written.get(texture.image) ?? texture.image);
    return storedAs && { ...storedAs };
  }

  #describeLayer(layer: TextureLayer): Json {
    const { image, transform, ...sampling } = layer;
    const embedded = this.#textureInfo(layer) && this.#images[this.#imageIndices.get(image) as number];
    return {
      ...sampling,
      image: embedded?.name ?? image.name,
      transform: transform && { ...transform },
      storedAs: this.#storedName(layer),
    };
  }

  #extras({ textures, layers, lightmapScale, additive, physicalSpecular, extras }: Material): Extras {
    const missing = Object.entries(textures).filter(([, texture]) => texture && isMissing(texture.image));
    const named = Object.entries(textures).filter(([, texture]) => texture?.storedAs);
    return {
      missingTextures:
        unlessNone(missing) && Object.fromEntries(missing.map(([slot, { image }]) => [slot, image.name])),
      storedAs: unlessNone(named) && Object.fromEntries(named.map(([slot, each]) => [slot, this.#storedName(each)])),
      layers: unlessNone(layers.map((layer) => this.#describeLayer(layer))),
      lightmapScale,
      additive: additive || undefined,
      physicalSpecular: physicalSpecular || undefined,
      ...extras,
    };
  }

  #describe(material: Material): GLTF.IMaterial {
    const { textures, alphaMode, unlit, specular } = material;
    const baseColorTexture = this.#textureInfo(textures.baseColor);
    const normal = this.#textureInfo(textures.normal);
    const occlusion = this.#textureInfo(textures.occlusion);
    const specularColorTexture = unlit ? undefined : this.#textureInfo(textures.specular);
    const emissiveStrength = unlit ? undefined : finite(material.emissiveStrength, 0);
    return {
      name: material.name || undefined,
      pbrMetallicRoughness: {
        baseColorFactor: unlessDefault(material.baseColor, 1, 1, 1, 1),
        baseColorTexture,
        metallicFactor: material.metallic,
        roughnessFactor: material.roughness,
        metallicRoughnessTexture: this.#textureInfo(textures.metallicRoughness),
      },
      normalTexture: normal && { ...normal, scale: finite(material.normalScale) },
      occlusionTexture: occlusion && { ...occlusion, strength: finite(material.occlusionStrength, 0, 1) },
      emissiveTexture: this.#textureInfo(textures.emissive),
      emissiveFactor: unlessDefault(material.emissive, 0, 0, 0),
      alphaMode: alphaMode === 'opaque' ? undefined : alphaMode === 'mask' ? 'MASK' : 'BLEND',
      alphaCutoff: alphaMode === 'mask' ? material.alphaCutoff : undefined,
      doubleSided: material.doubleSided || undefined,
      extensions: this.useExtensions({
        KHR_materials_emissive_strength: emissiveStrength && { emissiveStrength },
        KHR_materials_unlit: unlit ? {} : undefined,
        KHR_materials_specular:
          (specular || specularColorTexture) && !unlit
            ? { specularColorFactor: specular, specularColorTexture }
            : undefined,
      }),
      extras: packExtras(this.#extras(material)),
    };
  }
}
