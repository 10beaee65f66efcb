import { getOrCreate } from '../../../core/collections.js';
import { withoutExtension } from '../../../core/files/paths.js';
import { linearToSrgb } from '../../../core/math/color.js';
import { type Vec3, vec3At } from '../../../core/math/vector.js';
import { createMaterial } from '../../../scene/create.js';
import { pixelsOf } from '../../../scene/materials/images.js';
import { allMaterials } from '../../../scene/traverse.js';
import type {
  Material,
  Primitive,
  Scene,
  SceneImage,
  Texture,
  TextureLayer,
  UvTransform,
} from '../../../scene/types.js';
import type { Job } from '../../format.js';
import { RENDER_FLAGS, type Material as StoredMaterial } from '../document/records/material.js';
import { ALPHA_LEVELS, BILINEAR_FILTER } from '../document/records/media.js';
import type { TypedResource } from '../document/types.js';
import { materialExtras } from '../extras.js';
import { toUvMatrix } from '../rules/transform.js';
import { imageToBitmap } from './bitmaps.js';
import type { NewResources } from './new-resources.js';

/** The MATERIAL of each material, with `undefined` for the primitives that have none. */
export type MaterialResources = Map<Material | undefined, TypedResource<'MATERIAL'>>;

const NO_UV_TRANSFORM: UvTransform = { offset: [0, 0], rotation: 0, scale: [1, 1] };
const KNOWN_FLAGS = RENDER_FLAGS.hidden | RENDER_FLAGS.clampU | RENDER_FLAGS.clampV | RENDER_FLAGS.colorBlend;

const displayColor = (color: number[]): Vec3 => vec3At(color, 0).map(linearToSrgb) as Vec3;

function renderFlagsOf({ alphaMode, alphaCutoff, baseColor, additive, textures }: Material): number {
  return (
    (alphaMode === 'mask' && baseColor[3] < alphaCutoff ? RENDER_FLAGS.hidden : 0) |
    (textures.baseColor?.wrapU === 'clamp' ? RENDER_FLAGS.clampU : 0) |
    (textures.baseColor?.wrapV === 'clamp' ? RENDER_FLAGS.clampV : 0) |
    (additive ? RENDER_FLAGS.colorBlend : 0)
  );
}

/** How the game uses an image's alpha is set in the bitmap, and not in the material. */
export function alphaLevelOf({ alphaMode }: Material, { alpha }: SceneImage): number {
  if (alphaMode === 'opaque' || alpha === 'opaque') return ALPHA_LEVELS.opaque;
  return alphaMode === 'mask' ? ALPHA_LEVELS.cutout : ALPHA_LEVELS.blended;
}

export function reflectionOf(material: Material): TextureLayer | undefined {
  const isOff = materialExtras(material).reflectionStrength === 0;
  return material.layers.find(({ role }) => role === 'reflection' || (role === 'other' && isOff));
}

/** The one layer of each material that a MATERIAL has a place for. */
export function reflectionLayers(scene: Scene): Set<TextureLayer> {
  return new Set(allMaterials(scene).flatMap((material) => reflectionOf(material) ?? []));
}

/** All of a MATERIAL but its bitmaps. */
export function settingsOf(material: Material): Omit<StoredMaterial, 'texture' | 'reflection'> {
  const { baseColor, textures, alphaMode } = material;
  const extras = materialExtras(material);
  const transform = textures.baseColor?.transform ?? NO_UV_TRANSFORM;
  const hasOwnMap = textures.emissive && textures.emissive.image !== textures.baseColor?.image;
  return {
    color: [...displayColor(baseColor), alphaMode === 'blend' ? baseColor[3] : 1],
    // An emissive map is dropped, and the factor that went with it would light the whole surface.
    emission: hasOwnMap ? [0, 0, 0] : displayColor(material.emissive),
    reflectionStrength: extras.reflectionStrength ?? (reflectionOf(material) ? 1 : 0),
    uvMatrix: toUvMatrix(transform),
    uvRotation: transform.rotation,
    uvOffset: transform.offset,
    uvScale: transform.scale,
    unknownFlags: 0,
    renderFlags: ((extras.renderFlags & ~KNOWN_FLAGS) | renderFlagsOf(material)) >>> 0,
    unknownWord: 0,
    unknownByte: 0,
  };
}

export class MaterialRecords {
  readonly #bitmaps = new Map<SceneImage, Map<string, Promise<number>>>();

  constructor(
    private readonly made: NewResources,
    private readonly job: Job,
  ) {}

  /** The id of a BITMAP. That of a missing image leads nowhere, and keeps its name. */
  bitmapOf({ image, nearest }: Texture, alphaLevel: number): Promise<number> {
    const variants = getOrCreate(this.#bitmaps, image, () => new Map<string, Promise<number>>());
    return getOrCreate(variants, `${alphaLevel} ${nearest}`, async () => {
      const ids = this.made.name('BITMAP', withoutExtension(image.name));
      const pixels = await pixelsOf(image, this.job.limits);
      const settings = { alphaLevel, filterFlags: nearest ? 0 : BILINEAR_FILTER };
      if (pixels) this.made.add('BITMAP', ids, { ...imageToBitmap(pixels, image.name, this.job), ...settings });
      return ids.id;
    });
  }

  async make(material = createMaterial('default')): Promise<TypedResource<'MATERIAL'>> {
    const extras = materialExtras(material, this.job.report);
    const reflection = reflectionOf(material);
    const texture = material.textures.baseColor;
    return this.made.add('MATERIAL', this.made.name('MATERIAL', material.name, extras.name), {
      ...settingsOf(material),
      texture: texture ? await this.bitmapOf(texture, alphaLevelOf(material, texture.image)) : 0,
      reflection: reflection ? await this.bitmapOf(reflection, ALPHA_LEVELS.opaque) : 0,
    });
  }
}

/** Makes the MATERIALs of these primitives, and their BITMAPs. */
export async function makeMaterials(primitives: Primitive[], made: NewResources, job: Job): Promise<MaterialResources> {
  const maker = new MaterialRecords(made, job);
  const resources: MaterialResources = new Map();
  for (const material of new Set(primitives.map((primitive) => primitive.material))) {
    resources.set(material, await maker.make(material));
  }
  return resources;
}
