// From a scene's materials to the four slots.
import { getOrCreate } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import { linearToSrgb } from '../../../core/math/color.js';
import type { Vec4 } from '../../../core/math/vector.js';
import type { Job } from '../../../formats/format.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import {
  createSlot,
  createSlots,
  type KeptSlot,
  NO_TEXTURE,
  SLOT_NAMES,
  type SlotName,
  type Slots,
  textureNameOf,
} from '../../../formats/painkiller/document/slots.js';
import { createImage } from '../../../image/rgba.js';
import { SCENE } from '../../../scene/codes.js';
import { createTexture, imageFromPixels } from '../../../scene/create.js';
import { isMissing, pixelsOf } from '../../../scene/materials/images.js';
import { allMaterials } from '../../../scene/traverse.js';
import type { Material, Scene, SceneImage, Texture } from '../../../scene/types.js';
import { materialExtras } from '../extras.js';
import { type GameLayout, textureStemOf } from '../folders/layout.js';
import { TextureStore } from '../folders/texture-store.js';

const SOLID_SIZE = 8;

/** Images that stand in for what the game's materials cannot say. Each is made once. */
export class MadeImages {
  readonly #solids = new Map<string, SceneImage>();
  readonly #greys = new Map<SceneImage, Promise<SceneImage>>();

  constructor(private readonly context: Context) {}

  solid(linear: Vec4): SceneImage {
    const rgba = linear.map((value, channel) => Math.round(255 * (channel < 3 ? linearToSrgb(value) : value)));
    const name = `color_${rgba.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
    return getOrCreate(this.#solids, name, () => {
      const pixels = createImage(SOLID_SIZE, SOLID_SIZE);
      return imageFromPixels(name, { ...pixels, data: pixels.data.map((_, at) => rgba[at % 4]) });
    });
  }

  /** In grey. glTF packs occlusion into the red of an image whose green and blue are roughness and metalness. */
  redChannel(image: SceneImage): Promise<SceneImage> {
    return getOrCreate(this.#greys, image, async () => {
      const pixels = await pixelsOf(image, this.context.limits);
      if (!pixels) return image;
      const data = pixels.data.map((_, at) => (at % 4 === 3 ? 255 : pixels.data[at - (at % 4)]));
      return imageFromPixels(`${textureStemOf(image.name)}_light`, { ...pixels, data });
    });
  }
}

type SlotTextures = Partial<Record<SlotName, Texture>>;

/** A material as the game has it. */
export interface GameMaterial {
  /** Undefined for triangles that were in no run, and still have no texture. */
  slots?: Slots;
  /** What the mesh's own UVs have to be made for. */
  textures: SlotTextures;
  /** The names that a mesh has only one of; empty for none. */
  lightmap: string;
  mask: string;
  /** Whether it comes with slots from one of the game's files. */
  isKept: boolean;
}

/** Which slots a format has, beside that of the colour. */
export interface SlotSupport {
  hasLightmaps: boolean;
  hasBlending: boolean;
}

export function isInvisible(material: Material | undefined): boolean {
  return material?.alphaMode === 'mask' && material.baseColor[3] === 0;
}

function keptSlots(material: Material | undefined): Partial<Record<SlotName, KeptSlot>> {
  const extras = materialExtras(material);
  const kept = SLOT_NAMES.flatMap((key) => {
    if (!extras[key]) return [];
    const { name, transform = createSlot().transform, shows } = extras[key];
    return [[key, { name, transform, shows: textureNameOf(shows ?? name) }]];
  });
  return Object.fromEntries(kept);
}

/** The game applies a slot's tiling only on blended meshes, and cannot turn a texture; the rest goes into the UVs. */
function moveTilingToSlots(textures: SlotTextures, slots: Slots): void {
  for (const key of ['color', 'blend'] as const) {
    const texture = textures[key];
    // A missing colour comes back from glTF without its transform.
    if (!texture || (isMissing(texture.image) && !texture.transform)) continue;
    const { transform } = texture;
    const fits = transform && (key === 'blend' || transform.rotation === 0);
    slots[key].transform = fits ? Float32Array.of(...transform.offset, ...transform.scale) : createSlot().transform;
    if (fits) textures[key] = { ...texture, transform: undefined };
  }
}

/** Fills the four slots from each material. */
export class SlotFiller {
  /** The lightmaps, layers and plain colours that have found a slot, and so are no loss. */
  readonly stored = new Set<object>();
  readonly #made = new Map<Material | undefined, Promise<GameMaterial>>();
  readonly #images: MadeImages;

  private constructor(
    readonly store: TextureStore,
    private readonly support: SlotSupport,
    private readonly job: Job,
  ) {
    this.#images = new MadeImages(job);
  }

  static async open(scene: Scene, layout: GameLayout, support: SlotSupport, job: Job): Promise<SlotFiller> {
    const names = allMaterials(scene).flatMap((material) =>
      Object.values(keptSlots(material)).map(({ shows }) => shows),
    );
    return new SlotFiller(await TextureStore.open(job, layout, names), support, job);
  }

  surfaceOf(material: Material | undefined): Promise<GameMaterial> {
    return getOrCreate(this.#made, material, () => this.#make(material));
  }

  async #make(material: Material | undefined): Promise<GameMaterial> {
    const textures = material ? await this.#takeTextures(material) : {};
    const slots = createSlots({ color: createSlot(NO_TEXTURE) });
    const shown = { color: '', lightmap: '', blend: '', mask: '' };
    const keptByKey = keptSlots(material);
    for (const key of SLOT_NAMES) {
      const texture = textures[key];
      const kept = keptByKey[key];
      const whenMissing = key === 'lightmap' ? PAINKILLER.LIGHTMAP_MISSING : undefined;
      if (texture) shown[key] = await this.store.nameOf(texture.image, kept?.shows ?? '', whenMissing);
      const name = kept?.shows === shown[key] ? kept.name : shown[key] || slots[key].name;
      slots[key] = { name, transform: (kept ?? slots[key]).transform };
    }
    if (textures.mask) moveTilingToSlots(textures, slots);
    const isUnlisted = materialExtras(material).unlisted === true && !Object.values(shown).some(Boolean);
    const isKept = isUnlisted || keptByKey.color !== undefined;
    return { slots: isUnlisted ? undefined : slots, textures, lightmap: shown.lightmap, mask: shown.mask, isKept };
  }

  async #takeTextures(material: Material): Promise<SlotTextures> {
    const color = this.#takeColor(material);
    const lightmap = await this.#takeLightmap(material);
    const mask = this.support.hasBlending ? material.layers.find(({ role }) => role === 'blend-mask') : undefined;
    const blend = mask && material.layers.find(({ role }) => role === 'blend');
    for (const layer of [mask, blend]) if (layer) this.stored.add(layer);
    return { color, lightmap, blend, mask };
  }

  /** The game has no material colours, so a plain one becomes a texture. */
  #takeColor(material: Material): Texture | undefined {
    const { name, baseColor, alphaMode, textures } = material;
    const alpha = alphaMode === 'opaque' || isInvisible(material) ? 1 : baseColor[3];
    if (textures.baseColor) {
      if (alpha < 1)
        this.job.report.add(SCENE.FEATURE_DROPPED, `The game has no place for the opacity of ${quote(name)}.`);
      return textures.baseColor;
    }
    const [red, green, blue] = baseColor;
    if (Math.min(red, green, blue, alpha) === 1) return undefined;
    this.stored.add(baseColor);
    this.job.report.add(PAINKILLER.COLOR_AS_TEXTURE, `${quote(name)} has a colour and no texture.`);
    return createTexture(this.#images.solid([red, green, blue, alpha]));
  }

  /** Occlusion on the first UV set is a detail of the colour texture, and no lightmap. */
  async #takeLightmap({ textures, lightmapScale }: Material): Promise<Texture | undefined> {
    const { occlusion, metallicRoughness } = textures;
    if (!this.support.hasLightmaps || !occlusion || (occlusion.uvSet === 0 && lightmapScale === undefined))
      return undefined;
    this.stored.add(occlusion);
    const isPacked = occlusion.image === metallicRoughness?.image;
    const image = isPacked ? await this.#images.redChannel(occlusion.image) : occlusion.image;
    return { ...occlusion, image, uvSet: occlusion.uvSet || 1 };
  }
}
