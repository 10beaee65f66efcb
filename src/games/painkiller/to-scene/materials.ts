import { getOrCreate } from '../../../core/collections.js';
import { quote, type Reporter } from '../../../core/diagnostics.js';
import { UniqueNames } from '../../../core/text/names.js';
import { PAINKILLER } from '../../../formats/painkiller/codes.js';
import {
  isTransformed,
  meshWideTextures,
  SLOT_NAMES,
  type Slot,
  type SlotName,
  type Slots,
  textureNameOf,
} from '../../../formats/painkiller/document/slots.js';
import { createMaterial, createTexture } from '../../../scene/create.js';
import { createHelperMaterial } from '../../../scene/geometry/helper-geometry.js';
import type { Extras, Json, Material, SceneImage, UvTransform } from '../../../scene/types.js';
import { textureStemOf } from '../folders/layout.js';
import type { TextureSearch } from '../folders/texture-search.js';
import type { Look } from '../rules/keywords.js';

/** The texture that the game draws for each slot; empty for none. */
type Shown = Record<SlotName, string>;

const NOTHING_SHOWN: Shown = { color: '', lightmap: '', blend: '', mask: '' };
const ON_LIGHTMAP_UVS = { uvSet: 1, wrapU: 'clamp', wrapV: 'clamp' } as const;

export interface MeshSurface {
  name: string;
  look: Look;
  hasTwoUvSets: boolean;
}

function uvTransformOf(slot: Slot): UvTransform | undefined {
  const [offsetU, offsetV, tileU, tileV] = slot.transform;
  const isUsable = isTransformed(slot) && slot.transform.every(Number.isFinite);
  return isUsable ? { offset: [offsetU, offsetV], rotation: 0, scale: [tileU, tileV] } : undefined;
}

function slotExtras(slots: Slots | undefined, shown: Shown): Extras {
  if (!slots) return { unlisted: true };
  const extras: Extras = {};
  for (const key of SLOT_NAMES) {
    const isUnused = key !== 'color' && slots[key].name === '' && shown[key] === '' && !isTransformed(slots[key]);
    if (!isUnused) extras[key] = slotToJson(slots[key], shown[key]);
  }
  return extras;
}

/** Makes one material for all the runs of a file that are alike. */
export class SlotMaterials {
  readonly #made = new Map<string, Promise<Material>>();
  readonly #names = new UniqueNames();

  constructor(
    private readonly textures: TextureSearch,
    private readonly report: Reporter,
    private readonly lightmapScale = 1,
  ) {}

  /** The materials of a mesh's runs. Triangles that are in no run have no slots. */
  async materialsOf({ name, look, hasTwoUvSets }: MeshSurface, runs: (Slots | undefined)[]): Promise<Material[]> {
    const listed = runs.filter((slots) => slots !== undefined);
    const { lightmap, mask } = hasTwoUvSets ? meshWideTextures(listed) : NOTHING_SHOWN;
    const ignored = listed
      .map((slots) => textureNameOf(slots.lightmap.name))
      .find((other) => other !== '' && other.toLowerCase() !== lightmap.toLowerCase());
    if (ignored) this.report.add(PAINKILLER.LIGHTMAP_IGNORED, `${quote(name)} names ${quote(ignored)} to no effect.`);

    const materials: Material[] = [];
    for (const slots of runs) {
      const shown =
        slots && look.hidden !== 'volume'
          ? { color: textureNameOf(slots.color.name), lightmap, blend: mask && textureNameOf(slots.blend.name), mask }
          : NOTHING_SHOWN;
      const extras = slotExtras(slots, shown);
      const make = (): Promise<Material> => this.#make(look, slots, shown, extras);
      materials.push(await getOrCreate(this.#made, JSON.stringify([look, extras]), make));
    }
    return materials;
  }

  async #make({ hidden, ...look }: Look, slots: Slots | undefined, shown: Shown, own: Extras): Promise<Material> {
    const name = this.#names.take(hidden ? 'helper' : textureStemOf(shown.color) || 'untextured');
    const extras = { painkiller: own };
    const material = hidden ? createHelperMaterial(name, { extras }) : createMaterial(name, { ...look, extras });
    if (slots) await this.#addTextures(material, slots, shown);
    return material;
  }

  async #addTextures(material: Material, slots: Slots, { color, lightmap, blend, mask }: Shown): Promise<void> {
    const { textures } = this;
    if (color) {
      // Meshes without a mask often hold stale tiling, which the game ignores.
      const transform = mask ? uvTransformOf(slots.color) : undefined;
      material.textures.baseColor = createTexture(await textures.find(color), { transform });
    }
    if (lightmap) {
      const image = await textures.find(lightmap, PAINKILLER.LIGHTMAP_MISSING);
      material.textures.occlusion = createTexture(image, ON_LIGHTMAP_UVS);
      material.lightmapScale = this.lightmapScale;
    }
    const findLayer = (name: string): Promise<SceneImage> =>
      material.alphaMode === 'opaque' ? textures.find(name) : textures.findWithTrueAlpha(name);
    if (blend) {
      const transform = uvTransformOf(slots.blend);
      material.layers.push({ ...createTexture(await findLayer(blend), { transform }), role: 'blend' });
    }
    if (mask) material.layers.push({ ...createTexture(await findLayer(mask), { uvSet: 1 }), role: 'blend-mask' });
  }
}

function slotToJson(slot: Slot, shows: string): Json {
  return {
    name: slot.name,
    transform: isTransformed(slot) ? [...slot.transform] : undefined,
    shows: shows === textureNameOf(slot.name) ? undefined : shows,
  };
}
