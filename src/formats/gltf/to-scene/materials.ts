import type { Material as GltfMaterial, Texture as GltfTexture, TextureInfo } from '@gltf-transform/core';
import type { EmissiveStrength, PBRSpecularGlossiness, Specular, Transform } from '@gltf-transform/extensions';
import { isRecord } from '../../../core/collections.js';
import type { Reporter } from '../../../core/diagnostics.js';
import { quote } from '../../../core/diagnostics.js';
import { withoutExtension } from '../../../core/files/paths.js';
import { clamp, scaled } from '../../../core/math/vector.js';
import { createMaterial, createTexture, missingImage } from '../../../scene/create.js';
import { TEXTURE_SLOTS } from '../../../scene/traverse.js';
import type {
  LayerRole,
  Material,
  SceneImage,
  Texture,
  TextureLayer,
  TextureSlot,
  UvTransform,
  Wrap,
} from '../../../scene/types.js';
import { GLTF } from '../codes.js';
import { keyOf, NEAREST, WRAP_MODES } from '../document/types.js';
import { unlessEmpty, unpackExtras } from '../extras.js';
import { numberOr, numbersOr, textOf } from './values.js';

const ROLES: LayerRole[] = [
  'blend',
  'blend-mask',
  'multiply',
  'add',
  'alpha-mask',
  'reflection',
  'reflection-multiply',
];
const LAST_UV_SET = 7;

const uvSetOf = (value: unknown): number => clamp(Math.floor(numberOr(value, 0)), 0, LAST_UV_SET);

function uvTransform({ offset, rotation, scale }: Record<string, unknown>): UvTransform {
  return { offset: numbersOr(offset, [0, 0]), rotation: numberOr(rotation, 0), scale: numbersOr(scale, [1, 1]) };
}

function storedNameIn(value: unknown): Pick<Texture, 'storedAs'> {
  if (!isRecord(value)) return {};
  const [format, name, file, hash] = [value.format, value.name, value.file, value.hash].map(textOf);
  return name === '' ? {} : { storedAs: { format, name, ...(file && { file }), ...(hash && { hash }) } };
}

/** Light brighter than white keeps its hue, in a format that has no strength too. */
function emissionOf(source: GltfMaterial): Pick<Material, 'emissive' | 'emissiveStrength'> {
  const given = source.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength();
  const emissive = scaled(numbersOr(source.getEmissiveFactor(), [0, 0, 0]), numberOr(given, 1));
  const emissiveStrength = Math.max(...emissive);
  return emissiveStrength > 1 ? { emissive: scaled(emissive, 1 / emissiveStrength), emissiveStrength } : { emissive };
}

export class MaterialReader {
  readonly #byName = new Map<string, SceneImage>();

  constructor(
    private readonly images: Map<GltfTexture, SceneImage>,
    private readonly report: Reporter,
    /** Whether relicmesh wrote the file, and so put a game's highlight colours into KHR_materials_specular. */
    private readonly isOurs: boolean,
  ) {
    for (const image of images.values()) this.#byName.set(image.name, image);
  }

  read(source: GltfMaterial): Material {
    const name = textOf(source.getName());
    const { missingTextures, storedAs, layers, lightmapScale, additive, physicalSpecular, ...extras } = unpackExtras(
      source.getExtras(),
      name,
      this.report,
    );

    const specular = source.getExtension<Specular>('KHR_materials_specular');
    const material = createMaterial(name, {
      baseColor: numbersOr(source.getBaseColorFactor(), [1, 1, 1, 1]),
      ...emissionOf(source),
      metallic: numberOr(source.getMetallicFactor(), 1),
      roughness: numberOr(source.getRoughnessFactor(), 1),
      specular: specular
        ? scaled(numbersOr(specular.getSpecularColorFactor(), [1, 1, 1]), numberOr(specular.getSpecularFactor(), 1))
        : undefined,
      alphaMode: keyOf({ mask: 'MASK', blend: 'BLEND' }, source.getAlphaMode()) ?? 'opaque',
      alphaCutoff: numberOr(source.getAlphaCutoff(), 0.5),
      doubleSided: source.getDoubleSided() === true,
      unlit: source.getExtension('KHR_materials_unlit') !== null,
      textures: this.#slots(source, missingTextures, storedAs),
      layers: Array.isArray(layers)
        ? layers.filter(isRecord).map((layer) => this.#layer(layer as Record<string, unknown>))
        : [],
      additive: additive === true || undefined,
      extras: unlessEmpty(extras),
    });
    if (typeof lightmapScale === 'number' && material.textures.occlusion) material.lightmapScale = lightmapScale;
    if (specular && (!this.isOurs || physicalSpecular === true)) material.physicalSpecular = true;
    if (specular?.getSpecularTexture()) {
      this.report.add(GLTF.NOT_CARRIED, `The material ${quote(name)} has a map of specular strength.`);
    }
    const factors = { normalScale: source.getNormalScale(), occlusionStrength: source.getOcclusionStrength() };
    for (const key of ['normalScale', 'occlusionStrength'] as const) {
      if (Number.isFinite(factors[key]) && factors[key] !== 1) material[key] = factors[key];
    }
    const legacy = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
    if (legacy) this.#applyLegacy(material, legacy);
    return material;
  }

  #applyLegacy(material: Material, legacy: PBRSpecularGlossiness): void {
    const diffuse = this.#texture(legacy.getDiffuseTexture(), legacy.getDiffuseTextureInfo());
    if (diffuse) material.textures.baseColor = diffuse;
    material.baseColor = numbersOr(legacy.getDiffuseFactor(), [1, 1, 1, 1]);
    material.specular = numbersOr(legacy.getSpecularFactor(), [1, 1, 1]);
    material.roughness = 1 - numberOr(legacy.getGlossinessFactor(), 1);
    material.metallic = 0;
  }

  /** A texture that the glTF has wins over the name of one that was missing. */
  #slots(source: GltfMaterial, missing: unknown, stored: unknown): Material['textures'] {
    const specular = source.getExtension<Specular>('KHR_materials_specular');
    const present: Record<TextureSlot, Texture | undefined> = {
      baseColor: this.#texture(source.getBaseColorTexture(), source.getBaseColorTextureInfo()),
      emissive: this.#texture(source.getEmissiveTexture(), source.getEmissiveTextureInfo()),
      normal: this.#texture(source.getNormalTexture(), source.getNormalTextureInfo()),
      occlusion: this.#texture(source.getOcclusionTexture(), source.getOcclusionTextureInfo()),
      metallicRoughness: this.#texture(source.getMetallicRoughnessTexture(), source.getMetallicRoughnessTextureInfo()),
      specular: specular
        ? this.#texture(specular.getSpecularColorTexture(), specular.getSpecularColorTextureInfo())
        : undefined,
    };
    const textures: Material['textures'] = {};
    for (const slot of TEXTURE_SLOTS) {
      const name = isRecord(missing) ? textOf(missing[slot]) : '';
      const texture = present[slot] ?? (name ? createTexture(this.#imageNamed(name)) : undefined);
      if (texture) textures[slot] = { ...texture, ...storedNameIn(isRecord(stored) && stored[slot]) };
    }
    return textures;
  }

  #texture(source: GltfTexture | null, info: TextureInfo | null): Texture | undefined {
    const image = source && this.images.get(source);
    if (!image || !info) return undefined;
    const moved = info.getExtension<Transform>('KHR_texture_transform');
    return createTexture(image, {
      uvSet: uvSetOf(moved?.getTexCoord() ?? info.getTexCoord()),
      wrapU: keyOf(WRAP_MODES, info.getWrapS()) ?? 'repeat',
      wrapV: keyOf(WRAP_MODES, info.getWrapT()) ?? 'repeat',
      nearest: info.getMagFilter() === NEAREST,
      ...(moved && {
        transform: uvTransform({ offset: moved.getOffset(), rotation: moved.getRotation(), scale: moved.getScale() }),
      }),
    });
  }

  /** Blender drops the extension from an image's name, and the images that no material shows. */
  #imageNamed(name: string): SceneImage {
    const image = this.#byName.get(name) ?? this.#byName.get(withoutExtension(name)) ?? missingImage(name);
    this.#byName.set(name, image);
    return image;
  }

  #layer({ role, image, uvSet, wrapU, wrapV, nearest, transform, storedAs }: Record<string, unknown>): TextureLayer {
    const wrapOf = (value: unknown): Wrap => (value === 'clamp' || value === 'mirror' ? value : 'repeat');
    const sampling = { uvSet: uvSetOf(uvSet), wrapU: wrapOf(wrapU), wrapV: wrapOf(wrapV), nearest: nearest === true };
    return {
      ...createTexture(this.#imageNamed(textOf(image)), sampling),
      ...(isRecord(transform) && { transform: uvTransform(transform) }),
      ...storedNameIn(storedAs),
      role: ROLES.find((known) => known === role) ?? 'other',
    };
  }
}
