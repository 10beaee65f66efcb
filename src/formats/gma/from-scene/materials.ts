// From a material to a shape's style and layers. The extras give what glTF lacks, and the material wins where they differ.

import { crc32 } from '../../../core/binary/bytes.js';
import { getOrCreate } from '../../../core/collections.js';
import type { Context } from '../../../core/context.js';
import { quote } from '../../../core/diagnostics.js';
import { linearToSrgb } from '../../../core/math/color.js';
import type { TexelFormat } from '../../../image/gamecube.js';
import type { RgbaImage } from '../../../image/rgba.js';
import { SCENE } from '../../../scene/codes.js';
import { isMissing, pixelsOf } from '../../../scene/materials/images.js';
import type { LayerRole, Material, SceneImage, Texture } from '../../../scene/types.js';
import { COMBINE, LAYER_FLAG, LAYERS_PER_SHAPE, SHAPE_FLAG } from '../document/layout.js';
import { solid } from '../document/tpl-encode.js';
import type { GmaLayer, GmaShapeStyle } from '../document/types.js';
import {
  DEFAULT_LAYER,
  DEFAULT_STYLE,
  type KeptLayer,
  type MaterialExtras,
  type ModelExtras,
  materialExtrasOf,
} from '../extras.js';
import {
  ADDITIVE_BLEND,
  baseColorOf,
  CUSTOM_BLEND,
  isAdditive,
  isDiffuse,
  withBits,
  withSampling,
} from '../rules/material-rules.js';

export interface LayerPlan {
  /** Its texture slot is filled in when the textures are placed. */
  layer: GmaLayer;
  texture?: Texture;
  /** What the extras say of it; undefined for a new layer. */
  kept?: KeptLayer;
  /** Works its pixels out from the baked image, for when an editor has dropped its own and no TPL has them. */
  recover?: () => Promise<RgbaImage>;
  /** The material, if this is its base layer. */
  baseOf?: Material;
  /** Set once its texture's alpha has been cut as that material cuts it. */
  isCut?: boolean;
  /** The texel format that is asked for, if its texture has to be encoded. */
  format?: TexelFormat;
}

export interface MaterialPlan {
  material: Material;
  style: GmaShapeStyle;
  translucent: boolean;
  layers: LayerPlan[];
  /** Whether it came from a GMA, so that `style.attributes` is what its vertices had. */
  isKept: boolean;
}

const ALPHA_MODE = 0xf0;
const KEEPS_ALPHA = COMBINE.KEEP << 4;
const ROLE_LAYERS: Partial<Record<LayerRole, Partial<GmaLayer>>> = {
  multiply: { combine: COMBINE.MULTIPLY | KEEPS_ALPHA },
  add: { combine: COMBINE.ADD | KEEPS_ALPHA },
  'alpha-mask': { flags: LAYER_FLAG.ALPHA_MASK },
  reflection: { flags: LAYER_FLAG.REFLECTION },
};

export const toByte = (value: number): number => Math.round(value * 255);

function newLayer(texture: Texture, parts: Partial<GmaLayer> = {}): LayerPlan {
  return { layer: withSampling({ ...DEFAULT_LAYER, ...parts }, texture), texture };
}

/** glTF has no sampler for a base texture that is missing, so that one's `texture` does not say how it wraps. */
function keptLayer(kept: KeptLayer, texture: Texture, isSampledAsShown = true): LayerPlan {
  return { layer: isSampledAsShown ? withSampling(kept.layer, texture) : { ...kept.layer }, texture, kept };
}

/** Layers that no shape uses. They keep their slots, but glTF does not carry their images. */
export function sparePlans({ spareLayers }: ModelExtras): LayerPlan[] {
  return spareLayers.map((kept) => ({ layer: kept.layer, kept }));
}

function withOwnAlpha(kept: KeptLayer): KeptLayer {
  return { ...kept, layer: { ...kept.layer, combine: withBits(kept.layer.combine, ALPHA_MODE, COMBINE.MULTIPLY) } };
}

/** One of `count` equal masks that together give this image's alpha, and its brightness too if it was white. */
function maskFromAlpha({ width, height, data }: RgbaImage, count: number, wasWhite: boolean): RgbaImage {
  const shareAt = (at: number): number => (data[at | 3] / 255) * (wasWhite ? data[at & ~3] / 255 : 1);
  return { width, height, data: data.map((_, at) => toByte(shareAt(at) ** (1 / count))) };
}

/** The style with the material's colour, unless that is what the style gives anyway. */
export function withColor(style: GmaShapeStyle, { baseColor }: Material, layerCount: number): GmaShapeStyle {
  const bytesOfColor = (color: number[]): number[] => color.slice(0, 3).map((value) => toByte(linearToSrgb(value)));
  const wanted = bytesOfColor(baseColor);
  const alpha = toByte(baseColor[3]);
  if (String(wanted) === String(bytesOfColor(baseColorOf(style, layerCount)))) return { ...style, alpha };
  const flags = (style.flags | SHAPE_FLAG.STORED_COLORS) >>> 0;
  return { ...style, flags, color: [...wanted, style.color[3]], alpha };
}

function styleOf(material: Material, kept: GmaShapeStyle): GmaShapeStyle {
  const { unlit, doubleSided, additive = false } = material;
  const shown = (unlit ? SHAPE_FLAG.UNLIT : 0) | (doubleSided ? SHAPE_FLAG.DOUBLE_SIDED : 0);
  const flags = withBits(kept.flags, SHAPE_FLAG.UNLIT | SHAPE_FLAG.DOUBLE_SIDED, shown);
  if (additive === isAdditive(kept)) return { ...kept, flags };
  return {
    ...kept,
    flags: withBits(flags, CUSTOM_BLEND, additive ? CUSTOM_BLEND : 0),
    blend: additive ? ADDITIVE_BLEND : 0,
  };
}

export class MaterialPlanner {
  readonly #checksums = new Map<SceneImage, Promise<number | undefined>>();

  constructor(private readonly context: Context) {}

  async plan(material: Material): Promise<MaterialPlan> {
    const kept = materialExtrasOf(material, this.context.report);
    const layers = (kept && (await this.#keptLayers(material, kept))) ?? this.#newLayers(material);
    if (layers.length > LAYERS_PER_SHAPE) this.#drop(material, `more than ${LAYERS_PER_SHAPE} textures`);
    const blends = material.alphaMode === 'blend' || material.additive === true;
    // An additive shape of the opaque group is shown blended.
    const translucent = blends && !(kept && isAdditive(kept.style) && !kept.translucent);
    const style = styleOf(material, kept?.style ?? DEFAULT_STYLE);
    return { material, style, translucent, layers: layers.slice(0, LAYERS_PER_SHAPE), isKept: kept !== undefined };
  }

  #drop(material: Material, what: string): [] {
    this.context.report.add(SCENE.FEATURE_DROPPED, `GMA cannot hold ${what} (in ${quote(material.name)}).`);
    return [];
  }

  #newBase(material: Material): LayerPlan[] {
    const texture = material.textures.baseColor;
    if (texture && isMissing(texture.image)) return this.#drop(material, `the missing ${quote(texture.image.name)}`);
    return texture ? [{ ...newLayer(texture), baseOf: material }] : [];
  }

  #newLayers(material: Material): LayerPlan[] {
    const further = material.layers.flatMap((texture) => {
      if (isMissing(texture.image)) return this.#drop(material, `the missing ${quote(texture.image.name)}`);
      const parts = ROLE_LAYERS[texture.role];
      return parts ? newLayer(texture, parts) : this.#drop(material, `a texture layer of the kind "${texture.role}"`);
    });
    return [...this.#newBase(material), ...further];
  }

  /**
   * Pairs the layers in the extras with the material's textures. Undefined when they no longer pair up.
   *
   * A shape with the layers [diffuse, alpha mask] went to glTF as one base image with the mask baked into its alpha, and
   * with both originals as further layers. While that image still has the checksum in the extras, the originals are
   * written back. Once the user has painted on it, it becomes the only layer, and the mask is dropped. A shape
   * with masks alone went the same way, with white for its diffuse layer.
   */
  async #keptLayers(material: Material, { layers, checksum }: MaterialExtras): Promise<LayerPlan[] | undefined> {
    const base = layers.find(({ layer }) => isDiffuse(layer));
    const isBaked = (base !== undefined || layers.some((kept) => kept.baked)) && checksum !== undefined;
    const listed = layers.filter((kept) => isBaked || kept !== base);
    if (listed.length !== material.layers.length) return undefined;
    const shown = material.textures.baseColor;
    const bake = isBaked && shown && (await this.#checksumOf(shown.image)) === checksum ? shown : undefined;
    const maskCount = layers.filter((kept) => kept.baked).length;

    const plans = layers.flatMap((kept): LayerPlan | [] => {
      const own = material.layers[listed.indexOf(kept)];
      if (kept !== base && !kept.baked) return keptLayer(kept, own);
      if (bake && kept === base) return this.#unbaked(kept, { ...bake, image: own.image }, bake, solid);
      const sampled = base || !bake ? own : { ...bake, image: own.image };
      if (bake) return this.#unbaked(kept, sampled, bake, (pixels) => maskFromAlpha(pixels, maskCount, !base));
      // An edited bake is a texture of its own, whose alpha says it all.
      if (kept !== base || !shown) return [];
      return { ...keptLayer(isBaked ? withOwnAlpha(kept) : kept, shown, !isMissing(shown.image)), baseOf: material };
    });
    return base || bake ? plans : [...this.#newBase(material), ...plans];
  }

  #unbaked(kept: KeptLayer, own: Texture, bake: Texture, recover: (baked: RgbaImage) => RgbaImage): LayerPlan {
    const baked = async (): Promise<RgbaImage> => (await pixelsOf(bake.image, this.context.limits)) as RgbaImage;
    return { ...keptLayer(kept, own), recover: async () => recover(await baked()) };
  }

  #checksumOf(image: SceneImage): Promise<number | undefined> {
    return getOrCreate(this.#checksums, image, async () => {
      const pixels = await pixelsOf(image, this.context.limits);
      return pixels && crc32(pixels.data);
    });
  }
}
