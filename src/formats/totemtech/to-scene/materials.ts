import { getOrCreate } from '../../../core/collections.js';
import { linearColor } from '../../../core/math/color.js';
import { shortestFloat32 } from '../../../core/text/decimal.js';
import { createMaterial, createTexture, imageFromPixels, missingImage } from '../../../scene/create.js';
import type { Material, Primitive, SceneImage, Texture, Wrap } from '../../../scene/types.js';
import { TOTEM } from '../codes.js';
import { leafOfName } from '../document/names.js';
import { type MaterialAnimation, RENDER_FLAGS } from '../document/records/material.js';
import { ALPHA_LEVELS, BILINEAR_FILTER } from '../document/records/media.js';
import type { TypedResource } from '../document/types.js';
import type { Library } from '../rules/library.js';
import { decodeBitmap } from '../rules/media.js';
import { applyUvMatrix, hasUvShear, toUvTransform } from '../rules/transform.js';

function isAnimated({ texture, scroll, stretch, rotation, color, emission, alpha }: MaterialAnimation): boolean {
  return [texture, scroll, stretch, rotation, color, emission, alpha].some(({ keys }) => keys.length > 1);
}

/** Converts each material and each bitmap once. */
export class MaterialConverter {
  readonly #materials = new Map<string, Material>();
  readonly #ofAnimations = new Map<number, Material | undefined>();
  readonly #images = new Map<number, SceneImage>();
  /** The UV matrices that glTF's texture transform cannot express. */
  readonly #shears = new Map<Material | undefined, number[]>();

  constructor(private readonly library: Library) {}

  /** `textureId` takes the place of the material's own texture. */
  material(id: number, referrer: number, textureId = 0): Material | undefined {
    const resource = this.library.get(id, referrer, 'MATERIAL');
    if (!resource) return undefined;
    const texture = textureId || resource.data.texture;
    return getOrCreate(this.#materials, `${id} ${texture}`, () => this.#convert(resource, texture));
  }

  /** The material of a MATERIALANIM, with the texture of its first key. */
  ofAnimation(id: number, referrer: number): Material | undefined {
    return getOrCreate(this.#ofAnimations, id, () => {
      const { library } = this;
      const animation = library.get(id, referrer, 'MATERIALANIM')?.data;
      if (!animation) return undefined;
      if (isAnimated(animation)) {
        library.context.report.add(TOTEM.NOT_CONVERTED, `The material animation ${library.label(id)} stands still.`);
      }
      return this.material(animation.material, id, animation.texture.keys[0]?.bitmap);
    });
  }

  /** The primitive with this material, whose UV matrix is baked in if it shears. */
  dress(primitive: Primitive, material: Material | undefined): Primitive {
    const shear = this.#shears.get(material);
    return { ...primitive, material, uvs: primitive.uvs.map((uvs) => (shear ? applyUvMatrix(shear, uvs) : uvs)) };
  }

  image(id: number, referrer: number): SceneImage {
    return getOrCreate(this.#images, id, () => {
      const name = leafOfName(this.library.names.nameOf(id));
      const bitmap = this.library.get(id, referrer, 'BITMAP');
      const pixels = bitmap && decodeBitmap(bitmap, this.library);
      return pixels ? imageFromPixels(name, pixels) : missingImage(name);
    });
  }

  #convert({ id, data }: TypedResource<'MATERIAL'>, textureId: number): Material {
    const { names } = this.library;
    const { color, renderFlags, reflectionStrength, uvMatrix } = data;
    const bitmap = this.library.get(textureId, id, 'BITMAP')?.data;
    const wrap = (flag: number): Wrap => (renderFlags & flag ? 'clamp' : 'repeat');
    const texture = (): Texture =>
      createTexture(this.image(textureId, id), {
        wrapU: wrap(RENDER_FLAGS.clampU),
        wrapV: wrap(RENDER_FLAGS.clampV),
        nearest: bitmap !== undefined && !(bitmap.filterFlags & BILINEAR_FILTER),
        transform: toUvTransform(uvMatrix),
      });
    const material = createMaterial(names.stemOf(id), {
      baseColor: [...linearColor(color), color[3]],
      emissive: linearColor(data.emission),
      doubleSided: true,
      additive: (renderFlags & RENDER_FLAGS.colorBlend) !== 0 || undefined,
      textures: textureId ? { baseColor: texture() } : {},
      extras: {
        totemtech: { name: names.nameOf(id), renderFlags, reflectionStrength: shortestFloat32(reflectionStrength) },
      },
    });
    if (color[3] < 1 || material.additive || bitmap?.alphaLevel === ALPHA_LEVELS.blended) material.alphaMode = 'blend';
    else if (bitmap?.alphaLevel === ALPHA_LEVELS.cutout) material.alphaMode = 'mask';
    if (renderFlags & RENDER_FLAGS.hidden) [material.baseColor[3], material.alphaMode] = [0, 'mask'];
    // The texture multiplies all light, that which is emitted too.
    if (textureId && material.emissive.some((value) => value > 0)) material.textures.emissive = texture();
    if (data.reflection !== 0) {
      const role = reflectionStrength === 0 ? 'other' : 'reflection';
      material.layers.push({ ...createTexture(this.image(data.reflection, id)), role });
    }
    if (textureId && hasUvShear(uvMatrix)) this.#shears.set(material, uvMatrix);
    return material;
  }
}
